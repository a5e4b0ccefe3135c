import { expect, it } from 'vitest';
import { runBundled } from '../support/built.js';
import { QUERY_NAMES } from '../support/queries.js';

it('a short soak finds no wrong answer, no NaN and no growth in memory', () => {
  const { counts, faults } = runBundled(new URL('main.ts', import.meta.url), ['--count', '30000', '--json']);
  expect(faults).toEqual([]);
  const changes = [
    'spawns',
    'destroys',
    'moves',
    'teleports',
    're-parentings',
    'switches',
    'collider changes',
    'link changes',
  ];
  const met = [
    '(hits)',
    '(misses)',
    '(hits through portals)',
    '(rewound queries)',
    '(2D queries)',
    '(crossings)',
    '(visits)',
  ];
  for (const name of [...QUERY_NAMES, ...changes, ...met, 'steps', 'trigger changes and steps'])
    expect(counts[name], name).toBeGreaterThan(15);
  expect(counts['(queries with more than one right answer)']).toBeLessThan(counts['(hits)'] / 10);
});
