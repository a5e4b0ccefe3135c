// A worker that is out of touch with the bus for some seconds.
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, it } from 'vitest';
import { addBody, at, join } from '../client/support.js';
import { holding } from '../cluster/town.js';
import { inTime, newGame, pass } from './restless.js';

function collectGarbage() {
  setFlagsFromString('--expose-gc');
  // Buffers that one collection finds dead are only given back by the next.
  runInNewContext('gc(); gc()');
}

function bytesInBuffers() {
  collectGarbage();
  return process.memoryUsage().arrayBuffers;
}

it('keeps only its latest letters while it cannot renew its leases, and so takes no steps', async () => {
  const { b, player, heard, bus } = await newGame({ leaseMs: 1000 });
  player.moveTo(at(0, 0, 4.5));
  await pass(10);
  const ghost = b.world.scope('street').find('player');
  const renewals = holding({ leases: { ...bus.leases } }, 'leases', 'write', (key) => key !== 'street');
  bus.leases.write = renewals.bus.leases.write;
  await pass(60);

  const [{ tick }, before] = [b.world, bytesInBuffers()];
  for (let second = 0; second < 40; second++) {
    b.send(ghost, new ArrayBuffer(2 ** 20));
    await pass(60);
  }
  const keptMegabytes = (bytesInBuffers() - before) / 2 ** 20;
  const lastTick = b.world.tick;
  renewals.release();
  expect([lastTick, heard.length]).toEqual([tick, 40]);
  // Keeping them all takes over 80.
  expect(keptMegabytes).toBeLessThan(45);
});

it("drops its old letters while it is wholly cut off, but no client's 'leave'", async () => {
  const { a, player, heard } = await newGame({ leaseMs: 1000 });
  const client = await inTime(join(a.server, { credentials: player.id }));
  a.line.cut();
  await pass(2 * 60);
  client.send('bye');
  client.close();
  for (let second = 0; second < 8; second++) {
    await pass(70);
    a.send(player, second);
  }
  a.line.mend();
  await pass(60);
  expect(heard).toEqual(['a: player left', 'a: player gets 6', 'a: player gets 7']);
});

it("keeps no handovers between others' scopes while it takes no steps, and loses none to its own", async () => {
  const { a, b, bus } = await newGame({ leaseMs: 1000 });
  const crate = addBody(b.world.scope('cellar'), { data: new Uint8Array(300_000) });
  const visitor = addBody(b.world.scope('cellar'), { name: 'visitor' });
  const renewals = holding({ leases: { ...bus.leases } }, 'leases', 'write', (key) => key === 'street');
  bus.leases.write = renewals.bus.leases.write;
  // A handover this large is a file, of which each worker now reads a copy of its own.
  const [{ load }, copies] = [bus.files, []];
  bus.files.load = async (...path) => {
    const copy = new Uint8Array(await load(...path));
    copies.push(new WeakRef(copy.buffer));
    return copy;
  };
  await pass(60);
  b.teleport(visitor, 'street');

  const { tick } = a.world;
  for (let i = 0; i < 20; i++) {
    b.teleport(crate, i % 2 ? 'cellar' : 'attic');
    await pass(5);
  }
  await pass(4 * 60);
  collectGarbage();
  const [lastTick, kept] = [a.world.tick, copies.filter((copy) => copy.deref()).length];
  renewals.release();
  await pass(60);
  expect([lastTick, copies.length, a.entity(visitor.id)?.name]).toEqual([tick, 40, 'visitor']);
  expect(kept).toBeLessThan(10);
});

/** Has the next worker to start read the journal as on NATS, where what is trimmed during an outage never comes. */
function forgetfulJournal({ handovers }) {
  const { follow } = handovers;
  const journal = { cut: null, mend: null };
  handovers.follow = async (handler) => {
    handovers.follow = follow;
    let position = 0;
    const readOn = (entry) => {
      if (entry.sequence > position) handler(entry);
      position = Math.max(position, entry.sequence);
    };
    journal.mend = async () => {
      journal.cut = await follow(readOn);
    };
    await journal.mend();
    return () => journal.cut();
  };
  return journal;
}

it.each([
  ['its first', []],
  ['its third', ['attic', 'street']],
])('finds the entity of a client again, if it has missed %s handover', async (_, earlier) => {
  const { a, b, player, heard, start, bus } = await newGame();
  const journal = forgetfulJournal(bus);
  const gateway = await start('gateway', []);
  const client = await inTime(join(gateway.server, { credentials: player.id }));
  for (const scope of earlier) {
    (a.entity(player.id) ? a : b).teleport(player, scope);
    await pass(5);
  }
  journal.cut();
  gateway.line.cut();
  // The latest handover from a scope is never trimmed.
  for (const entity of [player, addBody(a.world.scope('street'))]) {
    a.teleport(entity, 'cellar');
    await pass(5);
  }
  await pass(4 * 60);
  gateway.line.mend();
  await journal.mend();
  await pass(30);
  client.send('back');
  await pass(20 * 60);
  client.update();
  expect([heard, client.scope.id]).toEqual([['b: player says back'], 'cellar']);
});

it('asks only now and then after an entity that is nowhere, once it has missed a handover', async () => {
  const { a, player, start, bus } = await newGame();
  const journal = forgetfulJournal(bus);
  const gateway = await start('gateway', []);
  await inTime(join(gateway.server, { credentials: player.id }));
  player.destroy();
  journal.cut();
  for (let i = 0; i < 2; i++) {
    a.teleport(addBody(a.world.scope('street')), 'cellar');
    await pass(5);
  }
  await pass(4 * 60);
  await journal.mend();
  await pass(8 * 60);
  let questions = 0;
  bus.messages.subscribe('workers', () => questions++);
  await pass(8 * 60);
  expect(questions).toBe(2);
});
