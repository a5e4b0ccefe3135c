// Sizes at which the trees take short cuts: very fine meshes, and more colliders than fit a cache.
import { createHit } from 'portalcast';
import { expect, it } from 'vitest';
import { Judge, target } from '../support/judge.js';
import { ORIGIN, pose, range, vec } from '../support/math.js';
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
    for (const index of range(80)) {
      const query = randomQuery(
        random,
        ['sweepSphere', 'sweepCapsule', 'overlapCapsule', 'overlapBox'][index % 4],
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
