import { type Dimensions, showRotation } from '../../math/input.js';
import { IDENTITY, Place, Pose } from '../../math/pose.js';
import type { Elsewhere } from '../../scene/elsewhere.js';
import type { AnyEntity, Entity } from '../../scene/entity.js';
import { rootOf } from '../../scene/hierarchy.js';
import { ZONE } from '../hidden.js';
import { senses } from '../presence.js';
import type { Zone } from '../zone.js';
import { type ReadyMadeOptions, ReadyMadeVolume, requireVolumeArguments } from './ready-made-volume.js';
import { findTarget, type Target } from './targets.js';
import { VisitorList } from './visitor-list.js';

/** Where a teleporter sends its visitors. */
export interface TeleportConfig extends ReadyMadeOptions {
  /** The entity whose position and rotation they take, in any scope of the same dimensions. */
  readonly target: Target;
}

const landing = new Pose();
const frame = new Pose();
const isTeleporter = (zone: Zone): boolean => zone.volume instanceof TeleportVolume;

/** The nearest entity with a body above one, if any. */
const carrierOf = ({ above }: AnyEntity): AnyEntity | null => (above?.body === 'none' ? carrierOf(above) : above);

/** Asks the visitor, which is in few volumes, while a volume may hold a crowd. */
function isIn({ itinerary }: AnyEntity, zone: Zone): boolean {
  for (let i = 0; itinerary !== null && i < itinerary.visits.length; i++) {
    const visit = itinerary.visits.at(i);
    if (visit.zone === zone && visit.place >= 0) return true;
  }
  return false;
}

/** Whether a zone could sense a visitor by a collider at or below one of its parts. */
function isSensed(visitor: AnyEntity, { ownColliders, below }: AnyEntity, zone: Zone): boolean {
  for (let i = 0; i < ownColliders.length; i++) {
    const collider = ownColliders.at(i);
    const isOwn = collider.live && !collider.isTrigger && collider.visitor === visitor;
    if (isOwn && senses(zone.self, visitor, collider)) return true;
  }
  for (let i = 0; i < below.length; i++) if (isSensed(visitor, below.at(i), zone)) return true;
  return false;
}

/**
 * Sends each visitor to a named entity, with whatever it carries. A teleporter that it lands in ignores it until it has
 * left and come back.
 */
export class TeleportVolume<D extends Dimensions = 3> extends ReadyMadeVolume<D> {
  private readonly target: Entity<D>;
  private readonly waiting = new VisitorList<Entity<D>>();
  private readonly reminder = { receive: (_call: number, visitor: AnyEntity) => this.lookAgain(visitor as Entity<D>) };

  constructor(entity: Entity<D>, config: TeleportConfig) {
    const target: AnyEntity = findTarget(requireVolumeArguments(entity, config), config.target, 'target');
    if (target.scope.dimensions !== entity.scope.dimensions) {
      throw new TypeError(
        `target ${target.label} is ${target.scope.dimensions}D, but the teleporter is ${entity.scope.dimensions}D`,
      );
    }
    super(entity, config);
    this.target = target as Entity<D>;
  }

  protected override onAdmittedObjectEntered(visitor: Entity<D>): void {
    if (!this.waitsForCarrierOf(visitor)) super.onAdmittedObjectEntered(visitor);
    else if (this.waiting.indexOf(visitor) < 0) {
      this.waiting.set(visitor);
      visitor.scope.world.timers.after(1, this.reminder, 0, visitor);
    }
  }

  /** One that waits may be put down here. */
  private lookAgain(visitor: Entity<D>): void {
    this.waiting.remove(visitor);
    if (isIn(visitor, this[ZONE])) this.onAdmittedObjectEntered(visitor);
  }

  /** What is held out in front enters first, but is to go with its carrier. A ship's own teleporter never sends the ship. */
  private waitsForCarrierOf(visitor: AnyEntity): boolean {
    if (rootOf(visitor) === rootOf(this.entity)) return false;
    let carrier = carrierOf(visitor);
    while (carrier !== null && !(this.admits(carrier as Entity<D>) && isSensed(carrier, carrier, this[ZONE])))
      carrier = carrierOf(carrier);
    return carrier !== null;
  }

  protected override begin(visitor: Entity<D>): void {
    const { target } = this;
    const { elsewhere } = target.scene;
    if (elsewhere === null) this.send(visitor, target.destroyed ? null : target);
    else this.seekAndSend(visitor, elsewhere);
  }

  /** Apart from `begin`, which would else make a closure's context on every call. */
  private seekAndSend(visitor: Entity<D>, elsewhere: Elsewhere): void {
    const [life, generation] = [visitor.wokenAt, this[ZONE].generation];
    elsewhere.seek(this.target, (found) => {
      // Either may have been switched off while another worker was asked.
      if (visitor.wokenAt === life && this[ZONE].generation === generation) this.send(visitor, found);
    });
  }

  private send(visitor: Entity<D>, target: AnyEntity | null): void {
    if (!this.isStillAround(visitor)) return;
    if (target === null)
      throw new RangeError(`target ${this.target.label} of teleporter ${this.entity.label} has been destroyed`);
    teleportTo(visitor, target);
  }
}

/** Gives a visitor a target's pose and scope. It leaves a carrier that does not carry the target too. */
export function teleportTo(visitor: AnyEntity, target: AnyEntity): void {
  const { scope } = target;
  const leavesCarrier = carrierOf(visitor) !== null && rootOf(visitor) !== rootOf(target);
  if (visitor.scope !== scope || leavesCarrier) visitor.setParent(null);
  const { position, rotation } = landing.relative(
    visitor.above?.getWorldPose(frame) ?? IDENTITY,
    target.getWorldPose(landing),
  );
  visitor.teleport(position, showRotation(rotation, scope.dimensions), scope);
  if (!scope.remote) landOnTeleporters(visitor);
  else visitor.baggage = { ...visitor.baggage, landing: [target.id, ...visitor.stance.slice(0, Place.TurnX)] };
}

/** Has the teleporters that a visitor is in ignore it until it has left and come back. */
export function landOnTeleporters(visitor: AnyEntity): void {
  visitor.scope.world.sensing?.land(visitor, isTeleporter);
}
