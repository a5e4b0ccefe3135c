import type { ReadonlyMat3 } from 'gl-matrix';
import { refuseDamaged } from '../findings.js';
import type { Place } from '../place.js';
import { childTransform, type Transform } from '../transform.js';
import { type Accessor, openAccessor, readFloats } from './accessors.js';
import type { GltfFile } from './gltf-file.js';

const ATTRIBUTES = [
  ['TRANSLATION', 'VEC3'],
  ['ROTATION', 'VEC4'],
  ['SCALE', 'VEC3'],
] as const;

/**
 * Counts the copies of a node's mesh under EXT_mesh_gpu_instancing against the limits. Gives a function that reads
 * them, in the space of the node's entity.
 */
export function openInstances(
  file: GltfFile,
  attributes: Record<string, number>,
  nodeStretch: ReadonlyMat3,
  place: Place,
): () => Transform[] {
  const accessors = ATTRIBUTES.map(([name, type]) =>
    name in attributes ? openAccessor(file, attributes[name], type, place) : undefined,
  );
  const counts = new Set(accessors.flatMap((accessor) => accessor?.count ?? []));
  if (counts.size > 1) refuseDamaged(place, 'Its instance attributes differ in length.');
  const [count = 1] = counts;
  file.budget.spend('colliders', count, place);
  return () => readInstances(file, accessors, count, nodeStretch, place);
}

function readInstances(
  file: GltfFile,
  accessors: (Accessor | undefined)[],
  count: number,
  nodeStretch: ReadonlyMat3,
  place: Place,
): Transform[] {
  const [translationAt, rotationAt, scaleAt] = accessors.map((accessor) => {
    if (!accessor) return undefined;
    const floats = readFloats(file, accessor);
    return (instance: number) => [...floats.subarray(instance * accessor.width, (instance + 1) * accessor.width)];
  });
  return Array.from({ length: count }, (_, instance) => {
    const rotation = rotationAt?.(instance);
    if (rotation?.every((part) => part === 0))
      refuseDamaged(place, `Instance ${instance} has a rotation of all zeros.`);
    return childTransform(nodeStretch, {
      translation: translationAt?.(instance),
      rotation,
      scale: scaleAt?.(instance),
    });
  });
}
