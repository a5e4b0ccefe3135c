import { Vector3 } from 'three';
import {
  type Crossing,
  type Dimensions,
  type Hit,
  HitFlags,
  type Scope,
  type Vector,
  type VectorIn,
} from '../../index.js';
import { toVector3 } from '../poses.js';

/** The stretch of a cast that lies in one scope. */
export interface CastLeg {
  /** The scope's id. */
  readonly scope: string;
  readonly from: Vector;
  readonly to: Vector;
}

/** A finished cast as plain data, which a server can send to a client. */
export interface CastRecord {
  readonly legs: readonly CastLeg[];
  /** Bits of `HitFlags`. */
  readonly flags: number;
  /** In the scope of the last leg, or `null` for a miss. */
  readonly contact: { readonly point: Vector; readonly normal: Vector } | null;
}

/** The arguments and results of a cast. */
export interface CastToRecord<D extends Dimensions = 3> {
  readonly scope: Scope<D>;
  readonly origin: VectorIn<D>;
  readonly direction: VectorIn<D>;
  readonly maxDistance: number;
  /** What the query returned. */
  readonly found: boolean;
  readonly hit: Hit<D>;
  /** Needed if it passed a portal. For a sweep, fill it with a ray along its centre that has `layers: 0`. */
  readonly crossings?: readonly Crossing<D>[];
}

/** How far a miss with no limit is drawn. */
const ENDLESS = 1e4;

const plain = ({ x, y, z }: Vector): Vector => ({ x, y, z });

/** The names of the `HitFlags` that are set. */
export function flagNames(flags: number): (keyof typeof HitFlags)[] {
  return (Object.keys(HitFlags) as (keyof typeof HitFlags)[]).filter((name) => flags & HitFlags[name]);
}

/**
 * Splits a finished cast into its legs.
 * @example
 * const found = world.queries.raycast(null, scope, origin, direction, maxDistance, hit, undefined, crossings);
 * debug.addCast(recordCast({ scope, origin, direction, maxDistance, found, hit, crossings }));
 */
export function recordCast<D extends Dimensions>(cast: CastToRecord<D>): CastRecord {
  const { found, hit, crossings = [] } = cast;
  if (crossings.length < hit.portalCount) {
    throw new RangeError(`crossings must hold the ${hit.portalCount} portals passed, but holds ${crossings.length}`);
  }
  let { scope } = cast;
  const from = toVector3(new Vector3(), cast.origin);
  const direction = toVector3(new Vector3(), cast.direction);
  if (scope.dimensions === 2) from.z = direction.z = 0;
  let travelled = 0;
  const legs: CastLeg[] = [];
  for (const { link, distance, entryPoint, exitPoint, exitDirection } of crossings.slice(0, hit.portalCount)) {
    legs.push({ scope: scope.id, from: plain(from), to: plain(entryPoint) });
    if (link) scope = scope === link.portal.near.scope ? link.far.scope : link.portal.near.scope;
    from.copy(exitPoint);
    direction.copy(exitDirection);
    travelled = distance;
  }
  const left = (found ? hit.distance : cast.maxDistance) - travelled;
  const to = direction.setLength(left === Infinity ? ENDLESS : left).add(from);
  legs.push({ scope: scope.id, from: plain(from), to: plain(to) });
  const contact = found ? { point: plain(hit.pointInScope), normal: plain(hit.normalInScope) } : null;
  return { legs, flags: found ? hit.flags : 0, contact };
}
