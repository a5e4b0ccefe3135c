// Finds which colliders touch which volumes. Only what moved or changed is looked at: a volume looks for colliders
// around it and along its trail, and a collider looks for volumes in the same way.
import { Verdict } from '../geometry/quick/verdict.js';
import type { Way } from '../history/path.js';
import { Stance } from '../history/stance.js';
import { Bounds } from '../math/bounds.js';
import { List } from '../math/list.js';
import { scratch } from '../math/scratch.js';
import type { AnyCollider } from '../scene/collider.js';
import type { AnyEntity } from '../scene/entity.js';
import { visitorOf } from '../scene/hierarchy.js';
import { isOnTheMove } from '../scene/motion.js';
import type { Scene } from '../scene/scene.js';
import type { AnyScope } from '../scene/scope.js';
import { Leaf } from '../spatial/nodes.js';
import { Agenda } from './agenda.js';
import { Cuts } from './cuts.js';
import { Figure } from './figure.js';
import { Leeways } from './leeways.js';
import { Lookout } from './lookout.js';
import { Overruns } from './overruns.js';
import { Passes } from './passes.js';
import { type Presence, presenceOf, senses } from './presence.js';
import { Sensor, sensorsOf } from './sensors.js';
import { Survey } from './survey.js';
import { Trail, waysThatCut } from './trail.js';
import { type Touch, Visits } from './visits.js';
import type { Zone } from './zone.js';

const figure = scratch(new Figure());
const area = new Bounds();
const survey = new Survey();

export class Sensing {
  private readonly visits: Visits;
  private readonly agenda = new Agenda();
  private readonly lookout: Lookout;
  private readonly leeways: Leeways;
  private readonly passes: Passes;
  private readonly overruns: Overruns;
  private readonly trail = new Trail();
  private readonly cuts = new Cuts();
  /** Zones that were switched on in this call, and whose occupants must not count. */
  private readonly woken = new List<Zone>();

  constructor(private readonly scene: Scene) {
    this.visits = new Visits(scene.calls);
    this.lookout = new Lookout(scene);
    this.leeways = new Leeways(scene, this.agenda, this.lookout);
    this.passes = new Passes(this.visits);
    this.overruns = new Overruns(this.visits);
  }

  ownerChanged({ volumes }: AnyEntity): void {
    for (let i = 0; volumes !== null && i < volumes.length; i++) this.refresh(volumes[i].zone);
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
      if (!zone.rescanOnEnable && zone.madeAt !== clock.tick) this.woken.push(zone);
    } else {
      this.placeSensors(zone);
      this.visits.forget(zone);
      calls.post(zone, 0, null);
    }
  }

  /** Call when a change to the scene is complete, before its calls are delivered. */
  settle(): void {
    const { woken } = this;
    while (woken.length > 0) {
      const zone = woken.pop();
      this.placeSensors(zone);
      this.senseZone(zone, false);
    }
  }

  colliderChanged(collider: AnyCollider, isNew: boolean): void {
    const { entity, live } = collider;
    entity.stance[Stance.Leeway] = -1 / 0;
    if (collider.isTrigger) {
      for (let i = 0; entity.volumes !== null && i < entity.volumes.length; i++) this.reshape(entity.volumes[i].zone);
      return;
    }
    const hasPath = this.agenda.zoneCount > 0 && isOnTheMove(entity);
    // One that is switched off always has a presence, so one with none was on until now.
    if (collider.presence === null && (live ? this.agenda.zoneCount === 0 : collider.destroyed && !hasPath)) return;
    const presence = presenceOf(collider);
    const { visitor, touches } = presence;
    presence.visitor = collider.visitor;
    if (live && (isNew || !presence.wasLive)) {
      presence.liveSinceTick = this.scene.clock.tick;
      presence.liveSinceMark = this.scene.log.mark;
    } else if (!live && presence.wasLive && hasPath) this.cuts.keep(presence, null);
    presence.wasLive = live;
    if (live && this.agenda.zoneCount > 0) this.agenda.addCollider(presence);
    if (touches.length === 0 || (live && presence.visitor === visitor)) return;
    while (touches.length > 0) {
      if (presence.cutCount > 0) this.visits.abandon(touches.at(0).zone, visitor);
      this.visits.removeTouch(touches.at(0));
    }
    this.visits.settle();
  }

  /** Keeps the trails that a move, which is about to be made, will cut. */
  pathBreaks(entity: AnyEntity, way: Way): void {
    if (this.agenda.zoneCount === 0 || !entity.live || entity.colliderCount === 0) return;
    const { ownColliders, volumes, below } = entity;
    const isCut = ((waysThatCut(entity) >> way) & 1) === 1 && isOnTheMove(entity);
    for (let i = 0; isCut && i < ownColliders.length; i++) {
      const collider = ownColliders.at(i);
      if (!collider.live) continue;
      if (!collider.isTrigger) this.cuts.keep(presenceOf(collider), null);
      else
        for (let j = 0; volumes !== null && j < volumes.length; j++)
          this.cuts.keep(presenceOf(collider), volumes[j].zone);
    }
    for (let i = 0; i < below.length; i++) this.pathBreaks(below.at(i), way);
  }

  /**
   * Call after a visitor has jumped. It leaves at once those of the chosen zones that it is no longer in, and counts for
   * those that it landed in only after leaving and coming back.
   */
  land(visitor: AnyEntity, isChosen: (zone: Zone) => boolean): void {
    for (let i = 0; i < this.agenda.zones.length; i++) this.placeSensors(this.agenda.zones.at(i));
    this.landSubtree(visitor, isChosen, this.scene.nextStamp());
    this.visits.settle();
  }

  private landSubtree(entity: AnyEntity, isChosen: (zone: Zone) => boolean, stamp: number): void {
    for (let i = 0; i < entity.ownColliders.length; i++) {
      const collider = entity.ownColliders.at(i);
      if (collider.isTrigger || !collider.live) continue;
      const presence = presenceOf(collider);
      const sensors = sensorsOf(entity.home);
      figure.become(collider);
      const near = sensors.near(figure.bounds);
      for (let leaf = near.next(); leaf !== Leaf.None; leaf = near.next())
        if (isChosen(sensors.at(leaf).zone)) this.confirm(presence, sensors.at(leaf), stamp, false);
      for (let j = presence.touches.length - 1; j >= 0; j--) {
        const touch = presence.touches.at(j);
        if (touch.stamp !== stamp && isChosen(touch.zone)) this.visits.removeTouch(touch);
      }
    }
    for (let i = 0; i < entity.below.length; i++) this.landSubtree(entity.below.at(i), isChosen, stamp);
  }

  /** Call before the clock advances. */
  step(): void {
    const { zones, colliders } = this.agenda;
    if (zones.length + colliders.length + this.scene.moved.length === 0) return;
    this.leeways.spend();
    for (let i = 0; i < zones.length; i++) this.arrive(zones.at(i));
    this.senseCuts();
    for (let i = 0; i < zones.length; i++) {
      zones.at(i).queued = false;
      this.senseZone(zones.at(i), true);
    }
    for (let i = 0; i < colliders.length; i++) this.senseCollider(colliders.at(i));
    zones.clear();
    colliders.clear();
    this.visits.endStep();
  }

  private reshape(zone: Zone): void {
    zone.changedTick = this.scene.clock.tick;
    zone.changedMark = this.scene.log.mark;
    this.agenda.addZone(zone);
  }

  private arrive(zone: Zone): void {
    const { sensors } = zone;
    this.placeSensors(zone);
    for (let i = 0; i < sensors.length && sensors.at(i).home !== null; i++) {
      if (sensors.at(i).isNew) this.leeways.cutAround(sensors.at(i));
      sensors.at(i).isNew = false;
    }
  }

  private placeSensors(zone: Zone): void {
    const { sensors, entity } = zone;
    const { ownColliders } = entity;
    let count = 0;
    for (let i = 0; i < ownColliders.length && zone.on; i++) {
      const collider = ownColliders.at(i);
      if (!collider.isTrigger || !collider.live) continue;
      if (count === sensors.length) sensors.push(new Sensor(zone, collider));
      sensors.at(count).collider = collider;
      sensors.at(count++).place(sensorsOf(entity.home));
    }
    for (; count < sensors.length; count++) sensors.at(count).home?.remove(sensors.at(count));
  }

  /** Stamps or makes the touch of a collider and a sensor. Unless that `isSure`, `figure` must stand for the collider. */
  private confirm(presence: Presence, sensor: Sensor, stamp: number, counts: boolean, isSure = false): void {
    const { zone } = sensor;
    if (!senses(zone.self, presence.visitor, presence.collider)) return;
    const touch = presence.touchOf(zone);
    if (touch?.stamp === stamp || !(isSure || figure.meets(sensor.solid))) return;
    // Its enter was called off, as it had been sent elsewhere, yet here it is.
    if (touch?.visit?.settledInside === false) this.visits.markChanged(touch.visit);
    (touch ?? this.visits.addTouch(zone, presence, counts)).stamp = stamp;
  }

  /** A collider that still has its turn to come keeps its touches: without them, its way out would look like a pass. */
  private dropUnconfirmed(touches: List<Touch>, stamp: number): void {
    for (let i = touches.length - 1; i >= 0; i--) {
      const touch = touches.at(i);
      if (touch.stamp !== stamp && !touch.presence.queued) this.visits.removeTouch(touch);
    }
  }

  private senseZone(zone: Zone, counts: boolean): void {
    const stamp = this.scene.nextStamp();
    for (let i = 0; i < zone.sensors.length && zone.sensors.at(i).home !== null; i++) {
      const sensor = zone.sensors.at(i);
      this.lookout.start(zone.entity.home, sensor.getBounds(area));
      for (
        let presence = this.lookout.nextSensed(zone.hasBody);
        presence !== null;
        presence = this.lookout.nextSensed(zone.hasBody)
      ) {
        if ((counts && presence.queued) || presence.visitor === zone.self) continue;
        figure.become(presence.collider);
        this.confirm(presence, sensor, stamp, counts);
      }
      if (counts && this.trail.begin(sensor.collider, zone.firstMark))
        this.noteOverruns(zone, sensor.collider, this.trail);
    }
    this.dropUnconfirmed(zone.touches, stamp);
  }

  private noteOverruns(zone: Zone, trigger: AnyCollider, trail: Trail): void {
    const { overruns } = this;
    while (trail.previous()) {
      this.lookout.start(trail.scope as AnyScope, overruns.begin(trigger, trail));
      const hasBody = trail.owner?.body !== 'none';
      for (
        let presence = this.lookout.nextSensed(hasBody);
        presence !== null;
        presence = this.lookout.nextSensed(hasBody)
      )
        overruns.consider(presence, zone, trail);
    }
  }

  private senseCuts(): void {
    const { kept } = this.cuts;
    for (let i = 0; i < kept.length; i++) {
      const { trail, zone, vanishedMark } = kept.at(i);
      const presence = kept.at(i).presence as Presence;
      if (zone === null) {
        const lifeBegan = presence.liveSinceTick === this.scene.clock.tick ? presence.liveSinceMark : -1;
        if (vanishedMark > lifeBegan) this.passes.noteVanishing(presence, trail);
        this.passes.note(presence, trail);
      } else if (zone.on && presence.collider.live) this.noteOverruns(zone, presence.collider, trail);
    }
    this.cuts.clear();
    this.visits.dropAbandoned();
  }

  private senseCollider(presence: Presence): void {
    const { collider } = presence;
    const { entity } = collider;
    presence.queued = false;
    if (!collider.live) return;
    const stamp = this.scene.nextStamp();
    const touchCount = presence.touches.length;
    const sensors = sensorsOf(entity.home);
    const measuring = entity.stance[Stance.Leeway] > 0;
    figure.become(collider);
    const near = sensors.near(measuring ? survey.begin(figure, collider) : figure.bounds);
    for (let leaf = near.next(); leaf !== Leaf.None; leaf = near.next()) {
      // A volume that it carries is always near, and would leave it no leeway.
      if (sensors.roams(leaf) && !senses(sensors.at(leaf).zone.self, presence.visitor, collider)) continue;
      const verdict = measuring ? survey.consider(figure, sensors, leaf, entity.home.dimensions) : Verdict.Unsure;
      if (verdict !== Verdict.Miss) this.confirm(presence, sensors.at(leaf), stamp, true, verdict === Verdict.Hit);
    }
    if (measuring) survey.narrow(entity, sensors);
    // The path also puts a visitor's arrivals in order, if it may have more than one.
    const arrivals = presence.touches.length - touchCount;
    const needsOrder = arrivals > 1 || (arrivals > 0 && presence.visitor.colliderCount > 1);
    const needsPath = !measuring || needsOrder || !survey.isPathClear(entity);
    if (needsPath && this.trail.begin(collider, 0)) this.passes.note(presence, this.trail);
    this.dropUnconfirmed(presence.touches, stamp);
  }
}
