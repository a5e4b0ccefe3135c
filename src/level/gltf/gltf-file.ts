import type * as z from 'zod';
import { messageOf } from '../../math/thrown.js';
import { refuse, refuseDamaged } from '../findings.js';
import { resolveUri } from '../io/location.js';
import type { OpenDocument } from '../io/open-document.js';
import { readOrRefuse } from '../io/read-bytes.js';
import { readReference } from '../io/read-reference.js';
import type { Budget } from '../limits.js';
import type { Load } from '../load.js';
import { type Place, within } from '../place.js';
import { counted, quote } from '../printable.js';
import { validate } from '../schema/validate.js';
import { type Decoders, loadDecoders } from './decoders.js';
import { assetSchema, bufferSchema, bufferViewSchema, type GltfRoot, MESHOPT, rootSchema } from './gltf-schemas.js';
import { reportExtensions } from './report-extensions.js';

type ListName = 'scenes' | 'nodes' | 'meshes' | 'skins' | 'accessors' | 'bufferViews' | 'buffers';

/** The bytes of a buffer view, unpacked. */
interface BufferView {
  bytes: Uint8Array;
  byteStride?: number;
}

/**
 * A glTF file with its buffers in memory. Its items are validated and unpacked when they are first asked for, so
 * textures, normals and meshes that do not collide cost nothing.
 */
export class GltfFile {
  readonly place: Place;
  readonly root: GltfRoot;
  readonly budget: Budget;
  decoders: Decoders = {};
  private readonly buffers: (Uint8Array | undefined)[] = [];
  private readonly remembered = new Map<string, unknown>();

  private constructor({ json, place }: OpenDocument, budget: Budget) {
    const { version } = validate(assetSchema, json.asset, within(place, 'asset'));
    if (!version.startsWith('2.')) {
      refuse('unknown-version', place, `Unknown glTF version ${quote(version)}.`, 'Export it as glTF 2.0.');
    }
    this.place = place;
    this.root = validate(rootSchema, json, place);
    this.budget = budget;
  }

  static async open(document: OpenDocument, load: Load): Promise<GltfFile> {
    const file = new GltfFile(document, load.budget);
    const { extensionsUsed, extensionsRequired, extensions = {}, nodes, buffers } = file.root;
    load.budget.check('entities', nodes.length, within(file.place, 'nodes'));
    const names = new Set([...extensionsUsed, ...extensionsRequired, ...Object.keys(extensions)]);
    reportExtensions(names, extensionsRequired, file.place, load.report);
    for (const index of buffers.keys()) file.buffers.push(await file.readBuffer(index, document, load));
    file.decoders = await loadDecoders(names, file.place, load.options);
    return file;
  }

  /** An item of one of the file's lists, and its place. `from` is the place that refers to it. */
  item<T>(list: ListName, index: number, schema: z.ZodType<T>, from: Place): [item: T, place: Place] {
    if (!(index in this.root[list])) refuseDamaged(from, `It refers to ${list}[${index}], which does not exist.`);
    const place = within(this.place, list, index);
    return [validate(schema, this.root[list][index], place), place];
  }

  /** Makes something once for the file, so that all who ask by this key share it, or share its refusal. */
  once<T>(key: string, make: () => T): T {
    if (!this.remembered.has(key)) {
      try {
        this.remembered.set(key, make());
      } catch (thrown) {
        this.remembered.set(key, thrown);
      }
    }
    const made = this.remembered.get(key);
    if (made instanceof Error) throw made;
    return made as T;
  }

  bufferView(index: number, from: Place): BufferView {
    return this.once(`view ${index}`, () => {
      const [view, place] = this.item('bufferViews', index, bufferViewSchema, from);
      const packed = view.extensions?.[MESHOPT[0]] ?? view.extensions?.[MESHOPT[1]];
      if (!packed) return { bytes: this.byteRange(view, place), byteStride: view.byteStride };

      const { meshopt } = this.decoders;
      if (!meshopt) refuseDamaged(place, 'It uses meshopt compression, which extensionsUsed does not list.');
      const source = this.byteRange(packed, place);
      this.budget.spend('bytes', packed.count * packed.byteStride, place);
      const bytes = new Uint8Array(packed.count * packed.byteStride);
      try {
        meshopt.decodeGltfBuffer(bytes, packed.count, packed.byteStride, source, packed.mode, packed.filter);
      } catch (thrown) {
        refuseDamaged(place, `Its meshopt data cannot be unpacked: ${messageOf(thrown)}.`);
      }
      return { bytes, byteStride: view.byteStride };
    });
  }

  private byteRange(range: { buffer: number; byteOffset: number; byteLength: number }, place: Place): Uint8Array {
    const buffer = this.buffers[range.buffer];
    if (!buffer) refuseDamaged(place, `It refers to buffers[${range.buffer}], which has no data.`);
    const end = range.byteOffset + range.byteLength;
    if (end > buffer.length) refuseDamaged(place, `It reaches past the end of buffers[${range.buffer}].`);
    return buffer.subarray(range.byteOffset, end);
  }

  private async readBuffer(index: number, document: OpenDocument, load: Load): Promise<Uint8Array | undefined> {
    const [{ uri, byteLength, extensions }, place] = this.item('buffers', index, bufferSchema, this.place);
    if (MESHOPT.some((name) => extensions?.[name]?.fallback)) return undefined;
    const name = uri === undefined || /^data:/i.test(uri) ? undefined : uri;
    const { location } = document;
    const read = async () => {
      if (name !== undefined) return (await readReference(resolveUri(name, location), location, load)).bytes;
      if (uri !== undefined) return decodeDataUri(uri);
      return index === 0 ? document.binary : undefined;
    };
    const bytes = await readOrRefuse(read, place, name);
    if (bytes && bytes.length < byteLength) {
      const sizes = `it has ${counted(bytes.length, 'byte')} and needs ${counted(byteLength, 'byte')}`;
      refuseDamaged(place, `${name === undefined ? 'The buffer' : quote(name)} is cut off: ${sizes}.`);
    }
    return bytes;
  }
}

/** `fetch` would do, but it is slow on long data URIs and a page's content security policy may forbid it. */
function decodeDataUri(uri: string): Uint8Array {
  const characters = atob(uri.slice(uri.indexOf(',') + 1));
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}
