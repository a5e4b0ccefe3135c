// What is left of one of the game's values without the parts that cannot go to another process.
import { isLive, packValue } from './encoding.js';

const LEFT_OUT = Symbol('left out');

function canTravel(leaf: unknown): boolean {
  try {
    packValue(leaf, () => 'it');
    return true;
  } catch {
    return false;
  }
}

function hasParts(value: unknown): value is object {
  if (typeof value !== 'object' || value === null || isLive(value) || ArrayBuffer.isView(value)) return false;
  return ![Date, RegExp, Error, ArrayBuffer].some((Class) => value instanceof Class);
}

function readProperty(object: object, name: string): unknown {
  try {
    return Reflect.get(object, name);
  } catch {
    return LEFT_OUT;
  }
}

/** @param copies those made so far, which keep cycles and shared parts as they are */
function copy(value: unknown, copies: Map<object, unknown>): unknown {
  if (!hasParts(value)) return value !== LEFT_OUT && canTravel(value) ? value : LEFT_OUT;
  if (copies.has(value)) return copies.get(value);
  const begin = <Copy>(empty: Copy) => copies.set(value, empty).get(value) as Copy;
  if (Array.isArray(value)) {
    const items = begin<unknown[]>([]);
    for (const item of value) items.push(salvage(item, copies));
    return items;
  }
  if (value instanceof Set) {
    const members = begin(new Set());
    for (const member of value) members.add(copy(member, copies));
    members.delete(LEFT_OUT);
    return members;
  }
  const keep = (pairs: [unknown, unknown][]) =>
    pairs.map((pair) => pair.map((part) => copy(part, copies))).filter((pair) => !pair.includes(LEFT_OUT));
  if (value instanceof Map) {
    const entries = begin(new Map());
    for (const [key, item] of keep([...value])) entries.set(key, item);
    return entries;
  }
  const properties = Object.keys(value).map((name): [string, unknown] => [name, readProperty(value, name)]);
  return Object.assign(begin({}), Object.fromEntries(keep(properties)));
}

/** A copy that can be packed. An array's items keep their places, with `undefined` for those left out. */
export function salvage(value: unknown, copies = new Map<object, unknown>()): unknown {
  const rest = copy(value, copies);
  return rest === LEFT_OUT ? undefined : rest;
}
