// After each step, puts in the journal who has changed scope. Those who went to another worker's scope end here.

import { findEntrance } from '../../replication/entrance.js';
import type { Replica } from '../../replication/replica.js';
import { collectShapes, writeWorldPose } from '../../replication/state.js';
import type { AnyEntity } from '../../scene/entity.js';
import { rootOf } from '../../scene/hierarchy.js';
import type { SceneObserver } from '../../scene/observer.js';
import type { AnyScope } from '../../scene/scope.js';
import type { Context } from '../context.js';
import type { Tenure } from '../ownership/tenure.js';
import type { Journal, Passage } from './journal.js';

/** What departures need to know of ownership. */
interface Owners {
  keyOf(scope: AnyScope): string;
  /** It is still there for a moment after its scope has been destroyed. */
  tenureOf(scope: AnyScope): Tenure | undefined;
  predecessorOf(scope: AnyScope): Tenure | undefined;
}

/** An entity that has changed scope since the last step. */
interface Trip {
  readonly from: AnyScope;
  /** The first tick that shows it in the scope where it is now. */
  tick: number;
}

const depthOf = (entity: AnyEntity): number => (entity.above === null ? 0 : 1 + depthOf(entity.above));

/** Travellers by where they came from, and then by where they went. */
type Groups = Map<AnyScope, Map<AnyScope, Set<AnyEntity>>>;

function groupOf(groups: Groups, from: AnyScope, to: AnyScope): Set<AnyEntity> {
  const byDestination = groups.get(from) ?? new Map<AnyScope, Set<AnyEntity>>();
  const group = byDestination.get(to) ?? new Set();
  groups.set(from, byDestination.set(to, group));
  return group;
}

export class Departures implements SceneObserver {
  /** Told of each root just before it is handed over, and of the ids that have changed scope. */
  onDeparting: (root: AnyEntity) => void = () => {};
  onMoved: (ids: number[], to: AnyScope, stamp: number) => void = () => {};
  /** Told of the ghosts that stand for those handed over, and of the serial of the latest passage. */
  onLeft: (serial: number, ghosts: AnyEntity[]) => void = () => {};
  private readonly trips = new Map<AnyEntity, Trip>();

  constructor(
    private readonly context: Context,
    private readonly journal: Journal,
    private readonly owners: Owners,
    private readonly ghosts: Replica,
  ) {}

  /** A child that is given to a traveller abroad counts as having set out with it. */
  entityChanged(entity: AnyEntity): void {
    const trip = entity.home.remote && !entity.isGhost && entity.above && this.trips.get(entity.above);
    if (trip && !this.trips.has(entity)) this.trips.set(entity, { ...trip });
  }

  entityLeft(entity: AnyEntity, from: AnyScope): void {
    if (entity.isGhost) return;
    const trip = this.trips.get(entity) ?? { from, tick: 0 };
    trip.tick = entity.scene.clock.tick + 1;
    this.trips.set(entity, trip);
  }

  flush(): void {
    const { trips } = this;
    if (trips.size === 0) return;
    const told = new Set<AnyEntity>();
    for (const [entity, { from }] of trips) {
      const leaves = !entity.gone && entity.above === null && entity.home !== from && entity.home.remote;
      if (leaves && !told.has(entity)) this.onDeparting(entity);
      told.add(entity);
    }
    const [detours, groups]: Groups[] = [new Map(), new Map()];
    for (const [entity, trip] of trips) {
      const { home } = entity;
      if (entity.gone || home === trip.from) continue;
      // One that joined a subtree on its way goes by the scope that its root set out from, so that they arrive as one.
      const from = (home.remote && trips.get(rootOf(entity))?.from) || trip.from;
      if (from !== trip.from) groupOf(detours, trip.from, from).add(entity);
      groupOf(groups, from, home).add(entity);
    }
    const passages = [...detours, ...groups].flatMap(([from, byDestination]) =>
      [...byDestination].map(([to, entities]) => ({ to, entities, passage: this.record(from, to, entities) })),
    );
    trips.clear();
    this.context.world.scene.mirror(() => {
      for (const { to, entities, passage } of passages) if (to.remote) this.leaveGhosts(to, entities, passage);
    });
  }

  /** Hands over everyone in a scope that has just become another worker's. */
  surrender(scope: AnyScope): void {
    for (const root of scope.roots.toArray()) this.onDeparting(root);
    const entities = new Set(scope.entities);
    const passage = this.record(scope, scope, entities);
    scope.scene.mirror(() => this.leaveGhosts(scope, entities, passage));
  }

  /** Drops the trips of a worker that has lost its scopes. */
  forget(): AnyEntity[] {
    const travellers = [...this.trips.keys()];
    this.trips.clear();
    return travellers;
  }

  private record(from: AnyScope, to: AnyScope, group: Set<AnyEntity>): Passage {
    const { world, describer } = this.context;
    const { owners, trips } = this;
    const tenure = owners.tenureOf(from) as Tenure;
    const toTenure = to.remote ? undefined : owners.tenureOf(to);
    const [fromReplaces, toReplaces] = [owners.predecessorOf(from), toTenure && owners.predecessorOf(to)];
    const passage: Passage = {
      ...(toReplaces && { toReplaces: toReplaces.key }),
      ...(fromReplaces && { fromKey: tenure.key }),
      to: owners.keyOf(to),
      toScope: to.id,
      fromScope: from.id,
      fromTenure: tenure.id,
      toTenure: toTenure?.id ?? 0,
      sentAt: world.tick,
      entities: [],
      shapes: new Map(),
      entrances: new Map(),
    };
    for (const entity of [...group].sort((a, b) => depthOf(a) - depthOf(b))) {
      world.scene.observers.packing(entity, false);
      const state = describer.describe(entity);
      // A parent that does not come with it may be in no checkpoint.
      const isTop = entity.above === null || !group.has(entity.above);
      passage.entities.push(isTop && entity.above ? { ...state, parent: 0, pose: writeWorldPose(entity) } : state);
      collectShapes(passage.shapes, entity.colliders);
      if (to.remote && entity.above === null)
        passage.entrances.set(entity.id, findEntrance(entity, trips.get(entity)?.tick ?? world.tick + 1));
    }
    const stamp = this.journal.add(fromReplaces ?? tenure, toReplaces ? undefined : toTenure, passage);
    this.onMoved(
      passage.entities.map(({ id }) => id),
      to,
      stamp,
    );
    return passage;
  }

  private leaveGhosts(to: AnyScope, entities: Set<AnyEntity>, passage: Passage): void {
    for (const entity of entities) entity.departed = true;
    for (const entity of entities) entity.destroy();
    for (const state of passage.entities) this.ghosts.expect(to, state, passage.shapes);
    this.ghosts.showEntrances(passage.entrances);
    this.onLeft(
      this.journal.serial,
      passage.entities.flatMap(({ id }) => this.ghosts.find(id) ?? []),
    );
  }
}
