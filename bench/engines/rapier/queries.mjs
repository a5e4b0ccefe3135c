// Queries go to the broad phase, whose methods can write into a reused hit, unlike those of the world.
import { ANSWER, MISS, NORMAL, outcome, POINT, recordPointOnRay, recordVector } from '../../harness/probing.mjs';
import { loadRapier } from './library.mjs';

const NO = undefined;

function tally() {
  outcome[ANSWER]++;
  return true;
}

export function queriesIn({ rapier, describe, makeWorld }, scene, world = makeWorld(scene.colliders)) {
  const { broadPhase: tree, narrowPhase: pairs, bodies, colliders } = world;
  const flat = scene.dimensions === 2;
  const blank = () => (flat ? { x: 0.5, y: 0.5 } : { x: 0.5, y: 0.5, z: 0.5 });
  const ray = new rapier.Ray(blank(), blank());
  const aim = ({ origin, direction }) => {
    ray.origin = origin;
    ray.dir = direction;
    return ray;
  };

  return {
    ray() {
      const reused = new rapier.RayColliderIntersection(null, 0.5, blank());
      return (probe) => {
        const { range } = probe;
        const hit = tree.castRayAndGetNormal(
          pairs,
          bodies,
          colliders,
          aim(probe),
          range,
          true,
          NO,
          NO,
          NO,
          NO,
          NO,
          reused,
        );
        outcome[ANSWER] = hit ? hit.timeOfImpact : MISS;
        if (!hit) return;
        recordPointOnRay(probe);
        recordVector(NORMAL, hit.normal);
      };
    },
    rayAll: () => (probe) => {
      outcome[ANSWER] = 0;
      tree.intersectionsWithRay(pairs, bodies, colliders, aim(probe), probe.range, true, tally);
    },
    sweep(description) {
      const { shape } = describe(description);
      const reused = new rapier.ColliderShapeCastHit(null, 0.5, blank(), blank(), blank(), blank());
      return ({ origin, rotation, direction, range }) => {
        const turn = flat ? 0 : rotation;
        // biome-ignore format: one line per group of arguments
        const hit = tree.castShape(
          pairs, bodies, colliders,
          origin, turn, direction, shape, 0, range, true,
          NO, NO, NO, NO, NO, reused,
        );
        outcome[ANSWER] = hit ? hit.time_of_impact : MISS;
        if (!hit) return;
        recordVector(POINT, hit.witness1);
        recordVector(NORMAL, hit.normal1);
      };
    },
    overlap(description) {
      const { shape } = describe(description);
      return ({ origin, rotation }) => {
        outcome[ANSWER] = 0;
        tree.intersectionsWithShape(pairs, bodies, colliders, origin, rotation, shape, tally);
      };
    },
  };
}

export async function start(options) {
  const library = await loadRapier(options);
  return (scene) => queriesIn(library, scene);
}
