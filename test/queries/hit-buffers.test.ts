import { describe, expect, it } from 'vitest';
import { Churn } from '../support/churn.js';
import { expectColliders, expectHit } from '../support/expectations.js';
import { negate, ORIGIN, range, vec, X } from '../support/math.js';
import { boxProbe, capsuleProbe, RAY, sphereProbe } from '../support/probes.js';
import { isOverlap, QUERY_NAMES, randomQuery } from '../support/queries.js';
import { Random, seeds } from '../support/random.js';
import { emptyScene, place } from '../support/scenes.js';
import { sphere, UNIT_SHAPES } from '../support/shapes.js';
import { Stage } from '../support/stage.js';

const BLASTS = [sphereProbe(20), capsuleProbe(20, 1), boxProbe(20)];
const distancesOf = (hits) => hits.map((hit) => hit.distance);

function crowdedScene(random) {
  const scene = emptyScene();
  const churn = new Churn(new Stage(scene.world), random, { scopes: [scene.scope], reach: 4 });
  for (const _ of range(150)) churn.spawn();
  for (const _ of range(100)) churn.changeAny();
  return scene;
}

describe('a buffer that is too short', () => {
  function rowOfBalls() {
    const scene = emptyScene();
    return { ...scene, balls: [8, 2, 6, 4].map((x) => place(scene.scope, sphere(0.5), vec(x))) };
  }

  it('gets the nearest hits of a ray, in order', () => {
    expect(distancesOf(rowOfBalls().castAll(RAY, X, 100, { capacity: 2 }))).toEqual([1.5, 3.5]);
  });

  it.each(BLASTS)('gets the nearest hits of a $kind overlap', (blast) => {
    const { overlap, balls } = rowOfBalls();
    expectColliders(overlap(blast, { capacity: 2 }), [balls[1], balls[3]]);
    expectColliders(overlap(blast, { capacity: 0 }), []);
  });

  describe.each(['raycastAll', ...QUERY_NAMES.filter(isOverlap)])('for %s', (name) => {
    it.each(seeds(1))('gets the nearest of what a long one gets, seed %i', (seed) => {
      const random = new Random('buffers', name, seed);
      const { ask } = crowdedScene(random);
      let cutShort = 0;
      for (const query of range(100).map(() => randomQuery(random, name, ORIGIN))) {
        const sortedFor = (capacity) => distancesOf(ask(query, { capacity })).sort((a, b) => a - b);
        const all = sortedFor(200);
        const capacity = 1 + random.below(4);
        expect(sortedFor(capacity)).toEqual(all.slice(0, capacity).map((distance) => expect.closeTo(distance, 6)));
        if (all.length > capacity) cutShort++;
      }
      expect(cutShort).toBeGreaterThan(10);
    });
  });
});

it.each([
  ['spread evenly', (random) => random.between(1, 100)],
  ['in a few ties', (random) => 1 + random.below(40)],
  ['bunched, with a few far off', (random) => (random.chance(0.02) ? 9000 : random.between(1, 2))],
  ['all in one place', () => 0.5],
])('hundreds of hits come nearest first, and the older first in a tie: %s', (name, pickX) => {
  const random = new Random('order', name);
  const { scope, overlap } = emptyScene();
  const balls = range(300)
    .map(() => place(scope, sphere(0.5), vec(pickX(random))))
    .sort((a, b) => a.entity.position.x - b.entity.position.x);
  const idsFor = (capacity) => overlap(sphereProbe(1e4), { capacity }).map(({ collider }) => collider.id);
  for (const capacity of [400, 100, 13]) expect(idsFor(capacity)).toEqual(balls.slice(0, capacity).map(({ id }) => id));
});

describe.each(UNIT_SHAPES)('a $type comes once', (shape) => {
  it('among all the hits of a ray, where it is first met', () => {
    const { scope, castAll } = emptyScene();
    const collider = place(scope, shape, vec(5));
    expectColliders(castAll(RAY, X), [collider]);
    expectHit(castAll(RAY, X)[0], { distance: 4 }, 1e-6);
  });

  it.each(BLASTS)('in a $kind overlap, at its nearest point', (blast) => {
    const { scope, overlap } = emptyScene();
    const collider = place(scope, shape, vec(5));
    const hits = overlap(blast);
    expectColliders(hits, [collider]);
    expectHit(hits[0], {
      distance: 4,
      point: vec(4),
      pointInScope: vec(4),
      normal: negate(X),
      flags: [],
      portalCount: 0,
    });
  });
});

it.each(seeds(1))('the same calls in the same order give the same results, seed %i', (seed) => {
  const run = () => {
    const random = new Random('repeatable', seed);
    const { ask } = crowdedScene(random);
    const hits = range(30).flatMap(() => QUERY_NAMES.flatMap((name) => ask(randomQuery(random, name, ORIGIN))));
    return hits.map(({ collider, distance, point, normal, triangle }) => [
      collider.data,
      distance,
      point,
      normal,
      triangle,
    ]);
  };
  const first = run();
  expect(first.length).toBeGreaterThan(200);
  expect(run()).toEqual(first);
});
