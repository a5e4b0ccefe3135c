// Bends a skinned mesh to the pose that its joints were exported in, as three.js draws it.
import { mat3, mat4, type ReadonlyMat4, vec3 } from 'gl-matrix';
import { refuseDamaged } from '../findings.js';
import type { Place } from '../place.js';
import { IDENTITY, relativeTo, type Transform } from '../transform.js';
import { openAccessor, readFloats, requireFinite } from './accessors.js';
import type { GltfFile } from './gltf-file.js';
import { skinSchema } from './gltf-schemas.js';
import type { SceneNode } from './node-tree.js';

/** The matrices that take a skinned node's vertices into the space of its entity, scale included. */
export interface Skin {
  node: number;
  joints: ReadonlyMat4[];
  /** For a primitive that names no joints. */
  unbound: ReadonlyMat4;
}

/** Four joints for each vertex, and the weight of each. */
export interface Influences {
  joints: Float32Array;
  weights: Float32Array;
}

function toMatrix({ position, rotation, stretch }: Transform): ReadonlyMat4 {
  const m = mat3.multiply([], mat3.fromQuat([], rotation), stretch);
  return [m[0], m[1], m[2], 0, m[3], m[4], m[5], 0, m[6], m[7], m[8], 0, position[0], position[1], position[2], 1];
}

/** A node's skin, if it has one. Instances are drawn without it. */
export function readSkin(file: GltfFile, node: SceneNode): Skin | undefined {
  const { index, gltf, world, local, locate } = node;
  if (gltf.skin === undefined || gltf.extensions?.EXT_mesh_gpu_instancing) return undefined;
  const skinIndex = gltf.skin;
  return file.once(`skin of ${index}`, () => {
    const [skin, place] = file.once(`skin ${skinIndex}`, () => file.item('skins', skinIndex, skinSchema, node.place));
    // A matrix takes about as much memory as this many vertices.
    file.budget.spend('vertices', 16 * skin.joints.length, place);
    const binds = readInverseBinds(file, skin.inverseBindMatrices, skin.joints.length, place);
    const joints = skin.joints.map((joint, at) => {
      if (!(joint in file.root.nodes)) refuseDamaged(place, `It refers to nodes[${joint}], which does not exist.`);
      const placed = locate(joint);
      const matrix = toMatrix({ ...relativeTo(world, placed.world), stretch: placed.local.stretch });
      return binds ? mat4.multiply([], matrix, binds.subarray(16 * at, 16 * at + 16)) : matrix;
    });
    return { node: index, joints, unbound: toMatrix({ ...IDENTITY, stretch: local.stretch }) };
  });
}

function readInverseBinds(file: GltfFile, index: number | undefined, count: number, place: Place) {
  if (index === undefined) return undefined;
  const accessor = openAccessor(file, index, 'MAT4', place);
  if (accessor.count < count) refuseDamaged(place, 'It has fewer inverse bind matrices than joints.');
  file.budget.spend('vertices', 16 * (accessor.count - count), place);
  return readFloats(file, accessor);
}

/** A primitive's vertices where its joints put them. */
export function bend(positions: Float32Array, influences: Influences | undefined, skin: Skin, place: Place) {
  const bent = new Float32Array(positions.length);
  const [vertex, moved, sum]: vec3[] = [[], [], []];
  for (let at = 0; at < positions.length / 3; at++) {
    vec3.set(vertex, positions[3 * at], positions[3 * at + 1], positions[3 * at + 2]);
    if (influences) {
      const { joints, weights } = influences;
      let total = 0;
      for (let slot = 4 * at; slot < 4 * at + 4; slot++) total += Math.abs(weights[slot]);
      vec3.zero(sum);
      for (let slot = 4 * at; slot < 4 * at + 4; slot++) {
        // A vertex with no weight at all follows its first joint.
        const share = total > 0 ? weights[slot] / total : +(slot === 4 * at);
        if (share === 0) continue;
        const matrix = skin.joints[joints[slot]];
        if (!matrix) refuseDamaged(place, `It uses joint ${joints[slot]}, which its skin does not have.`);
        vec3.scaleAndAdd(sum, sum, vec3.transformMat4(moved, vertex, matrix), share);
      }
    } else vec3.transformMat4(sum, vertex, skin.unbound);
    bent.set(sum, 3 * at);
  }
  return requireFinite(bent, place);
}
