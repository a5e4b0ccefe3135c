// Timing and weighing something that is built once: from nothing to the answer of its first ray.
import { bytesKeptBy } from '../harness/memory.mjs';
import { answerAll } from '../harness/probing.mjs';
import { timeWhole } from '../harness/timing.mjs';

/** `build()` resolves to `{ raycast, dispose? }`. The rest of the `rays` check what it built, outside the clock. */
export function firstAnswerTasks(build, rays, rounds) {
  let isWarm = false;
  const ready = async () => {
    isWarm = true;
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
      // A first build pays for compiled code and for scratch space that later ones share.
      if (!isWarm) await bytesKeptBy(ready);
      return { value: await bytesKeptBy(ready) };
    },
  };
}
