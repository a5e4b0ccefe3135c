import { addBody, makeWorld } from './library.mjs';

/** Fixtures that share a negative group never meet. */
const VISITORS = -1;
/** Sensors give the solver nothing to do. */
const SOLVER_PASSES = 0;

export const start = () => (scene, events) => {
  const world = makeWorld();
  for (const zone of scene.zones) addBody(world, zone, 'static', { isSensor: true });
  // A static sensor notices dynamic bodies only.
  const bodies = scene.visitors.map((visitor) => addBody(world, visitor, 'dynamic', { filterGroupIndex: VISITORS }));
  world.on('begin-contact', () => events.entered++);
  world.on('end-contact', () => events.exited++);
  return {
    move: (visitor, position) => bodies[visitor].setPosition(position),
    step: () => world.step(1 / 60, SOLVER_PASSES, SOLVER_PASSES),
  };
};
