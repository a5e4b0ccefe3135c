// Characters that wander at 4 m/s under gravity, and pass through each other.
//
// An engine's crowd has `place(index, position)`, `move(index, displacement)` (which returns whether the character
// is on the ground), `positionOf(index)` and `endTick()`.
import { list, Random, vector } from './random.mjs';

export const MOVER_SETTINGS = { stepHeight: 0.35, slopeLimit: Math.PI / 4, snapDistance: 0.25 };

const STRIDE = 4 / 60;
const GRAVITY = 9.81 / 60 ** 2;
/** Less than a character's radius a tick, so the straight line between two of its places never cuts a corner. */
const FASTEST_FALL = 0.3;
const TICKS_PER_HEADING = 45;

export class Walk {
  #crowd;
  #falls;
  #headings;
  #displacement = vector(0.5, 0.5, 0.5);
  #tick = 0;

  constructor(crowd, starts) {
    const random = new Random('headings');
    this.starts = starts;
    this.#crowd = crowd;
    this.#falls = new Float64Array(starts.length);
    this.#headings = list(4093, () => random.heading(0, 0));
  }

  respawn(index) {
    this.#crowd.place(index, this.starts[index]);
    this.#falls[index] = 0;
  }

  restart() {
    this.#tick = 0;
    for (let index = 0; index < this.starts.length; index++) this.respawn(index);
  }

  advance() {
    const falls = this.#falls;
    const displacement = this.#displacement;
    for (let index = 0; index < falls.length; index++) {
      const leg = Math.floor((this.#tick + index) / TICKS_PER_HEADING);
      const heading = this.#headings[(leg * falls.length + index) % this.#headings.length];
      falls[index] = Math.min(falls[index] + GRAVITY, FASTEST_FALL);
      displacement.x = heading.x * STRIDE;
      displacement.y = -falls[index];
      displacement.z = heading.z * STRIDE;
      if (this.#crowd.move(index, displacement)) falls[index] = 0;
    }
    this.#crowd.endTick();
    this.#tick++;
  }
}
