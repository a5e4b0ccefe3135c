import { describe, expect, it, onTestFinished } from 'vitest';
import { buildCli } from '../support/built-cli.js';
import { findProgram } from '../support/programs.js';
import { runChaos } from './chaos.js';
import { WALKERS } from './town.js';
import { judge } from './verdict.js';

describe.skipIf(!findProgram('nats'))('workers as processes', () => {
  it('lose and double nobody through a kill, pauses, a stop and a restart of NATS (seed 1)', async () => {
    const cli = buildCli();
    onTestFinished(cli.remove);
    const { faults, crossings } = await runChaos(cli, { seed: 1, crossings: 300 });
    expect(faults).toEqual([]);
    expect(crossings).toBeGreaterThanOrEqual(300);
  });
});

describe('the verdict on a run', () => {
  const [name] = WALKERS;
  const rootOf = (name) => ({ name, trips: 0, trail: 0, subtree: [name, `${name} hat`, `${name} feather`] });
  const others = WALKERS.slice(1).map(rootOf);
  const walker = { ...rootOf(name), trips: 1, trail: 7 };
  const trips = [7, 8].map((trail) => ({ event: 'left', name, trips: 1, trail, before: 0 }));

  it('allows a trip that nobody saw to be rolled back', () => {
    expect(judge(trips, [walker, ...others])).toEqual({ faults: [], crossings: 1, rolledBack: 1 });
  });

  it.each([
    ['is lost', [], []],
    ['is doubled', [walker, walker], []],
    ['is now', [{ ...walker, subtree: [name] }], []],
    ['counts 2 trips', [{ ...walker, trips: 2 }], []],
    ['forked', [walker], [{ event: 'arrived', name, trips: 1, trail: 8 }]],
  ])('finds a walker that %s', (text, lives, notes) => {
    expect(judge([...trips, ...notes], [...lives, ...others]).faults).toEqual([expect.stringContaining(text)]);
  });
});
