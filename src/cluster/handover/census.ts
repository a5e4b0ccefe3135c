import type { AnyEntity } from '../../scene/entity.js';
import type { SceneObserver } from '../../scene/observer.js';
import type { AnyScope } from '../../scene/scope.js';

/** The live entities that a worker owns, by id. */
export class Census implements SceneObserver {
  private readonly byId = new Map<number, AnyEntity>();
  /** While a scope is being resumed, it can hold an earlier life of an entity that is in another by now. */
  private readonly doubles = new Map<number, AnyEntity>();
  /** Whether one of these is a ghost is known only once the change that made it is over. */
  private readonly unsorted = new Set<AnyEntity>();

  entityChanged(entity: AnyEntity): void {
    this.unsorted.add(entity);
  }

  find(id: number): AnyEntity | undefined {
    this.stepEnding();
    return this.byId.get(id);
  }

  findIn(scope: AnyScope, id: number): AnyEntity | undefined {
    const entity = this.find(id);
    return entity?.home === scope ? entity : this.doubles.get(id);
  }

  stepEnding(): void {
    const { byId, doubles, unsorted } = this;
    if (unsorted.size === 0) return;
    for (const entity of unsorted) {
      const known = byId.get(entity.id) ?? entity;
      const list = known === entity || known.gone ? byId : doubles;
      if (!entity.gone && !entity.isGhost) list.set(entity.id, entity);
      else if (list.get(entity.id) === entity) list.delete(entity.id);
    }
    unsorted.clear();
  }
}
