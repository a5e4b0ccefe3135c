import { refuseDamaged } from '../findings.js';
import type { Place } from '../place.js';
import type { GltfFile } from './gltf-file.js';
import { accessorSchema, type GltfAccessor } from './gltf-schemas.js';

/** By glTF component type: its array, its name in Draco, and the stored value that stands for 1 when normalized. */
export const COMPONENTS = {
  5120: { Array: Int8Array, draco: 'DT_INT8', one: 127 },
  5121: { Array: Uint8Array, draco: 'DT_UINT8', one: 255 },
  5122: { Array: Int16Array, draco: 'DT_INT16', one: 32767 },
  5123: { Array: Uint16Array, draco: 'DT_UINT16', one: 65535 },
  5125: { Array: Uint32Array, draco: 'DT_UINT32', one: 4294967295 },
  5126: { Array: Float32Array, draco: 'DT_FLOAT32', one: 1 },
} as const;

const WIDTHS = { SCALAR: 1, VEC3: 3, VEC4: 4, MAT4: 16 };

export type ComponentArray =
  Int8Array | Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array | Float32Array;

/** An accessor whose `count` can be weighed against the limits before anything is read. */
export interface Accessor extends GltfAccessor {
  /** Components per element. */
  width: number;
  place: Place;
}

export function openAccessor(file: GltfFile, index: number, type: keyof typeof WIDTHS, from: Place): Accessor {
  const [accessor, place] = file.item('accessors', index, accessorSchema, from);
  if (accessor.type !== type) refuseDamaged(place, `Its type must be ${type} for what ${from.path} uses it for.`);
  return { ...accessor, width: WIDTHS[type], place };
}

/** The accessor's components as they are stored, tightly packed. */
export function readComponents(file: GltfFile, accessor: Accessor): ComponentArray {
  const components = readDense(file, accessor);
  const { sparse, width, place } = accessor;
  if (!sparse) return components;
  const indices = readDense(file, { ...accessor, ...sparse.indices, count: sparse.count, width: 1 });
  const values = readDense(file, { ...accessor, ...sparse.values, count: sparse.count });
  for (let item = 0; item < sparse.count; item++) {
    if (indices[item] >= accessor.count) refuseDamaged(place, 'A sparse index is out of range.');
    for (let part = 0; part < width; part++) components[indices[item] * width + part] = values[item * width + part];
  }
  return components;
}

function readDense(file: GltfFile, accessor: Accessor): ComponentArray {
  const { bufferView, byteOffset, count, width, place } = accessor;
  const { Array: Components } = COMPONENTS[accessor.componentType];
  if (bufferView === undefined || count === 0) return new Components(count * width);

  const view = file.bufferView(bufferView, place);
  const stride = view.byteStride ? view.byteStride / Components.BYTES_PER_ELEMENT : width;
  if (!Number.isInteger(stride) || stride < width) refuseDamaged(place, 'Its byte stride does not fit its type.');
  const end = byteOffset + ((count - 1) * stride + width) * Components.BYTES_PER_ELEMENT;
  if (end > view.bytes.length) refuseDamaged(place, `It reaches past the end of bufferViews[${bufferView}].`);
  // One block copy aligns the data, and lets go of the rest of the file, which is mostly textures.
  const stored = new Components(new Uint8Array(view.bytes.subarray(byteOffset, end)).buffer);
  if (stride === width) return stored;

  const packed = new Components(count * width);
  for (let element = 0; element < count; element++) {
    for (let part = 0; part < width; part++) packed[element * width + part] = stored[element * stride + part];
  }
  return packed;
}

/** The numbers that an accessor stands for. */
export function readFloats(file: GltfFile, accessor: Accessor): Float32Array {
  return toFloats(readComponents(file, accessor), accessor);
}

export function requireFinite(floats: Float32Array, place: Place): Float32Array {
  let sum = 0;
  // Doubles cannot overflow on a sum of floats, so one test covers every component.
  for (let index = 0; index < floats.length; index++) sum += floats[index];
  if (!Number.isFinite(sum)) refuseDamaged(place, 'It holds a number that is NaN or infinite.');
  return floats;
}

/** The numbers that stored components stand for. Floats are returned as they are. */
export function toFloats(components: ComponentArray, accessor: Accessor): Float32Array {
  if (components instanceof Float32Array) return requireFinite(components, accessor.place);
  const floats = new Float32Array(components);
  if (accessor.normalized) {
    const { one } = COMPONENTS[accessor.componentType];
    for (let index = 0; index < floats.length; index++) floats[index] = Math.max(floats[index] / one, -1);
  }
  return floats;
}
