// Sweeps any convex probe against any convex target. The plane across the gap between them separates them, so the
// probe can safely advance until it reaches that plane, and measure again. This is Newton's method on the distance.
import { Vec3 } from '../../math/vec3.js';
import type { Contact } from '../contact.js';
import { Gap } from '../nearest/gap.js';
import { measureGap } from '../nearest/measure-gap.js';
import { type Probe, ProbeKind } from '../probe.js';
import type { Target } from '../target.js';
import { GRAZE, PARALLEL, SKIN } from '../tolerances.js';
import { hitsFromCore } from './thin-start.js';
import { findWayOut } from './way-out.js';

const MAX_STEPS = 48;
/** A probe this close (metres) has arrived. Steps aim half of it short, so that the gap keeps its direction. */
const ARRIVED = 2e-7;
/** A sharp probe against a sharp target is shrunk by this and rounded back out, so that touching cores stay apart. */
const ROUNDING = 1.04e-4;
/** From this approach speed on, the last bit of the gap is worth closing exactly. */
const STEEP = 0.01;
/** While the probe is farther than this (metres) from arriving, a rough gap is enough to step by. */
const ROUGH_BEYOND = 1e-5;

const gap = new Gap();
gap.keepsWarm = true;
gap.roughShare = 0.6;
const origin = new Vec3();
const fullHalf = new Vec3();
const spanInBox = new Vec3();
const way = new Vec3();

/** Sweeps from `probe.start`, before which the two are known not to touch. */
export function advance(probe: Probe, target: Target, contact: Contact): boolean {
  const { center, half } = probe;
  const { x: dirX, y: dirY, z: dirZ } = probe.direction;
  const targetRadius = target.clip === null ? target.radius : 0;
  const rounding =
    probe.kind === ProbeKind.Box && targetRadius < ROUNDING ? Math.min(ROUNDING, half.x, half.y, half.z) : 0;
  const ownRadius = probe.radius;
  const radius = ownRadius + targetRadius + rounding;
  gap.isWarm = false;
  origin.copy(center);
  fullHalf.copy(half);
  half.x -= rounding;
  half.y -= rounding;
  half.z -= rounding;
  probe.radius += rounding;

  let travelled = probe.start;
  let { limit } = probe;
  let reach = radius;
  // Once the shapes touch at a glancing angle, the sweep goes on with a thinner probe, to see whether it digs in.
  let touched = false;
  let mayStartDeep = false;
  let hit = true;
  for (let step = 0; step < MAX_STEPS; step++) {
    center.x = origin.x + dirX * travelled;
    center.y = origin.y + dirY * travelled;
    center.z = origin.z + dirZ * travelled;
    // A thin probe takes its contact from any step, and so needs each to be exact.
    gap.roughBeyond = radius < SKIN || step > MAX_STEPS / 2 ? 1 / 0 : reach + rounding + ROUGH_BEYOND;
    measureGap(gap, probe, target);
    const { x, y, z } = gap.span;
    const distance = Math.sqrt(x * x + y * y + z * z);
    if (distance <= GRAZE || distance < radius - SKIN) {
      mayStartDeep = travelled === 0;
      if (mayStartDeep) hit = radius < SKIN ? hitsFromCore(probe, target, contact) : contact.startInside(probe);
      // On a vast target, rounding can close the last of the gap. The step before had the normal, but not the point.
      if (step > 0 && !touched && radius < SKIN) contact.point.copy(gap.point);
      if (step > 0 || travelled === 0) break;
      // A head start that lands right on the surface leaves no direction to go by.
      travelled = 0;
      continue;
    }
    if (rounding > 0 && !touched) {
      // The sharp corner reaches the plane before the rounded one that stands for it.
      const { x: onX, y: onY, z: onZ } = probe.toOwnAxes(spanInBox, gap.span);
      reach = radius + rounding * ((Math.abs(onX) + Math.abs(onY) + Math.abs(onZ)) / distance - 1);
    }
    const approach = -(x * dirX + y * dirY + z * dirZ) / distance;
    if (approach <= PARALLEL) {
      hit = false;
      mayStartDeep = reach - distance > SKIN;
      break;
    }

    const arrived = distance - reach <= ARRIVED;
    if (!touched && (arrived || step === MAX_STEPS - 1 || radius < SKIN)) {
      const { normal, point } = contact;
      // Rounding tilts so short a gap, while the plane that the last step went up to still parts the shapes.
      if (distance > ARRIVED || step === 0 || travelled === 0) {
        normal.x = x / distance;
        normal.y = y / distance;
        normal.z = z / distance;
      }
      point.x = gap.point.x + normal.x * targetRadius;
      point.y = gap.point.y + normal.y * targetRadius;
      point.z = gap.point.z + normal.z * targetRadius;
      contact.distance = approach > STEEP ? travelled + Math.max(0, distance - reach) / approach : travelled;
      contact.inside = false;
    }
    if (arrived) {
      // A ball of this radius, met at this angle, is entered more than the skin deep.
      if (touched || radius * approach * approach > 2 * SKIN) break;
      touched = true;
      reach = Math.max(0, radius - SKIN);
      limit = probe.horizon;
      if (distance - reach <= ARRIVED) break;
    }
    travelled += (distance - reach - ARRIVED / 2) / approach;
    if (travelled > limit) {
      hit = false;
      break;
    }
  }
  center.copy(origin);
  half.copy(fullHalf);
  probe.radius = ownRadius;
  // A box's corner can dig in where the rounded one that stands for it does not.
  if (!hit && rounding > SKIN / 2 && (touched || mayStartDeep)) hit = digsIn(probe, target, touched, contact);
  return hit && contact.distance <= probe.limit;
}

/** Judges a box by its true depth. Unless it `hasContact` from a step, it starts on the target. */
function digsIn(box: Probe, target: Target, hasContact: boolean, contact: Contact): boolean {
  // The way out is mostly across the sweep, between the normals with which the box came and went.
  const { normal } = contact;
  const { span } = gap;
  const { x, y, z } = box.direction;
  const coming = hasContact ? -(normal.x * x + normal.y * y + normal.z * z) : 1;
  const going = hasContact ? Math.max(0, span.x * x + span.y * y + span.z * z) : 0;
  way.x = span.x * coming + normal.x * going;
  way.y = span.y * coming + normal.y * going;
  way.z = span.z * coming + normal.z * going;
  if (findWayOut(way.normalize(), box, target, true)) return false;
  if (hasContact) return true;
  contact.startInside(box);
  if (!findWayOut(way, box, target, false)) return true;
  normal.copy(way);
  contact.point.copy(gap.point);
  contact.inside = false;
  return way.x * x + way.y * y + way.z * z < 0;
}
