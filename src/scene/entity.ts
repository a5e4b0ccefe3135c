import { Way } from '../history/path.js';
import { NEVER } from '../history/pose-log.js';
import { newStance, Stance } from '../history/stance.js';
import type { Timeline } from '../history/timeline.js';
import { invalid, requireBoolean, requireChoice, requireLayer, requireObject, requireString } from '../math/checks.js';
import {
  type Angle,
  type Dimensions,
  holdRotation,
  type PoseOptions,
  type RotationIn,
  readPose,
  readRotation,
  readVector,
  showRotation,
  type VectorIn,
} from '../math/input.js';
import { List } from '../math/list.js';
import { IDENTITY, Pose } from '../math/pose.js';
import { Quat, type Rotation } from '../math/quat.js';
import { Vec3 } from '../math/vec3.js';
import type { Link } from '../portals/link.js';
import type { Itinerary } from '../triggers/itinerary.js';
import type { Zone } from '../triggers/zone.js';
import { type AnyCollider, Collider, type ColliderOptions } from './collider.js';
import { attach, detach, NO_CHILDREN, refreshSubtree, reparent, requireRoomBelow } from './hierarchy.js';
import { jump, shift } from './motion.js';
import { type Party, readParty } from './party.js';
import type { Rig } from './placement/rig.js';
import { requireScope } from './require-scope.js';
import type { PoseMemo, Scene } from './scene.js';
import type { AnyScope, Scope } from './scope.js';

/** What an entity is to portals and trigger volumes. Only a root with a body crosses portals. */
export type Body = 'none' | 'rigid' | 'character';

export const BODIES: readonly Body[] = ['none', 'rigid', 'character'];

/** How to make an entity. Its pose is local to its parent. */
export interface EntityOptions<D extends Dimensions = 3> extends PoseOptions<D> {
  /** For `scope.find`. It need not be unique. */
  readonly name?: string;
  /** An entity of the same scope. */
  readonly parent?: Entity<D> | null;
  /** Default `'none'`. */
  readonly body?: Body;
  /** For trigger volumes' `requiredTag`. */
  readonly tag?: string;
  /** 0 (the default) to 31. */
  readonly layer?: number;
  /** By default, that of the nearest ancestor that has one. */
  readonly party?: Party | null;
  /** Anything of the game's own. Clients never see it. */
  readonly data?: unknown;
  /** Plain data that clients may see. */
  readonly replicated?: unknown;
}

/** An entity of either dimension. */
export type AnyEntity = Entity<Dimensions>;

const NO_ZONES: readonly Zone[] = [];

const goal = new Pose();
const shown = new Pose();

/** What an entity's pose getters return. Each is made when it is first read. */
interface Views {
  position: Vec3 | null;
  rotation: Quat | null;
  worldPosition: Vec3 | null;
  worldRotation: Quat | null;
}

/**
 * A node in a scope's hierarchy. Made by `scope.createEntity`. Its pose getters each return one object that the
 * next read overwrites, so that reading makes no garbage: copy a value to keep it.
 */
export class Entity<D extends Dimensions = 3> {
  // What a move reads comes first, so that it shares cache lines. That is why `scene` and `home` have placeholders.
  /** @internal */
  readonly stance = newStance();
  /** @internal */
  readonly scene: Scene = null as never;
  /** @internal */
  home: AnyScope = null as never;
  /** @internal */
  above: AnyEntity | null = null;
  /** @internal Whether it and all its ancestors are active. */
  live = true;
  /** @internal */
  gone = false;
  /** @internal */
  isGhost = false;
  /** @internal The rig that holds all its colliders and those below, if one does. */
  rig: Rig | null = null;
  /** @internal Where its ball is in that rig, if it is a child of the anchor with just one part. Else 0. */
  ball = 0;
  /** @internal */
  movedAt = NEVER;
  /** @internal */
  firstMovedAt = NEVER;
  /** @internal */
  column = -1;
  /** @internal */
  waypoints = 0;
  /** @internal */
  lastWaypoint = 0;
  /** @internal The scope that it was in before each jump or portal of that step. */
  route: List<AnyScope> | null = null;
  /** @internal Only an entity that has changed parent has this. */
  parents: Timeline<AnyEntity | null> | null = null;
  /** @internal The version of the world's leeways that its own was measured in. */
  leewayVersion = -1;
  /** @internal Whether the moves of volumes use that up too. */
  isWary = false;
  /** @internal Whether it has ever had a body or a trigger volume below it. Limbs have neither. */
  carriesActors = false;
  /** @internal Those of its trigger volumes, oldest first. */
  zones = NO_ZONES;
  /** @internal The point whose path counts at portals, if that has been worked out since its colliders changed. */
  center: Vec3 | null = null;
  /** @internal That point as of its latest move, if that was a `moveTo`. */
  lastCenter: Vec3 | null = null;
  /** @internal The box in which it last looked for portals. */
  clearing: number[] | null = null;
  /** @internal */
  memo: PoseMemo | null = null;
  /** @internal */
  below = NO_CHILDREN;
  /** @internal */
  readonly ownColliders = new List<AnyCollider>();
  /** @internal How many colliders it and its descendants have. */
  colliderCount = 0;
  /** @internal Its place among its siblings. */
  place = 0;
  /** @internal The volumes that it is a visitor of. */
  itinerary: Itinerary | null = null;
  /** @internal */
  activatedAt: number;
  /** @internal The clock's `eventTick` then, which also tells a life that a step's handlers began from the one before. */
  wokenAt: number;
  /** @internal Whether it was destroyed by being handed over. */
  departed = false;
  /** @internal Plain data that goes with it to another process, under a key for each part of the library that has any. */
  baggage: Record<string, unknown> | null = null;

  /** Unique in its world. */
  readonly id: number;
  /** The name that it was given, or `''`. */
  readonly name: string;
  /** What it is to portals and trigger volumes. */
  readonly body: Body;
  /** Anything of the game's own. Clients never see it. */
  data: unknown;
  /** @internal */
  ownParty: Party | null;

  private switchedOn = true;
  private ownLayer: number;
  private ownTag: string;
  private ownReplicated: unknown;
  private views: Views | null = null;

  /** @internal */
  constructor(scope: Scope<D>, options: EntityOptions<D>) {
    const {
      name = '',
      parent = null,
      body = 'none',
      tag = '',
      layer = 0,
      party,
      data,
      replicated,
    } = requireObject(options, 'options');
    this.scene = scope.scene;
    this.home = scope;
    this.name = requireString(name, 'name');
    this.body = requireChoice(body, BODIES, 'body');
    this.ownTag = requireString(tag, 'tag');
    this.data = data;
    this.ownReplicated = replicated;
    this.ownLayer = requireLayer(layer);
    this.ownParty = readParty(party, 'party');
    readPose(goal.copy(IDENTITY), options, scope.dimensions).store(this.stance, 0);
    if (parent !== null) this.requireParent(parent);

    const { scene } = this;
    this.id = scene.nextSerial();
    this.activatedAt = scene.clock.tick;
    this.wokenAt = scene.clock.eventTick;
    this.live = parent === null || parent.live;
    attach(this, parent);
    scope.population++;
    scene.names.add(this);
    scene.observers.entityChanged(this);
  }

  /** The scope that it is in. */
  get scope(): Scope<D> {
    return this.home as Scope<D>;
  }

  /** Its parent, or `null` for a root. */
  get parent(): Entity<D> | null {
    return this.above as Entity<D> | null;
  }

  /** Its children, in a new array. */
  get children(): Entity<D>[] {
    return this.below.toArray() as Entity<D>[];
  }

  /** Its own colliders, in a new array. */
  get colliders(): Collider<D>[] {
    return this.ownColliders.toArray() as Collider<D>[];
  }

  /** Whether it, an ancestor or its scope has been destroyed. */
  get destroyed(): boolean {
    return this.gone;
  }

  /** Whether it is a read-only copy of an entity that another process owns. */
  get ghost(): boolean {
    return this.isGhost;
  }

  /** Whether it was destroyed here because it went on to another worker, where it has the same `id`. */
  get handedOver(): boolean {
    return this.departed;
  }

  /** The tick at which it was made or last switched on. It tells a pooled entity's lives apart. */
  get activeSince(): number {
    return this.activatedAt;
  }

  /** The value of `world.tick` when it last moved within its parent, or a negative number if it never has. */
  get lastMoved(): number {
    return this.movedAt;
  }

  /** Its position in its parent's space. */
  get position(): VectorIn<D> {
    const views = this.getViews();
    views.position ??= new Vec3();
    return views.position.publish(this.getPose(shown).position) as VectorIn<D>;
  }

  /** Its rotation in its parent's space. */
  get rotation(): RotationIn<D> {
    const views = this.getViews();
    views.rotation ??= new Quat();
    return showRotation(views.rotation.copy(this.getPose(shown).rotation), this.scope.dimensions);
  }

  /** Its position in its scope. */
  get worldPosition(): VectorIn<D> {
    const views = this.getViews();
    views.worldPosition ??= new Vec3();
    return views.worldPosition.publish(this.getWorldPose(shown).position) as VectorIn<D>;
  }

  /** Its rotation in its scope. */
  get worldRotation(): RotationIn<D> {
    const views = this.getViews();
    views.worldRotation ??= new Quat();
    return showRotation(views.worldRotation.copy(this.getWorldPose(shown).rotation), this.scope.dimensions);
  }

  private getViews(): Views {
    this.views ??= { position: null, rotation: null, worldPosition: null, worldRotation: null };
    return this.views;
  }

  /** @internal Writes its pose in its parent's space. */
  getPose(out: Pose): Pose {
    return out.load(this.stance, 0);
  }

  /** @internal Writes its pose in its scope. */
  getWorldPose(out: Pose): Pose {
    return this.scene.worldPose(out, this, this.scene.clock.present);
  }

  /** @internal */
  get travel(): number {
    return this.stance[Stance.Travel];
  }

  /** Its own party, or else that of the nearest ancestor that has one. */
  get party(): Party | null {
    return this.ownParty ?? this.above?.party ?? null;
  }

  set party(party: Party | null) {
    this.requireOwned();
    this.ownParty = readParty(party, 'party');
    this.scene.observers.entityChanged(this);
  }

  /** For trigger volumes' `requiredTag`. */
  get tag(): string {
    return this.ownTag;
  }

  set tag(tag: string) {
    this.requireOwned();
    this.ownTag = requireString(tag, 'tag');
    this.scene.observers.entityChanged(this);
  }

  /** Plain data that clients may see. Changes inside it are sent too. */
  get replicated(): unknown {
    return this.ownReplicated;
  }

  set replicated(replicated: unknown) {
    this.requireOwned();
    this.ownReplicated = replicated;
    this.scene.observers.entityChanged(this);
  }

  /** 0 to 31. Its colliders have this layer unless they have their own. */
  get layer(): number {
    return this.ownLayer;
  }

  set layer(layer: number) {
    this.requireChangeable();
    if (requireLayer(layer) === this.ownLayer) return;
    this.ownLayer = layer;
    this.scene.observers.entityChanged(this);
    for (let i = 0; i < this.ownColliders.length; i++) this.scene.placement.replace(this.ownColliders.at(i));
  }

  /** Set to `false` to switch it off, with everything below it. */
  get active(): boolean {
    return this.switchedOn;
  }

  set active(active: boolean) {
    this.requireChangeable();
    if (requireBoolean(active, 'active') === this.switchedOn) return;
    this.switchedOn = active;
    if (active) this.activatedAt = this.scene.clock.tick;
    refreshSubtree(this);
    this.scene.finishChange();
  }

  /**
   * Gives it a collider.
   * @example guard.addCollider({ shape: { type: 'capsule', radius: 0.4, halfHeight: 0.5 } })
   */
  addCollider(options: ColliderOptions<D>): Collider<D> {
    this.requireChangeable();
    return new Collider(this, options);
  }

  /**
   * Travels to a pose in its parent's space. Portals, triggers and history see the path.
   * @returns the last link that it passed, or `null`
   */
  moveTo(position: VectorIn<D>, rotation?: RotationIn<D>): Link<D> | null {
    return this.travelTo(position, rotation === undefined ? null : holdRotation(rotation)) as Link<D> | null;
  }

  /** Jumps to a pose in its parent's space, or, for a root, in another scope. Nothing sees a path. */
  teleport(position: VectorIn<D>, rotation?: RotationIn<D>, scope?: Scope<D>): void {
    this.jumpTo(position, rotation === undefined ? null : holdRotation(rotation), scope ?? this.home);
  }

  /** Moves it below another entity of its scope, or to the top with `null`, and keeps its pose in the scope. */
  setParent(parent: Entity<D> | null): void {
    this.requireChangeable();
    if (parent === this.above) return;
    if (parent !== null) this.requireParent(parent);
    reparent(this, parent);
    this.scene.finishChange();
  }

  /** Removes it and everything below it. A second call does nothing. */
  destroy(): void {
    if (this.gone) return;
    this.requireChangeable();
    this.remove();
    this.scene.finishChange();
  }

  /** @internal Destroys it and leaves the calls that this causes waiting. It keeps its parent, for the past's sake. */
  remove(): void {
    detach(this);
    this.gone = true;
    refreshSubtree(this);
  }

  /** @internal */
  parentAt(tick: number): AnyEntity | null {
    return this.parents === null ? this.above : this.parents.at(tick);
  }

  /** @internal */
  requireChangeable(): void {
    if (this.gone || this.isGhost) this.requireLiveAndOwned();
    this.scene.requireWritable();
  }

  private requireLiveAndOwned(): void {
    if (this.gone)
      throw new RangeError(
        `entity ${this.label} has been ${this.departed ? 'handed over to another worker' : 'destroyed'}`,
      );
    this.requireOwned();
  }

  /** @internal */
  requireOwned(): void {
    if (this.isGhost && !this.scene.mirroring)
      throw new RangeError(`entity ${this.label} is a read-only ghost: another process owns it`);
  }

  /** @internal How error messages name it. */
  get label(): string {
    return this.name === '' ? `#${this.id}` : `"${this.name}"`;
  }

  private readGoal(position: VectorIn<Dimensions>, rotation: Rotation | Angle | null): Pose {
    const { dimensions } = this.home;
    this.requireChangeable();
    if (rotation === null) this.getPose(goal);
    readVector(goal.position, position, dimensions, 'position');
    if (rotation !== null) readRotation(goal.rotation, rotation, dimensions, 'rotation');
    return goal;
  }

  private travelTo(position: VectorIn<Dimensions>, rotation: Rotation | Angle | null): Link<Dimensions> | null {
    const pose = this.readGoal(position, rotation);
    if (!this.live) jump(this, pose, this.home);
    else if (this.above !== null || this.home.index.faces.size === 0 || this.body === 'none')
      shift(this, pose, Way.Travel, null);
    else return this.scene.hooks.travel(this, pose);
    return null;
  }

  private jumpTo(position: VectorIn<Dimensions>, rotation: Rotation | Angle | null, scope: AnyScope): void {
    const pose = this.readGoal(position, rotation);
    if (scope !== this.home) {
      if (requireScope(scope, this.scene, 'scope').dimensions !== this.home.dimensions) {
        throw new TypeError(
          `scope "${scope.id}" is ${scope.dimensions}D, but entity ${this.label} is ${this.home.dimensions}D`,
        );
      }
      if (this.above !== null)
        throw new RangeError(`scope can change only for a root, but entity ${this.label} has a parent`);
    }
    jump(this, pose, scope);
  }

  private requireParent(parent: AnyEntity): void {
    requireEntity(parent, this.scene, 'parent');
    if (parent.gone) throw new RangeError(`parent ${parent.label} has been destroyed`);
    parent.requireOwned();
    if (parent.home !== this.home) throw new RangeError(`parent ${parent.label} is not in scope "${this.home.id}"`);
    requireRoomBelow(parent, this);
  }
}

/** Checks that an argument is an entity of this world, destroyed or not. */
export function requireEntity(entity: AnyEntity, scene: Scene, name: string): AnyEntity {
  if (!(entity instanceof Entity)) throw invalid(name, 'an Entity', entity);
  if (entity.scene !== scene) throw new RangeError(`${name} ${entity.label} belongs to another world`);
  return entity;
}
