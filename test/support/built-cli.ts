// The command line as users get it: built, and run in processes of its own.
import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { buildPackage, linkDependency } from './build.js';

/** Builds the package in a folder of its own. */
export function buildCli() {
  const folder = buildPackage();
  return {
    folder,
    install: (name) => linkDependency(folder, name),
    uninstall: (name) => rmSync(join(folder, 'node_modules', name)),
    remove: () => rmSync(folder, { recursive: true }),

    /** `exited` gives the exit code, or the signal that ended it. */
    spawn(args, { env = {}, onLine = (_line) => {} } = {}) {
      const child = spawn(process.execPath, [join(folder, 'dist/cli/main.js'), ...args], {
        env: { ...process.env, ...env },
      });
      const run = {
        child,
        err: '',
        exited: new Promise((resolve) => child.on('close', (code, signal) => resolve(code ?? signal))),
      };
      child.stderr.on('data', (text) => (run.err += text));
      createInterface({ input: child.stdout }).on('line', onLine);
      return run;
    },
  };
}
