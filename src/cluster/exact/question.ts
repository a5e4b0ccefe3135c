// Every worker has the whole layout, so each can follow a query through all its legs and test just those in its own
// scopes. An exact query is thus sent whole to the owners on its way, all at once, and their hits are merged.
import type { Party, Rotation } from '../../index.js';
import { type Dimensions, holdRotation, type VectorIn } from '../../math/input.js';
import type { Asker, QueryOptions } from '../../queries/criteria.js';
import type { Crossing } from '../../queries/hit.js';
import { Ask, type Query } from '../../queries/query.js';
import type { AnyHit } from '../../queries/report.js';
import type { ShapeTable } from '../../replication/shapes.js';
import type { EntityState } from '../../replication/state.js';
import type { AnyScope } from '../../scene/scope.js';
import type { Witnesses } from './excursions.js';

export type AnyPoint = VectorIn<Dimensions>;

/** The arguments of any of the eight queries that give its shape and its way. */
export interface Figure {
  readonly ask: Ask;
  readonly point: AnyPoint;
  readonly second: AnyPoint | null;
  readonly orientation: Rotation | number | null;
  readonly direction: AnyPoint | null;
  readonly radius: number;
  readonly maxDistance: number;
}

export interface Question extends Figure {
  readonly scope: string;
  readonly party: Party | null;
  readonly askerId: number;
  readonly options: Omit<QueryOptions, 'filter'>;
  /** How many hits are wanted. 0 asks for all, so that the asker's filter can choose. */
  readonly capacity: number;
  readonly witnesses?: Witnesses;
}

export interface Batch {
  readonly questions: Question[];
  /** The scopes that the owner is to answer for. */
  readonly scopes: string[];
  /** It must first have caught up with the asker: in time, in the layout and in the journal. */
  readonly tick: number;
  readonly revision: number;
  readonly position: number;
  /** Whether to send large shapes that are not from the level. */
  readonly withShapes: boolean;
}

/** A hit as it travels. */
export type Row = [
  scope: string,
  /** 0 for an aperture. */
  entity: number,
  collider: number,
  portal: string | null,
  /** `undefined` if there is no link. */
  party: Party | null | undefined,
  flags: number,
  triangle: number,
  portalCount: number,
  tick: number,
  distance: number,
  /** Its four vectors. */
  ...vectors: number[],
];

export interface Reply {
  /** Per question. */
  readonly rows: Row[][];
  /** The entities that were hit and their ancestors, parents first, with only the colliders that were hit. */
  readonly entities: [scope: string, state: EntityState, isDestroyed: boolean][];
  readonly shapes: ShapeTable;
}

export const isOverlap = (ask: Ask): boolean => ask >= Ask.OverlapSphere;
export const fillsBuffer = (ask: Ask): boolean => ask === Ask.RaycastAll || isOverlap(ask);

export function run(
  query: Query,
  { ask, point, second, orientation, direction, radius, maxDistance }: Figure,
  asker: Asker,
  scope: AnyScope,
  results: AnyHit | readonly AnyHit[],
  options: QueryOptions<Dimensions> | undefined,
  crossings?: readonly Crossing<Dimensions>[],
): number {
  query.radius = typeof radius === 'number' ? radius : NaN;
  query.maxDistance = typeof maxDistance === 'number' ? maxDistance : NaN;
  const turn = ask === Ask.SweepBox || ask === Ask.OverlapBox ? holdRotation(orientation as Rotation) : null;
  return query.answer(
    ask,
    asker,
    scope,
    point,
    second as AnyPoint,
    turn,
    direction as AnyPoint,
    results,
    options,
    crossings,
  );
}
