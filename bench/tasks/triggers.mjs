// Timing trigger ticks, in 3D or 2D.
import { startEngine } from '../engines/index.mjs';
import { SAME_TOTALS } from '../harness/agreement.mjs';
import { effort } from '../harness/effort.mjs';
import { cost, race, spell } from '../harness/rows.mjs';
import { timeSteady } from '../harness/timing.mjs';
import { makeZones } from '../scenes/zones.mjs';

/** In a full run these are also a warm-up, long enough to fill portalcast's history. */
const CHECKED_TICKS = effort(75, 25);
const TICKS_PER_CHECK = 25;
const TICKS_PER_PASS = effort(4, 1);
const IDLE_STEPS = 1000;

export function triggerRaces({ dimensions, peers, goal }) {
  return [1000, 10_000].map((count) => {
    const name = `tick of ${spell(count)} volumes x ${spell(count)} visitors`;
    return race({ name, scene: { count, dimensions }, task: 'tick', peers, goal, agreement: SAME_TOTALS });
  });
}

/** What something more in the scene costs a tick. */
export function triggerCost(name, more, dimensions = 3) {
  const scene = { count: 1000, dimensions };
  return cost({ name, scene: { ...scene, ...more }, task: 'tick', baseline: { label: 'plain', scene } });
}

export async function triggerTasks(engine, options) {
  const scene = makeZones(options);
  const events = { entered: 0, exited: 0 };
  const build = await startEngine(engine, 'triggers');
  const { move, step } = build(scene, events);
  const { visitors, positionAt } = scene;

  let now = 0;
  const play = (ticks) => {
    for (let played = 0; played < ticks; played++) {
      now++;
      for (let visitor = 0; visitor < visitors.length; visitor++) move(visitor, positionAt(visitor, now));
      step();
    }
  };
  const rest = (steps) => {
    for (let rested = 0; rested < steps; rested++) step();
  };
  step();

  return {
    tick() {
      const answers = [];
      while (now < CHECKED_TICKS) {
        play(TICKS_PER_CHECK);
        // Some engines report a step late.
        rest(1);
        answers.push(events.entered, events.exited);
      }
      return { ...timeSteady(() => play(TICKS_PER_PASS), TICKS_PER_PASS), answers };
    },
    idle() {
      // The visitors have walked before they rest, as in a game.
      play(TICKS_PER_CHECK);
      return timeSteady(() => rest(IDLE_STEPS), IDLE_STEPS);
    },
  };
}
