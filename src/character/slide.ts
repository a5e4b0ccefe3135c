// Move and slide: the rules of walking, worked out with a scout in a frame where up is +y.
import { Vec3 } from '../math/vec3.js';
import type { Face } from '../portals/face.js';
import { Landing } from './landing.js';
import {
  followGround,
  goesAgainst,
  goesInto,
  isNegligible,
  keepRemainder,
  makeUpright,
  NEGLIGIBLE,
  slideAlong,
} from './moves.js';
import { Footing, MARGIN, type Scout } from './scout.js';
import { Stepper } from './stepper.js';

/** A corner takes three surfaces to stop a move, and a ramp on the way takes one more. */
const MAX_SLIDES = 6;
/** One move may go up this many steps and bends in the ground, which do not count as slides. */
const MAX_CLIMBS = 64;
/** A surface whose normal is no higher than this hardly turns a fall. */
const SHEER = 0.02;

const rest = new Vec3();
const intended = new Vec3();
const wall = new Vec3();
const previousWall = new Vec3();
const crease = new Vec3();
const surface = new Vec3();

export class Slide {
  grounded = false;
  /** A closed face that was in the way. */
  closedFace: Face | null = null;
  snapDistance = NaN;
  readonly landing: Landing;

  /** Whether a fall ended between surfaces that are each too steep to stand on. */
  private wedged = false;
  private readonly stepper: Stepper;
  private readonly beforeVeering: Footing;

  constructor(private readonly scout: Scout) {
    this.landing = new Landing(scout);
    this.stepper = new Stepper(scout, this.landing, rest, intended, wall);
    this.beforeVeering = new Footing(scout.at.scope);
  }

  /** Tries a move out. If it is `stuck`, what it knows of the ground is kept for another try. */
  run(move: Vec3): void {
    const { landing } = this;
    const walking = this.grounded && move.y <= 0 && landing.groundNormal.y >= landing.levelEnough;
    this.closedFace = null;
    landing.stuck = this.wedged = false;
    const grounded = (walking && this.walk(move)) || (!landing.stuck && this.fly(move, walking));
    if (!landing.stuck) this.grounded = grounded;
  }

  /** After something else has moved it, what it knew of the ground may be that of another place. */
  feelGround(): void {
    const { landing } = this;
    if (this.grounded && !landing.touchDown()) landing.assumeLevelGround();
  }

  /** On the ground, gravity must not drag a character down a slope or eat into its stride. */
  private walk(move: Vec3): boolean {
    const { landing } = this;
    const { vertical } = landing;
    const { at } = this.scout;
    rest.copy(move).y = 0;
    if (this.snapDistance > 0) followGround(rest, landing.groundNormal);
    this.slide(true);
    if (landing.stuck) return false;
    // Height gained on a slope is given back, so that a crest does not launch it.
    const drop = Math.max(0, at.height) + this.snapDistance + 2 * MARGIN;
    landing.lowest = at.height + landing.toehold - drop;
    landing.highest = at.height + landing.toehold + landing.stepHeight + MARGIN;
    vertical.clear().y = -drop;
    return landing.land(true) || (!landing.stuck && this.landAside(move));
  }

  /** A walk that grazes a steep slope ends above its foot, and so finds the ground again by going down along it. */
  private landAside(move: Vec3): boolean {
    const { scout, beforeVeering, landing } = this;
    const { x, y, z } = scout.normal;
    const walksOff = scout.share > 0 && move.x * x + move.z * z > 0;
    if (scout.share === 1 || y <= 0 || y >= landing.levelEnough || walksOff) return false;
    beforeVeering.copy(scout.at);
    crease.copy(scout.normal).y = -(x * x + z * z) / y;
    landing.veer(crease);
    if (landing.land(true)) return true;
    scout.at.copy(beforeVeering);
    return false;
  }

  private fly(move: Vec3, onlyDown: boolean): boolean {
    const { landing } = this;
    rest.copy(move);
    if (onlyDown) rest.x = rest.z = 0;
    this.slide(false);
    if (move.y > 0 || landing.stuck || !this.scout.hasUp) return false;
    if (landing.touchDown()) return true;
    if (this.wedged) landing.assumeLevelGround();
    return this.wedged;
  }

  private slide(walking: boolean): void {
    const { scout, landing } = this;
    intended.copy(rest);
    // The ground's tilt is no part of where a walk is headed.
    if (walking) intended.y = 0;
    let slipped = false;
    let slides = 0;
    previousWall.clear();
    for (let climbs = 0; slides < MAX_SLIDES && climbs < MAX_CLIMBS && !isNegligible(rest); ) {
      const met = scout.sweep(rest);
      landing.stuck = scout.stuck && scout.at.strides === 0;
      scout.advance();
      if (!met || scout.stuck) return;
      this.closedFace ??= scout.closedFace;
      keepRemainder(rest, scout);
      keepRemainder(intended, scout);
      wall.copy(scout.normal);
      landing.highest = scout.at.height + landing.toehold + landing.stepHeight + MARGIN;
      const tooHigh = walking && scout.contactHeight > landing.highest;
      if (wall.y >= landing.levelEnough && !(tooHigh && landing.isOnEdge())) {
        // What is left of a slip is the fall turned sideways, and would carry it off the ground again.
        if (slipped) {
          this.wedged = true;
          return;
        }
        followGround(rest, wall);
        if (walking) landing.toehold = scout.contactHeight - scout.at.height;
        if (scout.share > 0) climbs++;
        else slides++;
      } else if (walking && !tooHigh && this.stepper.stepUp(false)) {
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
      if (previousWall.y < landing.levelEnough && goesInto(rest, previousWall)) this.followCrease();
      // Only a fall down a steep slope may turn it back.
      if ((walking || slides > 1) && !slipped && goesAgainst(rest, intended)) return;
      previousWall.copy(wall);
    }
    // A pit with three steep sides holds it, though no two of them do.
    this.wedged ||= slipped && slides === MAX_SLIDES && scout.at.height > -NEGLIGIBLE;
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
    const { landing } = this;
    const { x, y, z } = crease.cross(wall, previousWall);
    const squared = x * x + y * y + z * z + NEGLIGIBLE * NEGLIGIBLE;
    const isLevel = x * x + z * z >= squared * landing.levelEnough * landing.levelEnough;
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
}
