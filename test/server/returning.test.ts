// Players who come back at once, to any worker, in a game that destroys the entity of whoever leaves.
import { expect, it } from 'vitest';
import { addBody, join } from '../client/support.js';
import { range } from '../support/math.js';
import { Random, seeds } from '../support/random.js';
import { inTime, newGame, pass, stirInboxes, takeRoll } from './restless.js';

const PLAYERS = 20;

it.each(seeds(3))('no player is given an entity and then loses it to an old leave (seed %i)', async (seed) => {
  const random = new Random('returning', seed);
  const { a, b, start } = await newGame();
  const workers = [a, b, await start('gateway', []), await start('other', [])];
  const ownerOf = (id) => workers.find((worker) => worker.entity(id));
  const { joined, left } = takeRoll(workers);
  for (const { server } of workers) server.on('leave', ({ entity }) => entity?.destroy());

  const ids = range(PLAYERS).map(() => addBody(a.world.scope('street')).id);
  const firsts = await inTime(Promise.all(ids.map((id) => join(random.pick(workers).server, { credentials: id }))));
  const settle = stirInboxes(workers, random, 3, () => {
    const id = random.pick(ids);
    ownerOf(id)?.teleport({ id }, random.pick(['street', 'cellar']));
  });
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, random.below(ms)));

  async function comeBack(id, first) {
    await pause(300);
    if (random.chance(0.7)) first.send('bye');
    first.close();
    await pause(10);
    const { server } = random.pick(workers);
    if (random.chance(0.6)) return join(server, { credentials: id }).catch(() => null);
    const spectator = join(server);
    const stop = server.on('join', (client) => stop() ?? client.assign({ entity: id }));
    return spectator;
  }
  const seconds = await inTime(Promise.all(ids.map((id, i) => comeBack(id, firsts[i]))));
  settle();
  await pass(2 * 60);

  const refusals = workers.flatMap(({ server }) => server.errors.splice(0).map(({ message }) => message));
  const lost = ids.filter((id) => !ownerOf(id)).map((id) => `entity #${id} of a client does not exist`);
  expect(refusals.sort()).toEqual(lost.sort());
  expect(lost.length).toBeLessThan(PLAYERS);

  for (const client of seconds) client?.close();
  await pass(10);
  expect([left.sort(), ids.filter(ownerOf)]).toEqual([joined.sort(), []]);
});
