import type { RigidBody } from '@dimforge/rapier3d-compat';
import { asPlain, readVector } from '../math/input.js';
import type { Quat } from '../math/quat.js';
import { Vec3, type Vector } from '../math/vec3.js';

const NAMES = ['linear', 'angular', 'force', 'torque'] as const;

export type PlainMomentum = Record<(typeof NAMES)[number], Vector>;

/** A body's velocities and the lasting forces on it: all that must turn with it in a portal. */
export class Momentum {
  readonly linear = new Vec3();
  readonly angular = new Vec3();
  readonly force = new Vec3();
  readonly torque = new Vec3();

  readFrom(body: RigidBody): void {
    body.linvel(this.linear);
    body.angvel(this.angular);
    body.userForce(this.force);
    body.userTorque(this.torque);
  }

  writeTo(body: RigidBody): void {
    body.setLinvel(this.linear, true);
    body.setAngvel(this.angular, true);
    body.resetForces(true);
    body.addForce(this.force, true);
    body.resetTorques(true);
    body.addTorque(this.torque, true);
  }

  turn(turn: Quat): void {
    for (const name of NAMES) this[name].rotated(this[name], turn);
  }

  toPlain(): PlainMomentum {
    return Object.fromEntries(NAMES.map((name) => [name, { ...this[name] }])) as PlainMomentum;
  }

  readPlain(plain: PlainMomentum): void {
    for (const name of NAMES) readVector(this[name], asPlain(plain[name]), 3, name);
  }
}
