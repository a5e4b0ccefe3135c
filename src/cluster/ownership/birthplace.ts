// An entity's id comes from its name and its place in the level's hierarchy, so it is the same on every worker and
// survives edits to the rest of the level.
import type { LevelEntity, LevelScope } from '../../level/index.js';
import { type EntityInScope, listEntities, poseInScope } from '../../level/list-entities.js';
import type { Copy } from '../../level/world-builder.js';
import { Hash } from '../../replication/hash.js';
import type { AnyEntity } from '../../scene/entity.js';
import type { AnyScope } from '../../scene/scope.js';
import { makeLandmark } from '../ghosts/stand-in.js';

/** The ids that workers count out stay below this. */
const FIRST_ID = 2 ** 52;

/** A scope of the level or a copy of a template, as it was built. Its entities may outlive it. */
export class Birthplace {
  readonly ids = new Map<LevelEntity, number>();
  /** Its entities that have a trigger, by id. */
  readonly withTriggers = new Map<number, LevelEntity>();

  private byName: Map<string | undefined, EntityInScope> | undefined;

  /** @param key tells apart scopes that have had the same id */
  constructor(
    readonly source: LevelScope,
    readonly key: string,
    readonly copy: Copy | undefined,
  ) {
    this.chooseIds(source.entities, key);
  }

  /** The id of its first entity of that name. */
  idOf(name: string): number | undefined {
    const item = this.find(name);
    return item && this.ids.get(item.entity);
  }

  /** A stand-in in `scope` for that entity, at the pose that the level gives it. */
  landmark(scope: AnyScope, name: string): AnyEntity | undefined {
    const item = this.find(name);
    if (!item) return undefined;
    const { position: p, rotation: q } = poseInScope(item);
    return makeLandmark(scope, this.idOf(name) as number, name, [p.x, p.y, p.z, q.x, q.y, q.z, q.w]);
  }

  private find(name: string): EntityInScope | undefined {
    this.byName ??= new Map(
      listEntities([this.source])
        .reverse()
        .map((item) => [item.entity.name, item]),
    );
    return this.byName.get(name);
  }

  private chooseIds(entities: readonly LevelEntity[], above: string): void {
    const namesakes = new Map<string, number>();
    for (const entity of entities) {
      const { name = '', children, trigger } = entity;
      const occurrence = namesakes.get(name) ?? 0;
      namesakes.set(name, occurrence + 1);
      const id = FIRST_ID + new Hash().text(above).text(name).word(occurrence).finish();
      this.ids.set(entity, id);
      if (trigger) this.withTriggers.set(id, entity);
      if (children.length > 0) this.chooseIds(children, `${id}`);
    }
  }
}
