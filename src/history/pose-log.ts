// The past poses of whatever moved. It is an undo log: the first move in a step saves the pose that is about to be
// lost, in that tick's frame. What rests is never written, and an expired frame is simply reused.
import { Index } from '../math/constants.js';
import { enlarged, List } from '../math/list.js';
import { Place, Pose } from '../math/pose.js';
import type { Quat } from '../math/quat.js';
import type { Vec3 } from '../math/vec3.js';
import type { Clock, Moment } from './clock.js';
import { Path, Way } from './path.js';
import { newStance } from './stance.js';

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
  readonly stance: number[];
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
  TurnX = Size,
  TurnY,
  TurnZ,
  TurnW,
}

class Frame {
  cells = new Float64Array(0);
  used = 0;
  /** Per column, its first cell. If it rested in this tick: minus the number of ticks until it next moved. */
  entries = new Int32Array(0);
}

const path = new Path();
const end = new Pose();
const earlier = newStance();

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

  /** Gives a column to an item that sets off in a tick, or points it there from those in which the item rested. */
  private wake(item: Logged, tick: number): void {
    if (item.column < 0) {
      item.column = this.freeColumns.take() ?? this.columns.length;
      if (item.column === this.columns.length) this.columns.push(item);
      else this.columns.set(item.column, item);
      item.firstMovedAt = tick;
      return;
    }
    for (let rested = Math.max(item.movedAt + 1, this.clock.oldestTick); rested < tick; rested++)
      this.setEntry(this.frameAt(rested), item.column, rested - tick);
  }

  /** Call just before an item's first change of pose in a step. */
  setOff(item: Logged, way: Way): void {
    this.startPath(item, item.stance, this.clock.tick, this.current, way);
  }

  /** Writes that an item, which has never moved, came from a pose in the step after a kept tick. */
  backfill(item: Logged, tick: number, from: Pose): void {
    from.store(earlier, 0);
    this.startPath(item, earlier, tick, this.frameAt(tick), Way.Travel);
  }

  private startPath(item: Logged, stance: number[], tick: number, frame: Frame, way: Way): void {
    if (item.movedAt !== tick - 1 || item.column < 0) this.wake(item, tick);
    const at = this.allot(frame, 2 * Cell.Size) & Index.Any;
    this.setEntry(frame, item.column, at);
    item.movedAt = tick;
    item.waypoints = 1;
    item.lastWaypoint = at;
    const { cells } = frame;
    cells[at + Cell.X] = stance[Place.X];
    cells[at + Cell.Y] = stance[Place.Y];
    cells[at + Cell.Z] = stance[Place.Z];
    cells[at + Cell.Onward] = way;
    cells[at + Cell.TurnX] = stance[Place.TurnX];
    cells[at + Cell.TurnY] = stance[Place.TurnY];
    cells[at + Cell.TurnZ] = stance[Place.TurnZ];
    cells[at + Cell.TurnW] = stance[Place.TurnW];
  }

  /** Call just before each later one. Returns whether the path now has one more jump or portal. */
  goOn(item: Logged, way: Way, turn: Quat | null): boolean {
    if (item.waypoints >= FEW_WAYPOINTS && item.lastWaypoint >= FULL_FRAME) return false;
    const at = this.allot(this.current, turn === null ? Cell.Size : 2 * Cell.Size) & Index.Any;
    const { cells } = this.current;
    const onward = ++item.waypoints >= FEW_WAYPOINTS && at >= FULL_FRAME ? Way.Jump : way;
    cells[item.lastWaypoint + Cell.Onward] += at;
    item.lastWaypoint = at;
    for (let axis = 0; axis < 3; axis++) cells[at + Cell.X + axis] = item.stance[Place.X + axis];
    cells[at + Cell.Onward] = onward;
    if (turn !== null) {
      cells[at + Cell.TurnX] = turn.x;
      cells[at + Cell.TurnY] = turn.y;
      cells[at + Cell.TurnZ] = turn.z;
      cells[at + Cell.TurnW] = turn.w;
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

  private readRotation(out: Quat, at: number): void {
    const { cells } = this;
    out.x = cells[at + Cell.TurnX];
    out.y = cells[at + Cell.TurnY];
    out.z = cells[at + Cell.TurnZ];
    out.w = cells[at + Cell.TurnW];
  }

  private poseAtTick(item: Logged, tick: number, out: Pose): Pose {
    if (tick > item.movedAt) return out.load(item.stance, 0);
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

  /** Writes an item's local pose at a moment. */
  poseAt(item: Logged, moment: Moment, out: Pose): Pose {
    const { tick, fraction } = moment;
    const { position, rotation } = this.poseAtTick(item, tick, out);
    if (tick > item.movedAt || fraction === 0 || !this.locate(item, tick)) return out;
    if (this.cells[this.at + Cell.Onward] === Way.Travel) {
      const { position: to, rotation: turned } = this.poseAtTick(item, tick + 1, end);
      position.x += (to.x - position.x) * fraction;
      position.y += (to.y - position.y) * fraction;
      position.z += (to.z - position.z) * fraction;
      rotation.blend(turned, moment);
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
