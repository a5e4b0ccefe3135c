// Finds the faces of a convex hull: start from a tetrahedron, then keep adding the point farthest outside a face.
// Which faces that point sees is decided exactly. Among nearly coplanar points, rounding would fold the surface inward.
import { Vec3, vec3 } from '../math/vec3.js';

/** Points within this share of the cloud's size of a plane lie on it. */
const COPLANAR = 1e-11;
/** A hull is thin if its thickness is under this share of its size. */
const THIN = 1e-3;

/** Exact sums are done on a grid with this many steps across the cloud, which is as fine as its doubles are. */
const GRID_STEPS = 2 ** 52;

type Exact = readonly [bigint, bigint, bigint];

interface HullFace {
  /** Indices of points, counter-clockwise seen from outside. */
  readonly corners: readonly [number, number, number];
  readonly normal: Vec3;
  readonly exactNormal: Exact;
  /** The points not yet in the hull that lie above this face. */
  readonly outside: number[];
  removed: boolean;
}

const dot = (a: Vec3, b: Vec3): number => a.x * b.x + a.y * b.y + a.z * b.z;
const exactCross = ([ax, ay, az]: Exact, [bx, by, bz]: Exact): Exact => [
  ay * bz - az * by,
  az * bx - ax * bz,
  ax * by - ay * bx,
];
const edgesOf = ({ corners: [a, b, c] }: HullFace): [number, number][] => [
  [a, b],
  [b, c],
  [c, a],
];

function best(indices: Iterable<number>, score: (index: number) => number): number {
  let winner = 0;
  let highest = -Infinity;
  for (const index of indices) {
    const value = score(index);
    if (value > highest) [winner, highest] = [index, value];
  }
  return winner;
}

/** The hull's triangles, or the two sides of one if the points lie in a plane, or none if they lie on a line. */
export function quickhull(points: readonly Vec3[]): HullFace[] {
  const offset = new Vec3();
  const faces: HullFace[] = [];
  const faceByEdge = new Map<number, HullFace>();
  const from = (origin: number, point: number): Vec3 => offset.difference(points[point], points[origin]);
  const length = (v: Vec3): number => Math.sqrt(dot(v, v));
  const height = (face: HullFace, point: number): number => dot(face.normal, from(face.corners[0], point));

  const a = best(points.keys(), (i) => length(from(0, i)));
  const b = best(points.keys(), (i) => length(from(a, i)));
  const size = length(from(a, b));
  const tolerance = COPLANAR * size;
  const line = new Vec3().copy(from(a, b)).normalize();
  const offLine = (i: number): number => length(offset.cross(line, from(a, i)));
  const c = best(points.keys(), offLine);
  const base = new Vec3().cross(line, from(a, c)).normalize();
  const d = best(points.keys(), (i) => Math.abs(dot(base, from(a, i))));
  const apex = dot(base, from(a, d));
  const isThin = Math.abs(apex) < THIN * size;
  if (offLine(c) <= 10 * tolerance) return [];

  const snap = (part: number): bigint => BigInt(Math.round((part / size) * GRID_STEPS));
  const grid = points.map((_, i): Exact => {
    const { x, y, z } = from(a, i);
    return [snap(x), snap(y), snap(z)];
  });

  function exactlyFrom(origin: number, point: number): Exact {
    const [x, y, z] = grid[origin];
    return [grid[point][0] - x, grid[point][1] - y, grid[point][2] - z];
  }

  function addFace(...corners: [number, number, number]): HullFace {
    const exactNormal = exactCross(exactlyFrom(corners[0], corners[1]), exactlyFrom(corners[0], corners[2]));
    const normal = vec3(Number(exactNormal[0]), Number(exactNormal[1]), Number(exactNormal[2])).normalize();
    const face = { corners, normal, exactNormal, outside: [], removed: false };
    for (const [start, end] of edgesOf(face)) faceByEdge.set(start * points.length + end, face);
    faces.push(face);
    return face;
  }

  function sees(eye: number, face: HullFace): boolean {
    const rough = height(face, eye);
    if (Math.abs(rough) > tolerance) return rough > 0;
    const [x, y, z] = exactlyFrom(face.corners[0], eye);
    return x * face.exactNormal[0] + y * face.exactNormal[1] + z * face.exactNormal[2] > 0n;
  }

  /** Past the knife edge of a thin hull, a point that is barely above a face can be far outside. */
  function shareOut(candidates: Iterable<number>, among: HullFace[]): void {
    for (const point of candidates)
      among.find((face) => (isThin ? sees(point, face) : height(face, point) > tolerance))?.outside.push(point);
  }

  if (Math.abs(apex) <= 10 * tolerance) return [addFace(a, b, c), addFace(a, c, b)];
  const [p, q] = apex > 0 ? [c, b] : [b, c];
  shareOut(points.keys(), [addFace(a, p, q), addFace(p, a, d), addFace(q, p, d), addFace(a, q, d)]);

  for (const face of faces) {
    if (face.removed || face.outside.length === 0) continue;
    const eye = best(face.outside, (i) => height(face, i));
    const visible = [face];
    const horizon: [number, number][] = [];
    face.removed = true;
    for (const seen of visible) {
      for (const [start, end] of edgesOf(seen)) {
        const neighbour = faceByEdge.get(end * points.length + start);
        if (neighbour === undefined || neighbour.removed) continue;
        if (!sees(eye, neighbour)) horizon.push([start, end]);
        else {
          neighbour.removed = true;
          visible.push(neighbour);
        }
      }
    }
    const orphans = visible.flatMap((seen) => seen.outside.splice(0)).filter((point) => point !== eye);
    shareOut(
      orphans,
      horizon.map(([start, end]) => addFace(start, end, eye)),
    );
  }
  return faces.filter((face) => !face.removed);
}
