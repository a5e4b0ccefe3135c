// What the ready-made volumes remember of a visitor goes along in handovers and checkpoints.
import { Pose } from '../../math/pose.js';
import { type PoseState, setBaggage, writeWorldPose } from '../../replication/state.js';
import type { AnyEntity } from '../../scene/entity.js';
import { lastCheckpoint, setLastCheckpoint } from '../../triggers/ready-made/checkpoint-volume.js';
import { landOnTeleporters, teleportTo } from '../../triggers/ready-made/teleport-volume.js';
import { makeLandmark } from '../ghosts/stand-in.js';
import type { Census } from './census.js';

interface VolumeBaggage {
  readonly checkpoint?: [scope: string, id: number, name: string, pose: PoseState];
  /** If a teleporter sent it: to which entity, and where that was thought to be. Older stores have only `true`. */
  readonly landing?: Landing | true;
}

type Landing = [target: number, ...position: number[]];

/** The target may have moved while its visitor was on the way. One that the game has put elsewhere since stays there. */
function catchUpWithTarget(visitor: AnyEntity, [id, ...position]: Landing, census: Census): void {
  const target = census.find(id);
  const isAsSent = position.every((value, i) => value === visitor.stance[i]);
  if (!isAsSent || target?.home !== visitor.home) return;
  if (!target.getWorldPose(new Pose()).equals(visitor.getWorldPose(new Pose()))) teleportTo(visitor, target);
}

export function packVolumeBaggage(entity: AnyEntity): void {
  const checkpoint = lastCheckpoint(entity);
  if (checkpoint === null) return;
  const { home, id, name } = checkpoint;
  entity.baggage = {
    ...entity.baggage,
    checkpoint: [home.id, id, name, writeWorldPose(checkpoint)],
  };
}

/** Call once an entity is in place. One that `wasRestored` had already met the teleporters that it stands in. */
export function unpackVolumeBaggage(entity: AnyEntity, census: Census, wasRestored: boolean): void {
  const { checkpoint, landing, ...rest } = (entity.baggage ?? {}) as VolumeBaggage;
  setBaggage(entity, rest);
  if (Array.isArray(landing)) catchUpWithTarget(entity, landing, census);
  if (landing || (wasRestored && entity.body !== 'none')) landOnTeleporters(entity);
  if (checkpoint === undefined) return;
  const [scopeId, id, name, pose] = checkpoint;
  const scope = entity.home.world.scope<2 | 3>(scopeId);
  if (scope) setLastCheckpoint(entity, census.find(id) ?? makeLandmark(scope, id, name, pose));
}
