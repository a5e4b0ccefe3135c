import { World } from 'portalcast';
import { describe, expect, it } from 'vitest';
import { Churn, randomOptions } from '../support/churn.js';
import { Judge } from '../support/judge.js';
import { range } from '../support/math.js';
import { QUERY_NAMES, queriesIn, randomQuery } from '../support/queries.js';
import { Random, seeds } from '../support/random.js';
import { Stage } from '../support/stage.js';

function churningWorld(random, reach) {
  const world = new World({ historyTicks: 4 });
  const scopes = [world.createScope('one'), world.createScope('two')];
  const stage = new Stage(world);
  const judge = new Judge();
  let earlierTargets = [];

  /** Aims at colliders, and at where they were the last time, which is where a stale tree would still have them. */
  const checkQueries = (perQuery) => {
    const scope = random.pick(scopes);
    const targets = stage.snapshot().targets(scope);
    for (const name of range(perQuery).flatMap(() => QUERY_NAMES)) {
      const aim = random.pick(random.chance(0.3) ? earlierTargets : targets)?.center ?? random.point(reach);
      const query = { ...randomQuery(random, name, aim), options: randomOptions(random) };
      judge.check(query, queriesIn(world, scope).ask(query, { capacity: 200 }), targets);
    }
    earlierTargets = targets;
    return targets.length;
  };
  return { world, stage, judge, checkQueries, churn: new Churn(stage, random, { scopes, reach }) };
}

describe('queries stay right', () => {
  it.each(seeds(1))('while thousands of colliders come, go, move and switch, seed %i', (seed) => {
    const random = new Random('thousands', seed);
    const { world, stage, judge, churn, checkQueries } = churningWorld(random, 45);
    while (stage.nodes.length < 4000) churn.spawnRig(random.pick([1, 1, 1, 3, 8]));
    for (const _round of range(25)) {
      for (const _ of range(random.pick([1, 30, 400]))) churn.changeAny();
      if (random.chance(0.6)) world.step();
      expect(checkQueries(3)).toBeGreaterThan(1000);
    }
    judge.expectHitsAndMisses(50);
  });

  it.each(seeds(2))('after every single change to a small world, seed %i', (seed) => {
    const random = new Random('small', seed);
    const { world, judge, churn, checkQueries } = churningWorld(random, 6);
    for (const size of [1, 1, 2, 4, 6]) churn.spawnRig(size);
    for (const _ of range(150)) {
      churn.changeAny();
      if (random.chance(0.4)) world.step();
      checkQueries(1);
    }
    judge.expectHitsAndMisses(50);
  });

  it.each(seeds(1))('in big hierarchies whose roots and limbs move, rest and move again, seed %i', (seed) => {
    const random = new Random('hierarchies', seed);
    const { world, judge, churn, checkQueries } = churningWorld(random, 20);
    const rigs = [400, 150, 40, 40].map((size) => churn.spawnRig(size));
    for (const _round of range(24)) {
      const [root, ...limbs] = random.pick(rigs);
      if (random.chance(0.2)) churn.teleport(root);
      else churn.nudge(root, 5);
      for (const _ of range(random.below(6))) churn.changeAny(limbs);
      for (const _ of range(random.pick([0, 1, 1, 12]))) world.step();
      checkQueries(1);
    }
    judge.expectHitsAndMisses(5);
  });
});
