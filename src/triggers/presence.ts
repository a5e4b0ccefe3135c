import { List } from '../math/list.js';
import type { AnyCollider } from '../scene/collider.js';
import type { AnyEntity } from '../scene/entity.js';
import type { Touch } from './visits.js';
import type { Zone } from './zone.js';

/** Shared by every collider that touches no volume, and never added to. */
export const NO_TOUCHES = new List<Touch>();

/** What trigger volumes know of a solid collider. */
export class Presence {
  touches = NO_TOUCHES;
  /** Whether it is waiting to be sensed at the next step. */
  queued = false;
  /** When it was last switched on, and off. Only the moves in between leave a path. */
  liveSinceTick = -1;
  liveSinceMark = 0;
  vanishedTick = -1;
  vanishedMark = 0;
  wasLive = true;

  visitor: AnyEntity;
  /** Whether every volume senses it, or only those with a body. */
  reachesAll = false;

  constructor(readonly collider: AnyCollider) {
    this.visitor = collider.entity;
    this.update();
  }

  /** Catches up with the collider's ancestors. */
  update(): void {
    const { collider } = this;
    this.visitor = collider.visitor;
    this.reachesAll = this.visitor.body === 'rigid' || collider.entity.body === 'character';
  }

  isSensedBy(zone: Zone): boolean {
    return (this.reachesAll || zone.hasBody) && this.visitor !== zone.self;
  }

  touchOf(zone: Zone): Touch | null {
    // A level's mesh may touch thousands of volumes, and a volume may hold thousands of colliders.
    const touches =
      this.touches.length <= 1 || this.touches.length <= zone.touches.length ? this.touches : zone.touches;
    for (let i = 0; i < touches.length; i++) {
      const touch = touches.at(i);
      if (touch.zone === zone && touch.presence === this) return touch;
    }
    return null;
  }
}
