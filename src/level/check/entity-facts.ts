// What the checks of bodies and of volumes ask about an entity.
import type { LevelEntity } from '../level.js';
import { type EntityInScope, isBody, lineage, poseInScope } from '../list-entities.js';
import { quote } from '../printable.js';

export const isSolid = ({ isTrigger }: { isTrigger?: boolean }) => !isTrigger;
export const hasBody = ({ entity }: EntityInScope) => isBody(entity.body);
export const nameOf = ({ name }: LevelEntity, noun: string) => (name ? `The ${noun} ${quote(name)}` : `This ${noun}`);
export const spotOf = (item: EntityInScope) => ({
  place: item.entity.place,
  scope: item.scope.id,
  position: poseInScope(item).position,
});

export function visitorOf(item: EntityInScope): EntityInScope {
  const above = lineage(item);
  const withBody = (body: string) => above.find(({ entity }) => entity.body === body);
  return withBody('rigid') ?? withBody('character') ?? item;
}
