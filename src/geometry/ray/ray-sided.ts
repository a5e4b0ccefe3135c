// Rays against shapes that are the common part of several slabs or half-spaces. The ray is inside from the last
// entry to the first exit.
import { ownLayout } from '../../math/scratch.js';
import type { Contact } from '../contact.js';
import { type Hull, Plane } from '../hull.js';
import type { Probe } from '../probe.js';
import { advance } from '../sweep/advance.js';
import { settleOnSide } from '../sweep/settle-on-side.js';
import type { Target } from '../target.js';
import { GLANCING, GRAZE, OVER_EDGE, PARALLEL } from '../tolerances.js';
import { isOn, NEAR_MISS } from './near-miss.js';

const FAR_OFF = 1e200;

/** The stretch of the ray inside the shape, and where it passes the last side but one on its way in. */
const inside = ownLayout({ enter: NaN, exit: NaN, enterOther: NaN });

/**
 * Whether the ray touches the shape at either end of what it has of the stretch, or halfway, as at the tip of a sliver.
 * If so, the stretch becomes that place.
 */
function grazes(ray: Probe, target: Target, contact: Contact): boolean {
  const { enter, exit } = inside;
  for (let place = 0; place < 3; place++) {
    contact.distance = Math.min(ray.limit, place === 0 ? exit : place === 1 ? enter : (enter + exit) / 2);
    if (!isOn(ray, target, contact)) continue;
    inside.enter = inside.exit = contact.distance;
    return true;
  }
  return false;
}

/** Turns the stretch into a verdict. A ray that starts on the surface hits only if it does not leave at once. */
function judge(ray: Probe, target: Target, contact: Contact): boolean {
  const miss = inside.enter - Math.min(inside.exit + 2 * GRAZE, ray.limit);
  if (miss > 0 && (miss > NEAR_MISS || !grazes(ray, target, contact))) return false;
  const { enter, exit } = inside;
  if (enter < -GRAZE) return exit > GRAZE && contact.startInside(ray);
  contact.distance = Math.max(0, enter) + OVER_EDGE * +(enter - inside.enterOther <= GRAZE);
  contact.inside = false;
  return true;
}

export function rayBox(ray: Probe, target: Target, contact: Contact): boolean {
  const { size } = target;
  const { center, direction } = ray;
  let enter = -Infinity;
  let exit = Infinity;
  let entryAxis = 0;
  let enterOther = -Infinity;
  for (let axis = 0; axis < 3; axis++) {
    const start = axis === 0 ? center.x : axis === 1 ? center.y : center.z;
    const speed = axis === 0 ? direction.x : axis === 1 ? direction.y : direction.z;
    const half = axis === 0 ? size.x : axis === 1 ? size.y : size.z;
    if (Math.abs(speed) <= PARALLEL) {
      if (Math.abs(start) > half + GRAZE) return false;
      continue;
    }
    const toLow = (-half - start) / speed;
    const toHigh = (half - start) / speed;
    if (Math.min(toLow, toHigh) > enter) entryAxis = axis;
    enterOther = Math.max(enterOther, Math.min(enter, toLow, toHigh));
    enter = Math.max(enter, Math.min(toLow, toHigh));
    exit = Math.min(exit, Math.max(toLow, toHigh));
  }
  inside.enter = enter;
  inside.exit = exit;
  inside.enterOther = enterOther;
  const { normal } = contact;
  normal.x = entryAxis === 0 ? -Math.sign(direction.x) : 0;
  normal.y = entryAxis === 1 ? -Math.sign(direction.y) : 0;
  normal.z = entryAxis === 2 ? -Math.sign(direction.z) : 0;
  return judge(ray, target, contact);
}

export function rayCylinder(ray: Probe, target: Target, contact: Contact): boolean {
  const { x, y, z } = ray.center;
  const { x: dirX, y: dirY, z: dirZ } = ray.direction;
  const { x: radius, y: halfHeight } = target.size;
  const { normal } = contact;
  const level = dirX * dirX + dirZ * dirZ;
  const slanted = level > PARALLEL * PARALLEL;
  const nearest = slanted ? -(x * dirX + z * dirZ) / level : 0;
  const miss = (x + dirX * nearest) ** 2 + (z + dirZ * nearest) ** 2;
  if (miss > (radius + GRAZE) * (radius + GRAZE)) return false;
  // The root would blow rounding up into a chord, and a ray that starts along a tangent would be inside.
  const depth = Math.abs(nearest) <= GRAZE && miss >= (radius - GRAZE) ** 2 ? 0 : radius * radius - miss;
  // With the global `Infinity` in place of 1 / 0, V8 boxes the result until that branch has run.
  const halfChord = slanted ? Math.sqrt(Math.max(0, depth) / level) : 1 / 0;
  const side = nearest - halfChord;

  let cap = -Infinity;
  inside.exit = nearest + halfChord;
  if (Math.abs(dirY) > PARALLEL) {
    cap = (-Math.sign(dirY) * halfHeight - y) / dirY;
    inside.exit = Math.min(inside.exit, (Math.sign(dirY) * halfHeight - y) / dirY);
  } else if (Math.abs(y) > halfHeight + GRAZE) return false;
  inside.enter = Math.max(cap, side);
  inside.enterOther = Math.min(cap, side);

  normal.clear();
  if (cap >= side) normal.y = -Math.sign(dirY);
  else {
    normal.x = radius > GRAZE ? x + dirX * side : -dirX;
    normal.z = radius > GRAZE ? z + dirZ * side : -dirZ;
    normal.normalize();
  }
  return judge(ray, target, contact);
}

/** A hull with no volume has no planes around it, so the ray closes in on it. At a slant, rounding can put that past its end. */
export function rayFlatHull(ray: Probe, target: Target, contact: Contact): boolean {
  if (advance(ray, target, contact) && (contact.inside || settleOnSide(ray, target, contact))) return true;
  contact.distance = ray.limit;
  return ray.limit < FAR_OFF && isOn(ray, target, contact);
}

/** The hull's planes are unscaled, so the ray is scaled the other way. That leaves distances along it as they are. */
export function rayHull(ray: Probe, target: Target, { planes }: Hull, contact: Contact): boolean {
  const scale = target.size;
  const x = ray.center.x / scale.x;
  const y = ray.center.y / scale.y;
  const z = ray.center.z / scale.z;
  const dirX = ray.direction.x / scale.x;
  const dirY = ray.direction.y / scale.y;
  const dirZ = ray.direction.z / scale.z;
  // A small scale magnifies the rounding in the direction too.
  const level = PARALLEL / Math.min(1, Math.max(Math.abs(scale.x), Math.abs(scale.y), Math.abs(scale.z)));
  let enter = -Infinity;
  let exit = Infinity;
  let entry = 0;
  let enterOther = -Infinity;
  for (let plane = 0; plane < planes.length; plane += Plane.Size) {
    const normalX = planes[plane + Plane.X];
    const normalY = planes[plane + Plane.Y];
    const normalZ = planes[plane + Plane.Z];
    const height = normalX * x + normalY * y + normalZ * z - planes[plane + Plane.Offset];
    const rise = normalX * dirX + normalY * dirY + normalZ * dirZ;
    if (Math.abs(rise) <= level) {
      const perMetre = Math.sqrt((normalX / scale.x) ** 2 + (normalY / scale.y) ** 2 + (normalZ / scale.z) ** 2);
      if (height > GRAZE * perMetre) return false;
      continue;
    }
    // A plane bounds one end of the stretch and leaves the other far off. By arithmetic, as a branch would be a coin toss.
    const crossing = -height / rise;
    const from = Math.min(crossing, -rise * FAR_OFF);
    entry ^= (entry ^ plane) & (0 - +(from > enter));
    enterOther = Math.max(enterOther, Math.min(enter, from));
    enter = Math.max(enter, from);
    exit = Math.min(exit, Math.max(crossing, -rise * FAR_OFF));
    if (enter > exit + NEAR_MISS) return false;
  }
  inside.enter = enter;
  inside.exit = exit;
  inside.enterOther = enterOther;
  const { normal } = contact;
  normal.x = planes[entry + Plane.X] / scale.x;
  normal.y = planes[entry + Plane.Y] / scale.y;
  normal.z = planes[entry + Plane.Z] / scale.z;
  normal.normalize();
  if (!judge(ray, target, contact)) return false;
  // The sides of a knife edge are so nearly parallel that rounding can put their meeting outside the hull.
  const isGlancing = normal.x * ray.direction.x + normal.y * ray.direction.y + normal.z * ray.direction.z > -GLANCING;
  const isDoubtful = isGlancing || exit - enter < 4 * GRAZE;
  return !isDoubtful || isOn(ray, target, contact) || advance(ray, target, contact);
}
