// A world in which a projectile is fired and another destroyed on every tick.
import { Random, vector } from '../../scenes/random.mjs';
import { addEntity, makeWorld } from './library.mjs';
import { queriesIn } from './queries.mjs';

const IN_FLIGHT = 20;

/** Returns a function that plays some ticks. */
export function churningWorld() {
  const { world, scope } = makeWorld();
  const ray = queriesIn(world, scope).ray();
  const random = new Random('churn');
  const flying = [];
  return (ticks) => {
    for (let tick = 0; tick < ticks; tick++) {
      const position = vector(random.around(50), 1, random.around(50));
      const shape = { type: 'sphere', radius: random.between(0.1, 0.3) };
      flying.push(addEntity(scope, { shape, position }, { body: 'rigid' }));
      if (flying.length > IN_FLIGHT) flying.shift().destroy();
      for (const entity of flying) {
        const { x, y, z } = entity.position;
        entity.moveTo(vector(x + 0.5, y, z));
      }
      world.step();
      ray({ origin: position, direction: random.heading(0, 0), range: 50 });
    }
    return world;
  };
}
