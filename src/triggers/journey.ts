// When a volume and a collider both travel in a step, one's path is followed and the other goes straight and steadily.
import { Vec3 } from '../math/vec3.js';
import type { AnyEntity } from '../scene/entity.js';
import { hasJumped } from '../scene/motion.js';
import { addOwnTravel } from './moves.js';

/** A summary of how an entity and its ancestors moved in this step. */
export class Journey {
  /** From where it started to where it is, if it `isUnbroken`. */
  readonly chord = new Vec3();
  length = NaN;
  /** Whether it has no jump, portal or change of parent in it. */
  isUnbroken = true;
  isBent = false;
  /** The highest entity that moved. */
  carrier: AnyEntity | null = null;

  measure(entity: AnyEntity): this {
    this.chord.clear();
    this.length = 0;
    this.isUnbroken = true;
    this.isBent = false;
    this.carrier = null;
    for (let above: AnyEntity | null = entity; above !== null; above = above.above) {
      if (above.movedAt !== entity.scene.clock.tick) continue;
      this.carrier = above;
      this.length += above.travel;
      this.isBent ||= above.waypoints > 1;
      if (hasJumped(above)) this.isUnbroken = false;
      else addOwnTravel(this.chord, above, -1);
    }
    return this;
  }
}

/** Whether it is the volume's path that is followed. Those who ride along with it are left to their own. */
export function isJudgedByZone(zone: Journey, collider: Journey): boolean {
  return collider.length === 0 || (zone.isBent && zone.length > collider.length && zone.carrier !== collider.carrier);
}
