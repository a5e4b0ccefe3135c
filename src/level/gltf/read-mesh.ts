import { refuseDamaged } from '../findings.js';
import { type Place, within } from '../place.js';
import { type ComponentArray, openAccessor, readComponents, toFloats } from './accessors.js';
import { decodeDraco } from './decode-draco.js';
import type { GltfFile } from './gltf-file.js';
import { DRACO, type GltfPrimitive, meshSchema } from './gltf-schemas.js';
import { morph } from './morph.js';

/** The primitive modes that have triangles. Points and lines come before them. */
const TRIANGLES = 4;
const STRIP = 5;
const FAN = 6;

interface Triangles {
  positions: Float32Array;
  indices: ComponentArray;
}

/** All the triangles of a glTF mesh. */
export interface MeshShape extends Triangles {
  type: 'mesh';
}

/** Reads a mesh once for the file and for each node's own morph weights. Gives `undefined` if it has no triangles. */
export function readMesh(file: GltfFile, index: number, from: Place, nodeWeights?: number[]): MeshShape | undefined {
  return file.once(`mesh ${index} ${nodeWeights}`, () => {
    const [mesh, place] = file.once(`mesh ${index}`, () => file.item('meshes', index, meshSchema, from));
    const { primitives } = mesh;
    const weights = nodeWeights ?? mesh.weights;
    // Meshes that differ only in their materials are one shape.
    const key = JSON.stringify([primitives, weights.some(Boolean) && weights]);
    // Each node with weights of its own has the whole mesh read again, as if the file repeated it.
    if (nodeWeights) file.budget.spend('jsonBytes', key.length, place);
    return file.once(key, (): MeshShape | undefined => {
      const parts = primitives
        .flatMap((primitive, part) => {
          const at = within(place, 'primitives', part);
          const read = readPrimitive(file, primitive, at);
          return read ? { ...read, positions: morph(file, read.positions, primitive, weights, at) } : [];
        })
        .filter(({ indices }) => indices.length > 0);
      if (parts.length === 0) return undefined;
      return { type: 'mesh', ...merge(parts) };
    });
  });
}

function readPrimitive(file: GltfFile, primitive: GltfPrimitive, place: Place): Triangles | undefined {
  const { mode = TRIANGLES, attributes, extensions } = primitive;
  if (mode < TRIANGLES || attributes.POSITION === undefined) return undefined;
  const vertices = openAccessor(file, attributes.POSITION, 'VEC3', place);
  if (extensions?.[DRACO]) return decodeDraco(file, extensions[DRACO], vertices, place);

  const corners = primitive.indices === undefined ? undefined : openAccessor(file, primitive.indices, 'SCALAR', place);
  const cornerCount = (corners ?? vertices).count;
  const triangleCount = mode === TRIANGLES ? Math.floor(cornerCount / 3) : Math.max(cornerCount - 2, 0);
  file.budget.spend('triangles', triangleCount, place);
  const positions = file.once(`positions ${attributes.POSITION}`, () => {
    file.budget.spend('vertices', vertices.count, place);
    return toFloats(readComponents(file, vertices), vertices);
  });

  const order = corners ? readComponents(file, corners) : countUpTo(cornerCount);
  if (order instanceof Float32Array) refuseDamaged(place, 'Its indices are not whole numbers.');
  for (let corner = 0; corner < cornerCount; corner++) {
    if (order[corner] < 0 || order[corner] >= vertices.count) {
      refuseDamaged(place, `It uses vertex ${order[corner]}, but has only ${vertices.count} vertices.`);
    }
  }
  const indices = mode === TRIANGLES ? order.subarray(0, 3 * triangleCount) : unroll(order, mode, triangleCount);
  return { positions, indices };
}

function countUpTo(count: number): Uint32Array {
  const numbers = new Uint32Array(count);
  for (let index = 0; index < count; index++) numbers[index] = index;
  return numbers;
}

/** Lists the triangles of a strip or a fan, all wound the same way. */
function unroll(order: ComponentArray, mode: number, triangleCount: number): Uint32Array {
  const indices = new Uint32Array(3 * triangleCount);
  for (let triangle = 0; triangle < triangleCount; triangle++) {
    const swap = mode === STRIP ? triangle % 2 : 0;
    indices[3 * triangle] = order[mode === FAN ? 0 : triangle];
    indices[3 * triangle + 1] = order[triangle + 1 + swap];
    indices[3 * triangle + 2] = order[triangle + 2 - swap];
  }
  return indices;
}

/** One tree over a whole mesh is faster to query than one for each material's overlapping part. */
function merge(parts: Triangles[]): Triangles {
  const starts = new Map<Float32Array, number>();
  let positionCount = 0;
  for (const { positions } of parts) {
    if (starts.has(positions)) continue;
    starts.set(positions, positionCount);
    positionCount += positions.length;
  }
  const cornerCount = parts.reduce((count, part) => count + part.indices.length, 0);
  if (3 * cornerCount < positionCount) return copyCorners(parts, cornerCount);
  if (parts.length === 1) return parts[0];

  const positions = starts.size === 1 ? parts[0].positions : new Float32Array(positionCount);
  if (starts.size > 1) for (const [part, start] of starts) positions.set(part, start);

  const indices = new Uint32Array(cornerCount);
  let written = 0;
  for (const part of parts) {
    const firstVertex = (starts.get(part.positions) ?? 0) / 3;
    for (let corner = 0; corner < part.indices.length; corner++)
      indices[written++] = firstVertex + part.indices[corner];
  }
  return { positions, indices };
}

/** Many small meshes may draw on one long list of vertices, and each must cost only what it uses of it. */
function copyCorners(parts: Triangles[], cornerCount: number): Triangles {
  const positions = new Float32Array(3 * cornerCount);
  let written = 0;
  for (const part of parts) {
    for (const vertex of part.indices) {
      for (let axis = 0; axis < 3; axis++) positions[written++] = part.positions[3 * vertex + axis];
    }
  }
  return { positions, indices: countUpTo(cornerCount) };
}
