import { addBodies, havok, setPose, TICK } from './library.mjs';
import { queriesIn } from './queries.mjs';

export const start = () => (scene) => {
  const [, world] = havok.HP_World_Create();
  const motion = scene.isMoving ? havok.MotionType.KINEMATIC : havok.MotionType.STATIC;
  return {
    queries: queriesIn(world, scene),
    add: (colliders) => addBodies(world, colliders, motion),
    remove(body) {
      havok.HP_World_RemoveBody(world, body);
      havok.HP_Body_Release(body);
    },
    move: setPose,
    step: () => havok.HP_World_Step(world, TICK),
  };
};
