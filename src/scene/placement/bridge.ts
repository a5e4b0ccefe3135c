// A record that is replaced in a step holds until the next tick, and a new one starts there. If its entity was also on
// the move, the times between need the old record at blended poses, perhaps in several scopes. A bridge is a rig of
// one part that covers just those times.

import { Form } from '../../geometry/form.js';
import { SolidRef } from '../../geometry/solid.js';
import { Path, Way } from '../../history/path.js';
import { Bounds } from '../../math/bounds.js';
import type { List } from '../../math/list.js';
import { Pose } from '../../math/pose.js';
import { scratch } from '../../math/scratch.js';
import type { AnyCollider } from '../collider.js';
import type { AnyEntity } from '../entity.js';
import type { AnyScope } from '../scope.js';
import type { Placement } from './placement.js';
import { Ball, type Rig } from './rig.js';
import { Record, type ScopeIndex } from './scope-index.js';

const path = new Path();
const form = scratch(new Form());
const solid = scratch(new SolidRef());
const ball = new Bounds();
const before = new Pose();
/** The times to cover, and how far the collider's entity can be from the centre of `ball` in them. */
const span = { from: NaN, to: NaN, radius: NaN };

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
  const { half } = ball;
  half.x = half.y = half.z = span.radius + rig.numbers[Ball.First + Ball.Reach];
  index.moving.insert(rig, ball);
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

  span.radius = 0;
  for (let below = entity; below !== top; below = below.parentAt(tick) as AnyEntity) {
    const { x, y, z } = scene.log.poseAt(below, stepStart, before).position;
    span.radius += Math.sqrt(x * x + y * y + z * z) + (blends(below, tick) ? below.travel : 0);
  }
  span.from = justAfterTick;
  ball.center.copy(scene.worldPose(before, top, stepStart).position);
  let scope = scopeAtStepStart(top, tick);
  if (blends(top, tick)) {
    span.radius += top.travel;
    for (let i = 0, passed = 0; i < path.length; i++) {
      if (path.waypoints[i].way !== Way.Portal) continue;
      const route = top.route as List<AnyScope>;
      span.to = path.waypoints[i].time;
      addBridge(placement, scope.index, index, record);
      span.from = Math.max(span.from, span.to);
      ball.center.copy(path.waypoints[i + 1].position);
      scope = ++passed < route.length ? route.at(passed) : top.home;
    }
  }
  span.to = tick + 1;
  addBridge(placement, scope.index, index, record);
}
