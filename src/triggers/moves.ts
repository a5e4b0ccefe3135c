// What the log says of an entity's moves in this step. A mark tells which of two moves came first.
import { Path, Way } from '../history/path.js';
import { Stance } from '../history/stance.js';
import { IDENTITY, Pose } from '../math/pose.js';
import { Vec3 } from '../math/vec3.js';
import type { AnyEntity } from '../scene/entity.js';
import { hasJumped } from '../scene/motion.js';

// Sets of `Way`s.
export const TRAVEL = 1 << Way.Travel;
export const JUMP = 1 << Way.Jump;
export const REPARENT = 1 << Way.Reparent;
const JUMP_OR_PORTAL = JUMP | (1 << Way.Portal);

const path = new Path();
const step = new Vec3();
const now = new Pose();
const before = new Pose();

export const frameOf = ({ above }: AnyEntity): Pose => above?.getWorldPose(now) ?? IDENTITY;

/** The mark of an entity's own latest move in one of some ways, or -1. */
export function lastOwnMark(entity: AnyEntity, ways: number): number {
  const { log, clock } = entity.scene;
  if (!hasJumped(entity)) return entity.movedAt === clock.tick && ways & TRAVEL ? entity.lastWaypoint : -1;
  const { waypoints, length } = log.readPath(entity, clock.tick, path);
  for (let i = length - 2; i >= 0; i--) if ((ways >> waypoints[i].way) & 1) return waypoints[i].mark;
  return -1;
}

/** The same, of it and those above it. */
export function lastMark(entity: AnyEntity | null, ways: number): number {
  return entity === null ? -1 : Math.max(lastOwnMark(entity, ways), lastMark(entity.above, ways));
}

/** Adds how far an entity's own moves after a mark carried it in the scope. They must be plain travel. */
export function addOwnTravel(total: Vec3, entity: AnyEntity, since: number): void {
  const { log, clock } = entity.scene;
  if (entity.movedAt !== clock.tick || entity.lastWaypoint <= since) return;
  if (since < 0) log.poseAt(entity, clock.stepStart, before);
  else {
    const { waypoints } = log.readPath(entity, clock.tick, path);
    let first = 0;
    while (waypoints[first].mark <= since) first++;
    before.position.copy(waypoints[first].position);
  }
  step.difference(entity.getPose(now).position, before.position);
  total.sum(total, step.rotated(step, frameOf(entity).rotation));
}

/** The mark of the latest move that took an entity anywhere, under the parents that it then had. A change of parent does not. */
export function lastMove(entity: AnyEntity | null): number {
  if (entity === null) return -1;
  const adopted = lastOwnMark(entity, REPARENT);
  const carried = lastMove(entity.above);
  const byOthers = carried > adopted ? carried : Math.min(adopted, entity.stance[Stance.MovedBefore] | 0);
  return Math.max(lastOwnMark(entity, TRAVEL | JUMP_OR_PORTAL), byOthers);
}

/** Whether an entity whose path has a break in it has stood where it is since a mark. */
export function hasStoodSince(entity: AnyEntity, mark: number): boolean {
  const moved = lastMove(entity);
  if (moved < entity.scene.sensedMark) return true;
  const lastBreak = lastMark(entity, JUMP_OR_PORTAL | REPARENT);
  return moved <= lastBreak && lastBreak < mark;
}

/** Whether an entity and those above it have each made at most one move, and that by plain travel. */
export function isStraight(entity: AnyEntity | null): boolean {
  if (entity === null) return true;
  const isBent = entity.movedAt === entity.scene.clock.tick && (entity.waypoints > 1 || hasJumped(entity));
  return !isBent && isStraight(entity.above);
}
