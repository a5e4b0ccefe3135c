// Fires `'leave'`. A player can be back before the old connection is missed, and the game must not then destroy their entity.
import type { Dimensions } from '../index.js';
import type { AnyEntity } from '../scene/entity.js';
import type { ServedClient } from './served-client.js';

type Client = ServedClient<Dimensions>;

export class Farewells {
  /** With their reasons. Each one's entity is claimed by a client that may yet fail to come. */
  private readonly waiting = new Map<Client, string>();
  private isStopped = false;

  constructor(
    private readonly isFollowed: (entity: AnyEntity) => boolean,
    private readonly isClaimed: (entity: AnyEntity) => boolean,
    private readonly fire: (client: Client, reason: string) => void,
  ) {}

  seeOff(client: Client, reason: string): void {
    // Only the last to leave an entity has it, as the game may clear it away.
    for (const [earlier, itsReason] of this.waiting) {
      if (earlier.entity !== client.entity) continue;
      earlier.entity = null;
      this.settle(earlier, itsReason);
    }
    this.waiting.set(client, reason);
    this.settle(client, reason);
  }

  /** Call after each tick. */
  update(): void {
    if (this.waiting.size > 0) for (const [client, reason] of this.waiting) this.settle(client, reason);
  }

  /** Waits no more, and takes each claim for good. */
  stop(): void {
    this.isStopped = true;
    this.update();
  }

  private settle(client: Client, reason: string): void {
    const { entity } = client;
    const isFollowed = entity !== null && this.isFollowed(entity);
    const isClaimed = entity !== null && !isFollowed && this.isClaimed(entity);
    if (isClaimed && !entity.gone && !this.isStopped) return;
    if (isFollowed || isClaimed) client.entity = null;
    this.waiting.delete(client);
    this.fire(client, reason);
  }
}
