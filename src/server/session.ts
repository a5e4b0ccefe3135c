// A client that has been let in, on the process that it is connected to.
import type { Dimensions, Party } from '../index.js';
import type { Host } from '../replication/host.js';
import type { AnyEntity } from '../scene/entity.js';
import type { AnyScope } from '../scene/scope.js';
import type { Connection } from './connection.js';
import { diedHere } from './deaths.js';
import type { News, NewsLetter, WaiverLetter } from './letters.js';
import { LoneHost, randomName } from './lone-host.js';
import { type Post, postAtHand, seekPost } from './post.js';
import type { Receipts } from './receipts.js';
import { type Order, type Role, ServedClient } from './served-client.js';
import { Stream } from './stream.js';

/** How many pulses may go to the last owner of a destroyed entity with no word back. Then that worker has gone. */
const FORWARD_PULSES = 2;

export class Session {
  readonly client: ServedClient<Dimensions>;
  /** A secret by which the client ends this session when it has had to connect again. */
  readonly ticket = randomName();
  readonly stream: Stream;
  /** The latest that it has been assigned, which overrules any whose search is still under way. */
  private wantedRole: Role | null = null;
  /** Whether its `'leave'` has set off, which can be well after its connection has closed. */
  private hasLeft = false;
  private forwardTo: number | null = null;
  private forwardPulses = 0;
  private lastScope: AnyScope | null = null;

  constructor(
    id: string,
    private readonly host: Host,
    readonly connection: Connection,
    private post: Post,
    private readonly receipts: Receipts,
    private readonly hear: (client: ServedClient<Dimensions>, news: News) => void,
    private readonly onError: (error: unknown) => void,
  ) {
    this.client = new ServedClient(id, host, (order, entity) => this.obey(order, entity));
    this.stream = new Stream(host, connection, post);
    this.take(post);
  }

  /** The id of its entity. */
  get entity(): number | null {
    return this.post.entity;
  }

  follows({ id }: AnyEntity): boolean {
    return id === this.post.entity;
  }

  obey(order: Order, entity: AnyEntity | null = null): void {
    if (order.kind === 'send') this.connection.send(order.message);
    else if (order.kind === 'drop') this.connection.drop(order.reason, order.mayRetry);
    else if (order.kind === 'assign')
      this.assign(order.role, entity).catch((error) => this.hasLeft || this.onError(error));
    else if (order.entity !== this.post.entity) return;
    else if (order.kind === 'party') this.follow(order.party);
    else [this.forwardTo, this.forwardPulses] = [order.address, FORWARD_PULSES];
  }

  /** Passes news to whichever process owns the client's entity. With no entity, it is heard here. */
  tell(news: News): void {
    const { host, client, forwardTo } = this;
    const { tracker, party } = this.post;
    if (tracker === null || diedHere(client.entity, this.host)) {
      this.hear(client, news);
      return;
    }
    const canBeOvertaken = news.kind === 'message' && !(host instanceof LoneHost);
    const serial = canBeOvertaken ? this.receipts.expect(client.id) : undefined;
    const letter: NewsLetter = { client: client.id, from: host.address, party, news, serial };
    const isForwarded = forwardTo !== null && (tracker.scope.destroyed || host.ownerOf(tracker.scope) === forwardTo);
    host.sendToOwner(tracker, letter, {
      isVital: news.kind === 'leave',
      lastOwner: isForwarded ? forwardTo : undefined,
    });
  }

  /** Call before a step's frames are picked, so that none of them is for a party that its entity has left. */
  followParty(): void {
    const { entity } = this.client;
    if (entity?.gone === false) this.follow(entity.party);
  }

  /** Call after each tick. A pulse also makes the client known to a new owner of its entity. */
  update(isPulseDue: boolean): void {
    const { client, connection } = this;
    const { scope } = this.post.place;
    if (client.entity?.gone && !diedHere(client.entity, this.host)) client.entity = null;
    if (isPulseDue) connection.checkPulse();
    if (isPulseDue && this.forwardPulses-- <= 0) this.forwardTo = null;
    if ((isPulseDue || scope !== this.lastScope) && connection.closedFor === null) this.tell({ kind: 'pulse' });
    this.lastScope = scope;
  }

  /** @param onLeaving called once its `'leave'` is no longer held back */
  end(reason: string, onLeaving: () => void): void {
    const endedAt = performance.now();
    this.stream.stop();
    this.receipts.afterLast(this, () => {
      this.hasLeft = true;
      onLeaving();
      this.tell({ kind: 'leave', reason, heldSeconds: (performance.now() - endedAt) / 1000 });
      this.post.tracker?.release();
    });
  }

  /** It takes effect before it returns, unless another process has to be asked. */
  private async assign(role: Role, entity: AnyEntity | null): Promise<void> {
    if (this.hasLeft) return;
    this.wantedRole = role;
    const { host, client } = this;
    const post = postAtHand(host, client.id, role, entity) ?? (await seekPost(host, client.id, role, entity));
    if (role !== this.wantedRole || this.hasLeft) return this.waive(post);
    if (post.entity !== this.post.entity) this.tell({ kind: 'reassigned' });
    this.post.tracker?.release();
    this.take(post);
  }

  /** Gives up a post that was found too late, so that no other client's `'leave'` waits for this one. */
  private waive({ entity, tracker }: Post): void {
    if (tracker === null) return;
    const isStillWanted = !this.hasLeft && (entity === this.post.entity || entity === this.wantedRole?.target);
    if (!isStillWanted) this.host.sendToOwner<WaiverLetter>(tracker, { claimant: this.client.id });
    tracker.release();
  }

  /** A player who changes sides must stop seeing the old side's rooms. */
  private follow(party: Party | null): void {
    if (!this.post.followsParty || party === this.post.party) return;
    this.post = this.stream.standpoint = { ...this.post, party };
    this.client.party = party;
  }

  private take(post: Post): void {
    this.post = this.stream.standpoint = post;
    this.forwardTo = this.lastScope = null;
    this.client.party = post.party;
    this.client.entity = post.given;
  }
}
