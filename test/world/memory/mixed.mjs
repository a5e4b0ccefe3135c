// Prints the garbage of a program that mixes everything, as a game does: all shapes, all queries, moves, portals and
// triggers, in 3D and 2D, with vectors and rotations of many classes. Its argument is the URL of the built package.
import RAPIER from '@dimforge/rapier3d-compat';
import { Quaternion, Vector2, Vector3, Vector4 } from 'three';
import { bytesPerCall } from '../../support/heap.mjs';
import { range } from '../../support/math.ts';
import { Random } from '../../support/random.ts';
import { TARGETS } from '../../support/shapes.ts';

const { World, TriggerVolume, createHit, createHits } = await import(process.argv[2]);

/** Declared fields make V8 store its numbers in another way than those of the others. */
class Point {
  x;
  y;
  z;

  constructor(x, y, z) {
    Object.assign(this, { x, y, z });
  }
}

const world = new World();
const [near, far] = ['near', 'far'].map((id) => world.createScope(id));
const flat = world.createScope('flat', { dimensions: 2 });
const shelf = world.createScope('shelf');

const VECTORS = [
  ({ x, y, z }) => ({ x, y, z }),
  ({ x, y, z }) => ({ x, z, y }),
  ({ x, y, z }) => ({ y, x, z }),
  ({ x, y, z }) => ({ z, y, x }),
  ({ x, y, z }) => ({ z, x, y }),
  ({ x, y, z }) => ({ id: 7, x, y, z }),
  ({ x, y, z }) => JSON.parse(JSON.stringify({ x, y, z })),
  ({ x, y, z }) => new Vector3(x, y, z),
  ({ x, y, z }) => new Vector4(x, y, z),
  ({ x, y, z }) => new RAPIER.Vector3(x, y, z),
  ({ x, y, z }) => new Point(x, y, z),
  (position) => shelf.createEntity({ position }).position,
];
const FLAT_VECTORS = [
  ({ x, y }) => ({ x, y }),
  ({ x, y }) => ({ y, x }),
  ({ x, y }) => ({ x, y, z: 0 }),
  ({ x, y }) => new Vector2(x, y),
  ({ x, y }) => new Point(x, y, 0),
  ({ x, y }) => shelf.createEntity({ position: { x, y, z: 0 } }).position,
];
const ROTATIONS = [
  ({ x, y, z, w }) => ({ x, y, z, w }),
  ({ x, y, z, w }) => ({ w, x, y, z }),
  ({ x, y, z, w }) => new Quaternion(x, y, z, w),
  ({ x, y, z, w }) => new RAPIER.Quaternion(x, y, z, w),
  (rotation) => shelf.createEntity({ rotation }).rotation,
];

const FLAT_SHAPES = [
  { type: 'circle', radius: 0.7 },
  { type: 'rectangle', halfWidth: 0.8, halfHeight: 0.3 },
  { type: 'polygon', points: range(5).map((index) => ({ x: Math.cos(1.2 * index), y: Math.sin(1.2 * index) })) },
  { type: 'capsule', radius: 0.2, halfHeight: 0.6 },
  { type: 'polygon', points: range(3).map((index) => ({ y: Math.cos(2 * index), x: Math.sin(2 * index) })) },
];

const random = new Random('mixed');
const COUNT = 256;
const many = (makers, make) => range(COUNT).map(() => random.pick(makers)(make()));
const sizes = () => ({ x: random.between(0.2, 0.9), y: random.between(0.2, 0.9), z: random.between(0.2, 0.9) });
const solid = { points: many(VECTORS, () => random.point(5)), sizes: many(VECTORS, sizes) };
const plane = { points: many(FLAT_VECTORS, () => random.point(5)), sizes: many(FLAT_VECTORS, sizes) };
const turns = many(ROTATIONS, () => random.rotation());

const seen = { hits: 0, misses: 0, enters: 0, crossings: 0 };
class Counter extends TriggerVolume {
  onAdmittedObjectEntered() {
    seen.enters++;
  }
}

const movers = [];
function populate(scope, { points }, targets) {
  for (const [index, options] of [...targets, ...targets].entries()) {
    const isVolume = index % 3 === 0 && options.shape.type !== 'mesh';
    const moves = index % 4 === 0;
    const entity = scope.createEntity({ position: random.pick(points), body: moves && !isVolume ? 'rigid' : 'none' });
    entity.addCollider({ ...options, isTrigger: isVolume });
    if (isVolume) new Counter(entity);
    if (moves) movers.push(entity);
  }
}
for (const scope of [near, far])
  populate(
    scope,
    solid,
    Object.values(TARGETS).map((make) => make(random)),
  );
populate(
  flat,
  plane,
  FLAT_SHAPES.map((shape) => ({ shape })),
);
world
  .createPortal({ near: { scope: near }, halfWidth: 3, halfHeight: 3 })
  .createLink({ far: { scope: far } })
  .open();

const { queries } = world;
const [hit, hits] = [createHit(), createHits(8)];
const optionSets = [
  undefined,
  { tick: 0.5 },
  { layers: 1, triggers: true },
  { filter: (collider) => collider.layer === 0 },
];
const askers = [null, movers[0], { party: 'red' }, { party: 'blue', entity: movers[1] }];

const note = (found) => (found ? seen.hits++ : seen.misses++);

function askAll(scope, { points, sizes }, turn) {
  const from = points[turn % COUNT];
  const to = points[(turn * 7 + 1) % COUNT];
  const half = sizes[turn % COUNT];
  const asker = askers[turn % 4];
  const options = optionSets[(turn >> 2) % 4];
  const rotation = scope === flat ? 2 : turns[turn % COUNT];
  note(queries.raycast(asker, scope, from, to, 6.5, hit, options));
  note(queries.raycastAll(asker, scope, from, to, 6.5, hits, options));
  note(queries.sweepSphere(asker, scope, from, 0.3, to, 2.5, hit, options));
  note(queries.sweepCapsule(asker, scope, from, half, 0.3, to, 1.5, hit, options));
  note(queries.sweepBox(asker, scope, from, half, rotation, to, 2.5, hit, options));
  note(queries.overlapSphere(asker, scope, hit.point, 0.8, hits, options));
  note(queries.overlapCapsule(asker, scope, from, half, 0.3, hits, options));
  note(queries.overlapBox(asker, scope, from, half, rotation, hits, options));
}

const TICKS = 2048;
function play() {
  for (let turn = 0; turn < TICKS; turn++) {
    for (let index = turn % 2; index < movers.length; index += 2) {
      const mover = movers[index];
      const place = (turn + 31 * index) % COUNT;
      if (mover.scope === flat) mover.moveTo(plane.points[place], 0.7);
      else if (turn % 16 === 0) mover.teleport(solid.points[place], turns[place]);
      else if (mover.moveTo(solid.points[place], turns[place])) seen.crossings++;
    }
    world.step();
    askAll(turn % 3 === 0 ? far : near, solid, turn);
    askAll(flat, plane, turn);
  }
}

console.log(JSON.stringify({ bytes: bytesPerCall(play, TICKS * 17), seen }));
