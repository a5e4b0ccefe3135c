// Timing queries between the ticks of a scene that changes (see scenes/live.mjs).
import { startEngine } from '../engines/index.mjs';
import { effort } from '../harness/effort.mjs';
import { answerAll } from '../harness/probing.mjs';
import { GARBAGE_ROUNDS, timeAfterEach, warmUp } from '../harness/timing.mjs';
import { makeProbes } from '../scenes/probes.mjs';

export const TICKS_BEFORE = effort(300, 10);
const ROUNDS = effort(7, 1);

/** A task for each of `queries`. The ticks are not timed, but whatever an engine puts off until a query is. */
export async function liveQueryTasks(engine, scene, queries, probeCount) {
  const driver = (await startEngine(engine, 'live'))(scene);
  const changeFor = scene.play(driver);
  let tick = 0;
  const advance = () => {
    changeFor(++tick);
    driver.step();
  };
  // A game asks on every tick, and an engine may keep its trees only when asked.
  const raycast = driver.queries.ray();
  const rays = makeProbes(scene.at(0), queries.raycast, 10);
  while (tick < TICKS_BEFORE) {
    advance();
    answerAll(raycast, rays);
  }

  const task = (query) => () => {
    // The last pass gives the answers, so its casts are the ones that must start in free space.
    const probes = makeProbes(scene.at(tick + ROUNDS + GARBAGE_ROUNDS), query, probeCount);
    const ask = driver.queries[query.action](query.shape);
    const answers = new Float64Array(probeCount);
    const pass = () => answerAll(ask, probes, answers);
    globalThis.gc();
    warmUp(pass);
    return { ...timeAfterEach(advance, pass, probeCount, ROUNDS), answers };
  };
  return Object.fromEntries(Object.entries(queries).map(([name, query]) => [name, task(query)]));
}
