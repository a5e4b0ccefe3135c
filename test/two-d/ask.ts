import { createHit, createHits } from 'portalcast';
import { add, subtract } from '../support/math.js';
import { heading, xy } from './plane.js';

export const POINT = { type: 'point' };
const CASTS = { point: 'raycast', circle: 'sweepSphere', capsule: 'sweepCapsule', rectangle: 'sweepBox' };

function probeArguments({ type, radius, halfWidth, halfHeight }, { position, rotation = 0 }) {
  const center = { ...position, z: 0 };
  if (type === 'point') return [position];
  if (type === 'circle') return [position, radius];
  if (type === 'rectangle') return [position, xy(halfWidth, halfHeight), rotation];
  const half = heading(rotation + Math.PI / 2, halfHeight);
  return [subtract(center, half), add(center, half), radius];
}

export function cast(scope, shape, pose, direction, maxDistance, options) {
  const hit = createHit();
  const probe = probeArguments(shape, pose);
  return scope.world.queries[CASTS[shape.type]](null, scope, ...probe, direction, maxDistance, hit, options)
    ? hit
    : null;
}

function collect(scope, name, ...rest) {
  const hits = createHits(16);
  return hits.slice(0, scope.world.queries[name](null, scope, ...rest, hits));
}

export const castAll = (scope, origin, direction, maxDistance) =>
  collect(scope, 'raycastAll', origin, direction, maxDistance);
export const overlap = (scope, shape, pose) =>
  collect(scope, CASTS[shape.type].replace('sweep', 'overlap'), ...probeArguments(shape, pose));
