// Word of clients that an entity carries in its baggage, and so takes to its later owners.
import type { AnyEntity } from '../scene/entity.js';
import { setBaggage } from './state.js';

const KINDS = ['clients', 'leavers', 'claims', 'farewells'] as const;
type Kind = (typeof KINDS)[number];

/** @returns them by the client's id */
export const tagsOf = <Tag>({ baggage }: Pick<AnyEntity, 'baggage'>, kind: Kind) =>
  (baggage?.[kind] ?? {}) as Record<string, Tag>;

export function hasOnlyTags({ baggage }: AnyEntity): boolean {
  return baggage !== null && Object.keys(baggage).every((key) => KINDS.includes(key as Kind));
}

export function setTags(entity: AnyEntity, kind: Kind, tags: object): void {
  const { [kind]: _earlier, ...baggage } = entity.baggage ?? {};
  if (Object.keys(tags).length > 0) baggage[kind] = tags;
  setBaggage(entity, baggage);
}

export function removeTag(entity: AnyEntity, kind: Kind, client: string): void {
  const { [client]: _tag, ...others } = tagsOf(entity, kind);
  setTags(entity, kind, others);
}
