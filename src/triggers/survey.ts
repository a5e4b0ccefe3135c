// Measures a collider's leeway: how far it can move before any volume could notice.
import { Verdict } from '../geometry/quick/verdict.js';
import { Stance } from '../history/stance.js';
import { Bounds } from '../math/bounds.js';
import type { Dimensions } from '../math/input.js';
import type { AnyCollider } from '../scene/collider.js';
import type { AnyEntity } from '../scene/entity.js';
import type { Agenda } from './agenda.js';
import type { Figure } from './figure.js';
import { Row, type Sensor, type Sensors } from './sensors.js';

/** A survey looks about this many moves ahead, but no more than this many of the collider's own radii. */
const MOVES_AHEAD = 48;
const RADII_AHEAD = 8;
/** That would not last a bullet one move. So it may look a few ahead, if that is within this many metres. */
const FEW_MOVES = 4;
const FARTHEST = 12;
/** Taken off every leeway (metres), to cover rounding. */
export const CAUTION = 1e-6;

/** An entity's solid collider, if it has just one. */
function onlySolid({ ownColliders }: AnyEntity): AnyCollider | null {
  let only: AnyCollider | null = null;
  for (let i = 0; i < ownColliders.length; i++) {
    if (ownColliders.at(i).isTrigger) continue;
    if (only !== null) return null;
    only = ownColliders.at(i);
  }
  return only;
}

export class Survey {
  /** The radius about its entity's origin that holds the collider. */
  reach = NaN;
  /** From the figure to the sensor at hand. */
  gap = NaN;
  /** How far the roaming sensor that was measured last can go before it may meet or leave the figure. */
  toEdge = NaN;
  /** Whether the roaming sensor that was taken in last may have touched the figure on its way. */
  isWithinZonesWay = false;
  /** Whether the leeway goes into the leaf of a roaming sensor. */
  isWary = false;
  /** The share of its leeway that the entity's own moves would get, were it wary. */
  private share = NaN;
  /** How far it can go before it may enter or leave the nearest sensor, and before it may any other. */
  private toNearest = NaN;
  private toOthers = NaN;
  /** As `Stance.Nearest`. */
  private nearest = 0;
  /** How far it must have come to have been through a sensor. */
  private toPass = NaN;
  private readonly area = new Bounds();

  /** Returns the box in which to look for sensors. It looks ahead only for an entity whose leeway has been reopened. */
  begin(figure: Figure, { entity: { stance }, offset }: AnyCollider, { drift }: Agenda): Bounds {
    figure.form.measureReach(this, offset.position);
    const { reach } = this;
    const { half } = this.area.copy(figure.bounds);
    const pace = stance[Stance.Pace];
    const least = FEW_MOVES * pace <= FARTHEST ? FEW_MOVES * pace : 0;
    const ahead = Math.max(least, Math.min(MOVES_AHEAD * pace, RADII_AHEAD * reach)) + reach / 4;
    const range = stance[Stance.Leeway] > 0 ? ahead : 0;
    half.x += range;
    half.y += range;
    half.z += range;
    this.toNearest = this.toOthers = this.toPass = range;
    this.share = range > 0 && pace > 0 ? pace / (pace + drift) : 0;
    this.isWary = false;
    return this.area;
  }

  /** Takes in a sensor that has never moved, and tells whether the figure touches it. */
  considerResting(figure: Figure, sensors: Sensors, leaf: number, dimensions: Dimensions): Verdict {
    this.measureToLeaf(figure, sensors, leaf);
    const mayMatter = this.gap < this.toPass || this.gap <= CAUTION;
    if (mayMatter && figure.boundClearance(sensors.solidAt(leaf), dimensions)) this.gap = figure.clearance;
    this.stopAtEdge(leaf);
    if (this.gap >= 0) this.toPass = Math.min(this.toPass, this.gap);
    return this.verdict;
  }

  /** The same for one that may be anywhere in its leaf by the next step. */
  considerRoaming(figure: Figure, sensor: Sensor): Verdict {
    this.measureToLeaf(figure, sensor.home as Sensors, sensor.leaf);
    const toLeaf = this.gap;
    this.isWithinZonesWay = false;
    if (toLeaf <= CAUTION || (this.share > 0 && toLeaf < this.toPass)) this.measureToSensor(figure, sensor);
    if (toLeaf < Math.abs(this.gap) * this.share) {
      this.isWary = true;
      this.stopAtEdge(sensor.leaf);
    } else {
      this.toOthers = Math.min(this.toOthers, toLeaf);
      if (toLeaf <= CAUTION) sensor.zone.leeway = Math.min(sensor.zone.leeway, this.toEdge);
    }
    if (this.gap >= 0) this.toPass = Math.min(this.toPass, Math.max(toLeaf, this.gap - sensor.zone.way));
    return this.verdict;
  }

  /** Call after `measureToLeaf`, whose gap stands for shapes that cannot be measured. */
  measureToSensor(figure: Figure, { zone, solid }: Sensor): void {
    if (figure.boundClearance(solid, zone.entity.home.dimensions)) this.gap = figure.clearance;
    this.toEdge = Math.abs(this.gap) - CAUTION;
    this.isWithinZonesWay = this.gap <= zone.way + CAUTION;
  }

  private stopAtEdge(leaf: number): void {
    const toEdge = Math.abs(this.gap);
    if (toEdge < this.toNearest) this.nearest = this.gap < 0 ? ~leaf : leaf;
    this.toOthers = Math.min(this.toOthers, Math.max(this.toNearest, toEdge));
    this.toNearest = Math.min(this.toNearest, toEdge);
  }

  narrow(entity: AnyEntity, sensors: Sensors): void {
    const { stance } = entity;
    const { toNearest, toOthers } = this;
    stance[Stance.Leeway] = Math.min(stance[Stance.Leeway], Math.min(toNearest, toOthers) - CAUTION);
    stance[Stance.Slack] = onlySolid(entity) !== null ? Math.max(0, toOthers - toNearest) : 0;
    stance[Stance.Nearest] = this.nearest;
    stance[Stance.Reach] = Math.max(stance[Stance.Reach], this.reach);
    sensors.longestLeeway = Math.max(sensors.longestLeeway, stance[Stance.Leeway] + stance[Stance.Slack]);
  }

  /**
   * Most leeways run out near one edge, and far from any other. This measures an entity's one collider against just that sensor,
   * and returns whether it has stayed on its side.
   */
  renew(figure: Figure, entity: AnyEntity): boolean {
    const { stance, home } = entity;
    const sensors = home.sensors as Sensors;
    const overdrawn = -stance[Stance.Leeway];
    const toOthers = stance[Stance.Slack] - overdrawn;
    const nearest = stance[Stance.Nearest] | 0;
    const leaf = nearest < 0 ? ~nearest : nearest;
    if (!(toOthers > 0) || !sensors.has(leaf)) return false;
    figure.become(onlySolid(entity) as AnyCollider);
    if (!figure.boundClearance(sensors.solidAt(leaf), home.dimensions)) return false;
    const toNearest = (nearest < 0 ? -figure.clearance : figure.clearance) - CAUTION;
    // One that is outside must not have had the time to go through.
    if (toNearest <= (nearest < 0 ? 0 : overdrawn)) return false;
    stance[Stance.Leeway] = Math.min(toNearest, toOthers);
    stance[Stance.Slack] = toOthers - stance[Stance.Leeway];
    return true;
  }

  /** Whether the travel beyond the old leeway was too short to have touched anything that the collider is now outside. */
  isPathClear({ stance }: AnyEntity): boolean {
    return this.toPass > 0 && stance[Stance.Overdrawn] < this.toPass;
  }

  get verdict(): Verdict {
    return this.gap > CAUTION ? Verdict.Miss : this.gap < -CAUTION ? Verdict.Hit : Verdict.Unsure;
  }

  /** Sets `gap` to that between the boxes. */
  measureToLeaf({ bounds: { center, half } }: Figure, { rows }: Sensors, leaf: number): void {
    const at = leaf * Row.Size;
    this.gap = Math.sqrt(
      Math.max(0, Math.abs(rows[at + Row.X] - center.x) - rows[at + Row.HalfX] - half.x) ** 2 +
        Math.max(0, Math.abs(rows[at + Row.Y] - center.y) - rows[at + Row.HalfY] - half.y) ** 2 +
        Math.max(0, Math.abs(rows[at + Row.Z] - center.z) - rows[at + Row.HalfZ] - half.z) ** 2,
    );
  }
}
