// Holds entities switched and links open on volumes' behalf.
import type { AnyLink } from '../../portals/link.js';
import type { AnyEntity } from '../../scene/entity.js';
import type { Party } from '../../scene/party.js';
import type { NamedPortal } from './targets.js';

export type SwitchAction = 'on' | 'off' | 'flip';
/** Flips undo one another, and so are never counted as holds. */
export type HeldAction = 'on' | 'off';

/** @internal What a volume will switch back and close when it lets go. */
export interface Holdings {
  readonly targets: readonly AnyEntity[];
  readonly action: SwitchAction;
  readonly links: readonly AnyLink[];
}

export const OPPOSITE = { on: 'off', off: 'on' } as const;

/** How many volumes hold an entity on, or off. Several may share a target, so it goes back only when the last lets go. */
const switchHolds = { on: new WeakMap<AnyEntity, number>(), off: new WeakMap<AnyEntity, number>() };

/** Returns how many hold it now. */
function countHold(entity: AnyEntity, action: HeldAction, change: 1 | -1): number {
  const count = (switchHolds[action].get(entity) ?? 0) + change;
  switchHolds[action].set(entity, count);
  return count;
}

export function switchOne(entity: AnyEntity, action: SwitchAction): void {
  if (entity.isGhost || entity.departed) entity.scene.elsewhere?.switch(entity, action);
  else if (!entity.destroyed) entity.active = action === 'flip' ? !entity.active : action === 'on';
}

/** Switches those of the entities that still exist. */
export function switchAll(entities: readonly AnyEntity[], action: SwitchAction): void {
  for (let i = 0; i < entities.length; i++) switchOne(entities[i], action);
}

/** Switches them until `releaseAll`. */
export function holdAll(entities: readonly AnyEntity[], action: SwitchAction): void {
  for (let i = 0; i < entities.length && action !== 'flip'; i++) {
    const { elsewhere } = entities[i].scene;
    if (elsewhere !== null) elsewhere.hold(entities[i], action);
    else countHold(entities[i], action, 1);
  }
  switchAll(entities, action);
}

export function releaseAll(entities: readonly AnyEntity[], action: SwitchAction): void {
  for (let i = 0; i < entities.length; i++) {
    const { elsewhere } = entities[i].scene;
    if (action === 'flip') switchOne(entities[i], action);
    else if (elsewhere !== null) elsewhere.release(entities[i], action);
    else if (countHold(entities[i], action, -1) === 0) switchOne(entities[i], OPPOSITE[action]);
  }
}

/** Volumes on both sides of a door share its link, so it closes only when the last lets go. */
const holds = new WeakMap<AnyLink, number>();

export function holdOpen({ scope }: AnyEntity, portal: NamedPortal, party: Party | null): AnyLink | null {
  const link = scope.world.portal(portal.id)?.open(party ?? portal.party) ?? null;
  if (link !== null) holdLink(link);
  return link;
}

export function holdLink(link: AnyLink): void {
  holds.set(link, (holds.get(link) ?? 0) + 1);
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
