// Measures the built package in processes of its own: the test runner rewrites imports, which changes what V8 inlines.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { QUERY_NAMES } from '../../support/queries.js';

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const runNode = (...args) => execFileSync(process.execPath, args, { encoding: 'utf8' });
let built = '';

beforeAll(() => {
  built = mkdtempSync(join(tmpdir(), 'portalcast-'));
  const compiler = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  runNode(compiler, '-p', beside('../../../tsconfig.json'), '--outDir', built, '--noCheck', '--declaration', 'false');
  writeFileSync(join(built, 'package.json'), '{ "type": "module" }');
}, 120_000);

afterAll(() => rmSync(built, { recursive: true }));

function measure(script) {
  // Compiling on the main thread makes "warm" a matter of call counts, however busy the machine is.
  const flags = ['--expose-gc', '--min-semi-space-size=16', '--no-concurrent-recompilation'];
  return JSON.parse(runNode(...flags, beside(script), pathToFileURL(join(built, 'index.js')).href));
}

it('warm queries and steady ticks leave no garbage', () => {
  const { control, queries, tick } = measure('garbage.mjs');
  expect(control, 'bytes of a loop that does allocate').toBeGreaterThan(10);
  expect(new Set(queries.map(({ name }) => name))).toEqual(new Set(QUERY_NAMES));
  for (const { name, mode, bytes, hits, misses, throughPortals } of queries) {
    const label = `${name}, ${mode}`;
    expect.soft(bytes, `bytes per ${label}`).toBeLessThan(1);
    expect(Math.min(hits, misses), `hits and misses of ${label}`).toBeGreaterThan(0);
    expect(throughPortals > 0, `portals in ${label}`).toBe(mode !== 'plain');
  }
  expect(tick.crossings).toBeGreaterThan(0);
  expect(tick.bytes, 'bytes per tick').toBeLessThan(1);
});

it('memory goes with what moves, and is flat while things come and go', () => {
  const { growthPerTick, historyPerMove, historyPerRestingProp, historyPerSettledProp } = measure('retained.mjs');
  expect.soft(growthPerTick, 'bytes kept per tick of spawning and destroying').toBeLessThan(8);
  expect.soft(historyPerMove, 'bytes per moved entity per kept tick').toBeLessThanOrEqual(100);
  expect.soft(historyPerSettledProp, 'bytes of history per prop that moved long ago').toBeLessThan(50);
  expect.soft(historyPerRestingProp, 'bytes of history per resting prop').toBeLessThan(8);
});
