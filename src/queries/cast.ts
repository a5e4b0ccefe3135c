// The one loop behind every ray and sweep: test a leg, find the face that its centre line goes into, and go on there.
// All legs count distance from the cast's origin.
import { castSolid } from '../geometry/cast-solid.js';
import { Contact } from '../geometry/contact.js';
import { ProbeKind } from '../geometry/probe.js';
import { GRAZE } from '../geometry/tolerances.js';
import { Vec3 } from '../math/vec3.js';
import { Approach } from '../portals/approach.js';
import { type Face, ON_PLANE, WALL_TOLERANCE } from '../portals/face.js';
import type { AnyLink } from '../portals/link.js';
import { Leaf } from '../spatial/nodes.js';
import type { Leg } from './leg.js';
import { Opening, Stay } from './opening.js';
import type { Search } from './search.js';

/** How far (metres) past its end a sweep is followed to tell digging in from sliding past. */
const LOOK_AHEAD = 1;
/** A slanting sweep straddles a plane well before its centre gets there. Faces are sought this many of its sizes on. */
const FACES_AHEAD = 16;
/** Near a face, a surface that is this far from square to it is its wall. The rest, such as the floor, still count. */
const WALL_LIKE = 0.1;

const trial = new Contact();
const offset = new Vec3();

function isWallLike({ normal, inside }: Contact, { inward }: Face): boolean {
  return inside || Math.abs(normal.x * inward.x + normal.y * inward.y + normal.z * inward.z) > WALL_LIKE;
}

export class Cast {
  /** The leg that the centre ended in. */
  last: Leg;
  /** For characters: closed faces are walls, and a shape small enough for an opening slides in along its edges. */
  walking = false;

  private readonly approach = new Approach();
  /** For a sweep: the face that it came out of or starts across, and the one that it is heading into. */
  private readonly behind = new Opening();
  private readonly ahead = new Opening();
  private fits = false;

  constructor(private readonly search: Search) {
    this.last = search.legs.first;
  }

  run(): void {
    const { search, approach } = this;
    const { findings, criteria, legs } = search;
    const end = search.maxDistance + GRAZE;
    let leg = legs.first;
    const isRay = leg.probe.kind === ProbeKind.Point;
    findings.limit = end;
    leg.probe.travelled = leg.probe.start = 0;
    leg.probe.horizon = end + LOOK_AHEAD;
    approach.party = criteria.party;
    this.last = leg;
    for (;;) {
      approach.face = null;
      approach.tick = leg.moment.tick;
      if (isRay) this.traceRay(leg);
      else this.traceSweep(leg);
      const face = approach.face as Face | null;
      if (face === null) return;

      const crossing = leg.probe.travelled + approach.distance;
      const link = face.openLink(criteria.party, leg.moment.tick);
      if (link === null || leg.depth === criteria.maxPortals) {
        if (crossing <= findings.limit) this.stopAt(leg, face, link !== null);
        return;
      }
      const start = isRay ? crossing : Math.max(leg.probe.start, this.ahead.enter);
      // A shape stopped just as it reaches the plane has met this side's wall, whichever way the far one rounds.
      if (start > findings.limit - (isRay || findings.count === 0 ? 0 : GRAZE)) return;
      leg = this.pass(leg, face, link);
      leg.probe.start = start;
      if (crossing <= findings.limit) this.last = leg;
    }
  }

  /** Writes where the centre meets the face that was found. */
  private crossingPoint({ probe: { center, direction } }: Leg, out: Vec3): Vec3 {
    const { distance } = this.approach;
    out.x = center.x + direction.x * distance;
    out.y = center.y + direction.y * distance;
    out.z = center.z + direction.z * distance;
    return out;
  }

  private stopAt(leg: Leg, face: Face, isOpen: boolean): void {
    const { contact } = this.search.findings.next;
    contact.distance = leg.probe.travelled + this.approach.distance;
    this.crossingPoint(leg, contact.point);
    contact.normal.opposite(face.inward);
    this.search.keepAperture(leg, face, isOpen);
  }

  private pass(leg: Leg, face: Face, link: AnyLink): Leg {
    const next = this.search.legs.add().follow(leg, face, link, this.search.criteria.far);
    next.passage.carry(next.probe.center, this.crossingPoint(leg, offset));
    next.probe.travelled += this.approach.distance;
    return next;
  }

  /** A ray is cast as far as the first face on its way, and then drops what turns out to be that face's wall. */
  private traceRay(leg: Leg): void {
    const { search, approach } = this;
    const { candidates, findings } = search;
    const { probe, entrance } = leg;
    const end = findings.limit;
    probe.limit = end;
    approach.distance = end - probe.start;
    if (leg.scope.index.faces.size > 0) this.findRayFace(leg);
    candidates.start(leg, true, false);
    for (let record = candidates.next(); record !== Leaf.None; record = candidates.next()) {
      const { contact } = findings.next;
      if (!castSolid(probe, candidates.solid, null, contact)) continue;
      if (entrance === null && contact.inside && search.criteria.ignoreInside) continue;
      const onWall = entrance !== null && entrance.locate(offset, contact.point).z >= -WALL_TOLERANCE;
      if (onWall && !this.leaveWall(leg, entrance, contact)) continue;
      search.keepCollider(leg, record);
      probe.limit = Math.min(probe.limit, findings.limit);
      candidates.walk.limit = probe.limit - probe.start;
    }

    const { face } = approach;
    while (face !== null && findings.count > 0 && findings.at(0).leg === leg) {
      const { contact } = findings.at(0);
      const depth = face.locate(offset, contact.point).z;
      if (depth < -ON_PLANE && (depth < -WALL_TOLERANCE || !isWallLike(contact, face))) break;
      findings.dropFarthest();
      findings.limit = end;
    }
  }

  private findRayFace(leg: Leg): void {
    const { approach } = this;
    const { candidates } = this.search;
    const { probe } = leg;
    candidates.start(leg, true, true);
    for (let record = candidates.next(); record !== Leaf.None; record = candidates.next()) {
      approach.consider(leg.scope.index.owners[record] as Face, probe.center, probe.direction);
      candidates.walk.limit = approach.distance;
    }
    probe.limit = Math.min(probe.limit, probe.start + approach.distance + ON_PLANE);
  }

  /** If a contact is with the wall that the ray came out of, looks again from past it. Returns whether one is left. */
  private leaveWall({ probe }: Leg, entrance: Face, contact: Contact): boolean {
    const { start, limit } = probe;
    const clear = start - WALL_TOLERANCE / entrance.toOwnAxes(offset, probe.direction).z;
    let hit = true;
    // Only from past the wall can it be told from a solid that holds the exit, however soon the ray ends.
    probe.limit = Math.max(limit, clear);
    while (hit && probe.start < clear && contact.distance <= clear && isWallLike(contact, entrance)) {
      probe.start = Math.max(contact.inside ? clear : 0, contact.distance * (1 + 4 * Number.EPSILON) + 10 * ON_PLANE);
      hit = probe.start <= probe.limit && castSolid(probe, this.search.candidates.solid, null, contact);
    }
    probe.start = start;
    probe.limit = limit;
    if (hit && contact.inside) {
      contact.distance = start;
      contact.point.copy(probe.center);
    }
    return hit && contact.distance <= limit;
  }

  /** A sweep finds its faces first, since they decide which parts of colliders count. */
  private traceSweep(leg: Leg): void {
    const { search, approach, ahead, behind } = this;
    const { probe, entrance } = leg;
    probe.limit = search.findings.limit;
    if (leg.scope.index.faces.size === 0 && entrance === null) {
      this.sweepColliders(leg, false);
      return;
    }
    const doorway = this.findSweepFaces(leg);
    const { face } = approach;
    const link = face?.openLink(search.criteria.party, leg.moment.tick) ?? null;
    const fitted = this.fits;
    if (face !== null) {
      ahead.measure(face, probe);
      const passes = link !== null && leg.depth < search.criteria.maxPortals;
      probe.limit = Math.min(probe.limit, passes ? ahead.leave : ahead.crossing);
      const eased = this.walking || (entrance === null && ahead.startsInDoorway(face));
      this.fits = eased ? ahead.isSmallEnough(face) : ahead.fitsAtCrossing(face);
    }
    if (face !== null && link !== null) ahead.plan(face, this.fits, Stay.UntilCrossing);
    else ahead.clear();
    if (entrance !== null) behind.plan(entrance, fitted, Stay.AfterCrossing);
    else if (doorway !== null) behind.measure(doorway, probe).plan(doorway, behind.isSmallEnough(doorway), Stay.Always);
    else behind.clear();
    this.sweepColliders(leg, link !== null || entrance !== null || doorway !== null);
    if (doorway !== null && search.criteria.maxPortals > 0) this.sweepFarSide(leg, doorway);
  }

  /** Finds the face ahead, and returns an open one that the sweep starts across without heading into it. */
  private findSweepFaces(leg: Leg): Face | null {
    const { search, approach } = this;
    const { probe } = leg;
    const { index } = leg.scope;
    let doorway: Face | null = null;
    approach.distance = Infinity;
    const { limit, radius, half } = probe;
    if (!this.walking) probe.limit += FACES_AHEAD * (radius + half.x + half.y + half.z);
    search.findFaces(leg, true);
    probe.limit = limit;
    for (let i = 0; i < search.faces.length; i++) {
      const face = index.owners[search.faces.at(i)] as Face;
      const isOpen = face.openLink(search.criteria.party, leg.moment.tick) !== null;
      if (!isOpen && this.walking) this.sweepClosedFace(leg, search.faces.at(i));
      else approach.consider(face, probe.center, probe.direction);
    }
    for (let i = 0; i < search.faces.length && leg.depth === 0; i++) {
      const face = index.owners[search.faces.at(i)] as Face;
      if (face === approach.face || face.openLink(search.criteria.party, leg.moment.tick) === null) continue;
      if (this.behind.measure(face, probe).startsInDoorway(face) && (doorway === null || face.id < doorway.id))
        doorway = face;
    }
    return doorway;
  }

  private sweepClosedFace(leg: Leg, record: number): void {
    const { search } = this;
    const { index } = leg.scope;
    const face = index.owners[record] as Face;
    const { contact } = search.findings.next;
    if (face.locate(offset, leg.probe.center).z > ON_PLANE) return;
    if (!castSolid(leg.probe, index.point(search.candidates.solid, record), null, contact)) return;
    // A door that closed on the shape lets it walk out, but no farther in.
    if (contact.inside && face.toOwnAxes(offset, leg.probe.direction).z <= GRAZE) return;
    if (contact.inside) contact.normal.opposite(face.inward);
    search.keepAperture(leg, face, false);
  }

  /** Sweeps the part of a shape that pokes through a face which its centre does not pass. */
  private sweepFarSide(leg: Leg, doorway: Face): void {
    const { search, behind } = this;
    const link = doorway.openLink(search.criteria.party, leg.moment.tick) as AnyLink;
    const side = search.legs.add().follow(leg, doorway, link, search.criteria.far);
    const entrance = side.entrance as Face;
    behind.measure(entrance, side.probe);
    side.probe.start = 0;
    side.probe.limit = Math.min(search.findings.limit, leg.probe.limit, behind.leave, behind.slidOff);
    if (side.probe.limit < 0) return;
    behind.plan(entrance, behind.isSmallEnough(entrance), Stay.Never);
    this.ahead.clear();
    this.sweepColliders(side, true);
  }

  private sweepColliders(leg: Leg, hasOpenings: boolean): void {
    const { search } = this;
    const { candidates, findings } = search;
    const { probe } = leg;
    const ignoreInside = search.criteria.ignoreInside && leg.depth === 0;
    if (probe.limit < probe.start) return;
    candidates.start(leg, true, false);
    for (let record = candidates.next(); record !== Leaf.None; record = candidates.next()) {
      const { contact } = findings.next;
      if (!(hasOpenings ? this.sweepPieces(leg, contact) : castSolid(probe, candidates.solid, null, contact))) continue;
      if (ignoreInside && contact.inside && contact.distance === 0) continue;
      if (contact.inside && leg.entrance !== null && Math.abs(contact.distance - this.behind.enter) <= ON_PLANE)
        this.meetAtPlane(leg, leg.entrance, contact);
      search.keepCollider(leg, record);
      probe.limit = Math.min(probe.limit, findings.limit);
      candidates.walk.limit = probe.limit - probe.start;
    }
  }

  /** A shape that has only just reached the plane is inside nothing beyond it: it has met a wall that is flush there. */
  private meetAtPlane({ probe }: Leg, { inward }: Face, contact: Contact): void {
    contact.inside = false;
    contact.normal.copy(inward);
    contact.point.difference(contact.point, probe.reachToward(offset, inward));
  }

  /** Sweeps against each piece of the candidate that both openings leave. */
  private sweepPieces({ probe }: Leg, contact: Contact): boolean {
    const { behind, ahead } = this;
    const { start, limit } = probe;
    let nearest = limit;
    behind.prepare(probe);
    ahead.prepare(probe);
    let hit = false;
    for (let i = 0; i < behind.count; i++) {
      for (let j = 0; j < ahead.count; j++) {
        const first = behind.pieces[i];
        const second = ahead.pieces[j];
        probe.start = Math.max(start, first.from, second.from);
        probe.limit = Math.min(nearest, first.to, second.to);
        if (probe.start > probe.limit) continue;
        if (first.clip !== null) first.clip.next = second.clip;
        if (!castSolid(probe, this.search.candidates.solid, first.clip ?? second.clip, trial)) continue;
        if (!hit || trial.distance < nearest || trial.inside) contact.copy(trial);
        nearest = trial.distance;
        hit = true;
      }
    }
    probe.start = start;
    probe.limit = limit;
    return hit;
  }
}
