// Prints the heap bytes that a steady tick with trigger calls allocates. Its argument is the URL of the built package.
import { BATCH, bytesPerCall } from '../support/heap.mjs';

const { World, TriggerVolume, createTrigger, createHit, createHits } = await import(process.argv[2]);

const calls = { enters: 0, exits: 0 };
class Counter extends TriggerVolume {
  onAdmittedObjectEntered() {
    calls.enters++;
  }

  onAdmittedObjectExited() {
    calls.exits++;
  }
}

const capsule = { type: 'capsule', radius: 0.3, halfHeight: 0.5 };
const positions = [-1, -1, 0.1, 1, -1, 0, 0, 1, 0.2, 0, 0, 1];
const dart = [-0.9, -0.8, 0.1, -0.2, 0.9, -0.8, 0.1, 0.9];
const SHAPES = {
  3: [
    { type: 'sphere', radius: 0.6 },
    { type: 'box', halfExtents: { x: 0.4, y: 0.6, z: 0.3 } },
    capsule,
    { type: 'cylinder', radius: 0.5, halfHeight: 0.4 },
    { type: 'hull', positions },
  ],
  2: [
    { type: 'circle', radius: 0.6 },
    { type: 'rectangle', halfWidth: 0.4, halfHeight: 0.6 },
    capsule,
    { type: 'polygon', points: [0, 2, 4, 6].map((index) => ({ x: dart[index], y: dart[index + 1] })) },
  ],
};

/** Bodies of each shape walk and dash along a row of volumes of each shape, one of which moves, and through a portal. */
function tickRunner(dimensions) {
  const world = new World();
  const [scope, far] = ['near', 'far'].map((id) => world.createScope(id, { dimensions }));
  const point = (x, y) => (dimensions === 2 ? { x, y } : { x, y, z: 0.1 });
  const shapes = SHAPES[dimensions];
  const rotation = dimensions === 2 ? 0 : { x: 0, y: 1, z: 0, w: 1 };
  const face = { position: point(-1.7, 0.1), rotation };
  const portal = world.createPortal({ id: 'door', near: { scope: far, ...face }, halfWidth: 9, halfHeight: 9 });
  portal.createLink({ far: { scope, ...face } }).open();
  const owners = shapes.map((shape, index) => {
    const entity = scope.createEntity({ position: point(3 * index + 0.1, 0.2) });
    entity.addCollider({ shape, isTrigger: true });
    new Counter(entity);
    return entity;
  });
  createTrigger(owners[0], { kind: 'event', delay: 0.05, onEnter: () => {} });
  createTrigger(owners[1], { kind: 'pressurePlate', count: 2, cooldown: 0.1 });
  createTrigger(owners[2], { kind: 'pulse', event: 'hurt', interval: 0.03 });
  const bodies = shapes.map((shape) => {
    const entity = scope.createEntity({ body: 'rigid' });
    entity.addCollider({ shape });
    return entity;
  });
  const stops = Array.from({ length: 32 }, (_, index) => point(0.55 * index - 2.5, 0.4 * Math.sin(index)));
  const sways = stops.map((_, index) => point(3.1, 0.2 + 0.3 * Math.sin(index)));
  return () => {
    for (let count = 0; count < BATCH; count++) {
      for (let index = 0; index < bodies.length; index++) bodies[index].moveTo(stops[(count + 5 * index) % 32]);
      owners[1].moveTo(sways[count % 32]);
      world.step();
    }
  };
}

/** A cart dashes through a row of volumes and teleports back, which cuts the path of its load. */
function cartRunner() {
  const world = new World();
  const scope = world.createScope('yard');
  const [start, end] = [-2.5, 30.5].map((x) => ({ x, y: 0.1, z: 0.1 }));
  for (const x of [9.5, 0.5, 18.5, 3.5, 12.5]) {
    const entity = scope.createEntity({ position: { x, y: 0.2, z: 0.1 } });
    entity.addCollider({ shape: SHAPES[3][0], isTrigger: true });
    new Counter(entity);
  }
  const cart = scope.createEntity({ position: start });
  scope.createEntity({ parent: cart, body: 'rigid' }).addCollider({ shape: capsule });
  return () => {
    for (let count = 0; count < BATCH; count++) {
      cart.moveTo(end);
      cart.teleport(start);
      world.step();
    }
  };
}

/** A crowd fills a pulse volume and a door volume, and leaves them empty. */
function crowdRunner() {
  const world = new World();
  const scope = world.createScope('yard');
  const [inside, outside, away] = [0.1, 5.5, 50.5].map((x) => ({ x, y: 0.1, z: 0.1 }));
  world.createPortal({ id: 'door', near: { scope, position: away }, halfWidth: 1, halfHeight: 1 });
  const entity = scope.createEntity();
  entity.addCollider({ shape: SHAPES[3][0], isTrigger: true });
  createTrigger(entity, { kind: 'pulse', event: 'hurt', interval: 0.5 });
  createTrigger(entity, { kind: 'door', portal: 'door' });
  const crowd = Array.from({ length: 64 }, () => scope.createEntity({ body: 'rigid', position: outside }));
  for (const body of crowd) body.addCollider({ shape: capsule });
  return () => {
    for (let count = 0; count < BATCH; count++) {
      crowd[count % 64].moveTo(count & 64 ? outside : inside);
      world.step();
    }
  };
}

/** All eight queries among 2D shapes, with angles that are not whole numbers. */
function flatQueryRunner() {
  const world = new World();
  const scope = world.createScope('flat', { dimensions: 2 });
  for (const [index, shape] of SHAPES[2].entries())
    scope.createEntity({ position: { x: 2 * index - 3.1, y: 0.1 }, rotation: index + 0.3 }).addCollider({ shape });
  const points = Array.from({ length: 64 }, (_, index) => ({ x: 4 * Math.sin(index + 0.5), y: Math.cos(2.3 * index) }));
  const [hit, hits, half, { queries }] = [createHit(), createHits(4), { x: 0.4, y: 0.3 }, world];
  const askers = [
    (from, to) => queries.raycast(null, scope, from, to, 5.5, hit),
    (from, to) => queries.raycastAll(null, scope, from, to, 5.5, hits),
    (from, to) => queries.sweepSphere(null, scope, from, 0.3, to, 5.5, hit),
    (from, to) => queries.sweepCapsule(null, scope, from, half, 0.3, to, 5.5, hit),
    (from, to) => queries.sweepBox(null, scope, from, half, 0.7, to, 5.5, hit),
    (from) => queries.overlapSphere(null, scope, from, 0.8, hits),
    (from, to) => queries.overlapCapsule(null, scope, from, to, 0.3, hits),
    (from) => queries.overlapBox(null, scope, from, half, 0.7, hits),
  ];
  return () => {
    for (let count = 0; count < BATCH; count++) askers[(count >> 6) % 8](points[count % 64], points[(count + 9) % 64]);
  };
}

const runners = {
  '3D tick': tickRunner(3),
  '2D tick': tickRunner(2),
  'cut path': cartRunner(),
  'crowded tick': crowdRunner(),
  '2D query': flatQueryRunner(),
};
for (const run of Object.values(runners)) run();
const bytes = Object.fromEntries(Object.entries(runners).map(([name, run]) => [name, bytesPerCall(run)]));
console.log(JSON.stringify({ bytes, calls }));
