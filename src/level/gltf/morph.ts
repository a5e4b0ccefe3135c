import { refuseDamaged } from '../findings.js';
import type { Place } from '../place.js';
import { openAccessor, readFloats } from './accessors.js';
import type { GltfFile } from './gltf-file.js';
import type { GltfPrimitive } from './gltf-schemas.js';

/** A primitive's vertices as its morph targets shape them at these weights. If they do not, it is `positions` itself. */
export function morph(
  file: GltfFile,
  positions: Float32Array,
  { targets = [] }: GltfPrimitive,
  weights: readonly number[],
  place: Place,
): Float32Array {
  let morphed = positions;
  targets.forEach(({ POSITION }, target) => {
    if (POSITION === undefined || !weights[target]) return;
    const accessor = openAccessor(file, POSITION, 'VEC3', place);
    if (3 * accessor.count !== positions.length) refuseDamaged(place, 'A morph target has another number of vertices.');
    file.budget.spend('vertices', accessor.count, place);
    const offsets = readFloats(file, accessor);
    morphed = morphed.map((value, i) => value + weights[target] * offsets[i]);
  });
  return morphed;
}
