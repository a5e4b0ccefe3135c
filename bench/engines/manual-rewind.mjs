// Lag compensation as a careful programmer would add it to a physics engine. Nothing is moved: the engine casts against
// the props, bounding spheres in JavaScript pick out players and then hitboxes, and the engine tests those one by one.
import { ANSWER, MISS, outcome, recordPointOnRay } from '../harness/probing.mjs';
import { HITBOXES, PLAYER_REACH, POSE } from '../scenes/match.mjs';
import { reachOf } from '../scenes/probes.mjs';

const REACHES = Float64Array.from(HITBOXES, reachOf);

/** How far the shot can still go, in `[0]`. It shortens with every hit. */
export const remaining = new Float64Array(1);

function passesNear({ origin, direction }, points, offset, reach) {
  const x = points[offset] - origin.x;
  const y = points[offset + 1] - origin.y;
  const z = points[offset + 2] - origin.z;
  const ahead = x * direction.x + y * direction.y + z * direction.z;
  if (x * x + y * y + z * z > ahead * ahead + reach * reach) return false;
  return ahead + reach > 0 && ahead - reach < remaining[0];
}

/**
 * Returns `shooter(fraction)`. `castAtHitbox(shot, part, poses, offset)` returns whether it hit within `remaining`,
 * and if so has shortened that and recorded the normal.
 */
export function manualRewind(match, castAtProps, castAtHitbox) {
  return (fraction) => {
    const past = match.recentFrames(fraction).map(({ roots, world }) => ({
      centres: roots.filter((_, index) => index % POSE < 3),
      world,
    }));
    return (shot) => {
      const { centres, world } = past[shot.lag];
      castAtProps(shot);
      remaining[0] = outcome[ANSWER] === MISS ? shot.range : outcome[ANSWER];
      for (let player = 0, players = match.players; player < players; player++) {
        if (!passesNear(shot, centres, 3 * player, PLAYER_REACH)) continue;
        for (let part = 0; part < REACHES.length; part++) {
          const offset = (player * REACHES.length + part) * POSE;
          if (!passesNear(shot, world, offset, REACHES[part]) || !castAtHitbox(shot, part, world, offset)) continue;
          outcome[ANSWER] = remaining[0];
          recordPointOnRay(shot);
        }
      }
    };
  };
}
