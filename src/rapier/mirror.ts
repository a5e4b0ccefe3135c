import type { RigidBody, RigidBodyDesc } from '@dimforge/rapier3d-compat';
import { Pose } from '../math/pose.js';
import type { Collider } from '../scene/collider.js';
import type { Entity } from '../scene/entity.js';
import { perform } from './adjustments.js';
import type { BodySettings } from './settings.js';
import { describeShape } from './shapes.js';
import type { Part, Stage } from './stage.js';

const now = new Pose();

/** An entity's body in a Rapier world. Unless it is dynamic, it is fixed until it first travels and kinematic after. */
export class Mirror {
  readonly rigidBody: RigidBody;
  collidesWith = -1;
  protected readonly parts = new Map<Collider, Part>();
  /** Whether Rapier asks about each of its contacts. */
  protected filtered = false;
  /** The pose that Rapier was last given. */
  private readonly given = new Pose();
  private travels = false;

  constructor(
    readonly entity: Entity,
    readonly stage: Stage,
    description: RigidBodyDesc,
  ) {
    const { position, rotation } = entity.getWorldPose(this.given);
    description.setTranslation(position.x, position.y, position.z).setRotation(rotation).setUserData(entity);
    this.rigidBody = stage.world.createRigidBody(description);
  }

  /** Makes its Rapier colliders match these. */
  setColliders(colliders: ReadonlySet<Collider>, { friction, restitution, collidesWith = -1 }: BodySettings): void {
    const { parts, stage } = this;
    for (const [collider, part] of parts) {
      if (colliders.has(collider) && collider.shape === part.shape) continue;
      stage.removePart(part);
      parts.delete(collider);
    }
    for (const collider of colliders) {
      const description = parts.has(collider) ? null : describeShape(stage.setup.rapier, collider);
      if (description !== null)
        parts.set(collider, stage.addPart(description, this.offsetOf(collider), collider, this));
    }
    for (const [{ layer }, part] of parts) {
      if (friction !== undefined) perform(part.collider, ['setFriction', friction]);
      if (restitution !== undefined) perform(part.collider, ['setRestitution', restitution]);
      if (layer !== part.layer || collidesWith !== this.collidesWith) stage.wakeAround(part);
      part.layer = layer;
    }
    this.collidesWith = collidesWith;
    if (this.filtered || collidesWith !== -1) this.setFiltered(true);
  }

  /** Takes the pose that the game gave its entity. A jump pushes nothing out of its way. */
  follow(jumped: boolean): void {
    const { rigidBody, given } = this;
    if (this.entity.getWorldPose(now).equals(given)) return;
    given.copy(now);
    if (jumped) this.place(given);
    else {
      if (!this.travels) rigidBody.setBodyType(this.stage.setup.rapier.RigidBodyType.KinematicPositionBased, true);
      this.travels = true;
      rigidBody.setNextKinematicTranslation(given.position);
      rigidBody.setNextKinematicRotation(given.rotation);
    }
  }

  dispose(): void {
    this.stage.removeBody(this.rigidBody, this.parts.values());
  }

  protected setFiltered(filtered: boolean): void {
    const { NONE, FILTER_CONTACT_PAIRS } = this.stage.setup.rapier.ActiveHooks;
    this.filtered = filtered;
    for (const { collider } of this.parts.values()) collider.setActiveHooks(filtered ? FILTER_CONTACT_PAIRS : NONE);
  }

  protected place({ position, rotation }: Pose): void {
    this.rigidBody.setTranslation(position, true);
    this.rigidBody.setRotation(rotation, true);
  }

  /** A collider's pose on the body. */
  protected offsetOf(collider: Collider): Pose {
    return collider.offset;
  }
}
