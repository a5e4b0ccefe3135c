// The owner that finds an entity for a client keeps it for that one a while, since another's `'leave'` may get there first.
// A claim ages only while its entity is being stepped, as no word of the client can reach it otherwise.
import type { World } from '../../index.js';
import { setTags, tagsOf } from '../../replication/tags.js';
import type { AnyEntity } from '../../scene/entity.js';
import type { SceneObserver } from '../../scene/observer.js';

/** How long (s) a claim counts. */
const CLAIM_SECONDS = 10;

/** @returns the age of each in seconds, by the client's id */
const claimsOn = (entity: AnyEntity) => tagsOf<number>(entity, 'claims');

export class Claims implements SceneObserver {
  /** The entities that may have any. */
  private readonly claimed = new Set<AnyEntity>();
  private second = 0;

  constructor(private readonly world: World) {}

  /** One that is handed over or resumed may bring some. */
  entityChanged(entity: AnyEntity): void {
    if (entity.scene.mirroring && !entity.isGhost) this.claimed.add(entity);
  }

  add(entity: AnyEntity, client: string): void {
    setTags(entity, 'claims', { ...claimsOn(entity), [client]: 0 });
    this.claimed.add(entity);
  }

  /** Call after each step. All workers count at the same ticks, so a handover changes no claim's age. */
  update(): void {
    const second = Math.floor(this.world.tick / this.world.tickRate);
    if (second === this.second) return;
    this.second = second;
    if (this.claimed.size === 0) return;
    for (const entity of this.claimed) {
      const ages = entity.gone || entity.isGhost ? [] : Object.entries(claimsOn(entity));
      const kept = ages.flatMap(([client, age]) => (age < CLAIM_SECONDS ? [[client, age + 1]] : []));
      if (ages.length > 0) setTags(entity, 'claims', Object.fromEntries(kept));
      if (kept.length === 0) this.claimed.delete(entity);
    }
  }
}
