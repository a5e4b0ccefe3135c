// A box that meets a solid at an edge can have any normal between those of the sides there. The edge may be a seam in
// a floor, so a flat side that the box is only skin deep in settles it.
import { doubles } from '../../math/list.js';
import { Vec3 } from '../../math/vec3.js';
import type { Contact } from '../contact.js';
import { type Hull, Plane } from '../hull.js';
import type { Probe } from '../probe.js';
import { Kind } from '../shapes.js';
import type { Target } from '../target.js';
import { GLANCING, OVER_EDGE, PARALLEL, SKIN } from '../tolerances.js';

/** A side that is farther than this (metres) from the point of a contact has no part in it. */
const NEARBY = 4 * SKIN;

/** Laid out as a hull's planes. Their offsets come from the solid's sizes. */
const CAPS = doubles([0, 1, 0, 0, 0, -1, 0, 0]);
const BOX_SIDES = doubles([...CAPS, 1, 0, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0, -1, 0]);

const side = new Vec3();
const own = new Vec3();

/** Gives a contact with a box, cylinder or hull the side that it digs into last. Returns whether it is within the limit. */
export function settleOnSide(probe: Probe, { kind, hull, size }: Target, contact: Contact): boolean {
  const isHull = kind === Kind.Hull;
  const planes = isHull ? (hull as Hull).planes : kind === Kind.Box ? BOX_SIDES : CAPS;
  const { center, direction, half } = probe;
  const { distance, point } = contact;
  const perX = isHull ? 1 / size.x : 1;
  const perY = isHull ? 1 / size.y : 1;
  const perZ = isHull ? 1 / size.z : 1;
  const nearby = NEARBY * Math.max(Math.abs(perX), Math.abs(perY), Math.abs(perZ));
  let lastDig = -1 / 0;
  let count = 0;
  for (let plane = 0; plane < planes.length; plane += Plane.Size) {
    const x = planes[plane + Plane.X] * perX;
    const y = planes[plane + Plane.Y] * perY;
    const z = planes[plane + Plane.Z] * perZ;
    const offset = isHull ? planes[plane + Plane.Offset] : Math.abs(x * size.x + y * size.y + z * size.z);
    if (offset - (x * point.x + y * point.y + z * point.z) > nearby) continue;
    const length = Math.sqrt(x * x + y * y + z * z);
    side.x = x / length;
    side.y = y / length;
    side.z = z / length;
    probe.toOwnAxes(own, side);
    const reach = half.x * Math.abs(own.x) + half.y * Math.abs(own.y) + half.z * Math.abs(own.z);
    const height = (x * center.x + y * center.y + z * center.z - offset) / length - reach;
    const approach = -(side.x * direction.x + side.y * direction.y + side.z * direction.z);
    const dig = (height + SKIN) / approach;
    if (approach <= PARALLEL || dig < distance) continue;
    count++;
    // A search stops a little short of an edge, which would put this solid before its neighbour.
    if (approach > GLANCING) contact.distance = Math.max(contact.distance, height / approach);
    if (dig > lastDig) contact.normal.copy(side);
    lastDig = Math.max(lastDig, dig);
  }
  const isInTime = contact.distance <= probe.limit;
  contact.distance += OVER_EDGE * +(count > 1);
  return isInTime;
}
