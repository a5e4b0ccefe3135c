import { createServer } from 'node:http';
import { connect } from 'portalcast/client';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { at, run, serve, town } from '../client/support.js';

async function dial(url, options) {
  const client = await connect(url, options);
  onTestFinished(() => client.close());
  return client;
}

const next = (source, name) => new Promise((resolve) => source.on(name, (...values) => resolve(values)));
const runUntil = (world, client, condition) =>
  vi.waitUntil(() => run(world, [client], 1) ?? condition(), { interval: 2, timeout: 20_000 });

describe('over a WebSocket', () => {
  it('a client on loopback steers its entity through a door, and comes back to a new server', async () => {
    const { world, server, player } = town();
    const { url, port } = await server.listen();
    expect(url).toBe(`ws://127.0.0.1:${port}`);
    server.on('message', ({ entity }, z) => entity.moveTo(at(0, 0, z)));
    const client = await dial(url);
    await runUntil(world, client, () => client.entity);
    const { entity } = client;
    client.send(6);
    await runUntil(world, client, () => entity.position.x === 101);

    const disconnected = next(client, 'disconnect');
    await server.close();
    expect(await disconnected).toEqual(['the server has closed', true]);
    await expect(connect(url)).rejects.toThrow(/could not connect: .*ECONNREFUSED/);
    player.moveTo(at(102));
    await serve(world, { admit: () => ({ entity: player }) }).listen({ port });
    await runUntil(world, client, () => entity.position.x === 102);
    expect(client.entity).toBe(entity);
  });

  it.each([20_000, 500_000])('a message of %i bytes drops the client for good', async (size) => {
    const { server } = town();
    const client = await dial((await server.listen()).url);
    const [disconnected, left] = [next(client, 'disconnect'), next(server, 'leave')];
    client.send(new Uint8Array(size));
    expect(await disconnected).toEqual([expect.stringMatching(/too large/), false]);
    expect((await left)[1]).toMatch(/too large|payload/);
  });

  it.each([
    [undefined, true],
    ['http://127.0.0.1:5173', true],
    ['https://game.example', true],
    ['https://other.example', false],
    ['null', false],
  ])("a page at %s is admitted by the browser's cookie or password: %s", async (origin, isTrusted) => {
    const seen = [];
    const admit = ({ request }) => {
      seen.push(request.headers.cookie, request.headers.authorization);
      return { scope: 'hall' };
    };
    const { url } = await town({ admit, origins: ['https://game.example'] }).server.listen();
    const socket = new WebSocket(url, { origin, headers: { cookie: 'user=ada', authorization: 'Basic ada' } });
    await next(socket, 'open');
    await dial({
      send: (bytes) => socket.send(bytes),
      onMessage: (handler) => socket.on('message', handler),
      close: () => socket.close(),
    });
    expect(seen).toEqual(isTrusted ? ['user=ada', 'Basic ada'] : [undefined, undefined]);
  });

  it("a server can share the game's HTTP server, and admit by the request", async () => {
    const admit = ({ request }) => ({ scope: 'hall', party: request.url });
    const { server } = town({ admit });
    const http = createServer((_, response) => response.end('the page')).listen(0, '127.0.0.1');
    onTestFinished(() => http.close());
    const { url, port } = await server.listen({ server: http, path: '/play' });
    expect((await dial(`${url}?a`)).party).toBe('/play?a');
    await expect(connect(`ws://127.0.0.1:${port}/other`)).rejects.toThrow(/could not connect/);
    await expect(server.listen({ port })).rejects.toThrow(/EADDRINUSE/);
    expect(await (await fetch(`http://127.0.0.1:${port}`)).text()).toBe('the page');
  });
});
