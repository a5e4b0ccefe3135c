import { eachAxis, length, pose, range, turn, unit } from './math.js';

/** The seeds of a property test. `SEEDS=20 npm test` runs twenty times as many. */
export const seeds = (count) => range(Math.ceil(count * Number(process.env.SEEDS ?? 1))).map((index) => index + 1);

/** A repeatable source of random values. Its seed is any list of names and numbers. */
export class Random {
  #state = 1;

  constructor(...seed) {
    for (const character of seed.join()) this.#state = (this.#state * 131 + character.charCodeAt(0)) % 2147483629;
  }

  /** From 0 up to 1: a counter, scrambled by two rounds of multiply and shift. */
  next() {
    this.#state = (this.#state + 0x9e3779b9) >>> 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  between(low, high) {
    return low + (high - low) * this.next();
  }

  below(count) {
    return Math.floor(this.next() * count);
  }

  chance(probability) {
    return this.next() < probability;
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  /** A point in the cube that reaches `reach` from the origin along each axis. */
  point(reach) {
    return eachAxis(() => this.between(-reach, reach));
  }

  direction() {
    const point = this.point(1);
    return length(point) > 1 || length(point) < 0.1 ? this.direction() : unit(point);
  }

  /** Either sign of the quaternion comes up. */
  rotation() {
    return turn(this.direction(), this.between(0, 4 * Math.PI));
  }

  /** Well under half a turn, so that the shorter arc is not in doubt. */
  twist() {
    return turn(this.direction(), this.between(0, 2) + this.pick([0, 2 * Math.PI]));
  }

  pose(reach) {
    return pose(this.point(reach), this.rotation());
  }
}
