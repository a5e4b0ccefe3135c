import { createWorld, loadLevel } from 'portalcast/level';
import { expect, test } from 'vitest';
import { Gltf, refusal, shoot, toBytes, writeFiles } from './fixtures.js';

const gltf = new Gltf();
const saying = (text) => [{ code: 'unreadable-file', message: expect.stringContaining(text) }];

test.each(['../notes.txt', '.settings'])('a buffer cannot turn %s into vertices', async (uri) => {
  const path = writeFiles({ 'maps/a.gltf': gltf.text(uri), 'notes.txt': gltf.binary, 'maps/.settings': gltf.binary });
  expect(await refusal(loadLevel(path))).toMatchObject(saying('.bin'));
});

test('a source cannot have another kind of file quoted in an error', async () => {
  const level = { version: 1, scopes: [{ id: 'main', source: 'notes.txt' }] };
  const findings = await refusal(loadLevel(writeFiles({ 'a.json': level, 'notes.txt': '{ private }' })));
  expect(findings).toMatchObject(saying('.gltf'));
});

test('bytes with no name have no neighbours on disk', async () => {
  const bytes = toBytes(gltf.text(writeFiles({ 'a.bin': gltf.binary })));
  expect(await refusal(loadLevel(bytes))).toMatchObject(saying('"name"'));
  expect(shoot(createWorld(await loadLevel(bytes, { name: 'a.gltf' }))).distance).toBe(1);
});

test('models load from another folder, and by any name from the caller’s own reader', async () => {
  const path = writeFiles({ 'maps/a.gltf': gltf.text('../models/A.BIN'), 'models/A.BIN': gltf.binary });
  const own = await loadLevel(toBytes(gltf.text('a.dat')), { readFile: () => gltf.binary });
  for (const level of [await loadLevel(path), own]) expect(shoot(createWorld(level)).distance).toBe(1);
});
