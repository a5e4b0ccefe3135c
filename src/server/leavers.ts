// The clients that the game has heard leave, of whom it must hear no more. Word of one also goes in its entity's
// baggage, since later letters about it follow that to other workers.
import type { World } from '../index.js';
import { setTags, tagsOf } from '../replication/tags.js';
import type { AnyEntity } from '../scene/entity.js';

export class Leavers {
  private readonly untilTicks = new Map<string, number>();

  constructor(private readonly world: World) {}

  /** @param entity the one that a letter about the client has reached, which may have only just come */
  has(client: string, entity: AnyEntity | null): boolean {
    return this.untilTicks.has(client) || (entity !== null && client in tagsOf(entity, 'leavers'));
  }

  add({ id, entity }: { id: string; entity: AnyEntity | null }, seconds: number): void {
    const until = this.world.tick + seconds * this.world.tickRate;
    this.untilTicks.set(id, until);
    if (entity !== null) setTags(entity, 'leavers', { ...this.currentTagsOf(entity), [id]: until });
  }

  /** Takes over what an entity's earlier owners knew. */
  learnFrom(entity: AnyEntity): void {
    if (entity.baggage?.leavers === undefined) return;
    const tags = this.currentTagsOf(entity);
    setTags(entity, 'leavers', tags);
    for (const [client, until] of Object.entries(tags)) this.untilTicks.set(client, until);
  }

  forgetOld(): void {
    for (const [client, until] of this.untilTicks) if (until < this.world.tick) this.untilTicks.delete(client);
  }

  /** @returns the tick until which each is remembered, by the client's id */
  private currentTagsOf(entity: AnyEntity): Record<string, number> {
    const tags = Object.entries(tagsOf<number>(entity, 'leavers'));
    return Object.fromEntries(tags.filter(([, until]) => until >= this.world.tick));
  }
}
