// Word of clients that an entity carries in its baggage, and so takes to its later owners.
import type { AnyEntity } from '../scene/entity.js';
import { setBaggage } from './state.js';

const KINDS = ['clients', 'leavers', 'claims', 'farewells'] as const;
type Kind = (typeof KINDS)[number];

/**
 * @internal
 * @returns them by the client's id
 */
export const tagsOf = <Tag>({ baggage }: Pick<AnyEntity, 'baggage'>, kind: Kind) =>
  (baggage?.[kind] ?? {}) as Record<string, Tag>;

/** @internal Parts an entity's baggage into word of clients and all else. An empty part is `null`. */
export function splitBaggage({ baggage }: AnyEntity): Record<'tags' | 'rest', AnyEntity['baggage']> {
  const parts: ReturnType<typeof splitBaggage> = { tags: null, rest: null };
  for (const key in baggage) {
    const part = KINDS.includes(key as Kind) ? 'tags' : 'rest';
    parts[part] = { ...parts[part], [key]: baggage[key] };
  }
  return parts;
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
