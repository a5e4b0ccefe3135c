import { List } from '../math/list.js';
import type { AnyEntity } from '../scene/entity.js';
import type { Presence } from './presence.js';
import type { Zone } from './zone.js';

/** What the next step has to sense. */
export class Agenda {
  readonly zones = new List<Zone>();
  /** Those that have leeway left, but have run out of a margin. */
  readonly reviews = new List<Zone>();
  readonly colliders = new List<Presence>();
  /** The wary entities, and what this step charges them: the farthest that a point of a volume has drifted. */
  readonly wary = new List<AnyEntity>();
  drift = NaN;
  /** How many zones are on, and how many of those have a body. */
  zoneCount = 0;
  bodyCount = 0;

  addZone(zone: Zone): void {
    if (!zone.queued) this.zones.push(zone);
    zone.queued = true;
    zone.hasDrifted = false;
  }

  addCollider(presence: Presence): void {
    if (!presence.queued) this.colliders.push(presence);
    presence.queued = true;
  }

  addWary(entity: AnyEntity): void {
    if (!entity.isWary) this.wary.push(entity);
    entity.isWary = true;
  }
}
