// One leg of a ray.
import { castSolid } from '../geometry/cast-solid.js';
import { Contact } from '../geometry/contact.js';
import { overlapSolid } from '../geometry/overlap-solid.js';
import { Probe, ProbeKind } from '../geometry/probe.js';
import type { SolidRef } from '../geometry/solid.js';
import { Vec3 } from '../math/vec3.js';
import type { Approach } from '../portals/approach.js';
import { type Face, ON_PLANE, WALL_TOLERANCE } from '../portals/face.js';
import { Leaf } from '../spatial/nodes.js';
import { Seek } from '../spatial/walk.js';
import { Among } from './candidates.js';
import type { Leg } from './leg.js';
import type { Search } from './search.js';

/** Near a face, a surface that is this far from square to it is its wall. */
const WALL_LIKE = 0.1;

const offset = new Vec3();
const trial = new Contact();
/** A ball that stands just clear of anything that counts as a face's wall. */
const feeler = new Probe();
const feelers = [feeler];
feeler.kind = ProbeKind.Sphere;
feeler.radius = 0.9 * WALL_TOLERANCE;
feeler.travelled = feeler.start = feeler.limit = 0;

/** Whether a contact near a face is with its wall. A surface square to it may be a seam in that, or go on into the room as a floor does. */
function isWallLike({ point, normal, inside }: Contact, solid: SolidRef, face: Face): boolean {
  const { x, y, z } = face.inward;
  if (inside || Math.abs(normal.x * x + normal.y * y + normal.z * z) > WALL_LIKE) return true;
  const out = face.locate(offset, point).z + 2 * WALL_TOLERANCE;
  feeler.center.x = point.x - x * out;
  feeler.center.y = point.y - y * out;
  feeler.center.z = point.z - z * out;
  return !overlapSolid(feelers, 1, solid, trial);
}

/** Whether a ray on its way into a face has met no more than the wall that the face is on. */
function isWallOf(face: Face, contact: Contact, solid: SolidRef): boolean {
  const depth = face.locate(offset, contact.point).z;
  return depth >= -ON_PLANE || (depth >= -WALL_TOLERANCE && isWallLike(contact, solid, face));
}

export class RayTracer {
  /** It leaves the face that ends the leg, if any, in `approach`. */
  constructor(
    private readonly search: Search,
    private readonly approach: Approach,
  ) {}

  /** A ray is cast as far as the first face on its way, and passes over that face's wall. */
  trace(leg: Leg): void {
    const { search, approach } = this;
    const { candidates, findings } = search;
    const { probe, entrance } = leg;
    probe.limit = findings.limit;
    const behind = leg.scope.index.faces.size > 0 ? this.findFace(leg) : entrance;
    candidates.start(leg, search.seek, Among.Resting);
    for (let record = candidates.next(); record !== Leaf.None; record = candidates.next()) {
      const { contact } = findings.next;
      if (!castSolid(probe, candidates.solid, null, contact)) continue;
      if (entrance === null && contact.inside && search.criteria.ignoreInside) continue;
      const onWall = behind !== null && behind.locate(offset, contact.point).z >= -WALL_TOLERANCE;
      if (onWall && !this.leaveWall(leg, behind, contact)) continue;
      if (approach.face !== null && isWallOf(approach.face, contact, candidates.solid)) continue;
      search.keepCollider(leg, record);
      probe.limit = Math.min(probe.limit, findings.limit);
      candidates.walk.limit = probe.limit - probe.start;
    }
  }

  /** Finds the face ahead, and returns the one that the ray comes out of or starts on. */
  private findFace(leg: Leg): Face | null {
    const { approach } = this;
    const { candidates } = this.search;
    const { probe } = leg;
    approach.left = null;
    // A ray may end in the wall of a face that it does not reach. The face's box holds that wall.
    approach.distance = 1 / 0;
    candidates.start(leg, Seek.Along, Among.Faces);
    for (let record = candidates.next(); record !== Leaf.None; record = candidates.next()) {
      approach.consider(leg.scope.index.owners[record] as Face, probe.center, probe.direction);
      candidates.walk.limit = Math.min(candidates.walk.limit, approach.distance);
    }
    // A closed face stands in for its wall only where the ray gets to it.
    const isShort = probe.start + approach.distance > probe.limit;
    if (isShort && approach.face?.openLink(approach.party, approach.tick) === null) approach.face = null;
    probe.limit = Math.min(probe.limit, probe.start + approach.distance + ON_PLANE);
    return leg.entrance ?? approach.left;
  }

  /** If a contact is with the wall that the ray came out of, looks again from past it. Returns whether one is left. */
  private leaveWall({ probe }: Leg, entrance: Face, contact: Contact): boolean {
    const { solid } = this.search.candidates;
    const { start, limit } = probe;
    const isEntered = !contact.inside && contact.distance > start + 10 * ON_PLANE;
    const clear = start - WALL_TOLERANCE / entrance.toOwnAxes(offset, probe.direction).z;
    let hit = true;
    // Only from past the wall can it be told from a solid that holds the exit, however soon the ray ends.
    probe.limit = Math.max(limit, clear);
    while (hit && probe.start < clear && contact.distance <= clear && isWallLike(contact, solid, entrance)) {
      probe.start = Math.max(contact.inside ? clear : 0, contact.distance * (1 + 4 * Number.EPSILON) + 10 * ON_PLANE);
      hit = probe.start <= probe.limit && castSolid(probe, solid, null, contact);
    }
    probe.start = start;
    probe.limit = limit;
    // A solid that begins within the wall's tolerance and goes on past it is met where it begins.
    if (hit && contact.inside && isEntered) return castSolid(probe, solid, null, contact);
    if (hit && contact.inside) {
      contact.distance = start;
      contact.point.copy(probe.center);
    }
    return hit && contact.distance <= limit;
  }
}
