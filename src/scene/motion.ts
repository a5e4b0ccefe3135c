// Every change of an entity's pose or scope ends up here.
import { Way } from '../history/path.js';
import { Stance } from '../history/stance.js';
import { List } from '../math/list.js';
import { Place, type Pose } from '../math/pose.js';
import type { Quat } from '../math/quat.js';
import type { AnyEntity } from './entity.js';
import type { AnyScope } from './scope.js';

/** Whether it teleported, changed parent or passed a portal in this step. */
export const hasJumped = ({ movedAt, route, scene }: AnyEntity): boolean =>
  movedAt === scene.clock.tick && (route?.length ?? 0) > 0;

/** Whether an entity has itself moved in this step, from one of the log's marks on. */
export const movedSince = ({ movedAt, lastWaypoint, scene }: AnyEntity, mark: number): boolean =>
  movedAt === scene.clock.tick && lastWaypoint >= mark;

/** The same, of it or one above it. */
export function isOnTheMove(entity: AnyEntity | null, mark = 0): boolean {
  return entity !== null && (movedSince(entity, mark) || isOnTheMove(entity.above, mark));
}

function extendRoute(entity: AnyEntity): void {
  entity.route ??= new List();
  entity.route.push(entity.home);
}

/** Gives an entity a new local pose, and tells history and the trees. */
export function shift(entity: AnyEntity, goal: Pose, way: Way, turn: Quat | null): void {
  const { scene, stance } = entity;
  if (way === Way.Jump) scene.hooks.pathBreaks(entity, way);
  if (entity.movedAt !== scene.clock.tick) {
    scene.moved.push(entity);
    scene.log.setOff(entity, way);
    stance[Stance.Travel] = stance[Stance.Turn] = 0;
    entity.route?.clear();
    if (way !== Way.Travel) extendRoute(entity);
  } else if (scene.log.goOn(entity, way, turn)) extendRoute(entity);
  const { x, y, z } = goal.position;
  const { x: turnX, y: turnY, z: turnZ, w: turnW } = goal.rotation;
  const distance = Math.sqrt((x - stance[Place.X]) ** 2 + (y - stance[Place.Y]) ** 2 + (z - stance[Place.Z]) ** 2);
  const cosine =
    turnX * stance[Place.TurnX] +
    turnY * stance[Place.TurnY] +
    turnZ * stance[Place.TurnZ] +
    turnW * stance[Place.TurnW];
  if (way !== Way.Portal) stance[Stance.Travel] += distance;
  const turned = 2 * Math.sqrt(Math.max(0, 1 - cosine * cosine));
  stance[Stance.Turn] += turned;
  stance[Stance.Leeway] -= way === Way.Travel ? distance + turned * stance[Stance.Reach] : 1 / 0;
  goal.store(stance, 0);
  scene.version++;
  scene.placement.moved(entity, goal, way === Way.Reparent ? Way.Jump : way);
}

function rehome(entity: AnyEntity, scope: AnyScope): void {
  entity.scene.observers.entityLeft(entity, entity.home);
  entity.home.population--;
  scope.population++;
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
  if (scope.remote && !root.isGhost) root.scene.elsewhere?.requirePortable(root);
}

export function jump(entity: AnyEntity, goal: Pose, scope: AnyScope): void {
  if (scope !== entity.home) requireWelcome(entity, scope);
  entity.lastCenter = null;
  shift(entity, goal, Way.Jump, null);
  if (scope !== entity.home) relocate(entity, scope);
}
