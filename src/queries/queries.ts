// The eight queries. Each is small enough for V8 to inline into its caller, and puts its numbers straight into fields,
// so that a distance or radius which the caller has just computed is never boxed.
import { type Dimensions, holdRotation, type RotationIn, type VectorIn } from '../math/input.js';
import type { Scene } from '../scene/scene.js';
import type { Scope } from '../scene/scope.js';
import type { Asker, QueryOptions } from './criteria.js';
import type { Crossing } from './hit.js';
import { Ask, Query } from './query.js';
import type { AnyHit } from './report.js';

type Point<D extends Dimensions> = NoInfer<VectorIn<D>>;
type Options<D extends Dimensions> = NoInfer<QueryOptions<D>>;
type AnyOptions = QueryOptions<Dimensions> | undefined;

/** The global `NaN`, in a branch that has never run, would make V8 box the other branch's number. */
const NOT_A_NUMBER = NaN;
/** How deep filters may nest queries. It stops a filter that calls itself before the stack does. */
const MAX_NESTING = 256;

/** Rays, sweeps and overlaps that go on through portals, now or at a past tick. None makes garbage. */
export class Queries {
  /** One per level of nesting. */
  private readonly levels: Query[];

  /** @internal */
  constructor(private readonly scene: Scene) {
    this.levels = [new Query(scene)];
  }

  private get query(): Query {
    const { levels } = this;
    const level = this.scene.filters;
    if (level === levels.length) {
      if (level > MAX_NESTING) throw new RangeError(`options.filter nests queries more than ${MAX_NESTING} deep`);
      levels.push(new Query(this.scene));
    }
    return levels[level];
  }

  /**
   * Finds the first thing along a ray.
   * @param crossings filled with the portals passed, hit or miss
   * @returns whether it hit, and so wrote `hit`
   * @example if (world.queries.raycast(player, player.scope, eye, aim, 100, hit)) damage(hit.entity);
   */
  raycast<D extends Dimensions>(
    asker: Asker,
    scope: Scope<D>,
    origin: Point<D>,
    direction: Point<D>,
    maxDistance: number,
    hit: AnyHit,
    options?: Options<D>,
    crossings?: readonly Crossing<Dimensions>[],
  ): boolean {
    const { query } = this;
    query.maxDistance = typeof maxDistance === 'number' ? maxDistance : NOT_A_NUMBER;
    return (
      query.answer(Ask.Raycast, asker, scope, origin, origin, null, direction, hit, options as AnyOptions, crossings) >
      0
    );
  }

  /**
   * Finds everything along a ray, nearest first, up to and including a face that stops it.
   * @returns how many of `hits` it wrote. A buffer that is too short gets the nearest.
   */
  raycastAll<D extends Dimensions>(
    asker: Asker,
    scope: Scope<D>,
    origin: Point<D>,
    direction: Point<D>,
    maxDistance: number,
    hits: readonly AnyHit[],
    options?: Options<D>,
  ): number {
    const { query } = this;
    query.maxDistance = typeof maxDistance === 'number' ? maxDistance : NOT_A_NUMBER;
    return query.answer(Ask.RaycastAll, asker, scope, origin, origin, null, direction, hits, options as AnyOptions);
  }

  /** Finds the first thing that a moving sphere, or circle in 2D, touches. */
  sweepSphere<D extends Dimensions>(
    asker: Asker,
    scope: Scope<D>,
    center: Point<D>,
    radius: number,
    direction: Point<D>,
    maxDistance: number,
    hit: AnyHit,
    options?: Options<D>,
  ): boolean {
    const { query } = this;
    query.radius = typeof radius === 'number' ? radius : NOT_A_NUMBER;
    query.maxDistance = typeof maxDistance === 'number' ? maxDistance : NOT_A_NUMBER;
    return query.answer(Ask.SweepSphere, asker, scope, center, center, null, direction, hit, options as AnyOptions) > 0;
  }

  /** Finds the first thing that a moving capsule touches. The points are the centres of its round ends. */
  sweepCapsule<D extends Dimensions>(
    asker: Asker,
    scope: Scope<D>,
    point1: Point<D>,
    point2: Point<D>,
    radius: number,
    direction: Point<D>,
    maxDistance: number,
    hit: AnyHit,
    options?: Options<D>,
  ): boolean {
    const { query } = this;
    query.radius = typeof radius === 'number' ? radius : NOT_A_NUMBER;
    query.maxDistance = typeof maxDistance === 'number' ? maxDistance : NOT_A_NUMBER;
    return (
      query.answer(Ask.SweepCapsule, asker, scope, point1, point2, null, direction, hit, options as AnyOptions) > 0
    );
  }

  /** Finds the first thing that a moving box, or rectangle in 2D, touches. */
  sweepBox<D extends Dimensions>(
    asker: Asker,
    scope: Scope<D>,
    center: Point<D>,
    halfExtents: Point<D>,
    orientation: NoInfer<RotationIn<D>>,
    direction: Point<D>,
    maxDistance: number,
    hit: AnyHit,
    options?: Options<D>,
  ): boolean {
    const { query } = this;
    query.maxDistance = typeof maxDistance === 'number' ? maxDistance : NOT_A_NUMBER;
    return (
      query.answer(
        Ask.SweepBox,
        asker,
        scope,
        center,
        halfExtents,
        holdRotation(orientation),
        direction,
        hit,
        options as AnyOptions,
      ) > 0
    );
  }

  /**
   * Finds what a sphere, or circle in 2D, touches, nearest first.
   * @returns how many of `hits` it wrote. A buffer that is too short gets the nearest.
   */
  overlapSphere<D extends Dimensions>(
    asker: Asker,
    scope: Scope<D>,
    center: Point<D>,
    radius: number,
    hits: readonly AnyHit[],
    options?: Options<D>,
  ): number {
    const { query } = this;
    query.radius = typeof radius === 'number' ? radius : NOT_A_NUMBER;
    return query.answer(Ask.OverlapSphere, asker, scope, center, center, null, center, hits, options as AnyOptions);
  }

  /** Like `overlapSphere`, for a capsule. The points are the centres of its round ends. */
  overlapCapsule<D extends Dimensions>(
    asker: Asker,
    scope: Scope<D>,
    point1: Point<D>,
    point2: Point<D>,
    radius: number,
    hits: readonly AnyHit[],
    options?: Options<D>,
  ): number {
    const { query } = this;
    query.radius = typeof radius === 'number' ? radius : NOT_A_NUMBER;
    return query.answer(Ask.OverlapCapsule, asker, scope, point1, point2, null, point1, hits, options as AnyOptions);
  }

  /** Like `overlapSphere`, for a box, or a rectangle in 2D. */
  overlapBox<D extends Dimensions>(
    asker: Asker,
    scope: Scope<D>,
    center: Point<D>,
    halfExtents: Point<D>,
    orientation: NoInfer<RotationIn<D>>,
    hits: readonly AnyHit[],
    options?: Options<D>,
  ): number {
    return this.query.answer(
      Ask.OverlapBox,
      asker,
      scope,
      center,
      halfExtents,
      holdRotation(orientation),
      center,
      hits,
      options as AnyOptions,
    );
  }
}
