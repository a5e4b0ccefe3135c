// The gap between any two convex shapes, by the method of Gilbert, Johnson and Keerthi: the set of all differences
// between a point of the probe and a point of the target is convex, and the gap is its point nearest the origin.
import { ORIGIN, Vec3 } from '../../math/vec3.js';
import { type Probe, ProbeKind } from '../probe.js';
import type { Target } from '../target.js';
import { GRAZE } from '../tolerances.js';
import { Gap } from './gap.js';
import { pointBox } from './point-primitive.js';
import { pointTriangle, weights } from './point-triangle.js';

/** Flat-sided shapes need a handful. Curved ones gain a few bits a round. */
const MAX_ROUNDS = 64;
/** Between vast, nearly flat shapes, a round can gain too little to measure, and its corner still be needed. */
const MAX_STALLS = 3;
/** The search ends when the distance is known this well (metres). */
const ACCURACY = 1e-9;
/** What rounding can hide (metres). A search that stalls on so short a gap, with no plane between the shapes, has them touching. */
const UNPROVEN = 5e-7;
/** Stands for the length of a gap that has no corner yet. Only a caller with no `roughShare` can be done at that point. */
const UNKNOWN = 1e200;

/** The sides of a tetrahedron that is flatter than this (a squared sine) cannot tell in from out. */
const FLAT = 1e-16;

/** A corner of the simplex: a difference, and the target's point in it. */
export class Corner {
  readonly difference = new Vec3();
  readonly onTarget = new Vec3();

  copy({ difference, onTarget }: Corner): void {
    this.difference.copy(difference);
    this.onTarget.copy(onTarget);
  }
}

/** The newest corner is last. */
const simplex = [new Corner(), new Corner(), new Corner(), new Corner()];
const toward = new Vec3();
const trial = new Gap();
/** The simplex's nearest point, and each corner's share in it. */
const bestSpan = new Vec3();
const shares = new Float64Array(4);
/** Where the probe was in the latest search, and how many corners that left. */
const lastCenter = new Vec3();
const own = new Vec3();
let size = 0;

/** Writes the corner that lies farthest against the unit direction `way`. */
export function findCorner({ difference, onTarget }: Corner, probe: Probe, target: Target, way: Vec3): void {
  if (target.clip === null) target.support(onTarget, way);
  else target.clip.support(onTarget, target, way);
  difference.difference(probe.center, onTarget);
  if (probe.kind < ProbeKind.Capsule) return;
  probe.toOwnAxes(own, way);
  if (probe.kind === ProbeKind.Convex) (probe.convex as Target).support(own, own.opposite(own));
  else {
    // By arithmetic, as a branch would be a coin toss.
    const { half } = probe;
    own.x = half.x * (1 - 2 * +(own.x > 0));
    own.y = half.y * (1 - 2 * +(own.y > 0));
    own.z = half.z * (1 - 2 * +(own.z > 0));
  }
  difference.sum(difference, probe.fromOwnAxes(own, own));
}

const enum Sides {
  /** Bit i stands for the side of the tetrahedron that leaves out corner i. */
  All = 7,
  /** The origin is behind each of them. */
  HoldOrigin = 8,
}

/** Which of the three sides at the newest corner may face the origin. It is known to be behind the fourth. */
function sidesFacingOrigin(): number {
  const { x, y, z } = simplex[3].difference;
  const { difference: a } = simplex[0];
  const { difference: b } = simplex[1];
  const { difference: c } = simplex[2];
  const aX = a.x - x;
  const aY = a.y - y;
  const aZ = a.z - z;
  const bX = b.x - x;
  const bY = b.y - y;
  const bZ = b.z - z;
  const cX = c.x - x;
  const cY = c.y - y;
  const cZ = c.z - z;
  const volume = aX * (bY * cZ - bZ * cY) + aY * (bZ * cX - bX * cZ) + aZ * (bX * cY - bY * cX);
  const beyondA = x * (bY * cZ - bZ * cY) + y * (bZ * cX - bX * cZ) + z * (bX * cY - bY * cX);
  const beyondB = x * (cY * aZ - cZ * aY) + y * (cZ * aX - cX * aZ) + z * (cX * aY - cY * aX);
  const beyondC = x * (aY * bZ - aZ * bY) + y * (aZ * bX - aX * bZ) + z * (aX * bY - aY * bX);
  const facing = +(beyondA * volume >= 0) | (+(beyondB * volume >= 0) << 1) | (+(beyondC * volume >= 0) << 2);
  if (facing === 0) return Sides.All | Sides.HoldOrigin;
  const lengths = (aX * aX + aY * aY + aZ * aZ) * (bX * bX + bY * bY + bZ * bZ) * (cX * cX + cY * cY + cZ * cZ);
  return volume * volume > FLAT * lengths ? facing : Sides.All;
}

/** It works from the older corner, which is the nearer, so that a step too small to measure still has its direction. */
function findNearestOnEdge(): void {
  const { x, y, z } = simplex[0].difference;
  const { x: edgeX, y: edgeY, z: edgeZ } = bestSpan.difference(simplex[1].difference, simplex[0].difference);
  const length = edgeX * edgeX + edgeY * edgeY + edgeZ * edgeZ + Number.MIN_VALUE;
  const share = Math.min(1, Math.max(0, -(x * edgeX + y * edgeY + z * edgeZ) / length));
  bestSpan.x = x + edgeX * share;
  bestSpan.y = y + edgeY * share;
  bestSpan.z = z + edgeZ * share;
  shares[0] = 1 - share;
  shares[1] = share;
}

/** Finds the simplex's nearest point, which involves the newest corner. Of a tetrahedron, only `sides` are tried. */
function findNearest(sides: number): void {
  if (size === 2) {
    findNearestOnEdge();
    return;
  }
  let shortest = 1 / 0;
  for (let left = size === 3 ? 4 : sides & Sides.All; left !== 0; left &= left - 1) {
    const omitted = 31 - Math.clz32(left & -left);
    const second = (omitted + 1) % 3;
    const third = (omitted + 2) % 3;
    pointTriangle(trial, ORIGIN, simplex[size - 1].difference, simplex[second].difference, simplex[third].difference);
    const { x, y, z } = trial.span;
    if (x * x + y * y + z * z >= shortest) continue;
    shortest = x * x + y * y + z * z;
    bestSpan.opposite(trial.span);
    shares[omitted] = 0;
    shares[size - 1] = weights.x;
    shares[second] = weights.y;
    shares[third] = weights.z;
  }
}

/** Rounding tilts a short gap along the long edge that it starts on, enough to pick the wrong corner next. */
function squareToEdge(span: Vec3, from: Corner, to: Corner): void {
  const { x, y, z } = own.difference(to.difference, from.difference);
  const along = (span.x * x + span.y * y + span.z * z) / (x * x + y * y + z * z + Number.MIN_VALUE);
  span.x -= x * along;
  span.y -= y * along;
  span.z -= z * along;
}

/** Takes the nearest point as the gap, and drops the corners that have no share in it, unless told to keep a triangle. */
function reduce({ point, span }: Gap, keepsTriangle: boolean): void {
  const keepsAll = keepsTriangle && size <= 3;
  let kept = 0;
  span.copy(bestSpan);
  point.clear();
  for (let i = 0; i < size; i++) {
    const share = shares[i];
    if (share <= 1e-15 && !keepsAll) continue;
    const { onTarget } = simplex[i];
    point.x += onTarget.x * share;
    point.y += onTarget.y * share;
    point.z += onTarget.z * share;
    if (kept < i) simplex[kept].copy(simplex[i]);
    kept++;
  }
  size = kept;
  if (kept === 2 && !keepsAll) squareToEdge(span, simplex[0], simplex[1]);
}

/** Starts with no corners, and the way from the target's middle to the probe as a guess at the gap's direction. */
function startCold({ span }: Gap, probe: Probe, target: Target): void {
  span.difference(probe.center, target.getMiddle(span));
  if (probe.kind >= ProbeKind.Capsule) {
    pointBox(trial, probe.toOwnAxes(own, span), probe.half);
    span.difference(span, probe.fromOwnAxes(own, trial.point));
  }
  span.normalize();
  size = 0;
}

/** Starts with the latest search's corners, shifted along with the probe. */
function startWarm(gap: Gap, probe: Probe): void {
  toward.difference(probe.center, lastCenter);
  for (let i = 0; i < size; i++) simplex[i].difference.sum(simplex[i].difference, toward);
  if (size === 1) takeOnlyCorner(gap);
  else {
    findNearest(Sides.All);
    reduce(gap, false);
  }
}

function takeOnlyCorner({ point, span }: Gap): void {
  span.copy(simplex[0].difference);
  point.copy(simplex[0].onTarget);
  size = 1;
}

/** The gap between the cores of a probe and a target. A cut target counts with its radius. */
export function gjk(gap: Gap, probe: Probe, target: Target): void {
  const { span, roughBeyond, roughWithin, roughShare } = gap;
  if (gap.isWarm) startWarm(gap, probe);
  else startCold(gap, probe, target);
  lastCenter.copy(probe.center);
  gap.isWarm = gap.keepsWarm;
  for (let round = 0, stalls = 0; ; round++) {
    const length = Math.sqrt(span.x * span.x + span.y * span.y + span.z * span.z);
    const distance = size === 0 ? UNKNOWN : length;
    if (distance <= GRAZE) break;
    if (distance <= roughWithin) return;
    toward.x = span.x / length;
    toward.y = span.y / length;
    toward.z = span.z / length;
    const corner = simplex[size];
    findCorner(corner, probe, target, toward);
    const { x, y, z } = corner.difference;
    const atLeast = x * toward.x + y * toward.y + z * toward.z;
    if (distance - atLeast <= ACCURACY) return;
    if (
      round === MAX_ROUNDS ||
      (atLeast > roughBeyond && atLeast - roughBeyond >= roughShare * (distance - roughBeyond))
    ) {
      // Only the lower bound is safe: a sweep then stops early rather than late.
      if (atLeast <= 0) break;
      span.x = toward.x * atLeast;
      span.y = toward.y * atLeast;
      span.z = toward.z * atLeast;
      return;
    }
    if (size === 0) {
      takeOnlyCorner(gap);
      continue;
    }
    const sides = ++size === 4 ? sidesFacingOrigin() : Sides.All;
    const holdsOrigin = sides >= Sides.HoldOrigin && atLeast <= 0;
    if (!holdsOrigin) findNearest(sides);
    const gain = distance - Math.sqrt(bestSpan.x * bestSpan.x + bestSpan.y * bestSpan.y + bestSpan.z * bestSpan.z);
    const isInDoubt = distance - atLeast >= Math.min(UNPROVEN, distance / 2);
    const isStalled = gain <= ACCURACY && gain > -UNPROVEN && isInDoubt && stalls++ < MAX_STALLS;
    // No progress means that rounding has the last word, unless the gap is still in doubt.
    if (!holdsOrigin && (gain > 0 || isStalled)) reduce(gap, isStalled);
    else {
      size--;
      if (holdsOrigin || (atLeast <= 0 && distance < UNPROVEN)) break;
      return;
    }
  }
  span.clear();
}
