import { type Dimensions, showRotation, type VectorIn } from '../../math/input.js';
import { IDENTITY, Pose } from '../../math/pose.js';
import type { AnyEntity, Entity } from '../../scene/entity.js';
import type { Zone } from '../zone.js';
import { type ReadyMadeOptions, ReadyMadeVolume, requireOwner } from './ready-made-volume.js';
import { findTarget, type Target } from './targets.js';

/** Where a teleporter sends its visitors. */
export interface TeleportConfig extends ReadyMadeOptions {
  /** The entity whose position and rotation they take, in any scope of the same dimensions. */
  readonly target: Target;
}

const landing = new Pose();
const frame = new Pose();
const isTeleporter = (zone: Zone): boolean => zone.volume instanceof TeleportVolume;

/** Sends each visitor to a named entity. A teleporter that it lands in ignores it until it has left and come back. */
export class TeleportVolume<D extends Dimensions = 3> extends ReadyMadeVolume<D> {
  private readonly target: Entity<D>;

  constructor(entity: Entity<D>, config: TeleportConfig) {
    const target: AnyEntity = findTarget(requireOwner(entity, config), config.target, 'target');
    if (target.scope.dimensions !== entity.scope.dimensions) {
      throw new TypeError(
        `target ${target.label} is ${target.scope.dimensions}D, but the teleporter is ${entity.scope.dimensions}D`,
      );
    }
    super(entity, config);
    this.target = target as Entity<D>;
  }

  protected override begin(visitor: Entity<D>): void {
    const { mirrored, departed, scene } = this.target;
    const target = (
      mirrored || departed ? (scene.elsewhere?.latest(this.target) ?? this.target) : this.target
    ) as Entity<D>;
    const { scope } = target;
    if (!this.isStillAround(visitor)) return;
    if (target.destroyed)
      throw new RangeError(`target ${target.label} of teleporter ${this.entity.label} has been destroyed`);
    if (visitor.scope !== scope) visitor.setParent(null);
    const { position, rotation } = landing.relative(
      visitor.above?.getWorldPose(frame) ?? IDENTITY,
      target.getWorldPose(landing),
    );
    visitor.teleport(position as VectorIn<D>, showRotation(rotation, scope.dimensions), scope);
    if (scope.remote) visitor.baggage = { ...visitor.baggage, landing: true };
    else landOnTeleporters(visitor);
  }
}

/** Has the teleporters that a visitor is in ignore it until it has left and come back. */
export function landOnTeleporters(visitor: AnyEntity): void {
  visitor.scope.world.sensing.land(visitor, isTeleporter);
}
