// A probe with no thickness has no rim to measure a touch by: resting on a target and cutting it both give a gap of 0.
import { Vec3 } from '../../math/vec3.js';
import type { Contact } from '../contact.js';
import { Gap } from '../nearest/gap.js';
import { measureGap } from '../nearest/measure-gap.js';
import { type Probe, ProbeKind } from '../probe.js';
import { Kind } from '../shapes.js';
import type { Target } from '../target.js';
import { GRAZE, SKIN } from '../tolerances.js';

/** A step this long (metres) along one of the axes frees anything that is only skin deep. */
const SIDESTEP = 2 * SKIN;
/** A normal found from so short a gap is this uncertain. */
const SURELY_INTO = 1e-7;

const gap = new Gap();
const origin = new Vec3();
const step = new Vec3();
const edge = new Vec3();

/** Whether the target is a line in the plane of a 2D scope, where stepping out of that plane is no way to get free. */
function isInPlane({ center, direction }: Probe, { kind, size }: Target): boolean {
  return size.z === 0 && kind !== Kind.Box && center.z === 0 && direction.z === 0;
}

/** Whether the gap stands square on a triangle. Beside an edge, the probe may be cutting the mesh between two of them. */
function isSquareTo({ a, b, c }: Target): boolean {
  for (let i = 0; i < 2; i++) {
    const { x, y, z } = edge.difference(i === 0 ? b : c, a);
    const along = x * gap.span.x + y * gap.span.y + z * gap.span.z;
    if (along * along > GRAZE * GRAZE * (x * x + y * y + z * z)) return false;
  }
  return true;
}

/** Judges a sweep whose core starts on its target's. It hits at 0 unless it only touches, and does not head in. */
export function hitsFromCore(probe: Probe, target: Target, contact: Contact): boolean {
  const { center, direction } = probe;
  const radius = probe.radius + (target.clip === null ? target.radius : 0);
  let slowest = 1 / 0;
  let widest = 0;
  contact.startInside(probe);
  if (probe.kind === ProbeKind.Point) return true;
  origin.copy(center);
  for (let i = 0; i < (isInPlane(probe, target) ? 4 : 6); i++) {
    const length = i & 1 ? SIDESTEP : -SIDESTEP;
    step.x = i >> 1 === 0 ? length : 0;
    step.y = i >> 1 === 1 ? length : 0;
    step.z = i >> 1 === 2 ? length : 0;
    center.sum(origin, step);
    measureGap(gap, probe, target);
    const { x, y, z } = gap.span;
    const distance = Math.sqrt(x * x + y * y + z * z);
    if (distance <= GRAZE || (step.x * x + step.y * y + step.z * z) / distance - distance + radius > SKIN) continue;
    // A polygon is solid behind its walls, so that way is no way to get free.
    if (
      target.kind === Kind.Triangle &&
      (!isSquareTo(target) || target.facesToward(edge.opposite(gap.span).normalize()) !== target.isInsideOut(gap.point))
    )
      continue;
    const approach = -(x * direction.x + y * direction.y + z * direction.z) / distance;
    slowest = Math.min(slowest, approach);
    // The step that opens the widest gap is the one most nearly along the normal.
    if (distance <= widest) continue;
    widest = distance;
    contact.normal.copy(gap.span).normalize();
    contact.point.copy(gap.point);
    contact.inside = false;
  }
  center.copy(origin);
  return slowest > SURELY_INTO;
}
