import { Index } from './constants.js';
import { Quat } from './quat.js';
import { Vec3 } from './vec3.js';

/** The layout of a pose among other numbers. */
export const enum Place {
  X,
  Y,
  Z,
  TurnX,
  TurnY,
  TurnZ,
  TurnW,
  Length,
}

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

  /** Writes a `Place` from `start` on. */
  store(numbers: Float64Array | number[], start: number): void {
    const { position, rotation } = this;
    const at = start & Index.Any;
    numbers[at + Place.X] = position.x;
    numbers[at + Place.Y] = position.y;
    numbers[at + Place.Z] = position.z;
    numbers[at + Place.TurnX] = rotation.x;
    numbers[at + Place.TurnY] = rotation.y;
    numbers[at + Place.TurnZ] = rotation.z;
    numbers[at + Place.TurnW] = rotation.w;
  }

  load(numbers: ArrayLike<number>, start: number): this {
    const { position, rotation } = this;
    const at = start & Index.Any;
    position.x = numbers[at + Place.X];
    position.y = numbers[at + Place.Y];
    position.z = numbers[at + Place.Z];
    rotation.x = numbers[at + Place.TurnX];
    rotation.y = numbers[at + Place.TurnY];
    rotation.z = numbers[at + Place.TurnZ];
    rotation.w = numbers[at + Place.TurnW];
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
