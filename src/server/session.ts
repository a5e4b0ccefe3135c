// A client that has been let in, on the process that it is connected to.
import type { Dimensions } from '../index.js';
import type { Host, Tracker } from '../replication/host.js';
import type { AnyEntity } from '../scene/entity.js';
import type { Connection } from './connection.js';
import type { News, NewsLetter } from './letters.js';
import { LoneTracker } from './lone-host.js';
import { type Order, type Role, ServedClient } from './served-client.js';
import { type Standpoint, Stream } from './stream.js';

/** A role, once its entity or scope has been found. */
export interface Post extends Standpoint {
  readonly tracker: Tracker | null;
  /** The entity itself, if that is at hand. */
  readonly given: AnyEntity | null;
}

export async function findPost(host: Host, { party, target }: Role, given: AnyEntity | null): Promise<Post> {
  if (typeof target === 'string') {
    const scope = host.world.scope<Dimensions>(target);
    if (scope === undefined) throw new RangeError(`scope "${target}" of a client does not exist`);
    return { party, entity: null, place: { scope }, tracker: null, given };
  }
  const tracker = await host.track(given ?? target);
  if (tracker === null) throw new RangeError(`entity #${target} of a client does not exist`);
  return {
    party,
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

  obey(order: Order, entity: AnyEntity | null = null): void {
    if (order.kind === 'send') this.connection.send(order.message);
    else if (order.kind === 'drop') this.connection.drop(order.reason);
    else this.assign(order.role, entity).catch(this.onError);
  }

  /** Passes news to whichever process owns the client's entity. With no entity, it is heard here. */
  tell(news: News): void {
    const { host, client } = this;
    const { tracker, party } = this.post;
    if (tracker === null || (client.entity?.gone && !client.entity.departed && !client.entity.mirrored))
      this.hear(client, news);
    else host.sendToOwner<NewsLetter>(tracker, { client: client.id, from: host.address, party, news });
  }

  checkPulse(): void {
    this.connection.checkPulse();
    if (this.connection.closedFor === null && this.post.place.scope.remote) this.tell({ kind: 'pulse' });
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
    (isWanted ? this.post : post).tracker?.release();
    if (isWanted) this.take(post);
  }

  private take(post: Post): void {
    this.post = this.stream.standpoint = post;
    this.client.party = post.party;
    this.client.entity = post.given;
  }
}
