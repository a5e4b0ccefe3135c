import type { ReadonlyMat3 } from 'gl-matrix';
import type { HullShape, Shape, Vector } from '../../index.js';
import type { Budget } from '../limits.js';
import type { Place } from '../place.js';
import { ROUNDING, scaleOf } from '../transform.js';
import { type GltfShape, hullOf } from './hulls.js';
import type { MeshShape } from './read-mesh.js';

/** Copies of a shape by the shear that is baked into them. */
const bakedCopies = new WeakMap<Shape, Map<string, Shape>>();

/**
 * Gives a shape its node's scale and shear in the cheapest way that is exact: by resizing it, by a collider's `scale`,
 * or last by a copy with moved vertices. A round shape that is no longer round becomes a hull.
 */
export function stretchShape(
  shape: GltfShape,
  stretch: ReadonlyMat3,
  budget: Budget,
  place: Place,
): { shape: Shape; scale?: Vector } {
  const scale = scaleOf(stretch);
  if (scale && scale.x === 1 && scale.y === 1 && scale.z === 1) return { shape };
  const resized = scale && resize(shape, Math.abs(scale.x), Math.abs(scale.y), Math.abs(scale.z));
  if (resized) return { shape: resized };
  const scalable = shape.type === 'mesh' ? shape : hullOf(shape);
  if (scale) return { shape: scalable, scale };

  const copies = bakedCopies.get(scalable) ?? new Map<string, Shape>();
  const key = Array.from(stretch, Math.fround).join();
  const baked = copies.get(key) ?? bake(scalable, stretch, budget, place);
  bakedCopies.set(scalable, copies.set(key, baked));
  return { shape: baked };
}

function resize(shape: GltfShape, x: number, y: number, z: number): Shape | undefined {
  const matchesX = (factor: number) => Math.abs(factor - x) <= ROUNDING * x;
  if (shape.type === 'box') {
    const { halfExtents } = shape;
    return { type: 'box', halfExtents: { x: halfExtents.x * x, y: halfExtents.y * y, z: halfExtents.z * z } };
  }
  if (!('radius' in shape) || !matchesX(z) || (shape.type !== 'cylinder' && !matchesX(y))) return undefined;
  const radius = shape.radius * x;
  return shape.type === 'sphere' ? { ...shape, radius } : { ...shape, radius, halfHeight: shape.halfHeight * y };
}

function bake(shape: MeshShape | HullShape, stretch: ReadonlyMat3, budget: Budget, place: Place): Shape {
  const source = shape.positions;
  budget.spend('vertices', source.length / 3, place);
  if (shape.type === 'mesh') budget.spend('triangles', shape.indices.length / 3, place);
  const [xx, xy, xz, yx, yy, yz, zx, zy, zz] = stretch;
  const positions = new Float64Array(source.length);
  // Written out, since a library call for each vertex would be most of the load time.
  for (let at = 0; at < source.length; at += 3) {
    const x = source[at];
    const y = source[at + 1];
    const z = source[at + 2];
    positions[at] = xx * x + yx * y + zx * z;
    positions[at + 1] = xy * x + yy * y + zy * z;
    positions[at + 2] = xz * x + yz * y + zz * z;
  }
  return { ...shape, positions };
}
