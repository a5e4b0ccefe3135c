// Move and slide: the rules of walking, worked out with a scout in a frame where up is +y.
import { UNIT_Y, Vec3 } from '../math/vec3.js';
import type { Face } from '../portals/face.js';
import { Footing, MARGIN, type Scout } from './scout.js';

/** A corner takes three surfaces to stop a move, and a ramp on the way takes one more. */
const MAX_SLIDES = 6;
/** One move may go up this many steps and bends in the ground, which do not count as slides. */
const MAX_CLIMBS = 64;
/** A move shorter than this (metres) is not worth a sweep. */
const NEGLIGIBLE = 1e-6;
/** A stride onto a step must cross the gap kept from its side, however slow the walk. */
const SHORTEST_STEP = 3 * MARGIN;
/** A contact whose normal is this much less upright than the surface just past it is on an edge. */
const EDGE_LIKE = 0.02;
/** A surface whose normal is no higher than this hardly turns a fall. */
const SHEER = 0.02;
/** A ledge must go on for this share of the capsule's radius, or of a step's height if that is less. */
const TREAD_OF_RADIUS = 1 / 4;
const TREAD_OF_STEP = 1 / 3;
/**
 * Where to feel for a ledge, in shares of the way from a contact up to the highest top that counts. From a bevelled nosing
 * the whole way runs into the next step. The short one also finds the crests of ribs, so it asks for more tread.
 */
const LEDGE_RISES = [0, 1, 1 / 6];
const LEDGE_TREADS = [1, 1, 2];
/** Along a wall beside a step, each unit of height may set a walk back by this share of its way into the step. More would circle. */
const MAX_SETBACK = 0.5;
/** A rail or board beside a step may nudge it aside by this share of its radius. More would shake it among rocks. */
const NUDGE_OF_RADIUS = 1 / 32;
/** As `levelEnough`: no normal is this high, so every surface is a wall. */
export const NO_GROUND = 2;

const rest = new Vec3();
const intended = new Vec3();
const vertical = new Vec3();
const forward = new Vec3();
const wall = new Vec3();
const previousWall = new Vec3();
const crease = new Vec3();
const uphill = new Vec3();
const surface = new Vec3();
const detour = new Vec3();

const isNegligible = ({ x, y, z }: Vec3): boolean => x * x + y * y + z * z < NEGLIGIBLE * NEGLIGIBLE;
const goesInto = (move: Vec3, { x, y, z }: Vec3): boolean => move.x * x + move.y * y + move.z * z < -NEGLIGIBLE;
const goesAgainst = (move: Vec3, { x, y, z }: Vec3): boolean => move.x * x + move.y * y + move.z * z < 0;
const isSameWay = (normal: Vec3, { x, y, z }: Vec3): boolean =>
  normal.x * x + normal.y * y + normal.z * z > 1 - NEGLIGIBLE;

/** Takes away the part of a move that goes into a surface. */
function slideAlong(move: Vec3, { x, y, z }: Vec3): void {
  const into = Math.min(0, move.x * x + move.y * y + move.z * z);
  move.x -= x * into;
  move.y -= y * into;
  move.z -= z * into;
}

/** Tilts `rest` to lie in the ground, keeping its level part. */
function followGround({ x, y, z }: Vec3): void {
  rest.y = -(rest.x * x + rest.z * z) / y;
}

/** Leaves the part of a move that the latest sweep did not cover. */
function keepRemainder(move: Vec3, { share }: Scout): void {
  move.x *= 1 - share;
  move.y *= 1 - share;
  move.z *= 1 - share;
}

function makeUpright(normal: Vec3): Vec3 {
  normal.y = 0;
  return normal.normalize();
}

export class Slide {
  grounded = false;
  readonly groundNormal = new Vec3().copy(UNIT_Y);
  /** A closed face that was in the way. */
  closedFace: Face | null = null;
  /** Whether it began inside something, and so went nowhere. */
  stuck = false;

  stepHeight = NaN;
  snapDistance = NaN;
  /** The least height of a normal that can be walked on. */
  levelEnough = NaN;

  /**
   * How far above the capsule's lowest point it touches the ground. Steps and drops are measured from there, since a
   * round foot sinks beside the edge that it stands on.
   */
  private toehold = NaN;
  /** The highest and lowest ground that it may land on, on the scale of the scout's height. */
  private highest = NaN;
  private lowest = NaN;
  /** What bars a step above this height, a radius over the centre, may be a lintel to duck under. */
  private overhead = NaN;
  /** Whether a fall ended between surfaces that are each too steep to stand on. */
  private wedged = false;
  private readonly beforeStep: Footing;
  private readonly raised: Footing;
  private readonly beforeLanding: Footing;

  constructor(private readonly scout: Scout) {
    this.beforeStep = new Footing(scout.at.scope);
    this.raised = new Footing(scout.at.scope);
    this.beforeLanding = new Footing(scout.at.scope);
  }

  /** Tries a move out. If it is `stuck`, what it knows of the ground is kept for another try. */
  run(move: Vec3): void {
    const walking = this.grounded && move.y <= 0 && this.groundNormal.y >= this.levelEnough;
    this.closedFace = null;
    this.stuck = this.wedged = false;
    const grounded = (walking && this.walk(move)) || (!this.stuck && this.fly(move, walking));
    if (!this.stuck) this.grounded = grounded;
  }

  /** After something else has moved it, what it knew of the ground may be that of another place. */
  feelGround(): void {
    if (this.grounded && !this.touchDown()) this.assumeLevelGround();
  }

  /** On the ground, gravity must not drag a character down a slope or eat into its stride. */
  private walk(move: Vec3): boolean {
    const { at } = this.scout;
    rest.copy(move).y = 0;
    if (this.snapDistance > 0) followGround(this.groundNormal);
    this.slide(true);
    if (this.stuck) return false;
    // Height gained on a slope is given back, so that a crest does not launch it.
    const drop = Math.max(0, at.height) + this.snapDistance + 2 * MARGIN;
    this.lowest = at.height + this.toehold - drop;
    this.highest = at.height + this.toehold + this.stepHeight + MARGIN;
    vertical.clear().y = -drop;
    return this.land(true) || (!this.stuck && this.landAside(move));
  }

  /** A walk that grazes a steep slope ends above its foot, and so finds the ground again by going down along it. */
  private landAside(move: Vec3): boolean {
    const { scout, beforeStep } = this;
    const { x, y, z } = scout.normal;
    const walksOff = scout.share > 0 && move.x * x + move.z * z > 0;
    if (scout.share === 1 || y <= 0 || y >= this.levelEnough || walksOff) return false;
    beforeStep.copy(scout.at);
    crease.copy(scout.normal).y = -(x * x + z * z) / y;
    this.veer();
    if (this.land(true)) return true;
    scout.at.copy(beforeStep);
    return false;
  }

  private fly(move: Vec3, onlyDown: boolean): boolean {
    rest.copy(move);
    if (onlyDown) rest.x = rest.z = 0;
    this.slide(false);
    if (move.y > 0 || this.stuck || !this.scout.hasUp) return false;
    if (this.touchDown()) return true;
    if (this.wedged) this.assumeLevelGround();
    return this.wedged;
  }

  /** Lands on ground that is right below it, if there is any. */
  private touchDown(): boolean {
    this.lowest = -1 / 0;
    this.highest = this.scout.at.height + this.stepHeight;
    vertical.clear().y = -2 * MARGIN;
    return this.land(false);
  }

  private assumeLevelGround(): void {
    this.groundNormal.copy(UNIT_Y);
    this.toehold = 0;
  }

  private slide(walking: boolean): void {
    const { scout } = this;
    intended.copy(rest);
    // The ground's tilt is no part of where a walk is headed.
    if (walking) intended.y = 0;
    let slipped = false;
    let slides = 0;
    previousWall.clear();
    for (let climbs = 0; slides < MAX_SLIDES && climbs < MAX_CLIMBS && !isNegligible(rest); ) {
      const met = scout.sweep(rest);
      this.stuck = scout.stuck && scout.at.strides === 0;
      scout.advance();
      if (!met || scout.stuck) return;
      this.closedFace ??= scout.closedFace;
      keepRemainder(rest, scout);
      keepRemainder(intended, scout);
      wall.copy(scout.normal);
      this.highest = scout.at.height + this.toehold + this.stepHeight + MARGIN;
      const tooHigh = walking && scout.contactHeight > this.highest;
      if (wall.y >= this.levelEnough && !(tooHigh && this.isOnEdge())) {
        // What is left of a slip is the fall turned sideways, and would carry it off the ground again.
        if (slipped) {
          this.wedged = true;
          return;
        }
        followGround(wall);
        if (walking) this.toehold = scout.contactHeight - scout.at.height;
        if (scout.share > 0) climbs++;
        else slides++;
      } else if (walking && !tooHigh && this.stepUp(false)) {
        intended.copy(rest);
        previousWall.clear();
        climbs++;
        continue;
      } else {
        // In a wide corner, what the first wall left would lead back out along the second, and it would shake there.
        if (slides > 0) rest.copy(intended);
        this.deflect();
        slipped ||= wall.y > SHEER && rest.y < 0;
        slides++;
      }
      // Ground may have been an edge that is now behind it, so it is met again rather than remembered.
      if (previousWall.y < this.levelEnough && goesInto(rest, previousWall)) this.followCrease();
      // Only a fall down a steep slope may turn it back.
      if ((walking || slides > 1) && !slipped && goesAgainst(rest, intended)) return;
      previousWall.copy(wall);
    }
    // A pit with three steep sides holds it, though no two of them do.
    this.wedged ||= slipped && slides === MAX_SLIDES && scout.at.height > -NEGLIGIBLE;
  }

  /** To a round foot a low edge feels like a gentle slope. Leaves the ground past the edge in `surface`. */
  private isOnEdge(): boolean {
    this.scout.ledgeRise = 0;
    return this.scout.findLedge(surface) && surface.y > this.scout.normal.y + EDGE_LIKE;
  }

  /** Slides along a surface that cannot be walked on. A push into a steep slope neither lifts it nor slows its fall. */
  private deflect(): void {
    const isSlope = this.scout.hasUp && wall.y > 0;
    if (isSlope) slideAlong(rest, makeUpright(surface.copy(wall)));
    slideAlong(rest, wall);
    // Unless it falls, the slope is an upright wall from here on.
    if (isSlope && intended.y >= 0) wall.copy(surface);
  }

  /** Keeps to the line where the last two surfaces meet. */
  private followCrease(): void {
    const { x, y, z } = crease.cross(wall, previousWall);
    const squared = x * x + y * y + z * z + NEGLIGIBLE * NEGLIGIBLE;
    const isLevel = x * x + z * z >= squared * this.levelEnough * this.levelEnough;
    const isGroove = wall.y + previousWall.y > 0 && wall.x * previousWall.x + wall.z * previousWall.z < 0;
    this.wedged ||= rest.y < 0 && isLevel && isGroove;
    let along = (rest.x * x + rest.y * y + rest.z * z) / squared;
    // Pushing into a crease that it cannot stand in must not hold it up.
    const unpushed = (intended.y * y) / squared;
    if ((!isLevel || (rest.y < 0 && !isGroove)) && this.scout.hasUp && along * y > unpushed * y) along = unpushed;
    rest.x = x * along;
    rest.y = y * along;
    rest.z = z * along;
  }

  /** Sweeps down by `vertical`, and goes there if that is ground. */
  private land(walking: boolean): boolean {
    const { scout, groundNormal } = this;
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

  /** Whether a steep contact is the edge or the side of ground within a step. Leaves that ground in `surface`. */
  private isOnLedge(): boolean {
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

  /**
   * Tries going up, on by some of `rest`, and down onto ground no higher than a step. Takes that much off `rest`.
   * It rises by a whole step. If a lintel or a leaning wall bars that, it tries again `ducking`: only to the step's top.
   */
  private stepUp(ducking: boolean): boolean {
    const { scout, beforeStep, raised, toehold } = this;
    const { at } = scout;
    const into = -(rest.x * wall.x + rest.z * wall.z);
    if (this.stepHeight === 0 || into <= NEGLIGIBLE) return false;
    beforeStep.copy(at);
    this.overhead = ducking ? 1 / 0 : at.height + Math.abs(scout.halfAxis.y) + 2 * scout.radius;
    // The first try has spoilt the contact, so it meets the step again.
    const knowsTop = ducking && scout.sweep(rest) && this.isOnLedge();
    vertical.clear().y = (knowsTop ? scout.ledgeHeight : this.highest) - at.height + MARGIN;
    let isBarred = scout.sweep(vertical) && this.isBesideStep();
    const veers = isBarred && knowsTop;
    if (veers) {
      this.veer();
      scout.sweep(vertical);
      detour.opposite(vertical);
    }
    scout.advance();
    raised.copy(at);
    this.lowest = beforeStep.height - 2 * MARGIN;

    const length = Math.sqrt(rest.x * rest.x + rest.z * rest.z);
    // No farther than to be above the contact, so that it comes down on this step and not beyond it.
    let stride = Math.max(SHORTEST_STEP, Math.min(length, (scout.radius * into) / length));
    for (; raised.height > beforeStep.height && stride >= SHORTEST_STEP; stride /= 4) {
      forward.x = (rest.x * stride) / length;
      forward.y = 0;
      forward.z = (rest.z * stride) / length;
      if (!this.strideOver()) break;
      // It goes back down along the wall, which thus pushes it aside only for the height that it gains.
      if (veers) {
        scout.sweep(detour);
        scout.advance();
      }
      vertical.clear().y = beforeStep.height - at.height - 2 * MARGIN;
      let landed = this.land(true);
      if (!landed && this.isBesideStep()) {
        isBarred = true;
        landed = this.landAlongWall();
      }
      if (landed && scout.contactHeight <= this.highest) {
        const left = Math.max(0, 1 - stride / length);
        rest.x = rest.x * left + forward.x;
        rest.y = 0;
        rest.z = rest.z * left + forward.z;
        return true;
      }
      this.toehold = toehold;
      // On narrow stairs it came down on the next step, which a shorter stride does not reach.
      if (scout.contactHeight <= this.highest) break;
      at.copy(raised);
    }
    at.copy(beforeStep);
    return !ducking && (isBarred || scout.contactHeight > this.overhead) && this.stepUp(true);
  }

  /** Whether the latest sweep met a leaning wall that it can follow up or down the step. Leaves that way in `crease`. */
  private isBesideStep(): boolean {
    const { scout } = this;
    const { x, y, z } = crease.cross(makeUpright(surface.copy(wall)), scout.normal);
    const setback = Math.abs((x * intended.x + z * intended.z) / y);
    const into = -(surface.x * intended.x + surface.z * intended.z);
    return scout.share < 1 && x * x + z * z < y * y && setback < MAX_SETBACK * into;
  }

  /** Goes by `vertical` as far as it can, and turns the remainder along `crease`. */
  private veer(): void {
    const { scout } = this;
    scout.sweep(vertical);
    scout.advance();
    const along = (vertical.y * (1 - scout.share)) / crease.y;
    vertical.x = crease.x * along;
    vertical.y = crease.y * along;
    vertical.z = crease.z * along;
  }

  /** Comes down by `vertical` onto a step, along a wall that leans away. That may only take back the walk's push into it. */
  private landAlongWall(): boolean {
    const { scout } = this;
    this.veer();
    const { x, z } = vertical;
    const aside = Math.sqrt(x * x + z * z);
    const pushed = -(x * rest.x + z * rest.z) / aside;
    return this.land(true) && aside * scout.share <= pushed + NUDGE_OF_RADIUS * scout.radius;
  }

  /** Goes by `forward`, along a wall beside the step too, and leaves the remainder. Returns whether it got nearer. */
  private strideOver(): boolean {
    const { scout } = this;
    let gained = 0;
    for (let i = 0; i < 2 && goesInto(forward, wall); i++) {
      const met = scout.sweep(forward);
      scout.advance();
      gained -= (forward.x * wall.x + forward.z * wall.z) * scout.share;
      keepRemainder(forward, scout);
      if (!met || gained > MARGIN) break;
      if (scout.contactHeight > this.overhead) return false;
      // An overhang may press it down, but nothing lifts it.
      surface.copy(scout.normal).y = Math.min(0, scout.normal.y);
      slideAlong(forward, surface.normalize());
    }
    return gained > NEGLIGIBLE;
  }
}
