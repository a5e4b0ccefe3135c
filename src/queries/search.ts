import { List } from '../math/list.js';
import { Vec3 } from '../math/vec3.js';
import { type Approach, COINCIDENT } from '../portals/approach.js';
import type { Face } from '../portals/face.js';
import type { Scene } from '../scene/scene.js';
import { Leaf } from '../spatial/nodes.js';
import { Candidates } from './candidates.js';
import { Criteria } from './criteria.js';
import { Findings } from './findings.js';
import { Flag } from './hit.js';
import { type Leg, Legs } from './leg.js';

const offset = new Vec3();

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

  /**
   * Lists the faces near a leg's shape. One is left out if the asker would meet another everywhere on it. Given an
   * approach, it also finds the first face that the centre goes into, and looks no farther.
   */
  findFaces(leg: Leg, isCast: boolean, approach: Approach | null = null): void {
    const { candidates, faces } = this;
    const { index } = leg.scope;
    faces.clear();
    if (index.faces.size === 0) return;
    candidates.start(leg, isCast, true);
    for (let record = candidates.next(); record !== Leaf.None; record = candidates.next()) {
      const face = index.owners[record] as Face;
      let hidden = false;
      for (let i = faces.length - 1; i >= 0 && !hidden; i--) {
        const rival = index.owners[faces.at(i)] as Face;
        if (this.hides(face, rival, leg)) faces.removeAt(i);
        else hidden = this.hides(rival, face, leg);
      }
      if (!hidden) faces.push(record);
      if (approach === null) continue;
      approach.consider(face, leg.probe.center, leg.probe.direction);
      candidates.walk.limit = approach.distance + leg.probe.travelled - leg.probe.start + COINCIDENT;
    }
  }

  private hides(face: Face, other: Face, leg: Leg): boolean {
    return covers(face, other) && face.outranks(other, this.criteria.party, leg.moment.tick);
  }
}
