// Follows one scope, and says in a frame per step what a replica of it must change. The work goes with what changed.
import { Path, Way } from '../history/path.js';
import { List } from '../math/list.js';
import { Pose } from '../math/pose.js';
import { Quat } from '../math/quat.js';
import type { AnyEntity } from '../scene/entity.js';
import { hasJumped } from '../scene/motion.js';
import type { AnyScope } from '../scene/scope.js';
import { findBends } from './bends.js';
import { isSameBytes } from './encoding.js';
import { findApproach } from './entrance.js';
import { type BandState, type Changes, type PackedFrame, packFrame } from './frame.js';
import { GridPose, MoveWriter } from './moves.js';
import { refOf, type ShapeTable } from './shapes.js';
import { collectShapes, type Describer, type PoseState, type Values, writePose } from './state.js';

/** Who a feed is for. Trusted readers get `data` and exact poses. */
export interface Audience {
  readonly describer: Describer;
  /** Whether readers have a large shape without being sent it. */
  readonly hasShape?: (key: number) => boolean;
  /** The entities to show now, with their ancestors. By default, all. */
  readonly select?: (scope: AnyScope) => ReadonlySet<AnyEntity>;
  /** Where those are chosen from. Readers are told whenever it is another array. */
  readonly bands?: (scope: AnyScope) => BandState[];
  /** Those that have been handed over in this step, of which readers may hold ghosts already, and to which scope. */
  readonly arrivals?: () => ReadonlyMap<AnyEntity, AnyScope>;
}

/** What readers know of an entity. */
class Member {
  readonly pose = new GridPose();
  values: Values = { replicated: null, secrets: null };
  shapeKeys: number[] = [];

  constructor(readonly slot: number) {}
}

const path = new Path();
const now = new Pose();
const onward = new Pose();
const back = new Quat();

/** Where an entity's step would have ended if the portals on its path were not there. `null` if it teleported. */
function unfoldStep(entity: AnyEntity): PoseState | null {
  const { log, clock } = entity.scene;
  const { waypoints, length, hasJump } = log.readPath(entity, clock.tick, path);
  if (hasJump) return null;
  const { position, rotation } = entity.getPose(onward);
  for (let i = length - 2; i >= 0; i--) {
    if (waypoints[i].way !== Way.Portal) continue;
    back.invert(waypoints[i].turn);
    position.difference(position, waypoints[i + 1].position).rotated(position, back);
    position.sum(position, waypoints[i].position);
    rotation.product(back, rotation);
  }
  return writePose(onward);
}

const isDead = ({ gone, departed }: AnyEntity) => gone && !departed;

export class Feed {
  /** What may have changed in this step, other than by a plain move, and what moved. */
  readonly changed = new Set<AnyEntity>();
  readonly moved = new List<AnyEntity>();

  private readonly members = new Map<AnyEntity, Member>();
  /** The members with values, in which the game can make changes that nothing tells of. */
  private readonly watched = new Map<AnyEntity, Member>();
  /** Those whose bends are in this step's frame. */
  private readonly bent = new Set<AnyEntity>();
  private readonly freeSlots: number[] = [];
  /** How many members have each large shape. */
  private readonly shapeUses = new Map<number, number>();
  private readonly moves = new MoveWriter();
  private selected: ReadonlySet<AnyEntity> | undefined;
  private bands: BandState[] | undefined;
  private changes: Changes = {};

  constructor(
    readonly scope: AnyScope,
    private readonly audience: Audience,
  ) {
    if (!audience.select) for (const entity of scope.entities) this.changed.add(entity);
  }

  /** Takes in the step that is ending. */
  update(): void {
    const { changed, moved, members } = this;
    this.changes = {};
    if (this.bent.size > 0) this.bent.clear();
    this.selected = this.audience.select?.(this.scope);
    const bands = this.audience.bands?.(this.scope);
    if (bands !== this.bands) this.changes.bands = this.bands = bands;
    if (this.selected) {
      this.noteComers(this.selected);
      for (const entity of this.selected) if (!members.has(entity)) changed.add(entity);
      for (const entity of members.keys()) if (!this.selected.has(entity)) changed.add(entity);
    }
    this.noteStrays();
    for (let i = 0; i < moved.length; i++) this.move(moved.at(i));
    moved.clear();
    for (const [entity, member] of this.watched) if (!changed.has(entity)) this.compareValues(entity, member);
    const gone = [...changed].filter((entity) => !this.shows(entity));
    for (const entity of gone) changed.delete(entity);
    for (const entity of changed) this.put(entity);
    for (const entity of gone) this.drop(entity);
    const moves = this.moves.take();
    if (moves.length > 0) this.changes.moves = moves;
  }

  /** What `update` found. */
  delta(): PackedFrame {
    return this.pack(false, this.changes);
  }

  /** All that is shown. Call it right after `update`. */
  snapshot(): PackedFrame {
    const { describer, hasShape } = this.audience;
    const shapes: ShapeTable = new Map();
    const puts: Changes['puts'] = [];
    const left = new Map(this.members);
    const put = (entity: AnyEntity | null) => {
      const member = entity && left.get(entity);
      if (!member) return;
      left.delete(entity);
      put(entity.above);
      collectShapes(shapes, entity.colliders, hasShape);
      puts.push([member.slot, describer.describe(entity), hasJumped(entity)]);
    };
    for (const entity of left.keys()) put(entity);
    return this.pack(true, { shapes, puts, ...(this.bands && { bands: this.bands }) });
  }

  private pack(isSnapshot: boolean, changes: Changes): PackedFrame {
    return packFrame({ scope: this.scope.id, tick: this.scope.scene.clock.tick + 1, isSnapshot, changes });
  }

  private shows(entity: AnyEntity): boolean {
    return entity.home === this.scope && !entity.gone && !entity.isGhost && (this.selected?.has(entity) ?? true);
  }

  private move(entity: AnyEntity): void {
    const member = this.members.get(entity);
    if (member === undefined) return;
    const hasBends = this.audience.describer.isTrusted && this.noteBends(entity, member);
    if (this.changed.size > 0 && this.changed.has(entity)) return;
    if (hasJumped(entity) && !hasBends) this.changed.add(entity);
    else if (this.audience.describer.isTrusted) this.addPose(member, writePose(entity.getPose(now)));
    else if (!this.moves.write(member.slot, member.pose, entity.getPose(now))) this.changed.add(entity);
  }

  /** @returns whether readers now know its whole way */
  private noteBends(entity: AnyEntity, { slot }: Member): boolean {
    const bends = findBends(entity);
    if (bends === null) return false;
    this.changes.bends ??= [];
    this.changes.bends.push([slot, bends]);
    this.bent.add(entity);
    return true;
  }

  /** Call while `changed` holds just what the step itself has changed. */
  private noteComers(selected: ReadonlySet<AnyEntity>): void {
    const { changes, members } = this;
    for (const entity of selected) {
      const isTop = !members.has(entity) && (entity.above === null || members.has(entity.above));
      const entrance = isTop && this.shows(entity) && findApproach(entity, this.changed);
      if (!entrance) continue;
      changes.entrances ??= [];
      changes.entrances.push([entity.id, entrance]);
    }
  }

  private noteStrays(): void {
    const { changes, scope, audience } = this;
    for (const [entity, destination] of audience.arrivals?.() ?? []) {
      if (destination !== scope || this.shows(entity)) continue;
      changes.strays ??= [];
      const onward = entity.movedAt === scope.scene.clock.tick ? unfoldStep(entity) : null;
      changes.strays.push([entity.id, onward, !audience.describer.isTrusted && !isDead(entity)]);
    }
  }

  private addPose({ slot }: Member, pose: PoseState | null): void {
    if (pose === null) return;
    this.changes.poses ??= [];
    this.changes.poses.push(slot, ...pose);
  }

  private compareValues(entity: AnyEntity, member: Member): void {
    const { describer } = this.audience;
    const values = describer.values(entity);
    const isPublic = isSameBytes(values.secrets, member.values.secrets);
    // Secrets go by the order of the colliders, which only a whole state gives.
    if (!isPublic) this.changed.add(entity);
    if (!isPublic || isSameBytes(values.replicated, member.values.replicated)) return;
    member.values = values;
    this.changes.values ??= [];
    this.changes.values.push([member.slot, values]);
  }

  private put(entity: AnyEntity): void {
    const { changes, members, shapeUses, audience } = this;
    if (!this.changed.delete(entity)) return;
    for (let above = entity.above; above !== null; above = above.above) {
      if (!this.changed.has(above)) continue;
      this.put(above);
      break;
    }
    let member = members.get(entity);
    if (member !== undefined) this.noteLeave(entity, member);
    member ??= new Member(this.freeSlots.pop() ?? members.size);
    members.set(entity, member);

    const { colliders } = entity;
    const state = audience.describer.describe(entity, colliders);
    const keys = colliders.map(({ shape }) => refOf(shape)).filter((ref) => typeof ref === 'number');
    if (keys.length > 0) {
      changes.shapes ??= new Map();
      collectShapes(changes.shapes, colliders, (key) => shapeUses.has(key) || audience.hasShape?.(key) === true);
    }
    this.setShapes(member, keys);
    member.pose.snap(entity.getPose(now));
    member.values = state;
    if (audience.describer.isTrusted || entity.replicated !== undefined) this.watched.set(entity, member);
    else this.watched.delete(entity);
    changes.puts ??= [];
    changes.puts.push([member.slot, state, hasJumped(entity) && !this.bent.has(entity)]);
  }

  private drop(entity: AnyEntity): void {
    const member = this.members.get(entity);
    if (member === undefined) return;
    this.noteLeave(entity, member);
    this.members.delete(entity);
    this.watched.delete(entity);
    this.setShapes(member, []);
    this.freeSlots.push(member.slot);
    this.changes.drops ??= [];
    this.changes.drops.push(member.slot);
    // A rewound query sees its last move, and so must a reader.
    const hasMoved = entity.movedAt === entity.scene.clock.tick;
    if (this.audience.describer.isTrusted) {
      if (hasMoved) this.addPose(member, this.bent.has(entity) ? writePose(entity.getPose(now)) : unfoldStep(entity));
      return;
    }
    if (hasMoved && !hasJumped(entity)) this.moves.write(member.slot, member.pose, entity.getPose(now));
    if (isDead(entity)) return;
    this.changes.departures ??= [];
    this.changes.departures.push([member.slot, entity.departed || entity.home.remote]);
  }

  private noteLeave(entity: AnyEntity, { slot }: Member): void {
    const pose = hasJumped(entity) && !this.audience.describer.isTrusted ? unfoldStep(entity) : null;
    if (pose === null) return;
    const { log, clock } = entity.scene;
    this.changes.leaves ??= [];
    this.changes.leaves.push([slot, writePose(log.poseAt(entity, clock.stepStart, onward)), pose]);
  }

  private setShapes(member: Member, keys: number[]): void {
    const { shapeUses } = this;
    for (const key of keys) shapeUses.set(key, (shapeUses.get(key) ?? 0) + 1);
    for (const key of member.shapeKeys) {
      const uses = (shapeUses.get(key) as number) - 1;
      if (uses > 0) shapeUses.set(key, uses);
      else shapeUses.delete(key);
    }
    member.shapeKeys = keys;
  }
}
