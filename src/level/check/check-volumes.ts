import type { Level, LevelEntity, LevelTrigger, LevelVisitor } from '../level.js';
import { type EntityInScope, lineage, poseInScope } from '../list-entities.js';
import { quote } from '../printable.js';
import type { Report } from '../report.js';
import { nearestName } from '../suggest.js';
import { switchedTo } from './switched-entities.js';

const isSolid = ({ isTrigger }: { isTrigger?: boolean }) => !isTrigger;
const hasBody = ({ entity }: EntityInScope) => (entity.body ?? 'none') !== 'none';
const nameOf = ({ name }: LevelEntity, noun: string) => (name ? `The ${noun} ${quote(name)}` : `This ${noun}`);
const spotOf = (item: EntityInScope) => ({
  place: item.entity.place,
  scope: item.scope.id,
  position: poseInScope(item).position,
});

/** Finds characters that volumes cannot sense, because hitboxes below a character reach only volumes with a body. */
export function checkCharacters(entities: readonly EntityInScope[], report: Report): void {
  const unsensed = new Set<EntityInScope>();
  for (const item of entities) {
    if (!item.entity.colliders.some(isSolid)) continue;
    const visitor = visitorOf(item);
    if (visitor.entity.body === 'character' && !visitor.entity.colliders.some(isSolid)) unsensed.add(visitor);
  }
  for (const item of unsensed) {
    report.error({
      code: 'unsensed-character',
      ...spotOf(item),
      message: `${nameOf(item.entity, 'character')} has colliders only on its children, so it sets off no fixed volume.`,
      fix: 'Give the character itself a collider, such as a capsule.',
    });
  }
}

const hasCollider = ({ colliders, children }: LevelEntity): boolean =>
  colliders.length > 0 || children.some(hasCollider);

/** Finds bodies with no collider. In a glTF file that marks its colliders, a body's mesh is easily left unmarked. */
export function checkBodies(entities: readonly EntityInScope[], report: Report): void {
  for (const item of entities) {
    if (!hasBody(item) || hasCollider(item.entity)) continue;
    report.warn({
      code: 'bare-body',
      ...spotOf(item),
      message: `${nameOf(item.entity, 'body')} has no collider, so nothing hits it, holds it up or senses it.`,
      fix: 'Give it a collider, unless the game does.',
    });
  }
}

function visitorOf(item: EntityInScope): EntityInScope {
  const above = lineage(item);
  const withBody = (body: string) => above.find(({ entity }) => entity.body === body);
  return withBody('rigid') ?? withBody('character') ?? item;
}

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
