import { ANSWER, MISS, NORMAL, outcome, POINT, recordVector } from '../../harness/probing.mjs';
import { makeWorld, portalcast } from './library.mjs';

export function queriesIn({ queries }, scope) {
  const hit = portalcast.createHit();
  const hits = portalcast.createHits(64);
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
    ray: (options) => (probe) =>
      record(queries.raycast(null, scope, probe.origin, probe.direction, probe.range, hit, options)),
    rayAll: () => (probe) => count(queries.raycastAll(null, scope, probe.origin, probe.direction, probe.range, hits)),
    sweep({ type, radius, halfExtents }) {
      if (type === 'box') {
        return ({ origin, rotation, direction, range }) =>
          record(queries.sweepBox(null, scope, origin, halfExtents, rotation, direction, range, hit));
      }
      if (type === 'capsule') {
        return ({ ends, direction, range }) =>
          record(queries.sweepCapsule(null, scope, ends[0], ends[1], radius, direction, range, hit));
      }
      return ({ origin, direction, range }) =>
        record(queries.sweepSphere(null, scope, origin, radius, direction, range, hit));
    },
    overlap: ({ type, radius, halfExtents }) =>
      ({
        box: ({ origin, rotation }) => count(queries.overlapBox(null, scope, origin, halfExtents, rotation, hits)),
        capsule: ({ ends }) => count(queries.overlapCapsule(null, scope, ends[0], ends[1], radius, hits)),
        sphere: ({ origin }) => count(queries.overlapSphere(null, scope, origin, radius, hits)),
      })[type],
  };
}

export const start = () => (scene) => {
  const { world, scope } = makeWorld(scene);
  world.step();
  return queriesIn(world, scope);
};
