import type { Dimensions } from '../math/input.js';
import { List } from '../math/list.js';
import type { Recipient } from '../scene/call-queue.js';
import type { AnyEntity } from '../scene/entity.js';
import { ANNOUNCE } from './hidden.js';
import { Margins } from './margins.js';
import { Sensor, sensorsOf } from './sensors.js';
import type { TriggerVolume } from './trigger-volume.js';
import type { Touch, Visit } from './visits.js';

let zonesMade = 0;

/** A volume's inner state, kept apart so that users' subclasses cannot clash with it. */
export class Zone implements Recipient<null> {
  /** Lower for an older one. */
  readonly serial = zonesMade++;
  layers = -1;
  tag = '';
  enabled = true;
  removed = false;
  /** Whether it is sensing: enabled, on a live entity. */
  on = false;
  /** Counts the times that it was switched off. Calls queued before the latest are void. */
  generation = 0;
  /** The step in which it was made, and when it was last switched on. */
  readonly madeAt: number;
  onSinceTick = -1;
  onSinceMark = 0;
  /** When one of its colliders last changed. */
  changedTick = -1;
  changedMark = 0;
  /** Whether it is waiting to look around at the next step. */
  queued = false;
  /** Whether all that it has done in this step is a move that wary entities are charged for. */
  hasDrifted = false;
  /** What counts as itself, and whether that is a body, which lets it sense scenery. */
  self: AnyEntity;
  hasBody = false;
  /** Its leeway, the radius about its entity's origin that holds it, and how far it went when it last moved. */
  leeway = NaN;
  reach = NaN;
  way = NaN;
  readonly margins = new Margins();

  /** The first `sensorCount` are placed, and the rest are spare. */
  readonly sensors = new List<Sensor>();
  sensorCount = 0;
  readonly touches = new List<Touch>();
  readonly visits = new List<Visit>();
  /** The visits whose enter has been delivered and whose exit has not. */
  readonly visitors = new List<Visit>();
  /** `visitors` as users see it, made when they ask and dropped when it changes. */
  shown: AnyEntity[] | null = null;

  constructor(
    readonly volume: TriggerVolume<Dimensions>,
    readonly entity: AnyEntity,
    readonly rescanOnEnable: boolean,
  ) {
    this.self = entity;
    this.way = 0;
    this.madeAt = entity.scene.clock.eventTick;
  }

  /** The mark from which its moves in this step leave a path. */
  get firstMark(): number {
    return this.changedTick === this.entity.scene.clock.tick ? this.changedMark : 0;
  }

  /** Gives each of its trigger colliders a sensor, and starts its leeway anew. */
  placeSensors(): void {
    const { sensors, entity } = this;
    const { ownColliders } = entity;
    let count = 0;
    this.leeway = 1 / 0;
    this.reach = 0;
    for (let i = 0; i < ownColliders.length && this.on; i++) {
      const collider = ownColliders.at(i);
      if (!collider.isTrigger || !collider.live) continue;
      if (count === sensors.length) sensors.push(new Sensor(this, collider));
      sensors.at(count).collider = collider;
      sensors.at(count++).place(sensorsOf(entity.home));
    }
    for (let i = count; i < this.sensorCount; i++) sensors.at(i).home?.remove(sensors.at(i));
    this.sensorCount = count;
  }

  /** Catches up with a move within its leeway. */
  poseSensors(): void {
    for (let i = 0; i < this.sensorCount; i++) this.sensors.at(i).pose();
  }

  listVisitors(): readonly AnyEntity[] {
    this.shown ??= this.visitors.toArray().map((visit) => visit.visitor);
    return this.shown;
  }

  receive(): void {
    this.volume[ANNOUNCE](null, false);
  }
}
