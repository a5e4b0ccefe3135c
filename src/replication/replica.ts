// Keeps ghosts in step with feeds. An entity is one object for as long as it is held, whichever scope's feed has it.
// A tick is played by `open` for each of its frames, `blend` any number of times, and `close`, all in `scene.mirror`.

import { Way } from '../history/path.js';
import type { World } from '../index.js';
import { List } from '../math/list.js';
import { Pose } from '../math/pose.js';
import type { AnyEntity } from '../scene/entity.js';
import { rootOf } from '../scene/hierarchy.js';
import { shift } from '../scene/motion.js';
import type { AnyScope } from '../scene/scope.js';
import { followBends } from './bends.js';
import { type Entrance, showFromEntrance } from './entrance.js';
import type { Frame } from './frame.js';
import { GridPose, MoveReader } from './moves.js';
import { restore, restoreValues } from './restore.js';
import type { AnyShape, ShapeRef, ShapeStore, ShapeTable } from './shapes.js';
import { type EntityState, readPoseState } from './state.js';

/** The numbers that each of a frame's `poses` takes. */
const POSE_ROW = 8;

/** An entity's place in one feed, or, with no scope, in none: it has left one and the next has not yet got it. */
class Seat {
  readonly known = new GridPose();
  /** Its pose at the end of the open tick, and whether it gets there through a face. */
  readonly goal = new Pose();
  crosses = false;
  isMoving = false;
  /** `null` if another feed has had later word of it. */
  entity: AnyEntity | null = null;
  /** Its feed sends a large shape only once, so that must be kept for as long as any seat refers to it. */
  shapes: readonly AnyShape[] = [];
  /** What its feed said as it gave the entity up, if anything. One that is `'awaited'` is about to be in another. */
  fate: 'destroyed' | 'awaited' | null = null;
  /** For one that has been handed over: the scope that it was sent to. Its parent may take it on from there. */
  destination: AnyScope | null = null;

  constructor(
    readonly id: number,
    readonly scope: AnyScope | null,
    /** When its feed last described it. With no feed, when to give up on it. */
    public tick: number,
  ) {}
}

/** In place of when to give up on an entity: it is known not to be coming. */
const GIVEN_UP = -Infinity;

const between = new Pose();
const rest = new Pose();

export class Replica {
  /** The id of a client's own entity, which stays where it was last seen until the next feed has it. */
  followed: number | null = null;
  private readonly seatsByScope = new Map<AnyScope, Map<number, Seat>>();
  private readonly seatsById = new Map<number, Seat>();
  private readonly waiting = new Set<Seat>();
  private readonly opened: [AnyScope, Frame][] = [];
  private readonly moving = new List<Seat>();

  constructor(
    private readonly world: World,
    private readonly shapes: ShapeStore,
    /** How many ticks an entity that has gone into another scope waits for that scope's feed. */
    private readonly patience: number,
  ) {}

  get size(): number {
    return this.seatsById.size;
  }

  find(id: number): AnyEntity | undefined {
    const entity = this.seatsById.get(id)?.entity;
    return entity?.gone === false ? entity : undefined;
  }

  /** Whether an entity is the client's own, or in one tree with it. */
  readonly goesWithFollowed = (entity: AnyEntity): boolean => {
    const own = this.find(this.followed ?? 0);
    return own !== undefined && rootOf(entity) === rootOf(own);
  };

  /** Starts on a scope's next frame. */
  open(scope: AnyScope, frame: Frame): void {
    const { moves, poses = [], leaves = [], puts = [], bends = [], strays = [] } = frame.changes;
    this.opened.push([scope, frame]);
    for (const [slot, way] of bends) {
      const { entity } = this.seatAt(scope, slot);
      if (entity?.gone === false) followBends(entity, way);
    }
    for (const [id, onward, isHeld] of strays) {
      const seat = this.seatsById.get(id);
      if (seat?.destination !== scope) continue;
      if (onward && seat.entity?.home === scope) readPoseState(this.startMove(seat, isHeld), onward);
      if (!isHeld) seat.tick = GIVEN_UP;
    }
    if (moves !== undefined) {
      const reader = new MoveReader(moves);
      for (let slot = reader.nextSlot(); slot >= 0; slot = reader.nextSlot()) {
        const seat = this.seatAt(scope, slot);
        reader.read(seat.known, this.startMove(seat, false));
      }
    }
    for (let at = 0; at < poses.length; at += POSE_ROW)
      readPoseState(this.startMove(this.seatAt(scope, poses[at]), false), poses, at + 1);
    for (const [slot, start, onward] of leaves) {
      const seat = this.seatAt(scope, slot);
      // Rounded to the grid, it might start behind the face.
      if (seat.entity?.gone === false) shift(seat.entity, readPoseState(between, start), Way.Travel, null);
      readPoseState(this.startMove(seat, true), onward);
    }
    for (const [, { id, parent, pose }, jumped] of puts) {
      const seat = this.seatsById.get(id);
      const entity = seat?.entity;
      if (seat && entity && !jumped && (entity.above?.id ?? 0) === parent && (parent !== 0 || entity.home === scope))
        readPoseState(this.startMove(seat, false), pose);
    }
  }

  /** Takes all that moves in the open tick a share of the way that it has left. */
  blend(share: { readonly fraction: number }): void {
    const { fraction } = share;
    for (let i = 0; i < this.moving.length; i++) {
      const { entity, goal, crosses } = this.moving.at(i);
      if (entity === null || entity.gone) continue;
      const { position, rotation } = fraction < 1 ? entity.getPose(between) : between.copy(goal);
      position.x += (goal.position.x - position.x) * fraction;
      position.y += (goal.position.y - position.y) * fraction;
      position.z += (goal.position.z - position.z) * fraction;
      if (fraction < 1) rotation.blend(goal.rotation, share);
      if (!crosses || entity.above !== null) shift(entity, between, Way.Travel, null);
      else {
        // It goes by the links that are held here, and so the rest of its way turns with it.
        rest.relative(between, goal);
        if (this.world.transit.travel(entity, between, null) !== null) goal.compose(entity.getPose(between), rest);
      }
    }
  }

  /** Ends the open tick. What comes in is placed before anything goes, since it may only be changing feeds. */
  close(): void {
    const opened = this.opened.splice(0);
    this.blend({ fraction: 1 });
    while (this.moving.length > 0) this.moving.pop().isMoving = false;
    this.release(opened.flatMap(([scope, frame]) => this.applyPuts(scope, frame)));
    for (const seat of this.waiting) if (seat.tick < this.world.tick || this.isLeftOut(seat)) this.forget(seat.id);
  }

  /** Holds an entity that is on its way to a scope, until that scope's feed has it. Parents come first. */
  expect(scope: AnyScope, state: EntityState, shapes: ShapeTable): void {
    const seat = new Seat(state.id, null, this.world.tick + this.patience);
    seat.destination = scope;
    this.seat(seat, scope, state, shapes, true);
    this.waiting.add(seat);
  }

  /** Starts the wait anew for some of those on their way. */
  waitOn(isChosen: (entity: AnyEntity) => boolean): void {
    for (const seat of this.waiting)
      if (seat.entity && seat.tick !== GIVEN_UP && isChosen(seat.entity)) seat.tick = this.world.tick + this.patience;
  }

  forget(id: number): void {
    const seat = this.seatsById.get(id);
    if (seat === undefined) return;
    const own = this.find(this.followed ?? 0);
    // The client's own entity may have got off in time, so it goes only by its own seat.
    for (let above = own?.above; above; above = above.above) if (above === seat.entity) own?.setParent(null);
    seat.entity?.destroy();
    this.vacate(seat);
  }

  /** Removes all that a scope's feed has brought. Its next frame must be a snapshot. */
  forgetScope(scope: AnyScope): void {
    this.release([...(this.seatsByScope.get(scope)?.values() ?? [])]);
    for (const seat of this.waiting) if (seat.entity?.home === scope) this.forget(seat.id);
    this.seatsByScope.delete(scope);
  }

  /** Whether it waited along with the client's own entity, which a feed has since taken up without it. */
  private isLeftOut({ entity }: Seat): boolean {
    return !!this.seatsById.get(this.followed ?? 0)?.scope && entity !== null && this.goesWithFollowed(entity);
  }

  private seatAt(scope: AnyScope, slot: number): Seat {
    const seat = this.seatsByScope.get(scope)?.get(slot);
    if (seat === undefined) throw new RangeError(`a frame names slot ${slot}, which holds no entity`);
    return seat;
  }

  private startMove(seat: Seat, crosses: boolean): Pose {
    seat.crosses = crosses;
    if (!seat.isMoving) this.moving.push(seat);
    seat.isMoving = true;
    return seat.goal;
  }

  /** @returns the seats that the frame gives up */
  private applyPuts(scope: AnyScope, { tick, isSnapshot, changes }: Frame): Seat[] {
    const { shapes = new Map(), puts = [], values = [], drops = [], departures = [] } = changes;
    const before = this.seatsByScope.get(scope) ?? new Map<number, Seat>();
    const seats = isSnapshot ? new Map<number, Seat>() : before;
    const leaving = isSnapshot ? [...before.values()] : drops.map((slot) => this.seatAt(scope, slot));
    const comers = changes.entrances?.filter(([id]) => this.find(id) === undefined);
    for (const slot of drops) this.seatAt(scope, slot).fate = 'destroyed';
    for (const [slot, isHandover] of departures) {
      const seat = this.seatAt(scope, slot);
      seat.fate = isHandover && seat.entity?.home !== scope ? 'awaited' : null;
    }
    this.seatsByScope.set(scope, seats);
    for (const slot of drops) seats.delete(slot);
    for (const [slot, state, jumped] of puts) {
      const seat = new Seat(state.id, scope, tick);
      const rival = this.seatsById.get(state.id);
      const replaced = seats.get(slot);
      if (replaced !== undefined) leaving.push(replaced);
      seats.set(slot, seat);
      seat.shapes = state.colliders?.map(({ shape }) => this.shapes.resolve(shape, shapes)) ?? [];
      seat.known.snap(readPoseState(seat.goal, state.pose));
      const isOldNews = rival?.scope && rival.scope !== scope && rival.tick > tick;
      if (!isOldNews) this.seat(seat, scope, state, shapes, jumped);
    }
    for (const [slot, changed] of values) {
      const { entity } = this.seatAt(scope, slot);
      if (entity?.gone === false) restoreValues(entity, changed, []);
    }
    for (const [id, , isHeld] of changes.strays ?? []) {
      const seat = this.seatsById.get(id);
      if (!isHeld || seat?.destination !== scope || seat.entity === null) continue;
      // It has gone on: through a face, to wait for another feed, or else by a jump.
      if (seat.entity.home !== scope) seat.destination = seat.entity.home;
      else if (!this.goesWithFollowed(seat.entity)) seat.tick = GIVEN_UP;
    }
    if (changes.strays?.some(([id, , isHeld]) => isHeld && id === this.followed)) this.waitOn(this.goesWithFollowed);
    if (comers) this.showEntrances(comers);
    return leaving;
  }

  /** Makes history show new ghosts from when they came. */
  showEntrances(entrances: Iterable<[id: number, entrance: Entrance]>): void {
    this.world.scene.placement.flush();
    for (const [id, entrance] of entrances) {
      const ghost = this.find(id);
      if (ghost) showFromEntrance(ghost, entrance);
    }
  }

  private seat(seat: Seat, scope: AnyScope, state: EntityState, shapes: ShapeTable, jumped: boolean): void {
    const parent = state.parent === 0 ? null : this.find(state.parent);
    // Its parent has gone on to another feed, which will have it too.
    if (parent === undefined || (parent !== null && parent.home !== scope)) return;
    const setting = { scope, parent, shapeOf: (ref: ShapeRef) => this.shapes.resolve(ref, shapes) };
    const entity = restore(this.find(state.id), state, setting, jumped);
    const earlier = this.seatsById.get(state.id);
    if (earlier !== undefined) this.vacate(earlier);
    entity.isGhost = true;
    seat.entity = entity;
    this.seatsById.set(state.id, seat);
  }

  private vacate(seat: Seat): void {
    seat.entity = null;
    this.seatsById.delete(seat.id);
    this.waiting.delete(seat);
  }

  /**
   * Their feeds no longer have these entities. Those that are awaited are held, and so is the client's own with its
   * tree, since the server follows it. Only word that one was destroyed overrules that.
   */
  private release(seats: readonly Seat[]): void {
    const living = seats.filter(({ entity, fate }) => entity !== null && fate !== 'destroyed');
    const hasOwn = living.some(({ id }) => id === this.followed);
    for (const seat of living)
      if (seat.fate === 'awaited' || (hasOwn && this.goesWithFollowed(seat.entity as AnyEntity))) this.hold(seat);
    for (const { id, entity } of seats) if (entity !== null) this.forget(id);
  }

  private hold(seat: Seat): void {
    const next = new Seat(seat.id, null, this.world.tick + this.patience);
    next.entity = seat.entity;
    next.destination = seat.entity?.home ?? null;
    seat.entity = null;
    this.seatsById.set(seat.id, next);
    this.waiting.add(next);
  }
}
