// Fields of small static shapes, one per 10 m², in 3D and in 2D.
import { PLAYER, reachOf } from './probes.mjs';
import { list, Random, retry, vector, vector2 } from './random.mjs';

const AREA_PER_PROP = 10;
const HEIGHT = 4;
const ELBOW_ROOM = reachOf(PLAYER) + 0.05;
/** Wider than the largest prop's reach plus the elbow room. */
const CELL = 3;

export const halfWidthOfField = (count) => Math.sqrt(count * AREA_PER_PROP) / 2;

/** Returns a test of whether a point has elbow room among the props. `across` is the field's second axis. */
function roomAmong(colliders, across) {
  const key = (point, right = 0, ahead = 0) =>
    (Math.floor(point.x / CELL) + right) * 10_000 + Math.floor(point[across] / CELL) + ahead;
  const cells = new Map();
  for (const collider of colliders) {
    const cell = key(collider.position);
    if (!cells.has(cell)) cells.set(cell, []);
    cells.get(cell).push(collider);
  }
  const steps = [-1, 0, 1];
  return (point) => {
    const isApart = ({ shape, position: { x, y, z = 0 } }) =>
      Math.hypot(x - point.x, y - point.y, z - (point.z ?? 0)) > reachOf(shape) + ELBOW_ROOM;
    return steps.every((right) => steps.every((ahead) => cells.get(key(point, right, ahead))?.every(isApart) ?? true));
  };
}

function field(colliders, across, anyPoint, aim) {
  const hasRoom = roomAmong(colliders, across);
  const freePoint = (random) =>
    retry('free point', () => {
      const point = anyPoint(random);
      return hasRoom(point) && point;
    });
  return { colliders, hasRoom, anyPoint, freePoint, aim };
}

/** Boxes, spheres and capsules up to 2 m across, turned at random, in a layer 4 m high. `keep` can clear places. */
export function propField(count, { seed = 'props', keep = () => true } = {}) {
  const random = new Random(seed);
  const half = halfWidthOfField(count);
  const anyPoint = (from) => vector(from.around(half), from.between(0, HEIGHT), from.around(half));
  const size = () => random.between(0.2, 1);
  const shapes = [
    () => ({ type: 'box', halfExtents: vector(size(), size(), size()) }),
    () => ({ type: 'sphere', radius: size() }),
    () => ({ type: 'capsule', radius: size() / 2, halfHeight: size() / 2 }),
  ];
  const props = list(count, (index) => ({
    shape: shapes[index % shapes.length](),
    position: anyPoint(random),
    rotation: random.rotation(),
  }));
  return field(props.filter(keep), 'z', anyPoint, (from) => from.heading(-0.1, 0.1));
}

/** Circles and turned rectangles, which every 2D peer has. */
export function flatField(count) {
  const random = new Random('flat props');
  const half = halfWidthOfField(count);
  const anyPoint = (from) => vector2(from.around(half), from.around(half));
  const size = () => random.between(0.15, 0.7);
  const props = list(count, (index) => ({
    shape:
      index % 2 ? { type: 'circle', radius: size() } : { type: 'rectangle', halfWidth: size(), halfHeight: size() },
    position: anyPoint(random),
    rotation: random.angle(),
  }));
  const aim = (from) => {
    const { x, z } = from.heading(0, 0);
    return vector2(x, z);
  };
  return { ...field(props, 'y', anyPoint, aim), dimensions: 2 };
}
