import { invalid, requireChoice, requireInteger, requireObject, requireString } from './math/checks.js';
import type { Dimensions } from './math/input.js';
import { type AnyPortal, Portal, type PortalOptions } from './portals/portal.js';
import { type BlockedEvent, type CrossedEvent, Transit } from './portals/transit.js';
import { Queries } from './queries/queries.js';
import { Channel } from './scene/events.js';
import { Scene } from './scene/scene.js';
import { type AnyScope, Scope } from './scene/scope.js';
import type { TriggerEvent } from './triggers/ready-made/ready-made-volume.js';
import type { Sensing } from './triggers/sensing.js';
import { Timers } from './triggers/timers.js';

/** How to make a world. */
export interface WorldOptions {
  /** Steps per second, for whatever is set in seconds. Default 60. */
  readonly tickRate?: number;
  /** How many ticks back a query can look. Default 64. */
  readonly historyTicks?: number;
}

/** The events of `world.on`, by name. */
export interface WorldEvents<D extends Dimensions = 3> {
  crossed: CrossedEvent<D>;
  blocked: BlockedEvent<D>;
  trigger: TriggerEvent<D>;
}

const MAX_HISTORY_TICKS = 65536;

/** The parts of a step that follow its portal events. */
const enum Phase {
  Sense,
  End,
}

/**
 * Scopes, the portals between them, and their recent past.
 * @example
 * const world = new World();
 * const street = world.createScope('street');
 */
export class World {
  /** Steps per second. */
  readonly tickRate: number;
  /** How many ticks back a query can look. */
  readonly historyTicks: number;
  /** Rays, sweeps and overlaps. */
  readonly queries: Queries;
  /** @internal */
  readonly scene: Scene;
  /** @internal */
  readonly transit: Transit;
  /** @internal It comes with the first trigger volume, so that a bundle with none can leave its code out. */
  sensing: Sensing | null = null;
  /** @internal */
  readonly timers: Timers;
  /** @internal */
  readonly triggerEvents: Channel<TriggerEvent<Dimensions>>;

  private readonly scopesById = new Map<string, AnyScope>();
  private readonly portalsById = new Map<string, AnyPortal>();
  private unnamedPortals = 0;

  constructor(options: WorldOptions = {}) {
    const { tickRate = 60, historyTicks = 64 } = requireObject(options, 'options');
    if (!Number.isFinite(tickRate) || tickRate <= 0) throw invalid('tickRate', 'a finite number above 0', tickRate);
    this.tickRate = tickRate;
    this.historyTicks = requireInteger(historyTicks, 0, MAX_HISTORY_TICKS, 'historyTicks');
    this.scene = new Scene(historyTicks, {
      travel: (entity, goal) => this.transit.travel(entity, goal, null),
      pathBreaks: (entity, way) => this.sensing?.pathBreaks(entity, way),
      colliderChanged: (collider, isNew) => this.sensing?.colliderChanged(collider, isNew),
      settle: () => this.sensing?.settle(),
      volumeOwnerChanged: (entity) => this.sensing?.ownerChanged(entity),
    });
    this.transit = new Transit(this.scene);
    this.timers = new Timers(this.scene);
    this.triggerEvents = new Channel(this.scene.calls);
    this.queries = new Queries(this.scene);
  }

  /** How many steps have been completed. */
  get tick(): number {
    return this.scene.clock.tick;
  }

  /** The earliest tick that a query can look at. */
  get oldestTick(): number {
    return this.scene.clock.oldestTick;
  }

  /** Its scopes, in a new array. */
  get scopes(): Scope<Dimensions>[] {
    return [...this.scopesById.values()];
  }

  /** Its portals, in a new array. */
  get portals(): Portal<Dimensions>[] {
    return [...this.portalsById.values()];
  }

  /** Adds a 3D scope. */
  createScope(id: string, options?: { readonly dimensions?: 3 }): Scope<3>;
  /** Adds a scope of the given dimensions. */
  createScope<D extends Dimensions>(id: string, options: { readonly dimensions: D }): Scope<D>;
  /** Adds a scope, in 3D unless told `{ dimensions: 2 }`. */
  createScope(id: string, options?: { readonly dimensions?: Dimensions }): Scope<Dimensions>;
  createScope(id: string, options: { readonly dimensions?: Dimensions } = {}): Scope<Dimensions> {
    const { dimensions = 3 } = requireObject(options, 'options');
    this.scene.requireWritable();
    if (this.scopesById.has(requireString(id, 'id'))) throw new RangeError(`id "${id}" is already that of a scope`);
    const scope = new Scope(this, id, requireChoice(dimensions, [2, 3], 'dimensions'));
    this.scopesById.set(id, scope);
    this.scene.observers.layoutChanged(scope);
    return scope;
  }

  /** The scope with that id, if there is one. Giving its `dimensions` checks them, and picks the 2D types. */
  scope<D extends Dimensions = 3>(id: string, dimensions?: D): Scope<D> | undefined {
    const scope = this.scopesById.get(id);
    if (scope !== undefined && dimensions !== undefined && scope.dimensions !== dimensions) {
      throw new TypeError(`dimensions of scope "${id}" are ${scope.dimensions}, not ${dimensions}`);
    }
    return scope as Scope<D> | undefined;
  }

  /**
   * Adds a portal. It stops everything until it has an open link.
   * @example world.createPortal({ id: 'door', near: { scope: street, position }, halfWidth: 1, halfHeight: 1.2 })
   */
  createPortal<D extends Dimensions = 3>(options: PortalOptions<D>): Portal<D> {
    const { id = this.spareId() } = requireObject(options, 'options');
    this.scene.requireWritable();
    if (this.portalsById.has(requireString(id, 'id'))) throw new RangeError(`id "${id}" is already that of a portal`);
    const portal = new Portal(id, options, this.scene);
    this.portalsById.set(id, portal);
    this.scene.observers.layoutChanged(portal);
    return portal;
  }

  /** The portal with that id, if there is one. */
  portal<D extends Dimensions = 3>(id: string): Portal<D> | undefined {
    return this.portalsById.get(id) as Portal<D> | undefined;
  }

  /**
   * Calls a handler for each body that goes through a portal, in the next `step`. In 2D, write `on<2>`.
   * @returns a function that stops it
   */
  on<D extends Dimensions = 3>(name: 'crossed', handler: (event: CrossedEvent<D>) => void): () => void;
  /** The same, for each that a closed face stops. */
  on<D extends Dimensions = 3>(name: 'blocked', handler: (event: BlockedEvent<D>) => void): () => void;
  /** The same, for the named events of ready-made volumes. */
  on<D extends Dimensions = 3>(name: 'trigger', handler: (event: TriggerEvent<D>) => void): () => void;
  /** The same, for a name that is known only at run time. */
  on<Name extends keyof WorldEvents>(name: Name, handler: (event: WorldEvents[Name]) => void): () => void;
  on(name: keyof WorldEvents, handler: (event: never) => void): () => void {
    const channels = { crossed: this.transit.crossed, blocked: this.transit.blocked, trigger: this.triggerEvents };
    requireChoice<string>(name, Object.keys(channels), 'name');
    return (channels[name] as Channel<unknown>).listen(handler as (event: unknown) => void);
  }

  /** Delivers this step's events, and then advances one tick. History has that tick as the handlers left it. */
  step(): void {
    this.advance(1);
  }

  /** @internal Takes one step, and then rests until `ticks` have passed in all. */
  advance(ticks: number): void {
    const { scene } = this;
    scene.requireWritable();
    if (scene.calls.delivering) throw new Error('step() cannot be called from inside a handler');
    this.transit.postEvents();
    // As a call, each phase comes after all that earlier handlers cause, and whatever they throw.
    scene.calls.post(this, Phase.Sense, ticks);
    scene.calls.post(this, Phase.End, ticks);
    scene.calls.deliver();
  }

  /** @internal */
  receive(phase: number, ticks: number): void {
    const { scene, sensing } = this;
    if (phase === Phase.Sense) {
      scene.clock.eventTick += ticks;
      sensing?.step();
      scene.sensedMark = scene.log.mark;
      this.timers.postDue(ticks);
    } else {
      sensing?.followHandlers();
      scene.endStep();
    }
  }

  /** @internal */
  forgetScope(scope: AnyScope): void {
    this.scopesById.delete(scope.id);
    this.scene.observers.layoutChanged(scope);
  }

  /** @internal */
  forgetPortal(portal: AnyPortal): void {
    this.portalsById.delete(portal.id);
    this.scene.observers.layoutChanged(portal);
  }

  private spareId(): string {
    // Other processes make portals too, and only ids are unique among them all.
    if (this.scene.elsewhere !== null) return `portal-${this.scene.nextSerial()}`;
    do this.unnamedPortals++;
    while (this.portalsById.has(`portal-${this.unnamedPortals}`));
    return `portal-${this.unnamedPortals}`;
  }
}
