// The gap between any two convex shapes, by the method of Gilbert, Johnson and Keerthi: the set of all differences
// between a point of the probe and a point of the target is convex, and the gap is its point nearest the origin.
import { ORIGIN, Vec3 } from '../../math/vec3.js';
import { type Probe, ProbeKind } from '../probe.js';
import type { Target } from '../target.js';
import { GRAZE } from '../tolerances.js';
import { Gap } from './gap.js';
import { pointTriangle, weights } from './point-triangle.js';

/** Flat-sided shapes need a handful. Curved ones gain a few bits a round. */
const MAX_ROUNDS = 64;
/** Between vast, nearly flat shapes, a round can gain too little to measure, and its corner still be needed. */
const MAX_STALLS = 3;
/** The search ends when the distance is known this well (metres). */
const ACCURACY = 1e-9;
/** A rough gap reaches at least this share of the way from `roughBeyond` to the true one. */
const ROUGH_SHARE = 0.6;

/** A corner of the simplex: a difference, and the target's point in it. */
class Corner {
  readonly difference = new Vec3();
  readonly onTarget = new Vec3();
}

/** The newest corner is first. */
const simplex = [new Corner(), new Corner(), new Corner(), new Corner()];
const toward = new Vec3();
const own = new Vec3();
const edge1 = new Vec3();
const edge2 = new Vec3();
const trial = new Gap();
const bestSpan = new Vec3();
const bestWeights = new Vec3();
/** Where the probe was in the latest search, and how many corners that left. */
const lastCenter = new Vec3();
let size = 0;

/** Writes the corner that lies farthest against the unit direction `toward`. */
function findCorner({ difference, onTarget }: Corner, probe: Probe, target: Target): void {
  if (target.clip === null) target.support(onTarget, toward);
  else target.clip.support(onTarget, target, toward);
  difference.difference(probe.center, onTarget);
  if (probe.kind < ProbeKind.Capsule) return;
  probe.toOwnAxes(own, toward);
  if (probe.kind === ProbeKind.Convex) (probe.convex as Target).support(own, own.opposite(own));
  else {
    const { half } = probe;
    own.x = own.x > 0 ? -half.x : half.x;
    own.y = own.y > 0 ? -half.y : half.y;
    own.z = own.z > 0 ? -half.z : half.z;
  }
  difference.sum(difference, probe.fromOwnAxes(own, own));
}

/** Whether the origin is inside the tetrahedron. It is known to be on the inner side of the oldest face. */
function holdsOrigin(): boolean {
  const apex = simplex[0].difference;
  for (let i = 0; i < 3; i++) {
    edge1.difference(simplex[1 + i].difference, apex);
    edge2.difference(simplex[1 + ((i + 1) % 3)].difference, apex);
    const { x, y, z } = edge1.cross(edge1, edge2);
    edge2.difference(simplex[1 + ((i + 2) % 3)].difference, apex);
    const inward = edge2.x * x + edge2.y * y + edge2.z * z;
    if (inward * (apex.x * x + apex.y * y + apex.z * z) >= 0) return false;
  }
  return true;
}

function swap(i: number, j: number): void {
  const held = simplex[i];
  simplex[i] = simplex[j];
  simplex[j] = held;
}

/** Finds the simplex's nearest point, which involves the newest corner, and moves the face that has it to the front. */
function findNearestFace(): void {
  let shortest = Infinity;
  let bestFace = 0;
  for (let face = 0; face < (size === 4 ? 3 : 1); face++) {
    const second = simplex[1 + face].difference;
    pointTriangle(
      trial,
      ORIGIN,
      simplex[0].difference,
      second,
      size === 2 ? second : simplex[1 + ((face + 1) % 3)].difference,
    );
    const { x, y, z } = trial.span;
    if (x * x + y * y + z * z >= shortest) continue;
    shortest = x * x + y * y + z * z;
    bestFace = face;
    bestSpan.opposite(trial.span);
    bestWeights.copy(weights);
  }
  for (; bestFace > 0; bestFace--) {
    swap(1, 2);
    swap(2, 3);
  }
}

/** Writes the target's point for the nearest face, drops the corners that have no share in it, and counts the rest. */
function reduce(point: Vec3): number {
  let kept = 0;
  point.clear();
  for (let i = 0; i < Math.min(size, 3); i++) {
    const weight = i === 0 ? bestWeights.x : i === 1 ? bestWeights.y : bestWeights.z;
    if (weight <= 1e-15) continue;
    const { onTarget } = simplex[i];
    point.x += onTarget.x * weight;
    point.y += onTarget.y * weight;
    point.z += onTarget.z * weight;
    swap(kept++, i);
  }
  return kept;
}

function start({ point, span, isWarm }: Gap, probe: Probe, target: Target): void {
  if (isWarm) {
    size = Math.min(size, 3);
    toward.difference(probe.center, lastCenter);
    for (let i = 0; i < size; i++) simplex[i].difference.sum(simplex[i].difference, toward);
  } else {
    if (target.clip === null) target.support(toward, probe.center);
    else toward.clear();
    toward.difference(probe.center, toward).normalize();
    findCorner(simplex[0], probe, target);
    size = 1;
  }
  lastCenter.copy(probe.center);
  span.copy(simplex[0].difference);
  point.copy(simplex[0].onTarget);
  if (size === 1) return;
  findNearestFace();
  span.copy(bestSpan);
  size = reduce(point);
}

/** The gap between the cores of a probe and a target. A cut target counts with its radius. */
export function gjk(gap: Gap, probe: Probe, target: Target): void {
  const { point, span, roughBeyond, roughWithin } = gap;
  start(gap, probe, target);
  gap.isWarm = gap.keepsWarm;
  for (let round = 0, stalls = 0; ; round++) {
    const distance = Math.sqrt(span.x * span.x + span.y * span.y + span.z * span.z);
    if (distance <= GRAZE) break;
    if (distance <= roughWithin) return;
    toward.x = span.x / distance;
    toward.y = span.y / distance;
    toward.z = span.z / distance;
    for (let i = size++; i > 0; i--) swap(i, i - 1);
    findCorner(simplex[0], probe, target);
    const { x, y, z } = simplex[0].difference;
    const atLeast = x * toward.x + y * toward.y + z * toward.z;
    if (distance - atLeast <= ACCURACY) return;
    if (
      round === MAX_ROUNDS ||
      (atLeast > roughBeyond && atLeast - roughBeyond >= ROUGH_SHARE * (distance - roughBeyond))
    ) {
      // Only the lower bound is safe: a sweep then stops early rather than late.
      if (atLeast <= 0) break;
      span.x = toward.x * atLeast;
      span.y = toward.y * atLeast;
      span.z = toward.z * atLeast;
      return;
    }
    if (size === 4 && atLeast <= 0 && holdsOrigin()) break;
    findNearestFace();
    const gain = distance - Math.sqrt(bestSpan.x * bestSpan.x + bestSpan.y * bestSpan.y + bestSpan.z * bestSpan.z);
    const isStalled = Math.abs(gain) <= ACCURACY && atLeast <= 0 && stalls++ < MAX_STALLS;
    // No progress means that rounding has the last word, unless the two may yet meet.
    if (gain <= 0 && !isStalled) return;
    span.copy(bestSpan);
    const kept = reduce(point);
    size = isStalled ? Math.min(size, 3) : kept;
  }
  span.clear();
}
