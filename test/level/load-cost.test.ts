import { expect, test } from 'vitest';
import { at, build, glb, levelOf, load, refusal, shoot, solid, toBytes } from './fixtures.js';

/** A glTF file whose accessors are these lists: whole numbers for indices, or else vectors. */
function gltfOf(lists, rest) {
  const buffers = lists.map(({ buffer, byteLength }) => ({
    byteLength,
    uri: `data:application/octet-stream;base64,${Buffer.from(buffer).toString('base64')}`,
  }));
  const bufferViews = lists.map(({ byteLength }, buffer) => ({ buffer, byteLength }));
  const accessors = lists.map((list, bufferView) =>
    list instanceof Uint32Array
      ? { bufferView, componentType: 5125, type: 'SCALAR', count: list.length }
      : { bufferView, componentType: 5126, type: 'VEC3', count: list.length / 3 },
  );
  return { asset: { version: '2.0' }, buffers, bufferViews, accessors, ...rest };
}

const triangleAt = (z) => [-1, -1, z, 1, -1, z, 0, 1, z];
const overLimit = [{ code: 'over-limit' }];

// A mistake in the first part would be reported if that part had been read.
test.each(['entities', 'colliders'])('a level file with too many %s is refused before any is read', async (limit) => {
  const level = levelOf([solid('first', 'nowhere'), { children: [solid('second'), solid('third')] }]);
  expect(await refusal(load(level, { limits: { [limit]: 2 } }))).toMatchObject(overLimit);
});

test('too many instances are refused before any is read', async () => {
  const node = { mesh: 0, extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: 1 } } } };
  const file = gltfOf([new Float32Array(triangleAt(0)), new Float32Array(6).fill(NaN)], {
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    nodes: [node, node],
  });
  expect(await refusal(load(file, { limits: { colliders: 3 } }))).toMatchObject(overLimit);
  expect(await refusal(load(file))).toMatchObject([{ code: 'damaged-file' }]);
});

test('skipped nodes count for each scope that goes through them', async () => {
  const source = toBytes(glb([{ name: 'a-noimp' }, { name: 'b-noimp' }]));
  const level = { version: 1, scopes: ['a', 'b'].map((id) => ({ id, source: 'room.glb' })) };
  expect(await refusal(load(level, { readFile: () => source, limits: { entities: 3 } }))).toMatchObject(overLimit);
});

test('a mesh keeps only its own part of a long shared list of vertices', async () => {
  const positions = new Float32Array(Array.from({ length: 100 }, (_, z) => triangleAt(z)).flat());
  const file = gltfOf([positions, new Uint32Array([27, 28, 29]), new Uint32Array([21, 22, 23])], {
    meshes: [{ primitives: [1, 2].map((indices) => ({ attributes: { POSITION: 0 }, indices })) }],
    nodes: [{ mesh: 0 }],
  });
  const hit = shoot(await build(file), at());
  expect([hit.distance, hit.triangle]).toEqual([7, 1]);
  expect(hit.collider.shape.positions).toHaveLength(18);
});
