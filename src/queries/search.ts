import { List } from '../math/list.js';
import { Vec3 } from '../math/vec3.js';
import { COINCIDENT } from '../portals/approach.js';
import type { Face } from '../portals/face.js';
import type { AnyCollider } from '../scene/collider.js';
import { Record } from '../scene/placement/scope-index.js';
import type { Scene } from '../scene/scene.js';
import { Leaf } from '../spatial/nodes.js';
import { Candidates } from './candidates.js';
import { Criteria } from './criteria.js';
import { Findings } from './findings.js';
import { Flag } from './hit.js';
import { type Leg, Legs } from './leg.js';

/** Ranks above every serial number, to put whole classes of findings before or after the rest in a tie. */
const RANK_STEP = 2 ** 44;

const offset = new Vec3();

function coincide(a: Face, b: Face): boolean {
  const { x, y, z } = a.locate(offset, b.pose.position);
  if (Math.abs(x) + Math.abs(y) + Math.abs(z) > COINCIDENT) return false;
  return a.toOwnAxes(offset, b.inward).z > 1 - COINCIDENT;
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
    const { data, owners } = leg.scope.index;
    const { inside } = next.contact;
    next.leg = leg;
    next.collider = owners[record] as AnyCollider;
    next.face = null;
    next.flags = inside ? Flag.StartedInside : 0;
    next.rank = data[record * Record.Size + Record.Serial] + (2 * leg.depth - (inside ? 1 : 0)) * RANK_STEP;
    this.findings.keep();
  }

  /** Keeps the contact in `findings.next` as one with a face that stops the query. */
  keepAperture(leg: Leg, face: Face, isOpen: boolean): void {
    const { next } = this.findings;
    next.leg = leg;
    next.collider = null;
    next.face = face;
    next.flags = isOpen ? Flag.Aperture | Flag.DepthLimit : Flag.Aperture;
    next.rank = face.id + (2 * leg.depth + 0.5) * RANK_STEP;
    next.contact.triangle = -1;
    this.findings.keep();
  }

  /** Lists the faces near a leg's shape. Of those in one place, only the one that the asker meets is listed. */
  findFaces(leg: Leg, isCast: boolean): void {
    const { candidates, faces } = this;
    const { index } = leg.scope;
    faces.clear();
    if (index.faces.size === 0) return;
    candidates.start(leg, isCast, true);
    for (let record = candidates.next(); record !== Leaf.None; record = candidates.next()) {
      const face = index.owners[record] as Face;
      let rival = 0;
      while (rival < faces.length && !coincide(face, index.owners[faces.at(rival)] as Face)) rival++;
      if (rival === faces.length) faces.push(record);
      else if (face.outranks(index.owners[faces.at(rival)] as Face, this.criteria.party, leg.moment.tick))
        faces.set(rival, record);
    }
  }
}
