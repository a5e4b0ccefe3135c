import type { CapsuleShape } from '../geometry/shapes.js';
import { invalid, requireFunction, requireMask, requireObject, requireSize } from '../math/checks.js';
import {
  type Dimensions,
  type RotationIn,
  readDirection,
  readVector,
  showRotation,
  type VectorIn,
} from '../math/input.js';
import { Pose } from '../math/pose.js';
import { Quat } from '../math/quat.js';
import { UNIT_Y, Vec3 } from '../math/vec3.js';
import type { Link } from '../portals/link.js';
import type { QueryOptions } from '../queries/criteria.js';
import type { AnyCollider } from '../scene/collider.js';
import { Entity } from '../scene/entity.js';
import { jump } from '../scene/motion.js';
import { findEscape } from './escape.js';
import { NO_GROUND } from './landing.js';
import { Scout } from './scout.js';
import { Slide } from './slide.js';

/** How a character walks, and what it bumps into. Lengths are in the scope's units. */
export interface CharacterOptions<D extends Dimensions = 3> extends Pick<QueryOptions<D>, 'layers' | 'filter'> {
  /** The highest ledge that it walks up. Default 0.3. */
  readonly stepHeight?: number;
  /** The steepest slope that it walks up and stands on, in radians. Default π / 4. */
  readonly slopeLimit?: number;
  /** How far it drops to stay on the ground when walking down slopes and stairs. Default 0.3. */
  readonly snapDistance?: number;
  /** Default +y. With `null`, as in a top-down game, there is no ground and it slides along everything alike. */
  readonly up?: VectorIn<D> | null;
}

/** One move may pass this many portals. */
const MAX_PORTALS = 8;

const wanted = new Vec3();
const push = new Vec3();
const stride = new Vec3();
const goal = new Pose();

/** The shortest rotation that takes +y to a unit vector. */
function rotationFromY({ x, y, z }: Vec3): Quat {
  const rotation = new Quat();
  rotation.x = z;
  rotation.z = x === 0 && z === 0 && y < 0 ? 1 : -x;
  rotation.w = 1 + y;
  return rotation.normalize();
}

/**
 * Moves a capsule through the world: it slides along walls, climbs steps, keeps to the ground, walks through open
 * portals and meets closed ones as walls. Gravity and velocity are the game's.
 * @example
 * const mover = new CharacterMover(player);
 * if (mover.move(displacement)) velocity.applyQuaternion(mover.turn);
 */
export class CharacterMover<D extends Dimensions = 3> {
  /** The root that it moves. Its first solid, enabled capsule is the shape that walks. */
  readonly entity: Entity<D>;

  private readonly scout: Scout;
  private readonly slide: Slide;
  /** From the steering frame, where up is +y, to the scope's. */
  private readonly upright: Quat;
  private readonly lastTurn = new Quat();
  /** Where the latest move ended. */
  private readonly lastPosition = new Vec3();
  private lastScopeId = '';
  private readonly shownNormal = new Vec3();

  constructor(entity: Entity<D>, options: CharacterOptions<D> = {}) {
    if (!(entity instanceof Entity)) throw invalid('entity', 'an Entity', entity);
    const {
      stepHeight = 0.3,
      slopeLimit = Math.PI / 4,
      snapDistance = 0.3,
      up = UNIT_Y,
      layers = -1,
      filter,
    } = requireObject(options, 'options');
    if (!(requireSize(slopeLimit, 'slopeLimit') < Math.PI / 2))
      throw invalid('slopeLimit', 'radians from 0 to below π / 2', slopeLimit);
    if (filter !== undefined && filter !== null) requireFunction(filter, 'filter');
    this.entity = entity;
    this.findCapsule();
    this.upright = rotationFromY(readDirection(new Vec3(), up ?? UNIT_Y, entity.scope.dimensions, 'up'));
    const queryOptions: QueryOptions<D> = { layers: requireMask(layers, 'layers'), filter, maxPortals: MAX_PORTALS };
    this.scout = new Scout(entity, queryOptions as QueryOptions<Dimensions>, up !== null);
    this.slide = new Slide(this.scout);
    this.slide.landing.stepHeight = requireSize(stepHeight, 'stepHeight');
    this.slide.snapDistance = requireSize(snapDistance, 'snapDistance');
    // A slope of exactly the limit is walkable, also after rounding to float32.
    this.slide.landing.levelEnough = up === null ? NO_GROUND : Math.cos(slopeLimit) - 1e-6;
  }

  /** Whether the latest move ended on ground that it can stand on. */
  get grounded(): boolean {
    return this.slide.grounded;
  }

  /** The normal of that ground, or `up` in the air. The next read overwrites it. */
  get groundNormal(): VectorIn<D> {
    const { shownNormal, slide } = this;
    shownNormal.rotated(slide.grounded ? slide.landing.groundNormal : UNIT_Y, this.upright);
    return shownNormal.publish(shownNormal) as VectorIn<D>;
  }

  /** How portals turned it in the latest move. Turn its velocity and camera by this. The next move overwrites it. */
  get turn(): RotationIn<D> {
    return showRotation(this.lastTurn, this.entity.scope.dimensions);
  }

  /**
   * Goes as much of a displacement as it can, first getting out of anything that it starts inside.
   * @returns the last link that it passed, or `null`
   */
  move(displacement: VectorIn<D>): Link<D> | null {
    const { entity, scout, slide } = this;
    const { landing } = slide;
    const { transit } = entity.scope.world;
    const capsule = this.findCapsule();
    const { offset } = capsule;
    readVector(wanted, displacement, entity.scope.dimensions, 'displacement').unrotated(wanted, this.upright);
    this.sendScout(capsule);
    if (this.wasDisplaced()) slide.feelGround();
    slide.run(wanted);
    transit.turn.clear();
    // One that turns back into another party's doorway is pushed clear of it.
    if (landing.stuck) scout.at.link = null;
    if (landing.stuck && findEscape(scout, push)) {
      this.take(push, offset);
      this.sendScout(capsule);
      slide.run(wanted);
    }
    let link: Link<D> | null = null;
    for (let i = 0; i < scout.at.strides; i++) link = this.take(scout.strides.at(i), offset) ?? link;
    this.lastTurn.copy(transit.turn);
    this.lastPosition.copy(entity.getPose(goal).position);
    this.lastScopeId = entity.home.id;
    // The next move is steered from upright again, so the ground turns with the portals.
    landing.groundNormal.rotated(landing.groundNormal, scout.at.turn).unrotated(landing.groundNormal, this.upright);
    if (slide.closedFace !== null) transit.noteBlocked(entity, slide.closedFace);
    return link;
  }

  /** Checks that the entity can walk, and finds the collider that does. */
  private findCapsule(): AnyCollider {
    const { entity } = this;
    entity.requireChangeable();
    if (entity.above !== null || entity.body === 'none')
      throw new RangeError(`entity ${entity.label} must be a root with a body to walk`);
    for (let i = 0; i < entity.ownColliders.length; i++) {
      const collider = entity.ownColliders.at(i);
      if (collider.shape.type === 'capsule' && collider.enabled && !collider.isTrigger) return collider;
    }
    throw new RangeError(`entity ${entity.label} must have a solid, enabled capsule collider of its own to walk`);
  }

  private wasDisplaced(): boolean {
    const { x, y, z } = push.difference(this.entity.getPose(goal).position, this.lastPosition);
    return x !== 0 || y !== 0 || z !== 0 || this.entity.home.id !== this.lastScopeId;
  }

  private sendScout({ shape, offset }: AnyCollider): void {
    const { entity, scout, upright } = this;
    const { at, halfAxis } = scout;
    const { radius, halfHeight } = shape as CapsuleShape;
    const { position, rotation } = goal.compose(entity.getPose(goal), offset);
    at.scope = entity.scope;
    at.center.copy(position);
    at.turn.copy(upright);
    at.strides = at.height = 0;
    scout.radius = radius;
    halfAxis.clear().y = halfHeight;
    halfAxis.rotated(halfAxis, rotation).unrotated(halfAxis, upright);
  }

  /** Moves the entity by one of the scout's strides. */
  private take(steered: Vec3, offset: Pose): Link<D> | null {
    const { entity } = this;
    const { transit } = entity.scope.world;
    stride.rotated(steered, this.upright).rotated(stride, transit.turn);
    if (entity.scope.dimensions === 2) stride.z = 0;
    entity.getPose(goal).position.sum(goal.position, stride);
    if (entity.live) return transit.travel(entity, goal, offset.position) as Link<D> | null;
    jump(entity, goal, entity.home);
    return null;
  }
}
