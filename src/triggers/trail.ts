// The straight stretches along which a collider was carried in this step. Only translation counts: it keeps the
// rotation that it ended with, turned back through any portals.
import { Path, Way } from '../history/path.js';
import { Pose } from '../math/pose.js';
import { Quat } from '../math/quat.js';
import { Vec3 } from '../math/vec3.js';
import type { AnyCollider } from '../scene/collider.js';
import type { AnyEntity } from '../scene/entity.js';
import type { AnyScope } from '../scene/scope.js';
import type { Figure } from './figure.js';
import { Journey } from './journey.js';
import { addOwnTravel, frameOf, JUMP, lastMark, lastOwnMark, REPARENT, TRAVEL } from './moves.js';
import type { Presence } from './presence.js';
import type { Zone } from './zone.js';

const inverse = new Quat();
const pose = new Pose();

/** The moves, at or above an entity, that cut its colliders' trails. Only a root's teleports can be followed back. */
export const waysThatCut = ({ above }: AnyEntity): number => REPARENT | (above === null ? 0 : JUMP);

/** Once begun, it holds all that it needs, so it can be followed after the hierarchy has changed. */
export class Trail {
  /** The stretch at hand: where it starts, how it goes, in which scope, and when. At first, where the trail ends. */
  readonly start = new Pose();
  readonly stride = new Vec3();
  scope: AnyScope | null = null;
  mark = 0;
  /** The collider's visitor, and how it moved. */
  owner: AnyEntity | null = null;
  readonly journey = new Journey();

  private startsAt = NaN;
  private endsAt = NaN;
  private readonly path = new Path();
  /** The highest entity that travelled. Its path is followed; moves below it are spread evenly over the step. */
  private carrier: AnyEntity | null = null;
  private readonly frame = new Pose();
  private readonly offset = new Vec3();
  private readonly drift = new Vec3();
  private waypoint = 0;
  private breaks = 0;
  /** Only moves after this mark count. */
  private since = 0;

  /** Starts where a collider is now, to go back as far as its last cut or a mark. Returns whether it has travelled. */
  begin(collider: AnyCollider, firstMark: number): boolean {
    const { entity } = collider;
    const { log, clock, sensedMark } = entity.scene;
    const since = Math.max(firstMark - 1, sensedMark - 1, lastMark(entity, waysThatCut(entity)));
    let carrier: AnyEntity | null = null;
    for (let above: AnyEntity | null = entity; above !== null; above = above.above)
      if (lastOwnMark(above, TRAVEL) > since) carrier = above;
    collider.getWorldPose(this.start);
    this.scope = entity.home;
    this.owner = collider.visitor;
    this.carrier = carrier;
    this.since = since;
    this.waypoint = 0;
    if (carrier === null) return false;
    this.journey.measure(entity);
    this.drift.clear();
    for (let below = entity; below !== carrier; below = below.above as AnyEntity)
      addOwnTravel(this.drift, below, since);
    this.frame.copy(frameOf(carrier));
    this.offset.difference(this.start.position, carrier.getWorldPose(pose).position);
    this.breaks = carrier.route?.length ?? 0;
    this.waypoint = log.readPath(carrier, clock.tick, this.path).length - 1;
    if (sensedMark > 0) this.path.schedule(clock.tick, sensedMark);
    return true;
  }

  release(): void {
    this.scope = this.owner = this.carrier = null;
  }

  /** Goes back to the previous stretch, if there is one. */
  previous(): boolean {
    const { path, offset, drift, frame, stride } = this;
    const { position, rotation } = this.start;
    while (this.waypoint > 0) {
      const to = path.waypoints[this.waypoint];
      const from = path.waypoints[--this.waypoint];
      const carrier = this.carrier as AnyEntity;
      if (from.mark <= this.since) return false;
      if (from.way !== Way.Travel) {
        this.scope = carrier.route?.at(--this.breaks) ?? null;
        if (from.way === Way.Jump) continue;
        offset.unrotated(offset, from.turn);
        drift.unrotated(drift, from.turn);
        rotation.product(inverse.invert(from.turn), rotation);
        continue;
      }
      this.mark = from.mark;
      const markBefore = this.waypoint > 0 ? path.waypoints[this.waypoint - 1].mark : -1;
      this.startsAt = markBefore < carrier.scene.sensedMark ? 0 : from.time - carrier.movedAt;
      this.endsAt = to.time - carrier.movedAt;
      position.rotated(from.position, frame.rotation).sum(position, frame.position).sum(position, offset);
      stride.difference(to.position, from.position).rotated(stride, frame.rotation);
      // The first stretch takes up all the drift that is left, however late in the step it starts.
      const { startsAt } = this;
      if (markBefore <= this.since) this.startsAt = 0;
      this.shift(drift, -1);
      this.startsAt = startsAt;
      return true;
    }
    return false;
  }

  /** Whether the stretch came after a collider and a volume were both switched on. */
  isAfterStartOf({ liveSinceTick, liveSinceMark }: Presence, { entity, onSinceTick, onSinceMark }: Zone): boolean {
    const { tick } = entity.scene.clock;
    return (liveSinceTick !== tick || this.mark >= liveSinceMark) && (onSinceTick !== tick || this.mark >= onSinceMark);
  }

  /** Notes that a figure which travelled the stretch met a volume. The earliest time is kept. */
  notePass(pass: { passedAt: number }, { share }: Figure): void {
    const when = this.mark + share;
    if (!(pass.passedAt <= when)) pass.passedAt = when;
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
