import { NORMAL, recordVector } from '../../harness/probing.mjs';
import { HITBOXES, readPose } from '../../scenes/match.mjs';
import { rotation, vector } from '../../scenes/random.mjs';
import { manualRewind, remaining } from '../manual-rewind.mjs';
import { loadRapier } from './library.mjs';
import { queriesIn } from './queries.mjs';

export async function start(options) {
  const library = await loadRapier(options);
  const { rapier, describe } = library;
  const shapes = HITBOXES.map((hitbox) => describe(hitbox).shape);
  const [position, turn] = [vector(0.5, 0.5, 0.5), rotation(1, 1, 1, 1)];
  const ray = new rapier.Ray(position, position);
  const reused = new rapier.RayIntersection(0.5, vector(0.5, 0.5, 0.5));

  function castAtHitbox(shot, part, poses, offset) {
    readPose(poses, offset, position, turn);
    ray.origin = shot.origin;
    ray.dir = shot.direction;
    const hit = shapes[part].castRayAndGetNormal(ray, position, turn, remaining[0], true, reused);
    if (!hit) return false;
    remaining[0] = hit.timeOfImpact;
    recordVector(NORMAL, hit.normal);
    return true;
  }
  return (match) => ({ shooter: manualRewind(match, queriesIn(library, match).ray(), castAtHitbox) });
}
