import { Vec3 } from '../../math/vec3.js';
import type { Clip } from '../clip.js';
import type { Contact } from '../contact.js';
import { type Probe, ProbeKind } from '../probe.js';
import { Kind } from '../shapes.js';
import type { Target } from '../target.js';
import { advance } from './advance.js';
import { reachesBounds } from './head-start.js';
import { separatingAxes } from './separating-axes.js';
import { findTouchPoint } from './touch-point.js';

const anyPoint = new Vec3();

function sweepWhole(probe: Probe, target: Target, contact: Contact): boolean {
  if (probe.kind !== ProbeKind.Box || (target.kind !== Kind.Box && target.kind !== Kind.Triangle)) {
    return (target.kind === Kind.Triangle || reachesBounds(probe, target)) && advance(probe, target, contact);
  }
  if (!separatingAxes(probe, target, contact)) return false;
  if (!contact.inside) findTouchPoint(probe, target, contact);
  return true;
}

/** Sweeps against what the planes keep of a target that they cut. */
function sweepCut(probe: Probe, target: Target, clip: Clip, contact: Contact): boolean {
  if (!clip.support(anyPoint, target, clip.normal)) return false;
  const { limit } = probe;
  target.clip = clip;
  // The slack decides whether there is a hit, but must not move it.
  probe.limit = probe.horizon;
  let hit = advance(probe, target, contact);
  probe.limit = limit;
  clip.place(false);
  hit &&= advance(probe, target, contact);
  clip.place(true);
  target.clip = null;
  return hit;
}

/** Sweeps against a convex target, or against the part of it that `clip` keeps. */
export function sweepConvex(probe: Probe, target: Target, clip: Clip | null, contact: Contact): boolean {
  if (clip === null) return sweepWhole(probe, target, contact);
  if (!clip.spares(target, false) || !sweepWhole(probe, target, contact)) return false;
  const stands = contact.inside ? clip.spares(target, true) : clip.keeps(contact.point);
  return stands || sweepCut(probe, target, clip, contact);
}
