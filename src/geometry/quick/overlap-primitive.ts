// An overlap with a sphere, capsule or box. The contact is the solid's point nearest the probe's centre, and that point
// mostly tells whether the two touch.
import { Index } from '../../math/constants.js';
import type { Contact } from '../contact.js';
import { type Probe, ProbeKind } from '../probe.js';
import { Solid, type SolidRef } from '../solid.js';
import { GRAZE } from '../tolerances.js';
import { Margin, Verdict } from './verdict.js';

/** Writes the contact, unless it is a miss. */
export function overlapPrimitive(probe: Probe, { data, at: start }: SolidRef, contact: Contact): Verdict {
  const at = start & Index.Any;
  const qx = data[at + Solid.TurnX];
  const qy = data[at + Solid.TurnY];
  const qz = data[at + Solid.TurnZ];
  const qw = data[at + Solid.TurnW];
  const xx = 1 - 2 * (qy * qy + qz * qz);
  const xy = 2 * (qx * qy + qz * qw);
  const xz = 2 * (qx * qz - qy * qw);
  const yx = 2 * (qx * qy - qz * qw);
  const yy = 1 - 2 * (qx * qx + qz * qz);
  const yz = 2 * (qy * qz + qx * qw);
  const zx = 2 * (qx * qz + qy * qw);
  const zy = 2 * (qy * qz - qx * qw);
  const zz = 1 - 2 * (qx * qx + qy * qy);

  const { x: centerX, y: centerY, z: centerZ } = probe.center;
  const offX = centerX - data[at + Solid.X];
  const offY = centerY - data[at + Solid.Y];
  const offZ = centerZ - data[at + Solid.Z];
  const x = xx * offX + xy * offY + xz * offZ;
  const y = yx * offX + yy * offY + yz * offZ;
  const z = zx * offX + zy * offY + zz * offZ;
  const halfX = data[at + Solid.SizeX];
  const halfY = data[at + Solid.SizeY];
  const halfZ = data[at + Solid.SizeZ];
  const radius = data[at + Solid.Radius];
  const outX = x - Math.max(-halfX, Math.min(halfX, x));
  const outY = y - Math.max(-halfY, Math.min(halfY, y));
  const outZ = z - Math.max(-halfZ, Math.min(halfZ, z));
  const apart = outX * outX + outY * outY + outZ * outZ;
  const reach = probe.radius + radius + GRAZE;
  const { kind } = probe;
  if (kind <= ProbeKind.Sphere && apart > reach * reach) return Verdict.Miss;

  // From the solid's core to the probe's centre.
  const spanX = xx * outX + yx * outY + zx * outZ;
  const spanY = xy * outX + yy * outY + zy * outZ;
  const spanZ = xz * outX + yz * outY + zz * outZ;
  let verdict = kind === ProbeKind.Convex ? Verdict.Unsure : Verdict.Hit;
  if (kind === ProbeKind.Capsule || kind === ProbeKind.Box) {
    // From the same point to the probe's core. The plane across that way has all of that core behind it.
    const { axisX, axisY, axisZ, half } = probe;
    const alongY = Math.max(-half.y, Math.min(half.y, spanX * axisY.x + spanY * axisY.y + spanZ * axisY.z));
    let wayX = spanX - axisY.x * alongY;
    let wayY = spanY - axisY.y * alongY;
    let wayZ = spanZ - axisY.z * alongY;
    if (kind === ProbeKind.Box) {
      const alongX = Math.max(-half.x, Math.min(half.x, spanX * axisX.x + spanY * axisX.y + spanZ * axisX.z));
      const alongZ = Math.max(-half.z, Math.min(half.z, spanX * axisZ.x + spanY * axisZ.y + spanZ * axisZ.z));
      wayX -= axisX.x * alongX + axisZ.x * alongZ;
      wayY -= axisX.y * alongX + axisZ.y * alongZ;
      wayZ -= axisX.z * alongX + axisZ.z * alongZ;
    }
    const way = wayX * wayX + wayY * wayY + wayZ * wayZ;
    if (way > reach * reach) {
      const spread =
        halfX * Math.abs(xx * wayX + xy * wayY + xz * wayZ) +
        halfY * Math.abs(yx * wayX + yy * wayY + yz * wayZ) +
        halfZ * Math.abs(zx * wayX + zy * wayY + zz * wayZ);
      const clearance = way + (offX - spanX) * wayX + (offY - spanY) * wayY + (offZ - spanZ) * wayZ - spread;
      if (clearance > 0 && clearance * clearance > (reach + Margin.Clear) ** 2 * way) return Verdict.Miss;
      verdict = Verdict.Unsure;
    }
  }

  const { point, normal } = contact;
  const length = Math.sqrt(apart);
  const distance = Math.max(0, length - radius);
  // A centre within the core has no way out, and its normal is +y.
  const isWithin = +(length === 0);
  const normalX = spanX / (length + isWithin);
  const normalY = spanY / (length + isWithin) + isWithin;
  const normalZ = spanZ / (length + isWithin);
  normal.x = normalX;
  normal.y = normalY;
  normal.z = normalZ;
  point.x = centerX - normalX * distance;
  point.y = centerY - normalY * distance;
  point.z = centerZ - normalZ * distance;
  contact.distance = distance;
  contact.triangle = -1;
  contact.inside = false;
  return verdict;
}
