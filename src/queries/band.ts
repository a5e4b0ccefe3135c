// Where a query runs out of what this process holds. Of a scope that lives elsewhere it has only the bands: the boxes
// that reach `bandDepth` to each side of an opening and as far beyond its rim.
import { Form } from '../geometry/form.js';
import { overlapSolid } from '../geometry/overlap-solid.js';
import { SolidRef } from '../geometry/solid.js';
import { Pose } from '../math/pose.js';
import { Quat } from '../math/quat.js';
import { Vec3 } from '../math/vec3.js';
import { type Face, ON_PLANE, WALL_TOLERANCE } from '../portals/face.js';
import type { Custody, FilledBands } from '../scene/custody.js';
import { type Leg, Sight } from './leg.js';
import type { Search } from './search.js';

const center = new Vec3();
const heading = new Vec3();
const extent = new Vec3();
/** The band's half sizes. */
const reach = new Vec3();
/** How far the shape's centre can be from the band's along each axis, with all of the shape in the band. */
const room = new Vec3();
const turn = new Quat();
const form = new Form();
const pose = new Pose();
const beyond = new SolidRef();

/** Finds how deep a face's band has its ghosts. That is less for one that has moved, and below 0 for a new one. */
function measureDepth(face: Face, filled: FilledBands): void {
  const { scope, portal, pose, half } = face;
  const { bandDepth } = scope.custody as Custody;
  const bands = filled.get(portal.id);
  const height = scope.dimensions === 2 ? 0 : half.y + bandDepth;
  const radius = Math.sqrt((half.x + bandDepth) ** 2 + height ** 2 + bandDepth ** 2);
  face.filledAmong = filled;
  face.filledDepth = -1;
  for (let i = 0; bands !== undefined && i < bands.length; i++) {
    const band = bands[i];
    const { x, y, z } = center.difference(pose.position, band.pose.position);
    turn.product(turn.invert(band.pose.rotation), pose.rotation);
    const swing = 2 * radius * Math.sqrt(turn.x ** 2 + turn.y ** 2 + turn.z ** 2);
    const shift = Math.sqrt(x * x + y * y + z * z) + swing + Math.max(0, half.x - band.half.x, half.y - band.half.y);
    face.filledDepth = Math.max(face.filledDepth, Math.min(bandDepth, band.depth - (shift > ON_PLANE ? shift : 0)));
  }
}

/** Measures a leg's shape in a band's axes. */
function measure({ probe, scope, moment }: Leg, face: Face): void {
  const filled = (scope.custody as Custody).filled.at(moment.tick);
  if (face.filledAmong !== filled) measureDepth(face, filled);
  reach.z = face.filledDepth;
  reach.x = face.half.x + reach.z;
  reach.y = scope.dimensions === 2 ? 1 / 0 : face.half.y + reach.z;
  probe.measureAlong(extent, face.right, face.up, face.inward);
  room.difference(reach, extent);
  face.locate(center, probe.center);
  face.toOwnAxes(heading, probe.direction);
}

/** The face whose band a leg starts in, if that is held. It leaves the leg measured in it. */
function findBand(leg: Leg): Face | null {
  if (leg.sight !== Sight.Band) return null;
  if (leg.entrance !== null) {
    measure(leg, leg.entrance);
    return reach.z >= 0 ? leg.entrance : null;
  }
  const { bands } = leg.scope.custody as Custody;
  for (let i = 0; i < bands.length; i++) {
    measure(leg, bands[i]);
    if (Math.abs(center.x) <= room.x && Math.abs(center.y) <= room.y && Math.abs(center.z) <= room.z) return bands[i];
  }
  return null;
}

/** Where a cast's shape begins to leave its band. Beyond that it might touch something that is not held here. */
export class BandEdge {
  distance = NaN;
  private readonly outward = new Vec3();

  /** Of a shape that only `pokes` out of the leg's entrance, the part behind that face does not count. */
  find(leg: Leg, pokes: boolean): void {
    const { probe, entrance } = leg;
    const face = findBand(leg);
    if (face === null) {
      this.distance = probe.start;
      if (entrance === null) this.outward.copy(probe.direction);
      else this.outward.opposite(entrance.inward);
      return;
    }
    this.distance = 1 / 0;
    for (let axis = 0; axis < 3; axis++) {
      const speed = axis === 0 ? heading.x : axis === 1 ? heading.y : heading.z;
      const offset = axis === 0 ? center.x : axis === 1 ? center.y : center.z;
      const most = axis === 0 ? room.x : axis === 1 ? room.y : room.z;
      const atStart = offset + speed * (probe.start - probe.travelled);
      // The side that it may stick out of from the start. What is behind the entrance is in the other scope.
      const nearSide = axis === 2 || atStart < 0 ? -1 : 1;
      const isOut = nearSide * atStart > most;
      if (!isOut && (speed === 0 || (pokes && axis === 2 && speed > 0))) continue;
      const side = isOut ? nearSide : speed < 0 ? -1 : 1;
      const distance = isOut ? probe.start : Math.max(probe.start, probe.travelled + (side * most - offset) / speed);
      if (!(distance < this.distance)) continue;
      this.distance = distance;
      this.outward.copy(axis === 0 ? face.right : axis === 1 ? face.up : face.inward);
      if (side < 0) this.outward.opposite(this.outward);
    }
  }

  /** Ends the cast there. */
  truncate(search: Search, leg: Leg): void {
    const { probe } = leg;
    const { contact } = search.findings.next;
    const ahead = this.distance - probe.travelled;
    const point = probe.reachToward(contact.point, this.outward);
    point.x += probe.center.x + probe.direction.x * ahead;
    point.y += probe.center.y + probe.direction.y * ahead;
    point.z += probe.center.z + probe.direction.z * ahead;
    contact.distance = this.distance;
    contact.normal.opposite(this.outward);
    search.keepTruncation(leg);
  }
}

/** Adds a truncation if an overlap's leg reaches past its band. */
export function truncateOverlap(search: Search, leg: Leg): void {
  const { contact } = search.findings.next;
  const { entrance, probe, scope } = leg;
  const isHeld = findBand(leg) !== null;
  if (entrance === null) {
    if (isHeld) return;
    contact.distance = 0;
    contact.point.copy(probe.center);
    contact.normal.clear().y = 1;
  } else {
    if (isHeld && -center.z <= room.z) return;
    // Only the prism over the opening counts, so the test is with the part of that which lies past the band.
    const from = isHeld ? reach.z : 0;
    const halfDepth = leg.probes[leg.depth].half.z + WALL_TOLERANCE;
    const { inward } = entrance;
    entrance.outline(form);
    if (scope.dimensions === 2) form.size.x = halfDepth;
    else form.size.z = halfDepth;
    pose.copy(entrance.pose);
    pose.position.x -= inward.x * (from + halfDepth);
    pose.position.y -= inward.y * (from + halfDepth);
    pose.position.z -= inward.z * (from + halfDepth);
    beyond.setForm(form);
    beyond.setPose(pose);
    if (!overlapSolid(leg.probes, leg.depth + 1, beyond, contact)) return;
    if (contact.distance === 0) contact.normal.copy(inward);
  }
  search.keepTruncation(leg);
}
