// Sound files that between them use every part of both formats. Each is `{ json, binary?, pack }`.
import { readFileSync } from 'node:fs';
import { NodeIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptEncoder } from 'meshoptimizer';
import { at, box, CUBE, doorway, Gltf, packGlb, solid, toBytes, zone } from '../files.js';

function authoredGltf() {
  const body = (parts) => ({ extensions: { OMI_physics_body: parts } });
  const shapes = [
    { type: 'box', box: { size: [1, 2, 3] } },
    { type: 'sphere', sphere: { radius: 1 } },
    { type: 'capsule', capsule: { height: 2, radiusTop: 1, radiusBottom: 0.5 } },
    { type: 'cylinder', cylinder: { height: 2, radius: 1 } },
    { type: 'convex', convex: { mesh: 0 } },
    { type: 'trimesh', trimesh: { mesh: 1 } },
  ];
  const nodes = [
    { name: 'room', children: [1, 2], extras: { scope: 'room', layer: 'walls', template: 0 }, scale: [1, 2, 1] },
    { name: 'wall-col', mesh: 1, rotation: [0, 0, 0.6, 0.8], translation: [0, 0, 9] },
    { name: 'exit', extras: { portalExit: 'door', open: 1, party: 'red' } },
    { name: 'door', extras: { portal: 'door' }, matrix: [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1] },
    { name: 'mat', mesh: 0, extras: { trigger: 'pressurePlate', portal: 'door', targets: 'crate-rigid', count: '2' } },
    { name: 'crate-rigid', mesh: 2, extras: { tag: 'Crate', active: 'yes' } },
    {
      name: 'area',
      children: [7],
      extras: { trigger: 'event' },
      ...body({ motion: { type: 'dynamic' }, trigger: { nodes: [7] } }),
    },
    body({ trigger: { shape: 0 } }),
    ...shapes.map((_, shape) => ({ scale: [1, 1 + (shape % 2), 1], ...body({ collider: { shape } }) })),
  ];
  const extensionsUsed = ['OMI_physics_body', 'OMI_physics_shape', 'EXT_mesh_gpu_instancing'];
  const gltf = new Gltf(nodes, { extensionsUsed, extensions: { OMI_physics_shape: { shapes } } });
  gltf.mesh(gltf.primitive({ ...CUBE, mode: 5 }), gltf.primitive({ positions: CUBE.positions, mode: 6 }));
  const indices = { bufferView: gltf.view(new Uint16Array([1, 3])), componentType: 5123 };
  const sparse = { count: 2, indices, values: { bufferView: gltf.view(new Int16Array([9, 9, 9, 5, 5, 5])) } };
  const POSITION = gltf.accessor(new Int16Array(CUBE.positions.map((part) => part * 9000)), 3, {
    sparse,
    normalized: true,
  });
  gltf.mesh({ attributes: { POSITION }, indices: 1 });
  const attributes = {
    TRANSLATION: gltf.accessor(new Float32Array([0, 0, 0, 3, 0, 0]), 3),
    ROTATION: gltf.accessor(new Float32Array([0, 0, 0, 1, 0, 1, 0, 0]), 4),
    SCALE: gltf.accessor(new Float32Array([1, 1, 1, 1, -2, 1]), 3),
  };
  nodes[1].extensions = { EXT_mesh_gpu_instancing: { attributes } };
  return gltf;
}

function writtenLevel() {
  const point = (x, y) => ({ x, y });
  const flatShapes = [
    { type: 'polygon', points: [point(0, 0), point(2, 0), point(1, 0.5), point(1, 2)] },
    { type: 'circle', radius: 1 },
    { type: 'rectangle', halfWidth: 1, halfHeight: 2 },
  ];
  const colliders = [
    { shape: { type: 'mesh', ...CUBE }, scale: at(1, -2, 1), layer: 'players', data: { a: [1] } },
    { shape: { type: 'hull', positions: CUBE.positions }, rotation: { x: 0, y: 1, z: 0, w: 1 } },
    ...['capsule', 'cylinder'].map((type) => ({ shape: { type, radius: 1, halfHeight: 1 }, position: at(3) })),
  ];
  const entities = [
    solid('crate', at(0, 0, 9), box(), {
      body: 'rigid',
      tag: 'Crate',
      party: 'red',
      children: [{ colliders, active: false }],
    }),
    zone('switch', {
      kind: 'toggle',
      targets: ['crate', { name: 'pad', scope: 'plane' }],
      delay: 0.1,
      triggeringLayers: ['players', 3],
    }),
    zone('mat', { kind: 'door', portal: 'vault door', cooldown: 1 }),
    zone('lava', { kind: 'pulse', event: 'burn', interval: 0.5 }),
    zone('gate', { kind: 'teleport', target: 'crate', once: true }),
  ];
  return {
    version: 1,
    layers: { players: 1, walls: 2 },
    visitors: [{ tag: 'Player', layer: 'players' }],
    scopes: [
      { id: 'street', source: 'street.glb', entities },
      { id: 'vault', template: true, entities: [zone('trap', { kind: 'despawn' })] },
      {
        id: 'plane',
        dimensions: 2,
        entities: [{ name: 'pad', rotation: 1, colliders: flatShapes.map((shape) => ({ shape })) }],
      },
    ],
    portals: [
      doorway('vault door', 'street', [{ far: { scope: 'vault' } }]),
      {
        near: { scope: 'plane' },
        halfWidth: 1,
        links: [{ far: { scope: 'plane', position: point(4, 0) }, open: true }],
      },
    ],
  };
}

async function compressed(extension) {
  await MeshoptEncoder.ready;
  const encoders = { 'draco3d.encoder': await draco.createEncoderModule(), 'meshopt.encoder': MeshoptEncoder };
  const io = new NodeIO().registerExtensions([extension]).registerDependencies(encoders);
  const document = await io.readBinary(new Gltf().glb());
  document.createExtension(extension).setRequired(true);
  const { json, resources } = await io.writeJSON(document, { format: 'GLB' });
  return { json, binary: Buffer.from(Object.values(resources)[0]), pack: packGlb };
}

export async function makeSamples() {
  const gltf = authoredGltf();
  const town = JSON.parse(readFileSync('examples/town/town.level.json', 'utf8'));
  const samples = [
    ...[town, writtenLevel(), gltf.text()].map((json) => ({ json, pack: toBytes })),
    { json: { ...gltf.json, buffers: [{ byteLength: gltf.binary.length }] }, binary: gltf.binary, pack: packGlb },
    await compressed(KHRDracoMeshCompression),
    await compressed(EXTMeshoptCompression),
  ];
  return { samples, source: gltf.glb() };
}
