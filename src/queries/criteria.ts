import { Moment } from '../history/clock.js';
import {
  invalid,
  requireBoolean,
  requireChoice,
  requireFunction,
  requireInteger,
  requireMask,
  requireObject,
} from '../math/checks.js';
import type { Dimensions } from '../math/input.js';
import type { AnyCollider, Collider } from '../scene/collider.js';
import { type AnyEntity, Entity, requireEntity } from '../scene/entity.js';
import { type Party, readParty } from '../scene/party.js';
import type { Scene } from '../scene/scene.js';
import type { AnyScope } from '../scene/scope.js';
import type { Walk } from '../spatial/walk.js';
import type { Leg } from './leg.js';

/** Who asks. Its party picks the portals' links, and its entity's subtree is never hit. A destroyed entity may ask. */
export type Asker = null | AnyEntity | { readonly party?: Party | null; readonly entity?: AnyEntity | null };

/** What a query looks at. Keep one object and change it, rather than making one per query. */
export interface QueryOptions<D extends Dimensions = 3> {
  /** A bit mask over the colliders' layers. Default: all. */
  readonly layers?: number;
  /** Whether to hit trigger colliders too. Default `false`. */
  readonly triggers?: boolean;
  /** Only colliders for which this returns true are hit. It may run queries, but must not change the world. */
  readonly filter?: (collider: Collider<D>) => boolean;
  /** `'ignore'` skips colliders that hold the cast at its origin. Default `'hit'`. */
  readonly startedInside?: 'hit' | 'ignore';
  /** How many portals the query may pass, 0 to 32. Default 1. */
  readonly maxPortals?: number;
  /** A past tick to look at, whole or not. It is clamped to the kept ones. Default: now. */
  readonly tick?: number;
  /** With `tick`: `false` leaves the first leg in the present and rewinds only past a portal. Default `true`. */
  readonly rewindNear?: boolean;
}

export const MAX_PORTALS = 32;
const STARTS = ['hit', 'ignore'] as const;

/** A query's asker and options, checked. */
export class Criteria {
  /** The id of the asker's entity, or 0. Its ghosts and its lives on other workers have the same. */
  askerId = 0;
  party: Party | null = null;
  layers = -1;
  triggers = false;
  filter: ((collider: AnyCollider) => boolean) | null = null;
  ignoreInside = false;
  maxPortals = 1;
  /** When the first leg looks, and when the later ones do. */
  near: Moment;
  far: Moment;
  /** For an exact query: whether the owner of a scope that lives elsewhere is being asked about it. */
  isDelegated: ((scope: AnyScope) => boolean) | null = null;
  /** For the same: whether a leg sees an entity, where that does not go by whose scope it is in. */
  overrules: ((entity: AnyEntity, leg: Leg) => boolean | undefined) | null = null;
  /** For the same: the id of an asker that is in another process. */
  remoteAskerId = 0;
  /** Whether it holds the defaults. */
  private plain = true;
  private readonly past = new Moment();

  constructor(private readonly scene: Scene) {
    this.near = this.far = scene.clock.present;
  }

  read(asker: Asker, options: QueryOptions<Dimensions> | undefined): void {
    const plain = asker === null && options === undefined;
    if (plain && this.plain) return;
    this.plain = plain;
    this.askerId = this.remoteAskerId;
    this.party = this.filter = null;
    this.layers = -1;
    this.triggers = this.ignoreInside = false;
    this.maxPortals = 1;
    this.near = this.far = this.scene.clock.present;
    if (asker !== null) this.readAsker(asker);
    if (options !== undefined && options !== null) this.readOptions(requireObject(options, 'options'));
  }

  private readAsker(asker: NonNullable<Asker>): void {
    if (typeof asker !== 'object') throw invalid('asker', 'null, an Entity or { party, entity }', asker);
    const isEntity = asker instanceof Entity;
    const entity = isEntity ? asker : (asker.entity ?? null);
    if (entity !== null) this.askerId = requireEntity(entity, this.scene, isEntity ? 'asker' : 'asker.entity').id;
    this.party =
      isEntity || asker.party === undefined ? (entity?.party ?? null) : readParty(asker.party, 'asker.party');
  }

  private readOptions(options: QueryOptions<Dimensions>): void {
    const { triggers, filter, startedInside, maxPortals, rewindNear } = options;
    // `layers` and `tick` may be doubles. Read from some objects that have them and some that do not, they would be boxed.
    if ('layers' in options) {
      const { layers } = options;
      // So would a mask like 0xffffffff, if it were passed on as it is.
      if (typeof layers === 'number' && layers === layers >>> 0) this.layers = layers | 0;
      else if (layers !== undefined) this.layers = requireMask(layers, 'options.layers');
    }
    if (triggers !== undefined) this.triggers = requireBoolean(triggers, 'options.triggers');
    if (startedInside !== undefined)
      this.ignoreInside = requireChoice(startedInside, STARTS, 'options.startedInside') === 'ignore';
    if (maxPortals !== undefined) this.maxPortals = requireInteger(maxPortals, 0, MAX_PORTALS, 'options.maxPortals');
    if (filter !== undefined && filter !== null) this.filter = requireFunction(filter, 'options.filter');
    const near = rewindNear === undefined || requireBoolean(rewindNear, 'options.rewindNear');
    if (!('tick' in options)) return;
    const { tick } = options;
    if (tick === undefined) return;
    if (typeof tick !== 'number' || Number.isNaN(tick)) throw invalid('options.tick', 'a number', tick);
    const { past } = this;
    const { clock } = this.scene;
    // Before the first step there is no past but the present.
    past.time = clock.tick === 0 ? 1 : Math.min(clock.tick, Math.max(clock.oldestTick, tick));
    past.tick = Math.floor(past.time);
    past.fraction = past.time - past.tick;
    this.far = past;
    if (near) this.near = past;
  }

  /** Whether the asker and the filter let a collider be hit. */
  admits(collider: AnyCollider, tick: number, walk: Walk): boolean {
    const { askerId, filter, scene } = this;
    if (askerId !== 0) {
      for (let above: AnyEntity | null = collider.entity; above !== null; above = above.parentAt(tick)) {
        if (above.id === askerId) return false;
      }
    }
    if (filter === null) return true;
    walk.suspend();
    scene.filters++;
    try {
      return filter(collider);
    } finally {
      scene.filters--;
      walk.resume();
    }
  }
}
