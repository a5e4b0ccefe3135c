import { Bounds } from '../math/bounds.js';
import { doubles } from '../math/list.js';
import { type Vec3, vec3 } from '../math/vec3.js';
import { quickhull } from './quickhull.js';

/** The layout of one plane in `Hull.planes`. A point is inside when its dot product with the normal is at most `Offset`. */
export const enum Plane {
  X,
  Y,
  Z,
  Offset,
  Size,
}

/** The layout of `Hull.numbers`. */
export const enum HullAt {
  X,
  Y,
  Z,
  HalfX,
  HalfY,
  HalfZ,
  /** Where each octant's corners start, and where the last one's end. An octant has a bit for each axis that it is negative on. */
  Octants,
  Corners = Octants + 9,
}

/** Normals that agree to this many parts belong to one flat side. */
const SAME_NORMAL = 1e11;

/** A corner is compared with at most this many others, which keeps the time for a vast hull in proportion. */
const MOST_RIVALS = 256;

/** The corners that may lie farthest along some direction in an octant: those that no other matches on all three axes. */
function outermost(corners: readonly Vec3[], octant: number): Vec3[] {
  const [x, y, z] = [1, 2, 4].map((bit) => (octant & bit ? -1 : 1));
  const kept: Vec3[] = [];
  const rivals: Vec3[] = [];
  for (const corner of corners.toSorted((a, b) => (b.x - a.x) * x + (b.y - a.y) * y + (b.z - a.z) * z)) {
    if (rivals.some((it) => it.x * x >= corner.x * x && it.y * y >= corner.y * y && it.z * z >= corner.z * z)) continue;
    if (kept.push(corner) <= MOST_RIVALS) rivals.push(corner);
  }
  return kept;
}

const flatten = (points: readonly Vec3[]): number[] => points.flatMap(({ x, y, z }) => [x, y, z]);

/** The corners and sides of a convex hull. */
export class Hull {
  /** x, y, z of each corner. */
  readonly vertices: readonly number[];
  /** The centre and half sizes of `bounds`, then for each octant x, y, z of its outermost corners. */
  readonly numbers: number[];
  /** A flat hull has only its front and back, and a line has none. */
  readonly planes: number[];
  readonly hasVolume: boolean;
  readonly bounds = new Bounds();

  constructor(positions: ArrayLike<number>) {
    const points = Array.from({ length: positions.length / 3 }, (_, i) =>
      vec3(positions[3 * i], positions[3 * i + 1], positions[3 * i + 2]),
    );
    const faces = quickhull(points);
    this.hasVolume = faces.length > 2;
    const corners = this.hasVolume ? [...new Set(faces.flatMap((face) => face.corners.map((i) => points[i])))] : points;
    this.vertices = flatten(corners);
    const { center, half } = this.bounds.aroundPoints(this.vertices);
    const octants = Array.from({ length: 8 }, (_, octant) => flatten(outermost(corners, octant)));
    const starts: number[] = [HullAt.Corners];
    for (const [octant, { length }] of octants.entries()) starts.push(starts[octant] + length);
    this.numbers = doubles([center.x, center.y, center.z, half.x, half.y, half.z, ...starts, ...octants.flat()]);

    const sides = new Map<string, number[]>();
    for (const {
      normal,
      corners: [first],
    } of faces) {
      const { x, y, z } = normal;
      const offset = x * points[first].x + y * points[first].y + z * points[first].z;
      sides.set([x, y, z].map((part) => Math.round(part * SAME_NORMAL)).join(), [x, y, z, offset]);
    }
    this.planes = doubles([...sides.values()].flat());
  }
}
