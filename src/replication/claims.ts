// The owner that finds an entity for a client keeps it for that one a while, since another's `'leave'` may get there first.
import type { AnyEntity } from '../scene/entity.js';
import { setTags, tagsOf } from './tags.js';

/** How long (s) a claim counts. */
const CLAIM_SECONDS = 10;

/** @returns the tick of each, by the client's id */
export function currentClaimsOn(entity: AnyEntity): Record<string, number> {
  const { tick, tickRate } = entity.home.world;
  // One far in the future is from a run at another tick rate.
  const isCurrent = ([, madeAt]: [string, number]) => Math.abs(tick - madeAt) <= CLAIM_SECONDS * tickRate;
  return Object.fromEntries(Object.entries(tagsOf<number>(entity, 'claims')).filter(isCurrent));
}

export function addClaim(entity: AnyEntity, client: string): void {
  setTags(entity, 'claims', { ...currentClaimsOn(entity), [client]: entity.home.world.tick });
}

/** Call before its baggage is packed, or an entity of the level would differ from that for good. */
export function dropOldClaims(entity: AnyEntity): void {
  if (entity.baggage?.claims !== undefined) setTags(entity, 'claims', currentClaimsOn(entity));
}
