// Each corner is projected along the ray onto a plane, where the ray is the origin and a triangle is hit if it covers
// that. A shared corner projects to the same spot for every triangle, so no ray slips between them.
import { Index } from '../../math/constants.js';
import { Vec3 } from '../../math/vec3.js';
import { Leaf } from '../../spatial/nodes.js';
import { Seek } from '../../spatial/walk.js';
import { Run } from '../bundles.js';
import type { Contact } from '../contact.js';
import { Corner, type Mesh } from '../mesh.js';
import { startMeshWalk } from '../mesh-walk.js';
import type { Probe } from '../probe.js';
import type { Target } from '../target.js';
import { AHEAD, GRAZE } from '../tolerances.js';
import { isOn, NEAR_MISS } from './near-miss.js';

/** A triangle that looks thinner than this share of the grazing margin is seen edge-on. Its neighbours cover for it. */
const EDGE_ON = 1e-3;

/** A triangle that looks shorter than this (metres) gives no sure direction to slide along. */
const SHORTEST_SLIVER = 1e-4;

const edge = new Vec3();

/** Whether the ray is on a triangle at `contact.distance`. */
function isOnTriangle(ray: Probe, target: Target, mesh: Mesh, triangle: number, contact: Contact): boolean {
  target.loadTriangle(mesh, triangle);
  return isOn(ray, target, contact);
}

/** Whether the ray sets out along a polygon's wall, on whichever side of it rounding has put it. It spoils `contact`. */
function runsAlong(ray: Probe, target: Target, mesh: Mesh, triangle: number, contact: Contact): boolean {
  contact.distance = AHEAD;
  return mesh.outline !== null && isOnTriangle(ray, target, mesh, triangle, contact);
}

/** Whether a polygon's wall is inside out where the ray is at `contact.distance`. */
function isInsideOut({ center, direction }: Probe, target: Target, { distance, point }: Contact): boolean {
  point.x = center.x + direction.x * distance;
  point.y = center.y + direction.y * distance;
  return target.isInsideOut(point);
}

export function rayMesh(ray: Probe, target: Target, mesh: Mesh, contact: Contact): boolean {
  const walk = startMeshWalk(ray, target, mesh, Seek.Along);
  const { corners } = mesh;
  const { x, y, z } = walk.center;
  const { x: dirX, y: dirY, z: dirZ } = walk.direction;
  // Depth is the axis that the ray moves along most, and u and v are the next two in turn.
  const depth =
    Math.abs(dirX) >= Math.max(Math.abs(dirY), Math.abs(dirZ)) ? 0 : Math.abs(dirY) >= Math.abs(dirZ) ? 1 : 2;
  const u = depth === 2 ? 0 : depth + 1;
  const v = 3 - depth - u;
  const startDepth = depth === 0 ? x : depth === 1 ? y : z;
  const startU = depth === 0 ? y : depth === 1 ? z : x;
  const startV = depth === 0 ? z : depth === 1 ? x : y;
  const pace = 1 / (depth === 0 ? dirX : depth === 1 ? dirY : dirZ);
  const slopeU = (depth === 0 ? dirY : depth === 1 ? dirZ : dirX) * pace;
  const slopeV = (depth === 0 ? dirZ : depth === 1 ? dirX : dirY) * pace;

  let found = -1;
  let isAlongWall = false;
  /** The nearest end of a polygon's wall that lies ahead, along the ray. */
  let tip = 1 / 0;
  for (let run = walk.next(); run !== Leaf.None; run = walk.next()) {
    for (let i = run >> Run.CountBits, last = i + (run & Run.CountMask); i <= last; i++) {
      const at = (i * Corner.Size) & Index.Any;
      const aDepth = corners[at + Corner.AX + depth] - startDepth;
      const bDepth = corners[at + Corner.BX + depth] - startDepth;
      const cDepth = corners[at + Corner.CX + depth] - startDepth;
      const aU = corners[at + Corner.AX + u] - startU - slopeU * aDepth;
      const bU = corners[at + Corner.BX + u] - startU - slopeU * bDepth;
      const cU = corners[at + Corner.CX + u] - startU - slopeU * cDepth;
      const aV = corners[at + Corner.AX + v] - startV - slopeV * aDepth;
      const bV = corners[at + Corner.BX + v] - startV - slopeV * bDepth;
      const cV = corners[at + Corner.CX + v] - startV - slopeV * cDepth;
      const outside = Math.max(
        Math.min(aU, bU, cU),
        -Math.max(aU, bU, cU),
        Math.min(aV, bV, cV),
        -Math.max(aV, bV, cV),
      );
      if (outside > GRAZE) continue;

      // The area that the origin makes with each edge is the weight of the corner opposite.
      const areaA = bU * cV - bV * cU;
      const areaB = cU * aV - cV * aU;
      const areaC = aU * bV - aV * bU;
      const area = areaA + areaB + areaC;
      const margin = GRAZE * (Math.abs(aU - bU) + Math.abs(aV - bV) + Math.abs(aU - cU) + Math.abs(aV - cV));
      if (Math.min(areaA, areaB, areaC) < -margin && Math.max(areaA, areaB, areaC) > margin) continue;
      const isEdgeOn = Math.abs(area) <= margin * EDGE_ON;
      if (isEdgeOn && mesh.outline !== null) {
        isAlongWall ||= runsAlong(ray, target, mesh, i, contact);
        const end = Math.min(aDepth * pace, bDepth * pace, cDepth * pace);
        if (end > AHEAD) tip = Math.min(tip, end);
      }
      if (isEdgeOn) continue;
      const isFromBehind = area * pace * mesh.outerSide > 0;
      const weightB = Math.max(0, areaB / area);
      const weightC = Math.max(0, areaC / area);
      const total = Math.max(1, weightB + weightC);
      // On a sliver, rounding in the weights slides the point lengthwise, so it is slid back until it is on the ray.
      const offU = aU + (weightB * (bU - aU) + weightC * (cU - aU)) / total;
      const offV = aV + (weightB * (bV - aV) + weightC * (cV - aV)) / total;
      const alongB = offU * (bU - aU) + offV * (bV - aV);
      const alongC = offU * (cU - aU) + offV * (cV - aV);
      const lengths = (bU - aU) ** 2 + (bV - aV) ** 2 + (cU - aU) ** 2 + (cV - aV) ** 2 + SHORTEST_SLIVER ** 2;
      const shareB = weightB / total - alongB / lengths;
      const shareC = weightC / total - alongC / lengths;
      const met = aDepth + shareB * (bDepth - aDepth) + shareC * (cDepth - aDepth);
      const distance =
        Math.max(Math.min(aDepth, bDepth, cDepth), Math.min(Math.max(aDepth, bDepth, cDepth), met)) * pace;
      if (distance < -GRAZE && !isFromBehind) isAlongWall ||= runsAlong(ray, target, mesh, i, contact);
      if (distance < -GRAZE || distance > walk.limit + NEAR_MISS) continue;
      if (distance > walk.limit && found >= 0) continue;
      contact.distance = Math.max(0, Math.min(distance, walk.limit));
      // A wall that the ray leaves by is no hit. One that seems to face it can be such a wall only at its start.
      if (isFromBehind || distance < AHEAD) {
        target.loadTriangle(mesh, i);
        if (isFromBehind !== isInsideOut(ray, target, contact)) continue;
      }
      // Just past the ray's end, just beside a triangle, or on one seen all but edge-on, the distance is not to be trusted.
      const isBeside = Math.min(areaA, areaB, areaC) * Math.max(areaA, areaB, areaC) < 0;
      const isDoubtful = distance > walk.limit || isBeside || Math.abs(area) <= margin;
      if (isDoubtful && !isOnTriangle(ray, target, mesh, i, contact)) continue;
      walk.limit = contact.distance;
      found = i;
    }
  }
  // As along a box's side, it starts inside, unless it comes in at a corner.
  if (isAlongWall && (found < 0 || walk.limit > AHEAD)) return contact.startInside(ray);
  const { normal } = contact;
  const { direction } = ray;
  contact.inside = false;
  // A spike of no width has no wall across its tip.
  if (tip < walk.limit - (found < 0 ? 0 : AHEAD)) {
    contact.distance = tip;
    normal.opposite(direction);
    return true;
  }
  if (found < 0) return false;

  target.loadTriangle(mesh, found);
  normal.difference(target.b, target.a).cross(normal, edge.difference(target.c, target.a)).normalize();
  if (normal.x * direction.x + normal.y * direction.y + normal.z * direction.z > 0) normal.opposite(normal);
  contact.distance = walk.limit;
  contact.triangle = mesh.indexOf(found);
  return true;
}
