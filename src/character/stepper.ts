// Takes a walk up a step that is in its way. Up is +y.
import { Vec3 } from '../math/vec3.js';
import type { Landing } from './landing.js';
import { goesInto, keepRemainder, makeUpright, NEGLIGIBLE, slideAlong } from './moves.js';
import { Footing, MARGIN, type Scout } from './scout.js';

/** A stride onto a step must cross the gap kept from its side, however slow the walk. */
const SHORTEST_STEP = 3 * MARGIN;
/** Along a wall beside a step, each unit of height may set a walk back by this share of its way into the step. More would circle. */
const MAX_SETBACK = 0.5;
/** A rail or board beside a step may nudge it aside by this share of its radius. More would shake it among rocks. */
const NUDGE_OF_RADIUS = 1 / 32;

const forward = new Vec3();
const crease = new Vec3();
const surface = new Vec3();
const detour = new Vec3();

export class Stepper {
  /** What bars a step above this height, a radius over the centre, may be a lintel to duck under. */
  private overhead = NaN;
  private readonly beforeStep: Footing;
  private readonly raised: Footing;

  constructor(
    private readonly scout: Scout,
    private readonly landing: Landing,
    /** What is left of the walk, where it was headed before anything turned it, and the normal of what it has met. */
    private readonly rest: Vec3,
    private readonly intended: Vec3,
    private readonly wall: Vec3,
  ) {
    this.beforeStep = new Footing(scout.at.scope);
    this.raised = new Footing(scout.at.scope);
  }

  /**
   * Tries going up, on by some of `rest`, and down onto ground no higher than a step. Takes that much off `rest`.
   * It rises by a whole step. If a lintel or a leaning wall bars that, it tries again `ducking`: only to the step's top.
   */
  stepUp(ducking: boolean): boolean {
    const { scout, beforeStep, raised, landing, rest, wall } = this;
    const { vertical, toehold } = landing;
    const { at } = scout;
    const into = -(rest.x * wall.x + rest.z * wall.z);
    if (landing.stepHeight === 0 || into <= NEGLIGIBLE) return false;
    beforeStep.copy(at);
    this.overhead = ducking ? 1 / 0 : at.height + Math.abs(scout.halfAxis.y) + 2 * scout.radius;
    // The first try has spoilt the contact, so it meets the step again.
    const knowsTop = ducking && scout.sweep(rest) && landing.isOnLedge();
    vertical.clear().y = (knowsTop ? scout.ledgeHeight : landing.highest) - at.height + MARGIN;
    let isBarred = scout.sweep(vertical) && this.isBesideStep();
    const veers = isBarred && knowsTop;
    if (veers) {
      landing.veer(crease);
      scout.sweep(vertical);
      detour.opposite(vertical);
    }
    scout.advance();
    raised.copy(at);
    landing.lowest = beforeStep.height - 2 * MARGIN;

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
      let landed = landing.land(true);
      if (!landed && this.isBesideStep()) {
        isBarred = true;
        landed = this.landAlongWall();
      }
      if (landed && scout.contactHeight <= landing.highest) {
        const left = Math.max(0, 1 - stride / length);
        rest.x = rest.x * left + forward.x;
        rest.y = 0;
        rest.z = rest.z * left + forward.z;
        return true;
      }
      landing.toehold = toehold;
      // On narrow stairs it came down on the next step, which a shorter stride does not reach.
      if (scout.contactHeight <= landing.highest) break;
      at.copy(raised);
    }
    at.copy(beforeStep);
    return !ducking && (isBarred || scout.contactHeight > this.overhead) && this.stepUp(true);
  }

  /** Whether the latest sweep met a leaning wall that it can follow up or down the step. Leaves that way in `crease`. */
  private isBesideStep(): boolean {
    const { scout, wall, intended } = this;
    const { x, y, z } = crease.cross(makeUpright(surface.copy(wall)), scout.normal);
    const setback = Math.abs((x * intended.x + z * intended.z) / y);
    const into = -(surface.x * intended.x + surface.z * intended.z);
    return scout.share < 1 && x * x + z * z < y * y && setback < MAX_SETBACK * into;
  }

  /** Comes down by `vertical` onto a step, along a wall that leans away. That may only take back the walk's push into it. */
  private landAlongWall(): boolean {
    const { scout, landing, rest } = this;
    const { vertical } = landing;
    landing.veer(crease);
    const { x, z } = vertical;
    const aside = Math.sqrt(x * x + z * z);
    const pushed = -(x * rest.x + z * rest.z) / aside;
    return landing.land(true) && aside * scout.share <= pushed + NUDGE_OF_RADIUS * scout.radius;
  }

  /** Goes by `forward`, along a wall beside the step too, and leaves the remainder. Returns whether it got nearer. */
  private strideOver(): boolean {
    const { scout, wall } = this;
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
