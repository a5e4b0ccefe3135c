import { Spare } from '../../math/constants.js';
import { ownLayout } from '../../math/scratch.js';
import { UNIT_Z, Vec3 } from '../../math/vec3.js';
import { Leaf } from '../../spatial/nodes.js';
import { Seek } from '../../spatial/walk.js';
import { Run } from '../bundles.js';
import type { Clip } from '../clip.js';
import { Contact } from '../contact.js';
import type { Mesh } from '../mesh.js';
import { fitSweep, startMeshWalk } from '../mesh-walk.js';
import type { Outline } from '../outline.js';
import { type Probe, ProbeKind } from '../probe.js';
import type { Target } from '../target.js';
import { PARALLEL, SKIN } from '../tolerances.js';
import { rank, rankWall } from './polygon-walls.js';
import { separatingAxes } from './separating-axes.js';
import { sweepConvex } from './sweep-convex.js';
import { findTouchPoint } from './touch-point.js';

const trial = new Contact();
/** Two axes across the direction of travel, and how far the probe reaches along them and ahead. */
const right = new Vec3();
const up = new Vec3();
const extent = new Vec3();
const facing = new Vec3();
const corner = new Vec3();
/** How far rounding may put a triangle's plane out, times twice its area. It matters on long slivers. */
const plane = ownLayout({ doubt: NaN });

/** A quick test that rules out most triangles. For the rest it sets `probe.start` to a time before any touch. */
function mayMeet(probe: Probe, { a, b, c }: Target): boolean {
  const { center, direction, axisX, axisY, axisZ, half } = probe;
  const aX = a.x - center.x;
  const aY = a.y - center.y;
  const aZ = a.z - center.z;
  const bX = b.x - center.x;
  const bY = b.y - center.y;
  const bZ = b.z - center.z;
  const cX = c.x - center.x;
  const cY = c.y - center.y;
  const cZ = c.z - center.z;
  for (let i = 0; i < 2; i++) {
    const { x, y, z } = i === 0 ? right : up;
    const onA = aX * x + aY * y + aZ * z;
    const onB = bX * x + bY * y + bZ * z;
    const onC = cX * x + cY * y + cZ * z;
    if (Math.max(Math.min(onA, onB, onC), -Math.max(onA, onB, onC)) > (i === 0 ? extent.x : extent.y)) return false;
  }

  const aAhead = aX * direction.x + aY * direction.y + aZ * direction.z;
  const bAhead = bX * direction.x + bY * direction.y + bZ * direction.z;
  const cAhead = cX * direction.x + cY * direction.y + cZ * direction.z;
  const abreast = Math.min(aAhead, bAhead, cAhead) - extent.z;
  if (abreast > probe.limit || Math.max(aAhead, bAhead, cAhead) < -extent.z) return false;

  const x = (bY - aY) * (cZ - aZ) - (bZ - aZ) * (cY - aY);
  const y = (bZ - aZ) * (cX - aX) - (bX - aX) * (cZ - aZ);
  const z = (bX - aX) * (cY - aY) - (bY - aY) * (cX - aX);
  const toPlane = aX * x + aY * y + aZ * z;
  const reach =
    probe.radius * Math.sqrt(x * x + y * y + z * z) +
    half.x * Math.abs(axisX.x * x + axisX.y * y + axisX.z * z) +
    half.y * Math.abs(axisY.x * x + axisY.y * y + axisY.z * z) +
    half.z * Math.abs(axisZ.x * x + axisZ.y * y + axisZ.z * z);
  const clearance = Math.abs(toPlane) - reach - plane.doubt;
  const approach = (direction.x * x + direction.y * y + direction.z * z) * (toPlane < 0 ? -1 : 1);
  if (clearance > 0 && approach <= 0) return false;
  probe.start = Math.max(abreast, clearance > 0 ? clearance / approach : 0);
  if (probe.start > probe.limit) return false;
  if (probe.kind <= ProbeKind.Capsule) {
    // A rounded probe meets a small triangle about when it reaches the plane across the way between them.
    const ahead = Math.max(0, Math.min(probe.limit, (aAhead + bAhead + cAhead) / 3));
    let wayX = (aX + bX + cX) / 3 - direction.x * ahead;
    let wayY = (aY + bY + cY) / 3 - direction.y * ahead;
    let wayZ = (aZ + bZ + cZ) / 3 - direction.z * ahead;
    const along = Math.max(-half.y, Math.min(half.y, wayX * axisY.x + wayY * axisY.y + wayZ * axisY.z));
    wayX -= axisY.x * along;
    wayY -= axisY.y * along;
    wayZ -= axisY.z * along;
    const room =
      Math.min(
        aX * wayX + aY * wayY + aZ * wayZ,
        bX * wayX + bY * wayY + bZ * wayZ,
        cX * wayX + cY * wayY + cZ * wayZ,
      ) -
      half.y * Math.abs(axisY.x * wayX + axisY.y * wayY + axisY.z * wayZ) -
      (probe.radius + Spare.Metres) * Math.sqrt(wayX * wayX + wayY * wayY + wayZ * wayZ);
    const closing = direction.x * wayX + direction.y * wayY + direction.z * wayZ;
    // It gives no head start, as the answer's last bits would then depend on the limit, and so on the order of tests.
    if (room > 0 && (closing <= 0 || room > closing * probe.limit)) return false;
  }
  return probe.start < Infinity;
}

/** An edge may be a seam or a valley, so a box that is only skin deep in a triangle's plane gets that normal. */
function preferFace(box: Probe, { a, b, c }: Target, mesh: Mesh, { distance, normal }: Contact): void {
  const across = mesh.outline === null ? corner.difference(c, a) : UNIT_Z;
  const { x, y, z } = facing.cross(facing.difference(b, a), across).normalize();
  const speed = box.direction.x * x + box.direction.y * y + box.direction.z * z;
  if (speed < 0) facing.opposite(facing);
  corner.sum(box.reachToward(corner, facing), box.center).difference(corner, a);
  const depth = corner.x * facing.x + corner.y * facing.y + corner.z * facing.z + Math.abs(speed) * distance;
  if (Math.abs(speed) > PARALLEL && depth <= SKIN) normal.opposite(facing);
}

export function sweepMesh(probe: Probe, target: Target, mesh: Mesh, clip: Clip | null, contact: Contact): boolean {
  const walk = startMeshWalk(probe, target, mesh, Seek.Along);
  fitSweep(probe, target);
  let run = walk.next();
  if (run === Leaf.None) return false;

  const { direction } = probe;
  right.across(direction);
  up.cross(right, direction);
  probe.measureAlong(extent, right, up, direction);
  // Triangles that only touch the probe's outline are left for the exact test to judge.
  extent.x += Spare.Metres;
  extent.y += Spare.Metres;
  extent.z += Spare.Metres;
  const { half } = mesh.bounds;
  const { size } = target;
  const span = Math.abs(half.x * size.x) + Math.abs(half.y * size.y) + Math.abs(half.z * size.z);
  plane.doubt = 8 * Number.EPSILON * span * span * span;
  // A polygon's walls are met as lines, or the edges that split them into triangles would tilt normals out of the plane.
  if (mesh.outline !== null) size.z = 0;
  // Where a box touches takes as long to find as whether it does, so that waits for the triangle that is met first.
  const putsOffPoint = probe.kind === ProbeKind.Box && clip === null && mesh.outline === null;
  let hit = false;
  /** The triangle that is met, if its normal may be in doubt. */
  let doubtful = -1;
  for (; run !== Leaf.None; run = walk.next()) {
    for (let i = run >> Run.CountBits, last = i + (run & Run.CountMask); i <= last; i++) {
      target.loadTriangle(mesh, i);
      if (!mayMeet(probe, target)) continue;
      if (!(putsOffPoint ? separatingAxes(probe, target, trial) : sweepConvex(probe, target, clip, trial))) continue;
      trial.triangle = mesh.indexOf(i);
      const isWall = mesh.outerSide !== 0;
      if (isWall && !rankWall(probe, target, mesh.outline as Outline, trial)) continue;
      const distance = isWall ? rank.distance : trial.distance;
      if (hit && distance > probe.limit) continue;
      contact.copy(trial);
      if (trial.inside) return true;
      // A wall's contact ranks late only if its normal does not suit the next wall.
      doubtful = !isWall || distance > trial.distance ? i : -1;
      hit = true;
      walk.limit = probe.limit = Math.min(probe.limit, distance);
    }
  }
  if (probe.kind !== ProbeKind.Box || doubtful < 0) return hit;
  target.loadTriangle(mesh, doubtful);
  if (putsOffPoint) findTouchPoint(probe, target, contact);
  preferFace(probe, target, mesh, contact);
  return true;
}
