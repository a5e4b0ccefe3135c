import type { Vec3 } from '../../math/vec3.js';
import type { Gap } from './gap.js';

/** The gap to the point p from a box about the origin. With sizes of 0 the box is a segment or a point. */
export function pointBox({ point, span }: Gap, p: Vec3, half: Vec3): void {
  point.x = Math.max(-half.x, Math.min(half.x, p.x));
  point.y = Math.max(-half.y, Math.min(half.y, p.y));
  point.z = Math.max(-half.z, Math.min(half.z, p.z));
  span.difference(p, point);
}

/** The gap to the point p from a cylinder about the origin, of radius `size.x` and half height `size.y`. */
export function pointCylinder({ point, span }: Gap, p: Vec3, size: Vec3): void {
  const outward = Math.sqrt(p.x * p.x + p.z * p.z);
  const shrink = outward > size.x ? size.x / outward : 1;
  point.x = p.x * shrink;
  point.y = Math.max(-size.y, Math.min(size.y, p.y));
  point.z = p.z * shrink;
  span.difference(p, point);
}
