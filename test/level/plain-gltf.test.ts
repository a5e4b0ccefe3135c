import { NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS, EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import fc from 'fast-check';
import { vec3 } from 'gl-matrix';
import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { createWorld, loadLevel } from 'portalcast/level';
import { describe, expect, test, vi } from 'vitest';
import { at, build, CUBE, Gltf, glb, load, refusal, shoot, writeFiles } from './fixtures.js';

const collidersOf = (level) => level.scopes[0].entities.flatMap((entity) => entity.colliders);
const ahead = [0, 0, 5];
const turnAboutZ = (angle) => [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];

describe('a plain glTF file', () => {
  test('becomes the scope main, with an entity for each node', async () => {
    const nodes = [
      { name: 'Haus', translation: ahead, children: [1] },
      { name: 'Wand süd', mesh: 0, extras: { walkable: false } },
    ];
    const hit = shoot(await build(glb(nodes)));
    expect(hit.distance).toBe(4);
    expect([hit.entity.name, hit.entity.parent.name, hit.entity.data]).toEqual([
      'Wand süd',
      'Haus',
      { walkable: false },
    ]);
  });

  test('loads with its buffer inside or beside it, and never reads an image', async () => {
    const looks = { images: [{ uri: 'gone.webp' }], extensionsRequired: ['EXT_texture_webp', 'KHR_lights_punctual'] };
    const gltf = new Gltf([{ mesh: 0, translation: ahead }], looks);
    const beside = writeFiles({ 'ROOM.GLTF': gltf.text('d%C3%A9p%20a/100%.bin'), 'dép a/100%.bin': gltf.binary });
    expect(shoot(await build(gltf.text())).distance).toBe(4);
    expect(shoot(createWorld(await loadLevel(beside))).distance).toBe(4);
  });

  test('uses the default scene only, or every root if there is no scene', async () => {
    const nodes = [{ name: 'a' }, { name: 'b' }];
    const names = async (rest) => (await load(glb(nodes, rest))).scopes[0].entities.map(({ name }) => name);
    expect(await names({ scene: 1, scenes: [{ nodes: [0] }, { nodes: [1] }] })).toEqual(['b']);
    expect(await names({ scenes: undefined })).toEqual(['a', 'b']);
  });

  test('unrolls strips and fans, merges primitives, and skips points and lines', async () => {
    const gltf = new Gltf([{ mesh: 1 }]);
    const square = (x) => [x, 0, 5, x + 1, 0, 5, x, 1, 5, x + 1, 1, 5];
    gltf.mesh(
      gltf.primitive({ positions: square(0), mode: 5 }),
      gltf.primitive({ positions: square(2), indices: [0, 1, 3, 2], mode: 6 }),
      gltf.primitive({ positions: square(4), mode: 3 }),
    );
    const world = await build(gltf.glb());
    const triangleAt = (x, y) => shoot(world, at(x, y))?.triangle;
    expect([triangleAt(0.1, 0.1), triangleAt(0.9, 0.9), triangleAt(2.9, 0.1), triangleAt(2.1, 0.9)]).toEqual([
      0, 1, 2, 3,
    ]);
    expect(triangleAt(4.1, 0.1)).toBeUndefined();
  });

  test('reads interleaved, quantized and sparse positions', async () => {
    const gltf = new Gltf([{ mesh: 1 }]);
    const stored = new Int16Array([0, 0, 0, 99, 32767, 0, 0, 99, 0, 0, 0, 99]);
    const sparse = {
      count: 1,
      indices: { bufferView: gltf.view(new Uint16Array([2])), componentType: 5123 },
      values: { bufferView: gltf.view(new Int16Array([0, -32768, 0])) },
    };
    const bufferView = gltf.view(stored, { byteStride: 8 });
    gltf.mesh({
      attributes: { POSITION: gltf.accessor(stored, 3, { bufferView, count: 3, normalized: true, sparse }) },
    });
    expect(collidersOf(await load(gltf.glb()))[0].shape.positions).toEqual(
      new Float32Array([0, 0, 0, 1, 0, 0, 0, -1, 0]),
    );
  });
});

describe('compression', () => {
  async function compressed(extension) {
    await MeshoptEncoder.ready;
    const encoders = { 'draco3d.encoder': await draco.createEncoderModule(), 'meshopt.encoder': MeshoptEncoder };
    const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies(encoders);
    const document = await io.readBinary(new Uint8Array(glb([{ mesh: 0, translation: ahead }])));
    document.createExtension(extension).setRequired(true);
    return io.writeBinary(document);
  }

  test.each([KHRDracoMeshCompression, EXTMeshoptCompression])('$EXTENSION_NAME is unpacked', async (extension) => {
    expect(shoot(await build(await compressed(extension))).distance).toBeCloseTo(4, 3);
  });

  test.each([KHRDracoMeshCompression, EXTMeshoptCompression])('broken $EXTENSION_NAME is named', async (extension) => {
    const bytes = Buffer.from(await compressed(extension));
    bytes.fill(0, bytes.indexOf('BIN\0') + 4);
    expect((await refusal(load(bytes)))[0].message).toMatch(/cannot be unpacked/);
  });

  test('a Draco decoder is made only for a file that needs one', async () => {
    const create = vi.fn(() => draco.createDecoderModule());
    await load(glb(), { draco: create });
    expect(create).not.toHaveBeenCalled();
    await load(await compressed(KHRDracoMeshCompression), { draco: create });
    expect(create).toHaveBeenCalledOnce();
  });
});

describe('scale', () => {
  test('mirrored and uneven nodes share one shape', async () => {
    const level = await load(glb([{ mesh: 0, scale: [-1, 2, 3] }, { mesh: 0, scale: [1, -1, 0.5] }, { mesh: 0 }]));
    expect(new Set(collidersOf(level).map(({ shape }) => shape)).size).toBe(1);
  });

  test('a shear gets its own vertices', async () => {
    const nodes = [
      { scale: [3, 1, 1], children: [1] },
      { mesh: 0, rotation: turnAboutZ(Math.PI / 4) },
    ];
    const world = await build(glb(nodes));
    expect(shoot(world, at(-10, 0.5), at(1)).distance).toBeCloseTo(10 - 3 * (Math.SQRT2 - 0.5), 6);
  });

  test('a flattened mesh still collides, and one scaled to nothing does not', async () => {
    const nodes = [
      { mesh: 0, translation: ahead, scale: [1, 1, 0] },
      { mesh: 0, scale: [0, 0, 0] },
    ];
    expect(shoot(await build(glb(nodes))).distance).toBe(5);
  });

  test('instances share their mesh', async () => {
    const gltf = new Gltf([{ mesh: 0, scale: [1, 1, 2] }]);
    const attributes = {
      TRANSLATION: gltf.accessor(new Float32Array([0, 0, 5, 9, 0, 5]), 3),
      ROTATION: gltf.accessor(new Float32Array([0, 0, 0, 1, ...turnAboutZ(1)]), 4),
      SCALE: gltf.accessor(new Float32Array([1, 1, 1, 2, 2, 2]), 3),
    };
    gltf.json.nodes[0].extensions = { EXT_mesh_gpu_instancing: { attributes } };
    const world = await build(gltf.glb());
    const [first, second] = [shoot(world), shoot(world, at(9))];
    expect(first.distance).toBeCloseTo(8, 6);
    expect(second.distance).toBeCloseTo(6, 6);
    expect(first.collider.shape).toBe(second.collider.shape);
  });

  test('any chain of transforms puts a triangle where glTF-Transform does', async () => {
    const between = (min, max) => fc.integer({ min: 100 * min, max: 100 * max }).map((value) => value / 100);
    const factor = fc.oneof(fc.constant(1), between(0.5, 2), between(-2, -0.5));
    const transform = fc.record({
      translation: fc.tuple(between(-5, 5), between(-5, 5), between(-5, 5)),
      rotation: fc
        .tuple(between(-1, 1), between(-1, 1), between(-1, 1), between(0.1, 1))
        .map((turn) => turn.map((part) => part / Math.hypot(...turn))),
      scale: fc.tuple(factor, factor, factor),
    });
    const property = fc.asyncProperty(
      fc.array(transform, { minLength: 1, maxLength: 4 }),
      fc.boolean(),
      async (chain, asMatrix) => {
        const last = chain.length - 1;
        const nodes = chain.map((node, index) => ({
          ...node,
          ...(index < last ? { children: [index + 1] } : { mesh: 0 }),
        }));
        const oracle = (await new NodeIO().readBinary(new Uint8Array(glb(nodes)))).getRoot().listNodes();
        const matrices = nodes.map(({ children, mesh }, index) => ({
          children,
          mesh,
          matrix: oracle[index].getMatrix(),
        }));
        const world = await build(glb(asMatrix ? matrices : nodes));

        // From the cube's centre to a point on its first triangle, which no mirror image of it has.
        const corners = CUBE.indices.slice(0, 3).map((vertex) => CUBE.positions.slice(3 * vertex, 3 * vertex + 3));
        const middle = [0, 1, 2].map((axis) => corners.reduce((sum, corner) => sum + corner[axis] / 3, 0));
        const [from, to] = [[0, 0, 0], middle].map((point) =>
          vec3.transformMat4([], point, oracle[last].getWorldMatrix()),
        );
        const hit = shoot(world, at(...from), at(...vec3.subtract([], to, from)));
        expect(hit.triangle).toBe(0);
        expect(hit.distance).toBeCloseTo(vec3.distance(from, to), 4);
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 300 });
  });
});

test.each([
  ['the mesh', undefined, 3],
  ['the node', [1], 5],
  ['a node that switches it off', [0], 1],
])('a morph target collides with the resting weight of %s', async (_, weights, distance) => {
  const gltf = new Gltf([
    { mesh: 0, weights },
    { mesh: 0, weights: [0.25], translation: [9, 0, 0] },
  ]);
  const POSITION = gltf.accessor(
    Float32Array.from(CUBE.positions, (value, i) => (i % 3 === 2 ? 4 * value : 0)),
    3,
  );
  Object.assign(gltf.json.meshes[0], { weights: [0.5] }).primitives[0].targets = [{ POSITION }];
  const world = await build(gltf.glb());
  expect([shoot(world).distance, shoot(world, at(9)).distance]).toEqual([distance, 2]);
});
