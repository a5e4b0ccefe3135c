import { connect, transportPair } from 'portalcast/client';
import { serveClients } from 'portalcast/server';
import { describe, expect, it, vi } from 'vitest';
import { PROTOCOL_VERSION } from '../../src/replication/encoding.js';
import { packJson, packMessage, Say, unpackJson } from '../../src/replication/protocol.js';
import { addBody, at, damage, join, run, serve, settle, town } from '../client/support.js';
import { Random, seeds } from '../support/random.js';

const HELLO = packJson(Say.Hello, { version: PROTOCOL_VERSION });
const text = (string) => packMessage(Say.Json, new TextEncoder().encode(string));

/** A peer on the barest transport, which says only what the test has it say. */
function bareClient(server) {
  const peer = { bytes: 0, bye: undefined, say: null };
  server.accept({
    send(message) {
      peer.bytes += message.length;
      if (message[0] === Say.Bye) peer.bye = unpackJson(message);
    },
    onMessage(handler) {
      peer.say = handler;
    },
  });
  return peer;
}

async function admittedBareClient(server) {
  const peer = bareClient(server);
  peer.say(HELLO);
  await settle();
  return peer;
}

describe('admission', () => {
  it('lets nobody in without a hook', async () => {
    await expect(join(town({ admit: undefined }).server)).rejects.toThrow(/no admit hook/);
  });

  it('takes the party from the hook alone', async () => {
    const admit = async ({ credentials }) => (credentials.token === 'good' ? { party: 'blue', scope: 'hall' } : null);
    const { server } = town({ admit });
    await expect(join(server, { credentials: { token: 'bad' } })).rejects.toThrow('could not connect: not admitted');
    const client = await join(server, { credentials: async () => ({ token: 'good', party: 'red' }) });
    expect([client.party, server.clients.map(({ party }) => party)]).toEqual(['blue', ['blue']]);
  });

  it.each([
    [() => Promise.reject(new Error('the database password is wrong')), /password/],
    [() => ({ party: 'red' }), /an entity or a scope/],
    [() => ({ entity: 999 }), /#999 of a client does not exist/],
    [() => ({ scope: 'attic' }), /"attic" of a client does not exist/],
  ])('reports a faulty hook to the game, and not to the client (%#)', async (admit, expected) => {
    const { server } = town({ admit });
    await expect(join(server)).rejects.toThrow(/^could not connect: not admitted: the server failed to decide$/);
    expect(server.errors.pop().message).toMatch(expected);
  });

  it('has a client that hung up meanwhile join and leave', async () => {
    const { server } = town();
    const log = [];
    for (const name of ['join', 'leave']) server.on(name, (client) => log.push([name, client.entity.name]));
    const [near, far] = transportPair();
    server.accept(far);
    near.send(HELLO);
    near.close();
    await settle();
    expect([log, server.clients]).toEqual([
      [
        ['join', 'player'],
        ['leave', 'player'],
      ],
      [],
    ]);
  });

  it('has a client join before it is heard, though it answers its welcome at once', async () => {
    const { server } = town();
    const client = await join(server);
    const log = [];
    server.on('join', () => log.push('join'));
    server.on('message', (_client, message) => log.push(message));
    client.on('reconnect', () => client.send('back'));
    client.wire.cut();
    await new Promise((resolve) => client.on('reconnect', resolve));
    expect(log).toEqual(['join', 'back']);
  });

  it("leaves a world's clients alone when a second server is started on it", async () => {
    const { world, server } = town();
    const client = await join(server);
    run(world, [client]);
    const onLeave = vi.fn();
    serve(world).on('leave', onLeave);
    run(world, [client], 12 * 60);
    expect(onLeave).not.toHaveBeenCalled();
  });

  it('limits how many may wait, and for how long', async () => {
    const { server } = town({ maxPending: 2, admitTimeout: 0.05 });
    const peers = [bareClient(server), bareClient(server), bareClient(server)];
    expect(peers.map(({ bye }) => bye?.reason)).toEqual([undefined, undefined, 'the server is busy']);
    await vi.waitUntil(() => peers[1].bye, 10_000);
    expect(peers[0].bye.reason).toMatch(/not admitted within/);
    expect((await join(server)).state).toBe('connected');
  });

  it('names a bad argument', async () => {
    const { world, server } = town();
    expect(() => serveClients({})).toThrow(/world/);
    expect(() => serveClients(world, { maxMessageBytes: -1 })).toThrow(/maxMessageBytes/);
    expect(() => server.accept({ send() {} })).toThrow(/transport.onMessage/);
    await expect(connect({})).rejects.toThrow(/transport.send/);
  });
});

describe('messages', () => {
  it('go both ways as JSON or bytes, and one sent on joining waits for a handler', async () => {
    const { server, player } = town();
    server.on('join', (client) => client.send('welcome'));
    server.on('message', (client, message) => client.entity === player && client.send(message));
    const client = await join(server);
    const sent = [{ move: [1, 2], name: 'é' }, Uint8Array.of(1, 2, 3), null];
    const heard = [];
    client.on('message', (message) => heard.push(message));
    for (const message of sent) client.send(message);
    await settle();
    expect(heard).toEqual(['welcome', ...sent]);
    expect(() => client.send(undefined)).toThrow(/JSON value/);
  });

  it('still arrive when the entity has been destroyed', async () => {
    const { server, player } = town();
    const log = [];
    for (const name of ['message', 'leave']) server.on(name, (_, value) => log.push(value));
    const client = await join(server);
    player.destroy();
    client.send('respawn');
    client.close();
    expect(log).toEqual(['respawn', 'the client left']);
  });

  it('harm no step when a handler, a transport or a replicated value fails', async () => {
    const { world, server, street, player } = town();
    server.on('message', () => JSON.parse('{'));
    server.on('message', () => Promise.reject(new Error('later')));
    const reasons = [];
    server.on('leave', (_, reason) => reasons.push(reason));
    const [good, bad] = [await join(server), await join(server)];
    good.send(1);
    bad.wire.alter = () => JSON.parse('{');
    addBody(street, { name: 'odd', replicated: { player, mood: 'calm' } });
    run(world, [good]);
    await settle();
    expect(server.errors.splice(0).map(({ name }) => name)).toEqual(['SyntaxError', 'TypeError', 'Error']);
    expect(reasons).toEqual([expect.stringMatching(/the transport failed/)]);
    expect(good.scope.find('odd').replicated).toEqual({ mood: 'calm' });
  });
});

describe('a client is dropped, and told why, for', () => {
  it.each([
    ['another version', packJson(Say.Hello, { version: 999 }), /wrong version/],
    ['no hello', text('1'), /must be a hello/],
    ['an empty hello', packJson(Say.Hello, null), /wrong version/],
  ])('%s', (_, message, reason) => {
    const peer = bareClient(town().server);
    peer.say(message);
    expect(peer.bye).toEqual({ reason: expect.stringMatching(reason), mayRetry: false });
  });

  it.each([
    ['size', [text(`"${'a'.repeat(16383)}"`)], /too large: the limit is 16384/],
    ['nesting', [text('['.repeat(33) + ']'.repeat(33))], /too deep/],
    ['extreme nesting', [text('['.repeat(8000) + ']'.repeat(8000))], /too deep/],
    ['rate', Array(5000).fill(text('1')), /too many messages/],
    ['volume', Array(200).fill(packMessage(Say.Bytes, new Uint8Array(16000))), /too much data/],
    ['broken JSON', [text('{')], /malformed/],
    ['broken UTF-8', [Uint8Array.of(Say.Json, 34, 0xff, 34)], /malformed/],
    ['text', ['hello'], /not binary/],
    ['nothing', [new Uint8Array()], /kind is unknown/],
    ['a second hello', [HELLO], /kind is unknown/],
    ['a forged receipt', [packMessage(Say.Receipt, new Uint8Array(8))], /never sent/],
  ])('%s', async (_, messages, reason) => {
    const { world, server } = town();
    const peer = await admittedBareClient(server);
    world.step();
    peer.say(text(`"${'a'.repeat(16382)}"`));
    peer.say(text('['.repeat(32) + ']'.repeat(32)));
    expect(peer.bye).toBeUndefined();
    for (const message of messages) peer.say(message);
    expect(peer.bye).toEqual({ reason: expect.stringMatching(reason), mayRetry: false });
    expect(server.clients).toEqual([]);
  });

  it('not reading, while one that reads may take a snapshot far larger than the queue', async () => {
    const { world, server, street } = town({ maxQueuedBytes: 20_000 });
    const crowd = Array.from({ length: 300 }, () => addBody(street, { replicated: 'x'.repeat(300) }));
    const [deaf, good] = [await admittedBareClient(server), await join(server)];
    run(world, [good], 2);
    const snapshot = deaf.bytes;
    expect([snapshot > 100_000, deaf.bye]).toEqual([true, undefined]);
    const beforeStep = () => {
      for (const entity of crowd) entity.moveTo(at(world.tick));
    };
    run(world, [good], 40, { beforeStep, frames: 1 });
    expect(deaf.bye).toEqual({ reason: expect.stringMatching(/too slow/), mayRetry: true });
    expect(deaf.bytes - snapshot).toBeLessThan(24_000);
    expect(good.state).toBe('connected');
  });

  it('silence, and meanwhile gets no pile of snapshots', async () => {
    const { world, server, hall, link } = town({ maxQueuedBytes: 20_000, timeout: 0.2 });
    addBody(hall, { replicated: 'x'.repeat(50_000) });
    const deaf = await admittedBareClient(server);
    run(world, [], 20, { beforeStep: () => (link.isOpen && world.tick > 0 ? link.close() : link.open()) });
    await vi.waitUntil(() => run(world, [], 60) ?? deaf.bye, 10_000);
    expect(deaf.bye.reason).toMatch(/timed out/);
    expect(deaf.bytes).toBeGreaterThan(50_000);
    expect(deaf.bytes).toBeLessThan(75_000);
  });
});

describe('damaged messages from clients', () => {
  it.each(seeds(3))('end only their own connection (seed %i)', async (seed) => {
    const random = new Random(seed);
    const { world, server, player } = town();
    const bystander = await join(server);
    const messages = [text('{"move":[1.5,-2],"fire":{"tick":3}}'), packMessage(Say.Bytes, Uint8Array.of(1, 2)), HELLO];
    let dropped = 0;
    for (let round = 0; round < 150; round++) {
      const peer = bareClient(server);
      peer.say(random.chance(0.3) ? damage(random, HELLO) : HELLO);
      await settle();
      for (let i = 0; i < 4; i++) peer.say(damage(random, random.pick(messages)));
      run(world, [bystander], 1, { beforeStep: () => player.moveTo(at(round)) });
      if (peer.bye?.reason.match(/^(malformed message|wrong version): ./)) dropped++;
      else expect(peer.bye).toBeUndefined();
    }
    run(world, [bystander]);
    expect(dropped).toBeGreaterThan(100);
    expect([bystander.state, bystander.entity.position.x]).toEqual(['connected', 149]);
  });
});
