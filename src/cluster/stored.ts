// All that workers leave on the bus outlives them, so it carries a version.
import { decode, encode } from '../replication/encoding.js';

const FORMAT_VERSION = 1;

export function store<Value>(value: Value): Uint8Array {
  return encode([FORMAT_VERSION, value]);
}

/** @param what names it in an error */
export function retrieve<Value>(bytes: Uint8Array, what: string): Value {
  const [version, value] = decode<[number, Value]>(bytes);
  if (version === FORMAT_VERSION) return value;
  throw new RangeError(
    `${what} has format version ${version}, but this release reads only ${FORMAT_VERSION}: upgrade it`,
  );
}
