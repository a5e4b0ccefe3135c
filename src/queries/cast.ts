// The one loop behind every ray and sweep: test a leg, find the face that its centre line goes into, and go on there.
// All legs count distance from the cast's origin.
import { ProbeKind } from '../geometry/probe.js';
import { GRAZE } from '../geometry/tolerances.js';
import { Vec3 } from '../math/vec3.js';
import { Approach } from '../portals/approach.js';
import type { Face } from '../portals/face.js';
import type { AnyLink } from '../portals/link.js';
import { BandEdge } from './band.js';
import { type Leg, Sight } from './leg.js';
import { RayTracer } from './ray-tracer.js';
import type { Search } from './search.js';
import { SweepTracer } from './sweep-tracer.js';

/** How far (metres) past its end a sweep is followed to tell digging in from sliding past. */
const LOOK_AHEAD = 1;

const offset = new Vec3();

export class Cast {
  /** The leg that the centre ended in. */
  last: Leg;
  readonly sweeps: SweepTracer;
  private readonly rays: RayTracer;
  private readonly approach = new Approach();
  private readonly edge = new BandEdge();

  constructor(private readonly search: Search) {
    this.last = search.legs.first;
    this.rays = new RayTracer(search, this.approach);
    this.sweeps = new SweepTracer(search, this.approach);
  }

  run(): void {
    const { search, approach } = this;
    const { party } = search.criteria;
    const end = search.maxDistance + GRAZE;
    let leg: Leg | null = search.legs.first;
    search.findings.limit = end;
    leg.probe.travelled = leg.probe.start = 0;
    leg.probe.horizon = end + LOOK_AHEAD;
    if (approach.party !== party) approach.party = party;
    if (this.last !== leg) this.last = leg;
    do {
      approach.face = null;
      approach.tick = leg.layout.tick;
      if (leg.sight < Sight.Band) this.trace(leg);
      else this.traceBand(leg);
      leg = approach.face === null ? null : this.meet(leg, approach.face);
    } while (leg !== null);
  }

  /** Stops at the face that ends a leg, or returns the leg beyond it. */
  private meet(leg: Leg, face: Face): Leg | null {
    const { findings, criteria } = this.search;
    const isRay = leg.probe.kind === ProbeKind.Point;
    const crossing = leg.probe.travelled + this.approach.distance;
    const link = face.openLink(criteria.party, leg.layout.tick);
    if (link === null || leg.depth === criteria.maxPortals) {
      if (crossing <= findings.limit) this.stopAt(leg, face, link !== null);
      return null;
    }
    if (!isRay && this.sweeps.walking) this.sweeps.ahead.waitForOpening(face);
    const start = isRay ? crossing : Math.max(leg.probe.start, this.sweeps.ahead.enter);
    // A shape stopped just as it reaches the plane has met this side's wall, whichever way the far one rounds.
    if (start > findings.limit - (isRay || findings.count === 0 ? 0 : GRAZE)) return null;
    const next = this.pass(leg, face, link);
    next.probe.start = start;
    if (crossing <= findings.limit) this.last = next;
    return next;
  }

  private trace(leg: Leg): void {
    if (leg.probe.kind === ProbeKind.Point) this.rays.trace(leg);
    else this.sweeps.trace(leg);
  }

  /** Traces a leg as far as the edge of its band, and ends the cast there unless a face comes first. */
  private traceBand(leg: Leg): void {
    const { search, approach, edge } = this;
    const { findings } = search;
    const { limit } = findings;
    edge.find(leg, false);
    findings.limit = Math.min(limit, edge.distance);
    if (leg.sight === Sight.Band) this.trace(leg);
    findings.limit = findings.count === findings.capacity ? findings.at(0).contact.distance : limit;
    const isRay = leg.probe.kind === ProbeKind.Point;
    // A shape is in this scope until all of it is through.
    const leaves = isRay ? leg.probe.travelled + approach.distance : this.sweeps.ahead.leave;
    if (approach.face !== null && leaves <= edge.distance) return;
    // A shape can poke through a face that its centre would reach only past the edge.
    if (isRay) approach.face = null;
    if (edge.distance < search.maxDistance || edge.distance === 0) edge.truncate(search, leg);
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
    const next = this.search.legs.add().follow(leg, face, link, this.search.criteria);
    next.passage.carry(next.probe.center, this.crossingPoint(leg, offset));
    next.probe.travelled += this.approach.distance;
    return next;
  }
}
