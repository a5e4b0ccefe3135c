// Judges a run from the walkers' log and the last census.
import { WALKERS } from './town.js';

/**
 * A trip that no other worker saw may be rolled back by a crash. One that was seen, as an arrival or in a resumed
 * scope, has been handed over, so it must be on the one line of trips that leads to the walker as it ends.
 */
export function judge(notes, roots) {
  const faults = [];
  for (const { name } of roots) if (!WALKERS.includes(name)) faults.push(`"${name}" has lost its parent`);
  const before = new Map(notes.filter(({ event }) => event === 'left').map((note) => [note.trail, note.before]));
  let crossings = 0;
  for (const name of WALKERS) {
    const lives = roots.filter((root) => root.name === name);
    if (lives.length !== 1) {
      faults.push(`"${name}" is ${lives.length === 0 ? 'lost' : `doubled: in ${lives.map(({ scope }) => scope)}`}`);
      continue;
    }
    const [{ trips, trail, subtree }] = lives;
    if (`${subtree}` !== `${[name, `${name} hat`, `${name} feather`]}`) faults.push(`"${name}" is now ${subtree}`);
    const line = new Set([0]);
    for (let step = trail; step; step = before.get(step)) line.add(step);
    if (line.size !== trips + 1) faults.push(`"${name}" counts ${trips} trips, but made ${line.size - 1}`);
    crossings += trips;

    const seen = notes.filter((note) => note.name === name && note.event !== 'left');
    const fork = seen.find((note) => !line.has(note.trail));
    if (fork) faults.push(`"${name}" forked: trip ${fork.trips}, ${fork.event} on ${fork.worker}, leads nowhere`);
  }
  return { faults, crossings, rolledBack: before.size - crossings };
}
