import { createHit, createHits } from 'portalcast';
import { add, along, unit } from './math.js';
import { at, probeArguments, randomProbe } from './probes.js';

const CASTS = { ray: 'raycast', sphere: 'sweepSphere', capsule: 'sweepCapsule', box: 'sweepBox' };
const OVERLAPS = { sphere: 'overlapSphere', capsule: 'overlapCapsule', box: 'overlapBox' };

/** The probe kind of each of the eight queries. */
export const PROBE_KINDS = {
  raycastAll: 'ray',
  ...Object.fromEntries([CASTS, OVERLAPS].flatMap(Object.entries).map(([kind, name]) => [name, kind])),
};
export const QUERY_NAMES = Object.keys(PROBE_KINDS);
export const isOverlap = (name) => name.startsWith('overlap');

/** The queries of one scope, taking probes and returning fresh hits. Options may also hold `asker`, `hit`, `hits` or `capacity`. */
export function queriesIn(world, scope) {
  const collect = (
    name,
    probeAndPath,
    { asker = null, capacity = 64, hits = createHits(capacity), ...options } = {},
  ) => {
    const count = world.queries[name](asker, scope, ...probeAndPath, hits, options);
    return Array.from({ length: count }, (_, index) => hits[index]);
  };
  const cast = (probe, direction, maxDistance = 100, { asker = null, hit = createHit(), ...options } = {}) =>
    world.queries[CASTS[probe.kind]](
      asker,
      scope,
      ...probeArguments(probe, scope),
      direction,
      maxDistance,
      hit,
      options,
    )
      ? hit
      : null;
  const castAll = (ray, direction, maxDistance = 100, options = {}) =>
    collect('raycastAll', [ray.position, direction, maxDistance], options);
  const overlap = (probe, options) => collect(OVERLAPS[probe.kind], probeArguments(probe, scope), options);

  /** Runs a query that is described as data, and gives its hits as a list. */
  const ask = ({ name, probe, direction, maxDistance, options }, moreOptions) => {
    const allOptions = { ...options, ...moreOptions };
    if (isOverlap(name)) return overlap(probe, allOptions);
    if (name === 'raycastAll') return castAll(probe, direction, maxDistance, allOptions);
    const hit = cast(probe, direction, maxDistance, allOptions);
    return hit ? [hit] : [];
  };
  return { cast, castAll, overlap, ask };
}

/** A random query that lies at, or is cast toward, somewhere near `target`. */
export function randomQuery(random, name, target, spread = 1.5) {
  const aim = add(target, random.point(spread));
  const probe = randomProbe(random, PROBE_KINDS[name]);
  if (isOverlap(name)) return { name, probe: at(probe, aim), options: {} };
  const direction = random.point(3);
  const start = along(aim, unit(direction), -random.between(0, 8));
  return { name, probe: at(probe, start), direction, maxDistance: random.between(0, 16), options: {} };
}
