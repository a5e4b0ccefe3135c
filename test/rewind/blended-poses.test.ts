import { World } from 'portalcast';
import { expect, it } from 'vitest';
import { Churn, randomOptions } from '../support/churn.js';
import { roundedBox } from '../support/convex-pieces.js';
import { Judge } from '../support/judge.js';
import { pose, range, toOuter, unit, vec, X } from '../support/math.js';
import { firstTouch } from '../support/oracle.js';
import { QUERY_NAMES, queriesIn, randomQuery } from '../support/queries.js';
import { Random, seeds } from '../support/random.js';
import { openPortal } from '../support/scenes.js';
import { sphere } from '../support/shapes.js';
import { Stage } from '../support/stage.js';

const HISTORY_TICKS = 12;

/** Rigs that move, jump and switch in two scopes, and runners with limbs that go to and fro through a portal. */
function animatedWorld(random) {
  const world = new World({ historyTicks: HISTORY_TICKS });
  const stage = new Stage(world);
  const faces = ['near', 'far'].map((id) => ({ scope: world.createScope(id), ...random.pose(10) }));
  openPortal(world, ...faces);
  const churn = new Churn(stage, random, { scopes: faces.map(({ scope }) => scope), reach: 14 });
  const runners = range(3).map(() => {
    const runner = stage.spawn(faces[0].scope, pose(toOuter(faces[0], vec(0, 0, -4))), null, { body: 'character' });
    stage.addCollider(runner, { shape: sphere(0.4), data: 1 });
    churn.spawn(churn.spawn(runner));
    return runner;
  });
  let rigs = [1, 1, 1, 1, 3, 3, 6, 6, 12].flatMap((size) => churn.spawnRig(size));
  const seen = { crossings: 0 };

  const run = (runner) => {
    for (const _ of range(random.below(4))) {
      const face = faces.find(({ scope }) => scope === runner.scope);
      const goal = toOuter(face, { ...random.point(0.9), z: random.between(-9, 9) });
      if (stage.move(runner, pose(goal, random.rotation()))) seen.crossings++;
    }
  };
  const switchSomething = (node) =>
    random.pick([
      () => churn.changeCollider(node),
      () => rigs.push(churn.spawn(node)),
      () => stage.setActive(node, !node.active || random.chance(0.6)),
      () => node.parent && stage.destroy(node),
    ])();

  const change = () => {
    for (const runner of runners) {
      run(runner);
      if (random.chance(0.2)) churn.spawn(runner);
    }
    for (const node of rigs) {
      if (random.chance(0.04)) churn.teleport(node);
      else for (const _ of range(random.pick([0, 1, 1, 3]))) churn.nudge(node, 2);
    }
    for (const _ of range(3)) {
      switchSomething(random.pick(rigs));
      rigs = rigs.filter(({ entity }) => !entity.destroyed);
    }
  };
  return { world, stage, faces, change, seen };
}

it.each(seeds(3))('queries between ticks agree with brute force on blended poses, seed %i', (seed) => {
  const random = new Random('blended', seed);
  const { world, stage, faces, change, seen } = animatedWorld(random);
  const snapshots = [null, stage.step()];
  const judge = new Judge();
  for (const _round of range(50)) {
    change();
    snapshots.push(stage.step());
    for (const face of faces) {
      const earlier = world.tick - 1 - random.below(Math.min(HISTORY_TICKS, world.tick - 1));
      const tick = earlier + random.next();
      const targets = snapshots[earlier].targets(face.scope, tick - earlier);
      for (const name of targets.length > 0 ? QUERY_NAMES : []) {
        const query = { ...randomQuery(random, name, random.pick(targets).center), options: randomOptions(random) };
        // The oracle knows one scope at a time, so it has no answer for a query that meets the face.
        const opening = roundedBox(face, vec(1, 1, 0), 0.01);
        if (firstTouch(query.probe, unit(query.direction ?? X), query.maxDistance ?? 0, opening) < Infinity) continue;
        judge.check(query, queriesIn(world, face.scope).ask(query, { tick }), targets);
      }
    }
  }
  judge.expectHitsAndMisses(50);
  expect(seen.crossings).toBeGreaterThan(20);
});
