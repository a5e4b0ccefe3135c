import { Pace } from './constants.js';
import type { Quat } from './quat.js';

/** Any 3D vector: a literal, a three.js `Vector3`, a Rapier `Vector`. It is read, never kept or changed. */
export interface Vector {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** Any 2D vector. The `z` member lets the compiler catch a 3D vector in a 2D scope. */
export interface Vector2 {
  readonly x: number;
  readonly y: number;
  readonly z?: 0;
}

/**
 * The library's own mutable vector. No method takes or returns a number: V8 boxes a double that crosses a call
 * which it did not inline, and that would be garbage. Dot products are therefore written out where they are used.
 */
export class Vec3 implements Vector {
  // Starting as NaN tells V8 that these fields hold doubles.
  x = NaN;
  y = NaN;
  z = NaN;

  constructor() {
    this.clear();
  }

  clear(): this {
    this.x = 0;
    this.y = 0;
    this.z = 0;
    return this;
  }

  copy(v: Vec3): this {
    this.x = v.x;
    this.y = v.y;
    this.z = v.z;
    return this;
  }

  /** Copies `v` for users to read, who should never see a negative zero. */
  publish(v: Vec3): this {
    this.x = v.x + 0;
    this.y = v.y + 0;
    this.z = v.z + 0;
    return this;
  }

  sum(a: Vec3, b: Vec3): this {
    this.x = a.x + b.x;
    this.y = a.y + b.y;
    this.z = a.z + b.z;
    return this;
  }

  difference(a: Vec3, b: Vec3): this {
    this.x = a.x - b.x;
    this.y = a.y - b.y;
    this.z = a.z - b.z;
    return this;
  }

  opposite(v: Vec3): this {
    this.x = -v.x;
    this.y = -v.y;
    this.z = -v.z;
    return this;
  }

  /** Becomes how far one goes along a direction to gain 1 on each axis. It is finite, even on an axis that is not moved on. */
  reciprocal({ x, y, z }: Vec3): this {
    this.x = Math.max(-Pace.Still, Math.min(Pace.Still, 1 / x));
    this.y = Math.max(-Pace.Still, Math.min(Pace.Still, 1 / y));
    this.z = Math.max(-Pace.Still, Math.min(Pace.Still, 1 / z));
    return this;
  }

  cross(a: Vec3, b: Vec3): this {
    const x = a.y * b.z - a.z * b.y;
    const y = a.z * b.x - a.x * b.z;
    this.z = a.x * b.y - a.y * b.x;
    this.x = x;
    this.y = y;
    return this;
  }

  /** Becomes some unit vector at right angles to the unit vector `v`: a level one, unless `v` is nearly upright. */
  across(v: Vec3): this {
    return this.cross(v, Math.abs(v.y) < 0.9 ? UNIT_Y : UNIT_X).normalize();
  }

  /** Becomes the parts of a direction along three unit axes. */
  alongAxes({ x, y, z }: Vec3, first: Vec3, second: Vec3, third: Vec3): this {
    this.x = first.x * x + first.y * y + first.z * z;
    this.y = second.x * x + second.y * y + second.z * z;
    this.z = third.x * x + third.y * y + third.z * z;
    return this;
  }

  /** Scales to unit length. A zero vector becomes +y. */
  normalize(): this {
    const { x, y, z } = this;
    const length = Math.sqrt(x * x + y * y + z * z);
    if (length === 0) return this.copy(UNIT_Y);
    this.x = x / length;
    this.y = y / length;
    this.z = z / length;
    return this;
  }

  /** Becomes `v` turned by `q`. */
  rotated(v: Vec3, q: Quat): this {
    return this.turned(v, q, 1);
  }

  /** Becomes `v` turned by the inverse of `q`. */
  unrotated(v: Vec3, q: Quat): this {
    return this.turned(v, q, -1);
  }

  private turned(v: Vec3, q: Quat, sense: 1 | -1): this {
    const { x, y, z } = v;
    const { x: qx, y: qy, z: qz } = q;
    const w = q.w * sense;
    const tx = 2 * (qy * z - qz * y);
    const ty = 2 * (qz * x - qx * z);
    const tz = 2 * (qx * y - qy * x);
    this.x = x + w * tx + qy * tz - qz * ty;
    this.y = y + w * ty + qz * tx - qx * tz;
    this.z = z + w * tz + qx * ty - qy * tx;
    return this;
  }
}

/** Makes a vector. For set-up, not for hot code. */
export function vec3(x: number, y: number, z: number): Vec3 {
  const v = new Vec3();
  v.x = x;
  v.y = y;
  v.z = z;
  return v;
}

export const ORIGIN = new Vec3();
export const UNIT_X = vec3(1, 0, 0);
export const UNIT_Y = vec3(0, 1, 0);
export const UNIT_Z = vec3(0, 0, 1);
