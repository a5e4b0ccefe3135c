// An entity carries word of its clients in its baggage. A later owner thereby knows to expect them, and so misses one
// whose worker died before it could say so.
import type { Party } from '../index.js';
import { setBaggage } from '../replication/state.js';
import type { AnyEntity } from '../scene/entity.js';
import type { NewsLetter } from './letters.js';

/** By the client's id: the address of its worker, and its party. */
type NameTags = Record<string, [from: number, party: Party | null]>;

export const nameTagsOf = ({ baggage }: AnyEntity): NameTags => (baggage?.clients ?? {}) as NameTags;

export function addNameTag(entity: AnyEntity, { client, from, party }: NewsLetter): void {
  const tags = nameTagsOf(entity);
  if (tags[client]?.[1] !== party)
    entity.baggage = { ...entity.baggage, clients: { ...tags, [client]: [from, party] } };
}

export function removeNameTag(entity: AnyEntity, client: string): void {
  const { [client]: _tag, ...others } = nameTagsOf(entity);
  setTags(entity, 'clients', others);
}

export function setTags(entity: AnyEntity, kind: 'clients' | 'leavers', tags: object): void {
  const { [kind]: _earlier, ...baggage } = entity.baggage ?? {};
  if (Object.keys(tags).length > 0) baggage[kind] = tags;
  setBaggage(entity, baggage);
}
