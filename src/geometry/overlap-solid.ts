// One overlap against one solid. What the quick test leaves is done in the solid's own frame.

import { Pose } from '../math/pose.js';
import { scratch } from '../math/scratch.js';
import { UNIT_Y, Vec3 } from '../math/vec3.js';
import { Leaf } from '../spatial/nodes.js';
import { Seek } from '../spatial/walk.js';
import { Run } from './bundles.js';
import type { Contact } from './contact.js';
import type { Mesh } from './mesh.js';
import { fitStanding, startMeshWalk } from './mesh-walk.js';
import { Gap } from './nearest/gap.js';
import { measureGap, pointGap } from './nearest/measure-gap.js';
import { pointBox } from './nearest/point-primitive.js';
import { pointTriangle } from './nearest/point-triangle.js';
import type { Outline } from './outline.js';
import { Probe, ProbeKind } from './probe.js';
import { overlapPrimitive } from './quick/overlap-primitive.js';
import { Margin, Verdict } from './quick/verdict.js';
import { Kind } from './shapes.js';
import type { SolidRef } from './solid.js';
import { separatingAxes } from './sweep/separating-axes.js';
import { Target } from './target.js';
import { GRAZE } from './tolerances.js';

/** Squared distances that differ by no more than rounding. */
const TIED = 1 - 1e-14;

/** The probes in the solid's frame: the query's shape first, then any others that must be touched too. */
const locals = [new Probe()];
const target = scratch(new Target());
const frame = new Pose();
/** From the target to the shape's centre: for the target at hand, and for the nearest triangle so far. */
const toCenter = new Gap();
const nearest = new Gap();
const between = new Gap();
const way = new Vec3();

function touches(probe: Probe): boolean {
  if (probe.kind === ProbeKind.Box && (target.kind === Kind.Box || target.kind === Kind.Triangle)) {
    return separatingAxes(probe, target, null);
  }
  const reach = probe.radius + target.radius + GRAZE;
  between.roughBeyond = between.roughWithin = reach;
  measureGap(between, probe, target);
  const { x, y, z } = between.span;
  return x * x + y * y + z * z <= reach * reach;
}

/** Like `touches`, but `toCenter` is known, which mostly settles it. */
function shapeTouches(shape: Probe): boolean {
  if (shape.kind === ProbeKind.Convex) return touches(shape);
  // The way from the target's nearest point to the shape's core. The plane across it has all of that core behind it.
  const { point, span } = toCenter;
  if (shape.kind <= ProbeKind.Sphere) way.copy(span);
  else {
    pointBox(between, shape.toOwnAxes(way, span), shape.half);
    way.difference(span, shape.fromOwnAxes(way, between.point));
  }
  const { x, y, z } = way;
  const length = x * x + y * y + z * z;
  const reach = shape.radius + GRAZE;
  if (length <= reach * reach) return true;
  if (shape.kind <= ProbeKind.Sphere) return false;
  const farthest = target.support(between.point, way);
  const clearance = length + (point.x - farthest.x) * x + (point.y - farthest.y) * y + (point.z - farthest.z) * z;
  return clearance * Math.abs(clearance) <= (reach + Margin.Clear) ** 2 * length && touches(shape);
}

function touchesAll(count: number): boolean {
  if (count > 0 && !shapeTouches(locals[0])) return false;
  for (let i = 1; i < count; i++) if (!touches(locals[i])) return false;
  return true;
}

/** Whether the triangle at hand lies behind the plane that faces the centre at the nearest point so far, and so is no nearer. */
function isBehindNearest(center: Vec3): boolean {
  const { a, b, c } = target;
  const { x, y, z } = nearest.span;
  const toA = (center.x - a.x) * x + (center.y - a.y) * y + (center.z - a.z) * z;
  const toB = (center.x - b.x) * x + (center.y - b.y) * y + (center.z - b.z) * z;
  const toC = (center.x - c.x) * x + (center.y - c.y) * y + (center.z - c.z) * z;
  return Math.min(toA, toB, toC) >= (x * x + y * y + z * z) * TIED;
}

/** Finds the triangle nearest the centre among those touched, and leaves its gap in `toCenter`. */
function overlapMesh(mesh: Mesh, count: number, contact: Contact): boolean {
  const shape = locals[0];
  const { half } = shape;
  shape.limit = (shape.radius + Math.sqrt(half.x * half.x + half.y * half.y + half.z * half.z) + GRAZE) ** 2;
  const walk = startMeshWalk(shape, target, mesh, Seek.Nearest);
  walk.scale.copy(target.size);
  // A triangle that need not be touched may lie outside the box around the shape.
  if (count === 0) walk.half.x = walk.half.y = walk.half.z = 1 / 0;
  else if (shape.kind >= ProbeKind.Capsule) fitStanding(shape);
  // A polygon's walls are met as lines, as in a sweep.
  const { size } = target;
  if (mesh.outline !== null) size.z = 0;
  let found = -1;
  for (let run = walk.next(); run !== Leaf.None; run = walk.next()) {
    for (let i = run >> Run.CountBits, last = i + (run & Run.CountMask); i <= last; i++) {
      target.loadTriangle(mesh, i);
      if (found >= 0 && isBehindNearest(shape.center)) continue;
      pointTriangle(toCenter, shape.center, target.a, target.b, target.c);
      const { x, y, z } = toCenter.span;
      const away = x * x + y * y + z * z;
      // Triangles that share their nearest edge or corner tie, and the first will do.
      if (away > (found < 0 ? walk.limit : walk.limit * TIED) || !touchesAll(count)) continue;
      walk.limit = away;
      nearest.point.copy(toCenter.point);
      nearest.span.copy(toCenter.span);
      found = i;
    }
  }
  size.z = walk.scale.z;
  if (found < 0) return false;
  toCenter.point.copy(nearest.point);
  toCenter.span.copy(nearest.span);
  if (mesh.outline === null) contact.triangle = mesh.indexOf(found);
  return true;
}

/** A 2D polygon is solid: a probe touches it by a wall, or by being wholly within it. */
function overlapPolygon(mesh: Mesh, outline: Outline, count: number, contact: Contact): boolean {
  const shape = locals[0];
  for (let i = 1; i < count; i++) {
    locals[0] = locals[i];
    const isTouched = outline.contains(locals[0].center) || overlapMesh(mesh, 1, contact);
    locals[0] = shape;
    if (!isTouched) return false;
  }
  // As for any solid, the point is its nearest, whether or not the shape touches that wall.
  if (!outline.contains(shape.center)) return overlapMesh(mesh, 1, contact) && overlapMesh(mesh, 0, contact);
  toCenter.span.clear();
  return true;
}

/**
 * Whether a solid touches each of the first `count` probes; a mesh must do so with one triangle.
 * The contact is the solid's point nearest the first probe's centre.
 */
export function overlapSolid(probes: readonly Probe[], count: number, solid: SolidRef, contact: Contact): boolean {
  if (solid.kind > Kind.Box) return overlapOther(probes, count, solid, contact);
  const verdict = overlapPrimitive(probes[0], solid, contact);
  if (verdict === Verdict.Miss) return false;
  const first = verdict === Verdict.Hit ? 1 : 0;
  if (first < count) target.load(solid);
  for (let i = first; i < count; i++) {
    locals[0].enterFrame(probes[i], solid);
    if (!touches(locals[0])) return false;
  }
  return true;
}

/** The same for a cylinder, hull or mesh, none of which is rounded. */
function overlapOther(probes: readonly Probe[], count: number, solid: SolidRef, contact: Contact): boolean {
  while (locals.length < count) locals.push(new Probe());
  for (let i = 0; i < count; i++) locals[i].enterFrame(probes[i], solid);
  target.load(solid);
  contact.triangle = -1;
  if (target.kind === Kind.Mesh) {
    const mesh = solid.model as Mesh;
    const { outline } = mesh;
    if (!(outline === null ? overlapMesh(mesh, count, contact) : overlapPolygon(mesh, outline, count, contact)))
      return false;
  } else {
    // A hull's nearest point takes a search, which is wasted if it is not touched. For a sphere the two are one.
    const shape = locals[0];
    const testsFirst = target.kind === Kind.Hull && shape.kind > ProbeKind.Sphere;
    for (let i = 0; testsFirst && i < count; i++) if (!touches(locals[i])) return false;
    toCenter.roughBeyond = testsFirst ? 1 / 0 : shape.radius + 2 * GRAZE;
    pointGap(toCenter, shape.center, target);
    if (!testsFirst && !touchesAll(count)) return false;
  }

  const { point, normal } = contact;
  const { center } = probes[0];
  const { span } = toCenter;
  const length = Math.sqrt(span.x * span.x + span.y * span.y + span.z * span.z);
  if (length > 0) {
    normal.x = span.x / length;
    normal.y = span.y / length;
    normal.z = span.z / length;
    normal.rotated(normal, solid.getPose(frame).rotation);
  } else normal.copy(UNIT_Y);
  point.x = center.x - normal.x * length;
  point.y = center.y - normal.y * length;
  point.z = center.z - normal.z * length;
  contact.distance = length;
  contact.inside = false;
  return true;
}
