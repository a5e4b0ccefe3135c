import { ANSWER, MISS, NORMAL, outcome, POINT, recordVector } from '../../harness/probing.mjs';
import { makeWorld, portalcast } from './library.mjs';

/** Every query is made with `options`, unless a ray is given its own. */
export function queriesIn({ queries }, scope, options) {
  const hit = portalcast.createHit();
  const hits = portalcast.createHits(256);
  const record = (found) => {
    if (found) {
      outcome[ANSWER] = hit.distance;
      recordVector(POINT, hit.point);
      recordVector(NORMAL, hit.normal);
    } else outcome[ANSWER] = MISS;
  };
  const count = (found) => {
    outcome[ANSWER] = found;
  };

  return {
    ray:
      (own = options) =>
      (probe) =>
        record(queries.raycast(null, scope, probe.origin, probe.direction, probe.range, hit, own)),
    rayAll: () => (probe) =>
      count(queries.raycastAll(null, scope, probe.origin, probe.direction, probe.range, hits, options)),
    sweep({ type, radius, halfExtents }) {
      if (type === 'box') {
        return ({ origin, rotation, direction, range }) =>
          record(queries.sweepBox(null, scope, origin, halfExtents, rotation, direction, range, hit, options));
      }
      if (type === 'capsule') {
        return ({ ends, direction, range }) =>
          record(queries.sweepCapsule(null, scope, ends[0], ends[1], radius, direction, range, hit, options));
      }
      return ({ origin, direction, range }) =>
        record(queries.sweepSphere(null, scope, origin, radius, direction, range, hit, options));
    },
    overlap: ({ type, radius, halfExtents }) =>
      ({
        box: ({ origin, rotation }) =>
          count(queries.overlapBox(null, scope, origin, halfExtents, rotation, hits, options)),
        capsule: ({ ends }) => count(queries.overlapCapsule(null, scope, ends[0], ends[1], radius, hits, options)),
        sphere: ({ origin }) => count(queries.overlapSphere(null, scope, origin, radius, hits, options)),
      })[type],
  };
}

export const start = () => (scene) => {
  const { world, scope } = makeWorld(scene);
  world.step();
  return queriesIn(world, scope);
};
