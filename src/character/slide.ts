// Move and slide: the rules of walking, worked out with a scout in a frame where up is +y.
import { UNIT_Y, Vec3 } from '../math/vec3.js';
import type { Face } from '../portals/face.js';
import { Footing, MARGIN, type Scout } from './scout.js';

/** A corner takes three surfaces to stop a move, and a ramp or step on the way takes one more each. */
const MAX_SLIDES = 6;
/** A move shorter than this (metres) is not worth a sweep. */
const NEGLIGIBLE = 1e-6;

const rest = new Vec3();
const vertical = new Vec3();
const wall = new Vec3();
const previousWall = new Vec3();
const crease = new Vec3();

const isNegligible = ({ x, y, z }: Vec3): boolean => x * x + y * y + z * z < NEGLIGIBLE * NEGLIGIBLE;

/** Takes away the part of `rest` that goes into a surface. */
function slideAlong({ x, y, z }: Vec3): void {
  const into = Math.min(0, rest.x * x + rest.y * y + rest.z * z);
  rest.x -= x * into;
  rest.y -= y * into;
  rest.z -= z * into;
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

  private readonly beforeStep: Footing;
  private readonly beforeLanding: Footing;

  constructor(private readonly scout: Scout) {
    this.beforeStep = new Footing(scout.at.scope);
    this.beforeLanding = new Footing(scout.at.scope);
  }

  run(move: Vec3): void {
    const walking = this.grounded && move.y <= 0;
    this.closedFace = null;
    this.stuck = this.grounded = false;
    rest.copy(move);
    // On the ground, gravity must not drag a character down a slope or eat into its stride.
    if (walking) rest.y = 0;
    this.slide(walking);
    if (move.y > 0 || this.stuck) return;
    vertical.clear().y = walking ? Math.min(move.y, -this.snapDistance) - 2 * MARGIN : -2 * MARGIN;
    this.grounded = this.land();
    if (this.grounded || !walking || this.stuck) return;
    rest.clear().y = move.y;
    this.slide(false);
  }

  private slide(mayStep: boolean): void {
    const { scout } = this;
    const { normal } = scout;
    previousWall.clear();
    for (let i = 0; i < MAX_SLIDES && !isNegligible(rest); i++) {
      const met = scout.sweep(rest);
      this.stuck = scout.stuck && scout.at.strides === 0;
      scout.advance();
      if (!met || scout.stuck) return;
      this.closedFace ??= scout.closedFace;
      rest.x *= 1 - scout.share;
      rest.y *= 1 - scout.share;
      rest.z *= 1 - scout.share;
      wall.copy(normal);
      if (normal.y >= this.levelEnough) rest.y = -(rest.x * normal.x + rest.z * normal.z) / normal.y;
      else if (mayStep && this.stepUp()) return;
      else this.deflect();
      if (rest.x * previousWall.x + rest.y * previousWall.y + rest.z * previousWall.z < -NEGLIGIBLE) {
        const { x, y, z } = crease.cross(wall, previousWall);
        const along = (rest.x * x + rest.y * y + rest.z * z) / (x * x + y * y + z * z + NEGLIGIBLE * NEGLIGIBLE);
        rest.x = x * along;
        rest.y = y * along;
        rest.z = z * along;
      }
      previousWall.copy(wall);
    }
  }

  /** Slides along a surface too steep to walk on. One that would lift the character counts as upright. */
  private deflect(): void {
    const lift = -wall.y * (rest.x * wall.x + rest.y * wall.y + rest.z * wall.z);
    if (wall.y > 0 && rest.y + lift > Math.max(0, rest.y)) {
      wall.y = 0;
      wall.normalize();
    }
    slideAlong(wall);
  }

  /** Sweeps down by `vertical`, and goes there if that is ground. */
  private land(): boolean {
    const { scout, groundNormal } = this;
    const met = scout.sweep(vertical);
    this.stuck = scout.stuck && scout.at.strides === 0;
    if (!met || scout.stuck || scout.normal.y <= 0) return false;
    this.beforeLanding.copy(scout.at);
    scout.advance();
    groundNormal.copy(scout.normal);
    if (groundNormal.y >= this.levelEnough || (scout.findLedge(groundNormal) && groundNormal.y >= this.levelEnough))
      return true;
    scout.at.copy(this.beforeLanding);
    return false;
  }

  /** Tries going up, on by the level part of `rest`, and down onto ground no higher than a step. */
  private stepUp(): boolean {
    const { scout, beforeStep, stepHeight } = this;
    const { at, halfAxis } = scout;
    if (stepHeight === 0 || rest.x * wall.x + rest.z * wall.z >= 0) return false;
    beforeStep.copy(at);
    vertical.clear().y = stepHeight;
    scout.sweep(vertical);
    scout.advance();
    const raised = at.height - beforeStep.height;
    vertical.copy(rest).y = 0;
    if (raised > 0 && !isNegligible(vertical) && !(scout.sweep(vertical) && scout.share < 0.5)) {
      scout.advance();
      vertical.clear().y = -raised - 2 * MARGIN;
      const footDepth = Math.abs(halfAxis.y) + scout.radius;
      if (this.land() && raised + footDepth + scout.contactHeight <= stepHeight + 2 * MARGIN) return true;
    }
    at.copy(beforeStep);
    return false;
  }
}
