// Keeps trigger volumes in step with the scene. Changes put what they touch on the agenda, and a step senses only that.

import { Way } from '../history/path.js';
import { Stance } from '../history/stance.js';
import { List } from '../math/list.js';
import type { AnyCollider } from '../scene/collider.js';
import type { AnyEntity } from '../scene/entity.js';
import { visitorOf, withDescendants } from '../scene/hierarchy.js';
import { isOnTheMove, movedSince } from '../scene/motion.js';
import type { Scene } from '../scene/scene.js';
import { Agenda } from './agenda.js';
import { Cuts } from './cuts.js';
import { Leeways } from './leeways.js';
import { Lookout } from './lookout.js';
import { lastMove, lastOwnMark, TRAVEL } from './moves.js';
import { presenceOf, reachesAll } from './presence.js';
import { Touching } from './touching.js';
import { waysThatCut } from './trail.js';
import { Visits } from './visits.js';
import type { Zone } from './zone.js';

export class Sensing {
  private readonly visits: Visits;
  private readonly agenda = new Agenda();
  private readonly lookout: Lookout;
  private readonly leeways: Leeways;
  private readonly touching: Touching;
  private readonly cuts = new Cuts();
  /** Zones that were switched on in this call, and whose occupants must not count. */
  private readonly woken = new List<Zone>();

  constructor(private readonly scene: Scene) {
    this.visits = new Visits(scene.calls);
    this.lookout = new Lookout(scene);
    this.leeways = new Leeways(scene, this.agenda, this.lookout);
    this.touching = new Touching(scene, this.visits, this.lookout, this.agenda);
  }

  ownerChanged({ zones }: AnyEntity): void {
    for (let i = 0; i < zones.length; i++) this.refresh(zones[i]);
  }

  /** Catches up with whether a zone is on, and with its ancestors. */
  refresh(zone: Zone): void {
    const { clock, log, calls } = this.scene;
    const on = zone.enabled && !zone.removed && zone.entity.live;
    const { agenda } = this;
    const { on: wasOn, hasBody: hadBody, self } = zone;
    const { zoneCount, bodyCount } = agenda;
    agenda.bodyCount -= +(wasOn && hadBody);
    zone.self = visitorOf(zone.entity);
    zone.hasBody = zone.self.body !== 'none';
    zone.on = on;
    agenda.bodyCount += +(on && zone.hasBody);
    agenda.zoneCount += +on - +wasOn;
    // Leeways take no account of what nothing could sense.
    if (zoneCount === 0 || (bodyCount === 0 && agenda.bodyCount > 0) || (wasOn && zone.self !== self))
      this.leeways.voidAll();
    if (on) this.agenda.addZone(zone);
    if (on === wasOn) return;
    if (on) {
      zone.onSinceTick = clock.tick;
      zone.onSinceMark = log.mark;
      if (!zone.rescanOnEnable && zone.madeAt !== clock.eventTick) this.woken.push(zone);
    } else {
      zone.placeSensors();
      this.visits.forget(zone);
      calls.post(zone, 0, null);
    }
  }

  /** Call when a change to the scene is complete, before its calls are delivered. */
  settle(): void {
    const { woken } = this;
    while (woken.length > 0) {
      const zone = woken.pop();
      zone.placeSensors();
      this.touching.senseZone(zone, false);
      this.touching.release();
    }
  }

  colliderChanged(collider: AnyCollider, isNew: boolean): void {
    const { entity, live } = collider;
    entity.stance[Stance.Leeway] = -1 / 0;
    if (collider.isTrigger) {
      for (let i = 0; i < entity.zones.length; i++) this.reshape(entity.zones[i]);
      return;
    }
    const hasPath =
      this.agenda.zoneCount > 0 && (isOnTheMove(entity, this.scene.sensedMark) || !this.visits.early.isEmpty);
    const matters = live
      ? this.agenda.zoneCount > 0 || reachesAll(collider.visitor, collider)
      : !collider.destroyed || hasPath;
    // One that is switched off always has a presence, so one with none was on until now.
    if (collider.presence === null && !matters) return;
    const presence = presenceOf(collider);
    const { visitor, touches } = presence;
    presence.visitor = collider.visitor;
    if (live && (isNew || !presence.wasLive)) {
      presence.liveSinceTick = this.scene.clock.tick;
      presence.liveSinceMark = this.scene.log.mark;
    } else if (!live && presence.wasLive && hasPath) this.cuts.keep(presence, null);
    const vanishes = presence.wasLive && !isNew && !visitor.live;
    if (vanishes && visitor.itinerary !== null) visitor.itinerary.hasVanished = true;
    presence.wasLive = live;
    this.lookout.enrol(presence);
    if (live && this.agenda.zoneCount > 0) this.agenda.addCollider(presence);
    if (touches.length === 0 || (live && presence.visitor === visitor)) return;
    while (touches.length > 0) {
      if (presence.cutCount > 0) this.visits.abandon(touches.at(0).zone, visitor, this.scene.log.mark);
      this.visits.removeTouch(touches.at(0));
    }
    this.visits.settle();
  }

  /** Call before an entity teleports or changes parent. */
  pathBreaks(entity: AnyEntity, way: Way): void {
    if (way === Way.Reparent) entity.stance[Stance.MovedBefore] = lastMove(entity);
    this.cutTrails(entity, way);
  }

  private cutTrails(entity: AnyEntity, way: Way): void {
    if (this.agenda.zoneCount === 0 || !entity.live || entity.colliderCount === 0) return;
    const { ownColliders, zones, below } = entity;
    const isCut = ((waysThatCut(entity) >> way) & 1) === 1 && isOnTheMove(entity, this.scene.sensedMark);
    for (let i = 0; isCut && i < ownColliders.length; i++) {
      const collider = ownColliders.at(i);
      if (!collider.live) continue;
      if (!collider.isTrigger) this.cuts.keep(presenceOf(collider), null);
      else for (let j = 0; j < zones.length; j++) this.cuts.keep(presenceOf(collider), zones[j]);
    }
    for (let i = 0; i < below.length; i++) this.cutTrails(below.at(i), way);
  }

  /**
   * Call after a visitor has jumped. It leaves at once those of the chosen zones that it is no longer in, and counts for
   * those that it landed in only after leaving and coming back.
   */
  land(visitor: AnyEntity, isChosen: (zone: Zone) => boolean): void {
    for (let i = 0; i < this.agenda.zones.length; i++) this.agenda.zones.at(i).placeSensors();
    this.touching.land(visitor, isChosen, this.scene.nextStamp());
    this.visits.settle();
  }

  /** Queues a step's calls. */
  step(): void {
    const { zones, reviews, colliders, wary } = this.agenda;
    if (zones.length + colliders.length + wary.length + this.scene.moved.length === 0 && this.visits.early.isEmpty)
      return;
    this.leeways.spend();
    for (let i = 0; i < zones.length; i++) this.arrive(zones.at(i));
    this.leeways.spendDrift();
    this.touching.senseCuts(this.cuts);
    this.visits.early.takeUp(this.visits);
    for (let i = 0; i < zones.length; i++) {
      zones.at(i).queued = false;
      this.touching.senseZone(zones.at(i), true);
    }
    while (reviews.length > 0) this.touching.reviewZone(reviews.pop());
    for (let i = 0; i < colliders.length; i++) this.touching.senseCollider(colliders.at(i));
    zones.clear();
    colliders.clear();
    this.touching.release();
    this.visits.endStep();
  }

  /**
   * Call after a step's handlers. Their moves make calls in the next step, by when the log has gone on. So their paths are
   * followed now, and the rest is put on the agenda.
   */
  followHandlers(): void {
    const { moved, log, sensedMark } = this.scene;
    if (log.mark === sensedMark && this.cuts.kept.length === 0) return;
    const { zones, colliders } = this.agenda;
    let hasPaths = this.cuts.kept.length > 0;
    for (let i = 0; i < moved.length && this.agenda.zoneCount > 0; i++) {
      const entity = moved.at(i);
      if (!movedSince(entity, sensedMark)) continue;
      hasPaths ||= lastOwnMark(entity, TRAVEL) >= sensedMark;
      if (!isOnTheMove(entity.above, sensedMark)) this.leeways.cancel(entity);
    }
    if (!hasPaths) return;
    this.visits.early.isKeeping = true;
    for (let i = 0; i < zones.length; i++) zones.at(i).placeSensors();
    this.touching.senseCuts(this.cuts);
    for (let i = 0; i < zones.length; i++) this.touching.followZone(zones.at(i));
    for (let i = 0; i < colliders.length; i++) this.touching.followCollider(colliders.at(i));
    this.touching.release();
    this.visits.early.isKeeping = false;
    this.visits.settle();
  }

  private reshape(zone: Zone): void {
    zone.changedTick = this.scene.clock.tick;
    zone.changedMark = this.scene.log.mark;
    this.agenda.addZone(zone);
  }

  private arrive(zone: Zone): void {
    const { sensors } = zone;
    zone.placeSensors();
    for (let i = 0; i < zone.sensorCount; i++) {
      if (sensors.at(i).isNew || !zone.hasDrifted) this.leeways.cutAround(sensors.at(i));
      sensors.at(i).isNew = false;
    }
  }
}

/** The sensing of an entity's world. A new one hears of all the colliders that there are. */
export function sensingOf({ scope: { world } }: AnyEntity): Sensing {
  if (world.sensing !== null) return world.sensing;
  world.sensing = new Sensing(world.scene);
  for (const { ownColliders } of withDescendants(world.scopes.flatMap(({ roots }) => roots.toArray())))
    for (const collider of ownColliders.toArray()) world.sensing.colliderChanged(collider, false);
  return world.sensing;
}
