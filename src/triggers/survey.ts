// Measures a collider's leeway: how far it can move before any volume could notice.
import { Verdict } from '../geometry/quick/verdict.js';
import { Stance } from '../history/stance.js';
import { Bounds } from '../math/bounds.js';
import type { Dimensions } from '../math/input.js';
import type { AnyCollider } from '../scene/collider.js';
import type { AnyEntity } from '../scene/entity.js';
import type { Figure } from './figure.js';
import { Row, type Sensors } from './sensors.js';

/** A survey looks about this many moves ahead, but no more than this many of the collider's own radii past one move. */
const MOVES_AHEAD = 48;
const RADII_AHEAD = 8;
/** Taken off every leeway (metres), to cover rounding. */
const CAUTION = 1e-6;

export class Survey {
  /** The radius about its entity's origin that holds the collider. */
  reach = NaN;
  /** How far it is to the nearest sensor that it is outside, and to the way out of those it is in. */
  private toEnter = NaN;
  private toLeave = NaN;
  private readonly area = new Bounds();

  /** Returns the box in which to look for sensors. */
  begin(figure: Figure, { entity, offset }: AnyCollider): Bounds {
    figure.form.measureReach(this, offset.position);
    const { reach } = this;
    const { half } = this.area.copy(figure.bounds);
    const range = Math.min(MOVES_AHEAD * entity.stance[Stance.Pace], RADII_AHEAD * reach) + reach / 4;
    half.x += range;
    half.y += range;
    half.z += range;
    this.toEnter = this.toLeave = range;
    return this.area;
  }

  /** Takes in a sensor, and tells whether the figure touches it. */
  consider(figure: Figure, sensors: Sensors, leaf: number, dimensions: Dimensions): Verdict {
    const { rows } = sensors;
    const at = leaf * Row.Size;
    const { center, half } = figure.bounds;
    let gap = Math.sqrt(
      Math.max(0, Math.abs(rows[at + Row.X] - center.x) - rows[at + Row.HalfX] - half.x) ** 2 +
        Math.max(0, Math.abs(rows[at + Row.Y] - center.y) - rows[at + Row.HalfY] - half.y) ** 2 +
        Math.max(0, Math.abs(rows[at + Row.Z] - center.z) - rows[at + Row.HalfZ] - half.z) ** 2,
    );
    const mayMatter = gap < this.toEnter || gap <= CAUTION;
    if (mayMatter && !sensors.roams(leaf) && figure.measureClearance(sensors.solidAt(leaf), dimensions))
      gap = figure.clearance;
    if (gap < 0) this.toLeave = Math.min(this.toLeave, -gap);
    else this.toEnter = Math.min(this.toEnter, gap);
    return gap > CAUTION ? Verdict.Miss : gap < -CAUTION ? Verdict.Hit : Verdict.Unsure;
  }

  narrow({ stance }: AnyEntity, sensors: Sensors): void {
    stance[Stance.Leeway] = Math.min(stance[Stance.Leeway], this.toEnter - CAUTION, this.toLeave - CAUTION);
    stance[Stance.Reach] = Math.max(stance[Stance.Reach], this.reach);
    sensors.longestLeeway = Math.max(sensors.longestLeeway, stance[Stance.Leeway]);
  }

  /** Whether the travel beyond the old leeway was too short to have touched anything that the collider is now outside. */
  isPathClear({ stance }: AnyEntity): boolean {
    return stance[Stance.Overdrawn] < this.toEnter;
  }
}
