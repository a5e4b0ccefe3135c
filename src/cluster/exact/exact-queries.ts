import type { Queries, Rotation } from '../../index.js';
import type { Dimensions, RotationIn, VectorIn } from '../../math/input.js';
import type { Asker, QueryOptions } from '../../queries/criteria.js';
import type { Crossing } from '../../queries/hit.js';
import { Ask } from '../../queries/query.js';
import type { AnyHit } from '../../queries/report.js';
import type { Scope } from '../../scene/scope.js';
import type { Exact } from './exact.js';
import type { AnyPoint, Figure } from './question.js';

type Point<D extends Dimensions> = NoInfer<VectorIn<D>>;
type Options<D extends Dimensions> = NoInfer<QueryOptions<D>>;

/**
 * The eight queries of `Queries`, answered as one world that held every scope would. The arguments are read at once,
 * but the hits are written when the promise settles, so give each waiting query its own.
 */
export class ExactQueries implements Record<keyof Queries, unknown> {
  /** @internal */
  constructor(private readonly exact: Exact) {}

  /** @example if (await worker.exact.raycast(player, player.scope, eye, aim, 100, hit, { tick })) … */
  raycast<D extends Dimensions>(
    asker: Asker,
    scope: Scope<D>,
    origin: Point<D>,
    direction: Point<D>,
    maxDistance: number,
    hit: AnyHit,
    options?: Options<D>,
    crossings?: readonly Crossing<Dimensions>[],
  ): Promise<boolean> {
    return this.exact.ask(
      figure(Ask.Raycast, origin, null, null, 0, direction, maxDistance),
      asker,
      scope,
      hit,
      options,
      crossings,
    );
  }

  /** Like `Queries.raycastAll`. */
  raycastAll<D extends Dimensions>(
    asker: Asker,
    scope: Scope<D>,
    origin: Point<D>,
    direction: Point<D>,
    maxDistance: number,
    hits: readonly AnyHit[],
    options?: Options<D>,
  ): Promise<number> {
    return this.exact.ask(
      figure(Ask.RaycastAll, origin, null, null, 0, direction, maxDistance),
      asker,
      scope,
      hits,
      options,
    );
  }

  /** Like `Queries.sweepSphere`. */
  sweepSphere<D extends Dimensions>(
    asker: Asker,
    scope: Scope<D>,
    center: Point<D>,
    radius: number,
    direction: Point<D>,
    maxDistance: number,
    hit: AnyHit,
    options?: Options<D>,
  ): Promise<boolean> {
    return this.exact.ask(
      figure(Ask.SweepSphere, center, null, null, radius, direction, maxDistance),
      asker,
      scope,
      hit,
      options,
    );
  }

  /** Like `Queries.sweepCapsule`. */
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
  ): Promise<boolean> {
    return this.exact.ask(
      figure(Ask.SweepCapsule, point1, point2, null, radius, direction, maxDistance),
      asker,
      scope,
      hit,
      options,
    );
  }

  /** Like `Queries.sweepBox`. */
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
  ): Promise<boolean> {
    return this.exact.ask(
      figure(Ask.SweepBox, center, halfExtents, orientation, 0, direction, maxDistance),
      asker,
      scope,
      hit,
      options,
    );
  }

  /** Like `Queries.overlapSphere`. */
  overlapSphere<D extends Dimensions>(
    asker: Asker,
    scope: Scope<D>,
    center: Point<D>,
    radius: number,
    hits: readonly AnyHit[],
    options?: Options<D>,
  ): Promise<number> {
    return this.exact.ask(figure(Ask.OverlapSphere, center, null, null, radius, null, 0), asker, scope, hits, options);
  }

  /** Like `Queries.overlapCapsule`. */
  overlapCapsule<D extends Dimensions>(
    asker: Asker,
    scope: Scope<D>,
    point1: Point<D>,
    point2: Point<D>,
    radius: number,
    hits: readonly AnyHit[],
    options?: Options<D>,
  ): Promise<number> {
    return this.exact.ask(
      figure(Ask.OverlapCapsule, point1, point2, null, radius, null, 0),
      asker,
      scope,
      hits,
      options,
    );
  }

  /** Like `Queries.overlapBox`. */
  overlapBox<D extends Dimensions>(
    asker: Asker,
    scope: Scope<D>,
    center: Point<D>,
    halfExtents: Point<D>,
    orientation: NoInfer<RotationIn<D>>,
    hits: readonly AnyHit[],
    options?: Options<D>,
  ): Promise<number> {
    return this.exact.ask(
      figure(Ask.OverlapBox, center, halfExtents, orientation, 0, null, 0),
      asker,
      scope,
      hits,
      options,
    );
  }
}

function figure(
  ask: Ask,
  point: AnyPoint,
  second: AnyPoint | null,
  orientation: Rotation | number | null,
  radius: number,
  direction: AnyPoint | null,
  maxDistance: number,
): Figure {
  return { ask, point, second, orientation, direction, radius, maxDistance };
}
