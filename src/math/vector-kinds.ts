// Reads users' vectors and quaternions without garbage, however many kinds a program mixes. A line of code that has read
// more than four layouts of object, or layouts that store numbers differently, makes V8 box every double that it reads.
// Most programs never get there, so a reader only samples what it is given. Once it is crowded, each kind gets its own line.
import type { Rotation } from './quat.js';

type Size = 2 | 3 | 4;
type Reader = (value: Rotation, size: Size) => boolean;

/** One read in this many is sampled. It is prime, so as not to keep step with a program's loops. */
const SAMPLE_EVERY = 251;
/** One layout can be two to V8, so this stays short of four. */
const MOST_LAYOUTS = 3;

/** The members that `readByKind` read last. */
export const members = new Float64Array(4);

function keep(x: unknown, y: unknown, z: unknown, w: unknown): boolean {
  if (typeof x !== 'number' || typeof y !== 'number' || typeof z !== 'number' || typeof w !== 'number') return false;
  members[0] = x;
  members[1] = y;
  members[2] = z;
  members[3] = w;
  return true;
}

// V8 keeps what it learns per line of source, and code made at run time would break pages that forbid it.
const READERS: readonly Reader[] = [
  (v, size) => keep(v.x, v.y, size > 2 ? v.z : 0, size > 3 ? v.w : 0),
  (v, size) => keep(v.x, v.y, size > 2 ? v.z : 0, size > 3 ? v.w : 0),
  (v, size) => keep(v.x, v.y, size > 2 ? v.z : 0, size > 3 ? v.w : 0),
  (v, size) => keep(v.x, v.y, size > 2 ? v.z : 0, size > 3 ? v.w : 0),
  (v, size) => keep(v.x, v.y, size > 2 ? v.z : 0, size > 3 ? v.w : 0),
  (v, size) => keep(v.x, v.y, size > 2 ? v.z : 0, size > 3 ? v.w : 0),
  (v, size) => keep(v.x, v.y, size > 2 ? v.z : 0, size > 3 ? v.w : 0),
  (v, size) => keep(v.x, v.y, size > 2 ? v.z : 0, size > 3 ? v.w : 0),
  (v, size) => keep(v.x, v.y, size > 2 ? v.z : 0, size > 3 ? v.w : 0),
  (v, size) => keep(v.x, v.y, size > 2 ? v.z : 0, size > 3 ? v.w : 0),
  (v, size) => keep(v.x, v.y, size > 2 ? v.z : 0, size > 3 ? v.w : 0),
  (v, size) => keep(v.x, v.y, size > 2 ? v.z : 0, size > 3 ? v.w : 0),
  (v, size) => keep(v.x, v.y, size > 2 ? v.z : 0, size > 3 ? v.w : 0),
  (v, size) => keep(v.x, v.y, size > 2 ? v.z : 0, size > 3 ? v.w : 0),
  (v, size) => keep(v.x, v.y, size > 2 ? v.z : 0, size > 3 ? v.w : 0),
  (v, size) => keep(v.x, v.y, size > 2 ? v.z : 0, size > 3 ? v.w : 0),
  (v, size) => keep(v.x, v.y, size > 2 ? v.z : 0, size > 3 ? v.w : 0),
  (v, size) => keep(v.x, v.y, size > 2 ? v.z : 0, size > 3 ? v.w : 0),
  (v, size) => keep(v.x, v.y, size > 2 ? v.z : 0, size > 3 ? v.w : 0),
  (v, size) => keep(v.x, v.y, size > 2 ? v.z : 0, size > 3 ? v.w : 0),
];

/** An object's class, or for a literal a number that stands for its keys and their order. */
function kindOf(value: object): unknown {
  const maker = value.constructor;
  if (maker !== Object) return maker;
  let layout = 0;
  for (const key in value) layout = (layout * 131 + key.charCodeAt(0)) & 0xfffff;
  return layout;
}

const readerByKind = new Map<unknown, Reader>();

/** Kinds that come too late for a reader of their own share the last one. */
function assignReader(kind: unknown): Reader {
  const reader = READERS[readerByKind.size];
  if (readerByKind.size < READERS.length - 1) readerByKind.set(kind, reader);
  return reader;
}

/** Copies the first `size` of x, y, z and w to `members`, and 0 for the rest. Returns false if any is no number. */
export function readByKind(value: object, size: Size): boolean {
  const kind = kindOf(value);
  return (readerByKind.get(kind) ?? assignReader(kind))(value as Rotation, size);
}

/** Watches the values that one reader is given. */
export class Crowd {
  private countdown = 0;
  private isCrowded = false;
  private readonly kinds = new Set<unknown>();
  private hasClass = false;

  /** Whether the reader has had too many kinds, counting this value. */
  isTooMixedWith(value: object): boolean {
    return --this.countdown < 0 && this.sample(value);
  }

  private sample(value: object): boolean {
    this.countdown = 0;
    if (this.isCrowded) return true;
    const kind = kindOf(value);
    const { size } = this.kinds.add(kind);
    // A class that declares its fields stores their numbers differently, and cannot be told from one that does not.
    this.hasClass ||= typeof kind !== 'number';
    this.isCrowded = size > (this.hasClass ? 1 : MOST_LAYOUTS);
    if (!this.isCrowded) this.countdown = SAMPLE_EVERY - 1;
    return this.isCrowded;
  }
}
