import type { RigidBody } from '@dimforge/rapier3d-compat';
import { readVector } from '../math/input.js';
import type { Quat } from '../math/quat.js';
import { Vec3, type Vector } from '../math/vec3.js';
import type { Entity } from '../scene/entity.js';
import { BodyAdjustments, type PlainAdjustments } from './body-adjustments.js';
import type { DynamicMirror } from './dynamic-mirror.js';
import type { Mirrors } from './mirrors.js';
import { Momentum, type PlainMomentum } from './momentum.js';
import { applySettings, type BodySettings, readSettings, settingsOf } from './settings.js';

interface Baggage {
  readonly settings: BodySettings;
  readonly momentum: PlainMomentum;
  readonly adjustments?: PlainAdjustments;
}

const vector = new Vec3();
const place = new Vec3();

/**
 * The game's handle on an entity with a `'rigid'` body. Unlike Rapier's own, it stays the same through portals and
 * while the entity is switched off or carried. Vectors are in the entity's scope. Made by `physics.body`.
 */
export class DynamicBody {
  /** @internal Its place in a Rapier world, while it is simulated. */
  mirror: DynamicMirror | null = null;
  /** @internal */
  settings: BodySettings = {};
  /** @internal */
  readonly adjustments: BodyAdjustments;
  /** @internal The pose log's mark up to which its moves have been followed, and that mark's tick. */
  seenMark = 0;
  /** @internal */
  seenTick = -1;
  /** Up to date only while it has no mirror. */
  private readonly momentum = new Momentum();
  private baggage: unknown;

  /** @internal */
  constructor(
    /** The entity that it moves. */
    readonly entity: Entity,
    private readonly mirrors: Mirrors,
  ) {
    this.adjustments = new BodyAdjustments(entity);
  }

  /**
   * Rapier's body, or `null` while the entity is switched off, kinematic, carried or gone. It is another object after
   * any of those and in each scope, so ask again rather than keep it. Its joints and what was set on it carry over.
   */
  get rigidBody(): RigidBody | null {
    this.mirrors.catchUpOn(this);
    // The caller may be about to change its speed.
    this.mirror?.surroundings.doubt();
    return this.mirror?.rigidBody ?? null;
  }

  /** Metres a second, in an object that the next read overwrites. */
  get velocity(): Vector {
    this.rigidBody?.linvel(this.momentum.linear);
    return this.momentum.linear;
  }

  /** Radians a second about each axis, in an object that the next read overwrites. */
  get angularVelocity(): Vector {
    this.rigidBody?.angvel(this.momentum.angular);
    return this.momentum.angular;
  }

  /** Sets its velocity. If it is not simulated now, it will start with that. */
  setVelocity(velocity: Vector): void {
    const body = this.changeable();
    this.momentum.linear.copy(readVector(vector, velocity, 3, 'velocity'));
    body?.setLinvel(vector, true);
  }

  /** Sets its spin. If it is not simulated now, it will start with that. */
  setAngularVelocity(angularVelocity: Vector): void {
    const body = this.changeable();
    this.momentum.angular.copy(readVector(vector, angularVelocity, 3, 'angularVelocity'));
    body?.setAngvel(vector, true);
  }

  /** Pushes it, in newton-seconds, at a point or else at its centre of mass. It does nothing unless it is simulated. */
  applyImpulse(impulse: Vector, point?: Vector): void {
    const body = this.changeable();
    readVector(vector, impulse, 3, 'impulse');
    if (point !== undefined) readVector(place, point, 3, 'point');
    if (point === undefined) body?.applyImpulse(vector, true);
    else body?.applyImpulseAtPoint(vector, place, true);
  }

  /**
   * Changes the settings that are given, and keeps the others.
   * @example physics.body(crate).configure({ mass: 20, restitution: 0.2 })
   */
  configure(settings: BodySettings): this {
    const body = this.changeable();
    const changes = readSettings(settings);
    this.settings = { ...this.settings, ...changes };
    this.adjustments.overrule(changes);
    if (body !== null) applySettings(body, changes);
    body?.wakeUp();
    this.mirrors.noteSubtree(this.entity);
    return this;
  }

  /** @internal Hands its state to a new Rapier body. */
  enter(mirror: DynamicMirror): void {
    this.mirror = mirror;
    applySettings(mirror.rigidBody, this.settings);
    this.adjustments.ofBody.attach(mirror.rigidBody);
    this.momentum.writeTo(mirror.rigidBody);
  }

  /** @internal Takes its state back from a Rapier body that is about to go. */
  leave(): void {
    this.save();
    this.mirror = null;
  }

  /** @internal */
  turn(turn: Quat): void {
    const body = this.mirror?.rigidBody;
    if (body !== undefined) this.momentum.readFrom(body);
    this.momentum.turn(turn);
    if (body !== undefined) this.momentum.writeTo(body);
  }

  /** @internal */
  pack(): void {
    this.save();
    this.baggage = {
      settings: this.settings,
      momentum: this.momentum.toPlain(),
      adjustments: this.adjustments.toPlain(),
    } satisfies Baggage;
    this.entity.baggage = { ...this.entity.baggage, rapier: this.baggage };
  }

  /** @internal Takes on the state that came with the entity, and returns whether there was any that it had not seen. */
  unpack(): boolean {
    const baggage = this.entity.baggage?.rapier as Baggage | undefined;
    if (baggage === undefined || baggage === this.baggage) return false;
    this.baggage = baggage;
    this.settings = readSettings(baggage.settings);
    this.momentum.readPlain(baggage.momentum);
    this.adjustments.readPlain(baggage.adjustments);
    if (this.mirror !== null) this.enter(this.mirror);
    return true;
  }

  private save(): void {
    if (this.mirror === null) return;
    this.momentum.readFrom(this.mirror.rigidBody);
    this.settings = { ...this.settings, ...settingsOf(this.mirror.rigidBody) };
  }

  private changeable(): RigidBody | null {
    this.entity.requireChangeable();
    return this.rigidBody;
  }
}
