import {
  createTrigger,
  type Dimensions,
  type Entity,
  type Party,
  type Scope,
  type TriggerConfig,
  type World,
} from '../index.js';
import { LevelError, messageOf, refuse } from './findings.js';
import type { Level, LevelEntity, LevelFace, LevelPortal, LevelScope, LevelTrigger } from './level.js';
import { listEntities } from './list-entities.js';
import type { Progress } from './load-options.js';
import { locateFindings } from './locate-findings.js';
import type { Place } from './place.js';
import { Report } from './report.js';
import { copyId, makesCopies } from './room-copies.js';
import { renameReferences } from './trigger-references.js';

type AnyScope = Scope<Dimensions>;
type AnyEntity = Entity<Dimensions>;

/** What `createWorld` can be told, besides the options of the world itself. */
export interface BuildOptions {
  /** Picks the triggers that become volumes; by default all do. The others keep their colliders. */
  triggerFilter?: (trigger: LevelTrigger) => boolean;
  onProgress?: (progress: Progress) => void;
}

/** The party and the template that a copy is being made for. */
interface Copy {
  party: Party;
  templateId: string;
}

/** Builds scopes of a level into a world: most of them at first, and copies of templates as parties ask. */
export class WorldBuilder {
  private readonly world: World;
  private readonly level: Level;
  private readonly options: BuildOptions;
  private readonly scopes: Map<string, LevelScope>;

  constructor(world: World, level: Level, options: BuildOptions) {
    this.world = world;
    this.level = level;
    this.options = options;
    this.scopes = new Map(level.scopes.map((scope) => [scope.id, scope]));
  }

  /** Builds these scopes with the portals that stand in them. If any part is refused, none of it stays. */
  build(scopes: readonly LevelScope[], copy?: Copy): void {
    const report = new Report();
    const attempt = <T>(place: Place, make: () => T) => report.attempt(() => blame(place, make));
    const built = new Map<string, AnyScope>();
    try {
      for (const { id, dimensions } of scopes) built.set(id, this.world.createScope(idIn(copy, id), { dimensions }));
      const entities = this.addEntities(scopes, built, attempt, copy);
      const portals = this.level.portals.filter(({ near }) => built.has(near.scope));
      for (const portal of portals) attempt(portal.place, () => this.addPortal(portal, copy));

      // Volumes look up their targets and portals, so they come last.
      const portalIds = new Set(portals.map(({ id }) => id));
      const rename = {
        scope: (id: string) => idIn(copy, id),
        portal: (id: string) => (copy && portalIds.has(id) ? copyId(id, copy.party) : id),
      };
      for (const [{ trigger, place }, entity] of entities) {
        if (!trigger || this.options.triggerFilter?.(trigger) === false) continue;
        attempt(place, () => addVolume(entity, renameReferences(trigger, rename)));
      }
      if (report.errors.length > 0) throw new LevelError([]);
    } catch (thrown) {
      for (const scope of built.values()) scope.destroy();
      if (!(thrown instanceof LevelError)) throw thrown;
      throw new LevelError(locateFindings([...report.errors, ...thrown.findings], this.level));
    }
  }

  private addEntities(
    scopes: readonly LevelScope[],
    built: ReadonlyMap<string, AnyScope>,
    attempt: <T>(place: Place, make: () => T) => T | undefined,
    copy?: Copy,
  ): Map<LevelEntity, AnyEntity> {
    const entities = new Map<LevelEntity, AnyEntity>();
    const items = listEntities(scopes);
    items.forEach(({ entity: source, scope, parent }, done) => {
      if (!copy) this.options.onProgress?.({ stage: 'building', file: this.level.file, done, total: items.length });
      const { name, position, rotation, body, tag, layer, party, data, colliders, active, place } = source;
      attempt(place, () => {
        const options = { name, position, rotation, body, tag, layer, party, data: copyOf(data) };
        const entity = (built.get(scope.id) as AnyScope).createEntity({
          ...options,
          parent: parent && entities.get(parent.entity),
        });
        entities.set(source, entity);
        if (active === false) entity.active = false;
        for (const collider of colliders) {
          entity.addCollider(collider.data === undefined ? collider : { ...collider, data: copyOf(collider.data) });
        }
      });
    });
    return entities;
  }

  private addPortal(source: LevelPortal, copy?: Copy): void {
    const { id, near, halfWidth, halfHeight, links } = source;
    const portalId = copy ? copyId(id, copy.party) : id;
    const portal = this.world.createPortal({ id: portalId, near: this.face(near, copy), halfWidth, halfHeight });
    for (const link of links) {
      const farScope = this.scopes.get(link.far.scope);
      if (farScope && makesCopies(source, link, farScope)) {
        portal.onMissingLink = (party) => {
          const farCopy = { party, templateId: farScope.id };
          if (!this.world.scope(copyId(farScope.id, party))) this.build([farScope], farCopy);
          return portal.createLink({ party, far: this.face(link.far, farCopy) });
        };
      } else if (!copy || (link.party ?? copy.party) === copy.party) {
        // The exits of all copies end at one face, and the party is what leads back into the right copy.
        const made = portal.createLink({ party: link.party ?? copy?.party, far: this.face(link.far, copy) });
        if (link.open) made.open();
      }
    }
  }

  private face({ scope, position, rotation }: LevelFace, copy?: Copy) {
    return { scope: this.world.scope(idIn(copy, scope)) as AnyScope, position, rotation };
  }
}

function idIn(copy: Copy | undefined, scopeId: string): string {
  return copy?.templateId === scopeId ? copyId(scopeId, copy.party) : scopeId;
}

/** A game may change an entity's data, which must not reach the level or its other worlds. */
function copyOf(data: unknown): unknown {
  return typeof data === 'object' ? structuredClone(data) : data;
}

function addVolume(entity: AnyEntity, trigger: LevelTrigger): void {
  if (trigger.kind !== 'custom') return void createTrigger(entity, trigger);
  const { name, options, ...shared } = trigger;
  // The kinds that a game registers are known only at run time, where createTrigger checks them.
  createTrigger(entity, { ...structuredClone(options), ...shared, kind: name } as TriggerConfig<Dimensions>);
}

/** Turns the world's refusal of an argument into a finding at the place that the argument came from. */
function blame<T>(place: Place, make: () => T): T {
  try {
    return make();
  } catch (thrown) {
    if (!(thrown instanceof RangeError || thrown instanceof TypeError)) throw thrown;
    refuse('invalid-value', place, `It cannot be built: ${messageOf(thrown)}.`, 'Change that value.');
  }
}
