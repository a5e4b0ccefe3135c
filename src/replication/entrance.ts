// The step in which an entity came into a scope or a band, so that history shows it there from when it came.

import { Moment } from '../history/clock.js';
import { Path, Way } from '../history/path.js';
import { NEVER } from '../history/pose-log.js';
import { Pose } from '../math/pose.js';
import type { AnyEntity } from '../scene/entity.js';
import { withDescendants } from '../scene/hierarchy.js';
import { hasJumped } from '../scene/motion.js';
import { backdate } from '../scene/placement/bridge.js';
import { type PoseState, readPoseState, writePose } from './state.js';

/** How an entity came in, so that the scope's history can show it from then on. */
export interface Entrance {
  /** The first tick that shows it here, and the time within the step before at which it passed the face. */
  readonly tick: number;
  readonly time: number;
  /** The local poses from which it blends to that tick, by id. */
  readonly before: Map<number, PoseState>;
  /** For each collider that was not yet there at `time`, by id: the first tick that shows it. */
  readonly late?: Map<number, number>;
}

/** In ticks. One that passes a face as a step begins is still on the old side at the tick before. */
const JUST_AFTER = 1e-6;

const path = new Path();
const stepStart = new Moment();
const pose = new Pose();
const scratch = new Pose();

/** How a root came into its scope in the step that led to `tick`. */
export function findEntrance(root: AnyEntity, tick: number): Entrance {
  const { clock } = root.scene;
  const isKept = tick <= clock.tick && tick > clock.oldestTick && root.movedAt >= tick - 1;
  const entrance = (isKept ? traceStep(root, tick) : null) ?? { tick, time: tick, before: new Map() };
  return isKept ? withLateColliders(root, entrance) : entrance;
}

/**
 * How a subtree came into a band in the step that is ending. `null` unless moves alone brought it.
 * @param changed those that have changed in other ways, and so were not before as they are now
 */
export function findApproach(top: AnyEntity, changed: ReadonlySet<AnyEntity>): Entrance | null {
  const { tick } = top.scene.clock;
  const hasMoved = ({ movedAt }: AnyEntity) => movedAt === tick;
  const subtree = withDescendants([top]);
  if (subtree.some(({ live, activeSince }) => live && activeSince >= tick)) return null;
  // Passing a portal counts as a change, but nothing is shown from before that.
  if (!hasJumped(top) && subtree.some((entity) => changed.has(entity) || hasJumped(entity))) return null;
  let isMoving = subtree.some(hasMoved);
  for (let { above } = top; above !== null; above = above.above) {
    if (hasJumped(above)) return null;
    isMoving ||= hasMoved(above);
  }
  if (!hasMoved(top)) return isMoving ? { tick: tick + 1, time: tick, before: startsBelow(top, tick + 1) } : null;
  const entrance = traceStep(top, tick + 1);
  return entrance && hasJumped(top) ? withLateColliders(top, entrance) : entrance;
}

/** Looks up in history when each collider of a subtree that has just moved was first there. */
function withLateColliders(top: AnyEntity, entrance: Entrance): Entrance {
  const { tick, time } = entrance;
  const colliders = withDescendants([top]).flatMap((entity) => entity.colliders.filter(({ live }) => live));
  const late = new Map(colliders.map(({ id }) => [id, top.scene.clock.tick + 1]));
  const rigs = top.home.index.moving.inUse;
  // The newest come last, so this is soon over unless one is late.
  for (let i = rigs.length - 1; i >= 0 && late.size > 0; i--) {
    const rig = rigs.at(i);
    const { from, to, count } = rig;
    for (let part = 0; to > time && part < count; part++) {
      const { id } = rig.colliderOf(part);
      if (from < tick || from === time) late.delete(id);
      else if (from < (late.get(id) ?? 0)) late.set(id, from);
    }
  }
  return late.size > 0 ? { ...entrance, late } : entrance;
}

function startsBelow(top: AnyEntity, tick: number): Entrance['before'] {
  stepStart.setTick(tick - 1);
  const movers = withDescendants([top]).filter(
    (entity) => entity !== top && entity.movedAt === tick - 1 && !entity.route?.length,
  );
  return new Map(movers.map((entity) => [entity.id, writePose(top.scene.log.poseAt(entity, stepStart, scratch))]));
}

/** The stretch after the last portal of a step in which an entity moved. `null` if it teleported, or there is none. */
function traceStep(root: AnyEntity, tick: number): Entrance | null {
  const { log } = root.scene;
  const { waypoints, length, hasJump } = log.readPath(root, tick - 1, path);
  const passes = waypoints.slice(0, length).filter(({ way }) => way === Way.Portal);
  const { position: entry, time: exitTime } = waypoints[waypoints.indexOf(passes[passes.length - 1]) + 1];
  const time = passes.length > 0 ? Math.max(exitTime, tick - 1 + JUST_AFTER) : tick - 1;
  if (hasJump || time >= tick) return null;

  // The pose from which a straight step would have been at the face at that time, in the axes of this side.
  stepStart.setTick(tick - 1);
  const { position, rotation } = log.poseAt(root, stepStart, pose);
  const end = waypoints[length - 1].position;
  for (const { turn } of passes) rotation.product(turn, rotation);
  position.x = end.x + (entry.x - end.x) / (tick - time);
  position.y = end.y + (entry.y - end.y) / (tick - time);
  position.z = end.z + (entry.z - end.z) / (tick - time);
  return { tick, time, before: new Map([[root.id, writePose(pose)], ...startsBelow(root, tick)]) };
}

/** Makes history show a new root's subtree from when it passed the face. A ghost's history runs a tick behind. */
export function showFromEntrance(root: AnyEntity, entrance: Entrance): void {
  const { clock, log } = root.scene;
  if (entrance.tick > clock.tick) return;
  const lag = root.isGhost ? 1 : 0;
  const [tick, time] = [entrance.tick + lag, entrance.time + lag];
  const blends = tick > clock.oldestTick;
  const subtree = withDescendants([root]);
  for (const entity of subtree) {
    const start = entrance.before.get(entity.id);
    if (start && blends && entity.movedAt === NEVER) log.backfill(entity, tick - 1, readPoseState(pose, start));
  }
  for (const collider of subtree.flatMap(({ colliders }) => colliders)) {
    const since = entrance.late?.get(collider.id);
    if (since === undefined) backdate(collider, tick, blends ? time : tick);
    else backdate(collider, since + lag, since + lag);
  }
}
