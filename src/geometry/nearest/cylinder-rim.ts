// Gaps to the ends of a cylinder. A search by corners takes a dozen rounds to close in on a curved rim, so these go
// straight for it. Each returns false where it is not sure of the answer, which leaves it to that search.
import { Vec3 } from '../../math/vec3.js';
import type { Probe } from '../probe.js';
import type { Target } from '../target.js';
import { GRAZE } from '../tolerances.js';
import type { Gap } from './gap.js';
import { pointCylinder } from './point-primitive.js';
import type { Segment } from './segment.js';

const MAX_STEPS = 12;
const MAX_GUESSES = 3;
/** A gap that leans less than this along a segment stands square on it. */
const SQUARE = 1e-9;

const spot = new Vec3();
const own = new Vec3();
const way = new Vec3();
const edge = { center: new Vec3(), axisY: new Vec3(), half: new Vec3() };

/** Along a segment the slope of the squared distance only rises, and Newton's method finds where it is 0. */
export function segmentCylinder(gap: Gap, { center, axisY, half }: Segment, size: Vec3): boolean {
  const { x: axisX, y: axisUp, z: axisZ } = axisY;
  const level = axisX * axisX + axisZ * axisZ + Number.MIN_VALUE;
  // It starts where it passes the cylinder's axis, which is the answer beside the cylinder.
  let along = Math.max(-half.y, Math.min(half.y, -(center.x * axisX + center.z * axisZ) / level));
  let low = -1 / 0;
  let high = 1 / 0;
  for (let step = 0; step < MAX_STEPS; step++) {
    spot.x = center.x + axisX * along;
    spot.y = center.y + axisUp * along;
    spot.z = center.z + axisZ * along;
    pointCylinder(gap, spot, size);
    const { x, y, z } = gap.span;
    const distance = Math.sqrt(x * x + y * y + z * z);
    const slope = x * axisX + y * axisUp + z * axisZ;
    if (distance <= GRAZE / 2 || Math.abs(slope) <= SQUARE * distance) return true;
    if (slope < 0) low = along;
    else high = along;

    const outward = spot.x * spot.x + spot.z * spot.z;
    const around = (spot.x * axisZ - spot.z * axisX) ** 2 / (outward + Number.MIN_VALUE);
    const beside = outward > size.x * size.x ? level - (around * size.x) / Math.sqrt(outward) : 0;
    const rise = Math.max(0, beside) + axisUp * axisUp * +(y !== 0);
    const next = Math.max(-half.y, Math.min(half.y, along - slope / rise));
    if (next === along) return true;
    along = next > low && next < high ? next : (low + high) / 2;
  }
  return false;
}

const part = ({ x, y, z }: Vec3, axis: number): number => (axis === 0 ? x : axis === 1 ? y : z);
const axisOf = (box: Probe, axis: number): Vec3 => (axis === 0 ? box.axisX : axis === 1 ? box.axisY : box.axisZ);

/** `gap.point` comes as a guess on the cylinder. The side or edge of the box that is nearest to it gives the next. */
export function boxCylinder(gap: Gap, box: Probe, cylinder: Target): boolean {
  const { point, span } = gap;
  const { center, half } = box;
  for (let guess = 0; guess < MAX_GUESSES; guess++) {
    box.toOwnAxes(own, own.difference(point, center));
    const pastX = Math.abs(own.x) - half.x;
    const pastY = Math.abs(own.y) - half.y;
    const pastZ = Math.abs(own.z) - half.z;
    const outside = +(pastX > 0) + +(pastY > 0) + +(pastZ > 0);
    if (outside === 0) {
      span.clear();
      return true;
    }
    let along = pastX <= Math.min(pastY, pastZ) ? 0 : pastY <= pastZ ? 1 : 2;
    if (outside === 1) {
      // A side is nearest if the cylinder's farthest point toward it is over it. Else the edge toward that point is tried.
      const side = pastX > 0 ? 0 : pastY > 0 ? 1 : 2;
      const sign = Math.sign(part(own, side));
      const { x, y, z } = axisOf(box, side);
      way.x = -sign * x;
      way.y = -sign * y;
      way.z = -sign * z;
      box.toOwnAxes(spot, spot.difference(cylinder.support(point, way), center));
      const first = (side + 1) % 3;
      const second = (side + 2) % 3;
      const pastFirst = Math.abs(part(spot, first)) - part(half, first);
      const pastSecond = Math.abs(part(spot, second)) - part(half, second);
      if (pastFirst <= 0 && pastSecond <= 0) {
        const height = Math.max(0, sign * part(spot, side) - part(half, side));
        span.x = way.x * height;
        span.y = way.y * height;
        span.z = way.z * height;
        return true;
      }
      along = pastFirst <= pastSecond ? first : second;
      if (side !== 0) own.x = spot.x;
      if (side !== 1) own.y = spot.y;
      if (side !== 2) own.z = spot.z;
    }
    own.x = along === 0 ? 0 : own.x < 0 ? -half.x : half.x;
    own.y = along === 1 ? 0 : own.y < 0 ? -half.y : half.y;
    own.z = along === 2 ? 0 : own.z < 0 ? -half.z : half.z;
    edge.center.sum(center, box.fromOwnAxes(own, own));
    edge.axisY.copy(axisOf(box, along));
    edge.half.y = part(half, along);
    if (!segmentCylinder(gap, edge, cylinder.size)) return false;

    // The edge was the right one if no corner of the box reaches across the plane there.
    const { x, y, z } = box.toOwnAxes(way, span);
    const distance = Math.sqrt(x * x + y * y + z * z);
    const reach = half.x * Math.abs(x) + half.y * Math.abs(y) + half.z * Math.abs(z);
    const toCenter = (center.x - point.x) * span.x + (center.y - point.y) * span.y + (center.z - point.z) * span.z;
    if (distance <= GRAZE || toCenter - reach >= (distance - GRAZE) * distance) return true;
  }
  return false;
}
