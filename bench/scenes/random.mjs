// Seeded input. Numbers are rounded to single precision, so that every engine starts from the very same ones.

export const vector = (x, y, z) => ({ x: Math.fround(x), y: Math.fround(y), z: Math.fround(z) });
export const vector2 = (x, y) => ({ x: Math.fround(x), y: Math.fround(y) });

/** A plain copy of any `{ x, y, z }`. */
export const plain = ({ x, y, z }) => vector(x, y, z);

export function rotation(x, y, z, w) {
  const length = Math.hypot(x, y, z, w);
  const unit = (part) => Math.fround(part / length);
  return { x: unit(x), y: unit(y), z: unit(z), w: unit(w) };
}

export const UPRIGHT = rotation(0, 0, 0, 1);
export const turnAboutY = (angle) => rotation(0, Math.sin(angle / 2), 0, Math.cos(angle / 2));

export const list = (length, make) => Array.from({ length }, (_, index) => make(index));

/** Calls `attempt` until it returns something. */
export function retry(what, attempt) {
  for (let tries = 0; tries < 10_000; tries++) {
    const found = attempt(tries);
    if (found) return found;
  }
  throw new Error(`Found no ${what}.`);
}

/** Marsaglia's xorshift128, seeded by a word. */
export class Random {
  #state = Uint32Array.of(123456789, 362436069, 521288629, 88675123);

  constructor(seed) {
    for (const letter of seed.repeat(8)) {
      this.#state[3] += letter.codePointAt(0);
      this.#next();
    }
  }

  #next() {
    const state = this.#state;
    const mixed = state[0] ^ (state[0] << 11);
    state.copyWithin(0, 1);
    state[3] ^= (state[3] >>> 19) ^ mixed ^ (mixed >>> 8);
    return state[3] / 2 ** 32;
  }

  between(low, high) {
    return Math.fround(low + (high - low) * this.#next());
  }

  /** A number from `-reach` to `reach`. */
  around(reach) {
    return this.between(-reach, reach);
  }

  below(count) {
    return Math.floor(this.#next() * count);
  }

  angle() {
    return this.around(Math.PI);
  }

  /** A unit vector on any bearing, with its y between the two values. */
  heading(lowestY, highestY) {
    const y = this.between(lowestY, highestY);
    const level = Math.sqrt(1 - y * y);
    const bearing = this.angle();
    return vector(level * Math.sin(bearing), y, level * Math.cos(bearing));
  }

  /** Evenly spread, as a point in the unit 4-ball is in every direction. */
  rotation() {
    return retry('rotation', () => {
      const parts = list(4, () => this.around(1));
      return Math.hypot(...parts) <= 1 && rotation(...parts);
    });
  }
}
