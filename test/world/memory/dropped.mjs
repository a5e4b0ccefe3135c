// Prints how much is still held after a world with a large mesh and a large hull has been used and dropped, how many
// destroyed levels a lasting world holds, and how much a destroyed scope does. Its argument is the URL of the built package.
import { setTimeout } from 'node:timers/promises';
import { retained } from '../../support/heap.mjs';
import { NO_TURN, range, vec, X } from '../../support/math.ts';
import { Random } from '../../support/random.ts';
import { box, capsule, gridMesh, hull } from '../../support/shapes.ts';

const { World, CharacterMover, createHit, createHits, createTrigger } = await import(process.argv[2]);

/** Has every part of the library that keeps scratch work on the shape last. */
function use(shape) {
  const world = new World();
  const [near, far] = ['near', 'far'].map((id) => world.createScope(id));
  const link = world
    .createPortal({ near: { scope: near }, halfWidth: 9, halfHeight: 9 })
    .createLink({ far: { scope: far } });
  link.open();
  link.pointToFar(X, vec());
  const zone = far.createEntity({ body: 'rigid', position: vec(0, 0, 4) });
  zone.addCollider({ shape: shape.type === 'hull' ? shape : box(1), isTrigger: true });
  createTrigger(zone, { kind: 'event' });
  const body = near.createEntity({ body: 'rigid', position: vec(0, 0, -4) });
  body.addCollider({ shape });
  const walker = far.createEntity({ body: 'character', position: vec(0, 3, 9) });
  walker.addCollider({ shape: capsule(0.4, 0.5) });
  for (const z of [-3, 4, 9]) {
    world.step();
    body.moveTo(vec(0, 0, z));
    zone.moveTo(vec(0, 0.1, z));
  }
  world.step();
  new CharacterMover(walker).move(vec(0, -5, 0));
  world.queries.raycast(null, far, vec(0, 2, 9), vec(0, -1, 0), 9, createHit(), { tick: 2.5 });
  world.queries.overlapBox(null, far, vec(0, 0, 9), vec(1, 1, 1), NO_TURN, createHits(4));
  return new WeakRef(world);
}

const random = new Random('dropped');
const makers = {
  mesh: (size) => gridMesh(size, 1),
  hull: (size) => hull(range(size * 30).map(() => random.direction())),
};

/** Clean-up after a collection runs in a task of its own. */
async function settled() {
  for (const _ of range(3)) {
    await setTimeout(1);
    retained();
  }
  return process.memoryUsage().arrayBuffers;
}

const results = {};
for (const [name, make] of Object.entries(makers)) {
  use(make(2));
  const before = await settled();
  const world = use(make(200));
  const held = (await settled()) - before;
  results[name] = { held, isCollected: world.deref() === undefined };
}

/** Plays a level with so many visitors in a world that goes on, and then destroys it. */
function playLevel(world, visitors) {
  const scope = world.createScope('level');
  const root = scope.createEntity();
  const zone = scope.createEntity({ parent: root });
  zone.addCollider({ shape: box(1), isTrigger: true });
  createTrigger(zone, { kind: 'pulse', event: 'burn', interval: 0.1 });
  const bodies = range(visitors).map(() => scope.createEntity({ parent: root, body: 'rigid' }));
  for (const body of bodies) body.addCollider({ shape: box(0.2) });
  for (const x of [5, -5, 0]) {
    for (const body of bodies) body.moveTo(vec(x));
    zone.moveTo(vec(x / 50));
    world.step();
  }
  scope.destroy();
  for (const _ of range(100)) world.step();
  return [new WeakRef(root), new WeakRef(scope)];
}

const lasting = new World();
const levels = [12, 8, 4].flatMap((visitors) => playLevel(lasting, visitors));
await settled();
results.levels = { held: levels.filter((level) => level.deref()).length, ticks: lasting.tick };

/** Fills a scope with props, volumes and walkers, and destroys it. The handle is kept, as a reused hit or a dead entity would. */
function emptiedScope(world, count) {
  const scope = world.createScope('crowded');
  const entities = range(count).map((i) => scope.createEntity({ position: vec(i % 100, 0, i / 100) }));
  for (const entity of entities) entity.addCollider({ shape: box(0.2) });
  for (const zone of entities.slice(0, count / 10))
    createTrigger(zone.addCollider({ shape: box(0.3), isTrigger: true }).entity, { kind: 'event' });
  for (const y of [1, 2]) {
    world.step();
    for (const walker of entities.slice(count / 2)) walker.moveTo(vec(walker.position.x, y, walker.position.z));
  }
  scope.destroy();
  for (const _ of range(100)) world.step();
  return scope;
}

const CROWD = 6000;
const handles = range(3).map(() => emptiedScope(lasting, CROWD));
const withHandles = await settled();
handles.length = 0;
results.emptied = { bytesPerCollider: (withHandles - (await settled())) / (3 * CROWD) };
console.log(JSON.stringify(results));
