// Guesses where a rig's anchor will go in the rest of the epoch, from its latest step. Its leaf is made to cover that,
// and a move that stays within the guess then needs no work on the tree at all.
import { Moment } from '../../history/clock.js';
import type { Bounds } from '../../math/bounds.js';
import { Index } from '../../math/constants.js';
import { Pose } from '../../math/pose.js';
import type { AnyEntity } from '../entity.js';
import { isOnTheMove } from '../motion.js';
import { Spot } from './spots.js';

export const EPOCH_TICKS = 8;

/** The room left for curving and speeding up, as a share of the way expected. */
const DOUBT = 0.15;
/** The way expected is at most this many radii of the rig, so that a bullet's leaf does not span the level. */
const FARTHEST = 8;

const enum Guess {
  /** The box that the anchor's position stays in. */
  X,
  Y,
  Z,
  HalfX,
  HalfY,
  HalfZ,
  /** The rotation that it stays near, and the least squared dot product with that. */
  TurnX,
  TurnY,
  TurnZ,
  TurnW,
  Nearness,
}

const lastStep = new Moment();
const before = new Pose();
const now = new Pose();

export function isForeseen(rows: Float64Array, row: number, { position: { x, y, z }, rotation }: Pose): boolean {
  const at = (row + Spot.Guess) & Index.Any;
  const cosine =
    rotation.x * rows[at + Guess.TurnX] +
    rotation.y * rows[at + Guess.TurnY] +
    rotation.z * rows[at + Guess.TurnZ] +
    rotation.w * rows[at + Guess.TurnW];
  return (
    Math.abs(x - rows[at + Guess.X]) <= rows[at + Guess.HalfX] &&
    Math.abs(y - rows[at + Guess.Y]) <= rows[at + Guess.HalfY] &&
    Math.abs(z - rows[at + Guess.Z]) <= rows[at + Guess.HalfZ] &&
    cosine * cosine >= rows[at + Guess.Nearness]
  );
}

/** Makes a new guess, and grows `bounds`, which holds the rig now, to cover it. */
export function forecast(rows: Float64Array, row: number, { center, half }: Bounds, anchor: AnyEntity): void {
  const at = row + Spot.Guess;
  const reach = rows[row + Spot.Radius];
  const { scene, movedAt, route } = anchor;
  const { clock } = scene;
  const isWalking = movedAt >= Math.max(clock.tick - 1, clock.oldestTick) && (route === null || route.length === 0);
  rows[at + Guess.HalfX] = -1;
  // The way of one that is being carried is not straight between its moves.
  if (!isWalking || isOnTheMove(anchor.above)) return;

  const { position, rotation } = anchor.getWorldPose(now);
  const { position: from, rotation: q } = scene.worldPose(before, anchor, lastStep.setTick(movedAt));
  const ticks = Math.min(
    EPOCH_TICKS - ((movedAt + 1) % EPOCH_TICKS),
    (FARTHEST * reach) / (anchor.travel + Number.MIN_VALUE),
  );
  const aheadX = ((position.x - from.x) * ticks) / 2;
  const aheadY = ((position.y - from.y) * ticks) / 2;
  const aheadZ = ((position.z - from.z) * ticks) / 2;
  const doubt = DOUBT * anchor.travel * ticks;
  rows[at + Guess.X] = position.x + aheadX;
  rows[at + Guess.Y] = position.y + aheadY;
  rows[at + Guess.Z] = position.z + aheadZ;
  rows[at + Guess.HalfX] = Math.abs(aheadX) + doubt;
  rows[at + Guess.HalfY] = Math.abs(aheadY) + doubt;
  rows[at + Guess.HalfZ] = Math.abs(aheadZ) + doubt;

  // The sine of half the angle that it may turn by. A point at its reach then moves by twice the reach times that.
  const cosine = q.x * rotation.x + q.y * rotation.y + q.z * rotation.z + q.w * rotation.w;
  const sine = Math.min(DOUBT, Math.sqrt(Math.max(0, 1 - cosine * cosine)) * ticks * (1 + DOUBT)) + 1e-6;
  rows[at + Guess.TurnX] = rotation.x;
  rows[at + Guess.TurnY] = rotation.y;
  rows[at + Guess.TurnZ] = rotation.z;
  rows[at + Guess.TurnW] = rotation.w;
  rows[at + Guess.Nearness] = 1 - sine * sine;

  center.x += aheadX;
  center.y += aheadY;
  center.z += aheadZ;
  half.x += rows[at + Guess.HalfX] + 2 * reach * sine;
  half.y += rows[at + Guess.HalfY] + 2 * reach * sine;
  half.z += rows[at + Guess.HalfZ] + 2 * reach * sine;
}
