import type { Contact } from '../contact.js';
import type { Probe } from '../probe.js';
import type { Target } from '../target.js';
import { GRAZE, PARALLEL } from '../tolerances.js';

/**
 * A ray against a sphere or capsule. It works from the ray's nearest approach rather than from the roots of a
 * quadratic, which keeps small shapes accurate far along a ray.
 */
export function rayRounded(ray: Probe, { radius, size }: Target, contact: Contact): boolean {
  const { x, y, z } = ray.center;
  const { x: dirX, y: dirY, z: dirZ } = ray.direction;
  const halfHeight = size.y;
  const grazing = (radius + GRAZE) * (radius + GRAZE);
  // The height on the axis of the ball that the ray meets.
  let axisY = Math.max(-halfHeight, Math.min(halfHeight, y));
  if (x * x + (y - axisY) * (y - axisY) + z * z < radius * (radius - 2 * GRAZE)) return contact.startInside(ray);

  let distance = -1;
  let nearest = 0;
  const level = dirX * dirX + dirZ * dirZ;
  if (halfHeight > 0 && level > PARALLEL * PARALLEL) {
    nearest = -(x * dirX + z * dirZ) / level;
    const miss = (x + dirX * nearest) ** 2 + (z + dirZ * nearest) ** 2;
    if (miss > grazing) return false;
    const side = nearest - Math.sqrt(Math.max(0, radius * radius - miss) / level);
    const sideY = y + dirY * Math.max(0, side);
    axisY = Math.max(-halfHeight, Math.min(halfHeight, sideY));
    if (axisY === sideY) distance = side;
  }
  if (distance === -1) {
    nearest = -(x * dirX + (y - axisY) * dirY + z * dirZ);
    const miss = (x + dirX * nearest) ** 2 + (y - axisY + dirY * nearest) ** 2 + (z + dirZ * nearest) ** 2;
    if (miss > grazing) return false;
    distance = nearest - Math.sqrt(Math.max(0, radius * radius - miss));
  }
  // It does not start inside, so a ray that has entered and is not yet heading away is on the surface.
  if (nearest < -1e3 * GRAZE || distance > ray.limit) return false;

  const { normal } = contact;
  distance = Math.max(0, distance);
  normal.x = x + dirX * distance;
  normal.y = y + dirY * distance - axisY;
  normal.z = z + dirZ * distance;
  if (radius > GRAZE) {
    normal.normalize();
    if (distance === 0 && normal.x * dirX + normal.y * dirY + normal.z * dirZ > GRAZE) return false;
  } else if (level <= PARALLEL && Math.abs(y) < halfHeight) return contact.startInside(ray);
  else if (level <= PARALLEL && axisY * dirY > 0) return false;
  else {
    // A bare segment has no surface, so the normal is as near to facing the ray as is square to it.
    normal.opposite(ray.direction);
    if (level > PARALLEL && (Math.abs(axisY) < halfHeight || axisY * dirY > 0)) normal.y = 0;
    normal.normalize();
  }
  contact.distance = distance;
  contact.inside = false;
  return true;
}
