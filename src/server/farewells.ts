// Fires `'leave'`. A player can be back before the old connection is missed, and the game must not then destroy their entity.
// So it waits while the entity is claimed by a client that may yet fail to come, and goes with it to any later owner.
import type { Dimensions, Party } from '../index.js';
import type { Host, LossLetter } from '../replication/host.js';
import { removeTag, setTags, tagsOf } from '../replication/tags.js';
import type { AnyEntity } from '../scene/entity.js';
import { diedHere } from './deaths.js';
import { ServedClient } from './served-client.js';

type Client = ServedClient<Dimensions>;

interface Farewell {
  readonly client: Client;
  readonly reason: string;
}

const farewellTagsOf = (entity: Pick<AnyEntity, 'baggage'>) =>
  tagsOf<[party: Party | null, reason: string]>(entity, 'farewells');

export class Farewells {
  /** By the client's id. */
  private readonly waiting = new Map<string, Farewell>();

  constructor(
    private readonly host: Host,
    private readonly isFollowed: (entity: AnyEntity) => boolean,
    private readonly isClaimed: (entity: AnyEntity) => boolean,
    private readonly emit: (client: Client, reason: string) => void,
  ) {}

  seeOff(client: Client, reason: string): void {
    const { entity } = client;
    if (entity !== null && !entity.departed) {
      this.takeOver(entity);
      // Only the last to leave an entity has it, as the game may clear it away.
      for (const earlier of this.waiting.values()) if (earlier.client.entity === entity) this.fire(earlier, false);
    }
    this.settle({ client, reason });
  }

  /** Takes over those that an entity has brought from its earlier owner. */
  takeOver(entity: AnyEntity): void {
    if (entity.isGhost || (entity.gone && !diedHere(entity, this.host))) return;
    for (const farewell of this.broughtBy(entity)) {
      farewell.client.entity = entity;
      this.waiting.set(farewell.client.id, farewell);
    }
  }

  /** @internal Fires those that went with an entity which will never arrive. */
  salvage({ lost }: LossLetter): void {
    for (const farewell of this.broughtBy(lost)) this.fire(farewell, false);
  }

  /** Call after each tick, and as the server stops. Those that still wait then are left to their entities' next owners. */
  update(): void {
    if (this.waiting.size === 0) return;
    for (const [id, farewell] of this.waiting) {
      if (farewell.client.entity?.departed) this.waiting.delete(id);
      else this.settle(farewell);
    }
  }

  private broughtBy(entity: Pick<AnyEntity, 'baggage'>): Farewell[] {
    return Object.entries(farewellTagsOf(entity)).map(([id, [party, reason]]) => {
      const client = this.waiting.get(id)?.client ?? new ServedClient<Dimensions>(id, this.host, () => {});
      return { client: Object.assign(client, { party }), reason };
    });
  }

  private settle(farewell: Farewell): void {
    const { client, reason } = farewell;
    const { id, entity, party } = client;
    if (entity === null || this.isFollowed(entity)) this.fire(farewell, false);
    else if (!this.isClaimed(entity)) this.fire(farewell, true);
    else if (entity.gone) this.fire(farewell, false);
    else if (!this.waiting.has(id)) {
      this.waiting.set(id, farewell);
      setTags(entity, 'farewells', { ...farewellTagsOf(entity), [id]: [party, reason] });
    }
  }

  private fire({ client, reason }: Farewell, hasEntity: boolean): void {
    if (this.waiting.delete(client.id) && client.entity !== null) removeTag(client.entity, 'farewells', client.id);
    if (!hasEntity) client.entity = null;
    this.emit(client, reason);
  }
}
