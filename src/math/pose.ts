import { Quat } from './quat.js';
import { Vec3 } from './vec3.js';

const offset = new Vec3();
const inverse = new Quat();

/** A position and a rotation: a frame of reference. */
export class Pose {
  readonly position = new Vec3();
  readonly rotation = new Quat();

  copy(pose: Pose): this {
    this.position.copy(pose.position);
    this.rotation.copy(pose.rotation);
    return this;
  }

  /** Writes seven numbers from `at` on: the position, then the rotation. */
  store(numbers: Float64Array, at: number): void {
    const { position, rotation } = this;
    numbers[at] = position.x;
    numbers[at + 1] = position.y;
    numbers[at + 2] = position.z;
    numbers[at + 3] = rotation.x;
    numbers[at + 4] = rotation.y;
    numbers[at + 5] = rotation.z;
    numbers[at + 6] = rotation.w;
  }

  load(numbers: Float64Array, at: number): this {
    const { position, rotation } = this;
    position.x = numbers[at];
    position.y = numbers[at + 1];
    position.z = numbers[at + 2];
    rotation.x = numbers[at + 3];
    rotation.y = numbers[at + 4];
    rotation.z = numbers[at + 5];
    rotation.w = numbers[at + 6];
    return this;
  }

  equals({ position: p, rotation: q }: Pose): boolean {
    const { position, rotation } = this;
    const isThere = position.x === p.x && position.y === p.y && position.z === p.z;
    return isThere && rotation.x === q.x && rotation.y === q.y && rotation.z === q.z && rotation.w === q.w;
  }

  /** Becomes `local`, which is given in `frame`, as seen from outside that frame. */
  compose(frame: Pose, local: Pose): this {
    this.position.sum(frame.position, offset.rotated(local.position, frame.rotation));
    this.rotation.product(frame.rotation, local.rotation);
    return this;
  }

  /** Becomes `outer` as seen from inside `frame`. */
  relative(frame: Pose, outer: Pose): this {
    this.position.unrotated(offset.difference(outer.position, frame.position), frame.rotation);
    this.rotation.product(inverse.invert(frame.rotation), outer.rotation).normalize();
    return this;
  }
}

/** The pose that changes nothing. Shared, so never written to. */
export const IDENTITY = new Pose();
