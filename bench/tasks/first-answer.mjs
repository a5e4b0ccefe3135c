// Timing and weighing something that is built once: from nothing to the answer of its first ray.
import { bytesKeptBy } from '../harness/memory.mjs';
import { answerAll } from '../harness/probing.mjs';
import { timeWhole } from '../harness/timing.mjs';

/** `build()` resolves to `{ raycast, dispose? }`. The rest of the `rays` check what it built, outside the clock. */
export function firstAnswerTasks(build, rays, rounds) {
  const ready = async () => {
    const built = await build();
    built.raycast(rays[0]);
    return built;
  };
  return {
    async time() {
      let answers;
      const release = ({ raycast, dispose }) => {
        answers ??= answerAll(raycast, rays);
        dispose?.();
      };
      return { ...(await timeWhole(ready, release, rounds)), answers };
    },
    async memory() {
      // An earlier build pays for compiled code and shared scratch space. It is kept in use, because scratch space
      // can hold on to the latest build, whose release would cancel out the one being measured.
      const earlier = await ready();
      const value = await bytesKeptBy(ready);
      earlier.raycast(rays[0]);
      return { value };
    },
  };
}
