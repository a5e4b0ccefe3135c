import { Form } from '../geometry/form.js';
import { Bounds } from '../math/bounds.js';
import { List } from '../math/list.js';
import type { AnyCollider } from '../scene/collider.js';
import type { AnyEntity } from '../scene/entity.js';
import type { Sensor, Sensors } from './sensors.js';
import type { Touch } from './visits.js';
import type { Zone } from './zone.js';

/** What trigger volumes know of a solid collider. */
export class Presence {
  readonly touches = new List<Touch>();
  /** The sensors near it: those of `nearIn`, as of `nearVersion`, whose leaves touch `region`. */
  readonly near = new List<Sensor>();
  nearIn: Sensors | null = null;
  nearVersion = 0;
  readonly region = new Bounds();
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
  readonly form = new Form();
  /** The radius about its entity's origin that holds it. */
  reach = NaN;

  constructor(readonly collider: AnyCollider) {
    this.visitor = collider.entity;
    this.update();
  }

  /** Catches up with the collider's shape and ancestors. */
  update(): void {
    const { collider, form } = this;
    this.visitor = collider.visitor;
    this.reachesAll = this.visitor.body === 'rigid' || collider.entity.body === 'character';
    collider.readForm(form).measureReach(this, collider.offset.position);
  }

  isSensedBy(zone: Zone): boolean {
    return (this.reachesAll || zone.hasBody) && this.visitor !== zone.self;
  }

  touchOf(zone: Zone): Touch | null {
    // A level's mesh may touch thousands of volumes, and a volume may hold thousands of colliders.
    const touches = this.touches.length <= zone.touches.length ? this.touches : zone.touches;
    for (let i = 0; i < touches.length; i++) {
      const touch = touches.at(i);
      if (touch.zone === zone && touch.presence === this) return touch;
    }
    return null;
  }
}
