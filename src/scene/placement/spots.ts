// What a query or a move needs to know first about each rig of a scope, in one flat row per leaf. Thousands of rigs are
// read each tick, and a row costs one trip to memory where the rig's own objects would cost several.
import { enlarged } from '../../math/list.js';

/** The layout of a row. It starts as a `Ball` does. */
export const enum Spot {
  /** The rig's reach about its anchor, or NaN for a rig of the past. */
  Radius,
  /** The seven numbers of the anchor's pose now. */
  Pose,
  /** If the rig is one collider, centred on its anchor: that one's record. Else -1. */
  Record = 8,
  /** Where the rig's forecast starts. */
  Guess,
  Size = 20,
}

export class Spots {
  rows: Float64Array = new Float64Array(0);

  /** @returns where a leaf's row starts */
  reserve(leaf: number): number {
    if (leaf * Spot.Size >= this.rows.length) this.rows = enlarged(this.rows, (leaf + 1) * Spot.Size);
    this.vacate(leaf * Spot.Size);
    return leaf * Spot.Size;
  }

  vacate(row: number): void {
    this.rows[row + Spot.Radius] = NaN;
  }
}
