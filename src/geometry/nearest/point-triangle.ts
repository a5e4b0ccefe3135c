import { Vec3 } from '../../math/vec3.js';
import type { Gap } from './gap.js';

/** The share of each corner in the point that `pointTriangle` found last. */
export const weights = new Vec3();

/** Where the squared sine of the angle at `a` is below this, rounding tilts the cross product of the edges lengthwise. */
const SLIVER = 1e-8;

const long = new Vec3();
const across = new Vec3();
const offset = new Vec3();

/** If p is over a sliver, writes the gap and returns true. It works in axes along and across the sliver. */
function pointSliver({ point, span }: Gap, p: Vec3, a: Vec3, b: Vec3, c: Vec3): boolean {
  const { x, y, z } = long.difference(b, a);
  const length = Math.sqrt(x * x + y * y + z * z);
  long.normalize();
  span.cross(long, across.difference(c, a)).normalize();
  across.cross(span, long).normalize();
  span.cross(long, across);
  const { x: cAlong, y: cAcross } = offset.alongAxes(offset.difference(c, a), long, across, span);
  const { x: along, y: aside, z: height } = offset.alongAxes(offset.difference(p, a), long, across, span);
  weights.z = aside / cAcross;
  weights.y = (along - weights.z * cAlong) / length;
  weights.x = 1 - weights.y - weights.z;
  if (!(Math.min(weights.x, weights.y, weights.z) > 0)) return false;
  span.x *= height;
  span.y *= height;
  span.z *= height;
  point.difference(p, span);
  return true;
}

/** The gap from the triangle a, b, c to the point p. */
export function pointTriangle(gap: Gap, p: Vec3, a: Vec3, b: Vec3, c: Vec3): void {
  const abX = b.x - a.x;
  const abY = b.y - a.y;
  const abZ = b.z - a.z;
  const acX = c.x - a.x;
  const acY = c.y - a.y;
  const acZ = c.z - a.z;
  const apX = p.x - a.x;
  const apY = p.y - a.y;
  const apZ = p.z - a.z;
  const normalX = abY * acZ - abZ * acY;
  const normalY = abZ * acX - abX * acZ;
  const normalZ = abX * acY - abY * acX;
  const area = normalX * normalX + normalY * normalY + normalZ * normalZ;
  // Areas from cross products stay accurate for slivers, where the usual dot products cancel out.
  const turnX = normalY * apZ - normalZ * apY;
  const turnY = normalZ * apX - normalX * apZ;
  const turnZ = normalX * apY - normalY * apX;
  let towardB = acX * turnX + acY * turnY + acZ * turnZ;
  let towardC = -(abX * turnX + abY * turnY + abZ * turnZ);
  const { point, span } = gap;

  const abAb = abX * abX + abY * abY + abZ * abZ;
  const acAc = acX * acX + acY * acY + acZ * acZ;

  const isSliver = area < SLIVER * abAb * acAc;
  if (isSliver && area > 0 && pointSliver(gap, p, a, b, c)) return;
  if (!isSliver && towardB >= 0 && towardC >= 0 && towardB + towardC < area) {
    const height = (apX * normalX + apY * normalY + apZ * normalZ) / area;
    span.x = normalX * height;
    span.y = normalY * height;
    span.z = normalZ * height;
    towardB /= area;
    towardC /= area;
  } else {
    // Trying all three edges is quicker than the branches that would choose among them.
    const bcX = acX - abX;
    const bcY = acY - abY;
    const bcZ = acZ - abZ;
    const bcBc = bcX * bcX + bcY * bcY + bcZ * bcZ;
    const bpX = apX - abX;
    const bpY = apY - abY;
    const bpZ = apZ - abZ;
    const onAb = Math.min(1, Math.max(0, (apX * abX + apY * abY + apZ * abZ) / (abAb + Number.MIN_VALUE)));
    const onAc = Math.min(1, Math.max(0, (apX * acX + apY * acY + apZ * acZ) / (acAc + Number.MIN_VALUE)));
    const onBc = Math.min(1, Math.max(0, (bpX * bcX + bpY * bcY + bpZ * bcZ) / (bcBc + Number.MIN_VALUE)));
    const offAb = (apX - abX * onAb) ** 2 + (apY - abY * onAb) ** 2 + (apZ - abZ * onAb) ** 2;
    const offAc = (apX - acX * onAc) ** 2 + (apY - acY * onAc) ** 2 + (apZ - acZ * onAc) ** 2;
    const offBc = (bpX - bcX * onBc) ** 2 + (bpY - bcY * onBc) ** 2 + (bpZ - bcZ * onBc) ** 2;
    if (offBc < Math.min(offAb, offAc)) {
      towardB = 1 - onBc;
      towardC = onBc;
    } else {
      towardB = offAb <= offAc ? onAb : 0;
      towardC = offAb <= offAc ? 0 : onAc;
    }
    span.x = apX - abX * towardB - acX * towardC;
    span.y = apY - abY * towardB - acY * towardC;
    span.z = apZ - abZ * towardB - acZ * towardC;
  }
  point.x = p.x - span.x;
  point.y = p.y - span.y;
  point.z = p.z - span.z;
  weights.x = 1 - towardB - towardC;
  weights.y = towardB;
  weights.z = towardC;
}
