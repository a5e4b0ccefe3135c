import {
  createTrigger,
  type Dimensions,
  type Entity,
  type Party,
  type Portal,
  type Scope,
  type TriggerConfig,
  type TriggerVolume,
  triggerKinds,
  type World,
} from '../index.js';
import { messageOf } from '../math/thrown.js';
import { FoundTarget, NamedPortal } from '../triggers/ready-made/targets.js';
import { LevelError, refuse } from './findings.js';
import type { Level, LevelEntity, LevelFace, LevelPortal, LevelScope, LevelTrigger } from './level.js';
import { listEntities } from './list-entities.js';
import type { Progress } from './load-options.js';
import { locateFindings } from './locate-findings.js';
import type { Place } from './place.js';
import { quote } from './printable.js';
import { Report } from './report.js';
import { copyId, makesCopies } from './room-copies.js';
import { type NamedTarget, portalOf, targetsOf } from './trigger-references.js';

type AnyScope = Scope<Dimensions>;
type AnyEntity = Entity<Dimensions>;

/** What `createWorld` can be told, besides the options of the world itself. */
export interface BuildOptions {
  /** Picks the triggers that become volumes; by default all do. The others keep their colliders. */
  triggerFilter?: (trigger: LevelTrigger) => boolean;
  /** Told how many entities have been built. */
  onProgress?: (progress: Progress) => void;
}

/** The party and the template that a copy is being made for. */
export interface Copy {
  party: Party;
  templateId: string;
}

/** Lets a worker choose the ids of a level's entities, make their volumes, and note how they were built. */
export interface Witness {
  make(source: LevelEntity, scope: AnyScope, make: () => AnyEntity): AnyEntity;
  addVolume(entity: AnyEntity): void;
  filled(entities: ReadonlyMap<LevelEntity, AnyEntity>): void;
}

/** What a trigger names, in place of the level's names for them. */
interface References {
  readonly portal: NamedPortal | undefined;
  readonly targets: readonly (FoundTarget | NamedTarget)[];
}

type Attempt = <T>(place: Place, make: () => T) => T | undefined;

/** Builds scopes of a level into a world: most of them at first, and copies of templates as parties ask. */
export class WorldBuilder {
  /** The scopes that are copies of templates. */
  readonly copies = new WeakMap<AnyScope, Copy>();
  witness: Witness | null = null;
  private readonly world: World;
  private readonly level: Level;
  private readonly options: BuildOptions;
  private readonly scopes: Map<string, LevelScope>;
  /** For each trigger in a template, its targets outside that. By the time of a copy they may be elsewhere, or gone. */
  private readonly outsideTargets = new Map<LevelTrigger, (FoundTarget | undefined)[]>();

  constructor(world: World, level: Level, options: BuildOptions) {
    this.world = world;
    this.level = level;
    this.options = options;
    this.scopes = new Map(level.scopes.map((scope) => [scope.id, scope]));
  }

  /** Builds these scopes with the portals that stand in them. If any part is refused, none of it stays. */
  build(scopes: readonly LevelScope[], copy?: Copy): void {
    try {
      this.gatherErrors((attempt) => {
        this.addLayout(scopes, attempt, copy);
        this.addContents(scopes, attempt, copy);
      });
      if (!copy) this.findOutsideTargets();
    } catch (thrown) {
      for (const { id } of scopes) this.world.scope(idIn(copy, id))?.destroy();
      throw thrown;
    }
  }

  /** The first half of `build`: the scopes, empty, and their portals. */
  layOut(scopes: readonly LevelScope[], copy?: Copy): void {
    this.gatherErrors((attempt) => this.addLayout(scopes, attempt, copy));
  }

  /** The second half: entities and volumes. */
  fill(scopes: readonly LevelScope[], copy?: Copy): void {
    this.gatherErrors((attempt) => this.addContents(scopes, attempt, copy));
  }

  /** If `source` leads to a template, has the portal that stands for it lead each new party to its own copy. */
  offerCopies(portal: Portal<Dimensions>, source: LevelPortal): void {
    for (const link of source.links) {
      const template = this.scopes.get(link.far.scope);
      if (!template || !makesCopies(source, link, template)) continue;
      portal.onMissingLink = (party) => {
        const copy = { party, templateId: template.id };
        if (!this.world.scope(copyId(template.id, party))) this.build([template], copy);
        return portal.createLink({ party, far: this.face(link.far, copy) });
      };
    }
  }

  /** The portal that a trigger opens, if any. In a template's copy, the template's own portals are copies too. */
  portalFor(trigger: LevelTrigger, copy: Copy | undefined): NamedPortal | undefined {
    const id = portalOf(trigger);
    if (id === undefined) return undefined;
    const isCopied =
      copy && this.level.portals.some((portal) => portal.id === id && portal.near.scope === copy.templateId);
    return new NamedPortal(isCopied ? copyId(id, copy.party) : id, copy?.party);
  }

  private findOutsideTargets(): void {
    const find = ({ scope, name }: NamedTarget) => {
      const entity = this.world.scope<Dimensions>(scope)?.find(name);
      return entity && new FoundTarget(entity);
    };
    for (const { entity, scope } of listEntities(this.level.scopes.filter(({ template }) => template)))
      if (entity.trigger) this.outsideTargets.set(entity.trigger, targetsOf(entity.trigger, scope.id).map(find));
  }

  private referencesIn(copy: Copy, trigger: LevelTrigger): References {
    const targets = targetsOf(trigger, copy.templateId).map(
      ({ scope, name }, i) => this.outsideTargets.get(trigger)?.[i] ?? { scope: idIn(copy, scope), name },
    );
    return { portal: this.portalFor(trigger, copy), targets };
  }

  private gatherErrors(work: (attempt: Attempt) => void): void {
    const report = new Report();
    try {
      work((place, make) => report.attempt(() => blame(place, make)));
      if (report.errors.length > 0) throw new LevelError([]);
    } catch (thrown) {
      if (!(thrown instanceof LevelError)) throw thrown;
      throw new LevelError(locateFindings([...report.errors, ...thrown.findings], this.level));
    }
  }

  private portalsIn(scopes: readonly LevelScope[]): LevelPortal[] {
    const ids = new Set(scopes.map(({ id }) => id));
    return this.level.portals.filter(({ near }) => ids.has(near.scope));
  }

  private addLayout(scopes: readonly LevelScope[], attempt: Attempt, copy?: Copy): void {
    for (const { id, dimensions } of scopes) {
      const scope = this.world.createScope(idIn(copy, id), { dimensions });
      if (copy) this.copies.set(scope, copy);
    }
    for (const portal of this.portalsIn(scopes)) attempt(portal.place, () => this.addPortal(portal, copy));
  }

  private addContents(scopes: readonly LevelScope[], attempt: Attempt, copy?: Copy): void {
    const entities = this.addEntities(scopes, attempt, copy);
    // Volumes look up their targets, so they come last.
    for (const [{ trigger, place }, entity] of entities) {
      if (!trigger || this.options.triggerFilter?.(trigger) === false) continue;
      attempt(place, () => {
        if (trigger.kind === 'custom') requireRegistered(trigger.name, place);
        if (this.witness) this.witness.addVolume(entity);
        else addVolume(entity, trigger, copy && this.referencesIn(copy, trigger));
      });
    }
    this.witness?.filled(entities);
  }

  private addEntities(scopes: readonly LevelScope[], attempt: Attempt, copy?: Copy): Map<LevelEntity, AnyEntity> {
    const entities = new Map<LevelEntity, AnyEntity>();
    const items = listEntities(scopes);
    items.forEach(({ entity: source, scope, parent }, done) => {
      if (!copy) this.options.onProgress?.({ stage: 'building', file: this.level.file, done, total: items.length });
      const { name, position, rotation, body, tag, layer, party, data, colliders, active, place } = source;
      attempt(place, () => {
        const options = { name, position, rotation, body, tag, layer, party, data: copyOf(data) };
        const home = this.world.scope(idIn(copy, scope.id)) as AnyScope;
        const make = () => home.createEntity({ ...options, parent: parent && entities.get(parent.entity) });
        const entity = this.witness?.make(source, home, make) ?? make();
        entities.set(source, entity);
        if (source.kinematic) entity.baggage = { ...entity.baggage, kinematic: true };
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
    this.offerCopies(portal, source);
    for (const link of links) {
      if (makesCopies(source, link, this.scopes.get(link.far.scope))) continue;
      if (copy && (link.party ?? copy.party) !== copy.party) continue;
      // The game may have destroyed the scope that it leads to.
      if (copy && !this.world.scope(idIn(copy, link.far.scope))) continue;
      // The exits of all copies end at one face, and the party is what leads back into the right copy.
      const made = portal.createLink({ party: link.party ?? copy?.party, far: this.face(link.far, copy) });
      if (link.open) made.open();
    }
  }

  private face({ scope, position, rotation }: LevelFace, copy?: Copy) {
    return { scope: this.world.scope(idIn(copy, scope)) as AnyScope, position, rotation };
  }
}

/** The id of a scope that the level names, as seen from a template's copy. */
export function idIn(copy: Copy | undefined, scopeId: string): string {
  return copy?.templateId === scopeId ? copyId(scopeId, copy.party) : scopeId;
}

/** A game may change an entity's data, which must not reach the level or its other worlds. */
function copyOf(data: unknown): unknown {
  return typeof data === 'object' ? structuredClone(data) : data;
}

function requireRegistered(kind: string, place: Place): void {
  if (triggerKinds().includes(kind)) return;
  const fix = 'Call registerTriggerKind before the level is built, or correct the name.';
  refuse('invalid-value', place, `No kind of trigger is registered as ${quote(kind)}.`, fix);
}

export function addVolume(
  entity: AnyEntity,
  trigger: LevelTrigger,
  references?: References,
): TriggerVolume<Dimensions> {
  const found: object = references ? { ...references, target: references.targets[0] } : {};
  if (trigger.kind !== 'custom') return createTrigger(entity, { ...trigger, ...found });
  const { name, options, ...shared } = trigger;
  // The kinds that a game registers are known only at run time, where createTrigger checks them.
  return createTrigger(entity, { ...structuredClone(options), ...shared, kind: name } as TriggerConfig<Dimensions>);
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
