import { type Budget, checkDepth, MAX_ENTITY_DEPTH } from '../limits.js';
import { type Place, within } from '../place.js';
import { isRecord } from '../schema/validate.js';

/** Weighs a scope's entities and colliders while they are bare JSON: reading up to a limit would take the memory first. */
export function countEntities(scope: unknown, scopePlace: Place, budget: Budget): void {
  const count = (list: unknown, place: Place, depth: number) => {
    if (!Array.isArray(list) || list.length === 0) return;
    checkDepth(depth, MAX_ENTITY_DEPTH, 'entity', scopePlace);
    budget.spend('entities', list.length, place);
    for (const [index, entity] of list.entries()) {
      if (!isRecord(entity)) continue;
      const { colliders, children } = entity;
      if (Array.isArray(colliders)) budget.spend('colliders', colliders.length, within(place, index, 'colliders'));
      if (children) count(children, within(place, index, 'children'), depth + 1);
    }
  };
  if (isRecord(scope)) count(scope.entities, within(scopePlace, 'entities'), 1);
}
