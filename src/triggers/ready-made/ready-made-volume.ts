import { invalid, requireBoolean, requireObject, requireSize, requireString } from '../../math/checks.js';
import type { Dimensions } from '../../math/input.js';
import type { Recipient } from '../../scene/call-queue.js';
import { type AnyEntity, Entity } from '../../scene/entity.js';
import { HOLDINGS, IS_OCCUPIED, TIMING, ZONE } from '../hidden.js';
import { TriggerVolume, type VolumeOptions } from '../trigger-volume.js';
import type { Holdings } from './holds.js';
import { VisitorList } from './visitor-list.js';

/** What every ready-made volume takes. Times are seconds, counted in whole ticks. */
export interface ReadyMadeOptions extends VolumeOptions {
  /** Whether it acts only the first time. Default `false`. */
  readonly once?: boolean;
  /** After acting, it ignores those who enter for this long. Default 0. */
  readonly cooldown?: number;
  /** It acts this long after each enter and exit. Default 0. */
  readonly delay?: number;
}

/** A named event from a ready-made volume. */
export interface TriggerEvent<D extends Dimensions = 3> {
  readonly name: string;
  readonly volume: TriggerVolume<D>;
  /** Who caused it, or `null` when the volume was switched off. */
  readonly visitor: Entity<D> | null;
}

interface Timing {
  readonly once: boolean;
  readonly cooldownTicks: number;
  readonly delayTicks: number;
  /** The first tick at which it acts again. */
  readyAt: number;
}

/** Checks the first two arguments of a volume's constructor, for what must be worked out before `super`. */
export function requireVolumeArguments<D extends Dimensions>(entity: Entity<D>, config: object): Entity<D> {
  if (!(entity instanceof Entity)) throw invalid('entity', 'an Entity', entity);
  requireObject(config, 'config');
  return entity;
}

/** Checks an optional event name. */
export function readEventName(name: string | undefined, key: string): string | null {
  return name === undefined ? null : requireString(name, key);
}

/** Seconds as ticks. Any time above 0 is at least one. */
export function readTicks(seconds: number, entity: AnyEntity, key: string): number {
  const ticks = Math.round(requireSize(seconds, key) * entity.scope.world.tickRate);
  return seconds > 0 ? Math.max(1, ticks) : 0;
}

/**
 * The base of volumes configured by plain data. It applies `once`, `cooldown` and `delay`, and calls `begin` for each
 * visitor that it serves, then `end` when that one leaves, or `reset` when the volume is switched off.
 */
export abstract class ReadyMadeVolume<D extends Dimensions = 3> extends TriggerVolume<D> {
  /** @internal */
  readonly [TIMING]: Timing;
  /** Those that the modifiers let through and that have not left. */
  readonly #served = new VisitorList<AnyEntity>();
  /** A timer's call holds the generation that it was set in, and whether it is a `begin`. */
  readonly #timer: Recipient<AnyEntity> = {
    receive: (call, visitor) => {
      if (call >> 1 !== this[ZONE].generation) return;
      if (call & 1) this.begin(visitor as Entity<D>);
      else this.end(visitor as Entity<D>);
    },
  };

  constructor(entity: Entity<D>, options: ReadyMadeOptions = {}) {
    requireVolumeArguments(entity, options);
    const once = requireBoolean(options.once ?? false, 'once');
    const cooldownTicks = readTicks(options.cooldown ?? 0, entity, 'cooldown');
    const delayTicks = readTicks(options.delay ?? 0, entity, 'delay');
    super(entity, options);
    this[TIMING] = { once, cooldownTicks, delayTicks, readyAt: 0 };
  }

  /** @internal Whether enough are inside for it to act. */
  get [IS_OCCUPIED](): boolean {
    return this.visitorCount > 0;
  }

  /** @internal */
  get [HOLDINGS](): Holdings | null {
    return null;
  }

  /** Acts for a visitor. After a `delay`, the visitor may have left or been destroyed. */
  protected abstract begin(visitor: Entity<D>): void;

  /** Follows each `begin`, unless the volume is switched off first. */
  protected end(_visitor: Entity<D>): void {}

  /** Undoes whatever was begun and not ended. */
  protected reset(): void {}

  /** Sends a named event to `world.on('trigger', …)`. With no name it does nothing. */
  protected emit(name: string | null, visitor: Entity<D> | null): void {
    const { triggerEvents } = this.entity.scope.world;
    if (name !== null && triggerEvents.isHeard) triggerEvents.post({ name, volume: this, visitor });
  }

  /** Whether a visitor is still in the life that it entered in: not destroyed, switched off or reused since. */
  protected isStillAround(visitor: Entity<D>): boolean {
    const { delayTicks } = this[TIMING];
    return visitor.live && (delayTicks === 0 || visitor.wokenAt < visitor.scene.clock.eventTick - delayTicks);
  }

  protected override onAdmittedObjectEntered(visitor: Entity<D>): void {
    const tick = this.entity.scene.clock.eventTick;
    const timing = this[TIMING];
    if (tick < timing.readyAt) return;
    timing.readyAt = timing.once ? Infinity : tick + timing.cooldownTicks;
    this.#served.set(visitor);
    this.#schedule(visitor, true);
  }

  protected override onAdmittedObjectExited(visitor: Entity<D>): void {
    if (this.#served.remove(visitor) >= 0) this.#schedule(visitor, false);
  }

  protected override onVolumeDeactivated(): void {
    this.#served.list.clear();
    this.reset();
  }

  #schedule(visitor: Entity<D>, begins: boolean): void {
    const { delayTicks } = this[TIMING];
    const call = 2 * this[ZONE].generation + +begins;
    if (delayTicks === 0) this.#timer.receive(call, visitor);
    else this.entity.scope.world.timers.after(delayTicks, this.#timer, call, visitor);
  }
}
