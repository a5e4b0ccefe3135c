// Lists the records that a leg might touch: first those at rest, then the parts of rigs, posed for the leg's moment.
import { SolidRef } from '../geometry/solid.js';
import { Index } from '../math/constants.js';
import { Pose } from '../math/pose.js';
import { Vec3 } from '../math/vec3.js';
import type { AnyCollider } from '../scene/collider.js';
import type { AnyEntity } from '../scene/entity.js';
import { Ball, type Rig } from '../scene/placement/rig.js';
import { Record, Role, ScopeIndex } from '../scene/placement/scope-index.js';
import { Spot } from '../scene/placement/spots.js';
import type { Scene } from '../scene/scene.js';
import { Leaf } from '../spatial/nodes.js';
import { Seek, Walk } from '../spatial/walk.js';
import type { Criteria } from './criteria.js';
import { Leg, Sight } from './leg.js';

/** The ball around a probe is this much too large (metres), so that no touch is lost to rounding. */
const SPARE = 1e-6;

const pose = new Pose();
/** Takes what `fetchAhead` reads, or V8 would leave the reads out. */
const sink = new Float64Array(1);

/** The trees of a scope. A search for colliders starts with the resting ones, and goes on down this list. */
export const enum Among {
  Faces,
  Resting,
  Triggers,
  Rigs,
}

export class Candidates {
  /** Its `limit` counts from the start of the probe's stretch. */
  readonly walk = new Walk();
  /** The record that was returned last. */
  readonly solid = new SolidRef();

  private leg = new Leg();
  private index = new ScopeIndex();
  private seek = Seek.Along;
  private isPast = false;
  private choosy = false;
  private among = Among.Resting;
  private nextLatecomer = 0;
  /** How far up the walk's entries `fetchAhead` has got. Past them all, where it would be wasted. */
  private fetched = 0;
  private rig: Rig | null = null;
  /** Where the rig's next ball is. */
  private nextBall = 0;
  /** The radius of a ball around the probe. */
  private probeReach = NaN;
  /** The pose of the rig's anchor, and the probe's line in that frame. */
  private readonly anchorPose = new Pose();
  private readonly origin = new Vec3();
  private readonly heading = new Vec3();

  constructor(
    private readonly scene: Scene,
    private readonly criteria: Criteria,
  ) {}

  /** Starts on a leg's colliders, or on its faces. */
  start(leg: Leg, seek: Seek, among: Among.Faces | Among.Resting): void {
    const { walk, criteria } = this;
    const { probe } = leg;
    const { index } = leg.scope;
    const { center, direction } = probe;
    const ahead = probe.start - probe.travelled;
    if (this.leg !== leg) this.leg = leg;
    if (this.index !== index) this.index = index;
    this.seek = seek;
    this.among = among;
    this.isPast = leg.moment !== this.scene.clock.present;
    this.choosy =
      criteria.askerId !== 0 || criteria.filter !== null || leg.sight !== Sight.Whole || criteria.overrules !== null;
    this.fetched = seek <= Seek.AllAlong && index.isLarge ? 0 : Index.Any;
    probe.measure(walk.half);
    walk.silhouette.rounding = probe.radius;
    walk.center.x = center.x + direction.x * ahead;
    walk.center.y = center.y + direction.y * ahead;
    walk.center.z = center.z + direction.z * ahead;
    walk.direction.copy(direction);
    walk.limit = probe.limit - probe.start;
    walk.start(among === Among.Faces ? index.faces.nodes : index.fixed.nodes, seek);
  }

  /** The next record that exists at the leg's moment and that the query wants, or `Leaf.None`. */
  next(): number {
    const { walk } = this;
    while (this.among !== Among.Rigs) {
      const record = walk.next();
      if (record !== Leaf.None) {
        if (walk.top > this.fetched) this.fetchAhead(record);
        if (this.wants(record)) return record;
      } else if (this.among === Among.Faces) return Leaf.None;
      else if (this.among === Among.Resting && this.criteria.triggers) {
        this.among = Among.Triggers;
        walk.start(this.index.triggers.nodes, this.seek);
      } else if (this.index.moving.isEmpty) return Leaf.None;
      else this.startOnRigs();
    }
    return this.nextMoving();
  }

  /** Reads the records that the walk is yet to give, so that they come from memory together rather than in turn. */
  private fetchAhead(first: number): void {
    const { walk } = this;
    const { data } = this.index;
    let sum = 0;
    for (let entry = Math.max(walk.bottom, this.fetched), record = first; ; record = walk.leafAt(entry++)) {
      const at = (Math.max(0, record) * Record.Size) & Index.Any;
      sum += data[at] + data[at + Record.To];
      if (entry === walk.top) break;
    }
    sink[0] = sum;
    this.fetched = walk.top;
  }

  private startOnRigs(): void {
    const { walk, index, leg } = this;
    const { radius, half } = leg.probe;
    this.among = Among.Rigs;
    this.rig = null;
    this.nextLatecomer = 0;
    this.probeReach = radius + Math.sqrt(half.x * half.x + half.y * half.y + half.z * half.z) + SPARE;
    index.moving.walks = (index.moving.walks + 1) & 0x3fffffff;
    walk.start(index.moving.nodesAt(leg.moment), this.seek);
  }

  private nextMoving(): number {
    const { rigs, latecomers } = this.index.moving;
    for (;;) {
      if (this.rig !== null) {
        const record = this.nextInRig(this.rig);
        if (record !== Leaf.None) return record;
      }
      let leaf = this.walk.next();
      if (leaf === Leaf.None) {
        if (!this.isPast || this.nextLatecomer >= latecomers.length) return Leaf.None;
        leaf = latecomers.at(this.nextLatecomer++).leaf;
      }
      if (this.isPast) {
        const { time } = this.leg.moment;
        if (rigs[leaf].from <= time && time < rigs[leaf].to) this.enterRig(rigs[leaf]);
      } else {
        const record = this.meetNow(leaf);
        if (record !== Leaf.None) return record;
      }
    }
  }

  /** In the present, a rig's spot mostly rules it out or says all there is to know. Else this enters it. */
  private meetNow(leaf: number): number {
    const { spots, rigs } = this.index.moving;
    const row = leaf * Spot.Size;
    if (this.firstNear(spots.rows, row, row + 1, this.walk.center, this.walk.direction) !== row) return Leaf.None;
    const record = spots.rows[row + Spot.Record] | 0;
    if (record < 0) this.enterRig(rigs[leaf]);
    if (record < 0 || !this.wants(record)) return Leaf.None;
    this.solid.setPose(pose.load(spots.rows, row + Spot.Pose));
    return record;
  }

  private wants(record: number): boolean {
    const { criteria, index } = this;
    const { data } = index;
    const { time } = this.among === Among.Faces ? this.leg.layout : this.leg.moment;
    const at = (record * Record.Size) & Index.Any;
    if (time >= data[at + Record.To] || (this.isPast && time < data[at + Record.From])) return false;
    // These never fail. Reading them now has them come from memory along with the record, in time for the report.
    if (index.owners[record] === null || index.entities[record] === undefined) return false;
    const role = data[at + Record.Role] | 0;
    if (role !== Role.Face) {
      if (((criteria.layers >> (role & Role.LayerMask)) & 1) === 0 || (role >= Role.Trigger && !criteria.triggers))
        return false;
      if (this.choosy && !this.admits(index.owners[record] as AnyCollider)) return false;
    }
    index.point(this.solid, record);
    return true;
  }

  private admits(collider: AnyCollider): boolean {
    const { leg } = this;
    return (
      (this.criteria.overrules?.(collider.entity, leg) ?? (leg.sight === Sight.Whole || leg.sees(collider.entity))) &&
      this.criteria.admits(collider, leg.moment.tick, this.walk)
    );
  }

  private enterRig(rig: Rig): void {
    const { origin, heading, walk } = this;
    this.rig = rig;
    this.nextBall = Ball.First;
    const { position, rotation } = this.scene.worldPose(this.anchorPose, rig.anchor as AnyEntity, this.leg.moment);
    origin.difference(walk.center, position).unrotated(origin, rotation);
    heading.unrotated(walk.direction, rotation);
  }

  private nextInRig({ numbers, count, anchor }: Rig): number {
    const { anchorPose, leg, index, origin, heading } = this;
    const end = Ball.First + count * Ball.Size;
    for (let ball = this.nextBall; ; ball += Ball.Size) {
      ball = this.firstNear(numbers, ball, end, origin, heading);
      if (ball === end) break;
      const record = numbers[ball + Ball.Record] | 0;
      if (!this.wants(record)) continue;
      this.nextBall = ball + Ball.Size;
      // Posed only now, since a filter's own queries may have posed it for another moment.
      const entity = index.entities[record] as AnyEntity;
      const parentPose = entity.parentAt(leg.moment.tick) === anchor ? anchorPose : null;
      if (entity === anchor) pose.copy(anchorPose);
      else this.scene.worldPose(pose, entity, leg.moment, parentPose);
      this.solid.setPose((index.owners[record] as AnyCollider).offsetFrom(pose));
      return record;
    }
    this.rig = null;
    return Leaf.None;
  }

  /** The first of a run of balls that the probe's line comes near enough to, or else `end`. */
  private firstNear(balls: ArrayLike<number>, start: number, end: number, origin: Vec3, heading: Vec3): number {
    const { x: fromX, y: fromY, z: fromZ } = origin;
    const { x: dirX, y: dirY, z: dirZ } = heading;
    const { probeReach } = this;
    const { limit } = this.walk;
    for (let ball = start & Index.Any; ball < end; ball = (ball + Ball.Size) & Index.Any) {
      const x = balls[ball + Ball.X] - fromX;
      const y = balls[ball + Ball.Y] - fromY;
      const z = balls[ball + Ball.Z] - fromZ;
      const along = Math.max(0, Math.min(limit, x * dirX + y * dirY + z * dirZ));
      const off = (x - dirX * along) ** 2 + (y - dirY * along) ** 2 + (z - dirZ * along) ** 2;
      if (off <= (balls[ball + Ball.Radius] + probeReach) ** 2) return ball;
    }
    return end;
  }
}
