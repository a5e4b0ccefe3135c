// The past poses of whatever moved. It is an undo log: the first move in a step saves the pose that is about to be
// lost, in that tick's frame. What rests is never written, and an expired frame is simply reused.
import { enlarged, List } from '../math/list.js';
import { Pose } from '../math/pose.js';
import type { Quat } from '../math/quat.js';
import type { Vec3 } from '../math/vec3.js';
import type { Clock, Moment } from './clock.js';
import { Path, Way } from './path.js';

/** The `movedAt` of something that has never moved. */
export const NEVER = -(2 ** 29);
/**
 * A world that never steps must not fill memory. So once a step's frame has this many cells, a path with more than
 * `FEW_WAYPOINTS` is cut short, and the rest of it counts as one teleport.
 */
const FULL_FRAME = 2 ** 20;
const FEW_WAYPOINTS = 1024;
/** Unused columns are looked for once in this many ticks. */
const SWEEP_TICKS = 32;
/** Past this many columns, they are packed together once three in four are unused. */
const FEW_COLUMNS = 1024;

/** What the log keeps on each thing that it follows. */
interface Logged {
  readonly pose: Pose;
  /** The latest tick after which it moved. */
  movedAt: number;
  /** The first such tick since it got its column. */
  firstMovedAt: number;
  /** Its place in every frame's `entries`, or -1. */
  column: number;
  /** How many waypoints it has left in the step `movedAt`, and where the latest is. */
  waypoints: number;
  lastWaypoint: number;
}

/** The layout of a waypoint. The first of a step is followed by the rotation, and one at a portal by the turn. */
const enum Cell {
  X,
  Y,
  Z,
  /** The `Way` on, plus where the next waypoint is, if there is one. Those places are multiples of `Size`. */
  Onward,
  Size,
}

class Frame {
  cells = new Float64Array(0);
  used = 0;
  /** Per column, its first cell. If it rested in this tick: minus the number of ticks until it next moved. */
  entries = new Int32Array(0);
}

const path = new Path();
const end = new Pose();

export class PoseLog {
  private readonly frames: Frame[];
  private current: Frame;
  private readonly columns = new List<Logged | null>();
  private readonly freeColumns = new List<number>();
  /** Where `locate` found a pose. */
  private cells: Float64Array;
  private at = 0;

  constructor(private readonly clock: Clock) {
    this.frames = Array.from({ length: clock.historyTicks + 1 }, () => new Frame());
    this.current = this.frames[0];
    this.cells = this.current.cells;
  }

  /** Rises with every move in a step, so that other changes can tell which moves came after them. */
  get mark(): number {
    return this.current.used;
  }

  private frameAt(tick: number): Frame {
    return this.frames[tick % this.frames.length];
  }

  private allot(frame: Frame, length: number): number {
    const at = frame.used;
    frame.used += length;
    if (frame.used > frame.cells.length) this.enlarge(frame);
    return at;
  }

  /** Frames grow in small steps because there are many of them. */
  private enlarge(frame: Frame): void {
    const previous = this.frameAt(this.clock.tick + this.frames.length - 1);
    const cells = new Float64Array(previous.used >= frame.used ? previous.used : frame.used + (frame.used >> 3));
    cells.set(frame.cells);
    frame.cells = cells;
  }

  private setEntry(frame: Frame, column: number, entry: number): void {
    if (column >= frame.entries.length) frame.entries = enlarged(frame.entries, this.columns.length);
    frame.entries[column] = entry;
  }

  /** Points the item's column at the cell `at`, for this tick and those in which it rested before. */
  private index(item: Logged, tick: number, frame: Frame, at: number): void {
    const { oldestTick } = this.clock;
    if (item.column < 0) {
      item.column = this.freeColumns.length > 0 ? this.freeColumns.pop() : this.columns.length;
      if (item.column === this.columns.length) this.columns.push(item);
      else this.columns.set(item.column, item);
      item.firstMovedAt = tick;
    } else {
      for (let rested = Math.max(item.movedAt + 1, oldestTick); rested < tick; rested++) {
        this.setEntry(this.frameAt(rested), item.column, rested - tick);
      }
    }
    this.setEntry(frame, item.column, at);
    item.movedAt = tick;
    item.waypoints = 0;
  }

  /** Call just before changing an item's pose. Returns whether the path now has one more jump or portal. */
  depart(item: Logged, way: Way, turn: Quat | null): boolean {
    return this.addWaypoint(item, item.pose, this.clock.tick, this.current, way, turn);
  }

  /** Writes that an item, which has never moved, came from a pose in the step after a kept tick. */
  backfill(item: Logged, tick: number, from: Pose): void {
    this.addWaypoint(item, from, tick, this.frameAt(tick), Way.Travel, null);
  }

  private addWaypoint(item: Logged, pose: Pose, tick: number, frame: Frame, way: Way, turn: Quat | null): boolean {
    const first = item.movedAt !== tick;
    if (!first && item.waypoints >= FEW_WAYPOINTS && item.lastWaypoint >= FULL_FRAME) return false;
    const { position, rotation } = pose;
    const withRotation = first ? rotation : turn;
    const at = this.allot(frame, withRotation === null ? Cell.Size : 2 * Cell.Size);
    const { cells } = frame;
    if (first) this.index(item, tick, frame, at);
    else cells[item.lastWaypoint + Cell.Onward] += at;
    const onward = ++item.waypoints >= FEW_WAYPOINTS && at >= FULL_FRAME ? Way.Jump : way;
    item.lastWaypoint = at;
    cells[at + Cell.X] = position.x;
    cells[at + Cell.Y] = position.y;
    cells[at + Cell.Z] = position.z;
    cells[at + Cell.Onward] = onward;
    if (withRotation !== null) {
      cells[at + Cell.Size] = withRotation.x;
      cells[at + Cell.Size + 1] = withRotation.y;
      cells[at + Cell.Size + 2] = withRotation.z;
      cells[at + Cell.Size + 3] = withRotation.w;
    }
    return onward !== Way.Travel;
  }

  /** Finds an item's saved pose for a tick up to its `movedAt`. Returns whether it moved in the step after that tick. */
  private locate(item: Logged, tick: number): boolean {
    const logged = Math.max(tick, item.firstMovedAt);
    let frame = this.frameAt(logged);
    const entry = frame.entries[item.column];
    if (entry < 0) frame = this.frameAt(logged - entry);
    this.cells = frame.cells;
    this.at = entry < 0 ? frame.entries[item.column] : entry;
    return entry >= 0 && logged === tick;
  }

  private readPosition(out: Vec3, at: number): Vec3 {
    const { cells } = this;
    out.x = cells[at + Cell.X];
    out.y = cells[at + Cell.Y];
    out.z = cells[at + Cell.Z];
    return out;
  }

  private readRotation(out: Quat, waypoint: number): void {
    const { cells } = this;
    const at = waypoint + Cell.Size;
    out.x = cells[at];
    out.y = cells[at + 1];
    out.z = cells[at + 2];
    out.w = cells[at + 3];
  }

  private poseAtTick(item: Logged, tick: number, out: Pose): Pose {
    if (tick > item.movedAt) return item.pose;
    this.locate(item, tick);
    this.readPosition(out.position, this.at);
    this.readRotation(out.rotation, this.at);
    return out;
  }

  /** The path that an item took in the step after `tick`, in which it must have moved. */
  readPath(item: Logged, tick: number, out: Path): Path {
    this.locate(item, tick);
    out.length = 0;
    for (let at = this.at, more = true; more; ) {
      const waypoint = out.add();
      const onward = this.cells[at + Cell.Onward] | 0;
      this.readPosition(waypoint.position, at);
      waypoint.mark = at;
      waypoint.way = onward % Cell.Size;
      if (waypoint.way === Way.Portal) this.readRotation(waypoint.turn, at);
      at = onward - waypoint.way;
      more = at > 0;
    }
    const last = out.add();
    last.way = Way.Travel;
    last.position.copy(this.poseAtTick(item, tick + 1, end).position);
    out.schedule(tick);
    return out;
  }

  /** An item's local position at a moment: either `out.position` or its present one. Quicker than `poseAt`. */
  positionAt(item: Logged, moment: Moment, out: Pose): Vec3 {
    const { tick, fraction } = moment;
    if (tick > item.movedAt) return item.pose.position;
    const moved = this.locate(item, tick);
    const position = this.readPosition(out.position, this.at);
    if (!moved || fraction === 0) return position;
    if (this.cells[this.at + Cell.Onward] !== Way.Travel) return this.poseAt(item, moment, out).position;
    let to = item.pose.position;
    if (tick < item.movedAt) {
      this.locate(item, tick + 1);
      to = this.readPosition(end.position, this.at);
    }
    position.x += (to.x - position.x) * fraction;
    position.y += (to.y - position.y) * fraction;
    position.z += (to.z - position.z) * fraction;
    return position;
  }

  /** An item's local pose at a moment: either `out` or its present one. */
  poseAt(item: Logged, moment: Moment, out: Pose): Pose {
    const { tick } = moment;
    const pose = this.poseAtTick(item, tick, out);
    if (pose !== out || moment.fraction === 0 || !this.locate(item, tick)) return pose;
    if (this.cells[this.at + Cell.Onward] === Way.Travel) {
      this.positionAt(item, moment, out);
      out.rotation.blend(this.poseAtTick(item, tick + 1, end).rotation, moment);
    } else if (!this.readPath(item, tick, path).hasJump)
      path.follow(out, this.poseAtTick(item, tick + 1, end).rotation, moment);
    return out;
  }

  /** Call after the clock has advanced. */
  startTick(): void {
    const { tick } = this.clock;
    const frame = this.frameAt(tick);
    // A frame that a burst of movement once swelled gives its memory back.
    if (frame.cells.length > 4 * Math.max(frame.used, this.current.used) + 1024) frame.cells = new Float64Array(0);
    frame.used = 0;
    this.current = frame;
    if (tick % SWEEP_TICKS === 0 && this.columns.length > 0) this.freeRestingColumns();
  }

  private freeRestingColumns(): void {
    const { columns, freeColumns } = this;
    for (let column = 0; column < columns.length; column++) {
      const item = columns.at(column);
      if (item === null || item.movedAt >= this.clock.oldestTick) continue;
      item.column = -1;
      columns.set(column, null);
      freeColumns.push(column);
    }
    if (columns.length > FEW_COLUMNS && 4 * freeColumns.length > 3 * columns.length) this.packColumns();
    else if (freeColumns.length === columns.length) {
      columns.clear();
      freeColumns.clear();
    }
  }

  private packColumns(): void {
    const { columns } = this;
    const items = columns.toArray().filter((item) => item !== null);
    for (const frame of this.frames) frame.entries = Int32Array.from(items, ({ column }) => frame.entries[column] ?? 0);
    columns.clear();
    this.freeColumns.clear();
    for (const item of items) {
      item.column = columns.length;
      columns.push(item);
    }
  }
}
