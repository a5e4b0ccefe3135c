import { NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { Matrix4, Raycaster, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { expect, test } from 'vitest';
import { at, build, CUBE, Gltf, refusal, shoot } from './fixtures.js';

const UPPER_HALF = CUBE.positions.filter((_, i) => i % 3 === 1).map((y) => y > 0);

/** A cube whose top follows a turned joint, under an unevenly scaled rig. Its own node is somewhere else altogether. */
function bentCube({ rigName = 'rig', topJoint = 1 } = {}) {
  const nodes = [
    { mesh: 0, skin: 0, translation: [30, 0, 0], rotation: [0, 0.6, 0, 0.8], scale: [3, 3, 3] },
    { name: rigName, children: [2], translation: [0, 0, 6], scale: [2, 1.5, 1] },
    { children: [3], rotation: [0, 0.28, 0, 0.96] },
    { translation: [0, 1, 0], rotation: [0.28, 0, 0, 0.96] },
  ];
  const gltf = new Gltf(nodes);
  Object.assign(gltf.json.accessors[0], { min: [-1, -1, -1], max: [1, 1, 1] });
  const binds = [new Matrix4(), new Matrix4().makeTranslation(0, -0.5, 0)].flatMap(({ elements }) => elements);
  const inverseBindMatrices = gltf.accessor(new Float32Array(binds), 16, { type: 'MAT4' });
  gltf.json.skins = [{ joints: [2, 3], inverseBindMatrices }];
  Object.assign(gltf.json.meshes[0].primitives[0].attributes, {
    JOINTS_0: gltf.accessor(new Uint16Array(UPPER_HALF.flatMap(() => [0, topJoint, 0, 0])), 4),
    WEIGHTS_0: gltf.accessor(new Float32Array(UPPER_HALF.flatMap((up) => (up ? [0.25, 0.75, 0, 0] : [1, 0, 0, 0]))), 4),
  });
  return gltf.glb();
}

async function withDraco(bytes) {
  const io = new NodeIO()
    .registerExtensions(ALL_EXTENSIONS)
    .registerDependencies({ 'draco3d.encoder': await draco.createEncoderModule() });
  const document = await io.readBinary(new Uint8Array(bytes));
  document.createExtension(KHRDracoMeshCompression).setRequired(true);
  return io.writeBinary(document);
}

test.each([
  ['as it is', () => bentCube()],
  ['with its joints left out', () => bentCube({ rigName: 'rig-noimp' })],
  ['in Draco', () => withDraco(bentCube())],
])('a skinned mesh collides where three.js draws it: %s', async (_, make) => {
  const { scene } = await new GLTFLoader().parseAsync(new Uint8Array(bentCube()).buffer, '');
  scene.updateMatrixWorld();
  const world = await build(await make());
  for (const origin of [at(0.1, 0.2), at(-1, 1.5), at(1, -1)]) {
    const [drawn] = new Raycaster(new Vector3().copy(origin), new Vector3(0, 0, 1)).intersectObject(scene);
    expect(shoot(world, origin).distance).toBeCloseTo(drawn.distance, 2);
  }
});

test('a vertex bound to a joint that its skin lacks is refused', async () => {
  const [{ message }] = await refusal(build(bentCube({ topJoint: 7 })));
  expect(message).toContain('joint 7');
});
