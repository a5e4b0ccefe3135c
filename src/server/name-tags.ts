// An entity carries word of its clients in its baggage. A later owner thereby knows to expect them, and so misses one
// whose worker died before it could say so.
import type { Party } from '../index.js';
import { removeTag, setTags, tagsOf } from '../replication/tags.js';
import type { AnyEntity } from '../scene/entity.js';
import type { NewsLetter } from './letters.js';

/** The address of a client's worker, and its party. */
type NameTag = [from: number, party: Party | null];

export const nameTagsOf = (entity: AnyEntity) => tagsOf<NameTag>(entity, 'clients');

export function addNameTag(entity: AnyEntity, { client, from, party }: NewsLetter): void {
  const tags = nameTagsOf(entity);
  if (tags[client]?.[1] !== party) setTags(entity, 'clients', { ...tags, [client]: [from, party] });
}

/** Any claim of that client goes with it. */
export function removeNameTag(entity: AnyEntity, client: string): void {
  removeTag(entity, 'clients', client);
  removeTag(entity, 'claims', client);
}
