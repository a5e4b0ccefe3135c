import type { Dimensions, Entity, Party, Queries, Scope, World } from '../index.js';
import { invalid, requireBoolean, requireInteger, requireObject, requireSize } from '../math/checks.js';
import { Emitter } from '../replication/emitter.js';
import { decode } from '../replication/encoding.js';
import { unpackFrame } from '../replication/frame.js';
import {
  packGameMessage,
  Say,
  TICK_BYTES,
  unpackGameMessage,
  unpackTick,
  type View,
  type Welcome,
} from '../replication/protocol.js';
import type { AnyEntity } from '../scene/entity.js';
import { type Endpoint, Line } from './line.js';
import { Pace } from './pace.js';
import { Playback } from './playback.js';
import { Roster, type RosterEvent } from './roster.js';

/** How to connect. */
export interface ClientOptions {
  /** A JSON value for the server's `admit`, or a function, perhaps async, that gives one for each attempt. */
  readonly credentials?: unknown;
  /** Seconds that render time runs behind the newest tick. By default 0.05, or two ticks if that is more. */
  readonly delay?: number;
  /** Whether to connect again when the connection is lost. Default `true`. */
  readonly reconnect?: boolean;
  /** Seconds of silence from the server after which a connection counts as lost. Default 30. */
  readonly timeout?: number;
  /** Gets what handlers throw. Default `console.error`. */
  readonly onError?: (error: unknown) => void;
}

/** The arguments of `client.on`'s handlers, by event. */
export interface ClientEvents<D extends Dimensions = 3> {
  /** A JSON value or a `Uint8Array` from the game's server. */
  message: [message: unknown];
  /** A replica has come. */
  added: [entity: Entity<D>];
  /** More than its pose may have changed: its scope, parent, colliders, `active` or `replicated`. */
  changed: [entity: Entity<D>];
  /** It has been destroyed, or is no longer held. */
  removed: [entity: Entity<D>];
  /** The scopes that are held, or their portals or links, have changed. */
  layout: [];
  /** The connection has ended. */
  disconnect: [reason: string, willReconnect: boolean];
  /** It has been let in again. */
  reconnect: [];
  /** It came back to another world, such as a restarted server's, so `client.world` is a new object. */
  reset: [];
}

/** With no `update` for this many seconds, as in a hidden tab, ticks are played as they come. */
const MAX_BACKLOG_SECONDS = 1;
/** How many messages are kept for the first `'message'` handler. */
const MAX_UNHEARD = 1024;

const readTick = (tick: number) => requireInteger(tick, 0, 2 ** 48, 'tick');

/** A connection to a server, and a replica of what can be seen from its entity. Made by `connect`. */
export class Client<D extends Dimensions = 3> {
  /** @internal Settles when it has been let in or turned away. */
  readonly admitted: Promise<void>;
  private readonly line: Line;
  private readonly events: Emitter<ClientEvents<Dimensions>>;
  private readonly roster = new Roster();
  private readonly delay: number | undefined;
  private playback!: Playback;
  private pace!: Pace;
  private unheard: unknown[] | null = [];
  private lastUpdate = NaN;
  private isPlaying = false;
  private isDamaged = false;

  /** @internal */
  constructor(endpoint: Endpoint, options: ClientOptions) {
    const { credentials, delay, reconnect = true, timeout = 30, onError } = requireObject(options, 'options');
    const settings = {
      credentials,
      reconnect: requireBoolean(reconnect, 'reconnect'),
      timeout: requireSize(timeout, 'timeout'),
    };
    this.delay = delay === undefined ? delay : requireSize(delay, 'delay');
    this.events = new Emitter(
      ['message', 'added', 'changed', 'removed', 'layout', 'disconnect', 'reconnect', 'reset'],
      onError,
    );
    let admit: () => void;
    let refuse: (error: Error) => void;
    this.admitted = new Promise((...settlers) => {
      [admit, refuse] = settlers;
    });
    this.line = new Line(endpoint, settings, {
      welcomed: (welcome) => {
        this.begin(welcome);
        admit();
      },
      received: (message) => this.receive(message),
      lost: (reason, willRetry) => {
        refuse(new Error(`could not connect: ${reason}`));
        this.events.emit('disconnect', reason, willRetry);
      },
    });
    this.line.dial();
  }

  /** The replicas, where they are to be drawn. The client steps it: do not call its `step`. */
  get world(): World {
    return this.playback.world;
  }

  /** Queries against the replicas, where they are drawn. */
  get queries(): Queries {
    return this.playback.world.queries;
  }

  /** The server's tick that the replicas show, with a fraction. Send it with a shot, for the server to rewind to. */
  get renderTick(): number {
    return this.playback.renderTick;
  }

  /** The replica of its own entity. `null` before the first tick, for a spectator, and once it is destroyed. */
  get entity(): Entity<D> | null {
    return this.playback.entity as Entity<D> | null;
  }

  /** The scope that it looks from. `null` before the first tick. */
  get scope(): Scope<D> | null {
    return this.playback.scope as Scope<D> | null;
  }

  /** The party that the server gave it. */
  get party(): Party | null {
    return (this.playback.view ?? this.playback.welcome).party;
  }

  /** It is `'connecting'` while it tries to get a lost connection back, and `'closed'` once it never will. */
  get state(): 'connected' | 'connecting' | 'closed' {
    return this.line.state;
  }

  /** The replica of the server's entity with that id, if it is held. */
  find(id: number): Entity<D> | undefined {
    return this.playback.replica.find(id) as Entity<D> | undefined;
  }

  /**
   * Calls a handler for each event of that name. What it throws goes to `onError`.
   * @returns a function that stops it
   */
  on<Name extends keyof ClientEvents>(name: Name, handler: (...values: ClientEvents<D>[Name]) => unknown): () => void {
    const stop = (this.events as Emitter<ClientEvents<D>>).on(name, handler);
    if (name === 'message' && this.unheard?.length === 0) this.unheard = null;
    if (name === 'message' && this.unheard !== null) {
      queueMicrotask(() => {
        for (const message of this.unheard ?? []) this.events.emit('message', message);
        this.unheard = null;
      });
    }
    return stop;
  }

  /**
   * Sends the game's server a JSON value or a `Uint8Array`.
   * @returns `false` if it is not connected, in which case the message is not kept
   */
  send(message: unknown): boolean {
    const packed = packGameMessage(message);
    if (this.state === 'connected') this.line.send(packed);
    return this.state === 'connected';
  }

  /**
   * Advances `renderTick`, and moves the replicas there. Call it once per drawn frame.
   * @param now in milliseconds, such as `requestAnimationFrame` gives. Default `performance.now()`.
   */
  update(now: number = performance.now()): void {
    if (!Number.isFinite(now)) throw invalid('now', 'a finite number', now);
    const seconds = now > this.lastUpdate ? (now - this.lastUpdate) / 1000 : 0;
    this.lastUpdate = now;
    this.line.wait(seconds);
    // The first tick is shown as soon as it is here.
    const first = this.playback.view === null ? Math.min(this.playback.backlog.nextTick, this.pace.newestTick) : 0;
    this.play(Math.max(first, this.pace.next(this.renderTick, seconds)));
  }

  /** Leaves for good. The replicas stay as they are. */
  close(): void {
    this.line.close('the client left');
  }

  private begin(welcome: Welcome): void {
    const { worldId, tick, tickRate } = welcome;
    const earlier: Playback | undefined = this.playback;
    const isSameWorld =
      earlier?.welcome.worldId === worldId &&
      earlier.world.tickRate === tickRate &&
      earlier.world.tick <= tick + MAX_BACKLOG_SECONDS * tickRate;
    readTick(tick);
    if (!isSameWorld) {
      this.playback = new Playback(welcome, this.events.onError);
      this.world.scene.observers.add(this.roster);
      this.pace = new Pace(tickRate, this.delay === undefined ? Math.max(2, 0.05 * tickRate) : this.delay * tickRate);
    }
    if (earlier === undefined) return;
    if (!isSameWorld) {
      earlier.clear();
      this.roster.report(this.tell);
      this.events.emit('reset');
    }
    this.events.emit('reconnect');
  }

  private receive(message: Uint8Array): void {
    const kind = message[0];
    if (kind === Say.Tick) this.receiveTick(message);
    else if (kind === Say.Frame) this.receiveFrame(message.subarray(1));
    else if (kind === Say.View) {
      const view = decode<View>(message.subarray(1));
      this.pace.newestTick = readTick(view.tick) - 1;
      this.playback.backlog.addView(view);
    } else if (kind !== Say.Json && kind !== Say.Bytes) throw new TypeError('its kind is unknown');
    else if (this.unheard === null) this.events.emit('message', unpackGameMessage(message));
    else if (this.unheard.length < MAX_UNHEARD) this.unheard.push(unpackGameMessage(message));
  }

  private receiveFrame(bytes: Uint8Array): void {
    this.playback.backlog.addFrame(unpackFrame(bytes));
  }

  private receiveTick(message: Uint8Array): void {
    const { pace } = this;
    pace.newestTick = readTick(unpackTick(message));
    if (message.length > 1 + TICK_BYTES) this.receiveFrame(message.subarray(1 + TICK_BYTES));
    const span = MAX_BACKLOG_SECONDS * this.world.tickRate;
    // Only now is it known what is too early: other workers' frames keep coming while the client's own stalls.
    this.playback.backlog.limit(pace.newestTick + span + 1);
    const overdue = Math.floor(pace.newestTick - pace.delayTicks - span);
    if (overdue > this.renderTick) this.play(overdue);
  }

  private play(time: number): void {
    const { playback } = this;
    const { layoutVersion } = playback;
    if (this.isPlaying || this.isDamaged) return;
    this.isPlaying = true;
    try {
      playback.playTo(time);
    } catch (error) {
      this.isDamaged = true;
      this.line.closeForDamage(error);
    }
    if (playback.layoutVersion !== layoutVersion) this.events.emit('layout');
    this.roster.report(this.tell);
    this.isPlaying = false;
  }

  private readonly tell = (event: RosterEvent, entity: AnyEntity) => this.events.emit(event, entity);
}

/**
 * Connects to a server. It resolves once the client has been let in, and rejects with the reason if it is not.
 * @example const client = await connect('ws://127.0.0.1:8080', { credentials: { token } })
 */
export async function connect<D extends Dimensions = 3>(
  endpoint: Endpoint,
  options: ClientOptions = {},
): Promise<Client<D>> {
  const client = new Client<D>(endpoint, options);
  await client.admitted;
  return client;
}
