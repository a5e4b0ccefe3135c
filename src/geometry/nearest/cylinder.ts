// Gaps to a cylinder. A search by corners takes a dozen rounds to close in on a curved rim, so these go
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
/** A point of the cylinder in the box's axes, and how far it is past the box's sides on each. */
const guess = new Vec3();
const past = new Vec3();
/** The middle of `edge`, in the same axes. */
const middle = new Vec3();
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

    // How fast the slope rises: beside the cylinder, less where the segment goes around it, and past an end.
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

function setGuess(box: Probe, point: Vec3): void {
  const { x, y, z } = box.toOwnAxes(guess, guess.difference(point, box.center));
  past.x = Math.abs(x) - box.half.x;
  past.y = Math.abs(y) - box.half.y;
  past.z = Math.abs(z) - box.half.z;
}

/**
 * With the guess over one side of the box: that side is nearest if the cylinder's farthest point toward it is over it
 * too, or goes through it. If not, this leaves a guess that picks the side's edge toward that point.
 */
function settlesOnSide({ point, span }: Gap, box: Probe, cylinder: Target): boolean {
  // The side's normal, in the box's axes.
  const x = past.x > 0 ? Math.sign(guess.x) : 0;
  const y = past.y > 0 ? Math.sign(guess.y) : 0;
  const z = past.z > 0 ? Math.sign(guess.z) : 0;
  span.x = -x;
  span.y = -y;
  span.z = -z;
  // From the guess to that point, or to the side's plane if that comes first.
  const way = cylinder.support(spot, box.fromOwnAxes(span, span)).difference(spot, point);
  const above = Math.max(past.x, past.y, past.z);
  const descent = way.x * span.x + way.y * span.y + way.z * span.z;
  const share = above / Math.max(above, descent);
  point.x += way.x * share;
  point.y += way.y * share;
  point.z += way.z * share;
  setGuess(box, point);
  const height = Math.max(0, above - descent);
  span.x *= height;
  span.y *= height;
  span.z *= height;
  if (Math.max(x === 0 ? past.x : 0, y === 0 ? past.y : 0, z === 0 ? past.z : 0) <= 0) return true;
  if (x !== 0) guess.x = x;
  if (y !== 0) guess.y = y;
  if (z !== 0) guess.z = z;
  past.x = x === 0 ? past.x : 1 / 0;
  past.y = y === 0 ? past.y : 1 / 0;
  past.z = z === 0 ? past.z : 1 / 0;
  return false;
}

/** Makes `edge` the box's edge that is nearest to the guess. It lies along the axis on which that is least far out. */
function pickEdge(box: Probe): void {
  const { center, axisY, half } = edge;
  const axis = past.x <= Math.min(past.y, past.z) ? 0 : past.y <= past.z ? 1 : 2;
  middle.x = axis === 0 ? 0 : guess.x < 0 ? -box.half.x : box.half.x;
  middle.y = axis === 1 ? 0 : guess.y < 0 ? -box.half.y : box.half.y;
  middle.z = axis === 2 ? 0 : guess.z < 0 ? -box.half.z : box.half.z;
  box.fromOwnAxes(center, middle).sum(center, box.center);
  axisY.copy(axis === 0 ? box.axisX : axis === 1 ? box.axisY : box.axisZ);
  half.y = axis === 0 ? box.half.x : axis === 1 ? box.half.y : box.half.z;
}

/** Whether neither side at `edge` slopes into its gap, which is then the shortest. */
function holdsForAll({ span }: Gap, box: Probe): boolean {
  const { x, y, z } = box.toOwnAxes(spot, span);
  const distance = Math.sqrt(x * x + y * y + z * z);
  const intrusion = 2 * (Math.max(0, middle.x * x) + Math.max(0, middle.y * y) + Math.max(0, middle.z * z));
  return distance <= GRAZE || intrusion <= GRAZE * distance;
}

/** `gap.point` is a guess on the cylinder. The side or edge of the box that is nearest to it gives the next. */
export function boxCylinder(gap: Gap, box: Probe, cylinder: Target): boolean {
  pointCylinder(gap, box.center, cylinder.size);
  for (let tries = 0; tries < MAX_GUESSES; tries++) {
    setGuess(box, gap.point);
    const sidesPast = +(past.x > 0) + +(past.y > 0) + +(past.z > 0);
    if (sidesPast === 0) gap.span.clear();
    if (sidesPast === 0 || (sidesPast === 1 && settlesOnSide(gap, box, cylinder))) return true;
    pickEdge(box);
    if (!segmentCylinder(gap, edge, cylinder.size)) return false;
    if (holdsForAll(gap, box)) return true;
  }
  return false;
}
