// A client that has been let in, on the process that it is connected to.
import type { Dimensions, Party } from '../index.js';
import type { Host, Tracker } from '../replication/host.js';
import type { AnyEntity } from '../scene/entity.js';
import type { AnyScope } from '../scene/scope.js';
import type { Connection } from './connection.js';
import { diedHere } from './deaths.js';
import type { News, NewsLetter } from './letters.js';
import { LoneTracker } from './lone-host.js';
import { type Order, type Role, ServedClient } from './served-client.js';
import { type Standpoint, Stream } from './stream.js';

/** A role, once its entity or scope has been found. */
export interface Post extends Standpoint {
  readonly tracker: Tracker | null;
  /** Whether its party is its entity's, for want of one of its own. */
  readonly followsParty: boolean;
  /** The entity itself, if that is at hand. */
  readonly given: AnyEntity | null;
}

export async function findPost(host: Host, { party, target }: Role, given: AnyEntity | null): Promise<Post> {
  if (typeof target === 'string') {
    const scope = host.world.scope<Dimensions>(target);
    if (scope === undefined) throw new RangeError(`scope "${target}" of a client does not exist`);
    return { party: party ?? null, entity: null, place: { scope }, tracker: null, followsParty: false, given };
  }
  const tracker = await host.track(given ?? target);
  if (tracker === null) throw new RangeError(`entity #${target} of a client does not exist`);
  return {
    party: party === undefined ? tracker.party : party,
    followsParty: party === undefined,
    entity: target,
    place: tracker,
    tracker,
    given: tracker instanceof LoneTracker ? tracker.entity : given,
  };
}

export const randomName = () => crypto.getRandomValues(new BigUint64Array(2)).join('-');

export class Session {
  readonly client: ServedClient<Dimensions>;
  /** A secret by which the client ends this session when it has had to connect again. */
  readonly ticket = randomName();
  readonly stream: Stream;
  private assignments = 0;
  private forwardTo: number | null = null;
  private lastScope: AnyScope | null = null;

  constructor(
    private readonly host: Host,
    readonly connection: Connection,
    private post: Post,
    private readonly hear: (client: ServedClient<Dimensions>, news: News) => void,
    private readonly onError: (error: unknown) => void,
  ) {
    this.client = new ServedClient(randomName(), host.world.scene, (order, entity) => this.obey(order, entity));
    this.stream = new Stream(host, connection, post);
    this.take(post);
  }

  follows({ id }: AnyEntity): boolean {
    return id === this.post.entity;
  }

  obey(order: Order, entity: AnyEntity | null = null): void {
    if (order.kind === 'send') this.connection.send(order.message);
    else if (order.kind === 'drop') this.connection.drop(order.reason);
    else if (order.kind === 'assign') this.assign(order.role, entity).catch(this.onError);
    else if (order.entity !== this.post.entity) return;
    else if (order.kind === 'party') this.follow(order.party);
    else this.forwardTo = order.address;
  }

  /** Passes news to whichever process owns the client's entity. With no entity, it is heard here. */
  tell(news: News): void {
    const { host, client } = this;
    const { tracker, party } = this.post;
    const letter: NewsLetter = { client: client.id, from: host.address, party, news };
    if (tracker === null || diedHere(client.entity)) this.hear(client, news);
    else if (this.forwardTo === null) host.sendToOwner(tracker, letter);
    else host.sendTo(this.forwardTo, letter);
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
    if (client.entity?.gone && !diedHere(client.entity)) client.entity = null;
    if (isPulseDue) connection.checkPulse();
    if ((isPulseDue || scope !== this.lastScope) && connection.closedFor === null) this.tell({ kind: 'pulse' });
    this.lastScope = scope;
  }

  end(reason: string): void {
    this.stream.stop();
    this.tell({ kind: 'leave', reason });
    this.post.tracker?.release();
  }

  private async assign(role: Role, entity: AnyEntity | null): Promise<void> {
    const assignment = ++this.assignments;
    const post = await findPost(this.host, role, entity);
    const isWanted = assignment === this.assignments && this.connection.closedFor === null;
    if (isWanted && post.entity !== this.post.entity) this.tell({ kind: 'reassigned' });
    (isWanted ? this.post : post).tracker?.release();
    if (isWanted) this.take(post);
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
