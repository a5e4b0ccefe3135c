// Everything on the wire is MessagePack. The game's own values are packed apart, so that one which cannot travel
// spoils nothing else.
import { addExtension, Packr } from 'msgpackr';
import { Collider, Entity, Link, Portal, Scope, World } from '../index.js';
import { packExactly, unpackExactly } from './exact-text.js';

/** Rises whenever the meaning of a message between processes changes. Stored data has versions of its own. */
export const PROTOCOL_VERSION = 6;

function refuse(what: string): never {
  throw new TypeError(`it holds ${what}`);
}

/** Through any of these, a value would drag its whole world along. */
const LIVE_CLASSES = { World, Scope, Entity, Collider, Portal, Link };

export function isLive(value: object): boolean {
  return Object.values(LIVE_CLASSES).some((Class) => value instanceof Class);
}

for (const [name, Class] of Object.entries(LIVE_CLASSES)) {
  addExtension({ Class, write: () => refuse(`a live ${name}; keep its id there instead`) });
}

// Maths libraries subclass typed arrays, which would be packed under a name that no reader knows.
addExtension({
  Class: {
    [Symbol.hasInstance]: (value: object) =>
      ArrayBuffer.isView(value) &&
      !(value instanceof Uint8Array) &&
      value.constructor.name !== Reflect.get(value, Symbol.toStringTag),
  } as never,
  write: (value) => structuredClone(value),
});

// A subclass of Map would be packed as an object, without its entries.
addExtension({ Class: Map, write: (map) => new Map(map) });

const messages = new Packr({ moreTypes: true });
const values = new Packr({ structuredClone: true, useToJSON: false, writeFunction: () => refuse('a function') });

export function encode<Message>(message: Message): Uint8Array {
  return packExactly(messages, message);
}

export function decode<Message>(bytes: Uint8Array): Message {
  return unpackExactly(messages, bytes) as Message;
}

/** Packs what `structuredClone` would copy, or throws a `TypeError` that calls it `name`. Nothing is `null`. */
export function packValue(value: unknown, name: () => string): Uint8Array | null {
  try {
    return value === undefined ? null : packExactly(values, value);
  } catch (cause) {
    throw new TypeError(`${name()} cannot be sent to another process: ${(cause as Error).message}`, { cause });
  }
}

export function unpackValue(bytes: Uint8Array | null): unknown {
  return bytes === null ? undefined : unpackExactly(values, bytes);
}

export function isSameBytes(a: Uint8Array | null, b: Uint8Array | null): boolean {
  if (a === null || b === null || a.length !== b.length) return a === b;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}
