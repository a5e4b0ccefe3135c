// Finds room for a player among shapes of any kind and size, with no help from an engine.
import { Quaternion, Vector3 } from 'three';
import { PLAYER, reachOf } from './probes.mjs';
import { retry } from './random.mjs';

const ELBOW_ROOM = reachOf(PLAYER) + 0.05;
const CELL = 8;
/** Shapes that reach farther are tested for every point. */
const LARGE = 10 * CELL;

/** A box about the shape's origin, and a radius to grow it by, that hold the shape. */
function wrapperOf({ type, radius = 0, halfHeight = 0, halfExtents, positions }) {
  if (type === 'cylinder') return { half: new Vector3(radius, halfHeight, radius), radius: 0 };
  const half = new Vector3(0, halfHeight, 0);
  if (halfExtents) half.copy(halfExtents);
  positions?.forEach((value, index) => {
    half.setComponent(index % 3, Math.max(half.getComponent(index % 3), Math.abs(value)));
  });
  return { half, radius };
}

const local = new Vector3();
const turn = new Quaternion();

function isApart(point, { position, rotation, half, radius }) {
  const { x, y, z } = local.subVectors(point, position).applyQuaternion(turn.copy(rotation).conjugate());
  return (
    local.set(Math.abs(x), Math.abs(y), Math.abs(z)).sub(half).clampScalar(0, Infinity).length() > radius + ELBOW_ROOM
  );
}

/** Completes a scene (see probes.mjs) with its `freePoint`. */
export function withFreeSpace(scene) {
  const cellOf = (coordinate) => Math.floor(coordinate / CELL);
  const key = (column, row) => column * 10_000 + row;
  const cells = new Map();
  const large = [];
  for (const { shape, position, rotation } of scene.colliders) {
    const { half, radius } = wrapperOf(shape);
    const obstacle = { position, rotation, half, radius };
    const reach = half.length() + radius + ELBOW_ROOM;
    if (reach > LARGE) {
      large.push(obstacle);
      continue;
    }
    for (let column = cellOf(position.x - reach); column <= cellOf(position.x + reach); column++) {
      for (let row = cellOf(position.z - reach); row <= cellOf(position.z + reach); row++) {
        if (!cells.has(key(column, row))) cells.set(key(column, row), []);
        cells.get(key(column, row)).push(obstacle);
      }
    }
  }
  const freePoint = (random) =>
    retry('free point', () => {
      const point = scene.anyPoint(random);
      const near = cells.get(key(cellOf(point.x), cellOf(point.z))) ?? [];
      return [near, large].every((obstacles) => obstacles.every((obstacle) => isApart(point, obstacle))) && point;
    });
  return { ...scene, freePoint };
}
