// What a query or a move needs to know first about each rig of a scope, in one flat row per leaf. Thousands of rigs are
// read each tick, and a row costs one trip to memory where the rig's own objects would cost several.
import { enlarged } from '../../math/list.js';
import type { Pose } from '../../math/pose.js';

export const enum Spot {
  /** A ball that holds the rig now: where its anchor is, and its reach. That is NaN for a rig of the past. */
  X,
  Y,
  Z,
  Radius,
  /** If the rig is one collider, centred on its anchor: that one's record, else -1. And the anchor's rotation. */
  Record,
  TurnX,
  TurnY,
  TurnZ,
  TurnW,
  /** Where the rig's forecast starts. */
  Guess,
  Size = 20,
}

export class Spots {
  rows = new Float64Array(0);

  /** @returns where a leaf's row starts */
  reserve(leaf: number): number {
    if (leaf * Spot.Size >= this.rows.length) this.rows = enlarged(this.rows, (leaf + 1) * Spot.Size);
    this.vacate(leaf * Spot.Size);
    return leaf * Spot.Size;
  }

  vacate(row: number): void {
    this.rows[row + Spot.Radius] = NaN;
  }

  setPose(row: number, { position, rotation }: Pose): void {
    const { rows } = this;
    rows[row + Spot.X] = position.x;
    rows[row + Spot.Y] = position.y;
    rows[row + Spot.Z] = position.z;
    rows[row + Spot.TurnX] = rotation.x;
    rows[row + Spot.TurnY] = rotation.y;
    rows[row + Spot.TurnZ] = rotation.z;
    rows[row + Spot.TurnW] = rotation.w;
  }

  getPose(row: number, out: Pose): Pose {
    const { rows } = this;
    const { position, rotation } = out;
    position.x = rows[row + Spot.X];
    position.y = rows[row + Spot.Y];
    position.z = rows[row + Spot.Z];
    rotation.x = rows[row + Spot.TurnX];
    rotation.y = rows[row + Spot.TurnY];
    rotation.z = rows[row + Spot.TurnZ];
    rotation.w = rows[row + Spot.TurnW];
    return out;
  }
}
