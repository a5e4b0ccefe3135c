// Finds which colliders touch which volumes. A volume looks for colliders around it and along its trail, and a collider
// looks for volumes in the same way.
import { Verdict } from '../geometry/quick/verdict.js';
import { Bounds } from '../math/bounds.js';
import { List } from '../math/list.js';
import { scratch } from '../math/scratch.js';
import type { AnyCollider } from '../scene/collider.js';
import type { AnyEntity } from '../scene/entity.js';
import { isOnTheMove } from '../scene/motion.js';
import type { Scene } from '../scene/scene.js';
import type { AnyScope } from '../scene/scope.js';
import { Leaf } from '../spatial/nodes.js';
import type { Agenda } from './agenda.js';
import type { Cuts } from './cuts.js';
import { Figure } from './figure.js';
import type { Lookout } from './lookout.js';
import { isStraight } from './moves.js';
import { Overruns } from './overruns.js';
import { Passes } from './passes.js';
import { type Presence, presenceOf, reachesAll, senses } from './presence.js';
import { type Sensor, type Sensors, sensorsOf } from './sensors.js';
import { Survey } from './survey.js';
import { Trail } from './trail.js';
import type { Touch, Visits } from './visits.js';
import type { Zone } from './zone.js';

const figure = scratch(new Figure());
const area = new Bounds();
const survey = new Survey();
const spent = new List<AnyCollider>();

/**
 * Whether a zone leaves a collider alone, as that has its own turn to come or is wary of it. It then keeps its touch: without
 * that, its way out would look like a pass.
 */
const seesToItself = ({ queued, collider }: Presence, { hasDrifted }: Zone): boolean =>
  queued || (hasDrifted && collider.entity.isWary);

export class Touching {
  private readonly passes: Passes;
  private readonly overruns: Overruns;
  private readonly trail = new Trail();

  constructor(
    private readonly scene: Scene,
    private readonly visits: Visits,
    private readonly lookout: Lookout,
    private readonly agenda: Agenda,
  ) {
    this.passes = new Passes(visits);
    this.overruns = new Overruns(visits);
  }

  release(): void {
    this.trail.release();
    this.lookout.release();
  }

  /** Unless it `counts`, those that it finds must leave and come back before they do. */
  senseZone(zone: Zone, counts: boolean): void {
    const { lookout } = this;
    const { entity, sensors, hasBody } = zone;
    const stamp = this.scene.nextStamp();
    zone.margins.clear();
    for (let i = 0; i < zone.sensorCount; i++) {
      const sensor = sensors.at(i);
      lookout.start(entity.home, (sensor.home as Sensors).getLeafBox(area, sensor.leaf));
      for (let presence = lookout.nextSensed(hasBody); presence !== null; presence = lookout.nextSensed(hasBody))
        this.meetInLeaf(presence, sensor, stamp, counts);
    }
    // Its leaf holds the whole of a straight path.
    if (counts && !isStraight(entity)) this.followZone(zone);
    for (let i = zone.touches.length - 1; i >= 0; i--) this.dropIfLeftBehind(zone.touches.at(i), stamp);
  }

  /** The same, for only the colliders whose margins have run out. */
  reviewZone(zone: Zone): void {
    const { home } = zone.entity;
    const stamp = this.scene.nextStamp();
    if (zone.sensorCount > 1 || !zone.margins.takeSpent(home.index, spent)) this.senseZone(zone, true);
    else {
      for (let i = 0; i < spent.length; i++) {
        const collider = spent.at(i);
        if (collider.live && collider.entity.home === home)
          this.meetInLeaf(presenceOf(collider), zone.sensors.at(0), stamp, true);
      }
      for (let i = 0; i < spent.length; i++) this.dropIfLeftBehind(presenceOf(spent.at(i)).touchOf(zone), stamp);
    }
    spent.clear();
  }

  private meetInLeaf(presence: Presence, sensor: Sensor, stamp: number, counts: boolean): void {
    const { collider } = presence;
    const { zone } = sensor;
    if (!senses(zone.self, presence.visitor, collider)) return;
    if (counts && seesToItself(presence, zone) && isOnTheMove(collider.entity)) return;
    figure.become(collider);
    survey.measureToLeaf(figure, sensor.home as Sensors, sensor.leaf);
    if (survey.verdict === Verdict.Miss) return;
    survey.measureToSensor(figure, sensor);
    this.confirm(presence, sensor, stamp, counts, survey.verdict);
    if (sensor.roams) zone.margins.add(collider, survey);
    if (counts) this.noteAnyOverrun(presence, sensor);
  }

  private dropIfLeftBehind(touch: Touch | null, stamp: number): void {
    if (touch !== null && touch.stamp !== stamp && !seesToItself(touch.presence, touch.zone))
      this.visits.removeTouch(touch);
  }

  senseCollider(presence: Presence): void {
    const { collider } = presence;
    const { entity } = collider;
    presence.queued = false;
    if (!collider.live) return;
    const stamp = this.scene.nextStamp();
    const sensors = sensorsOf(entity.home);
    figure.become(collider);
    const near = sensors.near(survey.begin(figure, collider, this.agenda));
    const isSensedByAll = reachesAll(presence.visitor, collider);
    for (let leaf = near.next(); leaf !== Leaf.None; leaf = near.next()) {
      if (!isSensedByAll && !sensors.at(leaf).zone.hasBody) continue;
      const verdict = sensors.roams(leaf)
        ? this.meetRoaming(presence, sensors.at(leaf), stamp)
        : survey.considerResting(figure, sensors, leaf, entity.home.dimensions);
      if (verdict !== Verdict.Miss) this.confirm(presence, sensors.at(leaf), stamp, true, verdict);
    }
    survey.narrow(entity, sensors);
    if (survey.isWary) this.agenda.addWary(entity);
    // The path also puts a visitor's arrivals in order, if it may have more than one.
    const arrivals = presence.visitor.itinerary?.countArrivals() ?? 0;
    const needsOrder = arrivals > 1 || (arrivals > 0 && presence.visitor.colliderCount > 1);
    if (needsOrder || !survey.isPathClear(entity)) this.followCollider(presence);
    const { touches } = presence;
    for (let i = touches.length - 1; i >= 0; i--)
      if (touches.at(i).stamp !== stamp) this.visits.removeTouch(touches.at(i));
  }

  /** Notes what a zone went over, and no more. */
  followZone(zone: Zone): void {
    const { sensors } = zone;
    for (let i = 0; i < zone.sensorCount; i++) {
      const { collider } = sensors.at(i);
      if (this.trail.begin(collider, zone.firstMark)) this.noteOverruns(zone, collider, this.trail);
    }
  }

  /** Notes the zones that a collider came to, and no more. */
  followCollider(presence: Presence): void {
    if (presence.collider.live && this.trail.begin(presence.collider, 0)) this.passes.note(presence, this.trail);
  }

  private meetRoaming(presence: Presence, sensor: Sensor, stamp: number): Verdict {
    if (!senses(sensor.zone.self, presence.visitor, presence.collider)) return Verdict.Miss;
    const verdict = survey.considerRoaming(figure, sensor);
    // One that stands meets at once all that end on it. Touching them first keeps their paths from setting an order.
    if (!isOnTheMove(presence.collider.entity)) this.confirm(presence, sensor, stamp, true, verdict);
    this.noteAnyOverrun(presence, sensor);
    return verdict;
  }

  /** Call once the survey has taken in the two. */
  private noteAnyOverrun(presence: Presence, { zone, collider }: Sensor): void {
    const { trail, overruns } = this;
    if (!survey.isWithinZonesWay || presence.touchOf(zone) !== null || !trail.begin(collider, zone.firstMark)) return;
    while (trail.previous()) {
      overruns.begin(collider, trail);
      if (trail.scope === presence.collider.entity.home) overruns.consider(presence, zone, trail);
    }
  }

  senseCuts(cuts: Cuts): void {
    const { kept } = cuts;
    for (let i = 0; i < kept.length; i++) {
      const { trail, zone, vanishedMark } = kept.at(i);
      const presence = kept.at(i).presence as Presence;
      if (zone === null) {
        const lifeBegan = presence.liveSinceTick === this.scene.clock.tick ? presence.liveSinceMark : -1;
        if (vanishedMark > lifeBegan) this.passes.noteVanishing(presence, trail, vanishedMark);
        this.passes.note(presence, trail);
      } else if (zone.on && presence.collider.live) this.noteOverruns(zone, presence.collider, trail);
    }
    cuts.clear();
    this.visits.dropAbandoned();
  }

  /** Senses the chosen zones where a subtree has landed. Its visitors are then in them with no enter, as those not admitted are. */
  land(entity: AnyEntity, isChosen: (zone: Zone) => boolean, stamp: number): void {
    for (let i = 0; i < entity.ownColliders.length; i++) {
      const collider = entity.ownColliders.at(i);
      if (collider.isTrigger || !collider.live) continue;
      const presence = presenceOf(collider);
      const sensors = sensorsOf(entity.home);
      figure.become(collider);
      const near = sensors.near(figure.bounds);
      for (let leaf = near.next(); leaf !== Leaf.None; leaf = near.next())
        if (isChosen(sensors.at(leaf).zone)) this.confirm(presence, sensors.at(leaf), stamp, true, Verdict.Unsure);
      for (let j = presence.touches.length - 1; j >= 0; j--) {
        const touch = presence.touches.at(j);
        if (!isChosen(touch.zone)) continue;
        if (touch.stamp !== stamp) this.visits.removeTouch(touch);
        else if (touch.visit !== null) touch.visit.settledInside = true;
      }
    }
    for (let i = 0; i < entity.below.length; i++) this.land(entity.below.at(i), isChosen, stamp);
  }

  /** Stamps or makes the touch of a collider and a sensor. If the verdict is unsure, `figure` must stand for the collider. */
  private confirm(presence: Presence, sensor: Sensor, stamp: number, counts: boolean, verdict: Verdict): void {
    const { zone } = sensor;
    if (!senses(zone.self, presence.visitor, presence.collider)) return;
    const touch = presence.touchOf(zone);
    if (
      touch?.stamp === stamp ||
      verdict === Verdict.Miss ||
      (verdict === Verdict.Unsure && !figure.meets(sensor.solid))
    )
      return;
    // Its enter was called off, as it had been sent elsewhere, yet here it is.
    if (touch?.visit?.settledInside === false) this.visits.markChanged(touch.visit);
    (touch ?? this.visits.addTouch(zone, presence, counts)).stamp = stamp;
  }

  private noteOverruns(zone: Zone, trigger: AnyCollider, trail: Trail): void {
    const { overruns, lookout } = this;
    const hasBody = trail.owner?.body !== 'none';
    while (trail.previous()) {
      lookout.start(trail.scope as AnyScope, overruns.begin(trigger, trail));
      for (let presence = lookout.nextSensed(hasBody); presence !== null; presence = lookout.nextSensed(hasBody))
        overruns.consider(presence, zone, trail);
    }
  }
}
