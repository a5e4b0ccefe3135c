// A 2D polygon is met as a mesh of walls, which a cast that starts wholly inside would never touch.
import { Vec3 } from '../math/vec3.js';
import type { Clip } from './clip.js';
import type { Contact } from './contact.js';
import type { Outline } from './outline.js';
import type { Probe } from './probe.js';
import { GRAZE, SKIN } from './tolerances.js';

/** How far (metres) ahead of a point and behind it the polygon must reach, so that a point on its edge does not count. */
const AHEAD = 1e-6;
const BEHIND = GRAZE / 2;

const sample = new Vec3();
const lead = new Vec3();
const kept = new Vec3();
const away = new Vec3();

function holdsAround(outline: Outline, point: Vec3, { x, y }: Vec3): boolean {
  sample.x = point.x + x * AHEAD;
  sample.y = point.y + y * AHEAD;
  if (!outline.contains(sample)) return false;
  sample.x = point.x - x * BEHIND;
  sample.y = point.y - y * BEHIND;
  return outline.contains(sample);
}

/** Whether a cast starts within the part of a polygon that `clip` keeps, or on a cut that it heads into. It writes that hit. */
export function startsWithin(probe: Probe, outline: Outline, clip: Clip | null, contact: Contact): boolean {
  const { center } = probe;
  let cutter = clip;
  while (cutter?.keepsAlone(center)) cutter = cutter.next;
  if (clip === null || cutter === null)
    return holdsAround(outline, center, probe.direction) && contact.startInside(probe);

  // The centre is cut off, so the point that reaches farthest toward the kept side stands in, if it gets to the plane.
  const { normal } = cutter;
  probe.reachToward(lead, normal);
  // A touch that is only skin deep is for the walls to judge.
  const skin = Math.min(SKIN, (lead.x * normal.x + lead.y * normal.y) / 2);
  lead.x += center.x - normal.x * skin;
  lead.y += center.y - normal.y * skin;
  if (!clip.pullIn(kept.copy(lead))) return false;
  const short = Math.sqrt((kept.x - lead.x) ** 2 + (kept.y - lead.y) ** 2);
  if (short > cutter.slack + skin + GRAZE) return false;
  // A wall that is flush with the plane has been cut off with it, so nothing else would stop a probe that heads in.
  const { direction } = probe;
  const approach = direction.x * normal.x + direction.y * normal.y;
  if (short > 0 && approach > GRAZE) {
    // At a slant, it may find the polygon only where it gets to the plane.
    const distance = outline.contains(kept) ? 0 : Math.max(0, short - skin) / approach;
    const { point } = contact;
    point.x = lead.x + normal.x * skin + direction.x * distance;
    point.y = lead.y + normal.y * skin + direction.y * distance;
    point.z = lead.z;
    contact.normal.opposite(normal);
    contact.distance = distance;
    contact.inside = false;
    return outline.contains(kept) || (distance <= probe.limit && clip.pullIn(point) && outline.contains(point));
  }
  if (!outline.contains(kept)) return false;
  return (
    holdsAround(outline, lead, away.opposite(normal)) &&
    holdsAround(outline, lead, normal) &&
    contact.startInside(probe)
  );
}
