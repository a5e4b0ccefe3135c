import type { Pose } from './pose.js';
import { Vec3 } from './vec3.js';

/** An axis-aligned box, held as its centre and half sizes. */
export class Bounds {
  readonly center = new Vec3();
  readonly half = new Vec3();

  copy(bounds: Bounds): this {
    this.center.copy(bounds.center);
    this.half.copy(bounds.half);
    return this;
  }

  /** Grows to hold `other` too. */
  include(other: Bounds): this {
    const { center: c, half: h } = this;
    const { center: oc, half: oh } = other;
    const minX = Math.min(c.x - h.x, oc.x - oh.x);
    const minY = Math.min(c.y - h.y, oc.y - oh.y);
    const minZ = Math.min(c.z - h.z, oc.z - oh.z);
    h.x = (Math.max(c.x + h.x, oc.x + oh.x) - minX) / 2;
    h.y = (Math.max(c.y + h.y, oc.y + oh.y) - minY) / 2;
    h.z = (Math.max(c.z + h.z, oc.z + oh.z) - minZ) / 2;
    c.x = minX + h.x;
    c.y = minY + h.y;
    c.z = minZ + h.z;
    return this;
  }

  /** Becomes the box around `local` once that is placed at `pose`. */
  around(local: Bounds, pose: Pose): this {
    const { x, y, z, w } = pose.rotation;
    const { x: hx, y: hy, z: hz } = local.half;
    const { half, center } = this;
    half.x = 2 * (Math.abs(0.5 - y * y - z * z) * hx + Math.abs(x * y - z * w) * hy + Math.abs(x * z + y * w) * hz);
    half.y = 2 * (Math.abs(x * y + z * w) * hx + Math.abs(0.5 - x * x - z * z) * hy + Math.abs(y * z - x * w) * hz);
    half.z = 2 * (Math.abs(x * z - y * w) * hx + Math.abs(y * z + x * w) * hy + Math.abs(0.5 - x * x - y * y) * hz);
    center.rotated(local.center, pose.rotation).sum(center, pose.position);
    return this;
  }

  touches({ center, half }: Bounds): boolean {
    return (
      Math.abs(center.x - this.center.x) <= half.x + this.half.x &&
      Math.abs(center.y - this.center.y) <= half.y + this.half.y &&
      Math.abs(center.z - this.center.z) <= half.z + this.half.z
    );
  }

  contains({ center, half }: Bounds): boolean {
    return (
      Math.abs(center.x - this.center.x) <= this.half.x - half.x &&
      Math.abs(center.y - this.center.y) <= this.half.y - half.y &&
      Math.abs(center.z - this.center.z) <= this.half.z - half.z
    );
  }

  /** Becomes the box around a flat array of x, y, z triples. */
  aroundPoints(points: ArrayLike<number>): this {
    for (const [offset, axis] of (['x', 'y', 'z'] as const).entries()) {
      let min = points[offset] ?? 0;
      let max = min;
      for (let i = offset; i < points.length; i += 3) {
        min = Math.min(min, points[i]);
        max = Math.max(max, points[i]);
      }
      this.center[axis] = (min + max) / 2;
      this.half[axis] = (max - min) / 2;
    }
    return this;
  }
}
