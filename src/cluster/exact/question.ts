// Every worker has the whole layout, so each can follow a query through all its legs and test just those in its own
// scopes. An exact query is thus sent whole to the owners on its way, all at once, and their hits are merged.
import type { Party, Rotation } from '../../index.js';
import { type Dimensions, holdRotation, type VectorIn } from '../../math/input.js';
import type { Asker, QueryOptions } from '../../queries/criteria.js';
import { Ask, type Query } from '../../queries/query.js';
import type { AnyCrossing, AnyHit } from '../../queries/report.js';
import type { Search } from '../../queries/search.js';
import type { ShapeTable } from '../../replication/shapes.js';
import type { EntityState } from '../../replication/state.js';
import type { AnyScope } from '../../scene/scope.js';
import type { Witnesses } from './excursions.js';
import { type Way, wayOf } from './way.js';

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
  /** How far into the journal the asker had acted when it looked. */
  readonly position: number;
  readonly way: Way;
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

/** In place of a place among a reply's `entities`. */
export const NOBODY = -1;

/** A hit as it travels. */
export type Row = [
  scope: string,
  /** Its place among `entities`. */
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
  /** Per question. `null` if the asker's layout or journal is too far from the owner's for their hits to be merged. */
  readonly rows: (Row[] | null)[];
  /** The entities that were hit and their ancestors, parents first, with only the colliders that were hit. */
  readonly entities: [
    scope: string,
    state: EntityState,
    parent: number,
    isDestroyed: boolean,
    destroyedColliders: number[],
  ][];
  readonly shapes: ShapeTable;
}

export const isOverlap = (ask: Ask): boolean => ask >= Ask.OverlapSphere;
export const fillsBuffer = (ask: Ask): boolean => ask === Ask.RaycastAll || isOverlap(ask);

/** What is not an object is left for the query to refuse. */
function copyPoint<Given extends AnyPoint | null>(point: Given): Given {
  return point && typeof point === 'object' ? ({ x: point.x, y: point.y, z: point.z } as Given) : point;
}

export function copyFigure({ ask, point, second, orientation: turn, direction, radius, maxDistance }: Figure): Figure {
  return {
    ask,
    point: copyPoint(point),
    second: copyPoint(second),
    orientation: turn && typeof turn === 'object' ? { x: turn.x, y: turn.y, z: turn.z, w: turn.w } : turn,
    direction: copyPoint(direction),
    radius,
    maxDistance,
  };
}

/** The time that a query which has just run looked at, unless that was the present. */
export function pastTimeOf({ criteria: { far }, scene: { clock } }: Search): number | undefined {
  return far === clock.present ? undefined : Math.min(far.time, clock.tick);
}

/** Puts a query that has just run, and so been checked, into a form that can travel. */
export function writeQuestion(
  { ask, point, second, orientation, direction, radius, maxDistance }: Figure,
  scope: AnyScope,
  search: Search,
  capacity: number,
  position: number,
  witnesses: Witnesses,
  isStrict: boolean,
): Question {
  const { party, askerId, layers, triggers, ignoreInside, maxPortals, near, far, filter } = search.criteria;
  const tick = pastTimeOf(search);
  const startedInside = ignoreInside ? 'ignore' : 'hit';
  return {
    ask,
    point,
    second,
    orientation,
    direction,
    radius,
    maxDistance,
    scope: scope.id,
    party,
    askerId,
    options: { layers, triggers, startedInside, maxPortals, tick, rewindNear: near === far },
    capacity: filter === null ? capacity : 0,
    position,
    way: wayOf(search, isOverlap(ask), isStrict),
    witnesses: witnesses.size > 0 ? witnesses : undefined,
  };
}

export function run(
  query: Query,
  { ask, point, second, orientation, direction, radius, maxDistance }: Figure,
  asker: Asker,
  scope: AnyScope,
  results: AnyHit | readonly AnyHit[],
  options: QueryOptions<Dimensions> | undefined,
  crossings?: readonly AnyCrossing[],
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
