// Word of clients that an entity carries in its baggage, and so takes to its later owners.
import type { AnyEntity } from '../scene/entity.js';
import { setBaggage } from './state.js';

/** Each of these holds, by the client's id, the tick until which it counts. */
type TimedKind = 'leavers' | 'claims';
type Kind = TimedKind | 'clients';

/** @returns them by the client's id */
export const tagsOf = <Tag>({ baggage }: AnyEntity, kind: Kind) => (baggage?.[kind] ?? {}) as Record<string, Tag>;

export function setTags(entity: AnyEntity, kind: Kind, tags: object): void {
  const { [kind]: _earlier, ...baggage } = entity.baggage ?? {};
  if (Object.keys(tags).length > 0) baggage[kind] = tags;
  setBaggage(entity, baggage);
}

export function removeTag(entity: AnyEntity, kind: Kind, client: string): void {
  const { [client]: _tag, ...others } = tagsOf(entity, kind);
  setTags(entity, kind, others);
}

export function currentTagsOf(entity: AnyEntity, kind: TimedKind): Record<string, number> {
  const { tick } = entity.scene.clock;
  return Object.fromEntries(Object.entries(tagsOf<number>(entity, kind)).filter(([, until]) => until >= tick));
}

export function addTimedTag(entity: AnyEntity, kind: TimedKind, client: string, untilTick: number): void {
  setTags(entity, kind, { ...currentTagsOf(entity, kind), [client]: untilTick });
}
