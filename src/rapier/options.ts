import type * as RAPIER from '@dimforge/rapier3d-compat';
import { requireFunction, requireMask, requireObject } from '../math/checks.js';
import { asPlain, readVector } from '../math/input.js';
import { Vec3, type Vector } from '../math/vec3.js';
import type { Collider } from '../scene/collider.js';
import type { Entity } from '../scene/entity.js';
import type { BodySettings } from './settings.js';

export type Rapier = typeof RAPIER;

/** Any 3D build of Rapier, once initialised. Each declares classes of its own, so only their names are asked for. */
export type RapierModule = Readonly<Record<'World' | 'EventQueue' | 'ColliderDesc' | 'RigidBodyDesc', object>>;

/** How to join a world to Rapier. */
export interface PhysicsOptions {
  /** Default 9.81 m/s² along −y. For one scope's, set `physics.worldOf(scope).gravity`. */
  readonly gravity?: Vector;
  /** A bit mask of the layers whose colliders Rapier gets. Default all. */
  readonly layers?: number;
  /** The settings that a rigid body starts with. It is not asked for one that brings its own from another worker. */
  readonly bodySettings?: (entity: Entity) => BodySettings | undefined;
  /** Adjusts a Rapier collider before it is made, such as its friction or events. */
  readonly describeCollider?: (description: RAPIER.ColliderDesc, collider: Collider) => void;
}

/** The options, checked and filled in. */
export interface Setup extends Required<PhysicsOptions> {
  readonly rapier: Rapier;
}

export function readSetup(module: RapierModule, options: PhysicsOptions): Setup {
  const rapier = requireObject(module, 'rapier') as Rapier;
  if (typeof rapier.ColliderDesc?.cylinder !== 'function') throw new TypeError('rapier must be a 3D build of Rapier');
  try {
    rapier.version();
  } catch (cause) {
    throw new TypeError('rapier is not initialised: await its init() first', { cause });
  }
  const {
    gravity = { x: 0, y: -9.81, z: 0 },
    layers = -1,
    bodySettings = () => undefined,
    describeCollider = () => {},
  } = requireObject(options, 'options');
  return {
    rapier,
    gravity: readVector(new Vec3(), asPlain(gravity), 3, 'gravity'),
    layers: requireMask(layers, 'layers'),
    bodySettings: requireFunction(bodySettings, 'bodySettings'),
    describeCollider: requireFunction(describeCollider, 'describeCollider'),
  };
}
