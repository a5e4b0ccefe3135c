// Reads a glTF file's triangles with glTF-Transform, so that the peers' input owes nothing to portalcast.
import { Logger, NodeIO, Primitive } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptDecoder } from 'meshoptimizer/decoder';
import { Matrix4, Quaternion, Vector3 } from 'three';
import { list } from './random.mjs';

const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;

await MeshoptDecoder.ready;
const io = new NodeIO()
  .setLogger(new Logger(Logger.Verbosity.ERROR))
  .setStrictResources(false)
  .registerExtensions(ALL_EXTENSIONS)
  .registerDependencies({ 'draco3d.decoder': await draco.createDecoderModule(), 'meshopt.decoder': MeshoptDecoder });

function readPositions(accessor) {
  if (accessor.getArray() instanceof Float32Array) return accessor.getArray();
  const positions = new Float32Array(3 * accessor.getCount());
  const element = [];
  for (let vertex = 0; vertex < accessor.getCount(); vertex++) {
    positions.set(accessor.getElement(vertex, element), 3 * vertex);
  }
  return positions;
}

function readPrimitive(primitive) {
  const mode = primitive.getMode();
  const accessor = primitive.getAttribute('POSITION');
  if (!accessor || ![TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN].includes(mode)) return [];
  const positions = readPositions(accessor);
  const order = primitive.getIndices()?.getArray() ?? new Uint32Array(accessor.getCount()).map((_, index) => index);
  if (mode === TRIANGLES) return { positions, indices: order };
  const corners = list(order.length - 2, (n) =>
    mode === TRIANGLE_FAN ? [0, n + 1, n + 2] : [n, n + 1 + (n % 2), n + 2 - (n % 2)],
  );
  return { positions, indices: Uint32Array.from(corners.flat(), (corner) => order[corner]) };
}

function placementsOf(node) {
  const matrix = new Matrix4().fromArray(node.getWorldMatrix());
  const instances = node.getExtension('EXT_mesh_gpu_instancing');
  if (!instances) return [matrix];
  return list(instances.listAttributes()[0].getCount(), (index) => {
    const read = (name, value) =>
      value.fromArray(instances.getAttribute(name)?.getElement(index, []) ?? value.toArray());
    return new Matrix4()
      .compose(
        read('TRANSLATION', new Vector3()),
        read('ROTATION', new Quaternion()),
        read('SCALE', new Vector3(1, 1, 1)),
      )
      .premultiply(matrix);
  });
}

/** Every placed primitive as `{ mesh, matrix }`. Parts that repeat a primitive share its `mesh`. */
export async function readParts(path) {
  const root = (await io.read(path)).getRoot();
  const meshes = new Map(root.listMeshes().map((mesh) => [mesh, mesh.listPrimitives().flatMap(readPrimitive)]));
  const parts = [];
  (root.getDefaultScene() ?? root.listScenes()[0]).traverse((node) => {
    for (const mesh of meshes.get(node.getMesh()) ?? []) {
      for (const matrix of placementsOf(node)) parts.push({ mesh, matrix });
    }
  });
  return parts;
}
