import { Spare } from '../../math/constants.js';
import { doubles } from '../../math/list.js';
import { Vec3 } from '../../math/vec3.js';
import { type Hull, HullAt } from '../hull.js';
import type { Probe } from '../probe.js';
import { Kind } from '../shapes.js';
import type { Target } from '../target.js';

const extent = new Vec3();
const pace = new Vec3();
/** The box around a primitive, before it is scaled by its sizes. */
const UNIT_BOX = doubles([0, 0, 0, 1, 1, 1]);

/** Whether the box around a probe reaches the one around a solid. If so, it sets `probe.start` to when. */
export function reachesBounds(probe: Probe, { kind, size, radius, hull }: Target): boolean {
  const { center, direction } = probe;
  const box = kind === Kind.Hull ? (hull as Hull).numbers : UNIT_BOX;
  probe.measure(extent);
  const { x: paceX, y: paceY, z: paceZ } = pace.reciprocal(direction);
  const abreastX = (box[HullAt.X] * size.x - center.x) * paceX;
  const abreastY = (box[HullAt.Y] * size.y - center.y) * paceY;
  const abreastZ = (box[HullAt.Z] * size.z - center.z) * paceZ;
  const withinX = (Math.abs(box[HullAt.HalfX] * size.x) + extent.x + radius + Spare.Metres) * Math.abs(paceX);
  const withinY = (Math.abs(box[HullAt.HalfY] * size.y) + extent.y + radius + Spare.Metres) * Math.abs(paceY);
  const withinZ = (Math.abs(box[HullAt.HalfZ] * size.z) + extent.z + radius + Spare.Metres) * Math.abs(paceZ);
  probe.start = Math.max(0, abreastX - withinX, abreastY - withinY, abreastZ - withinZ);
  return probe.start <= Math.min(probe.limit, abreastX + withinX, abreastY + withinY, abreastZ + withinZ);
}
