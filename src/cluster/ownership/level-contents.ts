// What the level puts in a worker's scopes.
import type { World } from '../../index.js';
import type { LevelEntity, LevelPortal, LevelScope } from '../../level/index.js';
import { listEntities } from '../../level/list-entities.js';
import { possibleOriginals } from '../../level/room-copies.js';
import { type Copy, type Witness, WorldBuilder } from '../../level/world-builder.js';
import type { AnyPortal } from '../../portals/portal.js';
import type { AnyEntity } from '../../scene/entity.js';
import type { AnyScope } from '../../scene/scope.js';
import type { Context } from '../context.js';
import { Birthplace } from './birthplace.js';

export class LevelContents implements Witness {
  readonly builder: WorldBuilder;
  /** Told of a scope's entities just after they are built. */
  onBuilt: (entities: ReadonlyMap<LevelEntity, AnyEntity>) => void = () => {};
  /** Is to make the volume of an entity that has just been built. */
  onVolumeDue: (entity: AnyEntity) => void = () => {};
  /** Those of the scopes that are no templates, by id. */
  readonly birthplaces = new Map<string, Birthplace>();
  private readonly world: World;
  private readonly sources: Map<string, LevelScope>;
  private readonly portals: readonly LevelPortal[];
  private readonly ofCopies = new WeakMap<AnyScope, Birthplace>();

  /** @param keyOf tells apart scopes that have had the same id */
  constructor(
    { world, settings: { level }, shapes }: Context,
    private readonly keyOf: (scope: AnyScope) => string,
  ) {
    this.world = world;
    this.portals = level.portals;
    this.sources = new Map(level.scopes.map((scope) => [scope.id, scope]));
    for (const source of level.scopes)
      if (!source.template) this.birthplaces.set(source.id, new Birthplace(source, source.id, undefined));
    this.builder = new WorldBuilder(world, level, {});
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
    const birthplace = this.birthplaceOf(scope);
    if (birthplace) this.builder.fill([birthplace.source], birthplace.copy);
  }

  /** What the level has for a scope. It has nothing for one that the game made, whatever its id. */
  birthplaceOf(scope: AnyScope): Birthplace | undefined {
    const [key, copy] = [this.keyOf(scope), this.builder.copies.get(scope)];
    if (!copy) return key === scope.id ? this.birthplaces.get(key) : undefined;
    const birthplace = this.ofCopies.get(scope) ?? this.birthplaceOfCopy(key, copy);
    if (birthplace) this.ofCopies.set(scope, birthplace);
    return birthplace;
  }

  /** The same for a copy that may be gone. An edit to the level may have removed its template too. */
  birthplaceOfCopy(key: string, copy: Copy): Birthplace | undefined {
    const template = this.sources.get(copy.templateId);
    return template && new Birthplace(template, key, copy);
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
    this.ofCopies.delete(scope);
    if (copy) this.builder.copies.set(scope, copy);
    else this.builder.copies.delete(scope);
  }

  /** The ids of the entities that the level has for a scope. */
  idsIn(scope: AnyScope): Set<number> {
    return new Set(this.birthplaceOf(scope)?.ids.values());
  }

  /** Has a portal of the level that was made again lead new parties to copies of its template, as the first did. */
  offerCopies(portal: AnyPortal): void {
    this.builder.offerCopies(portal, this.portals.find(({ id }) => id === portal.id) as LevelPortal);
  }

  make(source: LevelEntity, scope: AnyScope, make: () => AnyEntity): AnyEntity {
    return this.world.scene.withId(this.birthplaceOf(scope)?.ids.get(source) as number, make);
  }

  addVolume(entity: AnyEntity): void {
    this.onVolumeDue(entity);
  }

  filled(entities: ReadonlyMap<LevelEntity, AnyEntity>): void {
    this.onBuilt(entities);
  }
}
