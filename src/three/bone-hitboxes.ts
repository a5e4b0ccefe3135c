import { Matrix4, type Object3D } from 'three';
import type { ColliderOptions, Entity } from '../index.js';
import { RigidPose } from './rigid-pose.js';

/** A collider on a bone. Its sizes and its offset along the bone's axes are in metres, whatever the model's scale. */
export interface HitboxOptions extends ColliderOptions {
  /** The bone, or its name. Any object in the model will do. */
  readonly bone: Object3D | string;
  /** The name of the hitbox's entity, which hits report. Default: the bone's. */
  readonly name?: string;
}

const pose = new RigidPose();
const toModel = new Matrix4();
const inModel = new Matrix4();

/**
 * Child entities that follow the bones of a model. The model's own origin stands for the entity, so the model may be
 * drawn anywhere, or nowhere.
 * @example
 * const hitboxes = new BoneHitboxes(guard, model, [{ bone: 'Head', shape: { type: 'sphere', radius: 0.15 } }]);
 * mixer.update(seconds);
 * hitboxes.update();
 */
export class BoneHitboxes {
  /** One for each hitbox, in the order given. */
  readonly entities: readonly Entity[];
  private readonly bones: readonly Object3D[];

  constructor(
    entity: Entity,
    private readonly model: Object3D,
    hitboxes: readonly HitboxOptions[],
  ) {
    this.bones = hitboxes.map(({ bone }, index) => {
      const found = typeof bone === 'string' ? model.getObjectByName(bone) : bone;
      if (found?.isObject3D) return found;
      throw new RangeError(`hitboxes[${index}].bone must be an object or a name in the model, but is "${bone}"`);
    });
    const entities: Entity[] = [];
    this.entities = entities;
    this.readModel();
    try {
      hitboxes.forEach((hitbox, index) => {
        const { name = this.bones[index].name } = hitbox;
        entities.push(entity.scope.createEntity({ name, parent: entity, layer: entity.layer, ...this.poseOf(index) }));
        entities[index].addCollider(hitbox);
      });
    } catch (error) {
      this.destroy();
      throw error;
    }
  }

  /** Moves the hitboxes to where the bones are now. Call it after animating, and before `world.step()`. */
  update(): void {
    this.readModel();
    for (let i = 0; i < this.entities.length; i++) {
      if (this.entities[i].destroyed) continue;
      const { position, rotation } = this.poseOf(i);
      this.entities[i].moveTo(position, rotation);
    }
  }

  /** Removes the hitboxes. */
  destroy(): void {
    for (const entity of this.entities) entity.destroy();
  }

  private readModel(): void {
    this.model.updateWorldMatrix(true, true);
    pose.readObject(this.model).inverse(toModel);
  }

  private poseOf(index: number): RigidPose {
    return pose.read(inModel.multiplyMatrices(toModel, this.bones[index].matrixWorld));
  }
}
