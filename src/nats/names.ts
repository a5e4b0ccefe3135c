import { createHash } from 'node:crypto';

/** A subject has to fit a protocol line of 4 kB, and the server keeps every stored one in memory. */
const MAX_TOKEN_LENGTH = 200;
const DIGEST_MARK = '=';
const EMPTY_TOKEN = '_';
const LENGTH_BYTES = 4;

// UTF-8 would make all lone surrogates alike.
const digestOf = (name: string): string => createHash('sha256').update(name, 'utf16le').digest('hex');

/** One subject token that stands for this text and no other: the text escaped or, if that is long, its digest. */
export function tokenOf(name: string): string {
  const escaped = name
    .slice(0, MAX_TOKEN_LENGTH + 1)
    .replace(/[^A-Za-z0-9-]/g, (unit) => `_${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return escaped.length > MAX_TOKEN_LENGTH ? DIGEST_MARK + digestOf(name) : escaped || EMPTY_TOKEN;
}

/** The text that a token stands for, or `null` if it is a digest. */
export function nameOf(token: string): string | null {
  if (token.startsWith(DIGEST_MARK)) return null;
  if (token === EMPTY_TOKEN) return '';
  return token.replace(/_(.{4})/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
}

/** What a game's streams and subjects start with. Streams are folders on the server, where case may not count. */
export function prefixOf(namespace: string): string {
  return `${namespace.slice(0, 24).replace(/[^A-Za-z0-9]/g, '-')}_${digestOf(namespace).slice(0, 20)}`;
}

/** The bytes to store for a value. They start with its name if the token cannot give that back. */
export function pack(name: string, value: Uint8Array): Uint8Array {
  if (!tokenOf(name).startsWith(DIGEST_MARK)) return value;
  const label = Buffer.alloc(LENGTH_BYTES + 2 * name.length);
  label.writeUInt32LE(label.length);
  label.write(name, LENGTH_BYTES, 'utf16le');
  return Buffer.concat([label, value]);
}

/** Undoes `pack`. The value is a copy, so that keeping it does not keep a whole socket read. */
export function unpack(token: string, stored: Uint8Array): { name: string; value: Uint8Array } {
  const name = nameOf(token);
  if (name !== null) return { name, value: new Uint8Array(stored) };
  const bytes = Buffer.from(stored.buffer, stored.byteOffset, stored.length);
  const end = bytes.readUInt32LE();
  return { name: bytes.toString('utf16le', LENGTH_BYTES, end), value: new Uint8Array(bytes.subarray(end)) };
}
