import { List } from '../math/list.js';

/** A value that changes now and then, and what it was at each kept tick. */
export class Timeline<T> {
  private readonly values = new List<T>();
  /** Per value, the first tick that shows it. */
  private readonly ticks = new List<number>();

  constructor(public current: T) {
    this.values.push(current);
    this.ticks.push(0);
  }

  at(tick: number): T {
    let i = this.ticks.length - 1;
    while (i > 0 && this.ticks.at(i) > tick) i--;
    return this.values.at(i);
  }

  /** Sets the value from tick `since` on, and forgets those that ended by `oldestTick`. */
  set(value: T, since: number, oldestTick: number): void {
    const { values, ticks } = this;
    let kept = 0;
    for (let i = 0; i < ticks.length && ticks.at(i) < since; i++) {
      if (i + 1 < ticks.length && ticks.at(i + 1) <= oldestTick) continue;
      values.set(kept, values.at(i));
      ticks.set(kept++, ticks.at(i));
    }
    while (ticks.length > kept) {
      values.pop();
      ticks.pop();
    }
    values.push(value);
    ticks.push(since);
    this.current = value;
  }
}
