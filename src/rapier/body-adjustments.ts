import type * as RAPIER from '@dimforge/rapier3d-compat';
import type { Collider } from '../scene/collider.js';
import type { Entity } from '../scene/entity.js';
import { Adjustments, type Calls } from './adjustments.js';
import type { BodySettings } from './settings.js';

const BODY_SETTERS = [
  'lockTranslations',
  'lockRotations',
  'setEnabledTranslations',
  'setEnabledRotations',
  'setAdditionalMass',
  'setAdditionalMassProperties',
  'setDominanceGroup',
  'setEnabled',
  'setBodyType',
  'setAdditionalSolverIterations',
  'setAdditionalPgsIterations',
  'setSoftCcdPrediction',
] satisfies (keyof RAPIER.RigidBody)[];

const COLLIDER_SETTERS = [
  'setFriction',
  'setFrictionCombineRule',
  'setRestitution',
  'setRestitutionCombineRule',
  'setCollisionGroups',
  'setSolverGroups',
  'setActiveCollisionTypes',
  'setSensor',
  'setEnabled',
  'setActiveEvents',
  'setContactForceEventThreshold',
  'setContactSkin',
  'setDensity',
  'setMass',
  'setMassProperties',
] satisfies (keyof RAPIER.Collider)[];

/** The calls on a body, and on each collider of its subtree in order. */
export type PlainAdjustments = [body: Calls, ...colliders: Calls[]];

const collidersOf = (entity: Entity): Collider[] => [...entity.colliders, ...entity.children.flatMap(collidersOf)];

/** What the game has set on an entity's Rapier body and colliders, to be set again on their successors. */
export class BodyAdjustments {
  readonly ofBody = new Adjustments(BODY_SETTERS);
  private readonly ofColliders = new WeakMap<Collider, Adjustments>();

  constructor(private readonly entity: Entity) {}

  ofCollider(collider: Collider): Adjustments {
    const adjustments = this.ofColliders.get(collider) ?? new Adjustments(COLLIDER_SETTERS);
    this.ofColliders.set(collider, adjustments);
    return adjustments;
  }

  /** Forgets the calls that newer settings take the place of. */
  overrule({ lockRotations, friction, restitution, mass }: BodySettings): void {
    if (lockRotations !== undefined) this.ofBody.forget('lockRotations');
    for (const adjustments of collidersOf(this.entity).flatMap((collider) => this.ofColliders.get(collider) ?? [])) {
      if (friction !== undefined) adjustments.forget('setFriction');
      if (restitution !== undefined) adjustments.forget('setRestitution');
      if (mass !== undefined) adjustments.forget('setDensity', 'setMass', 'setMassProperties');
    }
  }

  toPlain(): PlainAdjustments {
    const ofColliders = collidersOf(this.entity).map((collider) => this.ofColliders.get(collider)?.toPlain() ?? []);
    return [this.ofBody.toPlain(), ...ofColliders];
  }

  readPlain([ofBody, ...ofColliders]: PlainAdjustments = [[]]): void {
    this.ofBody.readPlain(ofBody);
    for (const [i, collider] of collidersOf(this.entity).entries()) this.ofCollider(collider).readPlain(ofColliders[i]);
  }
}
