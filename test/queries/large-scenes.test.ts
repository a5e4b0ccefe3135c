// Sizes at which the trees take short cuts: very fine meshes, and more colliders than fit a cache.
import { createHit, createHits } from 'portalcast';
import { expect, it } from 'vitest';
import { Judge, target } from '../support/judge.js';
import { ORIGIN, pose, range, vec } from '../support/math.js';
import { at, sphereProbe } from '../support/probes.js';
import { randomQuery } from '../support/queries.js';
import { Random, seeds } from '../support/random.js';
import { emptyScene, place } from '../support/scenes.js';
import { boxHull, gridMesh, sphere } from '../support/shapes.js';

it.each(seeds(2))('shapes meet a mesh of triangles far smaller than they are, seed %i', (seed) => {
  const random = new Random('fine mesh', seed);
  const shape = gridMesh(16, 0.6, () => random.between(-0.1, 0.1));
  const judge = new Judge();
  for (const scale of [vec(1, 1, 1), vec(-2, 0.5, 1)]) {
    const { scope, ask } = emptyScene();
    const frame = pose(ORIGIN, random.rotation());
    const targets = [target(place(scope, shape, ORIGIN, { rotation: frame.rotation, scale }), { shape, scale }, frame)];
    for (const index of range(100)) {
      const query = randomQuery(
        random,
        ['sweepSphere', 'sweepCapsule', 'sweepBox', 'overlapCapsule', 'overlapBox'][index % 5],
        ORIGIN,
      );
      judge.check(query, ask(query), targets);
    }
  }
  judge.expectHitsAndMisses(3);
});

it('each of 6,000 colliders is found where it is, and only until it is destroyed', () => {
  const random = new Random('crowd');
  const { world, scope } = emptyScene();
  const hit = createHit();
  const shapes = [sphere(0.25), boxHull(0.25)];
  const spots = range(6000).map((index) => ({ x: index % 80, z: Math.floor(index / 80), order: random.next() }));
  spots.sort((a, b) => a.order - b.order);
  const colliders = spots.map(({ x, z }, index) => place(scope, shapes[index % 2], vec(x, 0, z)));
  const idsFound = (options) =>
    spots.map(({ x, z }) =>
      world.queries.raycast(null, scope, vec(x, 2, z), vec(0, -1, 0), 5, hit, options) ? hit.entity.id : 0,
    );
  const ids = colliders.map(({ entity }) => entity.id);
  world.step();
  for (const collider of colliders.slice(0, 100)) collider.destroy();
  expect(idsFound()).toEqual(ids.map((id, index) => (index < 100 ? 0 : id)));
  expect(idsFound({ tick: 1 })).toEqual(ids);
});

it('a query gives each of thousands of resting, moving and trigger colliders once, while its filter queries too', () => {
  const { world, scope } = emptyScene();
  const { queries } = world;
  const colliders = range(9000).map((x) => place(scope, sphere(0.25), vec(x), { isTrigger: x % 5 === 0 }));
  world.step();
  for (const x of range(1000)) colliders[9 * x].entity.moveTo(vec(9 * x, 0.1));
  const [hits, inner] = [createHits(9000), createHits(4)];
  const options = {
    triggers: true,
    filter: ({ entity }) => queries.overlapSphere(null, scope, entity.position, 1, inner, { triggers: true }) === 3,
  };
  const found = (count) => hits.slice(0, count).map(({ collider }) => collider.id);
  const between = colliders.slice(1, -1).map(({ id }) => id);
  expect(found(queries.overlapSphere(null, scope, ORIGIN, 9000, hits, options))).toEqual(between);
  expect(found(queries.raycastAll(null, scope, vec(-1), vec(1), Infinity, hits, options))).toEqual(between);
});

it.each([
  ['in a line', (index) => vec(index, 0, 0)],
  ['ever farther apart', (index) => vec(index + 1.003 ** index, 0, 0)],
  ['in one column', (index) => vec(0, 0, (index % 2) * 1e-9)],
])('3,000 colliders that come and go one by one, %s, are found until they go', (_, spotOf) => {
  const { scope, overlap } = emptyScene();
  const hits = createHits(3000);
  const countAt = (index) => overlap(at(sphereProbe(0.1), spotOf(index)), { hits }).length;
  const isPiled = spotOf(1).x === 0;
  const colliders = range(3000).map((index) => {
    const collider = place(scope, sphere(0.25), spotOf(index));
    overlap(at(sphereProbe(0.1), vec(0, 9, 0)), { hits });
    return collider;
  });
  const sample = range(60).map((index) => 49 * index);
  expect(sample.map(countAt)).toEqual(sample.map(() => (isPiled ? 3000 : 1)));
  for (const [index, collider] of colliders.entries()) if (index % 10 > 0) collider.destroy();
  expect(sample.map(countAt)).toEqual(sample.map((index) => (isPiled ? 300 : +(index % 10 === 0))));
});
