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

  /** Reads six numbers: the centre, then the half sizes. */
  load(numbers: ArrayLike<number>, at: number): this {
    const { center, half } = this;
    center.x = numbers[at];
    center.y = numbers[at + 1];
    center.z = numbers[at + 2];
    half.x = numbers[at + 3];
    half.y = numbers[at + 4];
    half.z = numbers[at + 5];
    return this;
  }

  store(numbers: Float64Array | number[], at: number): void {
    const { center, half } = this;
    numbers[at] = center.x;
    numbers[at + 1] = center.y;
    numbers[at + 2] = center.z;
    numbers[at + 3] = half.x;
    numbers[at + 4] = half.y;
    numbers[at + 5] = half.z;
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

  /** Becomes the box around a flat array of x, y, z triples. */
  aroundPoints(points: ArrayLike<number>): this {
    const { center, half } = this;
    let [minX, minY, minZ] = [points[0] ?? 0, points[1] ?? 0, points[2] ?? 0];
    let [maxX, maxY, maxZ] = [minX, minY, minZ];
    center.clear();
    half.clear();
    // In laps, or V8 compiles the loop before the lines after it have run, and then keeps bailing out there.
    for (let i = 0; i < points.length; ) {
      for (const lapEnd = Math.min(points.length, i + 192); i < lapEnd; i += 3) {
        minX = Math.min(minX, points[i]);
        minY = Math.min(minY, points[i + 1]);
        minZ = Math.min(minZ, points[i + 2]);
        maxX = Math.max(maxX, points[i]);
        maxY = Math.max(maxY, points[i + 1]);
        maxZ = Math.max(maxZ, points[i + 2]);
      }
      center.x = (minX + maxX) / 2;
      center.y = (minY + maxY) / 2;
      center.z = (minZ + maxZ) / 2;
      half.x = (maxX - minX) / 2;
      half.y = (maxY - minY) / 2;
      half.z = (maxZ - minZ) / 2;
    }
    return this;
  }
}
