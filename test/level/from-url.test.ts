import { once } from 'node:events';
import { createServer } from 'node:http';
import { pathToFileURL } from 'node:url';
import { createWorld, loadLevel } from 'portalcast/level';
import { expect, onTestFinished, test } from 'vitest';
import { Gltf, glb, refusal, shoot, toBytes, writeFiles } from './fixtures.js';

/** Serves files on a free local port. A function handles its request itself. */
async function serve(files) {
  const requests = [];
  const server = createServer((request, response) => {
    const path = decodeURIComponent(request.url.split('?')[0]);
    requests.push(path);
    if (typeof files[path] === 'function') files[path](response);
    else if (files[path]) response.end(toBytes(files[path]));
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, requests };
}

test('a URL fetches the level, its sources and their buffers, and nothing else', async () => {
  const gltf = new Gltf([{ mesh: 0, translation: [0, 0, 5] }], { images: [{ uri: 'wall.png' }] });
  const { origin, requests } = await serve({
    '/latest': (response) => response.writeHead(302, { location: '/maps/town.json' }).end(),
    '/maps/town.json': { version: 1, scopes: [{ id: 'main', source: 'rooms/café #2.gltf' }] },
    '/maps/rooms/café #2.gltf': gltf.text('../a%20b.bin'),
    '/maps/a b.bin': gltf.binary,
  });
  const stages = new Set();
  const onProgress = ({ stage }) => stages.add(stage);
  expect(shoot(createWorld(await loadLevel(`${origin}/latest`, { onProgress }), { onProgress })).distance).toBe(4);
  expect(requests).toEqual(['/latest', '/maps/town.json', '/maps/rooms/café #2.gltf', '/maps/a b.bin']);
  expect([...stages]).toEqual(['reading', 'decoding', 'building']);
});

test('a failed request names the file and the status, but not the query', async () => {
  const { origin } = await serve({});
  expect(await refusal(loadLevel(new URL(`${origin}/gone.glb?token=secret`)))).toMatchObject([
    { place: { file: `${origin}/gone.glb` }, message: expect.stringContaining('404') },
  ]);
});

test('a download that never ends stops at the limit', async () => {
  const { origin } = await serve({ '/endless': (response) => response.write(Buffer.alloc(5000)) });
  expect(await refusal(loadLevel(`${origin}/endless`, { limits: { bytes: 1000 } }))).toMatchObject([
    { code: 'over-limit' },
  ]);
});

test('a file on disk cannot reach the network, nor a download the disk', async () => {
  const gltf = new Gltf();
  const { origin, requests } = await serve({
    '/a.gltf': gltf.text(pathToFileURL(writeFiles({ 'a.bin': gltf.binary })).href),
  });
  for (const source of [writeFiles({ 'a.gltf': gltf.text(`${origin}/a.bin`) }), `${origin}/a.gltf`]) {
    expect(await refusal(loadLevel(source))).toMatchObject([{ message: expect.stringContaining('a URL, not a path') }]);
  }
  expect(requests).toEqual(['/a.gltf']);
});

test('a file URL and an ArrayBuffer load too', async () => {
  for (const source of [pathToFileURL(writeFiles({ 'a b.glb': glb() })), new Uint8Array(glb()).buffer]) {
    expect(shoot(createWorld(await loadLevel(source))).distance).toBe(1);
  }
});

test('on Node, a download may name its own server in full, and no other', async () => {
  const gltf = new Gltf();
  const other = await serve({ '/a.bin': gltf.binary });
  const files = { '/a.bin': gltf.binary, '/other.gltf': gltf.text(`${other.origin}/a.bin`) };
  const { origin } = await serve(files);
  files['/own.gltf'] = gltf.text(`${origin}/a.bin`);
  expect(shoot(createWorld(await loadLevel(`${origin}/own.gltf`))).distance).toBe(1);
  expect(await refusal(loadLevel(`${origin}/other.gltf`))).toMatchObject([
    { message: expect.stringContaining('another server') },
  ]);
  expect(other.requests).toEqual([]);
});
