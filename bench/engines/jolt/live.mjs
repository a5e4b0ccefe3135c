// Each step rebuilds a tree that has changed, so Jolt's queries meet a fresh one.
import { addBodies, jolt, makeWorld, place, setPose, turn } from './library.mjs';
import { queriesIn } from './queries.mjs';

export const start = () => (scene) => {
  const world = makeWorld(scene.colliders.length);
  const { runtime, bodies } = world;
  const activation = jolt.EActivation_DontActivate;
  return {
    queries: queriesIn(world),
    add: (colliders) => addBodies(world, colliders, { moving: scene.isMoving, awake: scene.isMoving }),
    remove(id) {
      bodies.RemoveBody(id);
      bodies.DestroyBody(id);
    },
    move(id, { position, rotation }) {
      setPose(position, rotation);
      bodies.SetPositionAndRotation(id, place, turn, activation);
    },
    step: () => runtime.Step(1 / 60, 1),
  };
};
