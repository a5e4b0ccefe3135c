// The one loop behind every overlap: find the legs that the shape reaches through open faces, then test each.
import { overlapSolid } from '../geometry/overlap-solid.js';
import { Probe, ProbeKind } from '../geometry/probe.js';
import { Vec3 } from '../math/vec3.js';
import { type Face, ON_PLANE, WALL_TOLERANCE } from '../portals/face.js';
import type { AnyLink } from '../portals/link.js';
import { Leaf } from '../spatial/nodes.js';
import { Seek } from '../spatial/walk.js';
import { truncateOverlap } from './band.js';
import { Among } from './candidates.js';
import { type Leg, Sight } from './leg.js';
import type { Search } from './search.js';

/** Among facing portals the legs multiply at each depth. Past this many, open faces count as at the depth limit. */
const MAX_LEGS = 1024;
/** The capacity that keeps every finding. */
const ALL = 2 ** 29;

const center = new Vec3();
const extent = new Vec3();

/** Adds the leg beyond a face, if the shape reaches past its wall. */
function addLeg(search: Search, leg: Leg, face: Face, link: AnyLink): void {
  leg.probe.measureAlong(extent, face.right, face.up, face.inward);
  const halfDepth = (face.locate(center, leg.probe.center).z + extent.z - WALL_TOLERANCE) / 2;
  if (halfDepth < 0) return;
  const next = search.legs.add().follow(leg, face, link, search.criteria);
  const { probes, passage, depth } = next;
  while (probes.length <= depth) probes.push(new Probe());
  for (let i = 1; i < depth; i++) {
    probes[i].copyTurned(leg.probes[i], passage.turn);
    passage.carry(probes[i].center, leg.probes[i].center);
  }
  const { pose, right, up, inward, half } = next.entrance as Face;
  const prism = probes[depth];
  prism.kind = ProbeKind.Box;
  prism.radius = 0;
  prism.axisX.copy(right);
  prism.axisY.copy(up);
  prism.axisZ.cross(right, up);
  prism.half.copy(half).z = halfDepth;
  prism.center.x = pose.position.x - inward.x * (WALL_TOLERANCE + halfDepth);
  prism.center.y = pose.position.y - inward.y * (WALL_TOLERANCE + halfDepth);
  prism.center.z = pose.position.z - inward.z * (WALL_TOLERANCE + halfDepth);
  for (let i = 0; i <= depth; i++) probes[i].travelled = probes[i].start = probes[i].limit = 0;
}

function meetFaces(search: Search, leg: Leg): void {
  const { criteria, faces, findings, candidates } = search;
  const { index } = leg.scope;
  if (leg.sight === Sight.Blind) return;
  search.findFaces(leg, Seek.Touching);
  for (let i = 0; i < faces.length; i++) {
    const face = index.owners[faces.at(i)] as Face;
    if (face.locate(center, leg.probe.center).z > ON_PLANE || search.isHidden(leg, faces.at(i))) continue;
    const { contact } = findings.next;
    if (!overlapSolid(leg.probes, leg.depth + 1, index.point(candidates.solid, faces.at(i)), contact)) continue;
    const link = face.openLink(criteria.party, leg.layout.tick);
    if (link !== null && leg.depth < criteria.maxPortals && search.legs.count < MAX_LEGS)
      addLeg(search, leg, face, link);
    else {
      if (contact.distance === 0) contact.normal.opposite(face.inward);
      search.keepAperture(leg, face, link !== null);
    }
  }
}

function meetColliders(search: Search, leg: Leg): void {
  const { candidates, findings } = search;
  if (leg.sight >= Sight.Band) truncateOverlap(search, leg);
  candidates.start(leg, Seek.Touching, Among.Resting);
  for (let record = candidates.next(); record !== Leaf.None; record = candidates.next()) {
    if (!overlapSolid(leg.probes, leg.depth + 1, candidates.solid, findings.next.contact)) continue;
    search.keepCollider(leg, record);
  }
}

/** Runs an overlap. Where portals are involved it keeps every finding, since some may be the same collider twice. */
export function overlap(search: Search): void {
  const { legs, findings } = search;
  const { probe, scope } = legs.first;
  probe.direction.clear();
  probe.travelled = probe.start = probe.limit = 0;
  if (scope.index.faces.size > 0) {
    const { capacity } = findings;
    findings.capacity = ALL;
    for (let i = 0; i < legs.count; i++) meetFaces(search, legs.at(i));
    if (legs.count === 1 && findings.count === 0) findings.capacity = capacity;
  }
  for (let i = 0; i < legs.count; i++) meetColliders(search, legs.at(i));
}
