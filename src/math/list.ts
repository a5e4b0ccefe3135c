const NO_ITEMS: unknown[] = [undefined];

/** A list that keeps its storage when emptied, so that filling it every tick makes no garbage. */
export class List<T> {
  length = 0;
  // Most lists hold one item. Keeping that here spares two objects, and two trips to memory.
  private first: T | undefined = undefined;
  private rest = NO_ITEMS as (T | undefined)[];

  at(index: number): T {
    return (index === 0 ? this.first : this.rest[index - 1]) as T;
  }

  set(index: number, item: T | undefined): void {
    if (index === 0) this.first = item;
    else this.rest[index - 1] = item;
  }

  push(item: T): void {
    // An empty array would make room for seventeen.
    if (this.length === 1 && this.rest === NO_ITEMS) this.rest = [undefined];
    this.set(this.length++, item);
  }

  pop(): T {
    const item = this.at(--this.length);
    this.set(this.length, undefined);
    return item;
  }

  /** Pops an item, if there is one. */
  take(): T | undefined {
    return this.length > 0 ? this.pop() : undefined;
  }

  indexOf(item: T): number {
    return item === this.first ? 0 : this.rest.indexOf(item) + 1 || -1;
  }

  /** Removes an item by moving the last one into its place, and returns that one. */
  removeAt(index: number): T {
    const last = this.pop();
    if (index < this.length) this.set(index, last);
    return last;
  }

  /** Reverses the items from `start` on. */
  reverseFrom(start: number): void {
    for (let i = start, j = this.length - 1; i < j; i++, j--) {
      const held = this.at(i);
      this.set(i, this.at(j));
      this.set(j, held);
    }
  }

  toArray(): T[] {
    return (this.length === 0 ? [] : [this.first].concat(this.rest.slice(0, this.length - 1))) as T[];
  }

  clear(): void {
    for (let i = 0; i < this.length; i++) this.set(i, undefined);
    this.length = 0;
  }
}

/** A copy of a typed array with room for at least `length` items. */
export function enlarged<T extends Uint8Array | Int32Array | Float32Array | Float64Array>(array: T, length: number): T {
  const larger = new (array.constructor as new (length: number) => T)(Math.max(length, array.length * 2));
  larger.set(array);
  return larger;
}

/** An array that V8 stores as doubles, whatever the values. It is one trip to memory nearer than a typed array. */
export function doubles(values: readonly number[]): number[] {
  const array = [0.5];
  for (const value of values) array.push(value);
  return array.slice(1);
}
