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

export function nearestOnSegment(a, b, point) {
  const edge = subtract(b, a);
  return lerp(a, b, clamp(dot(subtract(point, a), edge) / (dot(edge, edge) || 1), 0, 1));
}

export const edgesOf = (corners) => corners.map((corner, index) => [corner, corners[(index + 1) % corners.length]]);
export const areaVector = ([a, b, c]) => cross(subtract(b, a), subtract(c, a));

export const hasArea = ([a, b, c]) => length(areaVector([a, b, c])) > 1e-14 * distance(a, b) * distance(a, c);

/** For a flat convex polygon with some area. */
export function nearestOnPolygon(corners, point) {
  const normal = unit(areaVector(corners));
  const edges = edgesOf(corners);
  const isOver = edges.every(([a, b]) => dot(cross(subtract(b, a), subtract(point, a)), normal) > 0);
  if (isOver) return along(point, normal, dot(subtract(corners[0], point), normal));
  const candidates = edges.map(([a, b]) => nearestOnSegment(a, b, point));
  return least(candidates, (candidate) => distance(candidate, point));
}

function polytope(corners, nearest) {
  const center = eachAxis((axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length);
  const bound = Math.max(...corners.map((corner) => distance(corner, center)));
  const farthest = (direction) => least(corners, (corner) => -dot(corner, direction));
  return { center, bound, nearest, farthest };
}

/** Tries every three points: they make a face if no point lies in front of them. */
function hullPiece(points) {
  const faces = [];
  for (const [first, a] of points.entries()) {
    const later = points.slice(first + 1);
    for (const corners of later.flatMap((b) => later.map((c) => [a, b, c])).filter(hasArea)) {
      const normal = unit(areaVector(corners));
      const heights = points.map((point) => dot(subtract(point, a), normal));
      if (Math.max(...heights) < ON_PLANE) faces.push({ corners, normal, depth: -Math.min(...heights) });
    }
  }
  const isSolid = faces.some(({ depth }) => depth > ON_PLANE);
  const edges = isSolid ? [] : points.flatMap((a, index) => points.slice(index).map((b) => [a, b]));
  return polytope(points, (point) => {
    const height = ({ corners, normal }) => dot(subtract(point, corners[0]), normal);
    if (isSolid && faces.every((face) => height(face) <= 0)) return point;
    const candidates = faces
      .filter((face) => height(face) >= -ON_PLANE)
      .map(({ corners }) => nearestOnPolygon(corners, point));
    for (const [a, b] of edges) candidates.push(nearestOnSegment(a, b, point));
    return least(candidates, (candidate) => distance(candidate, point));
  });
}

function trianglePiece(corners, triangle) {
  if (!hasArea(corners)) return [];
  return { ...polytope(corners, (point) => nearestOnPolygon(corners, point)), triangle };
}

/** Puts a piece that is described in its own space at a pose. */
function posed(frame, { center = ORIGIN, radius = 0, triangle = -1, bound, nearest, farthest }) {
  return {
    center: toOuter(frame, center),
    bound: bound + radius,
    radius,
    triangle,
    frame,
    nearest: (point) => toOuter(frame, nearest(toInner(frame, point))),
    farthest: (direction) => toOuter(frame, farthest(rotate(reverseTurn(frame.rotation), direction))),
  };
}

export const roundedBox = (frame, half, radius) =>
  posed(frame, {
    radius,
    bound: length(half),
    nearest: (point) =>
      vec(clamp(point.x, -half.x, half.x), clamp(point.y, -half.y, half.y), clamp(point.z, -half.z, half.z)),
    farthest: ({ x, y, z }) => vec(Math.sign(x) * half.x, Math.sign(y) * half.y, Math.sign(z) * half.z),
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

function modelPieces(shape, scale) {
  // A polygon must be a star about its origin.
  if (shape.points) return edgesOf(shape.points).flatMap((edge) => trianglePiece([ORIGIN, ...edge], -1));
  const points = range(shape.positions.length / 3).map((index) => {
    const [x, y, z] = shape.positions.slice(3 * index, 3 * index + 3);
    return vec(x * scale.x, y * scale.y, z * scale.z);
  });
  if (shape.type === 'hull') return [hullPiece(points)];
  const cornersOf = (triangle) => shape.indices.slice(3 * triangle, 3 * triangle + 3).map((index) => points[index]);
  return range(shape.indices.length / 3).flatMap((triangle) => trianglePiece(cornersOf(triangle), triangle));
}

const UNSCALED = vec(1, 1, 1);
/** Per shape, its pieces at the scale that was asked for last. */
const models = new WeakMap();

/** A 2D shape lies flat in the plane z = 0. */
export function convexPieces(shape, frame, scale = UNSCALED) {
  if (shape.type === 'sphere' || shape.type === 'circle') return [roundedBox(frame, ORIGIN, shape.radius)];
  if (shape.type === 'capsule') return [roundedBox(frame, vec(0, shape.halfHeight, 0), shape.radius)];
  if (shape.type === 'box') return [roundedBox(frame, shape.halfExtents, 0)];
  if (shape.type === 'rectangle') return [roundedBox(frame, vec(shape.halfWidth, shape.halfHeight), 0)];
  if (shape.type === 'cylinder') return [cylinderPiece(frame, shape)];
  if (models.get(shape)?.scale !== scale) models.set(shape, { scale, pieces: modelPieces(shape, scale) });
  return models.get(shape).pieces.map((piece) => posed(frame, piece));
}

/** A radius about the collider's origin that holds all of it. */
export function outerRadius(shape, scale = UNSCALED) {
  if (shape.halfExtents) return length(shape.halfExtents);
  if (shape.points) return Math.max(...shape.points.map(length));
  if (!shape.positions) return (shape.radius ?? shape.halfWidth) + (shape.halfHeight ?? 0);
  return length(scale) * Math.max(...shape.positions.map(Math.abs));
}
