// At a shallow slope, rounding moves the place where a ray meets a surface a long way along the ray. A miss by very
// little is therefore measured again, square to the surface.
import { Vec3 } from '../../math/vec3.js';
import { Gap } from '../nearest/gap.js';
import { pointGap } from '../nearest/measure-gap.js';
import type { Probe } from '../probe.js';
import type { Target } from '../target.js';
import { GRAZE } from '../tolerances.js';

/** A miss by more than this (metres) along the ray is a true one. */
export const NEAR_MISS = 1e-4;

const spot = new Vec3();
const gap = new Gap();

/** Whether a ray is on a target at some distance along it. */
export function isOn(
  { center, direction }: Probe,
  target: Target,
  { distance }: { readonly distance: number },
): boolean {
  spot.x = center.x + direction.x * distance;
  spot.y = center.y + direction.y * distance;
  spot.z = center.z + direction.z * distance;
  pointGap(gap, spot, target);
  const { x, y, z } = gap.span;
  return x * x + y * y + z * z <= GRAZE * GRAZE;
}
