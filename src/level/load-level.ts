import { type Finding, formatFinding, LevelError } from './findings.js';
import type { Level } from './level.js';
import type { LoadOptions } from './load-options.js';
import { type LevelSource, readLevel } from './read-level.js';

/**
 * Loads a level file, or a .glb or .gltf file as the scope `'main'`. Rejects with a `LevelError` that lists every
 * mistake that it found.
 *
 * @example
 * const level = await loadLevel('town.level.json');
 * const world = createWorld(level);
 */
export async function loadLevel(source: LevelSource, options: LoadOptions = {}): Promise<Level> {
  const { level, errors } = await readLevel(source, options);
  if (errors.length > 0) throw new LevelError([...errors, ...level.warnings]);
  const { onWarning = (warning: Finding) => console.warn(formatFinding(warning)) } = options;
  for (const warning of level.warnings) onWarning(warning);
  return level;
}
