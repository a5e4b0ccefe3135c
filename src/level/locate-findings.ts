import type { Finding } from './findings.js';
import { findLines } from './io/find-lines.js';
import type { Level } from './level.js';
import { listEntities, poseInScope } from './list-entities.js';
import { keyOf, outwardPaths } from './place.js';
import { fromLevelPose, toLevelPose } from './transform.js';

/**
 * Completes findings from their paths: a line and column in the level file, and the scope and position of the nearest
 * entity or face around them. This is done last, so that a sound level pays nothing for it.
 */
export function locateFindings(findings: readonly Finding[], level: Level): Finding[] {
  if (findings.length === 0) return [];
  const paths = findings.map(({ place }) => outwardPaths(place.path));
  const wanted = new Set(paths.flat());
  const lines = level.text === undefined || wanted.size === 0 ? undefined : findLines(level.text, wanted);
  const spots = findSpots(level, wanted);
  return findings.map((finding, index) => {
    const { place } = finding;
    const start = place.file === level.file ? paths[index].map((path) => lines?.get(path)).find(Boolean) : undefined;
    const spot = paths[index].map((path) => spots.get(keyOf({ ...place, path }))).find(Boolean);
    return { ...spot, ...finding, place: { ...start, ...place } };
  });
}

function findSpots(level: Level, paths: ReadonlySet<string>): Map<string, Pick<Finding, 'scope' | 'position'>> {
  const spots = new Map<string, Pick<Finding, 'scope' | 'position'>>();
  for (const { id, place } of level.scopes) spots.set(keyOf(place), { scope: id });
  for (const { near, links, place } of level.portals) {
    const faces = [
      near,
      { ...near, place },
      ...links.flatMap((link) => [link.far, { ...link.far, place: link.place }]),
    ];
    for (const face of faces) {
      spots.set(keyOf(face.place), { scope: face.scope, position: toLevelPose(fromLevelPose(face)).position });
    }
  }
  for (const item of listEntities(level.scopes)) {
    const { place } = item.entity;
    if (paths.has(place.path)) spots.set(keyOf(place), { scope: item.scope.id, position: poseInScope(item).position });
  }
  return spots;
}
