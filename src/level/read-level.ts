import { checkReferences } from './check-references.js';
import { readLevelFile } from './file/read-level-file.js';
import { type Finding, LevelError } from './findings.js';
import { GltfFile } from './gltf/gltf-file.js';
import { readScene } from './gltf/read-scene.js';
import { nameOf, toLocation } from './io/location.js';
import { openDocument } from './io/open-document.js';
import { readBytes, readOrRefuse, takeBytes } from './io/read-bytes.js';
import type { Level } from './level.js';
import { Load } from './load.js';
import type { LoadOptions } from './load-options.js';
import { locateFindings } from './locate-findings.js';

/** A path, a URL, or the bytes of a file. */
export type LevelSource = string | URL | Uint8Array | ArrayBuffer;

/** Reads as much of a level as its mistakes allow. */
export async function readLevel(
  source: LevelSource,
  options: LoadOptions,
): Promise<{ level: Level; errors: Finding[] }> {
  const bytes = source instanceof ArrayBuffer ? new Uint8Array(source) : source instanceof Uint8Array ? source : null;
  const name = bytes ? (options.name ?? 'level') : source;
  if (typeof name !== 'string' && !(name instanceof URL)) {
    throw new TypeError('source must be a path, a URL, a Uint8Array or an ArrayBuffer');
  }
  const location = toLocation(name, options.readFile !== undefined);
  const load = new Load(options, bytes !== null && options.name === undefined);
  const origin: Pick<Level, 'file' | 'text'> = { file: nameOf(location) };

  let fatal: readonly Finding[] = [];
  try {
    const file = bytes
      ? takeBytes(bytes, location, load)
      : await readOrRefuse(() => readBytes(location, load), { file: origin.file, path: '' });
    origin.file = file.place.file;
    const document = openDocument(file, load.budget);
    if (document.format === 'level') {
      origin.text = document.text;
      await readLevelFile(document, load);
    } else {
      readScene(await GltfFile.open(document, load), load.addScope('main', document.place), load);
    }
    for (const work of load.postponed) load.report.attempt(work);
    checkReferences(load);
  } catch (thrown) {
    if (!(thrown instanceof LevelError)) throw thrown;
    fatal = thrown.findings;
  }

  // A load that was cut short has no level to speak of, and may be too large to walk.
  const { scopes, portals } = fatal.length > 0 ? { scopes: [], portals: [] } : load;
  const layers = Object.fromEntries(load.layers.numbers);
  const level: Level = { ...origin, layers, visitors: load.visitors, scopes, portals, warnings: [] };
  level.warnings = locateFindings(load.report.warnings, level);
  return { level, errors: locateFindings([...load.report.errors, ...fatal], level) };
}
