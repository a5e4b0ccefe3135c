import type { Dimensions, Entity, Queries, Scope, World } from '../index.js';
import { Emitter } from '../replication/emitter.js';
import type { Host, LetterHandler, LossLetter } from '../replication/host.js';
import { type AnyEntity, requireEntity } from '../scene/entity.js';
import { Exact } from './exact/exact.js';
import { ExactQueries } from './exact/exact-queries.js';
import type { Purpose } from './handover/mail.js';
import type { SwitchOrder } from './handover/switches.js';
import type { Parts } from './parts.js';
import type { Ticker } from './ticker.js';

/** The events of `worker.on`, by name. */
export interface WorkerEvents<D extends Dimensions = 3> {
  /** The world is about to take its step to `tick`. Move things here. */
  tick: { readonly tick: number };
  /** This worker now owns a scope. If it was not `resumed` from a checkpoint, it is as the level has it. */
  acquired: { readonly scope: Scope<D>; readonly resumed: boolean };
  /** It no longer does, and the scope's entities have been destroyed here. */
  lost: { readonly scope: Scope<D> };
  /** A root is about to be handed over to the owner of its scope. This is the last chance to fill in its `data`. */
  departing: { readonly entity: Entity<D> };
  /** A root has been handed over to this worker, from the scope with the id `from`. */
  arrived: { readonly entity: Entity<D>; readonly from: string };
  /** `worker.send` was called, here or elsewhere, for an entity that this worker owns. */
  message: { readonly entity: Entity<D>; readonly message: unknown };
}

/** A worker's counters. Counts are since it started. */
export interface WorkerStats {
  readonly tick: number;
  /** How long the latest 1,024 ticks took, with the game's own handlers. */
  readonly tickMs: { readonly median: number; readonly p99: number; readonly max: number };
  readonly skippedTicks: number;
  /** The ids of the scopes that it owns. */
  readonly scopes: string[];
  /** How many ghosts it holds now. */
  readonly ghosts: number;
  readonly handoversIn: number;
  readonly handoversOut: number;
  /** Hits flagged `Truncated`, and exact queries that an owner did not answer. */
  readonly truncations: number;
  readonly unanswered: number;
  readonly checkpoints: number;
}

type Calls = { [Name in keyof WorkerEvents]: [WorkerEvents<Dimensions>[Name]] };

const EVENTS = ['tick', 'acquired', 'lost', 'departing', 'arrived', 'message'] as const;

/** One process's share of a world. Made by `startWorker`. */
export class Worker {
  /** The name that it was given. */
  readonly id: string;
  /** It has every scope, portal and link, but only the entities of its own scopes, and ghosts. It steps itself. */
  readonly world: World;
  /** Answers at once from what this process holds. A query that runs past that is `Truncated`. */
  readonly queries: Queries;
  /** Asks the other scopes' owners too. */
  readonly exact: ExactQueries;
  /** @internal */
  readonly host: Host;
  /** @internal Called when `stop` first is. The stop waits for what it returns. */
  onStopping = (): Promise<void> | undefined => undefined;

  private readonly events: Emitter<Calls>;
  private readonly letterHandlers = new Set<LetterHandler<never>>();
  private readonly asker: Exact;
  private handoversIn = 0;
  private handoversOut = 0;
  private stopping: Promise<void> | undefined;

  /** @internal */
  constructor(
    private readonly parts: Parts,
    private readonly ticker: Ticker,
    private readonly shutDown: () => Promise<void>,
  ) {
    const { context, keeper, departures, arrivals, mail, locator, broadcast, layout, census } = parts;
    const { world, address } = context;
    const exact = new Exact(parts);
    this.events = new Emitter(EVENTS, context.report);
    this.id = context.settings.id;
    this.world = world;
    this.queries = world.queries;
    this.exact = new ExactQueries(exact);
    this.asker = exact;
    this.host = {
      world,
      broadcast,
      address,
      worldId: `${parts.clock.origin}`,
      keyOf: (scope) => layout.keyOf(scope),
      findScope: (id, key) => layout.findScope(id, key),
      seekScope: (id, key) => layout.seekScope(id, key),
      ownerOf: (scope) => parts.ownership.ownerOf(scope),
      trackHere: (entity, client) => locator.trackHere(typeof entity === 'number' ? entity : entity.id, client),
      seek: (id, client) => locator.seek(id, client),
      isRevived: ({ id }) => census.find(id) !== undefined,
      sendToOwner: ({ id, scope }, letter, postage) => mail.send('client', id, scope, letter, postage),
      sendTo: (to, letter) => mail.sendToWorker('client', to, letter),
      onLetter: (handler) => {
        this.letterHandlers.add(handler);
        return () => void this.letterHandlers.delete(handler);
      },
      onStop: (handler) => {
        parts.stopHandlers.add(handler);
        return () => void parts.stopHandlers.delete(handler);
      },
    };
    ticker.onTick = () => this.events.emit('tick', { tick: world.tick + 1 });
    keeper.onResumed = (scope, resumed) => this.events.emit('acquired', { scope, resumed });
    keeper.onCleared = (scope) => this.events.emit('lost', { scope });
    departures.onDeparting = (entity) => {
      this.handoversOut++;
      this.events.emit('departing', { entity });
    };
    arrivals.onArrived = (entity, from) => {
      this.handoversIn++;
      this.events.emit('arrived', { entity, from });
    };
    arrivals.onLost = (lost) => this.openLetter('client', { lost } satisfies LossLetter, null);
    mail.onLetter = (purpose, body, entity) => this.openLetter(purpose, body, entity);
  }

  /** Its counters, in a new object. */
  get stats(): WorkerStats {
    const { world, ticker, parts, handoversIn, handoversOut } = this;
    const times = ticker.latestTimes;
    const at = (share: number) => times[Math.floor(share * (times.length - 1))] ?? 0;
    return {
      tick: world.tick,
      tickMs: { median: at(0.5), p99: at(0.99), max: at(1) },
      skippedTicks: ticker.skipped,
      scopes: world.scopes.filter(({ remote }) => !remote).map(({ id }) => id),
      ghosts: parts.ghosts.replica.size,
      handoversIn,
      handoversOut,
      truncations: world.scene.truncations,
      unanswered: this.asker.unanswered,
      checkpoints: parts.keeper.saved,
    };
  }

  /**
   * Calls a handler for each event of that name. What it throws goes to `onError`.
   * @returns a function that stops it
   */
  on<Name extends keyof WorkerEvents, D extends Dimensions = 3>(
    name: Name,
    handler: (event: WorkerEvents<D>[Name]) => void,
  ): () => void {
    return this.events.on(name, handler as (...values: Calls[Name]) => void);
  }

  /** The live entity with that id, if this worker owns it. */
  entity<D extends Dimensions = 3>(id: number): Entity<D> | undefined {
    return this.parts.census.find(id) as Entity<D> | undefined;
  }

  /**
   * Sends plain data to the worker that owns an entity, which may be this one, as a `'message'` event. It arrives at
   * most once, and follows the entity through handovers.
   * @example worker.send(hit.entity, { damage: 10 })
   */
  send(entity: Entity<Dimensions> | number, message: unknown): void {
    const isId = typeof entity === 'number';
    if (!isId) requireEntity(entity, this.world.scene, 'entity');
    this.parts.mail.send('game', isId ? entity : entity.id, isId ? null : entity.home, message);
  }

  /** Stops stepping, checkpoints its scopes and gives them back, so that a standby resumes them with nothing lost. */
  stop(): Promise<void> {
    this.stopping ??= this.onStopping()?.then(this.shutDown) ?? this.shutDown();
    return this.stopping;
  }

  private openLetter(purpose: Purpose, body: unknown, entity: AnyEntity | null): void {
    if (purpose === 'client') for (const handler of this.letterHandlers) handler(body as never, entity);
    else if (purpose === 'switch') this.parts.switches.receive(entity as AnyEntity, body as SwitchOrder);
    else this.events.emit('message', { entity: entity as AnyEntity, message: body });
  }
}
