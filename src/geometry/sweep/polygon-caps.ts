// A plane that cuts a polygon opens it up, as its walls are all there is to meet. Each stretch of the cut gets a cap:
// the strip of the polygon from the plane to just past its slack, as a flat hull.
import { Vec3 } from '../../math/vec3.js';
import type { Clip } from '../clip.js';
import { Contact } from '../contact.js';
import { Hull, HullAt } from '../hull.js';
import type { Outline } from '../outline.js';
import type { Probe } from '../probe.js';
import { Kind } from '../shapes.js';
import { Target } from '../target.js';
import { TIE } from '../tolerances.js';
import { sweepConvex } from './sweep-convex.js';

/** How far (metres) past the slack a cap reaches, so that rounding never cuts all of it off. */
const SPARE = 1e-7;

const cap = new Target();
cap.kind = Kind.Hull;
cap.radius = 0;
cap.size.clear().x = cap.size.y = 1;
cap.hull = new Hull(new Float64Array(12));
const { numbers } = cap.hull;
// It has no bounds of its own, and these rule nothing out.
numbers[HullAt.HalfX] = numbers[HullAt.HalfY] = 1e15;

const trial = new Contact();
const corner = new Vec3();
/** The wall that was last found to cross a cut, and how far along the cut. */
const crossing = { wall: 0, along: NaN };

/** Writes a wall's point on the far side of a cap, or the one nearest to the plane. Returns whether it gets there. */
function meetWall({ points }: Outline, wall: number, { point, normal, slack }: Clip, isFar: boolean): boolean {
  const from = points[wall];
  const to = points[(wall + 1) % points.length];
  const level = isFar ? slack + SPARE : 0;
  const fromHeight = (from.x - point.x) * normal.x + (from.y - point.y) * normal.y - level;
  const toHeight = (to.x - point.x) * normal.x + (to.y - point.y) * normal.y - level;
  const share = Math.max(0, Math.min(1, fromHeight / (fromHeight - toHeight)));
  corner.x = from.x + (to.x - from.x) * share;
  corner.y = from.y + (to.y - from.y) * share;
  return fromHeight > 0 !== toHeight > 0;
}

/** Moves on to the next wall along a cut, if any, and makes it one side of the cap. */
function takeSide(outline: Outline, plane: Clip, side: number): boolean {
  const { wall: last, along: after } = crossing;
  crossing.along = 1 / 0;
  for (let wall = 0; wall < outline.points.length; wall++) {
    if (!meetWall(outline, wall, plane, true)) continue;
    const along = corner.x * plane.normal.y - corner.y * plane.normal.x;
    if (along >= crossing.along || along < after || (along === after && wall <= last)) continue;
    crossing.wall = wall;
    crossing.along = along;
  }
  for (let end = 0; end < 2; end++) {
    const at = HullAt.Corners + 3 * (2 * side + end);
    meetWall(outline, crossing.wall, plane, end === 0);
    numbers[at] = corner.x;
    numbers[at + 1] = corner.y;
  }
  return crossing.along < 1 / 0;
}

/** Whether a sweep meets a cut polygon. If it `hasWall`, a cap replaces that `contact` only by being met sooner. */
export function sweepCaps(probe: Probe, outline: Outline, clip: Clip, hasWall: boolean, contact: Contact): boolean {
  let hit = hasWall;
  for (let plane: Clip | null = clip; plane !== null; plane = plane.next) {
    crossing.wall = 0;
    crossing.along = -1 / 0;
    while (takeSide(outline, plane, 0) && takeSide(outline, plane, 1)) {
      if (!sweepConvex(probe, cap, clip, trial)) continue;
      if (hit && !trial.inside && trial.distance > contact.distance - TIE) continue;
      contact.copy(trial);
      if (trial.inside) return true;
      hit = true;
    }
  }
  return hit;
}
