import type { IncomingMessage } from 'node:http';
import { type Dimensions, World } from '../index.js';
import { invalid, requireObject } from '../math/checks.js';
import { Emitter } from '../replication/emitter.js';
import type { Host } from '../replication/host.js';
import { type Hello, packJson, Say, unpackGameMessage, type Welcome } from '../replication/protocol.js';
import { removeTag } from '../replication/tags.js';
import { requireTransport, type Transport } from '../replication/transport.js';
import type { AnyEntity } from '../scene/entity.js';
import { Connection } from './connection.js';
import { deathWatch } from './deaths.js';
import { Farewells } from './farewells.js';
import { Guests } from './guests.js';
import type { LeftLetter, Letter, News, NewsLetter, QueryLetter } from './letters.js';
import { type Limits, readLimits } from './limits.js';
import { type Listener, type ListenOptions, listen } from './listen.js';
import { LoneHost, randomName } from './lone-host.js';
import { addNameTag, removeNameTag } from './name-tags.js';
import { readOrigins, withholdCredentials } from './origins.js';
import { type Post, postAtHand, seekPost } from './post.js';
import { Receipts } from './receipts.js';
import { Roll } from './roll.js';
import { type Admission, type Applicant, readRole, type ServedClient } from './served-client.js';
import { Session } from './session.js';
import { Streams } from './stream.js';

/** How to serve clients. */
export interface ServerOptions extends Partial<Limits> {
  /** Decides who a client is, each time that it connects. `null` refuses it. Without this, nobody is let in. */
  readonly admit?: (applicant: Applicant) => Admission | null | undefined | Promise<Admission | null | undefined>;
  /** Other sites whose pages may be admitted by cookie, such as `'https://game.example'`. Default none. */
  readonly origins?: readonly string[];
  /** Gets what `admit` and the handlers throw. Default `console.error`. */
  readonly onError?: (error: unknown) => void;
}

/** The arguments of `server.on`'s handlers, by event. */
export interface ServerEvents<D extends Dimensions = 3> {
  /** On the process that it connected to. */
  join: [client: ServedClient<D>];
  /** On the process that owns its entity. The message is any JSON value or a `Uint8Array`, and is not to be trusted. */
  message: [client: ServedClient<D>, message: unknown];
  /** On the process that owns its entity. */
  leave: [client: ServedClient<D>, reason: string];
}

/** Keeps clients' replicas of a world up to date. Made by `serveClients`. */
export class Server<D extends Dimensions = 3> {
  private readonly host: Host;
  private readonly limits: Limits;
  private readonly origins: ReadonlySet<string>;
  private readonly admit: ServerOptions['admit'];
  private readonly events: Emitter<ServerEvents<Dimensions>>;
  private readonly streams: Streams;
  private readonly guests: Guests;
  private readonly receipts: Receipts;
  private readonly farewells: Farewells;
  private readonly roll = new Roll();
  private readonly pending = new Set<Connection>();
  private readonly sessions = new Map<string, Session>();
  private readonly sessionsByTicket = new Map<string, Session>();
  private readonly cleanUps: (() => unknown)[] = [];
  private nextPulse = 0;
  private isClosed = false;

  /** @internal */
  constructor(source: World | { readonly world: World; readonly host?: Host }, options: ServerOptions) {
    const { world, host } = source instanceof World ? { world: source } : requireObject(source, 'world');
    if (!(world instanceof World)) throw invalid('world', 'a World or a worker', source);
    this.limits = readLimits(requireObject(options, 'options'));
    this.origins = readOrigins(options.origins);
    this.admit = options.admit;
    this.events = new Emitter(['join', 'message', 'leave'], options.onError);
    this.host = host ?? new LoneHost(world, this.events.onError);
    if (host === undefined) this.cleanUps.push(this.host.broadcast.close);
    this.receipts = new Receipts(this.host);
    this.farewells = new Farewells(
      this.host,
      (entity) => this.isFollowed(entity),
      (entity) => this.guests.haveClaimed(entity),
      (client, reason) => this.events.emit('leave', client, reason),
    );
    this.guests = new Guests(
      this.host,
      (id) => this.sessions.has(id),
      (client) => this.farewells.seeOff(client, 'the worker that it was connected to has gone'),
      (entity) => this.farewells.takeOver(entity),
    );
    this.streams = new Streams(
      this.host,
      () => this.followParties(),
      (tick) => this.afterTick(tick),
    );
    this.cleanUps.push(
      this.streams.close,
      world.scene.observers.add(deathWatch),
      world.scene.observers.add(this.guests),
      this.host.onLetter(this.read.bind(this)),
      this.host.onStop(() => this.stopWaiting()),
    );
  }

  /** The clients that are connected to this process, in a new array. */
  get clients(): ServedClient<D>[] {
    return [...this.sessions.values()].map(({ client }) => client as ServedClient<D>);
  }

  /**
   * Calls a handler for each event of that name. What it throws goes to `onError`.
   * @returns a function that stops it
   */
  on<Name extends keyof ServerEvents>(name: Name, handler: (...values: ServerEvents<D>[Name]) => unknown): () => void {
    return (this.events as Emitter<ServerEvents<D>>).on(name, handler);
  }

  /** Takes a connection over any transport. `request` is passed on to `admit`. */
  accept(transport: Transport, request?: IncomingMessage): void {
    const { pending, limits } = this;
    if (request?.headers) withholdCredentials(request, this.origins);
    let isDeciding = false;
    const connection: Connection = new Connection(requireTransport(transport), limits, {
      hello: (hello) => {
        isDeciding = true;
        this.decide(connection, hello, { credentials: hello.credentials, request, transport }).finally(settle);
      },
      message: () => connection.drop('malformed message: it was sent before being admitted'),
      // Hanging up frees no place while `admit` is at work, or that could be started without limit.
      closed: () => isDeciding || settle(),
    });
    const settle = () => {
      clearTimeout(timer);
      pending.delete(connection);
    };
    const timer = setTimeout(() => {
      settle();
      connection.drop(`timed out: not admitted within ${limits.admitTimeout} s`, true);
    }, limits.admitTimeout * 1000);
    pending.add(connection);
    if (this.isClosed) connection.drop('the server has closed', true);
    else if (pending.size > limits.maxPending) connection.drop('the server is busy', true);
    connection.start();
  }

  /**
   * Takes WebSocket connections until `close`.
   * @example const { url } = await server.listen({ port: 8080 })
   */
  async listen(options: ListenOptions = {}): Promise<Listener> {
    const { limits, events } = this;
    const { close, ...listener } = await listen(
      options,
      limits.maxMessageBytes,
      this.accept.bind(this),
      events.onError,
    );
    this.cleanUps.push(close);
    if (!this.isClosed) return listener;
    await this.close();
    throw new Error('the server has been closed');
  }

  /** Stops listening and drops every client. They will try to connect again. */
  async close(): Promise<void> {
    this.isClosed = true;
    const admitted = [...this.sessions.values()].map(({ connection }) => connection);
    for (const connection of [...this.pending, ...admitted]) connection.drop('the server has closed', true);
    await this.receipts.settled();
    // A worker delivers their `'leave'` only after this turn.
    await Promise.resolve();
    this.stopWaiting();
    await Promise.all(this.cleanUps.splice(0).map((cleanUp) => cleanUp()));
  }

  private async decide(connection: Connection, { ticket = '' }: Hello, applicant: Applicant): Promise<void> {
    const { host, admit } = this;
    // The game hears that the old connection has gone before it is asked about the new one.
    this.sessionsByTicket.get(ticket)?.connection.drop('the client connected again');
    try {
      const admission = await admit?.(applicant);
      if (!admission) return connection.drop(admit ? 'not admitted' : 'not admitted: the server has no admit hook');
      const given = typeof admission.entity === 'object' ? admission.entity : null;
      const role = readRole(admission, host);
      const id = randomName();
      this.join(id, connection, postAtHand(host, id, role, given) ?? (await seekPost(host, id, role, given)));
    } catch (error) {
      connection.drop('not admitted: the server failed to decide', true);
      this.events.onError(error);
    }
  }

  private join(id: string, connection: Connection, post: Post): void {
    const { host, events, sessions, sessionsByTicket, streams } = this;
    const session = new Session(id, host, connection, post, this.receipts, this.hear.bind(this), events.onError);
    const { client, ticket, stream } = session;
    const { tick, tickRate, historyTicks } = host.world;
    const { worldId } = host;
    const closed = (reason: string) => {
      streams.all.delete(stream);
      sessions.delete(client.id);
      sessionsByTicket.delete(ticket);
      this.guests.keep(client);
      session.end(reason, () => this.roll.noteLeft(client.id, session.entity));
    };
    sessions.set(client.id, session);
    sessionsByTicket.set(ticket, session);
    streams.all.add(stream);
    // The owner can miss only a client that it has heard of, and this worker may take no further step.
    session.tell({ kind: 'pulse' });
    // Over a transport that delivers at once, an answer to the welcome comes before the game has heard of the client.
    const early: Uint8Array[] = [];
    connection.handler.message = (message) => early.push(message);
    connection.send(
      packJson<Welcome>(Say.Welcome, { worldId, tick, tickRate, historyTicks, party: post.party, ticket }),
    );
    // Even one that has gone by now joins and leaves, so that the game can undo what `admit` did.
    events.emit('join', client);
    const tell = (message: Uint8Array) => session.tell({ kind: 'message', message });
    for (const message of early) tell(message);
    connection.handler.message = tell;
    if (connection.closedFor === null) connection.handler.closed = closed;
    else closed(connection.closedFor);
  }

  private read(letter: Letter, entity: AnyEntity | null): void {
    if ('heard' in letter) for (const [client, serial] of letter.heard) this.receipts.take(client, serial);
    else if ('order' in letter)
      (this.sessions.get(letter.client) ?? this.receipts.heldSession(letter.client))?.obey(letter.order);
    else if ('asker' in letter) this.answer(letter);
    else if ('left' in letter) this.roll.noteHeard(letter.left);
    else if ('lost' in letter) this.farewells.salvage(letter);
    else if ('claimant' in letter) {
      if (entity !== null) removeTag(entity, 'claims', letter.claimant);
    } else {
      // A pulse, or a message that was taken for lost, can come after the letter that says that it has left.
      if (!this.guests.turnAway(letter, entity)) this.readNews(letter, entity);
      if (letter.serial !== undefined) this.receipts.give(letter.from, letter.client, letter.serial);
    }
  }

  private readNews(letter: NewsLetter, entity: AnyEntity | null): void {
    const session = this.sessions.get(letter.client);
    const assigned = this.guests.lastAssigned(letter);
    const client = session?.client ?? this.guests.find(letter);
    // A letter may be about the entity that it had before.
    const sender = session ?? this.receipts.heldSession(letter.client);
    if (entity !== null && (sender?.follows(entity) ?? true)) client.entity = entity;
    else if (client.entity?.departed) client.entity = null;
    const { kind } = letter.news;
    if (entity !== null && (kind === 'leave' || kind === 'reassigned')) removeNameTag(entity, client.id);
    // A lone world has no later owner, and a second server on it would miss the first one's clients.
    else if (entity !== null && !(this.host instanceof LoneHost)) addNameTag(entity, letter);
    if (assigned !== undefined) client.entity = assigned;
    if (kind === 'leave' && letter.from !== this.host.address)
      this.host.sendTo<LeftLetter>(letter.from, { left: client.id });
    this.hear(client, letter.news);
  }

  private answer(query: QueryLetter): void {
    const { client, asker } = query;
    if (!this.roll.mayForget(query, this.sessions.get(client))) return;
    this.host.sendTo<NewsLetter>(asker, { client, from: this.host.address, party: null, news: { kind: 'reassigned' } });
  }

  private hear(client: ServedClient<Dimensions>, news: News): void {
    if (news.kind === 'message') this.events.emit('message', client, unpackGameMessage(news.message));
    else if (news.kind === 'leave') {
      this.guests.noteLeft(client);
      this.roll.noteHeard(client.id);
      this.farewells.seeOff(client, news.reason);
    }
  }

  private isFollowed(entity: AnyEntity): boolean {
    return this.guests.follow(entity) || [...this.sessions.values()].some((session) => session.follows(entity));
  }

  /** Fires or sends each `'leave'` that would be lost once this server has stopped. */
  private stopWaiting(): void {
    this.receipts.stop();
    this.farewells.update();
  }

  private followParties(): void {
    for (const session of this.sessions.values()) session.followParty();
  }

  private afterTick(tick: number): void {
    const isPulseDue = tick >= this.nextPulse;
    if (isPulseDue) this.nextPulse = tick + this.host.world.tickRate;
    for (const session of this.sessions.values()) session.update(isPulseDue);
    this.guests.update(isPulseDue);
    this.farewells.update();
    this.receipts.sendOwed();
    if (isPulseDue) this.roll.countSecond();
  }
}

/**
 * Lets clients hold replicas of a world, or of a worker's. Each step sends them what changed.
 * @example serveClients(world, { admit: () => ({ party: 'red', entity: street.createEntity() }) })
 */
export function serveClients<D extends Dimensions = 3>(
  source: World | { readonly world: World },
  options: ServerOptions = {},
): Server<D> {
  return new Server(source, options);
}
