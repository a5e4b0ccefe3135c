// A collider as points and triangles that can be cut.

import { Run } from '../geometry/bundles.js';
import type { Form } from '../geometry/form.js';
import type { Hull } from '../geometry/hull.js';
import { Corner, type Mesh } from '../geometry/mesh.js';
import { Kind } from '../geometry/shapes.js';
import { Bounds } from '../math/bounds.js';
import { IDENTITY, Pose } from '../math/pose.js';
import { type Vec3, vec3 } from '../math/vec3.js';
import { Leaf } from '../spatial/nodes.js';
import { Seek, Walk } from '../spatial/walk.js';

/** A round shape is cut as a hull with this many sides around, which lies within 2% of its radius. */
const SIDES = 16;

const walk = new Walk();

function ring(radius: number, y: number): Vec3[] {
  return Array.from({ length: SIDES }, (_, i) => {
    const angle = (2 * Math.PI * i) / SIDES;
    return vec3(radius * Math.cos(angle), y, radius * Math.sin(angle));
  });
}

function scaledPoints(coordinates: ArrayLike<number>, start: number, count: number, scale: Vec3): Vec3[] {
  return Array.from({ length: count }, (_, i) => {
    const at = start + 3 * i;
    return vec3(coordinates[at] * scale.x, coordinates[at + 1] * scale.y, coordinates[at + 2] * scale.z);
  });
}

function place(points: Vec3[], { position, rotation }: Pose): Vec3[] {
  return points.map((point) => point.rotated(point, rotation).sum(point, position));
}

function localCorners({ kind, size, radius, model }: Form): Vec3[] {
  if (kind === Kind.Hull) {
    const { vertices } = model as Hull;
    return scaledPoints(vertices, 0, vertices.length / 3, size);
  }
  const signs = [-1, 1];
  return signs.flatMap((up) => {
    if (kind === Kind.Cylinder) return ring(size.x, up * size.y);
    if (kind === Kind.Box) return signs.flatMap((x) => signs.map((z) => vec3(x * size.x, up * size.y, z * size.z)));
    const latitudes = Array.from({ length: SIDES / 4 }, (_, i) => (2 * Math.PI * i) / SIDES);
    const dome = latitudes.flatMap((angle) => ring(radius * Math.cos(angle), up * (size.y + radius * Math.sin(angle))));
    return [...dome, vec3(0, up * (size.y + radius), 0)];
  });
}

/** The corners of a convex form at a pose. */
export function cornersOf(form: Form, pose: Pose): Vec3[] {
  return place(localCorners(form), pose);
}

/** The triangles of a mesh at a pose that may touch a region. */
export function trianglesNear({ size, model }: Form, pose: Pose, region: Bounds): Vec3[][] {
  const { nodes, corners } = model as Mesh;
  const { center, half } = new Bounds().around(region, new Pose().relative(pose, IDENTITY));
  for (const axis of ['x', 'y', 'z'] as const) {
    walk.center[axis] = center[axis] / size[axis];
    walk.half[axis] = half[axis] / Math.abs(size[axis]);
  }
  const triangles: Vec3[][] = [];
  walk.start(nodes, Seek.Touching);
  for (let run = walk.next(); run !== Leaf.None; run = walk.next()) {
    for (let i = run >> Run.CountBits, last = i + (run & Run.CountMask); i <= last; i++) {
      triangles.push(place(scaledPoints(corners, i * Corner.Size, 3, size), pose));
    }
  }
  return triangles;
}
