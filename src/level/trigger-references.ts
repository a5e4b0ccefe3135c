import type { LevelTrigger } from './level.js';
import type { TriggerDefinition } from './schema/trigger-schema.js';

/** An entity that a trigger acts on. */
export interface NamedTarget {
  name: string;
  scope: string;
}

type WrittenTarget = string | NamedTarget;

const inScope = (target: WrittenTarget, scope: string) =>
  typeof target === 'string' ? { name: target, scope } : target;

/** Tells targets apart in a set. */
export const targetKey = (scope: string, name: string | undefined) => JSON.stringify([scope, name]);

/** The entities that a trigger in the scope `ownScope` names. */
export function targetsOf(trigger: TriggerDefinition, ownScope: string): NamedTarget[] {
  if (trigger.kind === 'teleport') return [inScope(trigger.target, ownScope)];
  return ('targets' in trigger ? (trigger.targets ?? []) : []).map((target) => inScope(target, ownScope));
}

/** The id of the portal that a trigger opens, if any. */
export function portalOf(trigger: LevelTrigger): string | undefined {
  return 'portal' in trigger ? trigger.portal : undefined;
}
