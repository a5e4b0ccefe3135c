import { List } from '../math/list.js';
import type { AnyCollider } from '../scene/collider.js';
import type { AnyEntity } from '../scene/entity.js';
import type { Touch } from './visits.js';
import type { Zone } from './zone.js';

/** Shared by every collider that touches no volume, and never added to. */
export const NO_TOUCHES = new List<Touch>();

/** Whether every volume senses a visitor's collider, or only those with a body. */
export const reachesAll = (visitor: AnyEntity, { entity }: AnyCollider): boolean =>
  visitor.body === 'rigid' || entity.body === 'character';

/** Whether a volume that is part of `self` senses a visitor's collider. */
export const senses = (self: AnyEntity, visitor: AnyEntity, collider: AnyCollider): boolean =>
  visitor !== self && (reachesAll(visitor, collider) || self.body !== 'none');

/** What trigger volumes know of a collider. */
export class Presence {
  touches = NO_TOUCHES;
  /** Whether it is waiting to be sensed at the next step. */
  queued = false;
  /** When it was last switched on. Its moves before then leave no path. */
  liveSinceTick = -1;
  liveSinceMark = 0;
  wasLive = true;
  /** How many parts of its trail are kept for the next step. */
  cutCount = 0;
  /** Its place on the lookout's roll, or -1. */
  place = -1;
  visitor: AnyEntity;

  constructor(readonly collider: AnyCollider) {
    this.visitor = collider.visitor;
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

export function presenceOf(collider: AnyCollider): Presence {
  collider.presence ??= new Presence(collider);
  return collider.presence;
}
