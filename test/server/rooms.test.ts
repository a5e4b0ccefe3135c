// Players who leave while the rooms that they are sent to come and go.
import { expect, it } from 'vitest';
import { addBody, join } from '../client/support.js';
import { range } from '../support/math.js';
import { Random, seeds } from '../support/random.js';
import { inTime, newGame, pass, stirInboxes, takeRoll } from './restless.js';

const PLAYERS = 150;

it.each(seeds(3))('each player leaves once, and never with an entity that was handed over (seed %i)', async (seed) => {
  const random = new Random('rooms', seed);
  const { a, b, start } = await newGame();
  const workers = [a, b, await start('gateway', [])];
  const { joined, left } = takeRoll(workers);
  const handedOver = [];
  for (const { server } of workers)
    server.on('leave', ({ entity }) => entity?.handedOver && handedOver.push(entity.id));

  const ids = range(PLAYERS).map(() => addBody(a.world.scope('street')).id);
  const clients = await inTime(Promise.all(ids.map((id) => join(random.pick(workers).server, { credentials: id }))));
  const settle = stirInboxes(workers, random, 70);
  const later = (ms, action) => new Promise((resolve) => setTimeout(resolve, random.below(ms))).then(action);

  async function visitRoom(id, client) {
    const room = random.pick(workers).world.createScope(`room ${id}`);
    await new Promise((resolve) => setTimeout(resolve, 100));
    await later(1000, () => a.teleport({ id }, room.id));
    await Promise.all([
      later(80, () => room.destroy()),
      later(80, () => random.chance(0.5) && client.send('bye')).then(() => later(20, () => client.close())),
    ]);
  }
  await inTime(Promise.all(ids.map((id, i) => visitRoom(id, clients[i]))));
  settle();
  await pass(15 * 60);

  expect([left.sort(), handedOver]).toEqual([joined.sort(), []]);
});
