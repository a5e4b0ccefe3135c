// A probe is the shape that a query asks with. All four kinds are a rounded box, so one test can run with each.
import { add, dot, eachAxis, NO_TURN, ORIGIN, reverseTurn, rotate, rotationIn, subtract, vec } from './math.js';

const probe = (kind, halfExtents, radius) => ({ kind, position: ORIGIN, rotation: NO_TURN, halfExtents, radius });

export const RAY = probe('ray', ORIGIN, 0);
export const sphereProbe = (radius) => probe('sphere', ORIGIN, radius);
export const capsuleProbe = (radius, halfHeight) => probe('capsule', vec(0, halfHeight, 0), radius);
export const boxProbe = (x, y = x, z = x) => probe('box', vec(x, y, z), 0);

/** Each reaches 0.5 along x and z. */
export const BALL = sphereProbe(0.5);
export const VOLUMES = [BALL, capsuleProbe(0.5, 0.25), boxProbe(0.5)];
export const PROBES = [RAY, ...VOLUMES];

export const at = (shape, position, rotation = shape.rotation) => ({
  kind: shape.kind,
  position,
  rotation,
  halfExtents: shape.halfExtents,
  radius: shape.radius,
});
export const rayFrom = (x, y, z) => at(RAY, vec(x, y, z));

/** How far a probe reaches from its centre in a unit direction. */
export function reach(shape, direction) {
  const local = rotate(reverseTurn(shape.rotation), direction);
  const outward = vec(Math.abs(local.x), Math.abs(local.y), Math.abs(local.z));
  return dot(outward, shape.halfExtents) + shape.radius;
}

/** The probe with a layer of the given thickness taken off, as far as it has any. */
export function shrunk(shape, thickness) {
  const thinner = at(shape, shape.position);
  if (shape.kind !== 'box') thinner.radius = Math.max(0, shape.radius - thickness);
  else thinner.halfExtents = eachAxis((axis) => Math.max(0, shape.halfExtents[axis] - thickness));
  return thinner;
}

/** The arguments that describe a probe to a query, between the scope and the direction or the buffer. */
export function probeArguments({ kind, position, rotation, halfExtents, radius }, scope = { dimensions: 3 }) {
  if (kind === 'ray') return [position];
  if (kind === 'sphere') return [position, radius];
  if (kind === 'box') return [position, halfExtents, rotationIn(scope, rotation)];
  const half = rotate(rotation, halfExtents);
  return [subtract(position, half), add(position, half), radius];
}

export function randomProbe(random, kind) {
  const size = () => (random.chance(0.04) ? 0 : random.between(0.05, 0.8));
  const makers = {
    ray: () => RAY,
    sphere: () => sphereProbe(size()),
    capsule: () => capsuleProbe(size(), size()),
    box: () => boxProbe(size(), size(), size()),
  };
  return at(makers[kind](), ORIGIN, random.rotation());
}
