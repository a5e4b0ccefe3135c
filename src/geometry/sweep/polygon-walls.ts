// A polygon is swept against wall by wall. At a corner two walls are met at once, and only one may have a normal that
// is right for the polygon, so the less likely is ranked a little later.
import { ownLayout } from '../../math/scratch.js';
import { Vec3 } from '../../math/vec3.js';
import type { Contact } from '../contact.js';
import type { Outline } from '../outline.js';
import type { Probe } from '../probe.js';
import type { Target } from '../target.js';

/** A contact whose normal does not suit the next wall ranks up to this much later (metres). */
const HANDICAP = 1e-6;
/** A normal with a smaller share along the wall is the wall's own. */
const SQUARE = 1e-6;
/** A contact this near (metres) to where two walls cross may belong to either side of the crossing. */
const NEAR_CROSSING = 0.01;

const sample = new Vec3();

/** Writes the way on along the next wall, from the end of a wall that is nearer to a point. */
function wayOn(out: Vec3, { points }: Outline, wall: number, { x, y }: Vec3): Vec3 {
  const { length } = points;
  const from = points[wall];
  const to = points[(wall + 1) % length];
  const isAtEnd = (to.x - x) ** 2 + (to.y - y) ** 2 < (from.x - x) ** 2 + (from.y - y) ** 2;
  out.clear();
  // A point may be given twice in a row.
  for (let step = 1; out.x === 0 && out.y === 0; step++)
    out.difference(points[(isAtEnd ? wall + 1 + step : wall + length - step) % length], isAtEnd ? to : from);
  return out.normalize();
}

/** What `rankWall` found last: the distance to rank the contact by. */
export const rank = ownLayout({ distance: NaN });

/** Whether a contact with a triangle of a polygon's walls, which is loaded in `wall`, counts. */
export function rankWall(probe: Probe, wall: Target, outline: Outline, contact: Contact): boolean {
  const { distance, point, normal, inside, triangle } = contact;
  rank.distance = distance;
  if (inside) return true;
  const { x, y } = sample.difference(wall.b, wall.a).normalize();
  let canOnlyLeave = wall.facesToward(probe.direction);
  // A corner that slides along one wall meets the next just where they cross, so both sides of the contact are asked.
  for (let side = -1; canOnlyLeave && side <= 1; side++) {
    sample.x = point.x + x * side * NEAR_CROSSING;
    sample.y = point.y + y * side * NEAR_CROSSING;
    canOnlyLeave = !wall.isInsideOut(sample);
  }
  if (canOnlyLeave) return false;
  if (Math.abs(normal.x * x + normal.y * y) <= SQUARE) return true;
  // It is met at a corner, where the next wall may reach across the plane of the contact.
  wayOn(sample, outline, triangle >> 1, point);
  rank.distance += HANDICAP * Math.max(0, sample.x * normal.x + sample.y * normal.y);
  return true;
}
