import { Quat } from '../math/quat.js';
import { ORIGIN, type Vec3 } from '../math/vec3.js';
import type { Face } from './face.js';

/**
 * The mapping from one face to its twin. Points are mapped about the faces, never by one baked transform,
 * so that a portal far from the origin loses no accuracy.
 */
export class Passage {
  readonly turn = new Quat();
  // Only the faces' positions are kept, so that a passage in shared scratch keeps no world alive.
  private from = ORIGIN;
  private to = ORIGIN;

  set(from: Face, to: Face): this {
    this.from = from.pose.position;
    this.to = to.pose.position;
    this.turn.product(to.pose.rotation, this.turn.invert(from.pose.rotation));
    return this;
  }

  carry(out: Vec3, point: Vec3): Vec3 {
    out.difference(point, this.from).rotated(out, this.turn);
    return out.sum(out, this.to);
  }

  carryBack(out: Vec3, point: Vec3): Vec3 {
    out.difference(point, this.to).unrotated(out, this.turn);
    return out.sum(out, this.from);
  }
}
