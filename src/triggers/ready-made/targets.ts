// Finds what a volume's configuration names, and holds entities switched and links open on volumes' behalf.
import { invalid, requireObject, requireString } from '../../math/input.js';
import type { AnyLink } from '../../portals/link.js';
import type { AnyPortal } from '../../portals/portal.js';
import type { AnyEntity } from '../../scene/entity.js';
import type { Party } from '../../scene/party.js';

/** An entity's name in the volume's own scope, or its name and the id of its scope. */
export type Target = string | { readonly name: string; readonly scope?: string };

/** @internal In place of a `Target`: a worker finds the level's targets by id, as they may have changed scope. */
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

export function findPortal(owner: AnyEntity, id: string): AnyPortal {
  const portal = owner.scope.world.portal(requireString(id, 'portal'));
  if (portal === undefined) throw new RangeError(`portal: there is no portal "${id}"`);
  return portal;
}

export type SwitchAction = 'on' | 'off' | 'flip';

const OPPOSITE = { on: 'off', off: 'on', flip: 'flip' } as const;

/** How many volumes hold an entity on, or off. Several may share a target, so it goes back only when the last lets go. */
const switchHolds = { on: new WeakMap<AnyEntity, number>(), off: new WeakMap<AnyEntity, number>() };

/** Returns how many hold it now. Flips undo one another, and so are not counted. */
function countHold(entity: AnyEntity, action: SwitchAction, change: 1 | -1): number {
  if (action === 'flip') return 0;
  const count = (switchHolds[action].get(entity) ?? 0) + change;
  switchHolds[action].set(entity, count);
  return count;
}

function switchOne(entity: AnyEntity, action: SwitchAction): void {
  if (entity.mirrored || entity.departed) entity.scene.elsewhere?.switch(entity, action);
  else if (!entity.destroyed) entity.active = action === 'flip' ? !entity.active : action === 'on';
}

/** Switches those of the entities that still exist. */
export function switchAll(entities: readonly AnyEntity[], action: SwitchAction): void {
  for (let i = 0; i < entities.length; i++) switchOne(entities[i], action);
}

/** Switches them until `releaseAll`. */
export function holdAll(entities: readonly AnyEntity[], action: SwitchAction): void {
  for (let i = 0; i < entities.length; i++) countHold(entities[i], action, 1);
  switchAll(entities, action);
}

export function releaseAll(entities: readonly AnyEntity[], action: SwitchAction): void {
  for (let i = 0; i < entities.length; i++) {
    if (countHold(entities[i], action, -1) === 0) switchOne(entities[i], OPPOSITE[action]);
  }
}

/** Volumes on both sides of a door share its link, so it closes only when the last lets go. */
const holds = new WeakMap<AnyLink, number>();

export function holdOpen(portal: AnyPortal, party: Party | null): AnyLink | null {
  const link = portal.destroyed ? null : portal.open(party);
  if (link !== null) holds.set(link, (holds.get(link) ?? 0) + 1);
  return link;
}

export function isHeld(link: AnyLink): boolean {
  return (holds.get(link) ?? 0) > 0;
}

export function letGo(link: AnyLink | null): void {
  if (link === null) return;
  const left = (holds.get(link) ?? 1) - 1;
  holds.set(link, left);
  if (left === 0 && !link.destroyed) link.close();
}
