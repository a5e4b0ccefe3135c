// Flat shapes, and brute-force geometry on them. A figure is a closed loop of one or more points, rounded by a radius.
import { World } from 'portalcast';
import {
  add,
  along,
  clamp,
  cross,
  distance,
  dot,
  lerp,
  range,
  rotate,
  subtract,
  turn,
  vec,
  Z,
} from '../support/math.js';
import { capsule } from '../support/shapes.js';

export const xy = (x = 0, y = 0) => ({ x, y });
export const circle = (radius) => ({ type: 'circle', radius });
export const rectangle = (halfWidth, halfHeight = halfWidth) => ({ type: 'rectangle', halfWidth, halfHeight });
export const polygon = (points) => ({ type: 'polygon', points });
const corners = (x, y) => [xy(-x, -y), xy(x, -y), xy(x, y), xy(-x, y)];
export const squarePolygon = (x, y = x) => polygon(corners(x, y));
export const heading = (angle, reach = 1) => vec(reach * Math.cos(angle), reach * Math.sin(angle));

export function flatScene() {
  const world = new World();
  return { world, scope: world.createScope('flat', { dimensions: 2 }) };
}

/** Mostly concave, in either winding, and not always around its own origin. */
function star(random, size) {
  const count = 3 + random.below(8);
  const offset = heading(random.between(0, 7), random.pick([0, size]));
  const points = range(count).map((index) =>
    add(offset, heading((2 * Math.PI * index) / count, size * random.between(0.2, 1.5))),
  );
  return polygon(random.chance(0.5) ? points : points.reverse());
}

const sized = (make) => (random, size) => make(size * random.between(0.1, 1), size * random.between(0.1, 1));
export const FLAT_SHAPES = {
  circle: sized(circle),
  rectangle: sized(rectangle),
  capsule: sized(capsule),
  polygon: star,
};

export const randomPose = (random, reach) => ({
  position: { ...random.point(reach), z: 0 },
  rotation: random.between(-7, 7),
});

export function figureOf(shape, { position, rotation }) {
  const { points, halfWidth, halfHeight = 0, radius = 0 } = shape;
  const loop = points ?? (halfWidth ? corners(halfWidth, halfHeight) : [xy(0, -halfHeight), xy(0, halfHeight)]);
  return { radius, loop: loop.map(({ x, y }) => add(position, rotate(turn(Z, rotation), vec(x, y)))) };
}

export const dotAt = (point) => ({ radius: 0, loop: [point] });
export const shifted = ({ radius, loop }, direction, amount) => ({
  radius,
  loop: loop.map((point) => along(point, direction, amount)),
});

const edgesOf = (loop) => loop.map((from, index) => [from, loop[(index + 1) % loop.length]]);
const side = ([from, to], point) => cross(subtract(to, from), subtract(point, from)).z;
const parts = (edge, [from, to]) => side(edge, from) * side(edge, to) < 0;

function gapToEdge(point, [from, to]) {
  const span = subtract(to, from);
  return distance(point, lerp(from, to, clamp(dot(subtract(point, from), span) / (dot(span, span) || 1), 0, 1)));
}

/** By the angle that the loop sweeps about the point. */
function encloses(loop, point) {
  const angles = edgesOf(loop.map((each) => subtract(each, point))).map(([a, b]) =>
    Math.atan2(cross(a, b).z, dot(a, b)),
  );
  return loop.length > 2 && Math.abs(angles.reduce((sum, angle) => sum + angle)) > Math.PI;
}

/** The distance between two figures: 0 or less if they touch. */
export function gap(a, b) {
  const meet =
    encloses(a.loop, b.loop[0]) ||
    encloses(b.loop, a.loop[0]) ||
    edgesOf(a.loop).some((edge) => edgesOf(b.loop).some((other) => parts(edge, other) && parts(other, edge)));
  const gaps = (from, to) => from.loop.flatMap((point) => edgesOf(to.loop).map((edge) => gapToEdge(point, edge)));
  return (meet ? 0 : Math.min(...gaps(a, b), ...gaps(b, a))) - a.radius - b.radius;
}

/** How far `moving` goes in a unit direction before it touches, or Infinity. Going by the gap never oversteps. */
export function firstTouch(moving, direction, maxDistance, fixed) {
  for (let travelled = 0; travelled <= maxDistance; ) {
    const clearance = gap(shifted(moving, direction, travelled), fixed);
    if (clearance < 1e-9) return travelled;
    travelled += clearance;
  }
  return Infinity;
}
