// Prints how much memory worlds hold on to. Its argument is the URL of the built package.
import { retained } from '../../support/heap.mjs';

const { World } = await import(process.argv[2]);

function growthDuring(run) {
  const before = retained();
  run();
  return retained() - before;
}

function repeat(count, act) {
  for (let index = 0; index < count; index++) act(index);
}

const ball = { type: 'sphere', radius: 0.5 };
const spot = (index) => ({ x: (index % 101) * 2.5, y: (index % 7) * 2.5, z: (index % 97) * 2.5 });

function spawn(scope, index, options) {
  const entity = scope.createEntity({ position: spot(index), ...options });
  entity.addCollider({ shape: ball });
  return entity;
}

// Held here, so that a world is not collected before it has been measured.
const worlds = [];

function newWorld(options) {
  const world = new World(options);
  worlds.push(world);
  return [world, world.createScope('main')];
}

function growthPerTick() {
  const [world, scope] = newWorld();
  const living = [];
  const churn = () => {
    const { tick } = world;
    const entity = spawn(scope, tick, { name: `body ${tick}`, body: 'rigid', party: `party ${tick}` });
    spawn(scope, 0, { parent: entity }).colliders[0].setShape({
      type: 'mesh',
      positions: [0, 0, 0, 1, 0, 0, 0, 1, 0],
      indices: [0, 1, 2],
    });
    const scenery = [entity, spawn(scope, tick + 1)];
    if (tick % 4 === 0) {
      const room = world.createScope(`room ${tick}`);
      const portal = world.createPortal({ near: { scope, position: spot(tick + 50) }, halfWidth: 1, halfHeight: 1 });
      portal.createLink({ party: entity.party, far: { scope: room } }).open();
      spawn(room, tick);
      scenery.push(room, portal);
    }
    living.push(scenery);
    living[living.length >> 1][0].moveTo(spot(tick + 2));
    if (living.length > 20) for (const each of living.shift()) each.destroy();
    world.step();
  };
  const ticks = 40_000;
  repeat(10_000, churn);
  return growthDuring(() => repeat(ticks, churn)) / ticks;
}

/** What a world needs for 500 more ticks of history, with `moving` of its props on the move and others long at rest. */
function costOfLongerHistory(props, moving, movedOnce = 0) {
  const [short, long] = [12, 512].map((historyTicks) =>
    growthDuring(() => {
      const [world, scope] = newWorld({ historyTicks });
      const entities = Array.from({ length: props }, (_, index) => spawn(scope, index));
      repeat(movedOnce, (index) => entities.at(-1 - index).moveTo(spot(index)));
      repeat(movedOnce > 0 ? 1400 : 600, (tick) => {
        repeat(moving, (index) => entities[index].moveTo(spot(index + tick + 1), { x: 0, y: tick, z: 0, w: 100 }));
        world.step();
      });
    }),
  );
  return long - short;
}

console.log(
  JSON.stringify({
    growthPerTick: growthPerTick(),
    historyPerMove: costOfLongerHistory(500, 500) / (500 * 500),
    historyPerSettledProp: (costOfLongerHistory(20_000, 1, 20_000) - costOfLongerHistory(1, 1)) / 20_000,
    historyPerRestingProp: (costOfLongerHistory(50_000, 0) - costOfLongerHistory(1, 0)) / 50_000,
  }),
);
