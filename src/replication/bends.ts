// A step that was not one straight move, so that a ghost's history can go the same way.
import { Path, Way } from '../history/path.js';
import { Pose } from '../math/pose.js';
import type { AnyEntity } from '../scene/entity.js';
import { relocate, shift } from '../scene/motion.js';
import { type PoseState, readPoseState } from './state.js';

/** A waypoint between a step's ends: whether a portal led to it, and its position with that portal's turn. */
export type Bend = [isExit: boolean, place: PoseState];

const path = new Path();
const place = new Pose();
const pose = new Pose();

/** `null` if an entity's step so far is straight, has a teleport, or has been through another scope. */
export function findBends(entity: AnyEntity): Bend[] | null {
  const { log, clock } = entity.scene;
  if (entity.movedAt !== clock.tick || entity.waypoints < 2) return null;
  const { waypoints, length, hasJump } = log.readPath(entity, clock.tick, path);
  if (hasJump || entity.route?.toArray().some((scope) => scope !== entity.home)) return null;
  return waypoints.slice(1, length - 1).map(({ position: { x, y, z } }, i) => {
    const { way, turn } = waypoints[i];
    return way === Way.Portal ? [true, [x, y, z, turn.x, turn.y, turn.z, turn.w]] : [false, [x, y, z, 0, 0, 0, 1]];
  });
}

/** Takes a ghost up to the last bend. Call it inside `scene.mirror`. */
export function followBends(entity: AnyEntity, bends: readonly Bend[]): void {
  for (const [isExit, state] of bends) {
    const { position, rotation: turn } = readPoseState(place, state);
    entity.getPose(pose).position.copy(position);
    pose.rotation.product(turn, pose.rotation);
    shift(entity, pose, isExit ? Way.Portal : Way.Travel, isExit ? turn : null);
    if (isExit && entity.above === null) relocate(entity, entity.home);
  }
}
