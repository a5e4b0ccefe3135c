// The step in which an entity came into a scope, so that history shows it there from when it passed the face.

import { Moment } from '../../history/clock.js';
import { Path, Way } from '../../history/path.js';
import { NEVER } from '../../history/pose-log.js';
import { Pose } from '../../math/pose.js';
import { type PoseState, readPoseState, writePose } from '../../replication/state.js';
import type { AnyEntity } from '../../scene/entity.js';
import { withDescendants } from '../../scene/hierarchy.js';
import { backdate } from '../../scene/placement/bridge.js';
import type { Entrance } from './journal.js';

const path = new Path();
const stepStart = new Moment();
const pose = new Pose();
const scratch = new Pose();

/** How a root came into its scope in the step that led to `tick`. */
export function findEntrance(root: AnyEntity, tick: number): Entrance {
  const { log, clock } = root.scene;
  const before = new Map<number, PoseState>();
  const jumped = { tick, time: tick, before };
  if (tick > clock.tick || tick <= clock.oldestTick || root.movedAt < tick - 1) return jumped;
  const { waypoints, length, hasJump } = log.readPath(root, tick - 1, path);
  const passes = waypoints.slice(0, length).filter(({ way }) => way === Way.Portal);
  if (hasJump || passes.length === 0) return jumped;
  const { position: entry, time } = waypoints[waypoints.indexOf(passes[passes.length - 1]) + 1];
  if (time >= tick) return jumped;

  // The pose from which a straight step would have been at the face at that time, in the axes of this side.
  stepStart.setTick(tick - 1);
  const { position, rotation } = pose.copy(log.poseAt(root, stepStart, scratch));
  const end = waypoints[length - 1].position;
  for (const { turn } of passes) rotation.product(turn, rotation);
  position.x = end.x + (entry.x - end.x) / (tick - time);
  position.y = end.y + (entry.y - end.y) / (tick - time);
  position.z = end.z + (entry.z - end.z) / (tick - time);
  before.set(root.id, writePose(pose));
  for (const entity of withDescendants([root]).slice(1)) {
    if (entity.movedAt === tick - 1 && !entity.route?.length)
      before.set(entity.id, writePose(log.poseAt(entity, stepStart, scratch)));
  }
  return { tick, time, before };
}

/** Makes history show a new root's subtree from when it passed the face. A ghost's history runs a tick behind. */
export function showFromEntrance(root: AnyEntity, entrance: Entrance): void {
  const { clock, log } = root.scene;
  if (entrance.tick > clock.tick) return;
  const lag = root.mirrored ? 1 : 0;
  const [tick, time] = [entrance.tick + lag, entrance.time + lag];
  const blends = tick > clock.oldestTick;
  const subtree = withDescendants([root]);
  for (const entity of subtree) {
    const start = entrance.before.get(entity.id);
    if (start && blends && entity.movedAt === NEVER) log.backfill(entity, tick - 1, readPoseState(pose, start));
  }
  for (const entity of subtree) for (const collider of entity.colliders) backdate(collider, tick, blends ? time : tick);
}
