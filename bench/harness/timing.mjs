// Timing. Every value is in nanoseconds.
import { effort } from './effort.mjs';
import { garbageOf } from './memory.mjs';

const WARM_UP_MS = effort(200, 0);
const ROUND_MS = effort(25, 0);
const ROUNDS = effort(5, 1);
export const GARBAGE_ROUNDS = effort(3, 1);

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Repeats whole passes for at least `milliseconds`, and returns the time that one took. */
function repeat(pass, milliseconds) {
  const start = performance.now();
  let passes = 0;
  let elapsed;
  do {
    pass();
    passes++;
    elapsed = performance.now() - start;
  } while (elapsed < milliseconds);
  return (elapsed * 1e6) / passes;
}

/** Time and garbage per operation in the steady state, where `pass()` does `operations` of them. */
export function timeSteady(pass, operations) {
  globalThis.gc();
  warmUp(pass);
  const perPass = median(Array.from({ length: ROUNDS }, () => repeat(pass, ROUND_MS)));
  // A stray allocation by the compiler can only add, so the least of a few passes is taken where passes are short.
  const garbage = Array.from({ length: perPass < ROUND_MS * 1e6 ? GARBAGE_ROUNDS : 1 }, () => garbageOf(pass));
  return { value: perPass / operations, garbage: Math.min(...garbage) / operations };
}

/**
 * Time and garbage per operation, where `change()` runs before each pass, outside the clock. It runs `rounds` times for
 * the time and `GARBAGE_ROUNDS` more, whatever the engine's speed, so that all engines end in the same state.
 */
export function timeAfterEach(change, pass, operations, rounds) {
  const measure = (length, gauge) =>
    Array.from({ length }, () => {
      change();
      return gauge() / operations;
    });
  return {
    value: median(measure(rounds, () => repeat(pass, 0))),
    garbage: Math.min(...measure(GARBAGE_ROUNDS, () => garbageOf(pass))),
  };
}

export const warmUp = (pass) => repeat(pass, WARM_UP_MS);

/** Times a job that is done once, such as a build. `release` gets each result, outside the clock. */
export async function timeWhole(job, release, rounds = 5) {
  const warmUps = effort(1, 0);
  const times = [];
  const round = async () => {
    const start = performance.now();
    const result = await job();
    times.push((performance.now() - start) * 1e6);
    release(result);
  };
  while (times.length < warmUps + effort(rounds, 1)) {
    globalThis.gc();
    await round();
  }
  return { value: median(times.slice(warmUps)) };
}
