// How deep a sharp box gets into a target. No smaller box can stand for it there, as a corner would draw back farther
// than a side. The differences between the target's points and the moving box's are a convex set, and the box is only
// skin deep if a plane that near the origin bounds them. A polytope grows within the set until it finds such a plane,
// or has no side that near.
import { List } from '../../math/list.js';
import { Vec3 } from '../../math/vec3.js';
import { Corner, findCorner } from '../nearest/gjk.js';
import type { Probe } from '../probe.js';
import type { Target } from '../target.js';
import { GRAZE, SKIN } from '../tolerances.js';

/** Flat-sided targets need a dozen, and vast curved ones most of these. */
const MAX_CORNERS = 128;
/** The depth is known to this much (metres), which ends the search on a curved target. */
const ACCURACY = 1e-6;

class Side {
  /** Its corners, counter-clockwise seen from outside. */
  a = 0;
  b = 0;
  c = 0;
  readonly normal = new Vec3();
  depth = NaN;
}

const corners = Array.from({ length: MAX_CORNERS }, () => new Vec3());
const sides: Side[] = [];
let sideCount = 0;
/** The edges around the sides that were just removed, each as `from * MAX_CORNERS + to`. */
const rim = new List<number>();
const found = new Corner();
const edge = new Vec3();

function addSide(a: number, b: number, c: number): void {
  if (sideCount === sides.length) sides.push(new Side());
  const side = sides[sideCount++];
  const { normal } = side;
  const from = corners[a];
  normal.cross(normal.difference(corners[b], from), edge.difference(corners[c], from)).normalize();
  side.a = a;
  side.b = b;
  side.c = c;
  side.depth = normal.x * from.x + normal.y * from.y + normal.z * from.z;
}

function openEdge(from: number, to: number): void {
  const twin = rim.indexOf(to * MAX_CORNERS + from);
  if (twin < 0) rim.push(from * MAX_CORNERS + to);
  else rim.removeAt(twin);
}

/** Replaces the sides that a new corner sees by a fan from their rim. */
function growTo(corner: number): void {
  const { x, y, z } = corners[corner];
  for (let i = sideCount - 1; i >= 0; i--) {
    const side = sides[i];
    const { a, b, c, normal } = side;
    if (normal.x * x + normal.y * y + normal.z * z <= side.depth + GRAZE) continue;
    openEdge(a, b);
    openEdge(b, c);
    openEdge(c, a);
    sides[i] = sides[--sideCount];
    sides[sideCount] = side;
  }
  while (rim.length > 0) {
    const ends = rim.pop();
    addSide((ends / MAX_CORNERS) | 0, ends % MAX_CORNERS, corner);
  }
}

/**
 * Whether a step of the skin's length, the same all the way, frees a box of a target from its start up to its horizon,
 * or at its start alone. `way` comes as a unit guess at that step's direction, and is left as the answer.
 */
export function findWayOut(way: Vec3, box: Probe, target: Target, isMoving: boolean): boolean {
  const { direction, half } = box;
  const depthAllowed = SKIN - (target.clip === null ? target.radius : 0);
  const { difference, onTarget } = found;
  findCorner(found, box, target, direction);
  const untilPast = -(difference.x * direction.x + difference.y * direction.y + difference.z * direction.z);
  const length = isMoving ? Math.max(0, Math.min(box.horizon, untilPast)) : 0;

  // Any triangle within the set will do to start from, seen from both sides.
  for (let i = 0; i < 3; i++) {
    edge.x = half.x * +(i === 0);
    edge.y = half.y * +(i === 1);
    edge.z = half.z * +(i === 2);
    box.fromOwnAxes(corners[i], edge).sum(corners[i], onTarget).difference(corners[i], box.center);
  }
  sideCount = 0;
  addSide(0, 1, 2);
  addSide(0, 2, 1);

  // More sides than a convex polytope can have would mean that rounding has folded it.
  for (let count = 3; count < MAX_CORNERS && sideCount <= 2 * MAX_CORNERS; count++) {
    findCorner(found, box, target, way);
    const travelled = way.x * direction.x + way.y * direction.y + way.z * direction.z < 0 ? length : 0;
    const corner = corners[count];
    corner.x = -difference.x - direction.x * travelled;
    corner.y = -difference.y - direction.y * travelled;
    corner.z = -difference.z - direction.z * travelled;
    if (corner.x * way.x + corner.y * way.y + corner.z * way.z <= depthAllowed) return true;
    growTo(count);
    let nearest = sides[0];
    for (let i = 1; i < sideCount; i++) if (sides[i].depth < nearest.depth) nearest = sides[i];
    if (nearest.depth > depthAllowed - ACCURACY) break;
    way.copy(nearest.normal);
  }
  return false;
}
