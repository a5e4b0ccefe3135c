// Finds the shortest way out for a character that starts inside something: it tries ever wider rings of places
// around it, and sweeps back from each free one to see how much of that push is needed.
import { Vec3, vec3 } from '../math/vec3.js';
import { MARGIN, type Scout } from './scout.js';

/** The rings double in size from the first to this many radii of the capsule. */
const FIRST_RING = 4 * MARGIN;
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
  let shortest = 1 / 0;
  start.copy(center);
  for (let ring = FIRST_RING; ring < FARTHEST * scout.radius && shortest === 1 / 0; ring *= 2) {
    for (let i = 0; i < DIRECTIONS.length; i++) {
      const { x, y, z } = DIRECTIONS[i];
      if (scope.dimensions === 2 && z !== 0) continue;
      push.x = x * ring;
      push.y = y * ring;
      push.z = z * ring;
      center.sum(start, offset.rotated(push, turn));
      scout.sweep(offset.opposite(push));
      center.copy(start);
      const needed = ring * (1 - scout.share);
      if (scout.stuck || needed >= shortest - MARGIN || !scout.hasLineOfSight(push)) continue;
      shortest = needed;
      out.x = x * needed;
      out.y = y * needed;
      out.z = z * needed;
    }
  }
  return shortest < 1 / 0;
}
