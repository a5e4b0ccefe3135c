// Writes a finished search into the caller's records.
import { invalid } from '../math/checks.js';
import type { Dimensions } from '../math/input.js';
import type { Vec3 } from '../math/vec3.js';
import type { AnyCollider } from '../scene/collider.js';
import type { Finding } from './findings.js';
import { Crossing, Flag, Hit } from './hit.js';
import type { Leg } from './leg.js';
import type { Search } from './search.js';

/** A hit of either dimension. */
export type AnyHit = Hit<Dimensions>;
/** A crossing of either dimension. */
export type AnyCrossing = Crossing<Dimensions>;

export function requireHit(hit: AnyHit, name: string): AnyHit {
  if (hit instanceof Hit) return hit;
  throw invalid(name, name === 'hit' ? 'made by createHit()' : 'made by createHits()', hit);
}

export function requireHits(hits: readonly AnyHit[]): readonly AnyHit[] {
  if (!Array.isArray(hits)) throw invalid('hits', 'an array made by createHits()', hits);
  if (hits.length > 0) requireHit(hits[0], 'hits');
  return hits;
}

export function requireCrossings(crossings: readonly AnyCrossing[]): void {
  if (Array.isArray(crossings) && (crossings.length === 0 || crossings[0] instanceof Crossing)) return;
  throw invalid('crossings', 'an array made by createCrossings()', crossings);
}

/** Writes what a hit and a miss have in common. */
function reportLeg({ scene: { clock } }: Search, leg: Leg, hit: AnyHit): void {
  hit.portalCount = leg.depth;
  hit.tick = Math.min(leg.layout.time, clock.tick);
  if (hit.scope !== leg.scope) hit.scope = leg.scope;
  if (leg.link === null) hit.link = hit.portal = null;
  else {
    hit.link = leg.link;
    hit.portal = leg.link.portal;
  }
}

export function reportMiss(search: Search, leg: Leg, hit: AnyHit): void {
  reportLeg(search, leg, hit);
  hit.collider = hit.entity = null;
  hit.flags = 0;
}

export function reportHit(search: Search, { contact, leg, record, face, flags }: Finding, hit: AnyHit): void {
  const { point, normal } = contact;
  reportLeg(search, leg, hit);
  const { owners, entities } = leg.scope.index;
  const isSolid = face === null && flags !== Flag.Truncated;
  hit.collider = isSolid ? (owners[record] as AnyCollider) : null;
  hit.entity = isSolid ? entities[record] : null;
  hit.distance = Math.min(contact.distance, search.maxDistance) + 0;
  hit.triangle = contact.triangle;
  hit.flags =
    flags | (leg.depth > 0 ? Flag.ThroughPortal : 0) | (leg.moment === search.scene.clock.present ? 0 : Flag.Rewound);
  if (flags === Flag.Truncated) search.scene.truncations++;
  if (face !== null) {
    hit.portal = face.portal;
    hit.link = face.portal.linkAt(search.criteria.party, leg.layout.tick);
  }
  if (leg.scope.dimensions === 2) point.z = normal.z = 0;
  (hit.pointInScope as Vec3).publish(point);
  (hit.normalInScope as Vec3).publish(normal);
  for (let passed = leg; passed.previous !== null; passed = passed.previous) {
    passed.passage.carryBack(point, point);
    normal.unrotated(normal, passed.passage.turn);
  }
  (hit.point as Vec3).publish(point);
  (hit.normal as Vec3).publish(normal);
}

/** Writes the findings, nearest first, and returns how many. With `once`, a collider or face comes only the first time. */
export function reportHits(search: Search, hits: readonly AnyHit[], once: boolean): number {
  const { findings } = search;
  const stamp = once ? search.scene.nextStamp() : 0;
  let count = 0;
  let hasDestroyed = false;
  findings.sort();
  for (let i = 0; i < findings.count && count < hits.length; i++) {
    const finding = findings.at(i);
    if (once) {
      const { subject } = finding;
      if (subject.reportedIn === stamp) continue;
      subject.reportedIn = stamp;
      // An entity that left this process and came back has a destroyed life, with the same ids.
      hasDestroyed ||= 'entity' in subject && subject.entity.gone;
      if (hasDestroyed && 'entity' in subject && isListed(subject, hits, count)) continue;
    }
    reportHit(search, finding, requireHit(hits[count++], 'hits'));
  }
  return count;
}

function isListed({ id }: AnyCollider, hits: readonly AnyHit[], count: number): boolean {
  for (let i = 0; i < count; i++) if (hits[i].collider?.id === id) return true;
  return false;
}

/** Writes a record for each portal that a ray passed on its way to `last`. */
export function reportCrossings(last: Leg, crossings: readonly AnyCrossing[]): void {
  for (let leg = last; leg.previous !== null; leg = leg.previous) {
    if (leg.depth > crossings.length) continue;
    const crossing = crossings[leg.depth - 1];
    const { center, direction, travelled } = leg.probe;
    const entryPoint = crossing.entryPoint as Vec3;
    crossing.link = leg.link;
    crossing.distance = travelled;
    entryPoint.publish(leg.passage.carryBack(entryPoint, center));
    (crossing.exitPoint as Vec3).publish(center);
    (crossing.exitDirection as Vec3).publish(direction);
  }
}
