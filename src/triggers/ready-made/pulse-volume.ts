import { invalid, requireString } from '../../math/checks.js';
import type { Dimensions } from '../../math/input.js';
import { List } from '../../math/list.js';
import type { Recipient } from '../../scene/call-queue.js';
import type { AnyEntity, Entity } from '../../scene/entity.js';
import { type ReadyMadeOptions, ReadyMadeVolume, readTicks, requireVolumeArguments } from './ready-made-volume.js';
import { VisitorList } from './visitor-list.js';

/** What a pulse volume emits, and how often. */
export interface PulseConfig extends ReadyMadeOptions {
  /** The event's name. */
  readonly event: string;
  /** Seconds between one visitor's pulses. */
  readonly interval: number;
}

/** Emits an event for each visitor as it enters and at every interval while it stays: for damage and healing zones. */
export class PulseVolume<D extends Dimensions = 3> extends ReadyMadeVolume<D> {
  private readonly event: string;
  private readonly intervalTicks: number;
  /** By stay, its visitor, or `null` once it is over. A stay's number is reused after its last timer has run out. */
  private readonly stays = new VisitorList<AnyEntity>();
  private readonly freeStays = new List<number>();
  private readonly beat: Recipient<AnyEntity> = { receive: (stay) => this.pulse(stay) };

  constructor(entity: Entity<D>, config: PulseConfig) {
    const intervalTicks = readTicks(config?.interval, requireVolumeArguments(entity, config), 'interval');
    if (intervalTicks === 0) throw invalid('interval', 'above 0', config.interval);
    const event = requireString(config.event, 'event');
    super(entity, config);
    this.event = event;
    this.intervalTicks = intervalTicks;
  }

  protected override begin(visitor: Entity<D>): void {
    const stay = this.freeStays.take() ?? this.stays.list.length;
    this.stays.set(visitor, stay);
    this.pulse(stay);
  }

  protected override end(visitor: Entity<D>): void {
    this.stays.list.set(this.stays.indexOf(visitor), null);
  }

  protected override reset(): void {
    for (let stay = 0; stay < this.stays.list.length; stay++) this.stays.list.set(stay, null);
  }

  private pulse(stay: number): void {
    const visitor = this.stays.list.at(stay) as Entity<D> | null;
    if (visitor === null) this.freeStays.push(stay);
    else {
      if (this.isStillAround(visitor)) this.emit(this.event, visitor);
      this.entity.scope.world.timers.after(this.intervalTicks, this.beat, stay, visitor);
    }
  }
}
