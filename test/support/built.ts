// Runs scripts against the built core in processes of their own: the test runner rewrites imports, which changes what V8
// inlines, and so what it allocates.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { afterAll, beforeAll } from 'vitest';
import { buildPackage, ROOT } from './build.js';

/** A script that hangs is ended, and a failure shows what it printed. */
function runNode(...args) {
  const { status, stdout, stderr, error } = spawnSync(process.execPath, args, {
    cwd: ROOT,
    encoding: 'utf8',
    timeout: 110_000,
  });
  if (status !== 0) throw new Error(`${error ?? ''}${stdout}${stderr}`);
  return stdout;
}

/** Compiling on the main thread makes "warm" a matter of call counts, however busy the machine is. */
const FLAGS = ['--expose-gc', '--min-semi-space-size=16', '--no-concurrent-recompilation', '--import', 'tsx'];

/** Builds the core for a test file. Gives a function that runs a script with the build's URL, and parses what it prints. */
export function builtCore() {
  let built = '';
  beforeAll(() => {
    built = buildPackage();
  }, 120_000);
  afterAll(() => rmSync(built, { recursive: true }));
  return (script) =>
    JSON.parse(runNode(...FLAGS, fileURLToPath(script), pathToFileURL(join(built, 'dist/index.js')).href));
}

/** Runs a script with the source bundled in, and parses what it prints. */
export function runBundled(script, args) {
  return JSON.parse(
    runNode('--expose-gc', '--max-old-space-size=256', 'test/support/bundled.mjs', fileURLToPath(script), ...args),
  );
}
