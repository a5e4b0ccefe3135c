import { refuse } from './findings.js';
import type { Place } from './place.js';

/** The most that one level may hold, summed over all of its files. */
export interface Limits {
  /** Bytes read, plus the bytes that compressed buffers unpack to. */
  bytes: number;
  /** Bytes of JSON text. */
  jsonBytes: number;
  /** Objects and arrays in that text. */
  jsonObjects: number;
  /** Items and properties in that text. */
  jsonValues: number;
  entities: number;
  colliders: number;
  /** Triangles stored. A mesh counts once, however many colliders share it. */
  triangles: number;
  /** Vertices stored, counted in the same way. */
  vertices: number;
}

/** The limits that apply unless `loadLevel` is given others. */
export const DEFAULT_LIMITS: Readonly<Limits> = Object.freeze({
  bytes: 2 ** 30,
  jsonBytes: 2 ** 28,
  jsonObjects: 4_000_000,
  jsonValues: 16_000_000,
  entities: 500_000,
  colliders: 1_000_000,
  triangles: 20_000_000,
  vertices: 30_000_000,
});

const UNITS: Record<keyof Limits, string> = {
  bytes: 'bytes',
  jsonBytes: 'bytes of JSON',
  jsonObjects: 'JSON objects and arrays',
  jsonValues: 'JSON values',
  entities: 'entities',
  colliders: 'colliders',
  triangles: 'triangles',
  vertices: 'vertices',
};

/** How many points a polygon may have, a trigger targets, or a glTF mesh primitives. */
export const MAX_LIST_LENGTH = 50_000;

/** How deep entities may nest. */
export const MAX_ENTITY_DEPTH = 256;

/** An entity takes two levels of JSON, itself and its `children`. The rest is room for colliders and `data`. */
export const MAX_JSON_DEPTH = 2 * MAX_ENTITY_DEPTH + 88;

/** Refuses something that is nested past its limit. */
export function checkDepth(depth: number, limit: number, what: string, place: Place): void {
  if (depth <= limit) return;
  refuse('over-limit', place, `The ${what} nesting is deeper than the limit of ${limit}.`, 'Flatten it.');
}

/** Counts what a load uses. Callers spend before they allocate, so a small file cannot claim much memory. */
export class Budget {
  private readonly limits: Limits;
  private readonly left: Limits;

  constructor(overrides: Partial<Limits> = {}) {
    this.limits = { ...DEFAULT_LIMITS, ...overrides };
    for (const [name, limit] of Object.entries(this.limits)) {
      if (!Object.hasOwn(UNITS, name)) throw new TypeError(`limits.${name} is not a limit`);
      if (!(limit >= 0)) throw new RangeError(`limits.${name} must be a number of at least 0`);
    }
    this.left = { ...this.limits };
  }

  /** Refuses the level if `amount` more would pass the limit. */
  check(name: keyof Limits, amount: number, place: Place): void {
    if (amount <= this.left[name]) return;
    const limit = `${this.limits[name].toLocaleString('en-US')} ${UNITS[name]}`;
    refuse('over-limit', place, `The level is over the limit of ${limit}.`, `Split it, or raise limits.${name}.`);
  }

  spend(name: keyof Limits, amount: number, place: Place): void {
    this.check(name, amount, place);
    this.left[name] -= amount;
  }
}
