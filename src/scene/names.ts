import type { List } from '../math/list.js';
import type { AnyEntity } from './entity.js';
import type { AnyScope } from './scope.js';

/** The entities of one name, oldest first, each with its place in that order. Ids will not do, as a worker's are hashes. */
type Namesakes = Map<AnyEntity, number>;

/** The oldest namesake in some subtrees, unless `oldest` is older still. */
function oldestAmong(namesakes: Namesakes, tops: List<AnyEntity>, oldest?: AnyEntity): AnyEntity | undefined {
  for (let i = 0; i < tops.length; i++) {
    const top = tops.at(i);
    const place = namesakes.get(top);
    if (place !== undefined && (oldest === undefined || place < (namesakes.get(oldest) as number))) oldest = top;
    oldest = oldestAmong(namesakes, top.below, oldest);
  }
  return oldest;
}

/** Finds entities by name. It serves the whole world, so that a change of scope costs it nothing. */
export class Names {
  private readonly byName = new Map<string, Namesakes>();
  private added = 0;

  add(entity: AnyEntity): void {
    const { name } = entity;
    if (name !== '')
      this.byName.set(name, (this.byName.get(name) ?? new Map<AnyEntity, number>()).set(entity, this.added++));
  }

  forget(entity: AnyEntity): void {
    const namesakes = this.byName.get(entity.name);
    if (namesakes?.delete(entity) && namesakes.size === 0) this.byName.delete(entity.name);
  }

  /** Those of some entities that have namesakes, oldest first. */
  byAge(entities: readonly AnyEntity[]): AnyEntity[] {
    const placeOf = (entity: AnyEntity) => this.byName.get(entity.name)?.get(entity) as number;
    return entities
      .filter(({ name }) => (this.byName.get(name)?.size ?? 0) > 1)
      .sort((a, b) => placeOf(a) - placeOf(b));
  }

  /** Makes an entity the youngest of its name. */
  renew(entity: AnyEntity): void {
    this.forget(entity);
    this.add(entity);
  }

  oldestIn(scope: AnyScope, name: string): AnyEntity | undefined {
    const namesakes = this.byName.get(name);
    if (namesakes === undefined) return undefined;
    // Thousands of small rooms may each have one.
    if (namesakes.size > scope.population) return oldestAmong(namesakes, scope.roots);
    for (const entity of namesakes.keys()) if (entity.home === scope) return entity;
    return undefined;
  }
}
