import { refuseDamaged } from '../findings.js';
import type { Place } from '../place.js';
import { type Accessor, COMPONENTS, toFloats } from './accessors.js';
import type { GltfFile } from './gltf-file.js';
import type { GltfAttributes } from './gltf-schemas.js';

/** Unpacks the triangles of a Draco primitive, and only the attributes that are `wanted`, in that order. */
export function decodeDraco(
  file: GltfFile,
  packed: { bufferView: number; attributes: GltfAttributes },
  wanted: readonly (readonly [name: keyof GltfAttributes, accessor: Accessor])[],
  place: Place,
): { attributes: Float32Array[]; indices: Uint32Array } {
  const { draco } = file.decoders;
  if (!draco) refuseDamaged(place, 'It uses Draco compression, which extensionsUsed does not list.');
  const { bytes } = file.bufferView(packed.bufferView, place);
  const [decoder, input, mesh] = [new draco.Decoder(), new draco.DecoderBuffer(), new draco.Mesh()];

  /** Has the decoder write into its own memory, and copies that out. */
  const extract = (byteLength: number, write: (pointer: number) => void): ArrayBuffer => {
    const pointer = draco._malloc(byteLength);
    write(pointer);
    const { buffer } = draco.HEAPU8.slice(pointer, pointer + byteLength);
    draco._free(pointer);
    return buffer;
  };

  try {
    input.Init(new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length), bytes.length);
    if (!decoder.DecodeBufferToMesh(input, mesh).ok()) refuseDamaged(place, 'Its Draco data cannot be unpacked.');
    file.budget.spend('vertices', mesh.num_points(), place);
    file.budget.spend('triangles', mesh.num_faces(), place);

    const attributes = wanted.map(([name, accessor]) => {
      const attribute = decoder.GetAttributeByUniqueId(mesh, packed.attributes[name] ?? -1);
      // A missing attribute comes as a wrapped null pointer, which the typings leave out.
      if ((attribute as { ptr?: number }).ptr === 0 || attribute.num_components() !== accessor.width) {
        refuseDamaged(place, `Its Draco data has no ${name === 'POSITION' ? 'positions' : name}.`);
      }
      const { Array: Components, draco: type } = COMPONENTS[accessor.componentType];
      const byteLength = accessor.width * mesh.num_points() * Components.BYTES_PER_ELEMENT;
      const stored = extract(byteLength, (pointer) =>
        decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, draco[type], byteLength, pointer),
      );
      return toFloats(new Components(stored), accessor);
    });
    const indexBytes = 3 * mesh.num_faces() * Uint32Array.BYTES_PER_ELEMENT;
    const indices = extract(indexBytes, (pointer) => decoder.GetTrianglesUInt32Array(mesh, indexBytes, pointer));
    return { attributes, indices: new Uint32Array(indices) };
  } finally {
    for (const object of [mesh, input, decoder]) draco.destroy(object);
  }
}
