// The oracle sees every collider as convex pieces. A piece is a core, which can give its point nearest to any point
// and its farthest point in any direction, grown by a radius.
import {
  along,
  clamp,
  cross,
  distance,
  dot,
  eachAxis,
  least,
  length,
  lerp,
  ORIGIN,
  range,
  reverseTurn,
  rotate,
  subtract,
  toInner,
  toOuter,
  unit,
  vec,
} from './math.js';

/** A point this close to a plane lies in it. */
const ON_PLANE = 1e-10;

function nearestOnSegment(a, b, point) {
  const edge = subtract(b, a);
  return lerp(a, b, clamp(dot(subtract(point, a), edge) / dot(edge, edge), 0, 1));
}

export const edgesOf = (corners) => corners.map((corner, index) => [corner, corners[(index + 1) % corners.length]]);
export const areaVector = ([a, b, c]) => cross(subtract(b, a), subtract(c, a));

/** For a flat convex polygon with some area. */
export function nearestOnPolygon(corners, point) {
  const normal = unit(areaVector(corners));
  const passed = edgesOf(corners).filter(([a, b]) => dot(areaVector([a, b, point]), normal) < 0);
  if (passed.length === 0) return along(point, normal, dot(subtract(corners[0], point), normal));
  const candidates = passed.map(([a, b]) => nearestOnSegment(a, b, point));
  return least(candidates, (candidate) => distance(candidate, point));
}

function polytope(corners, nearest) {
  const center = eachAxis((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length);
  const bound = Math.max(...corners.map((corner) => distance(corner, center)));
  const farthest = (direction) => least(corners, (corner) => -dot(corner, direction));
  return { center, bound, nearest, farthest };
}

/** Tries every three points: they make a face if no point lies in front of them. The hull must have volume. */
function hullPiece(points) {
  const faces = [];
  for (const [first, a] of points.entries()) {
    const later = points.slice(first + 1);
    for (const corners of later.flatMap((b) => later.map((c) => [a, b, c]))) {
      if (length(areaVector(corners)) < 1e-12) continue;
      const normal = unit(areaVector(corners));
      if (points.every((point) => dot(subtract(point, a), normal) < ON_PLANE)) faces.push({ corners, normal });
    }
  }
  return polytope(points, (point) => {
    const height = ({ corners, normal }) => dot(subtract(point, corners[0]), normal);
    if (faces.every((face) => height(face) <= ON_PLANE)) return point;
    const candidates = faces.filter((face) => height(face) > 0).map(({ corners }) => nearestOnPolygon(corners, point));
    return least(candidates, (candidate) => distance(candidate, point));
  });
}

/** Puts a piece that is described in its own space at a pose. */
function posed(frame, { center = ORIGIN, radius = 0, triangle = -1, bound, nearest, farthest }) {
  return {
    center: toOuter(frame, center),
    bound: bound + radius,
    radius,
    triangle,
    nearest: (point) => toOuter(frame, nearest(toInner(frame, point))),
    farthest: (direction) => toOuter(frame, farthest(rotate(reverseTurn(frame.rotation), direction))),
  };
}

export const roundedBox = (frame, half, radius) =>
  posed(frame, {
    radius,
    bound: length(half),
    nearest: (point) => eachAxis((axis) => clamp(point[axis], -half[axis], half[axis])),
    farthest: (direction) => eachAxis((axis) => Math.sign(direction[axis]) * half[axis]),
  });

function cylinderPiece(frame, { radius, halfHeight }) {
  const atRadius = ({ x, z }, wanted, y) => {
    const factor = wanted / (Math.hypot(x, z) || 1);
    return vec(x * factor, y, z * factor);
  };
  return posed(frame, {
    bound: Math.hypot(radius, halfHeight),
    nearest: (point) =>
      atRadius(point, Math.min(radius, Math.hypot(point.x, point.z)), clamp(point.y, -halfHeight, halfHeight)),
    farthest: (direction) => atRadius(direction, radius, Math.sign(direction.y) * halfHeight),
  });
}

export function convexPieces(shape, frame, scale = vec(1, 1, 1)) {
  if (shape.type === 'sphere') return [roundedBox(frame, ORIGIN, shape.radius)];
  if (shape.type === 'capsule') return [roundedBox(frame, vec(0, shape.halfHeight, 0), shape.radius)];
  if (shape.type === 'box') return [roundedBox(frame, shape.halfExtents, 0)];
  if (shape.type === 'cylinder') return [cylinderPiece(frame, shape)];
  const points = range(shape.positions.length / 3).map((index) => {
    const [x, y, z] = shape.positions.slice(3 * index, 3 * index + 3);
    return vec(x * scale.x, y * scale.y, z * scale.z);
  });
  if (shape.type === 'hull') return [posed(frame, hullPiece(points))];
  return range(shape.indices.length / 3).map((triangle) => {
    const corners = shape.indices.slice(3 * triangle, 3 * triangle + 3).map((index) => points[index]);
    return posed(frame, { ...polytope(corners, (point) => nearestOnPolygon(corners, point)), triangle });
  });
}

/** A radius about the collider's origin that holds all of it. */
export function outerRadius(shape, scale = vec(1, 1, 1)) {
  if (shape.halfExtents) return length(shape.halfExtents);
  if (!shape.positions) return shape.radius + (shape.halfHeight ?? 0);
  return length(scale) * Math.max(...shape.positions.map(Math.abs));
}
