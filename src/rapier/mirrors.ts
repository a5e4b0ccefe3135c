// Keeps a Rapier body for each entity that needs one. Changes are only noted as they happen, and applied in `update`.

import { List } from '../math/list.js';
import type { Collider } from '../scene/collider.js';
import type { AnyEntity, Entity } from '../scene/entity.js';
import { rootOf, visitorOf } from '../scene/hierarchy.js';
import type { LayoutPart, SceneObserver } from '../scene/observer.js';
import type { Scene } from '../scene/scene.js';
import { type AnyScope, Scope } from '../scene/scope.js';
import { DynamicBody } from './dynamic-body.js';
import { DynamicMirror } from './dynamic-mirror.js';
import { Joints } from './joints/joints.js';
import { Mirror } from './mirror.js';
import { Moves } from './moves.js';
import type { Setup } from './options.js';
import { readSettings } from './settings.js';
import { type Scenery, Stage } from './stage.js';

export const isSimulated = (scope: AnyScope): scope is Scope =>
  scope.dimensions === 3 && !scope.remote && !scope.destroyed;

export class Mirrors implements SceneObserver {
  readonly byEntity = new Map<AnyEntity, Mirror>();
  readonly bodies = new WeakMap<AnyEntity, DynamicBody>();
  readonly stages = new List<Stage>();
  readonly moves: Moves;
  readonly joints: Joints;
  readonly scenery: Scenery;
  /** Whether any face has changed since the last step. */
  facesChanged = false;
  private readonly stagesByScope = new Map<AnyScope, Stage>();
  private readonly changed = new Set<AnyEntity>();
  private readonly changedScopes = new Set<AnyScope>();
  /** The dynamic root that has each entity's colliders, to be told when they go elsewhere. */
  private readonly carriers = new WeakMap<AnyEntity, AnyEntity>();
  private updating = false;

  constructor(
    scene: Scene,
    private readonly setup: Setup,
  ) {
    this.moves = new Moves(scene, this);
    this.joints = new Joints(setup.rapier, this.byEntity);
    const includes = ({ visitor }: Collider): boolean =>
      visitor.body === 'none' || this.bodies.get(visitor)?.settings.kinematic === true;
    this.scenery = { version: 0, includes, query: { layers: setup.layers, maxPortals: 0, filter: includes } };
  }

  entityChanged(entity: AnyEntity): void {
    if (entity.home.dimensions === 3) this.changed.add(entity);
  }

  entityLeft(entity: AnyEntity): void {
    this.entityChanged(entity);
  }

  layoutChanged(part: LayoutPart): void {
    this.facesChanged = true;
    if (part instanceof Scope) this.changedScopes.add(part);
  }

  stepEnding(): void {
    this.moves.followAll();
    this.joints.follow();
  }

  packing(entity: AnyEntity): void {
    this.joints.pack(entity);
    const body = this.bodies.get(entity);
    if (body === undefined) return;
    this.moves.follow(entity);
    body.unpack();
    body.pack();
  }

  noteSubtree(entity: AnyEntity): void {
    this.entityChanged(entity);
    for (const child of entity.children) this.noteSubtree(child);
  }

  bodyOf(entity: Entity): DynamicBody {
    const known = this.bodies.get(entity);
    if (known !== undefined) return known;
    const body = new DynamicBody(entity, this);
    // Moves from before it had a velocity must not turn that.
    this.moves.skip(body);
    if (!body.unpack()) {
      const ofLevel = entity.baggage?.kinematic === true ? { kinematic: true } : {};
      body.settings = { ...ofLevel, ...readSettings(this.setup.bodySettings(entity) ?? {}) };
    }
    this.bodies.set(entity, body);
    return body;
  }

  stageOf(scope: Scope): Stage {
    let stage = this.stagesByScope.get(scope);
    if (stage === undefined) {
      stage = new Stage(scope, this.setup, this.scenery);
      this.stagesByScope.set(scope, stage);
      this.stages.push(stage);
      this.joints.watch(stage);
    }
    return stage;
  }

  /** Applies what has happened to one body, without looking at everything else that moved. */
  catchUpOn(body: DynamicBody): void {
    this.moves.follow(body.entity);
    this.update();
  }

  /** Applies the changes noted. If the game's callback throws, that change and the rest wait for the next call. */
  update(): void {
    if (this.updating || this.changed.size + this.changedScopes.size === 0) return;
    this.updating = true;
    this.scenery.version++;
    try {
      for (const scope of this.changedScopes) for (const root of scope.roots.toArray()) this.noteSubtree(root);
      for (const entity of this.changed) {
        this.refresh(entity as Entity);
        this.changed.delete(entity);
      }
      for (const scope of this.changedScopes) if (!isSimulated(scope)) this.dropStage(scope);
      this.changedScopes.clear();
    } finally {
      this.updating = false;
      this.joints.refresh();
    }
  }

  dispose(): void {
    this.joints.dispose();
    for (const mirror of this.byEntity.values()) if (mirror instanceof DynamicMirror) mirror.body.leave();
    for (const scope of this.stagesByScope.keys()) this.dropStage(scope);
    for (const held of [this.byEntity, this.changed, this.changedScopes]) held.clear();
    this.updating = true;
  }

  private dropStage(scope: AnyScope): void {
    const stage = this.stagesByScope.get(scope);
    if (stage === undefined) return;
    this.stagesByScope.delete(scope);
    this.stages.removeAt(this.stages.indexOf(stage));
    stage.free();
  }

  private isDynamic(root: AnyEntity): boolean {
    return root.body === 'rigid' && !root.ghost && this.bodyOf(root as Entity).settings.kinematic !== true;
  }

  private gather(entity: Entity, withSubtree: boolean, colliders: Set<Collider>): void {
    for (const collider of entity.colliders) {
      if (collider.live && !collider.isTrigger && this.setup.layers & (1 << collider.layer)) colliders.add(collider);
    }
    if (!withSubtree) return;
    for (const child of entity.children) {
      this.carriers.set(child, rootOf(entity));
      this.gather(child, true, colliders);
    }
  }

  private refresh(entity: Entity): void {
    const carrier = this.carriers.get(entity);
    if (carrier !== undefined) this.changed.add(carrier);
    this.carriers.delete(entity);
    this.moves.follow(entity);

    const root = rootOf(entity);
    const isPresent = !entity.gone && isSimulated(entity.home);
    const isDynamic = isPresent && this.isDynamic(root);
    if (isDynamic && root !== entity) this.changed.add(root);
    if (isPresent) {
      this.bodies.get(entity)?.unpack();
      this.joints.unpack(entity);
    }
    const colliders = new Set<Collider>();
    const needsOwn = isPresent && entity.live && (!isDynamic || root === entity);
    if (needsOwn) this.gather(entity, isDynamic, colliders);
    const isWanted = needsOwn && (isDynamic || colliders.size > 0);

    let mirror = this.byEntity.get(entity);
    if (mirror && (!isWanted || mirror.stage.scope !== entity.home || mirror instanceof DynamicMirror !== isDynamic)) {
      mirror.dispose();
      this.byEntity.delete(entity);
      mirror = undefined;
    }
    if (!isWanted) return;
    const stage = this.stageOf(entity.scope);
    mirror ??= isDynamic
      ? new DynamicMirror(this.bodyOf(entity), stage)
      : new Mirror(entity, stage, this.setup.rapier.RigidBodyDesc.fixed());
    this.byEntity.set(entity, mirror);
    const visitor = visitorOf(entity) as Entity;
    mirror.setColliders(colliders, visitor.body === 'rigid' && !visitor.ghost ? this.bodyOf(visitor).settings : {});
  }
}
