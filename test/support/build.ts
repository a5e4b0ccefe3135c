import { execFileSync } from 'node:child_process';
import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  symlinkSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

function compile(outDir: string) {
  const flags = ['-p', ROOT, '--noCheck', '--declaration', 'false', '--outDir', outDir];
  execFileSync(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags]);
}

/** The first test file to ask compiles the source for the whole run. */
function sharedDist(folder: string): string {
  const dist = join(folder, 'dist');
  if (existsSync(dist)) return dist;
  const draft = mkdtempSync(join(folder, 'draft-'));
  compile(draft);
  try {
    renameSync(draft, dist);
  } catch (error) {
    // Another file may have been quicker.
    if (!existsSync(dist)) throw error;
  }
  return dist;
}

/** Lends a built package one of the checkout's dependencies. */
export function linkDependency(folder: string, name: string) {
  symlinkSync(join(ROOT, 'node_modules', name), join(folder, 'node_modules', name), 'junction');
}

/** Gives a new folder with the package as built from today's source, for the caller to change and remove. */
export function buildPackage(): string {
  const folder = mkdtempSync(join(tmpdir(), 'portalcast-'));
  const shared = process.env.SHARED_BUILD;
  if (shared) cpSync(sharedDist(shared), join(folder, 'dist'), { recursive: true });
  else compile(join(folder, 'dist'));
  copyFileSync(join(ROOT, 'package.json'), join(folder, 'package.json'));
  mkdirSync(join(folder, 'node_modules'));
  for (const name of readdirSync(join(ROOT, 'node_modules'))) if (!name.startsWith('.')) linkDependency(folder, name);
  return folder;
}
