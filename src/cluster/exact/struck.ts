import type { AnyHit } from '../../queries/report.js';
import { collectShapes } from '../../replication/state.js';
import type { AnyCollider } from '../../scene/collider.js';
import type { AnyEntity } from '../../scene/entity.js';
import type { Context } from '../context.js';
import type { Reply } from './question.js';

export type Described = Pick<Reply, 'entities' | 'shapes'>;

/** The entities that some hits name and their ancestors, parents first, with the colliders that were hit. */
export class Struck {
  private readonly colliders = new Map<AnyEntity, AnyCollider[]>();

  add({ entity, collider }: AnyHit): this {
    const colliders = entity && this.note(entity);
    if (colliders && !colliders.includes(collider as AnyCollider)) colliders.push(collider as AnyCollider);
    return this;
  }

  describe({ describer, shapes }: Context, withShapes: boolean): Described {
    const described: Described = { entities: [], shapes: new Map() };
    for (const [entity, colliders] of this.colliders) {
      described.entities.push([entity.home.id, describer.describe(entity, colliders), entity.gone && !entity.departed]);
      if (withShapes) collectShapes(described.shapes, colliders, (key) => shapes.isFromLevel(key));
    }
    return described;
  }

  private note(entity: AnyEntity): AnyCollider[] {
    const { colliders } = this;
    if (entity.above !== null && !colliders.has(entity.above)) this.note(entity.above);
    return colliders.get(entity) ?? (colliders.set(entity, []).get(entity) as AnyCollider[]);
  }
}
