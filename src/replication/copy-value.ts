// Copies one of the game's values as it would be packed, with its leaves and keys changed on the way.

/** What `change` gives for a part that is to be dropped. An array's items keep their places, with `undefined`. */
export const LEFT_OUT = Symbol('left out');

function hasParts(value: unknown): value is object {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return false;
  return ![Date, RegExp, Error, ArrayBuffer].some((Class) => value instanceof Class);
}

function readProperty(object: object, name: string): unknown {
  try {
    return Reflect.get(object, name);
  } catch {
    return LEFT_OUT;
  }
}

/** Cycles and shared parts stay as they are. `isLeaf` picks further objects that are not to be opened. */
export function copyValue(
  whole: unknown,
  change: (leaf: unknown) => unknown,
  isLeaf?: (value: object) => boolean,
): unknown {
  const copies = new Map<object, unknown>();
  const copyItem = (value: unknown) => {
    const item = copy(value);
    return item === LEFT_OUT ? undefined : item;
  };
  const copyPairs = (pairs: [unknown, unknown][]) =>
    pairs.map((pair) => pair.map(copy)).filter((pair) => !pair.includes(LEFT_OUT));

  function copy(value: unknown): unknown {
    if (!hasParts(value) || isLeaf?.(value)) return value === LEFT_OUT ? value : change(value);
    if (copies.has(value)) return copies.get(value);
    const begin = <Copy>(empty: Copy) => copies.set(value, empty).get(value) as Copy;
    if (Array.isArray(value)) {
      const items = begin<unknown[]>([]);
      for (const item of value) items.push(copyItem(item));
      return items;
    }
    if (value instanceof Set) {
      const members = begin(new Set());
      for (const member of value) members.add(copy(member));
      members.delete(LEFT_OUT);
      return members;
    }
    if (value instanceof Map) {
      const entries = begin(new Map());
      for (const [key, item] of copyPairs([...value])) entries.set(key, item);
      return entries;
    }
    const object = begin({});
    const properties = copyPairs(Object.keys(value).map((name) => [name, readProperty(value, name)]));
    // Assigning a key `__proto__` would set the copy's prototype.
    return Object.defineProperties(object, Object.getOwnPropertyDescriptors(Object.fromEntries(properties)));
  }

  return copyItem(whole);
}
