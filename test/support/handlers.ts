import { ORIGIN, vec } from './math.js';

/** Returns a function that steps a world and runs an action in a handler of that step. A body knocks at a closed door for it. */
export function stepperOf(world) {
  const scope = world.createScope('porch');
  const knocker = scope.createEntity({ body: 'rigid', position: vec(0, 0, -1) });
  return (action) => {
    const door = world.createPortal({ near: { scope, position: ORIGIN }, halfWidth: 1, halfHeight: 1 });
    knocker.moveTo(vec(0, 0, 1));
    door.destroy();
    const stop = world.on('blocked', ({ entity }) => entity === knocker && action());
    world.step();
    stop();
  };
}
