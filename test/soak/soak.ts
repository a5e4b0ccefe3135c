// Plays many small worlds against brute force, and watches the memory that they leave behind.
import { Random } from '../support/random.js';
import { Model } from '../triggers/model.js';
import { Arena } from './arena.js';
import { Dice } from './dice.js';
import { liveDataBytes } from './live-data.js';

const EPISODE_LENGTH = 1000;
const MOST_FAULTS = 100;
/** One world lives through the whole soak, so that whatever it fails to let go of adds up. It has one episode in this many. */
const RESIDENT_EVERY = 10;
/** One episode in this many is of trigger volumes alone, with handlers that meddle and throw. */
const TRIGGERS_EVERY = 25;
/** The memory at the end is compared with that after this share of the soak. */
const WARM_UP = 0.25;
/** The resident world's pools and tables keep the size of its busiest moment, which accounts for this many bytes. */
const MOST_GROWTH = 2 ** 19;

function playTriggers(random, count) {
  const model = new Model(random, random.pick([2, 3]));
  let played = 0;
  const run = model.run.bind(model);
  model.run = (change) => {
    played++;
    count('trigger changes and steps');
    run(change);
  };
  while (played < EPISODE_LENGTH) model.playTick();
}

/** Gives how many of each operation it made, in brackets what they met, the bytes that memory grew by, and the faults. */
export function soak({ seed, operations, firstEpisode = 0, onProgress, onFault }) {
  const counts = {};
  const count = (name) => {
    counts[name] = (counts[name] ?? 0) + 1;
  };
  const faults = [];
  let resident = new Arena(new Dice('resident', seed), count, true);
  const episodes = Math.ceil(operations / EPISODE_LENGTH);
  let baseline = 0;
  for (let done = 0; done < episodes && faults.length < MOST_FAULTS; done++) {
    const episode = firstEpisode + done;
    const isResident = episode % RESIDENT_EVERY === 0;
    if (done === Math.floor(episodes * WARM_UP)) baseline = liveDataBytes();
    try {
      if (episode % TRIGGERS_EVERY === 1 && !isResident) playTriggers(new Random('soak', seed, episode), count);
      else {
        const arena = isResident ? resident : new Arena(new Dice('soak', seed, episode), count);
        for (let played = 0; played < EPISODE_LENGTH; played++) arena.operate();
      }
    } catch (error) {
      const from = isResident ? firstEpisode : episode;
      const repeat = `npm run soak -- --seed ${seed} --episode ${from} --count ${(episode - from + 1) * EPISODE_LENGTH}`;
      faults.push(`episode ${episode} (${repeat}): ${error.message}`);
      onFault(faults.at(-1));
      // A world that has gone wrong may have parted from its record.
      if (isResident) resident = new Arena(new Dice('resident', seed, episode), count, true);
    }
    onProgress((done + 1) * EPISODE_LENGTH);
  }
  const growth = liveDataBytes() - baseline;
  // A short replay of one fault is still warming up at its end.
  if (growth > MOST_GROWTH && firstEpisode === 0)
    faults.push(`memory grew by ${growth} bytes in ${resident.world.tick} ticks of the resident world`);
  return { counts, growth, faults };
}
