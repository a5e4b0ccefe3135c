// A step is run whole by the worker that had an entity as it began, wherever that goes: only that worker's history has
// all of its way. So it tells the others which of their scopes its entities were in, and exact queries ask it too.
import type { Criteria } from '../../queries/criteria.js';
import { Sight } from '../../queries/leg.js';
import type { AnyEntity } from '../../scene/entity.js';
import { withDescendants } from '../../scene/hierarchy.js';
import type { SceneObserver } from '../../scene/observer.js';
import type { AnyScope } from '../../scene/scope.js';
import type { Route } from '../bus/post.js';
import type { Parts } from '../parts.js';

/** By an entity's id, the address of the one worker that answers for it. */
export type Witnesses = ReadonlyMap<number, number>;

interface Notice {
  /** The step is the one after this tick. */
  readonly tick: number;
  /** The key of a lease of its sender's, to tell by whether that is still there. */
  readonly lease: string;
  /** The ids of entities, by the id of each scope that they were in. */
  readonly visitors: Map<string, number[]>;
}

/** The other workers' scopes that an entity has been in during this step. */
function scopesVisited({ home, route, movedAt, scene }: AnyEntity): AnyScope[] {
  const passed = route && movedAt === scene.clock.tick ? route.toArray() : [];
  return [...passed, home].filter(({ remote }) => remote);
}

export class Excursions implements SceneObserver {
  private readonly route: Route<Notice>;
  private readonly notices = new Map<number, [sender: number, notice: Notice][]>();
  /** The latest tick whose step took an entity of this worker's abroad. */
  private readonly abroadAt = new WeakMap<AnyEntity, number>();
  private readonly changed = new Set<AnyEntity>();

  constructor(private readonly parts: Parts) {
    this.route = parts.post.route('excursions', (notice, sender) => {
      if (sender !== parts.context.address) this.keep(sender, notice);
    });
  }

  entityChanged(entity: AnyEntity): void {
    if (!entity.scene.mirroring) this.changed.add(entity);
  }

  stepEnding(): void {
    const { changed } = this;
    const { moved, clock } = this.parts.context.world.scene;
    let visits: Map<AnyEntity, AnyScope[]> | undefined;
    for (let i = 0; i < moved.length; i++) {
      const entity = moved.at(i);
      if (entity.isGhost || !(entity.home.remote || entity.route?.length)) continue;
      const scopes = scopesVisited(entity);
      if (scopes.length === 0) continue;
      visits ??= new Map();
      for (const member of withDescendants([entity])) visits.set(member, [...(visits.get(member) ?? []), ...scopes]);
    }
    if (visits || changed.size > 0) this.announce(visits ?? new Map());
    this.forgetBefore(clock.oldestTick);
  }

  forgetBefore(oldestTick: number): void {
    const { notices } = this;
    if (notices.size > 0) for (const tick of notices.keys()) if (tick < oldestTick) notices.delete(tick);
  }

  /** Adds those who answer for entities in a scope at a time. A worker that has gone has taken its history with it. */
  addWitnesses(witnesses: Map<number, number>, scope: AnyScope, time: number): void {
    for (const [sender, { lease, visitors }] of this.notices.get(Math.floor(time)) ?? []) {
      const ids = visitors.get(scope.id);
      if (ids === undefined || this.parts.leases.held(lease)?.holder !== sender) continue;
      for (const id of ids) if (!witnesses.has(id)) witnesses.set(id, sender);
    }
  }

  /** Has a query's rewound legs see the entities that this worker answers for, and not those that others do. */
  sightFor(witnesses: Witnesses | undefined): Criteria['overrules'] {
    if (!witnesses?.size) return null;
    const { address, world } = this.parts.context;
    return (entity, { moment, sight }) => {
      const witness = witnesses.get(entity.id);
      if (witness === undefined || moment === world.scene.clock.present) return undefined;
      if (sight !== Sight.Delegated) return sight === Sight.Whole ? witness === address : undefined;
      // One that was handed over in an earlier step is an earlier life, of the same id.
      return witness === address && (this.abroadAt.get(entity) ?? -1) >= moment.tick;
    };
  }

  private announce(visits: Map<AnyEntity, AnyScope[]>): void {
    const { context, ownership } = this.parts;
    const { tick } = context.world;
    for (const entity of this.changed) {
      const scopes = entity.home.remote ? [entity.home] : [];
      // History has one that was dropped or destroyed go along with its old parent until the step ends.
      for (let above = entity.parentAt(tick); above; above = above.parentAt(tick))
        scopes.push(...(visits.get(above) ?? []));
      if (scopes.length > 0) visits.set(entity, [...(visits.get(entity) ?? []), ...scopes]);
    }
    this.changed.clear();
    const lease = visits.size > 0 && [...ownership.tenures.values()].find(({ epoch }) => epoch > 0)?.key;
    if (!lease) return;
    const visitors = new Map<string, number[]>();
    for (const [entity, scopes] of visits) {
      this.abroadAt.set(entity, tick);
      for (const { id } of new Set(scopes)) (visitors.get(id) ?? visitors.set(id, []).get(id))?.push(entity.id);
    }
    this.keep(context.address, { tick, lease, visitors });
    this.route.sendToAll({ tick, lease, visitors });
  }

  private keep(sender: number, notice: Notice): void {
    this.notices.set(notice.tick, [...(this.notices.get(notice.tick) ?? []), [sender, notice]]);
    for (const scopeId of notice.visitors.keys()) this.parts.news.noteVisit(scopeId, notice.tick + 1);
  }
}
