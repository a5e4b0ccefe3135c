import { expect, it } from 'vitest';
import { addBody, at, join, run, town } from './support.js';

it('stops sending the rooms of its old party in the very next step', async () => {
  const { world, street, player, server } = town();
  const den = world.createScope('den');
  const gate = world.createPortal({ near: { scope: street, position: at(50) }, halfWidth: 1, halfHeight: 1 });
  gate.createLink({ party: 'red', far: { scope: den } }).open();
  addBody(den, { name: 'our-loot' });
  const client = await join(server);
  run(world, [client]);
  server.clients[0].assign({ entity: player, party: 'blue' });
  addBody(den, { name: 'SECRET' });
  run(world, [client]);
  const received = Buffer.concat(client.wire.received);
  expect([received.includes('our-loot'), received.includes('SECRET')]).toEqual([true, false]);
});

it('has its new entity if it is dropped straight after', async () => {
  const { street, server } = town();
  await join(server);
  const left = [];
  server.on('leave', ({ entity }) => left.push(entity.name));
  const [served] = server.clients;
  served.assign({ entity: addBody(street, { name: 'second life' }) });
  served.drop();
  expect(left).toEqual(['second life']);
});
