import { Vec3 } from '../../math/vec3.js';
import type { Gap } from './gap.js';

/** The share of each corner in the point that `pointTriangle` found last. */
export const weights = new Vec3();

/** Where the squared sine of the angle at `a` is below this, rounding tilts the cross product of the edges lengthwise. */
const SLIVER = 1e-8;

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
  const abAb = abX * abX + abY * abY + abZ * abZ;
  const acAc = acX * acX + acY * acY + acZ * acZ;
  const abAc = abX * acX + abY * acY + abZ * acZ;
  // A sliver is sheared along ab until it has a right angle at a, which keeps its plane and its area.
  let shear = 0;
  let acrossX = acX;
  let acrossY = acY;
  let acrossZ = acZ;
  if (abAc * abAc > (1 - SLIVER) * abAb * acAc) {
    shear = abAc / abAb;
    acrossX -= abX * shear;
    acrossY -= abY * shear;
    acrossZ -= abZ * shear;
  }
  const normalX = abY * acrossZ - abZ * acrossY;
  const normalY = abZ * acrossX - abX * acrossZ;
  const normalZ = abX * acrossY - abY * acrossX;
  const area = normalX * normalX + normalY * normalY + normalZ * normalZ;
  // Areas from cross products stay accurate for thin triangles, where the usual dot products cancel out.
  const turnX = normalY * apZ - normalZ * apY;
  const turnY = normalZ * apX - normalX * apZ;
  const turnZ = normalX * apY - normalY * apX;
  let towardC = -(abX * turnX + abY * turnY + abZ * turnZ);
  let towardB = acrossX * turnX + acrossY * turnY + acrossZ * turnZ - shear * towardC;
  const { point, span } = gap;

  if (towardB >= 0 && towardC >= 0 && towardB + towardC < area) {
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
