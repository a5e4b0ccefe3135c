// How a move stands to a surface that it meets, and what is left of it then.
import type { Vec3 } from '../math/vec3.js';
import type { Scout } from './scout.js';

/** A move shorter than this (metres) is not worth a sweep. */
export const NEGLIGIBLE = 1e-6;

export const isNegligible = ({ x, y, z }: Vec3): boolean => x * x + y * y + z * z < NEGLIGIBLE * NEGLIGIBLE;
export const goesInto = (move: Vec3, { x, y, z }: Vec3): boolean => move.x * x + move.y * y + move.z * z < -NEGLIGIBLE;
export const goesAgainst = (move: Vec3, { x, y, z }: Vec3): boolean => move.x * x + move.y * y + move.z * z < 0;
export const isSameWay = (normal: Vec3, { x, y, z }: Vec3): boolean =>
  normal.x * x + normal.y * y + normal.z * z > 1 - NEGLIGIBLE;

/** Takes away the part of a move that goes into a surface. */
export function slideAlong(move: Vec3, { x, y, z }: Vec3): void {
  const into = Math.min(0, move.x * x + move.y * y + move.z * z);
  move.x -= x * into;
  move.y -= y * into;
  move.z -= z * into;
}

/** Tilts a move to lie in the ground, keeping its level part. */
export function followGround(move: Vec3, { x, y, z }: Vec3): void {
  move.y = -(move.x * x + move.z * z) / y;
}

/** Leaves the part of a move that the latest sweep did not cover. */
export function keepRemainder(move: Vec3, { share }: Scout): void {
  move.x *= 1 - share;
  move.y *= 1 - share;
  move.z *= 1 - share;
}

export function makeUpright(normal: Vec3): Vec3 {
  normal.y = 0;
  return normal.normalize();
}
