import type { LevelTrigger } from './level.js';

/** An entity that a trigger acts on. */
export interface NamedTarget {
  name: string;
  scope: string;
}

type WrittenTarget = string | NamedTarget;

const inScope = (target: WrittenTarget, scope: string) =>
  typeof target === 'string' ? { name: target, scope } : target;

/** The entities that a trigger in the scope `ownScope` names. */
export function targetsOf(trigger: LevelTrigger, ownScope: string): NamedTarget[] {
  if (trigger.kind === 'teleport') return [inScope(trigger.target, ownScope)];
  return ('targets' in trigger ? (trigger.targets ?? []) : []).map((target) => inScope(target, ownScope));
}

/** The id of the portal that a trigger opens, if any. */
export function portalOf(trigger: LevelTrigger): string | undefined {
  return 'portal' in trigger ? trigger.portal : undefined;
}

/** A trigger that names other scopes and portals: those of a room's copy in place of its template's. */
export function renameReferences(
  trigger: LevelTrigger,
  rename: Record<'scope' | 'portal', (id: string) => string>,
): LevelTrigger {
  const renameTarget = (target: WrittenTarget) =>
    typeof target === 'string' ? target : { ...target, scope: rename.scope(target.scope) };
  const renamed = { ...trigger };
  if ('target' in renamed) renamed.target = renameTarget(renamed.target);
  if ('targets' in renamed && renamed.targets) renamed.targets = renamed.targets.map(renameTarget);
  if ('portal' in renamed && renamed.portal) renamed.portal = rename.portal(renamed.portal);
  return renamed;
}
