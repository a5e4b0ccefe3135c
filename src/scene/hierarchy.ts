// Keeps parents, children and what follows from them in step.
import { Way } from '../history/path.js';
import { Timeline } from '../history/timeline.js';
import { List } from '../math/list.js';
import { IDENTITY, Pose } from '../math/pose.js';
import type { AnyEntity } from './entity.js';
import { shift } from './motion.js';

/** How many levels a hierarchy may have. Skeletons have a few dozen. */
export const MAX_DEPTH = 1024;

/** Shared by every entity without children, and never added to. */
export const NO_CHILDREN = new List<AnyEntity>();

const local = new Pose();
const frame = new Pose();

export function countColliders(entity: AnyEntity | null, change: number): void {
  for (let above = entity; above !== null; above = above.above) above.colliderCount += change;
}

/** Notes that an entity has a body or a trigger volume, or carries one. */
export function noteActor(entity: AnyEntity): void {
  for (let { above } = entity; above !== null; above = above.above) above.carriesActors = true;
}

export function attach(entity: AnyEntity, parent: AnyEntity | null): void {
  if (parent?.below === NO_CHILDREN) parent.below = new List();
  const siblings = parent === null ? entity.home.roots : parent.below;
  entity.above = parent;
  entity.place = siblings.length;
  siblings.push(entity);
  if (entity.colliderCount > 0) countColliders(parent, entity.colliderCount);
  if (entity.body !== 'none' || entity.zones.length > 0 || entity.carriesActors) noteActor(entity);
}

export function detach(entity: AnyEntity): void {
  const siblings = entity.above === null ? entity.home.roots : entity.above.below;
  siblings.removeAt(entity.place).place = entity.place;
  countColliders(entity.above, -entity.colliderCount);
}

export function rootOf(entity: AnyEntity): AnyEntity {
  return entity.above === null ? entity : rootOf(entity.above);
}

/** Adds all the descendants of the entities in a list to it, parents first, and returns it. */
export function withDescendants(entities: AnyEntity[]): AnyEntity[] {
  for (const { below } of entities) for (let i = 0; i < below.length; i++) entities.push(below.at(i));
  return entities;
}

/** The nearest rigid body at or above an entity, else the nearest character, else the entity itself. */
export function visitorOf(entity: AnyEntity): AnyEntity {
  let character: AnyEntity | null = null;
  for (let above: AnyEntity | null = entity; above !== null; above = above.above) {
    if (above.body === 'rigid') return above;
    if (above.body === 'character') character ??= above;
  }
  return character ?? entity;
}

function heightOf(entity: AnyEntity): number {
  let tallest = 0;
  for (let i = 0; i < entity.below.length; i++) tallest = Math.max(tallest, heightOf(entity.below.at(i)));
  return tallest + 1;
}

/** Checks that `entity` can go below `parent` with no cycle and within the depth limit. */
export function requireRoomBelow(parent: AnyEntity, entity: AnyEntity): void {
  let depth = heightOf(entity);
  for (let above: AnyEntity | null = parent; above !== null; above = above.above, depth++) {
    if (above === entity) throw new RangeError(`parent ${parent.label} would make a cycle with entity ${entity.label}`);
  }
  if (depth > MAX_DEPTH)
    throw new RangeError(`parent ${parent.label} would make the hierarchy more than ${MAX_DEPTH} deep`);
}

/** Passes a change of being active, destroyed or parented down a subtree. */
export function refreshSubtree(entity: AnyEntity): void {
  const { above, scene, ownColliders, below } = entity;
  const live = !entity.gone && entity.active && (above === null || above.live);
  if (live && !entity.live) {
    entity.activatedAt = scene.clock.tick;
    entity.wokenAt = scene.clock.eventTick;
  }
  entity.live = live;
  scene.observers.entityChanged(entity);
  if (entity.zones.length > 0) scene.hooks.volumeOwnerChanged(entity);
  for (let i = 0; i < ownColliders.length; i++) ownColliders.at(i).changed();
  for (let i = 0; i < below.length; i++) {
    below.at(i).gone = entity.gone;
    refreshSubtree(below.at(i));
  }
  if (!entity.gone) return;
  entity.home.population--;
  entity.scene.names.forget(entity);
}

export function reparent(entity: AnyEntity, parent: AnyEntity | null): void {
  const { clock, placement, hooks } = entity.scene;
  hooks.pathBreaks(entity, Way.Reparent);
  local.relative(parent?.getWorldPose(frame) ?? IDENTITY, entity.getWorldPose(local));
  if (entity.rig !== null) placement.dissolve(entity.rig);
  entity.parents ??= new Timeline(entity.above);
  entity.parents.set(parent, clock.tick + 1, clock.oldestTick);
  detach(entity);
  attach(entity, parent);
  entity.lastCenter = null;
  shift(entity, local, Way.Reparent, null);
  refreshSubtree(entity);
}
