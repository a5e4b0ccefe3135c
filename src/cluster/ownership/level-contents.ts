// What the level puts in a worker's scopes. An entity's id comes from its name and its place in the hierarchy, so it
// is the same on every worker and survives edits to the rest of the level.
import type { World } from '../../index.js';
import type { LevelEntity, LevelPortal, LevelScope, LevelTrigger } from '../../level/index.js';
import { listEntities, poseInScope } from '../../level/list-entities.js';
import { copyId, possibleOriginals } from '../../level/room-copies.js';
import { portalOf, targetsOf } from '../../level/trigger-references.js';
import { type Copy, type Witness, WorldBuilder } from '../../level/world-builder.js';
import type { AnyPortal } from '../../portals/portal.js';
import { Hash } from '../../replication/hash.js';
import type { AnyEntity } from '../../scene/entity.js';
import type { AnyScope } from '../../scene/scope.js';
import type { Context } from '../context.js';
import { makeLandmark } from '../ghosts/stand-in.js';

/** The ids that workers count out stay below this. */
const FIRST_ID = 2 ** 52;

function chooseIds(entities: readonly LevelEntity[], above: string, ids: Map<LevelEntity, number>): void {
  const namesakes = new Map<string, number>();
  for (const entity of entities) {
    const { name = '', children } = entity;
    const occurrence = namesakes.get(name) ?? 0;
    namesakes.set(name, occurrence + 1);
    const id = FIRST_ID + new Hash().text(above).text(name).word(occurrence).finish();
    ids.set(entity, id);
    if (children.length > 0) chooseIds(children, `${id}`, ids);
  }
}

export class LevelContents implements Witness {
  readonly builder: WorldBuilder;
  /** Told of a scope's entities just after they are built. */
  onBuilt: (entities: ReadonlyMap<LevelEntity, AnyEntity>) => void = () => {};
  private readonly world: World;
  private readonly sources: Map<string, LevelScope>;
  private readonly portals: readonly LevelPortal[];
  private readonly ids = new WeakMap<AnyScope, Map<LevelEntity, number>>();
  /** The scope that `fill` is at work on. */
  private filling: AnyScope | null = null;

  /** @param keyOf tells apart scopes that have had the same id */
  constructor(
    { world, settings: { level, triggerFilter }, shapes }: Context,
    private readonly keyOf: (scope: AnyScope) => string,
  ) {
    this.world = world;
    this.portals = level.portals;
    this.sources = new Map(level.scopes.map((scope) => [scope.id, scope]));
    this.builder = new WorldBuilder(world, level, {
      triggerFilter: (trigger) => triggerFilter?.(trigger) !== false && !this.namesWhatIsGone(trigger),
    });
    this.builder.witness = this;
    for (const { entity } of listEntities(level.scopes))
      for (const { shape } of entity.colliders) shapes.addFromLevel(shape);
  }

  /** The level's scope or template of that id. */
  source(id: string): LevelScope | undefined {
    return this.sources.get(id);
  }

  /** Builds what the level has for a scope, if anything. */
  fill(scope: AnyScope): void {
    const source = this.sourceOf(scope);
    this.filling = scope;
    try {
      if (source) this.builder.fill([source], this.builder.copies.get(scope));
    } finally {
      this.filling = null;
    }
  }

  /** The live copy of a template that a portal of this id comes with, if any. */
  copyWithPortal(portalId: string): Copy | undefined {
    for (const id of possibleOriginals(portalId)) {
      const original = this.portals.find((portal) => portal.id === id);
      const scope = original && this.world.scope<2 | 3>(original.near.scope + portalId.slice(id.length));
      if (scope) return this.builder.copies.get(scope);
    }
    return undefined;
  }

  /** Call when a scope comes to stand for another of its id, which may be a `copy` of a template. */
  forget(scope: AnyScope, copy: Copy | null): void {
    this.ids.delete(scope);
    if (copy) this.builder.copies.set(scope, copy);
    else this.builder.copies.delete(scope);
  }

  /** The ids of the entities that the level has for a scope. */
  idsIn(scope: AnyScope): Set<number> {
    return new Set(this.idsOf(scope).values());
  }

  /** Has a portal of the level that was made again lead new parties to copies of its template, as the first did. */
  offerCopies(portal: AnyPortal): void {
    this.builder.offerCopies(portal, this.portals.find(({ id }) => id === portal.id) as LevelPortal);
  }

  landmark(scope: AnyScope, name: string): AnyEntity | undefined {
    const source = this.sourceOf(scope);
    const item = source && listEntities([source]).find(({ entity }) => entity.name === name);
    if (!item) return undefined;
    const { position: p, rotation: q } = poseInScope(item);
    return makeLandmark(scope, this.idOf(item.entity, scope), name, [p.x, p.y, p.z, q.x, q.y, q.z, q.w]);
  }

  make(source: LevelEntity, scope: AnyScope, make: () => AnyEntity): AnyEntity {
    return this.world.scene.withId(this.idOf(source, scope), make);
  }

  filled(entities: ReadonlyMap<LevelEntity, AnyEntity>): void {
    this.onBuilt(entities);
  }

  /** The game may have destroyed a portal or a scope since the level was first built, and its volumes would be refused. */
  private namesWhatIsGone(trigger: LevelTrigger): boolean {
    const { world, filling } = this;
    if (filling === null) return false;
    const [portal, copy] = [portalOf(trigger), this.builder.copies.get(filling)];
    if (portal !== undefined && !world.portal(portal) && !(copy && world.portal(copyId(portal, copy.party))))
      return true;
    const ownId = copy?.templateId ?? filling.id;
    return targetsOf(trigger, ownId).some(({ scope: id }) => {
      const scope = id === ownId ? filling : world.scope<2 | 3>(id);
      return !scope || !this.sourceOf(scope);
    });
  }

  private sourceOf(scope: AnyScope): LevelScope | undefined {
    const copy = this.builder.copies.get(scope);
    if (copy) return this.sources.get(copy.templateId);
    return this.keyOf(scope) === scope.id ? this.sources.get(scope.id) : undefined;
  }

  private idOf(source: LevelEntity, scope: AnyScope): number {
    return this.idsOf(scope).get(source) as number;
  }

  private idsOf(scope: AnyScope): Map<LevelEntity, number> {
    let ids = this.ids.get(scope);
    if (ids === undefined) {
      ids = new Map();
      chooseIds(this.sourceOf(scope)?.entities ?? [], this.keyOf(scope), ids);
      this.ids.set(scope, ids);
    }
    return ids;
  }
}
