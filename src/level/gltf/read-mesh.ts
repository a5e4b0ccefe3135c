import { refuseDamaged } from '../findings.js';
import { type Place, within } from '../place.js';
import { type Accessor, type ComponentArray, openAccessor, readComponents, readFloats } from './accessors.js';
import { decodeDraco } from './decode-draco.js';
import type { GltfFile } from './gltf-file.js';
import { DRACO, type GltfPrimitive, meshSchema } from './gltf-schemas.js';
import { morph } from './morph.js';
import { bend, type Influences, type Skin } from './skin.js';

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

/**
 * Reads a mesh once for the file, and once for each node's own morph weights or skin. Gives `undefined` if it has no
 * triangles.
 */
export function readMesh(
  file: GltfFile,
  index: number,
  from: Place,
  nodeWeights?: number[],
  skin?: Skin,
): MeshShape | undefined {
  return file.once(`mesh ${index} ${nodeWeights} ${skin?.node}`, () => {
    const [mesh, place] = file.once(`mesh ${index}`, () => file.item('meshes', index, meshSchema, from));
    const { primitives } = mesh;
    const weights = nodeWeights ?? mesh.weights;
    // Meshes that differ only in their materials are one shape.
    const key = JSON.stringify([primitives, weights.some(Boolean) && weights, skin?.node]);
    // Each node with weights or a skin of its own has the whole mesh read again, as if the file repeated it.
    if (nodeWeights || skin) file.budget.spend('jsonBytes', key.length, place);
    return file.once(key, (): MeshShape | undefined => {
      const parts = primitives
        .flatMap((primitive, part) => {
          const at = within(place, 'primitives', part);
          const read = readPrimitive(file, primitive, skin !== undefined, at);
          if (!read) return [];
          const positions = morph(file, read.positions, primitive, weights, at);
          if (skin) file.budget.spend('vertices', positions.length / 3, at);
          return { indices: read.indices, positions: skin ? bend(positions, read.influences, skin, at) : positions };
        })
        .filter(({ indices }) => indices.length > 0);
      if (parts.length === 0) return undefined;
      return { type: 'mesh', ...merge(parts) };
    });
  });
}

function readPrimitive(
  file: GltfFile,
  primitive: GltfPrimitive,
  isSkinned: boolean,
  place: Place,
): (Triangles & { influences?: Influences }) | undefined {
  const { mode = TRIANGLES, attributes, extensions } = primitive;
  if (mode < TRIANGLES || attributes.POSITION === undefined) return undefined;
  const vertices = openAccessor(file, attributes.POSITION, 'VEC3', place);
  const bindings = isSkinned ? openBindings(file, primitive, vertices, place) : [];
  if (extensions?.[DRACO]) {
    const decoded = decodeDraco(file, extensions[DRACO], [['POSITION', vertices], ...bindings], place);
    const [positions, joints, weights] = decoded.attributes;
    return { positions, indices: decoded.indices, influences: joints && { joints, weights } };
  }

  const corners = primitive.indices === undefined ? undefined : openAccessor(file, primitive.indices, 'SCALAR', place);
  const cornerCount = (corners ?? vertices).count;
  const triangleCount = mode === TRIANGLES ? Math.floor(cornerCount / 3) : Math.max(cornerCount - 2, 0);
  file.budget.spend('triangles', triangleCount, place);
  const positions = file.once(`positions ${attributes.POSITION}`, () => {
    file.budget.spend('vertices', vertices.count, place);
    return readFloats(file, vertices);
  });

  const order = corners ? readComponents(file, corners) : countUpTo(cornerCount);
  if (order instanceof Float32Array) refuseDamaged(place, 'Its indices are not whole numbers.');
  for (let corner = 0; corner < cornerCount; corner++) {
    if (order[corner] < 0 || order[corner] >= vertices.count) {
      refuseDamaged(place, `It uses vertex ${order[corner]}, but has only ${vertices.count} vertices.`);
    }
  }
  const indices = mode === TRIANGLES ? order.subarray(0, 3 * triangleCount) : unroll(order, mode, triangleCount);
  const [joints, weights] = bindings.map(([, accessor]) => readFloats(file, accessor));
  return { positions, indices, influences: joints && { joints, weights } };
}

/** The attributes that bind a primitive to joints: both, or none. */
function openBindings(file: GltfFile, { attributes }: GltfPrimitive, vertices: Accessor, place: Place) {
  const { JOINTS_0, WEIGHTS_0 } = attributes;
  if (JOINTS_0 === undefined || WEIGHTS_0 === undefined) return [];
  const [joints, weights] = [JOINTS_0, WEIGHTS_0].map((index) => openAccessor(file, index, 'VEC4', place));
  if (joints.count !== vertices.count || weights.count !== vertices.count)
    refuseDamaged(place, 'Its joints or weights are for another number of vertices.');
  return [['JOINTS_0', joints] as const, ['WEIGHTS_0', weights] as const];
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
