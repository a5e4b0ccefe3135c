import { Quat } from '../math/quat.js';
import type { Vec3 } from '../math/vec3.js';
import type { Face } from './face.js';

/**
 * The mapping from one face to its twin. Points are mapped about the faces, never by one baked transform,
 * so that a portal far from the origin loses no accuracy.
 */
export class Passage {
  readonly turn = new Quat();
  private from: Face | null = null;
  private to: Face | null = null;

  set(from: Face, to: Face): this {
    this.from = from;
    this.to = to;
    this.turn.product(to.pose.rotation, this.turn.invert(from.pose.rotation));
    return this;
  }

  carry(out: Vec3, point: Vec3): Vec3 {
    out.difference(point, (this.from as Face).pose.position).rotated(out, this.turn);
    return out.sum(out, (this.to as Face).pose.position);
  }

  carryBack(out: Vec3, point: Vec3): Vec3 {
    out.difference(point, (this.to as Face).pose.position).unrotated(out, this.turn);
    return out.sum(out, (this.from as Face).pose.position);
  }
}
