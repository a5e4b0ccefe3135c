// The straight stretches along which a collider was carried in this step. Only translation counts: it keeps the
// rotation that it ended with, turned back through any portals.
import { Path, Way } from '../history/path.js';
import { IDENTITY, Pose } from '../math/pose.js';
import { Quat } from '../math/quat.js';
import { Vec3 } from '../math/vec3.js';
import type { AnyEntity } from '../scene/entity.js';
import { hasJumped } from '../scene/motion.js';
import type { AnyScope } from '../scene/scope.js';
import type { Figure } from './figure.js';
import type { Presence } from './presence.js';
import type { Visit } from './visits.js';
import type { Zone } from './zone.js';

const otherPath = new Path();
const step = new Vec3();
const inverse = new Quat();
const pose = new Pose();
const start = new Pose();

const frameOf = ({ above }: AnyEntity): Pose => above?.getWorldPose(pose) ?? IDENTITY;

/** Adds how far an entity's own move carried it in the scope. Returns false if that was not plain travel. */
export function addOwnTravel(total: Vec3, entity: AnyEntity): boolean {
  const { log, clock } = entity.scene;
  if (entity.movedAt !== clock.tick) return true;
  if (hasJumped(entity)) return false;
  step.difference(entity.getPose(pose).position, log.poseAt(entity, clock.stepStart, start).position);
  total.sum(total, step.rotated(step, frameOf(entity).rotation));
  return true;
}

/** The log's mark at an entity's latest jump or portal in this step, or -1. */
function markOfLastBreak(entity: AnyEntity): number {
  const { log, clock } = entity.scene;
  if (!hasJumped(entity)) return -1;
  const { waypoints, length } = log.readPath(entity, clock.tick, otherPath);
  let last = length - 1;
  while (waypoints[last].way === Way.Travel) last--;
  return waypoints[last].mark;
}

/** Whether an entity, or one above it, has been sent elsewhere since a mark of this step. */
export function hasJumpedSince(entity: AnyEntity, mark: number): boolean {
  const { above, route } = entity;
  // A change of parent is logged as a jump, but goes nowhere.
  const wasSent = markOfLastBreak(entity) >= mark && (route?.length !== 1 || entity.parentAt(entity.movedAt) === above);
  return wasSent || (above !== null && hasJumpedSince(above, mark));
}

export class Trail {
  /** The stretch at hand: where it starts, how it goes, in which scope, and when. */
  readonly start = new Pose();
  readonly stride = new Vec3();
  scope: AnyScope | null = null;
  startsAt = NaN;
  endsAt = NaN;
  mark = 0;

  private readonly path = new Path();
  /** The highest entity that travelled. Its path is followed; moves below it are spread evenly over the step. */
  private carrier: AnyEntity | null = null;
  private readonly frame = new Pose();
  private readonly offset = new Vec3();
  private readonly drift = new Vec3();
  private waypoint = 0;
  private breaks = 0;
  /** Before this mark the collider was not where the carrier's path would put it, as another entity has jumped since. */
  private firstMark = 0;

  /** Starts at the end of the trail of a collider on `entity` that has ended at `end`. */
  begin(entity: AnyEntity, end: Pose): void {
    const { log, clock } = entity.scene;
    this.carrier = null;
    this.waypoint = 0;
    for (let above: AnyEntity | null = entity; above !== null; above = above.above) {
      if (above.movedAt !== clock.tick) continue;
      if (above.waypoints > (above.route?.length ?? 0)) this.carrier = above;
    }
    const { carrier } = this;
    if (carrier === null) return;
    this.firstMark = -1;
    for (let above: AnyEntity | null = entity; above !== null; above = above.above) {
      if (above !== carrier) this.firstMark = Math.max(this.firstMark, markOfLastBreak(above));
    }
    this.drift.clear();
    for (let below = entity; below !== carrier; below = below.above as AnyEntity) addOwnTravel(this.drift, below);
    this.frame.copy(frameOf(carrier));
    this.offset.difference(end.position, carrier.getWorldPose(pose).position);
    this.start.rotation.copy(end.rotation);
    this.scope = carrier.home;
    this.breaks = carrier.route?.length ?? 0;
    this.waypoint = log.readPath(carrier, clock.tick, this.path).length - 1;
  }

  /** Goes back to the previous stretch, if there is one. */
  previous(): boolean {
    const { path, offset, drift, frame, stride } = this;
    const { position, rotation } = this.start;
    while (this.waypoint > 0) {
      const to = path.waypoints[this.waypoint];
      const from = path.waypoints[--this.waypoint];
      const carrier = this.carrier as AnyEntity;
      if (from.mark < this.firstMark) return false;
      if (from.way !== Way.Travel) {
        // Waypoints from before a change of parent are in another frame.
        if (carrier.parentAt(carrier.movedAt) !== carrier.above) return false;
        this.scope = carrier.route?.at(--this.breaks) ?? null;
        if (from.way === Way.Jump) continue;
        offset.unrotated(offset, from.turn);
        drift.unrotated(drift, from.turn);
        rotation.product(inverse.invert(from.turn), rotation);
        continue;
      }
      this.mark = from.mark;
      this.startsAt = this.waypoint === 0 ? 0 : from.time - carrier.movedAt;
      this.endsAt = to.time - carrier.movedAt;
      position.rotated(from.position, frame.rotation).sum(position, frame.position).sum(position, offset);
      stride.difference(to.position, from.position).rotated(stride, frame.rotation);
      this.shift(drift, -1);
      return true;
    }
    return false;
  }

  /** Whether the stretch came after a collider and a volume were both switched on. */
  isAfterStartOf({ liveSinceTick, liveSinceMark }: Presence, { entity, onSinceTick, onSinceMark }: Zone): boolean {
    const { tick } = entity.scene.clock;
    return (liveSinceTick !== tick || this.mark >= liveSinceMark) && (onSinceTick !== tick || this.mark >= onSinceMark);
  }

  /** Notes that a figure which travelled the stretch met a volume. A visit keeps the earliest time. */
  notePass(visit: Visit, { share }: Figure): void {
    const when = this.startsAt + (this.endsAt - this.startsAt) * share;
    if (!(visit.passedAt <= when)) visit.passedAt = when;
  }

  /** Moves the stretch by `sense` times the share of `amount` that is still to come at each of its ends. */
  shift({ x, y, z }: Vec3, sense: 1 | -1): void {
    const { stride } = this;
    const { position } = this.start;
    const toCome = (1 - this.startsAt) * sense;
    const during = (this.endsAt - this.startsAt) * sense;
    position.x += x * toCome;
    position.y += y * toCome;
    position.z += z * toCome;
    stride.x -= x * during;
    stride.y -= y * during;
    stride.z -= z * during;
  }
}
