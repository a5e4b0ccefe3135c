// Puts together the hits that several workers found for one query.

import { createHit } from '../../index.js';
import type { Vec3 } from '../../math/vec3.js';
import { precedenceOf } from '../../queries/findings.js';
import type { AnyCrossing, AnyHit } from '../../queries/report.js';

const VECTORS = ['point', 'normal', 'pointInScope', 'normalInScope'] as const;

export function copyHit(from: AnyHit, to: AnyHit = createHit()): AnyHit {
  to.scope = from.scope;
  to.collider = from.collider;
  to.entity = from.entity;
  to.distance = from.distance;
  to.flags = from.flags;
  to.link = from.link;
  to.portal = from.portal;
  to.triangle = from.triangle;
  to.portalCount = from.portalCount;
  to.tick = from.tick;
  for (const name of VECTORS) (to[name] as Vec3).copy(from[name] as Vec3);
  return to;
}

export function copyCrossing(from: AnyCrossing, to: AnyCrossing): void {
  to.link = from.link;
  to.distance = from.distance;
  for (const name of ['entryPoint', 'exitPoint', 'exitDirection'] as const) (to[name] as Vec3).copy(from[name] as Vec3);
}

/** Fills in a hit's vectors from twelve numbers that start at `at`. */
export function readVectors(hit: AnyHit, numbers: readonly unknown[], at: number): void {
  for (const name of VECTORS) {
    const vector = hit[name] as Vec3;
    vector.x = numbers[at++] as number;
    vector.y = numbers[at++] as number;
    vector.z = numbers[at++] as number;
  }
}

function compare(a: AnyHit, b: AnyHit): number {
  return (
    a.distance - b.distance ||
    precedenceOf(a.portalCount, a.flags) - precedenceOf(b.portalCount, b.flags) ||
    (a.collider?.id ?? 0) - (b.collider?.id ?? 0)
  );
}

/** Each worker has its own copy of the layout, and so may differ on the distance to a face by this much (metres). */
const ROUNDING = 1e-6;

/** A cast's hits in order, up to the face or the truncation that ends it. Every worker meets the same faces. */
export function mergeCast(hits: AnyHit[], isPresent: boolean): AnyHit[] {
  const perLeg = withoutRepeats(hits.sort(compare), true);
  const once = isPresent ? inFirstScopes(perLeg) : perLeg;
  const end = once.findIndex(({ collider }) => collider === null);
  return end < 0 ? once : once.slice(0, end + 1);
}

/** An overlap's hits in order, with each collider and face once. */
export const mergeOverlap = (hits: AnyHit[]): AnyHit[] => withoutRepeats(hits.sort(compare), false);

/** Two workers may each have a life of one collider, or both see it as it is handed over. */
function withoutRepeats(hits: AnyHit[], isPerLeg: boolean): AnyHit[] {
  if (hits.length < 2) return hits;
  const seen = new Set<number | string>();
  const ends: AnyHit[] = [];
  return hits.filter((hit) => {
    if (hit.collider === null) return !ends.some((other) => isSameEnd(hit, other)) && ends.push(hit);
    const key = isPerLeg ? `${hit.collider.id} ${hit.portalCount}` : hit.collider.id;
    return !seen.has(key) && seen.add(key);
  });
}

/** Workers look at the present at different instants, between which a body may have changed scope. */
function inFirstScopes(hits: AnyHit[]): AnyHit[] {
  if (hits.length < 2) return hits;
  const scopes = new Map(hits.toReversed().map(({ collider, scope }) => [collider?.id, scope]));
  return hits.filter(({ collider, scope }) => collider === null || scopes.get(collider.id) === scope);
}

function isSameEnd(a: AnyHit, b: AnyHit): boolean {
  const [{ x, y, z }, other] = [a.pointInScope, b.pointInScope];
  const apart = Math.hypot(b.distance - a.distance, other.x - x, other.y - y, other.z - z);
  return b.flags === a.flags && b.portal === a.portal && b.scope === a.scope && apart <= ROUNDING;
}
