import { List } from '../math/list.js';
import type { Presence } from './presence.js';
import type { Zone } from './zone.js';

/** What the next step has to sense. */
export class Agenda {
  readonly zones = new List<Zone>();
  readonly colliders = new List<Presence>();
  /** How many zones are on, and how many of those have a body. */
  zoneCount = 0;
  bodyCount = 0;

  addZone(zone: Zone): void {
    if (!zone.queued) this.zones.push(zone);
    zone.queued = true;
  }

  addCollider(presence: Presence): void {
    if (!presence.queued) this.colliders.push(presence);
    presence.queued = true;
  }
}
