// When a volume and a collider both travel in a step, one's path is followed and the other goes straight and steadily.
import { Path, Way } from '../history/path.js';
import { Vec3 } from '../math/vec3.js';
import type { AnyEntity } from '../scene/entity.js';
import { hasJumped, movedSince } from '../scene/motion.js';
import { addOwnTravel } from './moves.js';

const path = new Path();
const stride = new Vec3();

/** A summary of the moves of an entity and its ancestors that are yet to be sensed. */
export class Journey {
  /** From where it started to where it is, if it `isUnbroken`. */
  readonly chord = new Vec3();
  length = NaN;
  /** Whether it has no jump, portal or change of parent in it. */
  isUnbroken = true;
  /** Whether any of them moved more than once, and whether the carrier did. */
  isBent = false;
  isCarrierBent = false;
  /** The id of the highest entity that moved, or 0. The entity itself would be kept alive. */
  carrierId = 0;

  measure(entity: AnyEntity): this {
    this.chord.clear();
    this.length = 0;
    this.isUnbroken = true;
    this.isBent = false;
    this.carrierId = 0;
    const { sensedMark } = entity.scene;
    for (let above: AnyEntity | null = entity; above !== null; above = above.above) {
      if (!movedSince(above, sensedMark)) continue;
      this.carrierId = above.id;
      if (sensedMark > 0) this.addSince(above, sensedMark);
      else this.addWhole(above);
      this.isBent ||= this.isCarrierBent;
    }
    return this;
  }

  private addWhole(entity: AnyEntity): void {
    this.length += entity.travel;
    this.isCarrierBent = entity.waypoints > 1;
    if (hasJumped(entity)) this.isUnbroken = false;
    else addOwnTravel(this.chord, entity, -1);
  }

  private addSince(entity: AnyEntity, firstMark: number): void {
    const { log, clock } = entity.scene;
    const { waypoints, length } = log.readPath(entity, clock.tick, path);
    for (let i = length - 2; i >= 0 && waypoints[i].mark >= firstMark; i--) {
      const { x, y, z } = stride.difference(waypoints[i + 1].position, waypoints[i].position);
      if (waypoints[i].way !== Way.Portal) this.length += Math.sqrt(x * x + y * y + z * z);
      this.isCarrierBent = i < length - 2;
      this.isUnbroken &&= waypoints[i].way === Way.Travel;
    }
    if (this.isUnbroken) addOwnTravel(this.chord, entity, firstMark - 1);
  }
}

/** Whether it is the volume's path that is followed. Those who ride along with it are left to their own. */
export function isJudgedByZone(zone: Journey, collider: Journey): boolean {
  return (
    collider.length === 0 || (zone.isBent && zone.length > collider.length && zone.carrierId !== collider.carrierId)
  );
}
