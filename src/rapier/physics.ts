import type * as RAPIER from '@dimforge/rapier3d-compat';
import { invalid } from '../math/checks.js';
import type { Collider } from '../scene/collider.js';
import { type Entity, requireEntity } from '../scene/entity.js';
import { requireScope } from '../scene/require-scope.js';
import type { Scope } from '../scene/scope.js';
import { World } from '../world.js';
import type { DynamicBody } from './dynamic-body.js';
import { isSimulated, Mirrors } from './mirrors.js';
import { type PhysicsOptions, type RapierModule, readSetup } from './options.js';
import type { Stage } from './stage.js';

/**
 * Rigid-body dynamics for a world: one Rapier world per 3D scope, kept in step with it. Rapier moves each root with a
 * `'rigid'` body, through portals too, and everything else with a solid collider is an obstacle.
 * @example
 * const physics = new RapierPhysics(world, RAPIER);
 * physics.body(crate).setVelocity({ x: 0, y: 2, z: 8 });
 * physics.step();
 * world.step();
 */
export class RapierPhysics {
  private readonly mirrors: Mirrors;
  private stopObserving: (() => void) | null;

  constructor(
    /** The world whose bodies it moves. */
    readonly world: World,
    rapier: RapierModule,
    options: PhysicsOptions = {},
  ) {
    if (!(world instanceof World)) throw invalid('world', 'a World', world);
    this.mirrors = new Mirrors(world.scene, readSetup(rapier, options));
    this.stopObserving = world.scene.observers.add(this.mirrors);
    for (const scope of world.scopes) this.mirrors.layoutChanged(scope);
  }

  /** The handle on an entity with a `'rigid'` body. It is always the same object. */
  body(entity: Entity): DynamicBody {
    this.requireLive();
    requireEntity(entity, this.world.scene, 'entity').requireChangeable();
    if (entity.body !== 'rigid' || entity.home.dimensions !== 3) {
      throw new TypeError(`entity ${entity.label} must have a 'rigid' body and be in a 3D scope`);
    }
    return this.mirrors.bodyOf(entity);
  }

  /** A scope's Rapier world, for its gravity, joints and solver. Do not step or free it. */
  worldOf(scope: Scope): RAPIER.World {
    return this.stageOf(scope).world;
  }

  /** The events of a scope's latest step, for the colliders that `describeCollider` switched them on for. */
  eventsOf(scope: Scope): RAPIER.EventQueue {
    return this.stageOf(scope).events;
  }

  /** The collider that one of Rapier's stands for, or `null` for a closed face and for one that is not ours. */
  colliderOf(scope: Scope, handle: RAPIER.ColliderHandle): Collider | null {
    return this.stageOf(scope).parts.get(handle)?.source ?? null;
  }

  /** Simulates one tick and moves the entities. Call it once a tick, after the game's moves and before `world.step()`. */
  step(): void {
    const { mirrors } = this;
    const { stages, moves } = mirrors;
    this.requireLive();
    this.world.scene.requireWritable();
    moves.followAll();
    mirrors.update();
    mirrors.joints.prepare();
    for (let i = 0; i < stages.length; i++) stages.at(i).step(mirrors.facesChanged);
    mirrors.facesChanged = false;

    // One body's failure must not leave the others behind Rapier.
    let failure: unknown;
    for (let i = 0; i < stages.length; i++) {
      const { bodies } = stages.at(i);
      for (let j = 0; j < bodies.length; j++) {
        try {
          bodies.at(j).pull();
        } catch (error) {
          failure ??= error;
        }
      }
    }
    moves.skipAll();
    if (failure !== undefined) throw failure;
  }

  /** Frees the Rapier worlds and leaves the entities where they are. A second call does nothing. */
  destroy(): void {
    this.stopObserving?.();
    this.stopObserving = null;
    this.mirrors.dispose();
  }

  private stageOf(scope: Scope): Stage {
    const { id } = requireScope(scope, this.world.scene, 'scope');
    this.requireLive();
    if (!isSimulated(scope)) throw new RangeError(`scope "${id}" has no Rapier world: it is 2D, or another process's`);
    this.mirrors.update();
    return this.mirrors.stageOf(scope);
  }

  private requireLive(): void {
    if (this.stopObserving === null) throw new RangeError('physics has been destroyed');
  }
}
