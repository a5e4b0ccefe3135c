// A record that is replaced in a step holds until the next tick, and a new one starts there. If its entity was also on
// the move, the times between need the old record at blended poses, perhaps in several scopes. A bridge is a rig of
// one part that covers just those times.

import { Form } from '../../geometry/form.js';
import { SolidRef } from '../../geometry/solid.js';
import { Path, Way } from '../../history/path.js';
import { Stance } from '../../history/stance.js';
import { Bounds } from '../../math/bounds.js';
import type { List } from '../../math/list.js';
import { Pose } from '../../math/pose.js';
import { ownLayout, scratch } from '../../math/scratch.js';
import type { AnyCollider } from '../collider.js';
import type { AnyEntity } from '../entity.js';
import type { AnyScope } from '../scope.js';
import type { Placement } from './placement.js';
import { Ball, type Rig } from './rig.js';
import { Record, type ScopeIndex } from './scope-index.js';

/** A turn this small (radians) may have been rounded to none. */
const UNSEEN_TURN = 1e-7;

const path = new Path();
const form = scratch(new Form());
const solid = scratch(new SolidRef());
const box = new Bounds();
const before = new Pose();
/** The collider's entity in its scope as the step began, shifted by the portals passed since. */
const start = new Pose();
/** The times to cover, how far the entity can stray from `start` in them, and how far it can turn a point a metre out. */
const span = ownLayout({ from: NaN, to: NaN, stray: NaN, turn: NaN });

function blends(entity: AnyEntity, tick: number): boolean {
  return entity.movedAt === tick && !entity.scene.log.readPath(entity, tick, path).hasJump;
}

/** The highest entity at or above this one whose pose is blended in this step. */
function highestBlended(entity: AnyEntity, tick: number): AnyEntity | null {
  let highest: AnyEntity | null = null;
  for (let above: AnyEntity | null = entity; above !== null; above = above.parentAt(tick)) {
    if (blends(above, tick)) highest = above;
  }
  return highest;
}

function scopeAtStepStart(entity: AnyEntity, tick: number): AnyScope {
  const parent = entity.parentAt(tick);
  if (parent !== null) return scopeAtStepStart(parent, tick);
  const { route } = entity;
  return entity.movedAt === tick && route !== null && route.length > 0 ? route.at(0) : entity.home;
}

/** Makes a rig for the times in `span`, which is in no tree yet. */
function makeRig(placement: Placement, index: ScopeIndex, source: ScopeIndex, original: number): Rig {
  const collider = source.owners[original] as AnyCollider;
  const record = index.allocate(collider);
  for (let i = 0; i < Record.Size; i++) index.data[record * Record.Size + i] = source.data[original * Record.Size + i];
  index.data[record * Record.Size + Record.From] = span.from;
  index.data[record * Record.Size + Record.To] = Math.ceil(span.to);
  index.models[record] = source.models[original];
  index.freeLater(record);

  const rig = index.moving.allocate();
  rig.anchor = collider.entity;
  rig.index = index;
  rig.from = span.from;
  rig.to = span.to;
  rig.add(collider, index.point(solid, record).getForm(form), record);
  placement.enlist(index);
  return rig;
}

function addBridge(placement: Placement, index: ScopeIndex, source: ScopeIndex, original: number): void {
  if (span.from >= span.to) return;
  const rig = makeRig(placement, index, source, original);
  const { half } = box.around(rig.readLocal(), start);
  const stray = span.stray + span.turn * rig.numbers[Ball.First + Ball.Reach];
  half.x += stray;
  half.y += stray;
  half.z += stray;
  index.moving.insert(rig, box);
}

/**
 * Shows a collider that has just been made, and placed at rest, from an earlier tick on. From `enteredAt` until that
 * tick it follows the poses in the log.
 */
export function backdate({ index, record, entity }: AnyCollider, tick: number, enteredAt: number): void {
  if (index === null) return;
  index.data[record * Record.Size + Record.From] = tick;
  span.from = enteredAt;
  span.to = tick;
  if (span.from >= span.to) return;
  const rig = makeRig(entity.scene.placement, index, index, record);
  rig.isLate = true;
  index.moving.latecomers.push(rig);
}

/** Bridges this step for a collider's record if it needs that. In the first step that includes tick 0 itself. */
export function bridge(placement: Placement, index: ScopeIndex, record: number): void {
  const { entity } = index.owners[record] as AnyCollider;
  const { scene } = entity;
  const { tick, stepStart } = scene.clock;
  const top = highestBlended(entity, tick) ?? (tick === 0 ? entity : null);
  if (top === null) return;
  const justAfterTick = tick * (1 + Number.EPSILON);
  if (tick > 0) index.data[record * Record.Size + Record.To] = justAfterTick;

  // Each part gets a box of its own size. One around the whole hierarchy would make a query try them all.
  span.stray = span.turn = 0;
  for (let below = entity, lever = 0; ; below = below.parentAt(tick) as AnyEntity) {
    const { x, y, z } = scene.log.poseAt(below, stepStart, before).position;
    if (blends(below, tick)) {
      const turn = below.stance[Stance.Turn] + UNSEEN_TURN;
      span.stray += below.travel + turn * lever;
      span.turn += turn;
    }
    if (below === top) break;
    lever += Math.sqrt(x * x + y * y + z * z);
  }
  span.from = justAfterTick;
  scene.worldPose(start, entity, stepStart);
  let scope = scopeAtStepStart(top, tick);
  if (blends(top, tick)) {
    const { position } = start;
    for (let i = 0, passed = 0; i < path.length; i++) {
      const { way, time } = path.waypoints[i];
      if (way !== Way.Portal) continue;
      const route = top.route as List<AnyScope>;
      span.to = time;
      addBridge(placement, scope.index, index, record);
      span.from = Math.max(span.from, span.to);
      // The portal's turn is counted in `span` like any other.
      position.difference(position, before.position);
      position.sum(position, before.position.copy(path.waypoints[i + 1].position));
      scope = ++passed < route.length ? route.at(passed) : top.home;
    }
  }
  span.to = tick + 1;
  addBridge(placement, scope.index, index, record);
}
