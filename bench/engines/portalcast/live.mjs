import { addEntity, makeWorld } from './library.mjs';
import { queriesIn } from './queries.mjs';

export const start = () => (scene) => {
  const { world, scope } = makeWorld();
  const options = { body: scene.isMoving ? 'rigid' : 'none' };
  return {
    queries: queriesIn(world, scope),
    add: (colliders) => colliders.map((collider) => addEntity(scope, collider, options)),
    remove: (entity) => entity.destroy(),
    move: (entity, { position, rotation }) => entity.moveTo(position, rotation),
    step: () => world.step(),
  };
};
