// One leg of a sweep.

import { castSolid } from '../geometry/cast-solid.js';
import { Contact } from '../geometry/contact.js';
import { overlapSolid } from '../geometry/overlap-solid.js';
import { Probe } from '../geometry/probe.js';
import { PARALLEL, SKIN } from '../geometry/tolerances.js';
import { List } from '../math/list.js';
import { Quat } from '../math/quat.js';
import { Vec3 } from '../math/vec3.js';
import type { Approach } from '../portals/approach.js';
import { type Face, WALL_TOLERANCE } from '../portals/face.js';
import type { AnyLink } from '../portals/link.js';
import { Leaf } from '../spatial/nodes.js';
import { Seek } from '../spatial/walk.js';
import { BandEdge } from './band.js';
import { Among } from './candidates.js';
import { headsInto, sweepIfClosed } from './closed-face.js';
import { type Leg, Sight } from './leg.js';
import { Opening, Stay } from './opening.js';
import type { Search } from './search.js';
import { sweepPieces } from './sweep-pieces.js';

/**
 * Each doorway that a shape starts across multiplies the pieces of a collider, so only this many open up their walls:
 * the oldest. It is one for each side of a room.
 */
const MAX_DOORWAYS = 6;

const trial = new Contact();
const offset = new Vec3();
const dot = new Probe();
const dots = [dot];
dot.radius = SKIN / 2;
dot.travelled = dot.start = dot.limit = 0;
const pressed = new Probe();
pressed.start = 0;
pressed.travelled = 2 * WALL_TOLERANCE;
pressed.limit = 4 * WALL_TOLERANCE;
const NO_TURN = new Quat();

/** Whether all of a face is in front of another. Where two cross, a shape in one doorway is not in the other's. */
function standsClearBefore({ pose, right, up, half }: Face, other: Face): boolean {
  const sideways = Math.abs(other.toOwnAxes(offset, right).z) * half.x;
  const upward = Math.abs(other.toOwnAxes(offset, up).z) * half.y;
  return other.locate(offset, pose.position).z + sideways + upward < -WALL_TOLERANCE;
}

export class SweepTracer {
  /** For characters: closed faces are walls, and a shape small enough for an opening slides in along its edges. */
  walking = false;
  /** The link that a character passed last. While that is open it can walk clear of the doorway, whoever's it is. */
  cameBy: AnyLink | null = null;
  /** Whether a character is in every doorway that it reaches into, and not only those that its centre is before. */
  sidling = false;

  /** The face that the shape is heading into. */
  readonly ahead = new Opening(this);
  /** The face that it came out of, or those that it starts across. */
  private readonly behind = Array.from({ length: MAX_DOORWAYS }, () => new Opening(this));
  /** A face that it may poke out through. */
  private readonly beyond = new Opening(this);
  private readonly doorways = new List<Face>();
  /** Those of the above that cut the colliders at hand. */
  private readonly openings = new List<Opening>();
  private readonly edge = new BandEdge();
  /** Whether it fits the face ahead. */
  private fits = false;

  /** It leaves the face that ends the leg, if any, in `approach`. */
  constructor(
    private readonly search: Search,
    private readonly approach: Approach,
  ) {}

  trace(leg: Leg): void {
    leg.probe.limit = this.search.findings.limit;
    this.openings.clear();
    if (leg.scope.index.faces.size === 0 && leg.entrance === null) this.sweepColliders(leg);
    else this.traceAmongFaces(leg);
  }

  /** A sweep finds its faces first, since they decide which parts of colliders count. */
  private traceAmongFaces(leg: Leg): void {
    const { search, approach, ahead, behind, doorways, openings } = this;
    const { probe, entrance } = leg;
    this.findFaces(leg);
    const { face } = approach;
    const link = face?.openLink(search.criteria.party, leg.layout.tick) ?? null;
    const fitted = this.fits;
    if (face !== null) {
      const passes = link !== null && leg.depth < search.criteria.maxPortals;
      probe.limit = Math.min(probe.limit, passes ? ahead.leave : ahead.crossing);
      const eased = this.walking || (entrance === null && ahead.startsInDoorway(face, false));
      this.fits = eased ? ahead.isSmallEnough(face) : ahead.fitsAtCrossing(face);
      if (this.walking && this.isNextDoor(face)) this.fits = false;
    }
    if (face !== null && link !== null) openings.push(ahead.plan(face, this.fits, Stay.UntilCrossing));
    if (entrance !== null) openings.push(behind[0].plan(entrance, fitted, Stay.AfterCrossing));
    for (let i = 0; i < doorways.length && i < MAX_DOORWAYS; i++) {
      const fits = behind[i].measure(doorways.at(i), probe).isSmallEnough(doorways.at(i));
      openings.push(behind[i].plan(doorways.at(i), fits, Stay.Always));
    }
    for (let i = 0; i < search.faces.length && this.walking; i++)
      sweepIfClosed(search, leg, search.faces.at(i), openings, face);
    this.sweepColliders(leg);
    for (let i = 0; i < doorways.length && search.criteria.maxPortals > 0; i++) this.sweepFarSide(leg, doorways.at(i));
  }

  /** Finds the face ahead, and the open ones that the sweep starts across without heading into them. */
  private findFaces(leg: Leg): void {
    const { search, approach } = this;
    const { probe } = leg;
    const { index } = leg.scope;
    this.doorways.clear();
    approach.distance = Infinity;
    const { limit } = probe;
    // A slanting sweep straddles a plane any distance before its centre gets there.
    if (!this.walking) probe.limit = 1 / 0;
    search.findFaces(leg, Seek.Along, this.walking ? null : approach);
    probe.limit = limit;
    for (let i = 0; i < search.faces.length && this.walking; i++) {
      const face = index.owners[search.faces.at(i)] as Face;
      const isOpen = face.openLink(search.criteria.party, leg.layout.tick) !== null;
      if (isOpen && !search.isHidden(leg, search.faces.at(i))) approach.consider(face, probe.center, probe.direction);
    }
    if (approach.face !== null && !this.ahead.measure(approach.face, probe).isReachedBy(probe) && !this.walking)
      approach.face = null;
    for (let i = 0; i < search.faces.length && leg.depth === 0; i++) {
      const face = index.owners[search.faces.at(i)] as Face;
      if (face !== approach.face && this.startsAcross(leg, search.faces.at(i))) this.addDoorway(face);
    }
  }

  /** Whether the shape is in another doorway of the same wall. It cannot slide from there to this one, however thin the jamb. */
  private isNextDoor(face: Face): boolean {
    const { doorways } = this;
    for (let i = 0; i < doorways.length; i++) {
      const { half } = doorways.at(i);
      const { x, y, z } = doorways.at(i).locate(offset, face.pose.position);
      const gap = Math.max(Math.abs(x) - half.x - face.half.x, Math.abs(y) - half.y - face.half.y);
      if (Math.abs(z) <= WALL_TOLERANCE && gap >= -WALL_TOLERANCE) return true;
    }
    return false;
  }

  /** The link that a shape in a face's doorway pokes through, if any. */
  private linkAcross({ layout, probe }: Leg, face: Face): AnyLink | null {
    const { cameBy } = this;
    const isExit = cameBy?.isOpen && face === cameBy.portal.nearAt.current;
    return (
      face.openLink(this.search.criteria.party, layout.tick) ?? (isExit && !headsInto(face, probe) ? cameBy : null)
    );
  }

  /** Whether the shape starts in the doorway of a face that is open to it. */
  private startsAcross(leg: Leg, record: number): boolean {
    const { search } = this;
    const face = leg.scope.index.owners[record] as Face;
    if (this.linkAcross(leg, face) === null) return false;
    return this.beyond.measure(face, leg.probe).startsInDoorway(face, this.sidling) && !search.isHidden(leg, record);
  }

  /** Where a room is shallower than the part that pokes into it: the nearest face by which that pokes out again. */
  private findWayOn(side: Leg, entrance: Face): Face | null {
    const { search } = this;
    if (side.depth === search.criteria.maxPortals || side.scope.index.faces.size === 1) return null;
    search.findFaces(side, Seek.Along);
    let nearest: Face | null = null;
    for (let i = 0, least = 1 / 0; i < search.faces.length; i++) {
      const face = side.scope.index.owners[search.faces.at(i)] as Face;
      if (!standsClearBefore(face, entrance)) continue;
      const distance = -face.locate(offset, side.probe.center).z;
      const isBetter = nearest === null || distance < least || (distance === least && face.id < nearest.id);
      if (!isBetter || !this.startsAcross(side, search.faces.at(i))) continue;
      nearest = face;
      least = distance;
    }
    return nearest;
  }

  /** Keeps them in the order that they were made, so that the answer never depends on the shape of a tree. */
  private addDoorway(face: Face): void {
    const { doorways } = this;
    let place = doorways.length;
    doorways.push(face);
    for (; place > 0 && doorways.at(place - 1).id > face.id; place--) doorways.set(place, doorways.at(place - 1));
    doorways.set(place, face);
  }

  /** Sweeps the part of a shape that pokes through a face which its centre does not pass. */
  private sweepFarSide(leg: Leg, doorway: Face): void {
    const { search, openings, beyond } = this;
    const behind = this.behind[0];
    const link = this.linkAcross(leg, doorway) as AnyLink;
    const side = search.legs.add().follow(leg, doorway, link, search.criteria);
    const entrance = side.entrance as Face;
    behind.measure(entrance, side.probe);
    side.probe.start = 0;
    side.probe.limit = Math.min(search.findings.limit, leg.probe.limit, behind.leave, behind.slidOff);
    if (side.probe.limit < 0) return;
    const wayOn = this.findWayOn(side, entrance);
    openings.clear();
    openings.push(behind.plan(entrance, behind.isSmallEnough(entrance), Stay.Never));
    if (wayOn !== null)
      openings.push(beyond.plan(wayOn, beyond.measure(wayOn, side.probe).isSmallEnough(wayOn), Stay.Never));
    if (side.sight < Sight.Band) this.sweepColliders(side);
    else this.sweepBand(side);
    if (wayOn !== null) this.sweepFarSide(side, wayOn);
  }

  /** Sweeps the part that pokes into a scope which lives elsewhere. A character must be able to back out, whatever is there. */
  private sweepBand(side: Leg): void {
    const { edge } = this;
    const { probe } = side;
    const { limit } = probe;
    edge.find(side, true);
    probe.limit = Math.min(limit, edge.distance);
    if (side.sight === Sight.Band) this.sweepColliders(side);
    probe.limit = limit;
    const isReached = edge.distance < Math.min(limit, this.search.maxDistance) || edge.distance === 0;
    if (isReached && !this.walking) edge.truncate(this.search, side);
  }

  private sweepColliders(leg: Leg): void {
    const { search, openings } = this;
    const { candidates, findings } = search;
    const { solid } = candidates;
    const { probe, entrance } = leg;
    const ignoreInside = search.criteria.ignoreInside && leg.depth === 0;
    if (probe.limit < probe.start) return;
    candidates.start(leg, search.seek, Among.Resting);
    for (let record = candidates.next(); record !== Leaf.None; record = candidates.next()) {
      const { contact } = findings.next;
      if (
        !(openings.length > 0 ? sweepPieces(probe, solid, openings, contact) : castSolid(probe, solid, null, contact))
      )
        continue;
      if (ignoreInside && contact.inside && contact.distance === 0) continue;
      const isTouch = contact.inside && entrance !== null && this.behind[0].isAtPlane(contact);
      if (isTouch && !this.meetAtPlane(probe, entrance, contact)) continue;
      if (contact.inside && entrance !== null && this.walking) this.behind[0].barWay(entrance, contact);
      search.keepCollider(leg, record);
      probe.limit = Math.min(probe.limit, findings.limit);
      candidates.walk.limit = probe.limit - probe.start;
    }
  }

  /**
   * A shape that has only just reached the plane is inside nothing beyond it. It touches a wall that is flush there,
   * which is a hit if it heads in.
   */
  private meetAtPlane(probe: Probe, { inward }: Face, contact: Contact): boolean {
    const { solid } = this.search.candidates;
    const { point } = contact;
    const { direction } = probe;
    if (direction.x * inward.x + direction.y * inward.y + direction.z * inward.z >= -PARALLEL) return false;
    contact.inside = false;
    contact.normal.copy(inward);
    pressed.center.copy(point);
    dot.center.copy(point.difference(point, probe.reachToward(offset, inward)));
    if (!overlapSolid(dots, 1, solid, trial)) {
      // The middle of its front is off the collider. Pressing it square onto the wall tells where it touches.
      const { plane } = this.behind[0].pieces[0];
      plane.next = null;
      pressed.copyTurned(probe, NO_TURN);
      pressed.direction.opposite(inward);
      pressed.horizon = pressed.limit;
      if (!castSolid(pressed, solid, plane, trial) || trial.inside) return true;
      point.copy(trial.point);
    }
    contact.triangle = trial.triangle;
    return true;
  }
}
