import { List } from '../math/list.js';
import { Vec3 } from '../math/vec3.js';
import { type Approach, COINCIDENT } from '../portals/approach.js';
import type { Face } from '../portals/face.js';
import type { Scene } from '../scene/scene.js';
import { Leaf } from '../spatial/nodes.js';
import { Seek, Walk } from '../spatial/walk.js';
import { Among, Candidates } from './candidates.js';
import { Criteria } from './criteria.js';
import { Findings } from './findings.js';
import { Flag } from './hit.js';
import { type Leg, Legs } from './leg.js';

const offset = new Vec3();
const rivals = new Walk();

/** Whether `a` lies in the plane of `b`, facing the same way, and holds all of it. */
function covers(a: Face, b: Face): boolean {
  const { x, y, z } = a.locate(offset, b.pose.position);
  if (Math.abs(z) > COINCIDENT || a.toOwnAxes(offset, b.inward).z <= 1 - COINCIDENT) return false;
  const { x: rightX, y: rightY } = a.toOwnAxes(offset, b.right);
  const { x: upX, y: upY } = a.toOwnAxes(offset, b.up);
  return (
    Math.abs(x) + Math.abs(rightX) * b.half.x + Math.abs(upX) * b.half.y <= a.half.x + COINCIDENT &&
    Math.abs(y) + Math.abs(rightY) * b.half.x + Math.abs(upY) * b.half.y <= a.half.y + COINCIDENT
  );
}

/** The state of one running query. A filter that queries gets another. */
export class Search {
  readonly criteria: Criteria;
  readonly candidates: Candidates;
  readonly findings = new Findings();
  readonly legs = new Legs();
  /** The records of the faces that `findFaces` found. */
  readonly faces = new List<number>();
  maxDistance = NaN;
  /** How a cast's colliders are sought: in order only if it wants just the nearest. */
  seek: Seek.Along | Seek.AllAlong = Seek.Along;
  /** The face that won the latest contest, which mostly hides all the others in its place too. */
  private hider: number = Leaf.None;

  constructor(readonly scene: Scene) {
    this.criteria = new Criteria(scene);
    this.candidates = new Candidates(scene, this.criteria);
  }

  /** Keeps the contact in `findings.next` as one with a collider's record. */
  keepCollider(leg: Leg, record: number): void {
    const { next } = this.findings;
    if (next.leg !== leg) next.leg = leg;
    next.record = record;
    next.face = null;
    next.flags = next.contact.inside ? Flag.StartedInside : 0;
    this.findings.keep();
  }

  /** Keeps the contact in `findings.next` as one with a face that stops the query. */
  keepAperture(leg: Leg, face: Face, isOpen: boolean): void {
    const { next } = this.findings;
    next.leg = leg;
    next.face = face;
    next.flags = isOpen ? Flag.Aperture | Flag.DepthLimit : Flag.Aperture;
    next.contact.triangle = -1;
    this.findings.keep();
  }

  /** Keeps the contact in `findings.next` as the place where a leg runs out of what this process holds. */
  keepTruncation(leg: Leg): void {
    const { next } = this.findings;
    next.leg = leg;
    next.face = null;
    next.flags = Flag.Truncated;
    next.contact.triangle = -1;
    this.findings.keep();
  }

  /** Lists the faces near a leg's shape. Given an approach, it finds the first that the centre goes into, and looks no farther. */
  findFaces(leg: Leg, seek: Seek, approach: Approach | null = null): void {
    const { candidates, faces } = this;
    const { index } = leg.scope;
    faces.clear();
    this.hider = Leaf.None;
    if (index.faces.size === 0) return;
    candidates.start(leg, seek, Among.Faces);
    for (let record = candidates.next(); record !== Leaf.None; record = candidates.next()) {
      faces.push(record);
      if (approach === null) continue;
      approach.consider(index.owners[record] as Face, leg.probe.center, leg.probe.direction);
      candidates.walk.limit = approach.distance + leg.probe.travelled - leg.probe.start + COINCIDENT;
    }
  }

  /** Whether the asker would meet another face everywhere on one that `findFaces` listed. */
  isHidden(leg: Leg, record: number): boolean {
    if (this.faces.length === 1) return false;
    if (this.hider !== Leaf.None && this.hides(leg, this.hider, record)) return true;
    const { index } = leg.scope;
    this.hider = record;
    rivals.center.copy((index.owners[record] as Face).pose.position);
    rivals.start(index.faces.nodes, Seek.Touching);
    for (let rival = rivals.next(); rival !== Leaf.None; rival = rivals.next()) {
      if (index.existsAt(rival, leg.layout) && this.hides(leg, rival, this.hider)) this.hider = rival;
    }
    return this.hider !== record;
  }

  private hides({ scope, layout }: Leg, record: number, other: number): boolean {
    const a = scope.index.owners[record] as Face;
    const b = scope.index.owners[other] as Face;
    return a !== b && covers(a, b) && a.outranks(b, this.criteria.party, layout.tick);
  }
}
