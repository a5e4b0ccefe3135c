import { dirname } from 'node:path';
import { formatFinding, loadLevel } from 'portalcast/level';
import { describe, expect, test } from 'vitest';
import { at, box, CUBE, doorway, Gltf, glb, levelOf, load, refusal, solid, writeFiles, zone } from './fixtures.js';

const linesOf = async (loading) => (await refusal(loading)).map(formatFinding);

describe('a level file with mistakes', () => {
  test('names them all at once, each with its line, place and fix', async () => {
    const path = writeFiles({
      'town.json': `{ "version": 1,
"scopes": [{ "id": "street", "source": "gone.glb" }, { "id": "hall", "entities": [
{ "name": "lamp", "postion": {}, "colliders": [{ "shape": { "type": "sphere", "radius": -1 } }] },
{ "position": { "x": 1, "y": 2, "z": 3 }, "trigger": { "kind": "teleport", "target": "lamb" } }] }],
"portals": [{ "near": { "scope": "stret" }, "halfWidth": "1", "halfHeight": 1 }] }`,
    });
    const findings = await refusal(loadLevel(path));
    expect(findings.map(({ code, place, fix }) => [place.line, place.path, code, fix])).toEqual([
      [2, 'scopes[0].source', 'unreadable-file', 'Give its path from the folder of this file.'],
      [3, 'scopes[1].entities[0].postion', 'unknown-key', 'Did you mean "position"?'],
      [3, 'scopes[1].entities[0].colliders[0].shape.radius', 'invalid-value', 'Give a number that is at least 0.'],
      [5, 'portals[0].halfWidth', 'invalid-value', 'Give a finite number.'],
      [5, 'portals[0].near.scope', 'missing-scope', 'Did you mean "street"?'],
      [4, 'scopes[1].entities[1].trigger', 'missing-target', 'Did you mean "lamp"?'],
    ]);
    expect(findings.every(({ place }) => place.file === path)).toBe(true);
    expect(findings.at(-1)).toMatchObject({ scope: 'hall', position: at(1, 2, 3) });
  });

  const withCollider = (collider) => levelOf([{ colliders: [collider] }]);
  const withLinks = (...links) => ({
    version: 1,
    scopes: [{ id: 'main' }, { id: 'flat', dimensions: 2 }, { id: 'vault', template: true }],
    portals: [doorway('door', 'main', links)],
  });
  const far = { scope: 'main' };

  test.each([
    [{ version: 2, rooms: [] }, /Unknown level version 2/],
    [{ scopes: [{ id: 'main' }] }, /version: This is missing/],
    [{ version: 1, scopes: [] }, /no scope/],
    [{ version: 1, scopes: [{ id: 'a' }, { id: 'a' }] }, /already is a scope "a"/],
    [{ version: 1, scopes: [{ id: 'a', template: true }, { id: 'a@red' }] }, /kept for a copy/],
    [{ version: 1, scopes: [{ id: 'a', source: 'https://example.invalid/a.glb' }] }, /a URL, not a path/],
    ['{ "version": 1, "scopes": [{ "id": "a", "id": "b" }] }', /:1:41: .*"id" comes twice/],
    ['{ "version": 1,\n "scopes": [{ "id": "a" },] }', /:2:27: .*no comma may follow/],
    ['{ "version": 1, "scopes": [{ "id": "a', /cut off/],
    ['{ "version": 1, "scopes": [{ "id": "a", "entities": [{ "layer": 1e999 }] }] }', /Infinity is not valid/],
    [levelOf([{ layer: 'wals' }], { layers: { walls: 1 } }), /no layer "wals".*"walls"/],
    [levelOf([{ rotation: { x: 0, y: 0, z: 0, w: 0 } }]), /cannot be all zeros/],
    [levelOf([{ position: [1, 2, 3] }]), /Give an object with x, y, z/],
    [levelOf([zone('a', { kind: 'togle' })]), /Did you mean "toggle"/],
    [levelOf([zone('a', { kind: 'door', portal: 'gate' })]), /no portal "gate"/],
    [withCollider({ shape: box(), scale: at(1, 1, 1) }), /Only a hull or a mesh/],
    [withCollider({ shape: { type: 'mesh', ...CUBE }, isTrigger: true }), /use a hull/],
    [withCollider({ shape: { type: 'mesh', ...CUBE, indices: [0, 1, 8] } }), /below the number of vertices/],
    [withLinks({ far }, { far, party: 'red' }), /both a public link/],
    [withLinks({ far, party: 'red' }, { far, party: 'red' }), /already has a link for the party "red"/],
    [withLinks({ far: { scope: 'flat' } }), /2D scope and a 3D one/],
    [withLinks({ far: { scope: 'vault' }, open: true }), /link to a template/],
    [{ ...withLinks(), portals: [{ near: far, halfWidth: 1 }] }, /needs a "halfHeight"/],
  ])('mistake %# gets one line', async (content, message) => {
    expect(await linesOf(load(content))).toEqual([expect.stringMatching(message)]);
  });

  test('shows control characters in names as text', async () => {
    const error = await load(levelOf([{ '\u001b[2J\n\u202e': 1 }])).catch((thrown) => thrown);
    expect(error.message).toContain('"\\u001b[2J\\u000a\\u202e"');
    expect(error.message).toMatch(/^[ -~]*$/);
  });
});

describe('a file that is not a level', () => {
  test.each([
    ['empty', '', /It is empty/],
    ['a web page', '<!DOCTYPE html>\n<html></html>', /web page, which many servers give for a wrong path/],
    ['text', 'solid cube', /not a level file or a glTF file/],
    ['other JSON', { name: 'app', version: '1.0.0' }, /not a level file or a glTF file/],
    ['an image', new Uint8Array([0x89, 0x50, 0x4e, 0x47]), /neither UTF-8 text nor a binary glTF/],
    ['glTF 1', { asset: { version: '1.0' } }, /Unknown glTF version "1.0"/],
    ['without its buffer', new Gltf().text('gone.bin'), /Cannot read "gone.bin": there is no such file/],
  ])('%s', async (_, content, message) => {
    const path = writeFiles({ 'input.glb': content });
    const lines = await linesOf(loadLevel(path));
    expect(lines).toEqual([expect.stringMatching(message)]);
    expect(lines[0]).toContain(path);
  });

  test('a folder', async () => {
    expect(await linesOf(loadLevel(dirname(writeFiles({ a: '' }))))).toEqual([expect.stringMatching(/it is a folder/)]);
  });
});

describe('a damaged glTF file', () => {
  test('is refused wherever it is cut off', async () => {
    const bytes = glb();
    for (let length = 4; length < bytes.length; length++) {
      expect(await linesOf(load(bytes.subarray(0, length)))).toEqual([expect.stringMatching(/cut off/)]);
    }
  });

  test.each([
    [/meshes\[5\], which does not exist/, ({ json }) => Object.assign(json.nodes[0], { mesh: 5 })],
    [/past the end of bufferViews\[0\]/, ({ json }) => Object.assign(json.accessors[0], { count: 9 })],
    [/past the end of buffers\[0\]/, ({ json }) => Object.assign(json.bufferViews[0], { byteOffset: 400 })],
    [/uses vertex 7, but has only 7/, ({ json }) => Object.assign(json.accessors[0], { count: 7 })],
    [/NaN or infinite/, ({ binary }) => binary.writeFloatLE(NaN, 4)],
    [/translation/, ({ json }) => Object.assign(json.nodes[0], { translation: [0, null, 0] })],
  ])('%s', async (message, damage) => {
    const gltf = new Gltf([{ mesh: 0 }, { mesh: 0 }]);
    damage(gltf);
    expect(await linesOf(load(gltf.glb()))).toEqual([expect.stringMatching(message)]);
  });

  test.each([[[[0]]], [[[1], [0]]], [[[1], [2], [1]]], [[[1, 1], []]]])(
    'children %j are not a tree',
    async (children) => {
      const nodes = children.map((list) => ({ children: list }));
      expect(await refusal(load(glb(nodes)))).toMatchObject([{ code: 'node-cycle' }]);
    },
  );
});

describe('limits', () => {
  const isOverLimit = (words) => [{ code: 'over-limit', message: expect.stringContaining(words) }];
  const chain = (depth) => Array.from({ length: depth - 1 }).reduce((child) => ({ children: [child] }), solid('leaf'));

  test.each([
    ['bytes', 100],
    ['jsonBytes', 100],
    ['jsonObjects', 5],
    ['jsonValues', 5],
    ['entities', 1],
    ['colliders', 1],
    ['triangles', 11],
    ['vertices', 7],
  ])('%s is limited, in both formats', async (name, limit) => {
    const mesh = solid('mesh', at(), { type: 'mesh', ...CUBE });
    for (const content of [glb([{ mesh: 0 }, { mesh: 0 }]), levelOf([mesh, mesh])]) {
      const path = writeFiles({ level: content });
      expect(await refusal(loadLevel(path, { limits: { [name]: limit } }))).toMatchObject(
        isOverLimit(`limit of ${limit} `),
      );
    }
  });

  test('entities nest 256 deep and no deeper', async () => {
    const nodes = Array.from({ length: 50_000 }, (_, index) => ({ children: index ? [index - 1] : [] }));
    expect((await load(levelOf([chain(256)]))).scopes[0].entities).toHaveLength(1);
    expect(await refusal(load(levelOf([chain(257)])))).toMatchObject(isOverLimit('limit of 256'));
    expect(await refusal(load(glb(nodes)))).toMatchObject(isOverLimit('limit of 256'));
    expect(await refusal(load('['.repeat(1e6)))).toMatchObject(isOverLimit('JSON nesting'));
  });

  test('a small file cannot claim huge arrays', async () => {
    const huge = (gltf) => gltf.accessor(new Float32Array(), 3, { bufferView: undefined, count: 2 ** 40 });
    const [mesh, instances] = [new Gltf([{ mesh: 1 }]), new Gltf()];
    mesh.mesh({ attributes: { POSITION: huge(mesh) } });
    instances.json.nodes[0].extensions = { EXT_mesh_gpu_instancing: { attributes: { SCALE: huge(instances) } } };
    expect(await refusal(load(mesh.glb()))).toMatchObject(isOverLimit('triangles'));
    expect(await refusal(load(instances.glb()))).toMatchObject(isOverLimit('colliders'));
  });

  test('a mistake that repeats without end is cut short', async () => {
    const findings = await refusal(load(levelOf(Array(200_000).fill({ nmae: 'x' }))));
    expect(findings).toHaveLength(201);
    expect(findings.slice(-1)).toMatchObject(isOverLimit('Stopped after 200'));
  });
});
