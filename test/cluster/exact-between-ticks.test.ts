// Steps that take a body through other workers' scopes, which only the worker that ran them saw whole.
import { createHits } from 'portalcast';
import { memoryBus } from 'portalcast/cluster';
import { createWorld } from 'portalcast/level';
import { describe, expect, it } from 'vitest';
import { load } from '../level/fixtures.js';
import { range, vec } from '../support/math.js';
import { sphere } from '../support/shapes.js';
import { addBall, breakable, eventually, startForTest, ticksPass } from './town.js';

const SCOPES = ['one', 'two', 'three'];
const OPTIONS = { tickRate: 20, historyTicks: 2000 };
const at = (z, x = 0) => vec(x, 0, z);
const door = (from, z, to, exit) => ({
  id: `${from} to ${to}`,
  near: { scope: from, position: at(z) },
  halfWidth: 2,
  halfHeight: 2,
  links: [{ far: { scope: to, position: at(exit) }, open: true }],
});

/** A corridor along z, with a door every 10 m: through the three scopes, back into the first, and on within that. */
const corridor = () =>
  load({
    version: 1,
    scopes: SCOPES.map((id) => ({ id })),
    portals: [
      door('one', 10, 'two', 10),
      door('two', 20, 'three', 20),
      door('three', 30, 'one', 130),
      door('one', 140, 'one', 240),
    ],
  });

const hatOf = (ball) => ball.children[0];

/** What is done to a ball at z = 9 in one step, and then in the next by whoever has it. */
const STEPS = {
  'passes two doors': [(ball) => ball.moveTo(at(25))],
  'passes three doors and is home again': [(ball) => ball.moveTo(at(35))],
  'zigzags beyond a door': [(ball) => [at(12), at(13, 1.5), at(16, -1)].map((goal) => ball.moveTo(goal))],
  'goes in and comes out': [(ball) => [at(14), at(8)].map((goal) => ball.moveTo(goal))],
  'is destroyed beyond a door': [(ball) => [ball.moveTo(at(25)), ball.destroy()]],
  'changes shape on its way': [(ball) => [ball.moveTo(at(15)), ball.colliders[0].setShape(sphere(0.1))]],
  'drops its hat and goes': [(ball) => [hatOf(ball).setParent(null), ball.moveTo(at(15))]],
  'waves its hat on its way': [
    (ball) => [vec(1, 1, 0), vec(0, 1, 1)].map((goal) => hatOf(ball).moveTo(goal)).push(ball.moveTo(at(15))),
  ],
  'is sent on by a handler': [
    (ball) => {
      const off = ball.scope.world.on('crossed', () => [off(), ball.moveTo(at(25))]);
      ball.moveTo(at(15));
    },
  ],
  'comes straight back after its handover': [(ball) => ball.moveTo(at(11)), (ball) => ball.moveTo(at(8))],
  'leaves a band and enters another': [(ball) => ball.moveTo(at(5)), (ball) => ball.moveTo(at(9))],
  'passes a door within its scope': [(ball) => ball.teleport(at(139)), (ball) => ball.moveTo(at(141))],
};

async function play([first, second], bus = memoryBus(), options = {}) {
  const level = await corridor();
  const workers = [];
  for (const id of SCOPES)
    workers.push(
      await startForTest(id, [id], level, id === 'one' ? bus : (bus.whole ?? bus), { ...OPTIONS, ...options }),
    );
  const single = createWorld(level, OPTIONS);
  const [ball, twin] = [workers[0].world, single].map((world) => {
    const body = addBall(world.scope('one'), 'ball', at(9));
    addBall(body.scope, 'hat', vec(0, 1, 0), { parent: body, body: 'none' });
    return body;
  });
  await ticksPass(2, ...workers);
  const mimic = (step, entity) => {
    while (single.tick < entity.scope.world.tick) single.step();
    for (const subject of [entity, twin]) step(subject);
  };
  const { tick } = workers[0].world;
  mimic(first, ball);
  for (const worker of second ? workers : []) {
    const off = worker.on('tick', () => {
      const entity = worker.entity(ball.id);
      if (!entity || worker.world.tick <= tick || entity.scope.remote || !second) return;
      mimic(second, entity);
      second = off();
    });
  }
  await eventually(() => expect(second).toBeUndefined());
  const last = single.tick + 2;
  await ticksPass(4, ...workers);
  while (single.tick < workers[0].world.tick) single.step();
  return { workers, single, times: range(8 * (last - tick) + 1).map((i) => tick + i / 8 + (i % 8 ? 0.003 : 0)) };
}

/** Everything in a scope at a time. */
async function survey(queries, world, scopeId, tick) {
  const hits = createHits(8);
  const count = await queries.overlapSphere(null, world.scope(scopeId), vec(9, 0, 0), 500, hits, {
    tick,
    maxPortals: 0,
  });
  const found = hits.slice(0, count).filter(({ entity }) => entity);
  const rounded = ({ x, y, z }) => [x, y, z].map((value) => value.toFixed(5).replace('-0.00000', '0.00000'));
  return found.map(({ entity, point }) => `${entity.name} ${entity.destroyed} ${rounded(point)}`).sort();
}

describe('an exact query between ticks gives what one world would, on every worker, if a body', () => {
  it.each(Object.keys(STEPS))('%s', async (name) => {
    const { workers, single, times } = await play(STEPS[name]);
    for (const tick of times) {
      for (const id of SCOPES) {
        const expected = await survey(single.queries, single, id, tick);
        const answers = await Promise.all(workers.map(({ exact, world }) => survey(exact, world, id, tick)));
        expect(answers, `${id} at ${tick - times[0]}`).toEqual(workers.map(() => expected));
      }
    }
  });
});

it('falls back on what it holds if the worker that ran the step does not answer', async () => {
  const whole = memoryBus();
  const line = breakable(whole);
  const { workers, single, times } = await play(
    STEPS['passes two doors'],
    { ...line.bus, whole },
    { exactTimeoutMs: 200 },
  );
  const { exact, world, stats } = workers[2];
  line.cut();
  expect(await survey(exact, world, 'three', times[7])).toEqual(
    await survey(single.queries, single, 'three', times[7]),
  );
  expect(workers[2].stats.unanswered).toBe(stats.unanswered + 1);
  line.mend();
});
