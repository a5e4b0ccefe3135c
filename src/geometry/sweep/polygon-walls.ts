// A polygon is swept against wall by wall. At a corner two walls are met at once, and only one may have a normal that
// is right for the polygon, so the less likely is ranked a little later.
import { Vec3 } from '../../math/vec3.js';
import type { Clip } from '../clip.js';
import type { Contact } from '../contact.js';
import type { Outline } from '../outline.js';
import type { Probe } from '../probe.js';
import type { Target } from '../target.js';
import { GRAZE } from '../tolerances.js';

/** A wall that is met at its end ranks up to twice this much later (metres), and one that faces away three times. */
const HANDICAP = 1e-6;
/** A normal with a smaller share along the wall is the wall's own. */
const SQUARE = 1e-6;

const sample = new Vec3();

/** Whether the way to a point runs through the polygon, rather than along its edge. */
function comesThrough(outline: Outline, point: Vec3, { x, y }: Vec3): boolean {
  for (let side = -1; side <= 1; side += 2) {
    sample.x = point.x - x * HANDICAP + side * y * GRAZE;
    sample.y = point.y - y * HANDICAP - side * x * GRAZE;
    if (!outline.contains(sample)) return false;
  }
  return true;
}

/** Whether a contact with a wall counts. If so, it adds the contact's handicap to `rank.distance`. */
export function rankWall(
  probe: Probe,
  wall: Target,
  outline: Outline,
  clip: Clip | null,
  contact: Contact,
  rank: { distance: number },
): boolean {
  const { distance, point, normal, inside } = contact;
  if (inside) return true;
  if (wall.facesToward(probe.direction)) {
    // The probe could only leave by this wall, but a thin one may meet no other.
    if (distance <= GRAZE) return clip !== null && !clip.keeps(point);
    rank.distance += 3 * HANDICAP;
    return comesThrough(outline, point, probe.direction);
  }
  const { x, y } = sample.difference(wall.b, wall.a);
  const { direction } = probe;
  const length = Math.sqrt(x * x + y * y);
  const squareness = Math.abs(y * direction.x - x * direction.y) / length;
  if (Math.abs(normal.x * x + normal.y * y) > SQUARE * length) rank.distance += (2 - squareness) * HANDICAP;
  return true;
}
