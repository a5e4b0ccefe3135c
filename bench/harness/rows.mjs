// The three kinds of table row.
//
// A suite exports `plan(levels)`, which lists its rows, and `prepare(engine, scene)`, which runs in a child process
// and returns a function per task. A task returns a reading: `{ value, garbage?, answers? }`. A row names the readings
// that it needs by their source, `{ engine, scene, task }`, where `scene` is plain data.
//
// Every row takes `name`, `scene`, `task`, `unit` ('ns' by default, 'B', or '' for a count) and an optional `goal`.
// With `agreement`, our answers are checked against those of the row's `witnesses`.

export const OURS = 'portalcast';

function row(kind, { scene, task, unit = 'ns', ...rest }, rivals, witnesses) {
  return { ...rest, kind, unit, ours: { engine: OURS, scene, task }, rivals, witnesses };
}

const onPeers = ({ peers = [], scene, task }) => peers.map((engine) => ({ engine, scene, task }));

/** Ours against the fastest of `peers`, all of which are witnesses. `goal` is the least speed-up. */
export function race(fields) {
  return row('race', fields, onPeers(fields), onPeers(fields));
}

/**
 * Ours against ours on another `baseline.scene` or `baseline.task`. `goal` is the largest ratio.
 * The witnesses are `peers` if there are any, or else the baseline.
 */
export function cost(fields) {
  const baseline = { engine: OURS, scene: fields.scene, task: fields.task, ...fields.baseline };
  return row('cost', fields, [baseline], fields.peers ? onPeers(fields) : [baseline]);
}

/** A figure of ours alone. `goal` is its largest value; past it, a `required` row fails the run. */
export function limit(fields) {
  return row('limit', fields, [], []);
}

/** Writes a count for a row's name. */
export const spell = (count) => count.toLocaleString('en-US');
