// Our shapes as Rapier's.
import type { ColliderDesc } from '@dimforge/rapier3d-compat';
import { Form } from '../geometry/form.js';
import type { Hull } from '../geometry/hull.js';
import type { Mesh } from '../geometry/mesh.js';
import { Kind } from '../geometry/shapes.js';
import type { Vec3 } from '../math/vec3.js';
import type { AnyCollider } from '../scene/collider.js';
import type { Rapier } from './options.js';

/** How thick (metres) a hull with no volume is made, since Rapier takes no such hull. */
const THINNEST = 1e-3;

const form = new Form();

function scaled(coordinates: ArrayLike<number>, { x, y, z }: Vec3): Float32Array {
  const scale = [x, y, z];
  return Float32Array.from(coordinates, (value, i) => value * scale[i % 3]);
}

/** Triangles, given as three corners each. */
export function describeTriangles(rapier: Rapier, corners: Float32Array): ColliderDesc | null {
  if (corners.length === 0) return null;
  const indices = new Uint32Array(corners.length / 3).map((_, i) => i);
  const { FIX_INTERNAL_EDGES_TWO_SIDED, DELETE_DEGENERATE_TRIANGLES } = rapier.TriMeshFlags;
  return rapier.ColliderDesc.trimesh(corners, indices, FIX_INTERNAL_EDGES_TWO_SIDED | DELETE_DEGENERATE_TRIANGLES);
}

/** The convex hull of some points, which may all be in one plane or line. */
export function describeHull(rapier: Rapier, points: Float32Array): ColliderDesc | null {
  const description = rapier.ColliderDesc.convexHull(points);
  // Rapier tells that it cannot build a hull only by giving no raw shape.
  const raw = description?.shape.intoRaw();
  raw?.free();
  if (raw) return description;
  const thickened = new Float32Array(4 * points.length);
  for (let copy = 0; copy < 4; copy++) {
    thickened.set(
      points.map((value, i) => (i % 3 === copy ? value + THINNEST : value)),
      copy * points.length,
    );
  }
  return rapier.ColliderDesc.convexHull(thickened);
}

/** A collider's shape with its scale, or `null` if there is nothing to it. */
export function describeShape(rapier: Rapier, collider: AnyCollider): ColliderDesc | null {
  const { kind, size, radius, model } = collider.readForm(form);
  const { ColliderDesc } = rapier;
  switch (kind) {
    case Kind.Sphere:
      return ColliderDesc.ball(radius);
    case Kind.Capsule:
      return ColliderDesc.capsule(size.y, radius);
    case Kind.Box:
      return ColliderDesc.cuboid(size.x, size.y, size.z);
    case Kind.Cylinder:
      return ColliderDesc.cylinder(size.y, size.x);
    case Kind.Hull:
      return describeHull(rapier, scaled((model as Hull).vertices, size));
    default:
      return describeTriangles(rapier, scaled((model as Mesh).vertices, size));
  }
}
