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
const back = new Vec3();
/** The move on which it found itself stuck. */
const held = new Vec3();

function sweepFromPush(scout: Scout, move: Vec3): void {
  const { center, turn } = scout.at;
  center.sum(start.copy(center), offset.rotated(push, turn));
  scout.sweep(move);
  center.copy(start);
}

/** Writes the push, in the steering frame, and returns whether there is one. It never takes the centre through a mesh. */
export function findEscape(scout: Scout, out: Vec3): boolean {
  const { scope } = scout.at;
  const { halfAxis, radius } = scout;
  const length = 2 * (radius + Math.sqrt(halfAxis.x ** 2 + halfAxis.y ** 2 + halfAxis.z ** 2));
  const farthest = scout.isBuried() ? FARTHEST * radius : length;
  let shortest = farthest;
  held.copy(scout.move);
  for (let ring = FIRST_RING; ring < 2 * farthest && shortest === farthest; ring *= 2) {
    for (let i = 0; i < DIRECTIONS.length; i++) {
      const { x, y, z } = DIRECTIONS[i];
      if (scope.dimensions === 2 && z !== 0) continue;
      push.x = x * ring;
      push.y = y * ring;
      push.z = z * ring;
      // On past the start, since what lies beyond a face counts only for a sweep that comes near the face.
      back.x = -x * (ring + length);
      back.y = -y * (ring + length);
      back.z = -z * (ring + length);
      sweepFromPush(scout, back);
      const needed = ring - (ring + length) * scout.share;
      // A doorway can open up the very wall that it is in, and from a rim it would only drop back in.
      if (needed <= 0 || scout.atRim) continue;
      if (scout.stuck || needed >= shortest - MARGIN || !scout.hasLineOfSight(push)) continue;
      push.x = x * needed;
      push.y = y * needed;
      push.z = z * needed;
      // What it met may not be what holds it.
      sweepFromPush(scout, held);
      if (scout.stuck) continue;
      shortest = needed;
      out.copy(push);
    }
  }
  return shortest < farthest;
}
