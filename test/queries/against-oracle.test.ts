import { describe, expect, it } from 'vitest';
import { Churn, randomOptions } from '../support/churn.js';
import { Judge, target } from '../support/judge.js';
import {
  add,
  along,
  combineTurns,
  eachAxis,
  NO_TURN,
  ORIGIN,
  pose,
  range,
  turn,
  unit,
  X,
  Y,
  Z,
} from '../support/math.js';
import { at, boxProbe, capsuleProbe, sphereProbe } from '../support/probes.js';
import { isOverlap, QUERY_NAMES, randomQuery } from '../support/queries.js';
import { Random, seeds } from '../support/random.js';
import { emptyScene, place } from '../support/scenes.js';
import { box, boxHull, boxMesh, capsule, cylinder, gridMesh, sphere, TARGETS } from '../support/shapes.js';
import { Stage } from '../support/stage.js';

describe.each(QUERY_NAMES)('%s agrees with brute force', (name) => {
  describe.each(Object.entries(TARGETS))('on a %s', (kind, makeTarget) => {
    it.each(seeds(1))('under nested, moved and unmoved entities, seed %i', (seed) => {
      const random = new Random(name, kind, seed);
      const { world, scope, ask } = emptyScene();
      const stage = new Stage(world);
      const churn = new Churn(stage, random, { scopes: [scope], reach: 8, makeTarget });
      for (const size of [1, 1, 1, 1, 2, 3, 4, 4]) churn.spawnRig(size);
      const judge = new Judge();
      for (const _round of range(3)) {
        const targets = stage.snapshot().targets(scope);
        for (const _ of range(30)) {
          const query = { ...randomQuery(random, name, random.pick(targets).center), options: randomOptions(random) };
          judge.check(query, ask(query), targets);
        }
        stage.step();
        for (const _ of range(4)) churn.nudge(random.pick(stage.nodes));
      }
      judge.expectHitsAndMisses(3);
    });
  });

  /** Judges 150 queries against one collider that `makeCase` describes anew each time. */
  function judgeSingleTargets(random, makeCase) {
    const judge = new Judge();
    for (const _ of range(150)) {
      const { shape, frame, query } = makeCase(random);
      const { scope, ask } = emptyScene();
      const collider = place(scope, shape, frame.position, { rotation: frame.rotation });
      judge.check(query, ask(query), [target(collider, { shape }, frame)]);
    }
    judge.expectHitsAndMisses(3);
  }

  it.each(seeds(1))('on targets from a centimetre to 10 km along each axis, seed %i', (seed) => {
    judgeSingleTargets(new Random(name, 'sizes', seed), (random) => {
      const [x, y, z] = range(3).map(() => random.pick([0.005, 1, 50, 2800]) * random.between(0.5, 1));
      const shape = random.pick([sphere, box, capsule, cylinder, boxHull, boxMesh])(x, y, z);
      const frame = random.pose(100);
      const piece = random.pick(target(null, { shape }, frame).pieces());
      const outside = along(piece.center, random.direction(), piece.bound * 1.1);
      const core = piece.nearest(outside);
      const onSurface = along(core, unit(along(outside, core, -1)), piece.radius);
      return { shape, frame, query: randomQuery(random, name, onSurface, 1) };
    });
  });

  it.each(seeds(1))('on a terrain of many triangles, seed %i', (seed) => {
    const random = new Random(name, 'terrain', seed);
    const { scope, ask } = emptyScene();
    const options = { shape: gridMesh(30, 15, () => random.between(-0.5, 0.5)) };
    const targets = [target(place(scope, options.shape), options, pose())];
    const judge = new Judge();
    for (const _ of range(50)) {
      const query = randomQuery(random, name, { ...random.point(16), y: 0 }, isOverlap(name) ? 1 : 2);
      judge.check(query, ask(query), targets);
    }
    judge.expectHitsAndMisses(3);
  });

  // Rays are left out: whether one that runs exactly along a surface hits it is down to the last bit of a rotation.
  if (name.startsWith('ray')) return;

  it.each(seeds(3))('on a grid, where faces and edges are parallel and ties abound, seed %i', (seed) => {
    judgeSingleTargets(new Random(name, 'grid', seed), (random) => {
      const size = () => random.pick([0.25, 0.5, 1]);
      const onGrid = (steps) => eachAxis(() => (random.below(2 * steps + 1) - steps) / 4);
      const eighthTurn = () => turn(random.pick([X, Y, Z]), (random.below(8) * Math.PI) / 4);
      const rotation = () => random.pick([NO_TURN, eighthTurn(), combineTurns(eighthTurn(), eighthTurn())]);
      const shape = random.pick([sphere, box, capsule, cylinder, boxHull, boxMesh])(size(), size(), size());
      const makeProbe = name.endsWith('Box') ? boxProbe : name.endsWith('Capsule') ? capsuleProbe : sphereProbe;
      const direction = random.pick([X, Y, Z, add(X, Y), add(Y, Z), add(X, add(Y, Z))]);
      const start = along(onGrid(6), direction, isOverlap(name) ? 0 : -random.below(4));
      const probe = at(makeProbe(size(), size(), size()), start, rotation());
      const path = isOverlap(name) ? {} : { direction, maxDistance: 8 };
      return { shape, frame: pose(ORIGIN, rotation()), query: { name, probe, ...path, options: {} } };
    });
  });
});

describe('the judge', () => {
  const query = {
    name: 'sweepSphere',
    probe: at(sphereProbe(0.5), along(ORIGIN, Z, -5)),
    direction: Z,
    maxDistance: 9,
    options: {},
  };

  it.each([
    ['a miss', () => []],
    ['an early hit', (hit) => [{ ...hit, distance: hit.distance - 0.001 }]],
    ['a late hit', (hit) => [{ ...hit, distance: hit.distance + 0.001 }]],
    ['a stray point', (hit) => [{ ...hit, point: along(hit.point, X, 0.1) }]],
    ['a tilted normal', (hit) => [{ ...hit, normal: unit(along(hit.normal, X, 0.01)) }]],
  ])('refuses %s', (_, spoil) => {
    const shape = box(1);
    const collider = place(emptyScene().scope, shape);
    const targets = [target(collider, { shape }, pose())];
    const front = along(ORIGIN, Z, -1);
    const hit = {
      collider,
      entity: collider.entity,
      distance: 3.5,
      point: front,
      normal: front,
      triangle: -1,
      flags: 0,
    };
    new Judge().check(query, [hit], targets);
    expect(() => new Judge().check(query, spoil(hit), targets)).toThrow();
  });
});
