// A sieve tests a box against all of a node's slots at once. The node's own box is cut into bins along each axis, and
// each bin has a mask of the slots that have started by there and one of those that have not finished before it. Six
// masks ANDed together leave the few slots that a box may touch. A sieve is made when a walk first needs it.
import { Index } from '../math/constants.js';
import type { Vec3 } from '../math/vec3.js';
import { Node, type Nodes, Sieve, Slot } from './nodes.js';

/** The bins across a node's box: a little under their number, so that its far side falls in the last. */
const SPAN = Sieve.Bins - 0.01;
/** A moving box is sifted as this many boxes, each around a stretch of its way through the node. */
const STRETCHES = 3;

/** A box that moves along `direction` as far as `limit`. `inverse` holds the reciprocals of that direction. */
export interface Sweep {
  readonly center: Vec3;
  readonly half: Vec3;
  readonly direction: Vec3;
  readonly inverse: Vec3;
  readonly limit: number;
}

function makeSieve(nodes: Nodes, holder: number, node: number): void {
  const { boxes, links } = nodes;
  const end = nodes.endOf(node);
  for (let axis = 0; axis < 3; axis++) {
    const started = node + Node.Sieve + Sieve.StartedX + axis * Sieve.Bins;
    const unfinished = node + Node.Sieve + Sieve.UnfinishedX + axis * Sieve.Bins;
    const origin = boxes[holder + Slot.MinX + axis];
    const scale = SPAN / (boxes[holder + Slot.MaxX + axis] - origin);
    for (let bin = 0; bin < Sieve.Bins; bin++) links[started + bin] = links[unfinished + bin] = 0;
    for (let slot = node + Node.Slots, bit = 1; slot < end; slot += Slot.Size, bit <<= 1) {
      links[started + (((boxes[slot + Slot.MinX + axis] - origin) * scale) & Sieve.LastBin)] |= bit;
      links[unfinished + (((boxes[slot + Slot.MaxX + axis] - origin) * scale) & Sieve.LastBin)] |= bit;
    }
    for (let up = started, down = unfinished + Sieve.LastBin, before = 0, after = 0; down >= unfinished; up++, down--) {
      before |= links[up];
      after |= links[down];
      links[up] = before;
      links[down] = after;
    }
  }
  links[node + Node.IsSieved] = 1;
}

/** A mask of at least the slots that a box touches, in the node that hangs in `holder`. */
export function sift(nodes: Nodes, holder: number, node: number, low: Vec3, high: Vec3): number {
  if (nodes.links[(node & Index.Any) + Node.IsSieved] === 0) makeSieve(nodes, holder, node);
  const { boxes, links } = nodes;
  const slot = holder & Index.Any;
  const sieve = (node & Index.Any) + Node.Sieve;
  const minX = boxes[slot + Slot.MinX];
  const minY = boxes[slot + Slot.MinY];
  const minZ = boxes[slot + Slot.MinZ];
  const scaleX = SPAN / (boxes[slot + Slot.MaxX] - minX);
  const scaleY = SPAN / (boxes[slot + Slot.MaxY] - minY);
  const scaleZ = SPAN / (boxes[slot + Slot.MaxZ] - minZ);
  return (
    links[sieve + Sieve.UnfinishedX + (Math.max((low.x - minX) * scaleX, 0) & Sieve.LastBin)] &
    links[sieve + Sieve.UnfinishedY + (Math.max((low.y - minY) * scaleY, 0) & Sieve.LastBin)] &
    links[sieve + Sieve.UnfinishedZ + (Math.max((low.z - minZ) * scaleZ, 0) & Sieve.LastBin)] &
    links[sieve + Sieve.StartedX + (Math.min((high.x - minX) * scaleX, SPAN) & Sieve.LastBin)] &
    links[sieve + Sieve.StartedY + (Math.min((high.y - minY) * scaleY, SPAN) & Sieve.LastBin)] &
    links[sieve + Sieve.StartedZ + (Math.min((high.z - minZ) * scaleZ, SPAN) & Sieve.LastBin)]
  );
}

/** Like `sift`, for a moving box. */
export function siftAlong(nodes: Nodes, holder: number, node: number, sweep: Sweep): number {
  if (nodes.links[(node & Index.Any) + Node.IsSieved] === 0) makeSieve(nodes, holder, node);
  const { boxes, links } = nodes;
  const slot = holder & Index.Any;
  const sieve = (node & Index.Any) + Node.Sieve;
  const { center, half, direction, inverse } = sweep;
  // The node's box, from where the moving one starts.
  const minX = boxes[slot + Slot.MinX] - center.x;
  const minY = boxes[slot + Slot.MinY] - center.y;
  const minZ = boxes[slot + Slot.MinZ] - center.z;
  const maxX = boxes[slot + Slot.MaxX] - center.x;
  const maxY = boxes[slot + Slot.MaxY] - center.y;
  const maxZ = boxes[slot + Slot.MaxZ] - center.z;
  const scaleX = SPAN / (maxX - minX);
  const scaleY = SPAN / (maxY - minY);
  const scaleZ = SPAN / (maxZ - minZ);
  const toMinX = (minX - half.x) * inverse.x;
  const toMinY = (minY - half.y) * inverse.y;
  const toMinZ = (minZ - half.z) * inverse.z;
  const toMaxX = (maxX + half.x) * inverse.x;
  const toMaxY = (maxY + half.y) * inverse.y;
  const toMaxZ = (maxZ + half.z) * inverse.z;
  const enter = Math.max(
    Math.max(Math.min(toMinX, toMaxX), Math.min(toMinY, toMaxY)),
    Math.max(Math.min(toMinZ, toMaxZ), 0),
  );
  const exit = Math.min(
    Math.min(Math.max(toMinX, toMaxX), Math.max(toMinY, toMaxY)),
    Math.min(Math.max(toMinZ, toMaxZ), sweep.limit),
  );

  // From here on lengths are in bins.
  const stretch = (exit - enter) * (1 / STRETCHES);
  const stepX = direction.x * scaleX * stretch;
  const stepY = direction.y * scaleY * stretch;
  const stepZ = direction.z * scaleZ * stretch;
  let lowX = (direction.x * enter - minX - half.x) * scaleX + Math.min(0, stepX);
  let lowY = (direction.y * enter - minY - half.y) * scaleY + Math.min(0, stepY);
  let lowZ = (direction.z * enter - minZ - half.z) * scaleZ + Math.min(0, stepZ);
  let highX = (direction.x * enter - minX + half.x) * scaleX + Math.max(0, stepX);
  let highY = (direction.y * enter - minY + half.y) * scaleY + Math.max(0, stepY);
  let highZ = (direction.z * enter - minZ + half.z) * scaleZ + Math.max(0, stepZ);
  let slots = 0;
  for (let i = 0; i < STRETCHES; i++) {
    slots |=
      links[sieve + Sieve.UnfinishedX + (Math.max(lowX, 0) & Sieve.LastBin)] &
      links[sieve + Sieve.UnfinishedY + (Math.max(lowY, 0) & Sieve.LastBin)] &
      links[sieve + Sieve.UnfinishedZ + (Math.max(lowZ, 0) & Sieve.LastBin)] &
      links[sieve + Sieve.StartedX + (Math.min(highX, SPAN) & Sieve.LastBin)] &
      links[sieve + Sieve.StartedY + (Math.min(highY, SPAN) & Sieve.LastBin)] &
      links[sieve + Sieve.StartedZ + (Math.min(highZ, SPAN) & Sieve.LastBin)];
    lowX += stepX;
    lowY += stepY;
    lowZ += stepZ;
    highX += stepX;
    highY += stepY;
    highZ += stepZ;
  }
  return slots;
}
