// One cast against one solid. No user code runs in here, so nested queries can share the scratch state.
import { Pose } from '../math/pose.js';
import { scratch } from '../math/scratch.js';
import { Clip } from './clip.js';
import type { Contact } from './contact.js';
import type { Hull } from './hull.js';
import type { Mesh } from './mesh.js';
import { Probe, ProbeKind } from './probe.js';
import { castPrimitive } from './quick/cast-primitive.js';
import { Verdict } from './quick/verdict.js';
import { rayMesh } from './ray/ray-mesh.js';
import { rayRounded } from './ray/ray-rounded.js';
import { rayBox, rayCylinder, rayFlatHull, rayHull } from './ray/ray-sided.js';
import { Kind } from './shapes.js';
import type { SolidRef } from './solid.js';
import { startsWithin } from './starts-within.js';
import { sweepCaps } from './sweep/polygon-caps.js';
import { settleOnSide } from './sweep/settle-on-side.js';
import { sweepConvex } from './sweep/sweep-convex.js';
import { sweepMesh } from './sweep/sweep-mesh.js';
import { Target } from './target.js';

const local = new Probe();
const target = scratch(new Target());
const frame = new Pose();
const localClips = [new Clip()];

function castMesh(mesh: Mesh, clip: Clip | null, contact: Contact): boolean {
  const { outline } = mesh;
  target.outline = outline;
  if (outline !== null && startsWithin(local, outline, clip)) return contact.startInside(local);
  const isRay = local.kind === ProbeKind.Point;
  const hit = isRay ? rayMesh(local, target, mesh, contact) : sweepMesh(local, target, mesh, clip, contact);
  if (outline === null) return hit;
  const isMet = clip === null || (hit && contact.inside) ? hit : sweepCaps(local, outline, clip, hit, contact);
  contact.triangle = -1;
  return isMet;
}

function rayConvex(contact: Contact): boolean {
  const { kind } = target;
  if (kind <= Kind.Capsule) return rayRounded(local, target, contact);
  if (kind === Kind.Box) return rayBox(local, target, contact);
  if (kind === Kind.Cylinder) return rayCylinder(local, target, contact);
  const hull = target.hull as Hull;
  return hull.hasVolume ? rayHull(local, target, hull, contact) : rayFlatHull(local, target, contact);
}

function sweepSolid(clip: Clip | null, contact: Contact): boolean {
  if (!sweepConvex(local, target, clip, contact)) return false;
  const isSharp = local.kind === ProbeKind.Box && target.kind > Kind.Capsule;
  return !isSharp || contact.inside || settleOnSide(local, target, contact);
}

function localize(clip: Clip, depth: number): Clip {
  if (depth === localClips.length) localClips.push(new Clip());
  const seen = localClips[depth];
  seen.enterFrame(clip, frame);
  seen.next = clip.next === null ? null : localize(clip.next, depth + 1);
  return seen;
}

/** Finds a probe's first contact with a solid within its stretch. Planes may cut the solid for a sweep. */
export function castSolid(probe: Probe, solid: SolidRef, clip: Clip | null, contact: Contact): boolean {
  const hasBall =
    probe.kind <= ProbeKind.Sphere ? solid.kind <= Kind.Box : solid.kind === Kind.Sphere && probe.kind <= ProbeKind.Box;
  if (hasBall && clip === null) {
    const verdict = castPrimitive(probe, solid, contact);
    if (verdict !== Verdict.Unsure) return verdict === Verdict.Hit;
  }
  return castInFrame(probe, solid, clip, contact);
}

/** What the quick test leaves is done in the solid's own frame. */
function castInFrame(probe: Probe, solid: SolidRef, clip: Clip | null, contact: Contact): boolean {
  local.enterFrame(probe, solid);
  local.start = 0;
  target.load(solid);
  contact.triangle = -1;
  const isRay = probe.kind === ProbeKind.Point;
  if (clip !== null) solid.getPose(frame);
  const localClip = clip === null ? null : localize(clip, 0);
  localClip?.place(true);
  let hit: boolean;
  if (target.kind === Kind.Mesh) hit = castMesh(solid.model as Mesh, localClip, contact);
  else hit = isRay ? rayConvex(contact) : sweepSolid(localClip, contact);
  if (!hit) return false;

  const { position, rotation } = solid.getPose(frame);
  const { point, normal } = contact;
  contact.distance += probe.start;
  if (contact.inside) normal.opposite(probe.direction);
  else normal.rotated(normal, rotation);
  if (isRay || contact.inside) {
    const { center, direction } = probe;
    const ahead = contact.distance - probe.travelled;
    point.x = center.x + direction.x * ahead;
    point.y = center.y + direction.y * ahead;
    point.z = center.z + direction.z * ahead;
  } else point.rotated(point, rotation).sum(point, position);
  return true;
}
