// Rapier cannot move an object between worlds, nor tell most of what was set on it. So the calls themselves are kept.

/** Calls by name and arguments, oldest first, as plain data. */
export type Calls = [name: string, ...values: unknown[]][];

type Methods = Record<string, ((...values: unknown[]) => void) | undefined>;

/** A copy of an argument for Rapier. Its only objects are arrays, vectors and rotations. */
export function plainCopy(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return [...value];
  const { x, y, z, w } = value as Record<string, number | undefined>;
  return w === undefined ? { x, y, z } : { x, y, z, w };
}

/** Calls Rapier's own method, and not the one that notes the call. */
export function perform(target: object, [name, ...values]: Calls[number]): void {
  (Object.getPrototypeOf(target) as Methods)[name]?.apply(target, values);
}

/** The latest call of each of some setters on a Rapier object, to be made again on those that replace it. */
export class Adjustments {
  /** How many calls the game has made. */
  count = 0;
  private readonly calls = new Map<string, Calls[number]>();

  constructor(private readonly setters: readonly string[]) {}

  /** Makes the calls so far on new objects that all stand for one thing. Later calls on any of them go to all. */
  attach(...targets: object[]): void {
    for (const target of targets) {
      for (const call of this.calls.values()) perform(target, call);
      for (const name of this.setters) {
        if (!(name in target)) continue;
        (target as Methods)[name] = (...values) => {
          const call: Calls[number] = [name, ...values.map(plainCopy)];
          for (const each of targets) perform(each, call);
          this.note(call);
          this.count++;
        };
      }
    }
  }

  forget(...names: string[]): void {
    for (const name of names) this.calls.delete(name);
  }

  toPlain(): Calls {
    return [...this.calls.values()];
  }

  readPlain(calls: Calls = []): this {
    this.calls.clear();
    for (const call of calls) if (this.setters.includes(call[0])) this.note(call);
    return this;
  }

  /** Which earlier call a call replaces. */
  protected keyOf([name]: Calls[number]): string {
    return name;
  }

  private note(call: Calls[number]): void {
    const key = this.keyOf(call);
    // Setters overlap, so their order matters.
    this.calls.delete(key);
    this.calls.set(key, call);
  }
}
