import type { Level, LevelTrigger, LevelVisitor } from '../level.js';
import { type EntityInScope, lineage } from '../list-entities.js';
import { quote } from '../printable.js';
import type { Report } from '../report.js';
import { nearestName } from '../suggest.js';
import { hasBody, isSolid, nameOf, spotOf, visitorOf } from './entity-facts.js';
import { switchedTo } from './switched-entities.js';

/** Finds volumes that nothing can set off. */
export function checkVolumes(level: Level, entities: readonly EntityInScope[], report: Report): void {
  const volumes = entities.filter(({ entity }) => entity.trigger);
  if (volumes.length === 0) return;
  const isSwitchedOn = switchedTo('on', entities);
  const placed = entities.filter(({ entity }) => entity.colliders.some(isSolid)).map(visitorOf);
  const kindsOf = (items: EntityInScope[]) => layersByTag([...level.visitors, ...items.map(({ entity }) => entity)]);
  const [anyone, bodies] = [kindsOf(placed), kindsOf(placed.filter(hasBody))];

  for (const item of volumes) {
    const { trigger, colliders } = item.entity;
    if (!trigger) continue;
    const dead = (cause: string, fix: string) =>
      ({ code: 'dead-volume', ...spotOf(item), message: `${nameOf(item.entity, 'volume')} ${cause}.`, fix }) as const;
    const above = lineage(item);
    // Scenery is sensed only by a volume that is on a body.
    const visitors = above.some(hasBody) ? anyone : bodies;

    if (colliders.every(isSolid)) {
      const fix = 'Give this entity itself a collider with "isTrigger": true.';
      report.error(dead('has no trigger collider, so nothing can set it off', fix));
    } else if (trigger.triggeringLayers === 0) {
      report.error(
        dead('admits no layer, so nothing can set it off', 'List a layer in "triggeringLayers", or remove it.'),
      );
    } else if (above.some(({ entity }) => entity.active === false && !isSwitchedOn(item.scope.id, entity.name))) {
      report.warn(dead('starts switched off, and no trigger switches it on', 'Add a toggle, unless the game does it.'));
    } else if (!admitsAny(trigger, visitors)) {
      const { requiredTag } = trigger;
      const nearest = requiredTag && !visitors.has(requiredTag) ? nearestName(requiredTag, visitors.keys()) : undefined;
      const wanted = requiredTag ? `the tag ${quote(requiredTag)} on a layer that it admits` : 'a layer that it admits';
      const fix = nearest
        ? `Did you mean ${quote(nearest)}?`
        : 'Change its filter, or list what the game spawns under "visitors" in the level file.';
      report.warn(dead(`cannot be set off by anything in the level: no body has ${wanted}`, fix));
    }
  }
}

/** For each tag, the mask of the layers that visitors with it are on. The empty tag stands for all visitors. */
function layersByTag(visitors: readonly LevelVisitor[]): Map<string, number> {
  const masks = new Map<string, number>();
  for (const { tag = '', layer = 0 } of visitors) {
    for (const key of ['', tag]) masks.set(key, (masks.get(key) ?? 0) | (1 << layer));
  }
  return masks;
}

const ALL_LAYERS = ~0;

function admitsAny({ requiredTag = '', triggeringLayers = ALL_LAYERS }: LevelTrigger, visitors: Map<string, number>) {
  // With no filter, whatever the game spawns will do.
  if (requiredTag === '' && (triggeringLayers | 0) === ALL_LAYERS) return true;
  return ((visitors.get(requiredTag) ?? 0) & triggeringLayers) !== 0;
}
