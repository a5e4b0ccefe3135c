// Triangle meshes, as `{ positions, indices }`.
import { Vector3 } from 'three';
import { UPRIGHT, vector } from './random.mjs';

/** The colliders of a scene that is one mesh. */
export function meshColliders({ positions, indices }) {
  return [{ shape: { type: 'mesh', positions, indices }, position: vector(0, 0, 0), rotation: UPRIGHT }];
}

/** Joins parts, each `{ mesh, matrix }`, into one mesh in world space. Mirrored parts keep their fronts outside. */
export function mergeParts(parts) {
  const total = (array) => parts.reduce((sum, { mesh }) => sum + mesh[array].length, 0);
  const positions = new Float32Array(total('positions'));
  const indices = new Uint32Array(total('indices'));
  const vertex = new Vector3();
  let vertexCount = 0;
  let indexCount = 0;
  for (const { mesh, matrix } of parts) {
    const first = vertexCount;
    for (let offset = 0; offset < mesh.positions.length; offset += 3) {
      vertex
        .fromArray(mesh.positions, offset)
        .applyMatrix4(matrix)
        .toArray(positions, 3 * vertexCount++);
    }
    for (const index of matrix.determinant() < 0 ? mesh.indices.toReversed() : mesh.indices) {
      indices[indexCount++] = first + index;
    }
  }
  return { positions, indices };
}

/** The triangles of an indexed three.js geometry. */
export const meshOf = (geometry) => ({ positions: geometry.attributes.position.array, indices: geometry.index.array });
