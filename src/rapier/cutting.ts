// Cuts polygons and convex solids by planes along the axes. It runs when a doorway is set up, not on every step.
import { quickhull } from '../geometry/quickhull.js';
import { type Vec3, vec3 } from '../math/vec3.js';
import { WALL_TOLERANCE } from '../portals/face.js';

/** Keeps the points whose coordinate on `axis`, times `sign`, is at least `offset`. */
export interface Cut {
  readonly axis: 'x' | 'y' | 'z';
  readonly sign: number;
  readonly offset: number;
}

const heightOver = ({ axis, sign, offset }: Cut, point: Vec3): number => sign * point[axis] - offset;

export const opposite = ({ axis, sign, offset }: Cut): Cut => ({ axis, sign: -sign, offset: -offset });

/** Whether more than a sliver would be kept. */
export const reachesPast = (points: readonly Vec3[], cut: Cut): boolean =>
  points.some((point) => heightOver(cut, point) > WALL_TOLERANCE);

/** What one edge adds to the kept points: its start, and where it passes the plane. */
function cutEdge(from: Vec3, to: Vec3, cut: Cut): Vec3[] {
  const start = heightOver(cut, from);
  const end = heightOver(cut, to);
  const kept = start >= 0 ? [from] : [];
  if (start * end >= 0) return kept;
  const share = start / (start - end);
  return [
    ...kept,
    vec3(from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share, from.z + (to.z - from.z) * share),
  ];
}

export function cutPolygon(corners: readonly Vec3[], cut: Cut): Vec3[] {
  return corners.flatMap((corner, i) => cutEdge(corner, corners[(i + 1) % corners.length], cut));
}

/** Points whose hull is what is kept of the hull of `points`. None if that is only a sliver. */
export function cutConvex(points: readonly Vec3[], cut: Cut): readonly Vec3[] {
  if (!reachesPast(points, cut)) return [];
  if (points.every((point) => heightOver(cut, point) >= 0)) return points;
  const sides = quickhull(points).map(({ corners }) => corners.map((index) => points[index]));
  // A flat hull has no sides around it, but its edges are among the lines between its points.
  const polygons = sides.length > 2 ? sides : points.flatMap((from) => points.map((to) => [from, to]));
  const kept = polygons.flatMap((polygon) => cutPolygon(polygon, cut));
  return [...new Map(kept.map((point) => [flatten([point]).join(), point])).values()];
}

export function flatten(points: readonly Vec3[]): Float32Array {
  return new Float32Array(points.flatMap(({ x, y, z }) => [x, y, z]));
}

/** The corners of the triangles that fill a convex polygon. */
export function triangulate(corners: readonly Vec3[]): Vec3[] {
  return corners.slice(2).flatMap((corner, i) => [corners[0], corners[i + 1], corner]);
}
