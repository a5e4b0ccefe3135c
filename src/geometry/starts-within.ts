// A 2D polygon is met as a mesh of walls, which a cast that starts wholly inside would never touch.
import { Vec3 } from '../math/vec3.js';
import { Clip } from './clip.js';
import type { Outline } from './outline.js';
import { type Probe, ProbeKind } from './probe.js';
import { AHEAD, GRAZE, SKIN } from './tolerances.js';

/** How far (metres) behind a point the polygon must reach, so that a cast which comes in at its edge does not count. */
const BEHIND = GRAZE / 2;
/** A corner this near (metres) to a thin probe's middle line may be no more than skin deep in it. */
const BESIDE = 2 * SKIN;

const sample = new Vec3();
const spot = new Vec3();
const middleLine = new Clip();
middleLine.slack = 0;

/** Whether a point of a probe is in what is kept of the polygon, and does not leave it at once. */
function holds(point: Vec3, { direction: { x, y }, kind }: Probe, outline: Outline, clip: Clip | null): boolean {
  if (clip?.keeps(point) === false) return false;
  // A shape may also slide along the edge, so the polygon must reach to each side of it.
  for (let i = 0; i < (kind === ProbeKind.Point ? 2 : 4); i++) {
    const ahead = i === 1 ? -BEHIND : i === 0 ? AHEAD : 0;
    const aside = i < 2 ? 0 : i === 2 ? BEHIND : -BEHIND;
    sample.x = point.x + x * ahead + y * aside;
    sample.y = point.y + y * ahead - x * aside;
    if (!outline.contains(sample)) return false;
  }
  return true;
}

/** Whether a cast starts within the part of a polygon that `clip` keeps. */
export function startsWithin(probe: Probe, outline: Outline, clip: Clip | null): boolean {
  const { center, half } = probe;
  if (holds(center, probe, outline, clip)) return true;
  if (probe.kind < ProbeKind.Capsule || probe.radius + Math.min(half.x, half.y) > SKIN) return false;
  // A thin probe can get in at a corner, without cutting either wall there. So each stretch between corners is sampled.
  const isUpright = half.y >= half.x;
  const { x, y } = isUpright ? probe.axisY : probe.axisX;
  const end = Math.max(half.x, half.y);
  const { points } = outline;
  middleLine.point.copy(center);
  middleLine.normal.x = y;
  middleLine.normal.y = -x;
  for (let from = -end, to = end; from < end; from = to, to = end) {
    for (let i = outline.skipClear(middleLine, 0); i < points.length; i = outline.skipClear(middleLine, i + 1)) {
      spot.difference(points[i], center);
      const along = spot.x * x + spot.y * y;
      if (along > from && along < to && Math.abs(spot.x * y - spot.y * x) <= BESIDE) to = along;
    }
    spot.x = center.x + (x * (from + to)) / 2;
    spot.y = center.y + (y * (from + to)) / 2;
    // A short stretch may be a tip that only touches.
    if (to - from > BESIDE && holds(spot, probe, outline, clip)) return true;
  }
  return false;
}
