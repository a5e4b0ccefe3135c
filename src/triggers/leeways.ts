// An entity's leeway is how far it can move before any volume could notice its own colliders. Its moves use that up,
// and so do those of the entities that carry it. Until then a step skips it. A volume that moves has one too: how far
// it can go before it may leave its leaf, or notice a collider that stays put there and that it has no margin for.
//
// An entity's leeway mostly ends at the leaf of a moving volume. One that travels in or near such a leaf is wary instead:
// its leeway goes right up to the volume, and the drift of volumes uses it up too. So they need take no account of it.

import { Stance } from '../history/stance.js';
import { Bounds } from '../math/bounds.js';
import { Place } from '../math/pose.js';
import { scratch } from '../math/scratch.js';
import type { AnyEntity } from '../scene/entity.js';
import { MAX_DEPTH, visitorOf } from '../scene/hierarchy.js';
import { hasJumped, isOnTheMove } from '../scene/motion.js';
import type { Scene } from '../scene/scene.js';
import type { Agenda } from './agenda.js';
import { Figure } from './figure.js';
import { Journey } from './journey.js';
import type { Lookout } from './lookout.js';
import { isStraight } from './moves.js';
import { type Presence, presenceOf, reachesAll, senses } from './presence.js';
import type { Sensor, Sensors } from './sensors.js';
import { CAUTION, Survey } from './survey.js';
import type { Zone } from './zone.js';

// What things cost, in colliders looked at. A step spends no more on cutting leeways than voiding them all would take.
const LOOKING = 16;
const SURVEYING = 8;
const ALLOWANCE = 256;
/** Once in this many ticks, entities that are standing still stop being wary. */
const WARY_TICKS = 32;

/** Per level of the hierarchy at hand: the most that its frame has moved in this step, and a point 1 m out has by turning. */
const ways = new Float64Array(MAX_DEPTH + 1);
const turns = new Float64Array(MAX_DEPTH + 1);
const area = new Bounds();
const figure = scratch(new Figure());
const journey = new Journey();
const survey = new Survey();

export class Leeways {
  /** Leeways hold only for the version that they were measured in. */
  private version = 0;
  private budget = 0;

  constructor(
    private readonly scene: Scene,
    private readonly agenda: Agenda,
    private readonly lookout: Lookout,
  ) {}

  voidAll(): void {
    this.version = (this.version + 1) & 0x3fffffff;
  }

  /** Puts on the agenda the volumes and colliders that have run out of leeway. */
  spend(): void {
    const { agenda } = this;
    const { moved } = this.scene;
    this.budget = ALLOWANCE + SURVEYING * moved.length;
    agenda.drift = 0;
    agenda.reviews.clear();
    for (let i = 0; i < moved.length && agenda.zoneCount > 0; i++) {
      const entity = moved.at(i);
      if (isOnTheMove(entity.above)) continue;
      if (entity.zones.length > 0 || entity.isWary || entity.below.length > 0 || !this.isExcused(entity))
        this.carry(entity, 0);
    }
  }

  /** The same for the wary. Call once every sensor is in place. */
  spendDrift(): void {
    const { wary, drift } = this.agenda;
    const isRollCall = this.scene.clock.tick % WARY_TICKS === 0;
    for (let i = wary.length - 1; i >= 0; i--) {
      const entity = wary.at(i);
      const { stance } = entity;
      stance[Stance.Leeway] -= drift;
      if ((!isRollCall || isOnTheMove(entity)) && this.keepsLeeway(entity)) continue;
      wary.removeAt(i);
      entity.isWary = false;
      if (isOnTheMove(entity)) this.reopen(entity);
      else this.endLeeway(entity);
    }
  }

  /** Puts a subtree's volumes and colliders on the agenda, whatever leeway they had. */
  cancel(entity: AnyEntity): void {
    const { zones, below } = entity;
    if (!entity.live || entity.colliderCount === 0) return;
    for (let i = 0; i < zones.length; i++) this.agenda.addZone(zones[i]);
    this.endLeeway(entity);
    for (let i = 0; i < below.length; i++) this.cancel(below.at(i));
  }

  /** Cuts short the leeways that reach the leaf of a sensor which is new where it is. Colliders at rest have none. */
  cutAround(sensor: Sensor): void {
    const { lookout } = this;
    const { zone } = sensor;
    const sensors = sensor.home as Sensors;
    if (sensors.longestLeeway === 0 || this.budget < 0) return;
    const { half } = sensors.getLeafBox(area, sensor.leaf);
    half.x += sensors.longestLeeway;
    half.y += sensors.longestLeeway;
    half.z += sensors.longestLeeway;
    lookout.start(zone.entity.home, area);
    lookout.skipToRigs();
    this.budget -= LOOKING;
    for (let collider = lookout.next(); collider !== null && --this.budget >= 0; collider = lookout.next()) {
      const { presence } = collider;
      if (presence === null || (zone.hasDrifted && collider.entity.isWary)) continue;
      if (senses(zone.self, presence.visitor, collider)) this.cut(presence, sensor);
    }
    if (this.budget >= 0) return;
    sensors.longestLeeway = 0;
    this.voidAll();
    this.spend();
    this.budget = -1;
  }

  private cut(presence: Presence, sensor: Sensor): void {
    const { entity } = presence.collider;
    const { stance } = entity;
    figure.become(presence.collider);
    survey.measureToLeaf(figure, sensor.home as Sensors, sensor.leaf);
    const room = survey.gap - CAUTION;
    const isClear = journey.measure(entity).isUnbroken && room > journey.length;
    stance[Stance.Leeway] = isClear ? Math.min(stance[Stance.Leeway], room) : -1 / 0;
    stance[Stance.Slack] = 0;
    if (!isClear && journey.carrierId !== 0) this.agenda.addCollider(presence);
  }

  private isExcused({ stance, leewayVersion }: AnyEntity): boolean {
    return stance[Stance.Leeway] > 0 && leewayVersion === this.version;
  }

  private keepsLeeway(entity: AnyEntity): boolean {
    return this.isExcused(entity) || (entity.leewayVersion === this.version && survey.renew(figure, entity));
  }

  /** Charges an entity for the moves above it, and then its children for those and its own. */
  private carry(entity: AnyEntity, depth: number): void {
    if (!entity.live || entity.colliderCount === 0) return;
    const { stance, zones, below } = entity;
    const hasMoved = entity.movedAt === this.scene.clock.tick;
    const travel = hasMoved ? stance[Stance.Travel] : 0;
    const lever = Math.sqrt(stance[Place.X] ** 2 + stance[Place.Y] ** 2 + stance[Place.Z] ** 2) + travel;
    const carried = ways[depth] + turns[depth] * lever;
    stance[Stance.Leeway] -= carried + turns[depth] * stance[Stance.Reach];
    stance[Stance.Pace] = ways[depth + 1] = hasJumped(entity) ? 1 / 0 : carried + travel;
    turns[depth + 1] = turns[depth] + (hasMoved ? stance[Stance.Turn] : 0);
    for (let i = 0; i < zones.length; i++) this.carryZone(zones[i], depth + 1);
    if (!entity.isWary && !this.keepsLeeway(entity)) this.reopen(entity);
    // Unless they are part of a rigid body, limbs reach only volumes that have a body.
    if (
      below.length === 0 ||
      !(entity.carriesActors || this.agenda.bodyCount > 0 || visitorOf(entity).body === 'rigid')
    )
      return;
    for (let i = 0; i < below.length; i++) this.carry(below.at(i), depth + 1);
  }

  private carryZone(zone: Zone, depth: number): void {
    if (zone.sensorCount === 0 && !zone.queued) return;
    const { agenda } = this;
    const { margins } = zone;
    const swing = ways[depth] + turns[depth] * zone.reach;
    zone.way = ways[depth];
    zone.leeway -= swing;
    margins.gone += swing;
    // One that dashes looks for the wary itself, or it would use up their leeway everywhere.
    const drifts = swing < zone.reach && !zone.queued;
    if (drifts) agenda.drift = Math.max(agenda.drift, swing);
    if (drifts && zone.leeway > 0 && isStraight(zone.entity)) {
      zone.poseSensors();
      if (margins.gone >= margins.firstEnd) agenda.reviews.push(zone);
    } else agenda.addZone(zone);
    zone.hasDrifted = drifts;
  }

  /** Starts a leeway at no limit, for the survey of each collider to narrow. */
  private reopen(entity: AnyEntity): void {
    const { stance, home } = entity;
    const way = stance[Stance.Pace];
    // After a longer way than any leeway, `cutAround` would miss it where it has ended.
    const wasSafe =
      entity.leewayVersion === this.version && way <= (home.sensors === null ? 0 : home.sensors.longestLeeway);
    stance[Stance.Overdrawn] = wasSafe ? Math.min(way, -stance[Stance.Leeway]) : way;
    stance[Stance.Leeway] = 1 / 0;
    stance[Stance.Reach] = stance[Stance.Slack] = 0;
    entity.leewayVersion = this.version;
    this.enlistColliders(entity);
  }

  private endLeeway(entity: AnyEntity): void {
    entity.stance[Stance.Leeway] = -1 / 0;
    this.enlistColliders(entity);
  }

  private enlistColliders({ ownColliders }: AnyEntity): void {
    const { agenda } = this;
    for (let i = 0; i < ownColliders.length; i++) {
      const collider = ownColliders.at(i);
      if (collider.isTrigger || !collider.live) continue;
      const presence = presenceOf(collider);
      if (reachesAll(presence.visitor, collider) || agenda.bodyCount > 0) agenda.addCollider(presence);
    }
  }
}
