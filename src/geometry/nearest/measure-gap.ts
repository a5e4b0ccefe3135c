// Picks the quickest exact way to find the gap for each pair of shapes.
import { Vec3 } from '../../math/vec3.js';
import { Probe, ProbeKind } from '../probe.js';
import { Kind } from '../shapes.js';
import type { Target } from '../target.js';
import { boxCylinder, segmentCylinder } from './cylinder.js';
import type { Gap } from './gap.js';
import { gjk } from './gjk.js';
import { pointBox, pointCylinder } from './point-primitive.js';
import { pointTriangle } from './point-triangle.js';
import { segmentBox, segmentEdge, segmentTriangle } from './segment.js';

const bottom = new Vec3();
const swapped = new Probe();
const dot = new Probe();

/** The gap from a target's core to a point. */
export function pointGap(gap: Gap, point: Vec3, target: Target): void {
  const { kind } = target;
  if (kind <= Kind.Box) pointBox(gap, point, target.size);
  else if (kind === Kind.Triangle) pointTriangle(gap, point, target.a, target.b, target.c);
  else if (kind === Kind.Cylinder) pointCylinder(gap, point, target.size);
  else {
    dot.center.copy(point);
    gjk(gap, dot, target);
  }
}

/** A box against a sphere or capsule is the reverse, seen from the box. */
function boxSegment(gap: Gap, box: Probe, target: Target): void {
  const { center, axisY } = swapped;
  box.toOwnAxes(center, center.opposite(box.center));
  axisY.x = box.axisX.y;
  axisY.y = box.axisY.y;
  axisY.z = box.axisZ.y;
  swapped.half.y = target.size.y;
  segmentBox(gap, swapped, box.half);
  const { point, span } = gap;
  box.fromOwnAxes(point, point.sum(point, span)).sum(point, box.center);
  box.fromOwnAxes(span, span.opposite(span));
}

/** The gap from a target's core to a probe's. */
export function measureGap(gap: Gap, probe: Probe, target: Target): void {
  const { kind } = target;
  if (target.clip !== null) gjk(gap, probe, target);
  else if (probe.kind <= ProbeKind.Sphere) pointGap(gap, probe.center, target);
  else if (probe.kind === ProbeKind.Capsule && kind <= Kind.Capsule) {
    segmentEdge(gap, probe, bottom.opposite(target.size), target.size);
  } else if (probe.kind === ProbeKind.Capsule && kind === Kind.Box) segmentBox(gap, probe, target.size);
  else if (probe.kind === ProbeKind.Capsule && kind === Kind.Triangle) {
    segmentTriangle(gap, probe, target.a, target.b, target.c);
  } else if (probe.kind === ProbeKind.Box && kind <= Kind.Capsule) boxSegment(gap, probe, target);
  else if (kind !== Kind.Cylinder || probe.kind === ProbeKind.Convex) gjk(gap, probe, target);
  else {
    const isSure =
      probe.kind === ProbeKind.Box ? boxCylinder(gap, probe, target) : segmentCylinder(gap, probe, target.size);
    gap.isWarm = false;
    if (!isSure) gjk(gap, probe, target);
  }
}
