import { createWorld } from '../create-world.js';
import { type Finding, LevelError } from '../findings.js';
import type { Level } from '../level.js';
import { listEntities } from '../list-entities.js';
import type { LoadOptions } from '../load-options.js';
import { locateFindings } from '../locate-findings.js';
import { keyOf, outwardPaths } from '../place.js';
import { quote } from '../printable.js';
import { type LevelSource, readLevel } from '../read-level.js';
import { Report } from '../report.js';
import { checkBodies, checkCharacters } from './check-bodies.js';
import { checkDoorways } from './check-doorways.js';
import { checkVolumes } from './check-volumes.js';
import { type LevelSummary, summarize } from './summarize.js';

/** What `checkLevel` found. */
export interface LevelCheck {
  /** As much of the level as could be read. It may not build if there are errors. */
  level: Level;
  summary: LevelSummary;
  /** Errors, then warnings. */
  findings: Finding[];
}

/**
 * Loads a level and looks for authoring mistakes. Those that would stop `loadLevel` are findings like the others, and
 * what could be read in spite of them is still checked.
 *
 * @example
 * const { findings } = await checkLevel('town.level.json');
 * for (const finding of findings) console.log(formatFinding(finding));
 */
export async function checkLevel(
  source: LevelSource,
  options: Omit<LoadOptions, 'onWarning'> = {},
): Promise<LevelCheck> {
  const { level, errors } = await readLevel(source, options);
  const report = new Report();
  let cutShort: readonly Finding[] = [];
  try {
    inspect(level, errors.length === 0, options, report);
  } catch (thrown) {
    if (!(thrown instanceof LevelError)) throw thrown;
    cutShort = thrown.findings;
  }

  // What has an error in it was read without that part, so it may seem to lack what its author did write.
  const misread = new Set(
    errors
      .filter(({ code }) => code === 'unknown-key' || code === 'invalid-value')
      .flatMap(({ place }) => outwardPaths(place.path).map((path) => keyOf({ ...place, path }))),
  );
  const locate = (found: Finding[]) =>
    locateFindings(
      found.filter(({ place }) => !misread.has(keyOf(place))),
      level,
    );
  const findings = [
    ...errors,
    ...locate([...report.errors, ...cutShort]),
    ...level.warnings,
    ...locate(report.warnings),
  ];
  return { level, summary: summarize(level), findings };
}

function inspect(level: Level, isSound: boolean, { onProgress }: LoadOptions, report: Report): void {
  const entities = listEntities(level.scopes);
  // Templates are built once as they are, and no portal is, so that rays test one scope's geometry.
  const scopes = new Map(level.scopes.map((scope) => [scope.id, { ...scope, template: false }]));
  const geometry = { ...level, scopes: [...scopes.values()], portals: [] };
  const world = report.attempt(() => createWorld(geometry, { triggerFilter: () => false, onProgress }));
  if (world) checkDoorways(level, world, entities, report);
  checkVolumes(level, entities, report);
  checkCharacters(entities, report);
  checkBodies(entities, report);
  if (!isSound) return;

  if (report.errors.length === 0 && (level.portals.length > 0 || entities.some(({ entity }) => entity.trigger))) {
    // Only the game knows its own kinds of trigger.
    report.attempt(() => createWorld(level, { triggerFilter: ({ kind }) => kind !== 'custom', onProgress }));
  }
  for (const { id, links, place } of level.portals) {
    if (links.length > 0) continue;
    const fix = 'Add a link, or an empty with "portalExit", unless the game links it.';
    report.warn({ code: 'unlinked-portal', place, message: `The portal ${quote(id)} leads nowhere.`, fix });
  }
  if (entities.every(({ entity }) => entity.colliders.length === 0)) {
    const place = { file: level.file, path: '' };
    report.warn({ code: 'empty-level', place, message: 'The level has no collider.', fix: 'Add a mesh or a shape.' });
  }
}
