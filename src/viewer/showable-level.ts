import { createWorld, type Level, type LevelEntity, LevelError, type LevelPortal } from '../level/index.js';
import { keyOf } from '../level/place.js';
import { WITHOUT_TRIGGERS } from './payload.js';

/** A build tells of up to 200 refusals at a time. A level that still has some after this many is shown empty. */
const MOST_BUILDS = 16;

function firstOfEach<T extends { id: string }>(items: readonly T[]): T[] {
  const byId = new Map<string, T>();
  for (const item of items) if (!byId.has(item.id)) byId.set(item.id, item);
  return [...byId.values()];
}

/** As much of a level as will build, whatever its errors, with each template as one ordinary scope. */
export function showableLevel(source: Level): Level {
  const scopes = firstOfEach(source.scopes).map((scope) => ({ ...scope, template: false }));
  const ids = new Set(scopes.map(({ id }) => id));
  const portals = firstOfEach(source.portals).map((portal) => ({
    ...portal,
    links: portal.links.filter(({ far }) => ids.has(far.scope)),
  }));
  let level: Level = { ...source, text: undefined, warnings: [], scopes, portals };
  for (let builds = 0; builds < MOST_BUILDS; builds++) {
    try {
      createWorld(level, WITHOUT_TRIGGERS);
      return level;
    } catch (thrown) {
      if (!(thrown instanceof LevelError)) throw thrown;
      level = without(level, new Set(thrown.findings.map(({ place }) => keyOf(place))));
    }
  }
  return { ...level, scopes: scopes.map((scope) => ({ ...scope, entities: [] })), portals: [] };
}

/** Takes from each refused part what is likeliest to be at fault: first its colliders or its last links, then itself. */
function without(level: Level, refused: ReadonlySet<string>): Level {
  const trimEntity = (entity: LevelEntity): LevelEntity[] => {
    const isRefused = refused.has(keyOf(entity.place));
    if (isRefused && entity.colliders.length === 0) return [];
    return [{ ...entity, colliders: isRefused ? [] : entity.colliders, children: entity.children.flatMap(trimEntity) }];
  };
  const trimPortal = (portal: LevelPortal): LevelPortal[] => {
    const { links, place } = portal;
    if (!refused.has(keyOf(place))) return [portal];
    return links.length === 0 ? [] : [{ ...portal, links: links.slice(0, links.length >> 1) }];
  };
  const scopes = level.scopes.map((scope) => ({ ...scope, entities: scope.entities.flatMap(trimEntity) }));
  return { ...level, scopes, portals: level.portals.flatMap(trimPortal) };
}
