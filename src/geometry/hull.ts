import { Bounds } from '../math/bounds.js';
import { doubles } from '../math/list.js';
import { vec3 } from '../math/vec3.js';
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
  Corners,
}

/** Normals that agree to this many parts belong to one flat side. */
const SAME_NORMAL = 1e11;

/** The corners and sides of a convex hull. */
export class Hull {
  /** The centre and half sizes of `bounds`, then x, y, z of each corner. */
  readonly numbers: number[];
  /** None for a hull with no volume. */
  readonly planes: number[];
  readonly bounds = new Bounds();

  constructor(positions: ArrayLike<number>) {
    const points = Array.from({ length: positions.length / 3 }, (_, i) =>
      vec3(positions[3 * i], positions[3 * i + 1], positions[3 * i + 2]),
    );
    const faces = quickhull(points);
    const corners = faces.length > 0 ? new Set(faces.flatMap((face) => face.corners.map((i) => points[i]))) : points;
    const vertices = [...corners].flatMap(({ x, y, z }) => [x, y, z]);
    const { center, half } = this.bounds.aroundPoints(vertices);
    this.numbers = doubles([center.x, center.y, center.z, half.x, half.y, half.z, ...vertices]);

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

  /** x, y, z of each corner, in a new array. */
  get vertices(): number[] {
    return this.numbers.slice(HullAt.Corners);
  }
}
