// Timing queries on a static scene, in 3D or 2D.
import { startEngine } from '../engines/index.mjs';
import { timeQuery } from '../harness/probing.mjs';
import { makeProbes } from '../scenes/probes.mjs';

/** A task for each of `queries`. */
export async function queryTasks(engine, scene, queries, probeCount) {
  const build = await startEngine(engine, 'queries');
  const driver = build(scene);
  driver.optimize?.();
  const task = (query) => () => timeQuery(driver[query.action](query.shape), makeProbes(scene, query, probeCount));
  return Object.fromEntries(Object.entries(queries).map(([name, query]) => [name, task(query)]));
}
