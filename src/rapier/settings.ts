import type { RigidBody } from '@dimforge/rapier3d-compat';
import {
  COORDINATE,
  invalid,
  isCoordinate,
  requireBoolean,
  requireChoice,
  requireMask,
  requireObject,
  requireSize,
} from '../math/checks.js';

/** How a rigid body behaves. Whatever is left out keeps Rapier's default. */
export interface BodySettings {
  /** Whether the game moves it rather than Rapier. Default `false`. */
  readonly kinematic?: boolean;
  /** In kilograms, spread evenly over its colliders. By default their volume in m³. */
  readonly mass?: number;
  readonly friction?: number;
  readonly restitution?: number;
  readonly linearDamping?: number;
  readonly angularDamping?: number;
  readonly gravityScale?: number;
  /** Rapier's continuous collision detection, which stops it from tunnelling through moving things. */
  readonly ccd?: boolean;
  /** Whether contacts leave its rotation alone. */
  readonly lockRotations?: boolean;
  /** A bit mask of the layers that it collides with. Default all. Closed faces stop it regardless. */
  readonly collidesWith?: number;
}

function requirePositive(value: unknown, name: string): number {
  if (isCoordinate(value) && value > 0) return value;
  throw invalid(name, 'a finite number above 0', value);
}

function requireNumber(value: unknown, name: string): number {
  if (isCoordinate(value)) return value;
  throw invalid(name, COORDINATE, value);
}

const CHECKS: Record<keyof BodySettings, (value: unknown, name: string) => number | boolean> = {
  kinematic: requireBoolean,
  mass: requirePositive,
  friction: requireSize,
  restitution: requireSize,
  linearDamping: requireSize,
  angularDamping: requireSize,
  gravityScale: requireNumber,
  ccd: requireBoolean,
  lockRotations: requireBoolean,
  collidesWith: requireMask,
};
const NAMES = Object.keys(CHECKS) as (keyof BodySettings)[];

/** A checked copy. */
export function readSettings(settings: BodySettings): BodySettings {
  const given = Object.entries(requireObject(settings, 'settings')).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    given.map(([name, value]) => [
      name,
      CHECKS[requireChoice(name as keyof BodySettings, NAMES, 'the name of a setting')](value, `settings.${name}`),
    ]),
  );
}

/** Gives a Rapier body the settings that are not its colliders'. */
export function applySettings(body: RigidBody, settings: BodySettings): void {
  const { linearDamping, angularDamping, gravityScale, ccd, lockRotations } = settings;
  if (linearDamping !== undefined) body.setLinearDamping(linearDamping);
  if (angularDamping !== undefined) body.setAngularDamping(angularDamping);
  if (gravityScale !== undefined) body.setGravityScale(gravityScale, true);
  if (ccd !== undefined) body.enableCcd(ccd);
  if (lockRotations !== undefined) body.lockRotations(lockRotations, true);
}

/** The settings that Rapier can tell, which the game may have changed on the body itself. */
export function settingsOf(body: RigidBody): BodySettings {
  return {
    linearDamping: body.linearDamping(),
    angularDamping: body.angularDamping(),
    gravityScale: body.gravityScale(),
    ccd: body.isCcdEnabled(),
  };
}
