import { requireFunction } from '../../math/checks.js';
import type { Dimensions } from '../../math/input.js';
import type { Entity } from '../../scene/entity.js';
import { type ReadyMadeOptions, ReadyMadeVolume, readEventName, requireVolumeArguments } from './ready-made-volume.js';

/** What an `EventVolume` calls. */
export type VisitorCallback<D extends Dimensions> = (visitor: Entity<D>) => void;

/** Event names for `world.on('trigger', …)`, and callbacks, all optional. */
export interface EventConfig<D extends Dimensions = 3> extends ReadyMadeOptions {
  readonly enter?: string;
  readonly exit?: string;
  /** When it gets its first visitor, after that one's enter. */
  readonly firstIn?: string;
  /** When it loses its last visitor, after that one's exit. */
  readonly lastOut?: string;
  readonly onEnter?: VisitorCallback<D>;
  readonly onExit?: VisitorCallback<D>;
  readonly onFirstIn?: VisitorCallback<D>;
  readonly onLastOut?: VisitorCallback<D>;
}

/** One of the four occasions. Its callback is queued like any handler, so one that throws costs no other. */
class Occasion<D extends Dimensions> {
  readonly name: string | null;
  private readonly callback: VisitorCallback<D> | undefined;

  constructor(
    config: EventConfig<D>,
    name: 'enter' | 'exit' | 'firstIn' | 'lastOut',
    callback: `on${'Enter' | 'Exit' | 'FirstIn' | 'LastOut'}`,
  ) {
    this.name = readEventName(config[name], name);
    this.callback = config[callback];
    if (this.callback !== undefined) requireFunction(this.callback, callback);
  }

  receive(_call: number, visitor: Entity<D>): void {
    const { callback } = this;
    callback?.(visitor);
  }
}

/** Emits named events, and calls plain callbacks, as visitors come and go. */
export class EventVolume<D extends Dimensions = 3> extends ReadyMadeVolume<D> {
  private readonly occasions: Record<'enter' | 'exit' | 'firstIn' | 'lastOut', Occasion<D>>;
  private inside = 0;

  constructor(entity: Entity<D>, config: EventConfig<D> = {}) {
    requireVolumeArguments(entity, config);
    const occasions = {
      enter: new Occasion(config, 'enter', 'onEnter'),
      exit: new Occasion(config, 'exit', 'onExit'),
      firstIn: new Occasion(config, 'firstIn', 'onFirstIn'),
      lastOut: new Occasion(config, 'lastOut', 'onLastOut'),
    };
    super(entity, config);
    this.occasions = occasions;
  }

  protected override begin(visitor: Entity<D>): void {
    this.mark(this.occasions.enter, visitor);
    if (++this.inside === 1) this.mark(this.occasions.firstIn, visitor);
  }

  protected override end(visitor: Entity<D>): void {
    this.mark(this.occasions.exit, visitor);
    if (--this.inside === 0) this.mark(this.occasions.lastOut, visitor);
  }

  protected override reset(): void {
    this.inside = 0;
  }

  private mark(occasion: Occasion<D>, visitor: Entity<D>): void {
    this.emit(occasion.name, visitor);
    this.entity.scene.calls.post(occasion, 0, visitor);
  }
}
