import type { AnyHit } from '../../queries/report.js';
import { collectShapes } from '../../replication/state.js';
import type { AnyCollider } from '../../scene/collider.js';
import type { AnyEntity } from '../../scene/entity.js';
import type { Context } from '../context.js';
import { NOBODY, type Reply } from './question.js';

export type Described = Pick<Reply, 'entities' | 'shapes'>;

interface Entry {
  readonly place: number;
  readonly parent: number;
  readonly colliders: AnyCollider[];
}

/**
 * The entities that some hits name and their ancestors, parents first, with the colliders that were hit. They go by their
 * places in that list, since one that has left this worker and come back has two lives of the same id.
 */
export class Struck {
  private readonly entries = new Map<AnyEntity, Entry>();

  /** @returns the place of its entity */
  add({ entity, collider }: AnyHit): number {
    if (entity === null || collider === null) return NOBODY;
    const { place, colliders } = this.note(entity);
    if (!colliders.includes(collider)) colliders.push(collider);
    return place;
  }

  describe({ describer, shapes }: Context, withShapes: boolean): Described {
    const described: Described = { entities: [], shapes: new Map() };
    for (const [entity, { parent, colliders }] of this.entries) {
      const lost = entity.gone ? [] : colliders.filter(({ destroyed }) => destroyed).map(({ id }) => id);
      const state = describer.describe(entity, colliders);
      described.entities.push([entity.home.id, state, parent, entity.gone && !entity.departed, lost]);
      if (withShapes) collectShapes(described.shapes, colliders, (key) => shapes.isFromLevel(key));
    }
    return described;
  }

  private note(entity: AnyEntity): Entry {
    const { entries } = this;
    let entry = entries.get(entity);
    if (entry === undefined) {
      const parent = entity.above === null ? NOBODY : this.note(entity.above).place;
      entry = { place: entries.size, parent, colliders: [] };
      entries.set(entity, entry);
    }
    return entry;
  }
}
