import { Form, type Model } from '../geometry/form.js';
import { Kind, type ShapeIn } from '../geometry/shapes.js';
import { requireBoolean, requireLayer, requireObject } from '../math/checks.js';
import {
  asPlain,
  type Dimensions,
  type PoseOptions,
  type RotationIn,
  readPose,
  readVector,
  showRotation,
  type VectorIn,
} from '../math/input.js';
import { IDENTITY, Pose } from '../math/pose.js';
import { Quat } from '../math/quat.js';
import { scratch } from '../math/scratch.js';
import { Vec3, type Vector } from '../math/vec3.js';
import type { Presence } from '../triggers/presence.js';
import type { Entity } from './entity.js';
import { countColliders, visitorOf } from './hierarchy.js';
import type { Rig } from './placement/rig.js';
import type { ScopeIndex } from './placement/scope-index.js';

/** How to make a collider. Its pose is local to its entity. */
export interface ColliderOptions<D extends Dimensions = 3> extends PoseOptions<D> {
  readonly shape: ShapeIn<D>;
  /** For a hull or a mesh: a factor per axis, of any sign. */
  readonly scale?: Vector;
  /** 0 to 31. By default, its entity's. */
  readonly layer?: number;
  /** Whether it is part of a trigger volume rather than solid. Default `false`. */
  readonly isTrigger?: boolean;
  /** Anything of the game's own. */
  readonly data?: unknown;
}

/** A collider of either dimension. */
export type AnyCollider = Collider<Dimensions>;

const trial = scratch(new Form());

/** A shape on an entity. Made by `entity.addCollider`. */
export class Collider<D extends Dimensions = 3> {
  /** Unique in its world. */
  readonly id: number;
  /** Whether it is part of a trigger volume rather than solid. */
  readonly isTrigger: boolean;
  /** Anything of the game's own. */
  data: unknown;

  /** @internal Its pose on its entity. */
  readonly offset: Pose;
  /** @internal Where queries find it: an index, its record there, and its rig if it moves. */
  index: ScopeIndex | null = null;
  /** @internal */
  record = 0;
  /** @internal */
  rig: Rig | null = null;
  /** @internal Whether it is waiting to be placed. */
  queued = false;
  /** @internal What trigger volumes know of it. */
  presence: Presence | null = null;
  /** @internal The latest overlap that reported it. */
  reportedIn = 0;
  /** @internal */
  readonly scale: Vec3 | null;
  /** @internal */
  ownLayer: number | null;

  private currentShape: ShapeIn<D>;
  private kind = Kind.Sphere;
  private model: Model | null = null;
  /** Its form's size and radius. An array holds doubles in a third of the memory that fields do. */
  private readonly sizes = [0.5, 0.5, 0.5, 0.5];
  private switchedOn = true;
  private removed = false;
  private place: number;

  /** @internal */
  constructor(
    /** The entity that it is on. */
    readonly entity: Entity<D>,
    options: ColliderOptions<D>,
  ) {
    const { shape, position, rotation, scale, layer, isTrigger = false, data } = requireObject(options, 'options');
    this.isTrigger = requireBoolean(isTrigger, 'isTrigger');
    this.data = data;
    this.ownLayer = layer === undefined ? null : requireLayer(layer);
    const centered = position === undefined && rotation === undefined;
    this.offset = centered ? IDENTITY : readPose(new Pose(), options, entity.home.dimensions);
    this.scale = scale === undefined ? null : readVector(new Vec3(), asPlain(scale), 3, 'scale');
    this.currentShape = this.takeShape(shape);
    const isScalable = shape.type === 'hull' || shape.type === 'mesh';
    if (!isScalable && scale !== undefined && (scale.x !== 1 || scale.y !== 1 || scale.z !== 1)) {
      throw new TypeError(`scale applies only to a hull or a mesh: change the sizes of the ${shape.type} instead`);
    }

    this.id = entity.scene.nextSerial();
    this.place = entity.ownColliders.length;
    entity.ownColliders.push(this);
    countColliders(entity, 1);
    this.reshaped(true);
  }

  /** Its shape, as it was given. */
  get shape(): ShapeIn<D> {
    return this.currentShape;
  }

  /** Its position, rotation and scale on its entity, in a new object. */
  get pose(): { position: VectorIn<D>; rotation: RotationIn<D>; scale: Vector } {
    const { x, y, z } = this.scale ?? { x: 1, y: 1, z: 1 };
    const position = new Vec3().publish(this.offset.position) as VectorIn<D>;
    const rotation = showRotation(new Quat().copy(this.offset.rotation), this.entity.scope.dimensions);
    return { position, rotation, scale: { x, y, z } };
  }

  /** Whether it or its entity has been destroyed. */
  get destroyed(): boolean {
    return this.removed || this.entity.gone;
  }

  /** Set to `false` to take it out of queries and trigger volumes. */
  get enabled(): boolean {
    return this.switchedOn;
  }

  set enabled(enabled: boolean) {
    this.requireChangeable();
    if (requireBoolean(enabled, 'enabled') === this.switchedOn) return;
    this.switchedOn = enabled;
    this.reshaped();
    this.entity.scene.finishChange();
  }

  /** 0 to 31. Until it is given one, it follows its entity's. */
  get layer(): number {
    return this.ownLayer ?? this.entity.layer;
  }

  set layer(layer: number) {
    this.requireChangeable();
    const changes = requireLayer(layer) !== this.layer;
    this.ownLayer = layer;
    if (changes) this.entity.scene.placement.replace(this);
    this.entity.scene.observers.entityChanged(this.entity);
  }

  /** Who enters a volume when this does: the nearest rigid body at or above it, else the nearest character, else its entity. */
  get visitor(): Entity<D> {
    return visitorOf(this.entity) as Entity<D>;
  }

  /** Swaps its shape. A hull or mesh keeps the collider's scale. */
  setShape(shape: ShapeIn<D>): void {
    this.requireChangeable();
    this.currentShape = this.takeShape(shape);
    this.reshaped();
  }

  /** Removes it. A second call does nothing. */
  destroy(): void {
    if (this.destroyed) return;
    const { entity } = this;
    entity.requireChangeable();
    this.removed = true;
    entity.ownColliders.removeAt(this.place).place = this.place;
    countColliders(entity, -1);
    this.reshaped();
    entity.scene.finishChange();
  }

  /** @internal Whether queries and volumes should see it. */
  get live(): boolean {
    return this.switchedOn && !this.removed && this.entity.live;
  }

  /** @internal */
  readForm(form: Form): Form {
    const { sizes } = this;
    form.kind = this.kind;
    form.model = this.model;
    form.size.x = sizes[0];
    form.size.y = sizes[1];
    form.size.z = sizes[2];
    form.radius = sizes[3];
    return form;
  }

  /** @internal Takes `pose` from its entity's pose to its own, and returns it. */
  offsetFrom(pose: Pose): Pose {
    return this.offset === IDENTITY ? pose : pose.compose(pose, this.offset);
  }

  /** @internal Writes its pose in its scope. */
  getWorldPose(out: Pose): Pose {
    return this.offsetFrom(this.entity.getWorldPose(out));
  }

  /** @internal */
  changed(isNew = false): void {
    const { scene, home } = this.entity;
    home.changes++;
    scene.placement.replace(this);
    scene.hooks.colliderChanged(this, isNew);
    scene.observers.entityChanged(this.entity);
  }

  private reshaped(isNew = false): void {
    this.entity.center = null;
    this.changed(isNew);
  }

  /** Checks a shape and keeps its numbers, so that users' objects of many kinds are read only once. */
  private takeShape(shape: ShapeIn<D>): ShapeIn<D> {
    if (this.isTrigger && shape?.type === 'mesh') {
      throw new TypeError('shape of a trigger cannot be a mesh, which has no inside: use a hull');
    }
    const { kind, size, radius, model } = trial.read(shape, this.scale, this.entity.home.dimensions);
    const { sizes } = this;
    this.kind = kind;
    this.model = model;
    sizes[0] = size.x;
    sizes[1] = size.y;
    sizes[2] = size.z;
    sizes[3] = radius;
    return shape;
  }

  private requireChangeable(): void {
    if (this.destroyed) throw new RangeError(`collider of entity ${this.entity.label} has been destroyed`);
    this.entity.requireChangeable();
  }
}
