import { PerformanceObserver } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { busyWorld, PER_TICK, VOLUMES } from '../engines/portalcast/busy-world.mjs';
import { effort } from '../harness/effort.mjs';
import { cost, limit, spell } from '../harness/rows.mjs';
import { list } from '../scenes/random.mjs';

const COLLIDERS = effort(50_000, 5000);
const TICKS = effort(10_000, 100);
const WARM_UP_TICKS = effort(600, 10);

export const summary =
  `${spell(TICKS)} ticks of a world of ${spell(COLLIDERS)} colliders, ${VOLUMES} of them trigger volumes, after ` +
  `${WARM_UP_TICKS} to warm up. In each, ${PER_TICK.spawned} bodies are spawned and as many destroyed, ` +
  `${PER_TICK.teleported} teleport and ${spell(PER_TICK.moving)} move, of which ${PER_TICK.started} start and as many ` +
  `stop. Then come the step and ${PER_TICK.queries} queries of all kinds, half of them rewound.`;

export function plan() {
  const againstMedian = { scene: {}, baseline: { task: 'median', label: 'median' } };
  return [
    cost({ ...againstMedian, name: 'slowest tick', task: 'slowest', goal: 5 }),
    cost({ ...againstMedian, name: '99.9th-percentile tick', task: 'p999' }),
    cost({ ...againstMedian, name: 'slowest tick, leaving out garbage collection', task: 'slowestWithout' }),
    limit({ scene: {}, name: 'garbage collection in the slowest tick', task: 'collecting' }),
  ];
}

/** Plays the ticks, and returns the time at the start of each phase and at the end of the last. */
function play(phases, count) {
  const marks = new Float64Array(count * phases.length + 1);
  for (let mark = 0; mark < marks.length - 1; mark++) {
    marks[mark] = performance.now();
    phases[mark % phases.length]();
  }
  marks[marks.length - 1] = performance.now();
  return marks;
}

/** Each tick's times in milliseconds, slowest first. */
async function timeTicks() {
  const { world, phases } = busyWorld(COLLIDERS);
  const names = Object.keys(phases);
  // What building the scene left behind is no part of a tick.
  globalThis.gc();
  const pauses = [];
  const observer = new PerformanceObserver((entries) => pauses.push(...entries.getEntries()));
  observer.observe({ type: 'gc' });
  const marks = play(Object.values(phases), WARM_UP_TICKS + TICKS).subarray(WARM_UP_TICKS * names.length);
  // Node tells of the pauses only once its event loop turns.
  await sleep(50);
  observer.disconnect();

  return list(TICKS, (index) => {
    const own = marks.subarray(index * names.length, (index + 1) * names.length + 1);
    const within = pauses.filter(({ startTime }) => startTime >= own[0] && startTime < own.at(-1));
    return {
      tick: world.tick - TICKS + index + 1,
      whole: own.at(-1) - own[0],
      ...Object.fromEntries(names.map((name, phase) => [name, own[phase + 1] - own[phase]])),
      collecting: within.reduce((sum, { duration }) => sum + duration, 0),
    };
  }).sort((a, b) => b.whole - a.whole);
}

function describe({ tick, ...times }) {
  const parts = Object.entries(times).map(([name, time]) => `${name} ${time.toFixed(2)} ms`);
  return `tick ${tick}: ${parts.join(', ')}`;
}

export async function prepare() {
  const ticks = await timeTicks();
  const [slowest, middle] = [ticks[0], ticks[TICKS / 2]];
  const listed = ticks.slice(0, Number(process.env.SLOWEST_TICKS ?? 0));
  if (listed.length > 0) console.error([...listed.map(describe), `median, ${describe(middle)}`].join('\n'));
  const reading = (milliseconds) => () => ({ value: milliseconds * 1e6 });
  return {
    median: reading(middle.whole),
    slowest: reading(slowest.whole),
    p999: reading(ticks[Math.floor(TICKS / 1000)].whole),
    slowestWithout: reading(Math.max(...ticks.map(({ whole, collecting }) => whole - collecting))),
    collecting: reading(slowest.collecting),
  };
}
