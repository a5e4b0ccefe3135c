import type { EntityInScope } from '../list-entities.js';
import { targetKey, targetsOf } from '../trigger-references.js';

/** Makes a test for whether any trigger can switch an entity to this state. */
export function switchedTo(
  state: 'on' | 'off',
  entities: readonly EntityInScope[],
): (scope: string, name: string | undefined) => boolean {
  const switched = new Set<string>();
  for (const { entity, scope } of entities) {
    const { trigger } = entity;
    if (trigger?.kind !== 'toggle' && trigger?.kind !== 'pressurePlate') continue;
    const goesBothWays = trigger.kind === 'pressurePlate' || trigger.revert || trigger.action === 'flip';
    if (!goesBothWays && (trigger.action ?? 'on') !== state) continue;
    for (const target of targetsOf(trigger, scope.id)) switched.add(targetKey(target.scope, target.name));
  }
  return (scope, name) => switched.has(targetKey(scope, name));
}
