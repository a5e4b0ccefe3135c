// The command line as users get it: built, and run in processes of its own.
import { execFileSync, spawn } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Builds the package in a folder of its own. */
export function buildCli() {
  const folder = mkdtempSync(join(tmpdir(), 'portalcast-cli-'));
  const flags = ['-p', ROOT, '--noCheck', '--declaration', 'false', '--outDir', join(folder, 'dist')];
  execFileSync(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags]);
  copyFileSync(join(ROOT, 'package.json'), join(folder, 'package.json'));
  mkdirSync(join(folder, 'node_modules'));
  const install = (name) =>
    symlinkSync(join(ROOT, 'node_modules', name), join(folder, 'node_modules', name), 'junction');
  for (const name of readdirSync(join(ROOT, 'node_modules'))) if (!name.startsWith('.')) install(name);
  return {
    folder,
    install,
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
