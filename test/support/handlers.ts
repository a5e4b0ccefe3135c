import { createTrigger } from 'portalcast';
import { ORIGIN } from './math.js';
import { place } from './scenes.js';
import { sphere } from './shapes.js';

/** Returns a function that steps a world and runs an action in a handler of that step. A volume pulses on each tick for it. */
export function stepperOf(world) {
  const scope = world.createScope('porch');
  const { entity } = place(scope, sphere(1), ORIGIN, { isTrigger: true });
  place(scope, sphere(1), ORIGIN, { body: 'rigid' });
  createTrigger(entity, { kind: 'pulse', event: 'knock', interval: 1 / world.tickRate });
  return (action) => {
    const stop = world.on('trigger', ({ name }) => name === 'knock' && action());
    world.step();
    stop();
  };
}
