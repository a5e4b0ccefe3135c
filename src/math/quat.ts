/** Any quaternion: a literal, a three.js `Quaternion`, a Rapier `Rotation`. It need not be unit length. */
export interface Rotation {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly w: number;
}

/** Below this angle (radians) between two rotations, a straight blend is exact to double precision. */
const STRAIGHT_ENOUGH = 1e-6;

/** The library's own mutable unit quaternion. */
export class Quat implements Rotation {
  // Starting as NaN tells V8 that these fields hold doubles.
  x = NaN;
  y = NaN;
  z = NaN;
  w = NaN;

  constructor() {
    this.clear();
  }

  /** Becomes no rotation. */
  clear(): this {
    this.x = 0;
    this.y = 0;
    this.z = 0;
    this.w = 1;
    return this;
  }

  copy(q: Quat): this {
    this.x = q.x;
    this.y = q.y;
    this.z = q.z;
    this.w = q.w;
    return this;
  }

  invert(q: Quat): this {
    this.x = 0 - q.x;
    this.y = 0 - q.y;
    this.z = 0 - q.z;
    this.w = q.w;
    return this;
  }

  /** Becomes the rotation that applies `first`, then `second`. */
  product(second: Quat, first: Quat): this {
    const { x: ax, y: ay, z: az, w: aw } = second;
    const { x: bx, y: by, z: bz, w: bw } = first;
    this.x = aw * bx + ax * bw + ay * bz - az * by;
    this.y = aw * by - ax * bz + ay * bw + az * bx;
    this.z = aw * bz + ax * by - ay * bx + az * bw;
    this.w = aw * bw - ax * bx - ay * by - az * bz;
    return this;
  }

  /** Keeps rounding errors from piling up over many products. */
  normalize(): this {
    const { x, y, z, w } = this;
    const scale = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
    this.x = x * scale;
    this.y = y * scale;
    this.z = z * scale;
    this.w = w * scale;
    return this;
  }

  /** Turns toward `goal` along the shorter arc, at constant speed. */
  blend(goal: Quat, amount: { readonly fraction: number }): this {
    const { x, y, z, w } = this;
    const cosine = x * goal.x + y * goal.y + z * goal.z + w * goal.w;
    const sineSquared = 1 - cosine * cosine;
    let keep = 1 - amount.fraction;
    let take = amount.fraction;
    if (sineSquared > STRAIGHT_ENOUGH * STRAIGHT_ENOUGH) {
      const angle = Math.acos(Math.abs(cosine));
      const sine = Math.sqrt(sineSquared);
      keep = Math.sin(keep * angle) / sine;
      take = Math.sin(take * angle) / sine;
    }
    if (cosine < 0) take = -take;
    this.x = x * keep + goal.x * take;
    this.y = y * keep + goal.y * take;
    this.z = z * keep + goal.z * take;
    this.w = w * keep + goal.w * take;
    return this.normalize();
  }
}
