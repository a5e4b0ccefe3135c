// Finds the ground below a character, and tells what is a ledge to stand on. Up is +y.
import { UNIT_Y, Vec3 } from '../math/vec3.js';
import { isSameWay, makeUpright } from './moves.js';
import { Footing, MARGIN, type Scout } from './scout.js';

/** A contact whose normal is this much less upright than the surface just past it is on an edge. */
const EDGE_LIKE = 0.02;
/** A ledge must go on for this share of the capsule's radius, or of a step's height if that is less. */
const TREAD_OF_RADIUS = 1 / 4;
const TREAD_OF_STEP = 1 / 3;
/**
 * Where to feel for a ledge, in shares of the way from a contact up to the highest top that counts. From a bevelled nosing
 * the whole way runs into the next step. The short one also finds the crests of ribs, so it asks for more tread.
 */
const LEDGE_RISES = [0, 1, 1 / 6];
const LEDGE_TREADS = [1, 1, 2];
/** As `levelEnough`: no normal is this high, so every surface is a wall. */
export const NO_GROUND = 2;

const uphill = new Vec3();
const surface = new Vec3();

export class Landing {
  readonly groundNormal = new Vec3().copy(UNIT_Y);
  /** The way down that `land` tries. */
  readonly vertical = new Vec3();
  /** Whether the move began inside something, and so went nowhere. */
  stuck = false;

  stepHeight = NaN;
  /** The least height of a normal that can be walked on. */
  levelEnough = NaN;

  /**
   * How far above the capsule's lowest point it touches the ground. Steps and drops are measured from there, since a
   * round foot sinks beside the edge that it stands on.
   */
  toehold = NaN;
  /** The highest and lowest ground that it may land on, on the scale of the scout's height. */
  highest = NaN;
  lowest = NaN;
  private readonly beforeLanding: Footing;

  constructor(private readonly scout: Scout) {
    this.beforeLanding = new Footing(scout.at.scope);
  }

  /** Sweeps down by `vertical`, and goes there if that is ground. */
  land(walking: boolean): boolean {
    const { scout, groundNormal, vertical } = this;
    const { normal } = scout;
    const met = scout.sweep(vertical);
    this.stuck = scout.stuck && scout.at.strides === 0;
    if (!met || scout.stuck || normal.y <= 0 || scout.contactHeight < this.lowest) return false;
    this.beforeLanding.copy(scout.at);
    scout.advance();
    if (normal.y < this.levelEnough) {
      if (!this.isOnLedge()) {
        scout.at.copy(this.beforeLanding);
        return false;
      }
    } else if (normal.y > 1 - EDGE_LIKE || isSameWay(normal, groundNormal) || !this.isOnEdge()) surface.copy(normal);
    // Brushing an edge that is too high to step on gives no foothold.
    else if (walking && scout.contactHeight > this.highest) return true;
    groundNormal.copy(surface);
    this.toehold = scout.contactHeight - scout.at.height;
    return true;
  }

  /** Lands on ground that is right below it, if there is any. */
  touchDown(): boolean {
    this.lowest = -1 / 0;
    this.highest = this.scout.at.height + this.stepHeight;
    this.vertical.clear().y = -2 * MARGIN;
    return this.land(false);
  }

  assumeLevelGround(): void {
    this.groundNormal.copy(UNIT_Y);
    this.toehold = 0;
  }

  /** Goes by `vertical` as far as it can, and turns the remainder along a crease. */
  veer(crease: Vec3): void {
    const { scout, vertical } = this;
    scout.sweep(vertical);
    scout.advance();
    const along = (vertical.y * (1 - scout.share)) / crease.y;
    vertical.x = crease.x * along;
    vertical.y = crease.y * along;
    vertical.z = crease.z * along;
  }

  /** To a round foot a low edge feels like a gentle slope. Leaves the ground past the edge in `surface`. */
  isOnEdge(): boolean {
    this.scout.ledgeRise = 0;
    return this.scout.findLedge(surface) && surface.y > this.scout.normal.y + EDGE_LIKE;
  }

  /** Whether a steep contact is the edge or the side of ground within a step. Leaves that ground in `surface`. */
  isOnLedge(): boolean {
    const { scout, levelEnough } = this;
    if (scout.contactHeight > this.highest) return false;
    makeUpright(uphill.opposite(scout.normal)).y = Math.tan(Math.acos(levelEnough));
    const tread = Math.min(scout.radius * TREAD_OF_RADIUS, this.stepHeight * TREAD_OF_STEP);
    for (let i = 0; i < LEDGE_RISES.length; i++) {
      scout.ledgeRise = LEDGE_RISES[i] * (this.highest - scout.contactHeight);
      scout.tread = LEDGE_TREADS[i] * tread;
      if (scout.findLedge(surface) && surface.y >= levelEnough && scout.hasTread(uphill)) return true;
    }
    return false;
  }
}
