// Ways to damage a file: by its structure, or byte by byte.
import { range } from '../../support/math.js';

const NUMBERS = [
  0,
  -1,
  1,
  2,
  3,
  0.5,
  1e-320,
  1e-30,
  31,
  32,
  255,
  65_536,
  1e6,
  2 ** 31,
  2 ** 32,
  2 ** 53,
  1e18,
  1e19,
  1e39,
  1e200,
  1e308,
  -1e308,
];
const TEXTS = [
  '',
  ' ',
  '__proto__',
  'constructor',
  'toString',
  'main',
  '..',
  '%',
  'data:',
  'data:,%',
  '\u0000',
  '\ud800',
  '\u001b[2J',
  'x'.repeat(5000),
];
const ODDITIES = [null, true, false, [], {}, [[]], [null], { length: 3 }, { toString: 1 }];
const WORDS = [0, 1, 0x7f, 0xff, 0x7fffffff, 0xffffffff, 0x7fc00000, 0x7f800000, 0x7f7fffff, 0x80000000];

/** Every `[holder, key]` in a JSON value. */
function slotsOf(value) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...slotsOf(value[key])]);
}

/** Unlike an assignment, this makes `__proto__` a key. */
const put = (holder, key, value) =>
  Object.defineProperty(holder, key, {
    value: structuredClone(value),
    enumerable: true,
    writable: true,
    configurable: true,
  });

export function damageStructure(random, sound) {
  const json = structuredClone(sound);
  for (const _ of range(random.pick([1, 1, 1, 2, 4]))) {
    const slots = slotsOf(json);
    if (slots.length === 0) break;
    const [holder, key] = random.pick(slots);
    const [donor, donorKey] = random.pick(slots);
    const alike = slots.map(([each, name]) => each[name]).filter((value) => typeof value === typeof holder[key]);
    const isList = Array.isArray(holder);
    const sameType = () =>
      put(holder, key, random.pick({ number: NUMBERS, string: TEXTS }[typeof holder[key]] ?? alike));
    random.pick([
      sameType,
      sameType,
      () => put(holder, key, random.pick(alike)),
      () => put(holder, key, random.pick(random.pick([NUMBERS, TEXTS, ODDITIES]))),
      () => (isList ? holder.splice(key, 1) : delete holder[key]),
      () => (isList ? holder.push(structuredClone(holder[key])) : put(holder, donorKey, donor[donorKey])),
      () => isList || put(holder, random.pick(TEXTS), holder[key]),
      () => {
        const factor = random.pick(NUMBERS);
        for (const [each, name] of slotsOf(holder)) if (typeof each[name] === 'number') each[name] *= factor;
      },
    ])();
  }
  return json;
}

export function damageBytes(random, sound) {
  let bytes = Buffer.from(sound);
  for (const _ of range(random.pick([1, 1, 2, 8]))) {
    if (bytes.length < 8) break;
    const place = random.below(random.chance(0.1) ? Math.min(32, bytes.length - 4) : bytes.length - 4);
    const splice = (from) => Buffer.concat([bytes.subarray(0, place), bytes.subarray(from)]);
    const roll = random.below(10);
    if (roll < 4) bytes[place] ^= 1 << random.below(8);
    else if (roll < 6) bytes[place] = random.below(256);
    else if (roll < 8) bytes.writeUInt32LE(random.pick(WORDS), place & ~3);
    else bytes = splice(roll === 8 ? Math.max(0, place + random.below(64) - 32) : bytes.length);
  }
  return bytes;
}
