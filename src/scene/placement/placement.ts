// Decides where queries find each collider: in the fixed tree while it rests, in a rig once it moves. Changes only
// mark what they touch, and `flush` catches up before the next query or step.

import { Form } from '../../geometry/form.js';
import { boundsOf, SolidRef } from '../../geometry/solid.js';
import { Way } from '../../history/path.js';
import { Stance } from '../../history/stance.js';
import { Bounds } from '../../math/bounds.js';
import { List } from '../../math/list.js';
import { Pose } from '../../math/pose.js';
import { scratch } from '../../math/scratch.js';
import type { Face } from '../../portals/face.js';
import type { Tree } from '../../spatial/tree.js';
import type { AnyCollider } from '../collider.js';
import type { AnyEntity } from '../entity.js';
import type { Scene } from '../scene.js';
import { bridge } from './bridge.js';
import { EPOCH_TICKS } from './forecast.js';
import type { Rig } from './rig.js';
import { Record, Role, type ScopeIndex } from './scope-index.js';

/** A rig's parts are tried one by one, so a moving hierarchy with more colliders than this is split up. */
const MAX_PARTS = 32;
/** After this many ticks at rest, colliders go back to the fixed tree. */
const REST_TICKS = 128;

const form = scratch(new Form());
const solid = scratch(new SolidRef());
const pose = new Pose();
const box = new Bounds();

export class Placement {
  /** Whether `flush` has anything to do. */
  stale = false;
  private readonly waiting = new List<AnyCollider>();
  private readonly dirtyRigs = new List<Rig>();
  private readonly uncommitted = new List<ScopeIndex>();
  private readonly busy = new List<ScopeIndex>();
  /** The records retired in this step. */
  private readonly retiredIndexes = new List<ScopeIndex>();
  private readonly retiredRecords = new List<number>();
  private readonly resting = new List<Rig>();

  constructor(private readonly scene: Scene) {}

  /** Ends a collider's record, and gives it a new one if it is still live at the next flush. */
  replace(collider: AnyCollider): void {
    if (collider.rig !== null) this.dissolve(collider.rig);
    else if (collider.index !== null) {
      this.retire(collider.index, collider.record);
      collider.index = null;
    }
    if (collider.queued || !collider.live) return;
    collider.queued = true;
    this.waiting.push(collider);
    this.stale = true;
  }

  dissolve(rig: Rig): void {
    const { tick } = this.scene.clock;
    while (rig.members.length > 0) rig.members.pop().rig = null;
    for (let i = 0; i < rig.count; i++) {
      const collider = rig.colliderOf(i);
      collider.rig = null;
      this.replace(collider);
    }
    rig.end(tick);
    if (rig.from > tick) rig.index.moving.free(rig);
  }

  /** Makes a record that starts at the next tick. */
  record(index: ScopeIndex, owner: AnyCollider | Face, shape: Form, role: number): number {
    const record = index.allocate(owner);
    const { data, at } = index.point(solid, record);
    solid.setForm(shape);
    index.models[record] = shape.model;
    data[at + Record.Role] = role;
    data[at + Record.From] = this.scene.clock.tick + 1;
    data[at + Record.To] = Infinity;
    this.enlist(index);
    return record;
  }

  /** Puts a record that will not move in a tree. */
  fix(index: ScopeIndex, tree: Tree, record: number, at: Pose, bounds: Bounds): void {
    index.point(solid, record).setPose(at);
    index.data[solid.at + Record.From] = this.scene.clock.firstVisibleTick;
    tree.add(record, bounds);
  }

  /** Ends a record at the next tick. One that no tick has shown goes at once. */
  retire(index: ScopeIndex, record: number): void {
    const { firstVisibleTick } = this.scene.clock;
    if (index.data[record * Record.Size + Record.From] >= firstVisibleTick) {
      index.free(record);
      return;
    }
    index.data[record * Record.Size + Record.To] = firstVisibleTick;
    this.retiredIndexes.push(index);
    this.retiredRecords.push(record);
    this.enlist(index);
  }

  /** Notes that an index has changed. */
  enlist(index: ScopeIndex): void {
    if (!index.uncommitted) this.uncommitted.push(index);
    if (!index.busy) this.busy.push(index);
    index.uncommitted = index.busy = this.stale = true;
  }

  moved(entity: AnyEntity, to: Pose, way: Way): void {
    const { rig } = entity;
    if (rig === null) this.movedAbove(entity, entity, way);
    else if (way !== Way.Travel || (entity === rig.anchor ? rig.anchorMoved(entity, to) : rig.partMoved(entity)))
      this.rigMoved(rig, entity, way);
    else rig.movedAt = entity.movedAt;
  }

  private rigMoved(rig: Rig, mover: AnyEntity, way: Way): void {
    if (way === Way.Jump && rig.isLeftBehindBy(mover)) {
      this.dissolve(rig);
      return;
    }
    if (way === Way.Jump && mover.rig === rig && mover !== rig.anchor) rig.partMoved(mover);
    if (!rig.dirty) this.dirtyRigs.push(rig);
    rig.dirty = this.stale = true;
    rig.movedAt = mover.movedAt;
  }

  /** `mover` is in no rig: it was at rest until now, or it carries too many colliders for one. */
  private movedAbove(entity: AnyEntity, mover: AnyEntity, way: Way): void {
    const { ownColliders, below } = entity;
    if (entity.colliderCount === 0 || !entity.live) return;
    for (let i = 0; i < ownColliders.length; i++) {
      const collider = ownColliders.at(i);
      if (collider.rig !== null && mover.colliderCount > MAX_PARTS) this.rigMoved(collider.rig, mover, way);
      else this.replace(collider);
    }
    for (let i = 0; i < below.length; i++) this.movedAbove(below.at(i), mover, way);
  }

  flush(): void {
    const { waiting, dirtyRigs, uncommitted } = this;
    for (let i = 0; i < waiting.length; i++) {
      const collider = waiting.at(i);
      if (collider.index === null && collider.live) this.place(collider);
      collider.queued = false;
    }
    waiting.clear();
    for (let i = 0; i < dirtyRigs.length; i++) {
      const rig = dirtyRigs.at(i);
      if (rig.dirty) rig.index.moving.grow(rig);
      rig.dirty = false;
    }
    dirtyRigs.clear();
    while (uncommitted.length > 0) {
      const index = uncommitted.pop();
      index.commit();
      index.uncommitted = false;
    }
    this.stale = false;
  }

  private place(collider: AnyCollider): void {
    const { entity } = collider;
    const { index } = entity.home;
    const { tick } = this.scene.clock;
    // The anchor is the highest entity that moves, or is carried, and whose colliders fit one rig.
    let anchor: AnyEntity | null = null;
    let highestSmall = entity;
    for (let above: AnyEntity | null = entity; above !== null; above = above.above) {
      if (above.rig !== null) this.dissolve(above.rig);
      if (above.colliderCount <= MAX_PARTS) highestSmall = above;
      if (above.movedAt >= tick - REST_TICKS) anchor = highestSmall;
    }
    if (anchor === null) {
      // Trigger volumes cut short the leeways of only those in rigs.
      entity.stance[Stance.Leeway] = -1 / 0;
      const at = collider.getWorldPose(pose);
      const tree = collider.isTrigger ? index.triggers : index.fixed;
      this.fix(index, tree, this.recordCollider(collider), at, boundsOf(box, form, at));
      return;
    }
    const rig = index.moving.allocate();
    rig.anchor = anchor;
    rig.index = index;
    rig.from = tick + 1;
    rig.to = Infinity;
    rig.movedAt = tick;
    if (anchor.colliderCount > MAX_PARTS) this.addPart(rig, collider);
    else this.addSubtree(rig, anchor);
    index.moving.insert(rig, rig.measure(box));
  }

  /** Leaves the collider's shape in `form`. */
  private recordCollider(collider: AnyCollider): number {
    const role = collider.layer + (collider.isTrigger ? Role.Trigger : 0);
    collider.index = collider.entity.home.index;
    collider.record = this.record(collider.index, collider, collider.readForm(form), role);
    return collider.record;
  }

  private addPart(rig: Rig, collider: AnyCollider): void {
    if (collider.index !== null) this.replace(collider);
    const { entity } = collider;
    const ball = rig.add(collider, form, this.recordCollider(collider));
    if (entity.above === rig.anchor && entity.colliderCount === 1) entity.ball = ball;
    collider.rig = rig;
  }

  private addSubtree(rig: Rig, entity: AnyEntity): void {
    const { ownColliders, below } = entity;
    if (entity.colliderCount === 0 || !entity.live) return;
    if (entity.rig !== null) this.dissolve(entity.rig);
    entity.rig = rig;
    entity.ball = 0;
    rig.members.push(entity);
    for (let i = 0; i < ownColliders.length; i++) if (ownColliders.at(i).live) this.addPart(rig, ownColliders.at(i));
    for (let i = 0; i < below.length; i++) this.addSubtree(rig, below.at(i));
  }

  /** Call before the clock advances. */
  endStep(): void {
    const { retiredIndexes, retiredRecords } = this;
    if (this.stale) this.flush();
    if (this.scene.clock.tick === 0) this.bridgeFirstStep();
    for (let i = 0; i < retiredRecords.length; i++) {
      const index = retiredIndexes.at(i);
      const record = retiredRecords.at(i);
      if (index.data[record * Record.Size + Record.Role] !== Role.Face) bridge(this, index, record);
      index.freeLater(record);
    }
    retiredIndexes.clear();
    retiredRecords.clear();
    if (this.stale) this.flush();
  }

  /** What was set up and moved before the first step has no earlier record to stand for it at tick 0. */
  private bridgeFirstStep(): void {
    const rigs = this.busy.toArray().flatMap((index) => index.moving.inUse.toArray());
    for (const rig of rigs) for (let i = 0; i < rig.count; i++) bridge(this, rig.index, rig.recordOf(i));
  }

  /** Call after the clock has advanced. */
  startTick(): void {
    const { busy, resting } = this;
    const { clock } = this.scene;
    for (let i = busy.length - 1; i >= 0; i--) {
      const index = busy.at(i);
      index.freeForgotten(clock.oldestTick);
      if (clock.tick % EPOCH_TICKS === 0) index.moving.endEpoch(clock, clock.tick - REST_TICKS, resting);
      if (index.hasRetired || !index.moving.isEmpty) continue;
      index.busy = false;
      index.trim();
      busy.removeAt(i);
    }
    while (resting.length > 0) this.dissolve(resting.pop());
  }
}
