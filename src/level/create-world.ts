import { World, type WorldOptions } from '../index.js';
import type { Level } from './level.js';
import { type BuildOptions, WorldBuilder } from './world-builder.js';

/** Options of `createWorld`: those of `new World`, and what to build. */
export type CreateWorldOptions = WorldOptions & BuildOptions;

/**
 * Builds a new world from a level, or throws a `LevelError`. Worlds from one level share its meshes and nothing else.
 *
 * @example
 * const world = createWorld(await loadLevel('town.level.json'), { tickRate: 30 });
 */
export function createWorld(
  level: Level,
  { triggerFilter, onProgress, ...worldOptions }: CreateWorldOptions = {},
): World {
  requireLevel(level);
  const world = new World(worldOptions);
  new WorldBuilder(world, level, { triggerFilter, onProgress }).build(level.scopes.filter(({ template }) => !template));
  return world;
}

export function requireLevel(level: Level): void {
  if (!Array.isArray(level?.scopes))
    throw new TypeError('level must be what loadLevel resolves to; is an await missing?');
}
