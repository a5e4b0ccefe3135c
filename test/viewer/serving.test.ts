import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { get } from 'node:http';
import { Unpackr } from 'msgpackr';
import { createWorld } from 'portalcast/level';
import { describe, expect, it, onTestFinished } from 'vitest';
import { run } from '../../src/cli/run.js';
import { ENCODING, PAYLOAD_PATH, WITHOUT_TRIGGERS } from '../../src/viewer/payload.js';
import { serve } from '../../src/viewer/serve.js';
import { showableLevel } from '../../src/viewer/showable-level.js';
import { checked, FAULTY, MARKUP } from './fixture.js';

const TOWN = 'examples/town/town.level.json';

async function site() {
  const started = await serve({ '/': 'page' });
  onTestFinished(() => started.close());
  return started;
}

async function statusOf(url, options) {
  const [response] = await once(get(url, options), 'response');
  return response.resume().statusCode;
}

async function view(...args) {
  let said = '';
  const output = { write: (text) => (said += text) };
  return { code: await run(['view', ...args], { stdout: output, stderr: output }), said };
}

describe('the server', () => {
  it('listens on loopback, and serves only what it was given', async () => {
    const { url, server } = await site();
    expect(server.address().address).toBe('127.0.0.1');
    expect(await (await fetch(`${url}?any`)).text()).toBe('page');
    for (const path of ['/package.json', '/../package.json', '/%2e%2e/package.json', '//', '/constructor']) {
      expect(await statusOf(url, { path }), path).toBe(404);
    }
    expect(await statusOf(url, { method: 'POST' })).toBe(405);
  });

  it("refuses a request under another site's name, or from its page", async () => {
    const { url } = await site();
    const statuses = (name, values) =>
      Promise.all(values.map((value) => statusOf(url, { headers: { [name]: value } })));
    expect(await statuses('host', ['localhost:1', 'LOCALHOST', '[::1]:80'])).toEqual([200, 200, 200]);
    expect(await statuses('host', ['a.test', '127.0.0.1.a.test', 'localhost.a.test:1'])).toEqual([403, 403, 403]);
    expect(await statuses('origin', [url.slice(0, -1), 'http://a.test', 'null'])).toEqual([200, 403, 403]);
  });
});

describe('a level with errors', () => {
  const build = async (file) => createWorld(showableLevel((await checked(file)).level), WITHOUT_TRIGGERS);

  it('keeps all but the link that leads nowhere', async () => {
    const world = await build(FAULTY);
    expect(world.scopes.map(({ id }) => id)).toEqual(['street', MARKUP, 'vault', 'yard']);
    expect(world.portal('door').links.map(({ party }) => party)).toEqual([MARKUP, 'blue']);
  });

  it('builds in spite of repeated ids, mixed links, stray portals and shapes that the world refuses', async () => {
    const [door] = FAULTY.portals;
    const badMesh = { type: 'mesh', positions: [0, 0, 0], indices: [0, 1, 2] };
    const world = await build({
      version: 1,
      scopes: [...FAULTY.scopes, { id: 'street' }, { id: 'ruin', entities: [{ colliders: [{ shape: badMesh }] }] }],
      portals: [
        { ...door, links: [{ far: { scope: MARKUP } }, { party: 'red', far: { scope: MARKUP } }] },
        door,
        { ...door, id: 'stray', near: { scope: 'nowhere' } },
      ],
    });
    expect(world.scope('street').find('wall').colliders).toHaveLength(1);
    expect(world.portals.map(({ id, links }) => [id, links.length])).toEqual([['door', 1]]);
  });
});

describe('portalcast view', () => {
  it('serves the built page and the level until it is stopped', async () => {
    const child = spawn(process.execPath, ['--import', 'tsx', 'src/cli/main.ts', 'view', TOWN], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    onTestFinished(() => void child.kill());
    await once(child.stdout, 'readable');
    const [url] = `${child.stdout.read()}`.match(/http:\/\/127\.0\.0\.1:\d+/);
    expect((await fetch(`${url}/page.js`)).headers.get('content-type')).toContain('javascript');
    const sent = new Unpackr(ENCODING).unpack(Buffer.from(await (await fetch(url + PAYLOAD_PATH)).arrayBuffer()));
    expect(sent.level.scopes.map(({ id }) => id)).toEqual(['street', 'hall', 'vault']);
    expect(await statusOf(url, { path: `/${TOWN}` })).toBe(404);
  });

  it('names what keeps it from starting', async () => {
    const { port } = new URL((await site()).url);
    const failure = (code, text) => ({ code, said: expect.stringContaining(text) });
    expect(await view(TOWN, '--port', port)).toEqual(failure(2, 'EADDRINUSE'));
    expect(await view(TOWN, '--port', '65536')).toEqual(failure(2, '0 to 65535'));
    expect(await view('missing.json', '--host', '')).toEqual(failure(2, '--host'));
    expect(await view('missing.json')).toEqual(failure(1, 'missing.json'));
  });
});
