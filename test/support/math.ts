// Plain, allocating vector maths, kept apart from the library's so that the two cannot share a mistake.

export const vec = (x = 0, y = 0, z = 0) => ({ x, y, z });
export const ORIGIN = Object.freeze(vec());
export const X = Object.freeze(vec(1, 0, 0));
export const Y = Object.freeze(vec(0, 1, 0));
export const Z = Object.freeze(vec(0, 0, 1));
export const NO_TURN = Object.freeze({ x: 0, y: 0, z: 0, w: 1 });

export const copy = (a) => vec(a.x, a.y, a.z);
export const add = (a, b) => vec(a.x + b.x, a.y + b.y, a.z + b.z);
export const subtract = (a, b) => vec(a.x - b.x, a.y - b.y, a.z - b.z);
export const times = (a, factor) => vec(a.x * factor, a.y * factor, a.z * factor);
export const negate = (a) => times(a, -1);
export const eachAxis = (compute) => vec(compute('x'), compute('y'), compute('z'));
export const dot = (a, b) => a.x * b.x + a.y * b.y + a.z * b.z;
export const cross = (a, b) => vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
export const length = (a) => Math.sqrt(dot(a, a));
export const distance = (a, b) => length(subtract(a, b));
export const unit = (a) => times(a, 1 / length(a));
export const along = (start, direction, amount) =>
  vec(start.x + direction.x * amount, start.y + direction.y * amount, start.z + direction.z * amount);
export const lerp = (a, b, fraction) => along(a, subtract(b, a), fraction);
export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
export const range = (count) => Array.from({ length: count }, (_, index) => index);

/** The item with the lowest score. */
export function least(items, score) {
  let best = null;
  let lowest = Infinity;
  for (const item of items) {
    const value = score(item);
    if (value < lowest) [best, lowest] = [item, value];
  }
  return best;
}

const quaternion = ({ x, y, z }, w) => ({ x, y, z, w });
export const turn = (axis, radians) => quaternion(times(unit(axis), Math.sin(radians / 2)), Math.cos(radians / 2));
export const reverseTurn = (q) => ({ x: -q.x, y: -q.y, z: -q.z, w: q.w });
export const scaleTurn = (q, factor) => quaternion(times(q, factor), q.w * factor);

/** The rotation that applies `first`, then `second`. */
export const combineTurns = (second, first) =>
  quaternion(
    add(add(times(first, second.w), times(second, first.w)), cross(second, first)),
    second.w * first.w - dot(second, first),
  );

export function rotate({ x, y, z, w }, v) {
  const twice = times(cross(vec(x, y, z), v), 2);
  return add(along(v, twice, w), cross(vec(x, y, z), twice));
}

/** A rotation as a scope takes it: in 2D, the angle about z. */
export const rotationIn = ({ dimensions }, q) => (dimensions === 2 ? 2 * Math.atan2(q.z, q.w) : q);

/** Turns at a steady rate along the shorter arc. */
export function slerp(from, to, fraction) {
  const difference = combineTurns(to, reverseTurn(from));
  if (length(difference) === 0) return from;
  const shorter = scaleTurn(difference, difference.w < 0 ? -1 : 1);
  return combineTurns(turn(shorter, 2 * Math.atan2(length(shorter), shorter.w) * fraction), from);
}

export const pose = (position = ORIGIN, rotation = NO_TURN) => ({ position, rotation });
export const toOuter = (frame, point) => add(frame.position, rotate(frame.rotation, point));
export const toInner = (frame, point) => rotate(reverseTurn(frame.rotation), subtract(point, frame.position));
export const poseToOuter = (frame, inner) =>
  pose(toOuter(frame, inner.position), combineTurns(frame.rotation, inner.rotation));
export const poseToInner = (frame, outer) =>
  pose(toInner(frame, outer.position), combineTurns(reverseTurn(frame.rotation), outer.rotation));

/** The same pose relative to `exit` that `outer` has relative to `entry`: what a portal does. */
export const poseThrough = (entry, exit, outer) => poseToOuter(exit, poseToInner(entry, outer));
