// A rig is a few colliders that move together, such as a player's hitboxes, held as one leaf of the moving tree.
// Each has a ball in the anchor's frame that holds it wherever it has been, however turned. A query tries the balls,
// and works out a part's pose only if it gets past that.

import type { Form } from '../../geometry/form.js';
import { boundsOf } from '../../geometry/solid.js';
import { Bounds } from '../../math/bounds.js';
import { List } from '../../math/list.js';
import { IDENTITY, Place, Pose } from '../../math/pose.js';
import { ownLayout } from '../../math/scratch.js';
import type { AnyCollider } from '../collider.js';
import type { AnyEntity } from '../entity.js';
import { forecast, isForeseen } from './forecast.js';
import type { ScopeIndex } from './scope-index.js';
import { Spot, type Spots } from './spots.js';

/** The layout of `Rig.numbers`. Thousands of rigs are read each tick, so their numbers are kept side by side. */
const enum Head {
  /** The box around it all, in the anchor's frame: its centre, then its half sizes. */
  X,
  Y,
  Z,
  HalfX,
  HalfY,
  HalfZ,
  /** The radius about the anchor that holds that box. */
  Reach,
  /** Where its leaf was put in the tree. */
  InsertedX,
  InsertedY,
  InsertedZ,
}

/** The layout of each part's ball, the first of which follows the head. */
export const enum Ball {
  Radius,
  X,
  Y,
  Z,
  /** The radius about the part's entity's origin that holds the part itself. */
  Reach,
  /** The part's record. */
  Record,
  Size,
  First = 10,
}

/** A ball that must grow takes this much more than it needs, so that it soon settles. */
const SPARE = 1.02;

const box = new Bounds();
const local = new Bounds();
const before = new Pose();
const now = new Pose();
const measured = ownLayout({ reach: NaN });

export class Rig {
  /** The top entity, or `null` while the rig waits to be reused. */
  anchor: AnyEntity | null = null;
  /** Set before it is used. */
  index = null as unknown as ScopeIndex;
  readonly numbers = [0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5];
  /** Where its row is in `spots`. */
  private readonly row: number;
  movedAt = 0;
  /** Whether its leaf may need to grow; whether its balls may; and whether they have since it was made. */
  dirty = false;
  reshaped = false;
  stretched = false;
  /** Whether it is among its index's latecomers. */
  isLate = false;
  count = 0;
  /** Its place among the rigs in use. */
  place = 0;
  /** It exists while `from <= time < to`. */
  from = NaN;
  to = NaN;
  /** The entities that point at it. */
  readonly members = new List<AnyEntity>();

  constructor(
    readonly leaf: number,
    private readonly spots: Spots,
  ) {
    this.row = spots.reserve(leaf);
  }

  recordOf(part: number): number {
    return this.numbers[Ball.First + part * Ball.Size + Ball.Record] | 0;
  }

  colliderOf(part: number): AnyCollider {
    return this.index.owners[this.recordOf(part)] as AnyCollider;
  }

  /** Notes that the anchor has moved to a local pose. Returns whether the leaf may have to grow. */
  anchorMoved(anchor: AnyEntity, to: Pose): boolean {
    const { spots, row } = this;
    const pose = anchor.above === null ? to : anchor.getWorldPose(now);
    pose.store(spots.rows, row + Spot.Pose);
    return !isForeseen(spots.rows, row, pose);
  }

  /** Adds a part, and returns where its ball is. */
  add(collider: AnyCollider, form: Form, record: number): number {
    const { numbers } = this;
    const { entity } = collider;
    const ball = Ball.First + this.count++ * Ball.Size;
    while (numbers.length < ball + Ball.Size) numbers.push(0.5);
    numbers[ball + Ball.Record] = record;
    form.measureReach(measured, collider.offset.position);
    numbers[ball + Ball.Reach] = measured.reach;
    numbers[ball + Ball.Radius] = -1;
    if (this.count === 1) numbers[Head.Reach] = -1;
    if (entity === this.anchor) {
      const { center, half } = boundsOf(box, form, collider.offset);
      numbers[ball + Ball.X] = center.x;
      numbers[ball + Ball.Y] = center.y;
      numbers[ball + Ball.Z] = center.z;
      const corner = Math.sqrt(half.x * half.x + half.y * half.y + half.z * half.z);
      // A round shape does not fill the corners of its box.
      numbers[ball + Ball.Radius] = Math.min(
        corner,
        form.model === null ? form.radius + Math.sqrt(form.size.x ** 2 + form.size.y ** 2 + form.size.z ** 2) : corner,
      );
      this.include(box);
    } else this.follow(entity, ball, -1);
    this.stretched = false;
    return ball;
  }

  /** It exists until just before the next tick. */
  end(tick: number): void {
    this.dirty = false;
    this.to = tick + 1;
    this.spots.vacate(this.row);
  }

  clear(): void {
    this.count = 0;
    this.anchor = null;
    this.to = -Infinity;
  }

  /** Notes that an entity below the anchor has moved. Returns whether the leaf may have to grow. */
  partMoved(entity: AnyEntity): boolean {
    // A ball is convex, so one that holds a child at each waypoint holds its path too.
    if (entity.ball > 0) return !this.holds(entity) && this.follow(entity, entity.ball, -1);
    this.reshaped = true;
    return true;
  }

  /** @internal Whether an entity has gone so far in this step that the rig had better start afresh. */
  isLeftBehindBy({ travel }: AnyEntity): boolean {
    return travel > 2 * this.numbers[Head.Reach];
  }

  private holds({ ball, stance }: AnyEntity): boolean {
    const { numbers } = this;
    const room = numbers[ball + Ball.Radius] - numbers[ball + Ball.Reach];
    const off =
      (numbers[ball + Ball.X] - stance[Place.X]) ** 2 +
      (numbers[ball + Ball.Y] - stance[Place.Y]) ** 2 +
      (numbers[ball + Ball.Z] - stance[Place.Z]) ** 2;
    return off <= room * room;
  }

  /** Grows a part's ball to hold it now, and along the moves made after `pathTick`. Returns whether it had to. */
  private follow(entity: AnyEntity, ball: number, pathTick: number): boolean {
    const { numbers } = this;
    let radius = numbers[ball + Ball.Reach];
    let top = entity;
    for (; ; top = top.above as AnyEntity) {
      if (top.movedAt === pathTick) radius += top.travel;
      if (top.above === this.anchor) break;
      const { x, y, z } = top.getPose(now).position;
      radius += Math.sqrt(x * x + y * y + z * z);
    }
    const { x, y, z } = top.getPose(now).position;
    const old = numbers[ball + Ball.Radius];
    const backX = numbers[ball + Ball.X] - x;
    const backY = numbers[ball + Ball.Y] - y;
    const backZ = numbers[ball + Ball.Z] - z;
    const apart = Math.sqrt(backX * backX + backY * backY + backZ * backZ);
    if (apart + radius <= old) return false;

    const grown = old < 0 ? radius : Math.max(radius, (apart + radius + old) / 2);
    const back = grown > radius ? (grown - radius) / apart : 0;
    const { center, half } = box;
    numbers[ball + Ball.X] = center.x = x + backX * back;
    numbers[ball + Ball.Y] = center.y = y + backY * back;
    numbers[ball + Ball.Z] = center.z = z + backZ * back;
    numbers[ball + Ball.Radius] = half.x = half.y = half.z = grown * SPARE;
    this.include(box);
    this.stretched = true;
    return true;
  }

  /** The box around it all in the anchor's frame, in shared scratch. */
  readLocal(): Bounds {
    return local.load(this.numbers, Head.X);
  }

  private include(bounds: Bounds): void {
    const { numbers } = this;
    const whole = numbers[Head.Reach] < 0 ? bounds : this.readLocal().include(bounds);
    const { center, half } = whole;
    whole.store(numbers, Head.X);
    numbers[Head.Reach] = Math.sqrt(
      (Math.abs(center.x) + half.x) ** 2 + (Math.abs(center.y) + half.y) ** 2 + (Math.abs(center.z) + half.z) ** 2,
    );
  }

  markInserted({ center }: Bounds): void {
    const { numbers } = this;
    numbers[Head.InsertedX] = center.x;
    numbers[Head.InsertedY] = center.y;
    numbers[Head.InsertedZ] = center.z;
  }

  /** Whether it has gone more than that many of its own radii from where it was inserted. */
  hasWandered({ center, half }: Bounds, radii: number): boolean {
    const { numbers } = this;
    const gone =
      (center.x - numbers[Head.InsertedX]) ** 2 +
      (center.y - numbers[Head.InsertedY]) ** 2 +
      (center.z - numbers[Head.InsertedZ]) ** 2;
    return gone > radii * radii * (half.x * half.x + half.y * half.y + half.z * half.z);
  }

  /**
   * Writes a box that holds it now, and wherever it has been in this step if the past can see that.
   * It also takes in where it is heading.
   */
  measure(out: Bounds): Bounds {
    const anchor = this.anchor as AnyEntity;
    const { clock, log } = anchor.scene;
    const pathTick = this.from <= clock.tick ? clock.tick : -1;
    for (let i = 0; this.reshaped && i < this.count; i++) {
      const { entity } = this.colliderOf(i);
      if (entity !== anchor) this.follow(entity, Ball.First + i * Ball.Size, pathTick);
    }
    this.reshaped = false;
    const worldPose = anchor.getWorldPose(now);
    const { center, half } = out.around(this.readLocal(), worldPose);
    const { spots, row, numbers } = this;
    const isOnePiece = this.count === 1 && this.colliderOf(0).entity === anchor;
    let lever = isOnePiece ? Math.min(numbers[Head.Reach], numbers[Ball.First + Ball.Reach]) : numbers[Head.Reach];
    worldPose.store(spots.rows, row + Spot.Pose);
    spots.rows[row + Spot.Record] = isOnePiece && this.colliderOf(0).offset === IDENTITY ? this.recordOf(0) : -1;
    spots.rows[row + Spot.Radius] = lever;
    if (isOnePiece && numbers[Head.X] === 0 && numbers[Head.Y] === 0 && numbers[Head.Z] === 0) {
      // A turned box can reach farther than the round thing in it.
      half.x = Math.min(half.x, lever);
      half.y = Math.min(half.y, lever);
      half.z = Math.min(half.z, lever);
    }

    let stray = 0;
    for (let entity: AnyEntity | null = anchor; entity !== null; entity = entity.above) {
      const { position, rotation } = entity.getPose(now);
      if (entity.movedAt === pathTick) {
        const { position: from, rotation: q } = log.poseAt(entity, clock.stepStart, before);
        const { travel } = entity;
        const cosine = q.x * rotation.x + q.y * rotation.y + q.z * rotation.z + q.w * rotation.w;
        stray += 2 * lever * Math.sqrt(Math.max(0, 1 - cosine * cosine));
        lever += travel;
        if (entity !== anchor || entity.above !== null) stray += travel;
        else {
          // A root's box is drawn out to where it started. A path of known length stays within an ellipse about that line.
          const backX = (from.x - position.x) / 2;
          const backY = (from.y - position.y) / 2;
          const backZ = (from.z - position.z) / 2;
          center.x += backX;
          center.y += backY;
          center.z += backZ;
          half.x += Math.abs(backX);
          half.y += Math.abs(backY);
          half.z += Math.abs(backZ);
          stray += Math.sqrt(Math.max(0, (travel * travel) / 4 - backX * backX - backY * backY - backZ * backZ));
        }
      }
      lever += Math.sqrt(position.x * position.x + position.y * position.y + position.z * position.z);
    }
    half.x += stray;
    half.y += stray;
    half.z += stray;
    forecast(spots.rows, row, out, anchor);
    return out;
  }
}
