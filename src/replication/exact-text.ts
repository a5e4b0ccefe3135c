// MessagePack's text is UTF-8, which turns any half of a surrogate pair into U+FFFD, and so could make two parties
// one. A value that holds such a half is packed again with its strings escaped, behind a mark.
import type { Packr } from 'msgpackr';
import { copyValue } from './copy-value.js';

/** No MessagePack value starts with this byte. */
const MARK = 0xc1;
const LONE_SURROGATE = /\p{Surrogate}/u;
const TO_ESCAPE = /[\\\p{Surrogate}]/gu;
const ESCAPED = /\\([0-9a-f]{4})/g;

const escapeUnit = (unit: string) => `\\${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
const unescapeUnit = (_: string, hex: string) => String.fromCharCode(parseInt(hex, 16));

function changeText(value: unknown, change: (text: string) => string): unknown {
  return copyValue(value, (leaf) => (typeof leaf === 'string' ? change(leaf) : leaf));
}

/** Looks for the UTF-8 of U+FFFD, which is much cheaper than looking through the value. */
function mayHaveLostText(bytes: Uint8Array): boolean {
  for (let at = bytes.indexOf(0xef); at >= 0; at = bytes.indexOf(0xef, at + 1))
    if (bytes[at + 1] === 0xbf && bytes[at + 2] === 0xbd) return true;
  return false;
}

export function packExactly(packr: Packr, value: unknown): Uint8Array {
  const plain = packr.pack(value);
  if (!mayHaveLostText(plain)) return plain;
  let hasLostText = false;
  const escaped = changeText(value, (text) => {
    hasLostText ||= LONE_SURROGATE.test(text);
    return text.replace(TO_ESCAPE, escapeUnit);
  });
  if (!hasLostText) return plain;
  const body = packr.pack(escaped);
  const bytes = new Uint8Array(1 + body.length);
  bytes[0] = MARK;
  bytes.set(body, 1);
  return bytes;
}

export function unpackExactly(packr: Packr, bytes: Uint8Array): unknown {
  if (bytes[0] !== MARK) return packr.unpack(bytes);
  return changeText(packr.unpack(bytes.subarray(1)), (text) => text.replace(ESCAPED, unescapeUnit));
}
