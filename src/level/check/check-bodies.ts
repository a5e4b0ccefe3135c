import type { LevelEntity } from '../level.js';
import type { EntityInScope } from '../list-entities.js';
import type { Report } from '../report.js';
import { hasBody, isSolid, nameOf, spotOf, visitorOf } from './entity-facts.js';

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
