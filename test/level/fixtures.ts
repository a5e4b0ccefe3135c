import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createHit } from 'portalcast';
import { createWorld, LevelError, loadLevel } from 'portalcast/level';
import { expect, onTestFinished } from 'vitest';
import { at, toBytes } from './files.js';

export * from './files.js';

/** Writes files to a folder that goes when the test ends, and gives the path of the first. */
export function writeFiles(files) {
  const folder = mkdtempSync(join(tmpdir(), 'portalcast-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), toBytes(content));
  }
  return join(folder, Object.keys(files)[0]);
}

export const load = (content, options = {}) => loadLevel(toBytes(content), { onWarning() {}, ...options });
export const build = async (content, options = {}) => createWorld(await load(content, options));

/** The findings of a load that must fail. */
export async function refusal(loading) {
  const error = await loading.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(LevelError);
  return error.findings;
}

/** Casts a ray, by default along +z from the origin of the scope `main`. Gives the hit, or null. */
export function shoot(
  world,
  from = at(),
  direction = at(0, 0, 1),
  { scope = 'main', party = undefined, ...options } = {},
) {
  const hit = createHit();
  const asker = party ? { party } : null;
  return world.queries.raycast(asker, world.scope(scope), from, direction, 1000, hit, options) ? hit : null;
}

/** Puts a small rigid ball in a scope. */
export function spawn(scope, options = {}) {
  const entity = scope.createEntity({ body: 'rigid', ...options });
  entity.addCollider({ shape: { type: 'sphere', radius: 0.1 } });
  return entity;
}
