import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it, onTestFinished } from 'vitest';

const node = (...args) => execFileSync(process.execPath, args, { cwd: new URL('../..', import.meta.url) });

it('steady ticks with trigger calls, and 2D queries, leave no garbage', () => {
  const built = mkdtempSync(join(tmpdir(), 'portalcast-'));
  onTestFinished(() => rmSync(built, { recursive: true }));
  node('node_modules/typescript/bin/tsc', '--outDir', built, '--noCheck', '--declaration', 'false');
  writeFileSync(join(built, 'package.json'), '{ "type": "module" }');
  const flags = ['--expose-gc', '--min-semi-space-size=64', '--no-concurrent-recompilation'];
  const output = node(...flags, 'test/triggers/garbage.mjs', pathToFileURL(join(built, 'index.js')).href);
  const { bytes, calls, control } = JSON.parse(output);
  expect(control, 'bytes of a loop that does allocate').toBeGreaterThan(10);
  expect(Math.min(calls.enters, calls.exits)).toBeGreaterThan(10_000);
  for (const name of ['3D tick', '2D tick', '2D query']) expect.soft(bytes[name], `bytes per ${name}`).toBeLessThan(1);
});
