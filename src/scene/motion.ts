// Every change of an entity's pose or scope ends up here.
import { Way } from '../history/path.js';
import { List } from '../math/list.js';
import type { Pose } from '../math/pose.js';
import type { Quat } from '../math/quat.js';
import type { AnyEntity } from './entity.js';
import type { AnyScope } from './scope.js';

/** A distance that an entity's moves use up. A turn counts as the way that it takes a point `reach` from the origin. */
export class Leeway {
  /** What it was measured against. */
  version = -1;
  left = NaN;
  reach = NaN;
  /** How much of this step's travel came after it ran out. */
  overdrawn = NaN;
}

/** Gives an entity a new local pose, and tells history and the trees. */
export function shift(entity: AnyEntity, goal: Pose, way: Way, turn: Quat | null): void {
  const { scene, pose, leeway } = entity;
  if (entity.movedAt !== scene.clock.tick) {
    scene.moved.push(entity);
    entity.travel = 0;
    entity.route?.clear();
  }
  if (scene.log.depart(entity, way, turn)) {
    entity.route ??= new List();
    entity.route.push(entity.home);
  }
  const { x, y, z } = pose.position;
  const to = goal.position;
  const distance = Math.sqrt((to.x - x) ** 2 + (to.y - y) ** 2 + (to.z - z) ** 2);
  if (way !== Way.Portal) entity.travel += distance;
  if (leeway !== null) {
    const { rotation: p } = pose;
    const { rotation: q } = goal;
    const cosine = p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w;
    leeway.left -=
      way === Way.Travel ? distance + 2 * leeway.reach * Math.sqrt(Math.max(0, 1 - cosine * cosine)) : 1 / 0;
  }
  pose.copy(goal);
  scene.version++;
  scene.placement.moved(entity, way);
}

function rehome(entity: AnyEntity, scope: AnyScope): void {
  entity.scene.observers.entityLeft(entity, entity.home);
  entity.home = scope;
  for (let i = 0; i < entity.ownColliders.length; i++) entity.scene.placement.replace(entity.ownColliders.at(i));
  for (let i = 0; i < entity.below.length; i++) rehome(entity.below.at(i), scope);
}

/** Takes a root and its subtree out of their scope's trees and into those of `scope`, which may be the same. */
export function relocate(root: AnyEntity, scope: AnyScope): void {
  root.home.roots.removeAt(root.place).place = root.place;
  root.home.changes++;
  scope.changes++;
  root.place = scope.roots.length;
  scope.roots.push(root);
  rehome(root, scope);
}

/** Checks, before anything changes, that a root can go to a scope. */
export function requireWelcome(root: AnyEntity, scope: AnyScope): void {
  if (scope.remote && !root.mirrored) root.scene.elsewhere?.requirePortable(root);
}

export function jump(entity: AnyEntity, goal: Pose, scope: AnyScope): void {
  if (scope !== entity.home) requireWelcome(entity, scope);
  shift(entity, goal, Way.Jump, null);
  if (scope !== entity.home) relocate(entity, scope);
}
