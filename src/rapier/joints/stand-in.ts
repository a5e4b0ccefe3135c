import type { RigidBody } from '@dimforge/rapier3d-compat';
import { Pose } from '../../math/pose.js';
import { Quat } from '../../math/quat.js';
import { UNIT_X, UNIT_Y, UNIT_Z, Vec3 } from '../../math/vec3.js';
import type { Stage } from '../stage.js';
import { isThere, type JointEnd } from './joint-end.js';

/** A body slower than this (m/s and rad/s) does not wake the one that it is joined to, or neither would ever sleep. */
const AT_REST = 0.05;

const shared = new Pose();
const pose = new Pose();
const linear = new Vec3();
const angular = new Vec3();
const center = new Vec3();
const inertia = new Vec3();
const turn = new Quat();
const ease = new Vec3();
const axis = new Vec3();

/** Whether a body is free along or about an axis, which `turn` takes to its own. `ease` is 0 on those that are locked. */
function isFree(direction: Vec3): boolean {
  const { x, y, z } = axis.rotated(direction, turn);
  return x * x * Math.sign(ease.x) + y * y * Math.sign(ease.y) + z * z * Math.sign(ease.z) > 0.5;
}

/**
 * A body with no collider that starts each step as a jointed body is, seen from the other side of a portal. Each side
 * solves the joint against one of these, and so gets its own half of the impulse.
 */
export class StandIn {
  readonly rigidBody: RigidBody;

  constructor(
    readonly stage: Stage,
    private readonly original: RigidBody,
  ) {
    const { RigidBodyDesc } = stage.setup.rapier;
    const description = original.isDynamic() ? RigidBodyDesc.dynamic() : RigidBodyDesc.kinematicVelocityBased();
    this.rigidBody = stage.world.createRigidBody(description);
  }

  /** Takes on the state of the body at `from`, in the space of `to`. */
  imitate(from: JointEnd, to: JointEnd): void {
    const { rigidBody, original } = this;
    original.linvel(linear);
    original.angvel(angular);
    const { x, y, z } = linear;
    const wakes = x * x + y * y + z * z + angular.x ** 2 + angular.y ** 2 + angular.z ** 2 > AT_REST ** 2;
    linear.unrotated(linear, from.carried.rotation).rotated(linear, to.carried.rotation);
    angular.unrotated(angular, from.carried.rotation).rotated(angular, to.carried.rotation);
    original.translation(pose.position);
    original.rotation(pose.rotation);
    pose.compose(to.carried, shared.relative(from.carried, pose));
    rigidBody.setTranslation(pose.position, wakes);
    rigidBody.setRotation(pose.rotation, wakes);
    rigidBody.setLinvel(linear, wakes);
    rigidBody.setAngvel(angular, wakes);
    rigidBody.setGravityScale(original.gravityScale(), false);
    original.localCom(center);
    original.principalInertia(inertia);
    original.principalInertiaLocalFrame(pose.rotation);
    rigidBody.setAdditionalMassProperties(original.mass(), center, inertia, pose.rotation, false);
    turn.product(from.carried.rotation, turn.invert(to.carried.rotation));
    this.imitateLocks();
  }

  private imitateLocks(): void {
    const { rigidBody, original } = this;
    if (rigidBody.isEnabled() !== original.isEnabled()) rigidBody.setEnabled(original.isEnabled());
    original.effectiveInvMass(ease);
    rigidBody.setEnabledTranslations(isFree(UNIT_X), isFree(UNIT_Y), isFree(UNIT_Z), false);
    ({ m11: ease.x, m22: ease.y, m33: ease.z } = original.effectiveWorldInvInertia());
    rigidBody.setEnabledRotations(isFree(UNIT_X), isFree(UNIT_Y), isFree(UNIT_Z), false);
  }

  dispose(): void {
    if (isThere(this.stage, this.rigidBody)) this.stage.removeBody(this.rigidBody, []);
  }
}
