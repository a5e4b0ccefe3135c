// A checkpoint is how a scope differs from the level. What nobody has touched is left out, so it is quick to make,
// and that part follows later edits to the level.
import { NEVER } from '../../history/pose-log.js';
import type { LevelEntity } from '../../level/index.js';
import { decode, encode, isSameBytes } from '../../replication/encoding.js';
import type { ShapeTable } from '../../replication/shapes.js';
import { collectShapes, type EntityState } from '../../replication/state.js';
import { splitBaggage } from '../../replication/tags.js';
import type { AnyCollider } from '../../scene/collider.js';
import type { AnyEntity } from '../../scene/entity.js';
import type { SceneObserver } from '../../scene/observer.js';
import type { AnyScope } from '../../scene/scope.js';
import { retrieve, store } from '../bus/stored.js';
import type { Context } from '../context.js';
import type { Residents } from '../handover/residents.js';

/** How many entities are encoded at a time, between other work. */
const PAGE_SIZE = 256;

interface Checkpoint {
  /** Each is an encoded list of entities' states. Parents come first. */
  readonly pages: Uint8Array[];
  readonly shapes: ShapeTable;
  /** The ids of the level's entities that are no longer in the scope. */
  readonly removed: number[];
  /** The ids of those that came after the level's and share a name, oldest first. Older stores have none. */
  readonly namesakes?: number[];
  /** Word of clients, for those that differ from the level by nothing else. Older stores have none. */
  readonly tagged?: [id: number, tags: AnyEntity['baggage']][];
}

/** How the level made an entity. */
interface Original {
  readonly source: LevelEntity;
  readonly scope: AnyScope;
  readonly colliders: readonly AnyCollider[];
  readonly secrets: Uint8Array | null;
  isTouched: boolean;
}

function hasOriginalColliders({ ownColliders }: AnyEntity, { source, colliders }: Original): boolean {
  const isAsBuilt = (collider: AnyCollider, i: number) =>
    collider === ownColliders.at(i) &&
    collider.enabled &&
    collider.shape === source.colliders[i].shape &&
    collider.ownLayer === (source.colliders[i].layer ?? null);
  return ownColliders.length === colliders.length && colliders.every(isAsBuilt);
}

export class Checkpoints implements SceneObserver {
  private readonly originals = new WeakMap<AnyEntity, Original>();
  private readonly built = new WeakMap<AnyScope, AnyEntity[]>();

  constructor(
    private readonly context: Context,
    private readonly residents: Residents,
  ) {}

  /** Notes a scope's entities as the level has just made them. */
  noteBuilt(entities: ReadonlyMap<LevelEntity, AnyEntity>): void {
    for (const [source, entity] of entities) {
      const { secrets } = this.context.describer.values(entity);
      this.originals.set(entity, {
        source,
        scope: entity.home,
        colliders: entity.colliders,
        secrets,
        isTouched: false,
      });
    }
    const all = [...entities.values()];
    if (all.length > 0) this.built.set(all[0].home, all);
  }

  entityChanged(entity: AnyEntity): void {
    const original = this.originals.get(entity);
    if (original) original.isTouched = true;
  }

  /** Reads the scope at once, and then takes its time over encoding it. */
  async capture(scope: AnyScope): Promise<Uint8Array> {
    const { describer, world, waits } = this.context;
    const entities: EntityState[] = [];
    const shapes: ShapeTable = new Map();
    const newcomers: AnyEntity[] = [];
    const tagged: Checkpoint['tagged'] = [];
    for (const entity of scope.entities) {
      if (entity.isGhost) continue;
      world.scene.observers.packing(entity, true);
      const original = this.originals.get(entity);
      if (original && !this.differs(entity, original)) {
        const { tags } = splitBaggage(entity);
        if (tags !== null) tagged.push([entity.id, tags]);
        continue;
      }
      if (original?.scope !== scope) newcomers.push(entity);
      const { colliders } = entity;
      const state = describer.describe(entity, colliders);
      const leavesOutColliders = original?.scope === scope && hasOriginalColliders(entity, original);
      entities.push(leavesOutColliders ? { ...state, colliders: null } : state);
      if (!leavesOutColliders) collectShapes(shapes, colliders);
    }
    const removed = (this.built.get(scope) ?? []).filter(({ gone, home }) => gone || home !== scope);
    const namesakes = world.scene.names.byAge(newcomers).map(({ id }) => id);
    const pages: Uint8Array[] = [];
    for (let first = 0; first < entities.length; first += PAGE_SIZE) {
      await waits.pause(0);
      pages.push(encode(entities.slice(first, first + PAGE_SIZE)));
    }
    return store<Checkpoint>({ pages, shapes, removed: removed.map(({ id }) => id), namesakes, tagged });
  }

  /** Changes a scope, which is as the level made it, to match a checkpoint. Call it inside `scene.mirror`. */
  restore(scope: AnyScope, bytes: Uint8Array): void {
    const {
      pages,
      shapes,
      removed,
      namesakes = [],
      tagged = [],
    } = retrieve<Checkpoint>(bytes, `the checkpoint of scope "${scope.id}"`);
    const entities = pages.flatMap((page) => decode<EntityState[]>(page));
    const present = new Set(entities.map(({ id }) => id));
    const admitted = new Map(this.residents.admit(scope, entities, shapes).map((entity) => [entity.id, entity]));
    for (const entity of namesakes.flatMap((id) => admitted.get(id) ?? [])) scope.scene.names.renew(entity);
    const tags = new Map(tagged);
    // The rest of their baggage is the level's, which may have been edited.
    for (const entity of this.built.get(scope) ?? [])
      if (tags.has(entity.id)) entity.baggage = { ...entity.baggage, ...tags.get(entity.id) };
    // One that left and came back is in both lists.
    const gone = new Set(removed.filter((id) => !present.has(id)));
    // An edit to the level may have given children to those that are gone.
    for (const { id, above } of scope.entities) if (above && gone.has(above.id) && !present.has(id)) gone.add(id);
    this.residents.evict(scope, gone);
  }

  private differs(entity: AnyEntity, { scope, isTouched, secrets, colliders }: Original): boolean {
    if (isTouched || entity.movedAt !== NEVER || entity.home !== scope) return true;
    // Word of clients is none of the game's doing, so it must not keep an entity from following an edit.
    const { baggage } = entity;
    entity.baggage = splitBaggage(entity).rest;
    const values = this.context.describer.values(entity, colliders);
    entity.baggage = baggage;
    return !isSameBytes(values.secrets, secrets);
  }
}
