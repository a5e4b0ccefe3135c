// One leg of a sweep.
import { castSolid } from '../geometry/cast-solid.js';
import { Contact } from '../geometry/contact.js';
import { overlapSolid } from '../geometry/overlap-solid.js';
import { Probe } from '../geometry/probe.js';
import { GRAZE, SKIN } from '../geometry/tolerances.js';
import { Vec3 } from '../math/vec3.js';
import type { Approach } from '../portals/approach.js';
import { type Face, ON_PLANE, WALL_TOLERANCE } from '../portals/face.js';
import type { AnyLink } from '../portals/link.js';
import { Leaf } from '../spatial/nodes.js';
import type { Leg } from './leg.js';
import { Opening, Stay } from './opening.js';
import type { Search } from './search.js';

/**
 * Pieces overlap, and a later one is cut where the collider has no edge, which can tilt its normal. So it counts only if
 * it is met this much sooner (metres).
 */
const PIECE_TIE = 1e-5;

const trial = new Contact();
const offset = new Vec3();
const dot = new Probe();
const dots = [dot];
dot.radius = SKIN / 2;
dot.travelled = dot.start = dot.limit = 0;

export class SweepTracer {
  /** For characters: closed faces are walls, and a shape small enough for an opening slides in along its edges. */
  walking = false;

  /** The face that the shape is heading into, and the one that it came out of or starts across. */
  readonly ahead = new Opening();
  private readonly behind = new Opening();
  /** Whether it fits the face ahead. */
  private fits = false;

  /** It leaves the face that ends the leg, if any, in `approach`. */
  constructor(
    private readonly search: Search,
    private readonly approach: Approach,
  ) {}

  /** A sweep finds its faces first, since they decide which parts of colliders count. */
  trace(leg: Leg): void {
    const { search, approach, ahead, behind } = this;
    const { probe, entrance } = leg;
    probe.limit = search.findings.limit;
    if (leg.scope.index.faces.size === 0 && entrance === null) {
      this.sweepColliders(leg, false);
      return;
    }
    const doorway = this.findFaces(leg);
    const { face } = approach;
    const link = face?.openLink(search.criteria.party, leg.moment.tick) ?? null;
    const fitted = this.fits;
    if (face !== null) {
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
  private findFaces(leg: Leg): Face | null {
    const { search, approach } = this;
    const { probe } = leg;
    const { index } = leg.scope;
    let doorway: Face | null = null;
    approach.distance = Infinity;
    const { limit } = probe;
    // A slanting sweep straddles a plane any distance before its centre gets there.
    if (!this.walking) probe.limit = 1 / 0;
    search.findFaces(leg, true, this.walking ? null : approach);
    probe.limit = limit;
    for (let i = 0; i < search.faces.length && this.walking; i++) {
      const face = index.owners[search.faces.at(i)] as Face;
      const isOpen = face.openLink(search.criteria.party, leg.moment.tick) !== null;
      if (!isOpen) this.sweepClosedFace(leg, search.faces.at(i));
      else approach.consider(face, probe.center, probe.direction);
    }
    if (approach.face !== null && !this.ahead.measure(approach.face, probe).isReachedBy(probe) && !this.walking)
      approach.face = null;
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
    // It must win a tie with its wall, whichever way the two round.
    contact.distance = Math.max(0, contact.distance - GRAZE);
    search.keepAperture(leg, face, false);
  }

  /** Sweeps the part of a shape that pokes through a face which its centre does not pass. */
  private sweepFarSide(leg: Leg, doorway: Face): void {
    const { search, behind } = this;
    const link = doorway.openLink(search.criteria.party, leg.moment.tick) as AnyLink;
    const side = search.legs.add().follow(leg, doorway, link, search.criteria);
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
  private meetAtPlane({ probe }: Leg, face: Face, contact: Contact): void {
    const { start } = probe;
    const { clip } = this.behind.pieces[0];
    contact.inside = false;
    contact.normal.copy(face.inward);
    contact.point.difference(contact.point, probe.reachToward(offset, face.inward));
    dot.center.copy(contact.point);
    if (overlapSolid(dots, 1, this.search.candidates.solid, trial)) {
      contact.triangle = trial.triangle;
      return;
    }
    // That is off the collider. Coming from just before the wall tells where on the shape it touches.
    probe.start = contact.distance + (2 * WALL_TOLERANCE) / face.toOwnAxes(offset, probe.direction).z;
    if (castSolid(probe, this.search.candidates.solid, clip, trial) && !trial.inside) {
      contact.point.copy(trial.point);
      contact.triangle = trial.triangle;
    }
    probe.start = start;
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
        if (hit && !trial.inside && trial.distance > nearest - PIECE_TIE) continue;
        contact.copy(trial);
        nearest = trial.distance;
        hit = true;
      }
    }
    probe.start = start;
    probe.limit = limit;
    return hit;
  }
}
