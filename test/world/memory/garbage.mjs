// Prints the heap bytes that each warm query and steady tick allocates. Its argument is the URL of the built package.
import { BATCH, bytesPerCall } from '../../support/heap.mjs';

const { World, HitFlags, createCrossings, createHit, createHits } = await import(process.argv[2]);

// V8 gives literals with the same first key one layout, so these would spoil any that the library kept numbers in.
globalThis.bystanders = [
  { enter() {}, exit() {}, update() {} },
  { near: null, halfWidth: 1, halfHeight: 1 },
  { doubt: '' },
];

const wave = (index, rate) => Math.sin(index * rate + 0.5);
const scatter = (index, reach) => ({
  x: reach * wave(index, 1.1),
  y: reach * wave(index, 2.3),
  z: reach * wave(index, 3.7),
});
const tilt = (index) => ({ x: wave(index, 0.9), y: wave(index, 1.9), z: wave(index, 2.9), w: 0.7 });
const halfExtents = { x: 0.4, y: 0.6, z: 0.3 };
const positions = [-1, -1, 0.1, 1, -1, 0, 0, 1, 0.2, 0, 0, 1];
const shapes = [
  { type: 'sphere', radius: 0.6 },
  { type: 'box', halfExtents },
  { type: 'capsule', radius: 0.3, halfHeight: 0.5 },
  { type: 'cylinder', radius: 0.5, halfHeight: 0.4 },
  { type: 'hull', positions },
  { type: 'mesh', positions, indices: [0, 1, 2, 0, 1, 3, 1, 2, 3] },
];

const world = new World();
const [plain, near, far] = ['plain', 'near', 'far'].map((id) => world.createScope(id));
const movers = [];
for (const scope of [plain, near, far]) {
  for (let index = 0; index < 48; index++) {
    const parent = index % 10 === 1 ? movers.at(-1) : undefined;
    const entity = scope.createEntity({ position: scatter(index, parent ? 1 : 6), rotation: tilt(index), parent });
    const shape = shapes[index % shapes.length];
    entity.addCollider({ shape, scale: shape.positions && index > 24 ? { x: -1.2, y: 0.8, z: 1.1 } : undefined });
    if (index % 10 < 2) movers.push(entity);
  }
}

function addDoor(x, isOpen) {
  const position = { x, y: 0.1, z: 0.2 };
  const portal = world.createPortal({ near: { scope: near, position }, halfWidth: 2.5, halfHeight: 5.5 });
  const link = portal.createLink({ party: 'red', far: { scope: far, position } });
  if (isOpen) link.open();
}
addDoor(-2.6, true);
addDoor(2.6, false);

const runner = near.createEntity({ body: 'rigid', party: 'red', position: { x: -2.5, y: 0.5, z: -1.5 } });
runner.addCollider({ shape: shapes[0] });
const tick = { crossings: 0 };

const spots = Array.from({ length: 64 }, (_, index) => scatter(index, 6));
const nudges = spots.map((_, index) => scatter(index, 0.3));
const turns = spots.map((_, index) => tilt(index));
const homes = movers.map(({ position: { x, y, z } }) => ({ x, y, z }));
const goal = { x: 0.5, y: 0.5, z: 0.5 };
const runnerGoals = [1.5, -1.5].map((z) => ({ x: -2.5, y: 0.5, z }));

function moveAndStep() {
  for (let index = 0; index < movers.length; index++) {
    const phase = (world.tick + index) % 64;
    goal.x = homes[index].x + nudges[phase].x;
    goal.y = homes[index].y + nudges[phase].y;
    goal.z = homes[index].z + nudges[phase].z;
    movers[index].moveTo(goal, turns[phase]);
    if (index % 8 === 0) movers[index].moveTo(homes[index]);
  }
  if (runner.moveTo(runnerGoals[world.tick % 2])) tick.crossings++;
  world.step();
}

function runTicks() {
  for (let count = 0; count < BATCH; count++) moveAndStep();
}
for (let round = 0; round < 2; round++) runTicks();
tick.bytes = bytesPerCall(runTicks);

const starts = Array.from({ length: 256 }, (_, index) => scatter(index * 1.37, 5));
const ends = starts.map(({ x, y, z }) => ({ x: x + 0.3, y: y + 0.9, z }));
const directions = starts.map((_, index) => scatter(index * 2.11 + 3, 1));
const [hit, hits, crossings] = [createHit(), createHits(8), createCrossings(2)];
const asker = { party: 'red', entity: runner };
const { queries } = world;

const casts = {
  raycast: (scope, i, options) => queries.raycast(asker, scope, starts[i], directions[i], 9.5, hit, options, crossings),
  sweepSphere: (scope, i, options) =>
    queries.sweepSphere(asker, scope, starts[i], 0.4, directions[i], 9.5, hit, options),
  sweepCapsule: (scope, i, options) =>
    queries.sweepCapsule(asker, scope, starts[i], ends[i], 0.3, directions[i], 9.5, hit, options),
  sweepBox: (scope, i, options) =>
    queries.sweepBox(asker, scope, starts[i], halfExtents, turns[i % 64], directions[i], 9.5, hit, options),
};
const lists = {
  raycastAll: (scope, i, options) => queries.raycastAll(asker, scope, starts[i], directions[i], 9.5, hits, options),
  overlapSphere: (scope, i, options) => queries.overlapSphere(asker, scope, starts[i], 1.7, hits, options),
  overlapCapsule: (scope, i, options) => queries.overlapCapsule(asker, scope, starts[i], ends[i], 1.5, hits, options),
  overlapBox: (scope, i, options) =>
    queries.overlapBox(asker, scope, starts[i], blastExtents, turns[i % 64], hits, options),
};
const blastExtents = { x: 1.5, y: 1.2, z: 1.4 };
const innerHit = createHit();
const queryingFilter = (collider) =>
  collider.entity.id % 4 > 0 || queries.raycast(null, plain, spots[1], directions[2], 1.5, innerHit);

const modes = {
  plain: [plain, undefined],
  'through portals': [near, { maxPortals: 2 }],
  rewound: [near, { tick: world.tick - 9 }],
  'between ticks': [near, { tick: world.tick - 9.4 }],
  filtered: [near, { filter: queryingFilter, layers: 0xffffffff, startedInside: 'ignore', triggers: true }],
};

const rows = Object.entries({ ...casts, ...lists }).flatMap(([name, ask]) =>
  Object.entries(modes).map(([mode, [scope, options]]) => {
    const result = { name, mode, hits: 0, misses: 0, throughPortals: 0 };
    const isCast = name in casts;
    const runBatch = () => {
      for (let index = 0; index < BATCH; index++) {
        const found = ask(scope, index % starts.length, options);
        if (!found) result.misses++;
        else if ((isCast ? hit : hits[found - 1]).flags & HitFlags.ThroughPortal) result.throughPortals++;
        else result.hits++;
      }
    };
    return { result, runBatch };
  }),
);
for (let round = 0; round < 2; round++) for (const { runBatch } of rows) runBatch();

const results = rows.map(({ result, runBatch }) => ({ bytes: bytesPerCall(runBatch), ...result }));
console.log(JSON.stringify({ queries: results, tick }));
