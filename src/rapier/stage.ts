import type * as RAPIER from '@dimforge/rapier3d-compat';
import { List } from '../math/list.js';
import type { Pose } from '../math/pose.js';
import type { Face } from '../portals/face.js';
import type { QueryOptions } from '../queries/criteria.js';
import type { Collider } from '../scene/collider.js';
import type { Scope } from '../scene/scope.js';
import { accepts } from './contacts.js';
import type { DynamicMirror } from './dynamic-mirror.js';
import { Barrier, Doorway, Gate } from './gate.js';
import type { Mirror } from './mirror.js';
import type { Setup } from './options.js';

/** A gate is kept for this many steps after its last body left. */
const IDLE_STEPS = 120;

/** A Rapier collider of ours. */
export interface Part {
  readonly collider: RAPIER.Collider;
  /** What it was made from, and that one's shape then. A closed face has neither. */
  readonly source: Collider | null;
  readonly shape: unknown;
  readonly owner: Mirror | Gate;
  /** Its source's layer, as last seen. */
  layer: number;
}

/** The colliders that doorways are cut through: those of no dynamic body or character. */
export interface Scenery {
  /** Rises when any of it may have changed. */
  version: number;
  includes(collider: Collider): boolean;
  /** Makes an overlap find it. */
  readonly query: QueryOptions;
}

/** One scope's Rapier world. */
export class Stage {
  readonly world: RAPIER.World;
  readonly events: RAPIER.EventQueue;
  readonly bodies = new List<DynamicMirror>();
  readonly parts = new Map<RAPIER.ColliderHandle, Part>();
  readonly timestep: number;
  freed = false;
  private readonly gates = new List<Gate>();
  private readonly hooks: RAPIER.PhysicsHooks;
  /** Rapier's colliders, less the walk over all of them that follows a body's removal for soft bodies' sake. */
  private readonly unswept: RAPIER.ColliderSet;

  constructor(
    readonly scope: Scope,
    readonly setup: Setup,
    readonly scenery: Scenery,
  ) {
    const { rapier, gravity } = setup;
    this.world = new rapier.World({ ...gravity });
    this.timestep = this.world.timestep = 1 / scope.world.tickRate;
    this.events = new rapier.EventQueue(true);
    this.unswept = Object.create(this.world.colliders, { unmapRemovedColliders: { value: () => {} } });
    this.hooks = {
      filterContactPair: (first, second) => {
        const a = this.parts.get(first);
        const b = this.parts.get(second);
        return accepts(a, b) && accepts(b, a) ? rapier.SolverFlags.COMPUTE_IMPULSE : null;
      },
      filterIntersectionPair: () => true,
    };
  }

  /** Makes a collider, at a pose on its mirror's body, or in the scope if it is a gate's. */
  addPart(description: RAPIER.ColliderDesc, pose: Pose, source: Collider | null, owner: Mirror | Gate): Part {
    const { rapier, describeCollider } = this.setup;
    const { x, y, z } = pose.position;
    description.setTranslation(x, y, z).setRotation(pose.rotation);
    if (source !== null) describeCollider(description, source);
    if (owner instanceof Gate) description.setActiveHooks(rapier.ActiveHooks.FILTER_CONTACT_PAIRS);
    const collider = this.world.createCollider(description, owner instanceof Gate ? undefined : owner.rigidBody);
    const part = { collider, source, shape: source?.shape, owner, layer: source?.layer ?? 0 };
    this.parts.set(collider.handle, part);
    return part;
  }

  removePart({ collider }: Part): void {
    this.parts.delete(collider.handle);
    this.world.removeCollider(collider, true);
  }

  /** Rapier asks again whether two colliders may touch only if one of them is awake. */
  wakeAround({ collider }: Part): void {
    collider.parent()?.wakeUp();
    this.world.contactPairsWith(collider, (other) => other.parent()?.wakeUp());
  }

  removeBody(body: RAPIER.RigidBody, parts: Iterable<Part>): void {
    const { bodies, islands, softBodies, impulseJoints, multibodyJoints } = this.world;
    for (const { collider } of parts) this.parts.delete(collider.handle);
    bodies.remove(body.handle, islands, this.unswept, softBodies, impulseJoints, multibodyJoints);
  }

  gateAt(face: Face, twin: Face | null, opening: Face | null = null): Gate {
    const { gates } = this;
    for (let i = 0; i < gates.length; i++) {
      const gate = gates.at(i);
      if (gate.face === face && gate.twin === twin && gate.opening === opening) return gate;
    }
    gates.push(twin === null ? new Barrier(this, face, opening) : new Doorway(this, face, twin));
    return gates.at(gates.length - 1);
  }

  step(layoutChanged: boolean): void {
    const { bodies, gates, world: w } = this;
    for (let i = 0; i < bodies.length; i++) bodies.at(i).prepare(layoutChanged);
    for (let i = gates.length - 1; i >= 0; i--) {
      const gate = gates.at(i);
      gate.idle = gate.users > 0 ? 0 : gate.idle + 1;
      if (gate.users > 0) gate.prepare();
      if (gate.idle < IDLE_STEPS) continue;
      gate.dispose();
      gates.removeAt(i);
    }
    // `World.step` is this call, and then a walk over every body and collider in case a soft body tore.
    w.physicsPipeline.step(
      w.gravity,
      w.integrationParameters,
      w.islands,
      w.broadPhase,
      w.narrowPhase,
      w.bodies,
      w.colliders,
      w.softBodies,
      w.impulseJoints,
      w.multibodyJoints,
      w.ccdSolver,
      this.events,
      this.hooks,
    );
    if (w.softBodies.len() > 0) w.mapNewSoftBodies();
  }

  free(): void {
    this.freed = true;
    this.events.free();
    this.world.free();
  }
}
