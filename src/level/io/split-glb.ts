import { refuse, refuseDamaged } from '../findings.js';
import type { Place } from '../place.js';
import { counted } from '../printable.js';

const MAGIC = [...'glTF'].map((letter) => letter.charCodeAt(0));
const VERSION_OFFSET = 4;
const LENGTH_OFFSET = 8;
const HEADER_BYTES = 12;
const CHUNK_TYPE_OFFSET = 4;
const CHUNK_HEADER_BYTES = 8;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;

export function isGlb(bytes: Uint8Array): boolean {
  return MAGIC.every((byte, index) => bytes[index] === byte);
}

/** Finds the two chunks of a binary glTF file, without copying them. */
export function splitGlb(bytes: Uint8Array, place: Place): { json: Uint8Array; binary?: Uint8Array } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const need = (length: number) => {
    if (length <= bytes.length) return;
    refuseDamaged(
      place,
      `The file is cut off: it has ${counted(bytes.length, 'byte')} and needs ${counted(length, 'byte')}.`,
    );
  };
  need(HEADER_BYTES);
  const version = view.getUint32(VERSION_OFFSET, true);
  if (version !== 2) refuse('unknown-version', place, `Unknown glTF version ${version}.`, 'Export it as glTF 2.0.');
  const length = view.getUint32(LENGTH_OFFSET, true);
  need(length);

  const chunkAt = (offset: number) => {
    const start = offset + CHUNK_HEADER_BYTES;
    need(start);
    const end = start + view.getUint32(offset, true);
    need(end);
    return { type: view.getUint32(offset + CHUNK_TYPE_OFFSET, true), content: bytes.subarray(start, end), end };
  };
  const first = chunkAt(HEADER_BYTES);
  if (first.type !== JSON_CHUNK) refuseDamaged(place, 'The file does not start with a JSON chunk.');
  const second = first.end < length ? chunkAt(first.end) : undefined;
  return { json: first.content, binary: second?.type === BINARY_CHUNK ? second.content : undefined };
}
