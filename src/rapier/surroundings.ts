// Finds the gates that a body may touch in the coming step.
import { Form } from '../geometry/form.js';
import { boundsOf } from '../geometry/solid.js';
import { Bounds } from '../math/bounds.js';
import { List } from '../math/list.js';
import { Pose } from '../math/pose.js';
import { Vec3 } from '../math/vec3.js';
import { COINCIDENT } from '../portals/approach.js';
import { type Face, ON_PLANE, WALL_TOLERANCE } from '../portals/face.js';
import type { Party } from '../scene/party.js';
import { Leaf } from '../spatial/nodes.js';
import { Seek, Walk } from '../spatial/walk.js';
import { senseOf } from './carving.js';
import type { DynamicMirror } from './dynamic-mirror.js';
import type { Doorway, Gate } from './gate.js';

/** How far (metres) a body with no face in sight goes before it looks again. It looks twice as far. */
const LOOKOUT = 2;
/** How much farther (metres) than its velocity says a body may go in a step, as when it is struck. */
const SURPRISE = 0.5;
/** A body that pokes less than this (metres) through a plane is clear of it. */
const CLEAR = 0.01;

const walk = new Walk();
const faces = new List<Face>();
const found = new List<Gate>();
const closed = new List<Face>();
const straddled = new List<Face>();
const center = new Vec3();
const velocity = new Vec3();
const local = new Vec3();
const heading = new Vec3();
const spot = new Vec3();
const now = new Pose();
const relative = new Pose();
const bounds = new Bounds();
const form = new Form();

/** Where in `faces` the winner of the latest contest is. It mostly hides all the others in its place too. */
let winner = 0;

/** Whether a party meets `other` instead of `face`, at `spot`. */
function hides(other: Face, face: Face, party: Party | null, tick: number): boolean {
  if (other === face || other.toOwnAxes(heading, face.inward).z < 1 - COINCIDENT) return false;
  const { x, y, z } = other.locate(heading, spot);
  const off = Math.max(Math.abs(x) - other.half.x, Math.abs(y) - other.half.y, Math.abs(z));
  return off <= COINCIDENT && other.outranks(face, party, tick);
}

/** Whether a party meets another face instead, where this one is nearest to `center`. */
function isOutranked(place: number, party: Party | null, tick: number): boolean {
  const face = faces.at(place);
  const { pose, half, right, up } = face;
  const { x, y } = face.locate(spot, center);
  // Just inside the rim, or a neighbour that shares an edge would hide it.
  const across = Math.sign(x) * Math.min(Math.abs(x), half.x - WALL_TOLERANCE);
  const above = Math.sign(y) * Math.min(Math.abs(y), half.y - WALL_TOLERANCE);
  spot.x = pose.position.x + right.x * across + up.x * above;
  spot.y = pose.position.y + right.y * across + up.y * above;
  spot.z = pose.position.z + right.z * across + up.z * above;
  if (winner < faces.length && hides(faces.at(winner), face, party, tick)) return true;
  winner = place;
  for (let i = 0; i < faces.length; i++) if (hides(faces.at(i), faces.at(winner), party, tick)) winner = i;
  return winner !== place;
}

/** Whether some of a face may stand behind an opening. Faces in one plane are left to their ranks. */
function standsBehind(face: Face, opening: Face): boolean {
  const { center, half } = boundsOf(bounds, face.outline(form), relative.relative(opening.pose, face.pose));
  return (
    senseOf(opening) * center.z + half.z > COINCIDENT &&
    Math.abs(center.x) - half.x < opening.half.x - WALL_TOLERANCE &&
    Math.abs(center.y) - half.y < opening.half.y - WALL_TOLERANCE
  );
}

function replace<T>(list: List<T>, items: List<T>): void {
  list.clear();
  for (let i = 0; i < items.length; i++) list.push(items.at(i));
}

export class Surroundings {
  /** How far the body can yet go before it must look for faces. */
  leeway = NaN;
  /** The open face that it is nearest to. That is among `gates`, with the closed ones. */
  doorway: Doorway | null = null;
  readonly gates = new List<Gate>();
  /** Closed faces that it came to from behind and has not yet cleared. They are not there for it. */
  private readonly passing = new List<Face>();
  /** How far from its centre it can touch anything in this step. */
  private range = NaN;

  constructor(private readonly mirror: DynamicMirror) {
    this.doubt();
  }

  doubt(): void {
    this.leeway = 0;
  }

  /** Looks again, and returns whether its gates changed. */
  survey(): boolean {
    const { entity, rigidBody, stage } = this.mirror;
    const { position, rotation } = entity.getPose(now);
    const { x, y, z } = rigidBody.linvel(velocity);
    this.range = this.mirror.reach + Math.sqrt(x * x + y * y + z * z) * stage.timestep + SURPRISE;
    center.rotated(this.mirror.center, rotation).sum(center, position);
    this.findFaces();
    this.leeway = faces.length === 0 ? LOOKOUT : 0;
    found.clear();
    straddled.clear();
    this.findGates();
    replace(this.passing, straddled);
    return this.takeGates();
  }

  /** Whether a point of the body lies beyond the plane of one of its gates. */
  isPastGate(point: Vec3): boolean {
    const { gates } = this;
    const { position, rotation } = this.mirror.entity.getPose(now);
    center.rotated(point, rotation).sum(center, position);
    for (let i = 0; i < gates.length; i++) if (gates.at(i).face.locate(local, center).z > ON_PLANE) return true;
    return false;
  }

  leave(): void {
    found.clear();
    this.doorway = null;
    this.takeGates();
  }

  private findFaces(): void {
    const { index, scene } = this.mirror.stage.scope;
    faces.clear();
    if (index.faces.size === 0) return;
    index.faces.commit();
    walk.center.copy(center);
    walk.half.x = walk.half.y = walk.half.z = this.range + 2 * LOOKOUT;
    walk.start(index.faces.nodes, Seek.Touching);
    for (let record = walk.next(); record !== Leaf.None; record = walk.next()) {
      if (index.existsAt(record, scene.clock.present)) faces.push(index.owners[record] as Face);
    }
  }

  private findGates(): void {
    const { range, mirror } = this;
    const { party, scene } = mirror.entity;
    const { tick } = scene.clock.present;
    let nearest: Face | null = null;
    let nearestTwin: Face | null = null;
    let least = 1 / 0;
    for (let i = 0; i < faces.length; i++) {
      const face = faces.at(i);
      const { x, y, z } = face.locate(local, center);
      if (Math.max(Math.abs(x) - face.half.x, Math.abs(y) - face.half.y, Math.abs(z)) > range) continue;
      if (z > ON_PLANE || (this.passing.indexOf(face) >= 0 && this.pokesThrough(face))) straddled.push(face);
      if (z > ON_PLANE || isOutranked(i, party, tick)) continue;
      const link = face.openLink(party, tick);
      if (link === null) {
        if (straddled.indexOf(face) < 0) closed.push(face);
        continue;
      }
      // Between doors side by side, what counts is where the body will be when the step ends or it gets there.
      const speed = face.toOwnAxes(heading, velocity).z;
      const time = speed > 0 ? Math.min(mirror.stage.timestep, -z / speed) : 0;
      const distance =
        Math.max(0, Math.abs(x + heading.x * time) - face.half.x) ** 2 +
        Math.max(0, Math.abs(y + heading.y * time) - face.half.y) ** 2 +
        (z + speed * time) ** 2;
      if (distance >= least) continue;
      least = distance;
      nearest = face;
      nearestTwin = face.twin(link, tick);
    }
    for (let i = 0; i < closed.length; i++) {
      const face = closed.at(i);
      found.push(mirror.stage.gateAt(face, null, nearest !== null && standsBehind(face, nearest) ? nearest : null));
    }
    closed.clear();
    const doorway = nearest === null ? null : (mirror.stage.gateAt(nearest, nearestTwin) as Doorway);
    this.doorway = doorway;
    if (doorway === null) return;
    found.push(doorway);
    while (doorway.depth < 2 * range) doorway.depth *= 2;
  }

  private pokesThrough(face: Face): boolean {
    this.mirror.measure(bounds, relative.relative(face.pose, this.mirror.entity.getPose(now)), false);
    return senseOf(face) * bounds.center.z + bounds.half.z > CLEAR;
  }

  private takeGates(): boolean {
    const { gates } = this;
    let changed = gates.length !== found.length;
    for (let i = 0; i < found.length; i++) {
      changed ||= gates.indexOf(found.at(i)) < 0;
      found.at(i).users++;
    }
    for (let i = 0; i < gates.length; i++) gates.at(i).users--;
    replace(gates, found);
    return changed;
  }
}
