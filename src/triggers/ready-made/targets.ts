// Finds what a volume's configuration names.
import { invalid, requireObject, requireString } from '../../math/checks.js';
import type { AnyEntity } from '../../scene/entity.js';
import type { Party } from '../../scene/party.js';

/** An entity's name in the volume's own scope, or its name and the id of its scope. */
export type Target = string | { readonly name: string; readonly scope?: string };

/** In place of a `Target`: a level finds its targets itself, as they may have changed scope or be gone. */
export class FoundTarget {
  constructor(readonly entity: AnyEntity) {}
}

export function findTarget(owner: AnyEntity, target: Target, key: string): AnyEntity {
  if (target instanceof FoundTarget) return target.entity;
  const { name, scope: id = owner.scope.id } =
    typeof target === 'string' ? { name: target } : requireObject(target, key);
  const scope = owner.scope.world.scope(requireString(id, `${key}.scope`));
  if (scope === undefined) throw new RangeError(`${key}: there is no scope "${id}"`);
  requireString(name, `${key}.name`);
  const entity = (scope === owner.scope ? undefined : owner.scene.elsewhere?.landmark(scope, name)) ?? scope.find(name);
  if (entity === undefined) throw new RangeError(`${key}: there is no entity "${name}" in scope "${id}"`);
  return entity;
}

export function findTargets(owner: AnyEntity, targets: readonly Target[]): AnyEntity[] {
  if (!Array.isArray(targets)) throw invalid('targets', 'an array of entity names', targets);
  return targets.map((target, i) => findTarget(owner, target, `targets[${i}]`));
}

/** The portal that a volume opens. A level passes one in place of an id, as that portal may be gone or yet to come. */
export class NamedPortal {
  /** @param party whose link it opens for a visitor that has no party */
  constructor(
    readonly id: string,
    readonly party: Party | null = null,
  ) {}
}

export function readPortal(owner: AnyEntity, id: string | NamedPortal): NamedPortal {
  if (id instanceof NamedPortal) return id;
  if (owner.scope.world.portal(requireString(id, 'portal')) !== undefined) return new NamedPortal(id);
  throw new RangeError(`portal: there is no portal "${id}"`);
}
