// Finds the shortest way out for a character that starts inside something: it tries ever wider rings of places
// around it, and sweeps back from each free one to see how much of that push is needed.
import { Vec3, vec3 } from '../math/vec3.js';
import { MARGIN, type Scout } from './scout.js';

/** The rings double in size from this. */
const FIRST_RING = 4 * MARGIN;
/** How many of its radii a capsule may be pushed if its centre is buried. One that is only squeezed goes at most its own length. */
const FARTHEST = 256;

/** Toward the sides, edges and corners of a cube, upward first so that up wins a tie. */
const DIRECTIONS = [1, 0, -1]
  .flatMap((y) => [0, 1, -1].flatMap((x) => [0, 1, -1].map((z) => vec3(x, y, z))))
  .filter(({ x, y, z }) => x !== 0 || y !== 0 || z !== 0)
  .map((direction) => direction.normalize());

const start = new Vec3();
const push = new Vec3();
const offset = new Vec3();

/** Writes the push, in the steering frame, and returns whether there is one. It never takes the centre through a mesh. */
export function findEscape(scout: Scout, out: Vec3): boolean {
  const { center, turn, scope } = scout.at;
  const { halfAxis, radius } = scout;
  const length = 2 * (radius + Math.sqrt(halfAxis.x ** 2 + halfAxis.y ** 2 + halfAxis.z ** 2));
  const farthest = scout.isBuried() ? FARTHEST * radius : length;
  let shortest = farthest;
  start.copy(center);
  for (let ring = FIRST_RING; ring < 2 * farthest && shortest === farthest; ring *= 2) {
    for (let i = 0; i < DIRECTIONS.length; i++) {
      const { x, y, z } = DIRECTIONS[i];
      if (scope.dimensions === 2 && z !== 0) continue;
      push.x = x * ring;
      push.y = y * ring;
      push.z = z * ring;
      center.sum(start, offset.rotated(push, turn));
      const isMet = scout.sweep(offset.opposite(push));
      center.copy(start);
      // From some directions a doorway opens up the very wall that it is in, and those say nothing of the way out.
      if (!isMet) continue;
      const needed = ring * (1 - scout.share);
      if (scout.stuck || needed >= shortest - MARGIN || !scout.hasLineOfSight(push)) continue;
      shortest = needed;
      out.x = x * needed;
      out.y = y * needed;
      out.z = z * needed;
    }
  }
  return shortest < farthest;
}
