// The owner of a client's entity hears of the client as it joins, with no step in between.
import { expect, it } from 'vitest';
import { join } from '../client/support.js';
import { newGame, pass } from './restless.js';

it("makes up for the 'leave' of a client whose worker dies before its next step", async () => {
  const { player, heard, start } = await newGame();
  const gateway = await start('gateway', []);
  await join(gateway.server, { credentials: player.id });
  await pass(0);
  gateway.line.cut();
  await pass(13 * 60);
  const inSilence = [...heard];
  gateway.line.mend();
  expect(inSilence).toEqual(['a: player left']);
});

it("hears a client on the last owner, if its entity's scope is destroyed before the next step", async () => {
  const { a, b, player, heard } = await newGame();
  const room = a.world.createScope('room');
  a.teleport(player, 'room');
  await pass(10);
  const client = await join(b.server, { credentials: player.id });
  await pass(0);
  room.destroy();
  await pass(2 * 60);
  client.send('bye');
  client.close();
  await pass(13 * 60);
  expect(heard).toEqual(['a: player says bye', 'a: player left']);
});

it('gives a client the entity whose id it was admitted with before the next step, if that is here', async () => {
  const { a, player } = await newGame();
  await join(a.server, { credentials: player.id });
  await pass(0);
  expect(a.server.clients[0].entity?.name).toBe('player');
});
