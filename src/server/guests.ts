// The clients whose entities are owned here, but who are connected to other workers.
import type { Dimensions, Party } from '../index.js';
import type { Host } from '../replication/host.js';
import { tagsOf } from '../replication/tags.js';
import type { AnyEntity } from '../scene/entity.js';
import type { SceneObserver } from '../scene/observer.js';
import { diedHere } from './deaths.js';
import { Leavers } from './leavers.js';
import type { NewsLetter, OrderLetter, QueryLetter } from './letters.js';
import { nameTagsOf, removeNameTag } from './name-tags.js';
import { type Order, ServedClient } from './served-client.js';

/** A client counts as gone after this many seconds with no word from its worker, which sends some every second. */
const SILENCE_SECONDS = 10;
/** From this many on, its worker is asked about it each second. */
const DOUBT_SECONDS = 3;
/** One that was given up on is remembered this long, in case its worker was only held up. */
const LOST_SECONDS = 600;

const JOIN_AGAIN: Order = { kind: 'drop', reason: 'timed out: its worker was silent for too long', mayRetry: true };

interface Guest {
  readonly client: ServedClient<Dimensions>;
  /** The address of its worker. `null` once it has left. */
  from: number | null;
  silentSeconds: number;
  isForwarded: boolean;
  /** The entity here that the game has assigned it to, and when, until its worker has acted on that. */
  assigned?: readonly [entity: AnyEntity, tick: number];
  /** The party that its worker was last told that its entity has. */
  toldParty?: Party | null;
}

export class Guests implements SceneObserver {
  private readonly byId = new Map<string, Guest>();
  /** Entities that may have just been handed over or resumed. */
  private readonly newcomers: Set<AnyEntity>;
  private readonly leavers: Leavers;

  constructor(
    private readonly host: Host,
    private readonly isConnectedHere: (client: string) => boolean,
    private readonly onLost: (client: ServedClient<Dimensions>) => void,
    private readonly onNewcomer: (entity: AnyEntity) => void,
  ) {
    this.leavers = new Leavers(host.world);
    this.newcomers = new Set(host.world.scopes.flatMap(({ entities }) => entities.filter(({ baggage }) => baggage)));
  }

  entityChanged(entity: AnyEntity): void {
    if (entity.scene.mirroring && !entity.isGhost) this.newcomers.add(entity);
  }

  /** The client that a letter is about. It is the same object for as long as its entity stays here. */
  find({ client: id, from, party, news }: NewsLetter): ServedClient<Dimensions> {
    const { client } = this.expect(id, from, party);
    if (news.kind === 'pulse' || news.kind === 'message') return client;
    this.byId.delete(id);
    if (client.entity !== null) removeNameTag(client.entity, id);
    return client;
  }

  private expect(id: string, from: number, party: Party | null): Guest {
    const { host, byId } = this;
    const guest =
      byId.get(id) ??
      this.keep(
        new ServedClient(id, host, (order, entity) => {
          const current = order.kind === 'assign' && byId.get(id);
          if (current) current.assigned = entity && !entity.isGhost ? [entity, host.world.tick] : undefined;
          this.order(id, from, order);
        }),
      );
    guest.client.party = party;
    guest.from = from;
    guest.silentSeconds = 0;
    return guest;
  }

  private expectClientsOf(entity: AnyEntity): void {
    this.leavers.learnFrom(entity);
    this.onNewcomer(entity);
    if (entity.gone || entity.isGhost) return;
    for (const [id, [from, party]] of Object.entries(nameTagsOf(entity))) {
      if (this.leavers.has(id, entity)) removeNameTag(entity, id);
      else if (!this.isConnectedHere(id) && this.byId.get(id)?.client.entity?.gone !== false)
        this.expect(id, from, party).client.entity = entity;
    }
  }

  /** Call before the game hears a client leave, since it may then send the entity elsewhere. */
  noteLeft(client: ServedClient<Dimensions>): void {
    this.byId.delete(client.id);
    this.leavers.add(client, SILENCE_SECONDS);
  }

  /** The entity that a client has been assigned to here, if it left before that could take effect. */
  lastAssigned({ client, news }: NewsLetter): AnyEntity | undefined {
    const { tick, tickRate } = this.host.world;
    const [entity, since = 0] = this.byId.get(client)?.assigned ?? [];
    if (news.kind !== 'leave' || entity?.gone !== false) return undefined;
    // An order that had no effect in a second for which the client was still there was lost or overruled.
    return (tick - since) / tickRate - news.heldSeconds <= 1 ? entity : undefined;
  }

  /** Whether the game has heard a letter's client leave. If that is still there after all, it must join again. */
  turnAway({ client, from, news }: NewsLetter, entity: AnyEntity | null): boolean {
    if (!this.leavers.has(client, entity)) return false;
    if (news.kind !== 'leave') this.order(client, from, JOIN_AGAIN);
    if (entity !== null) removeNameTag(entity, client);
    return true;
  }

  /** Whether any that is still connected has this entity. */
  follow(entity: AnyEntity): boolean {
    // Letters that waited for a handover are read before the next tick.
    if (this.newcomers.delete(entity)) this.expectClientsOf(entity);
    return [...this.byId.values()].some(({ client, from }) => from !== null && client.entity === entity);
  }

  /** Whether it has lately been found for any that has not left. */
  haveClaimed(entity: AnyEntity): boolean {
    return Object.keys(tagsOf(entity, 'claims')).some((client) => !this.leavers.has(client, entity));
  }

  /** Remembers a client for a while, for the letters about it that are still on their way. */
  keep(client: ServedClient<Dimensions>): Guest {
    const guest: Guest = { client, from: null, silentSeconds: 0, isForwarded: false };
    this.byId.set(client.id, guest);
    return guest;
  }

  /** Call after each tick. */
  update(hasSecondPassed: boolean): void {
    for (const entity of this.newcomers) this.expectClientsOf(entity);
    if (this.newcomers.size > 0) this.newcomers.clear();
    if (hasSecondPassed) this.leavers.forgetOld();
    if (this.byId.size === 0) return;
    for (const guest of this.byId.values()) {
      const { client, from } = guest;
      const { entity } = client;
      const isDead = diedHere(entity, this.host);
      if (entity !== null && from !== null && (isDead !== guest.isForwarded || (isDead && hasSecondPassed)))
        this.order(client.id, from, { kind: 'forward', address: isDead ? this.host.address : null, entity: entity.id });
      guest.isForwarded = isDead;
      this.tellParty(guest, hasSecondPassed);
      if (hasSecondPassed) this.countSilence(guest, isDead);
    }
  }

  private countSilence(guest: Guest, isDead: boolean): void {
    const { client, from } = guest;
    const { id, entity } = client;
    const isOver = ++guest.silentSeconds > SILENCE_SECONDS;
    if (isOver) this.byId.delete(id);
    // One whose entity has gone on to another worker is that one's to miss.
    if (from === null || guest.silentSeconds < DOUBT_SECONDS || (entity?.gone && !isDead)) return;
    // This worker sent its `'leave'` itself, and has nothing of it to clear away.
    if (from === this.host.address && entity === null) return;
    if (!isOver) {
      const query = {
        client: id,
        asker: this.host.address,
        entity: entity?.id ?? null,
        isLive: entity?.gone === false,
      };
      this.host.sendTo<QueryLetter>(from, query);
      return;
    }
    if (entity !== null) removeNameTag(entity, id);
    this.leavers.add(client, LOST_SECONDS);
    this.order(id, from, JOIN_AGAIN);
    this.onLost(client);
  }

  /** It is told again each second while the two differ, since a letter can be lost. */
  private tellParty(guest: Guest, hasSecondPassed: boolean): void {
    const { client, from, toldParty = client.party } = guest;
    if (from === null || client.entity?.gone !== false) return;
    const { id, party } = client.entity;
    if (party !== (hasSecondPassed ? client.party : toldParty))
      this.order(client.id, from, { kind: 'party', party, entity: id });
    guest.toldParty = party;
  }

  private order(client: string, address: number, order: Order): void {
    this.host.sendTo<OrderLetter>(address, { client, order });
  }
}
