// How each kind of walk opens a node: sift its slots, test those that are left, and put the ones that pass on the stack.
// Writing an entry first and then deciding whether to keep it spares a branch that cannot be predicted.
import { Index } from '../math/constants.js';
import { Node, type Nodes, Sieve, Slot } from './nodes.js';
import { Bins, Mask, prepare } from './sieve.js';
import { Stack, stack } from './stack.js';
import type { Walk } from './walk.js';

/** A cast is sifted as this many boxes, each around a stretch of its way through the node. */
const STRETCHES = 3;
/** In a node whose width and depth add up to this many lengths of the cast, one box will do. */
const WIDE = 4;

const { slots: SLOTS, distances: DISTANCES } = stack;
/** The box that `sift` tests. V8 treats an array as a constant only if it has more than 64 bytes. */
const BOX = new Float64Array(2 * Slot.Size);

/** The slot that the lowest bit of a mask stands for. */
const firstSlot = (node: number, mask: number): number =>
  (node + Node.Slots + (31 - Math.clz32(mask & ((0 - mask) | 0))) * Slot.Size) & Index.Any;

/** A mask of at least the slots that `BOX` overlaps along one axis. */
const siftAxis = ({ boxes, links }: Nodes, holder: number, node: number, axis: number): number => {
  const min = boxes[holder + Slot.MinX + axis];
  const scale = Bins.Span / (boxes[holder + Slot.MaxX + axis] - min);
  const row = node + Node.Sieve + axis * Sieve.Bins;
  return (
    links[row + Sieve.UnfinishedX + (Math.max((BOX[Slot.MinX + axis] - min) * scale, 0) & Sieve.LastBin)] &
    links[row + Sieve.StartedX + (Math.min((BOX[Slot.MaxX + axis] - min) * scale, Bins.Span) & Sieve.LastBin)]
  );
};

const sift = (nodes: Nodes, holder: number, node: number): number =>
  siftAxis(nodes, holder, node, 0) & siftAxis(nodes, holder, node, 1) & siftAxis(nodes, holder, node, 2);

/** Sorts the entries from `first` on, so that the nearest is on top. */
const order = (first: number, top: number): void => {
  const slots = SLOTS;
  const distances = DISTANCES;
  for (let next = first + 1; next < top; next++) {
    const slot = slots[next & Stack.Last];
    const distance = distances[next & Stack.Last];
    let place = next & Stack.Last;
    for (; place > first && distances[(place - 1) & Stack.Last] < distance; place = (place - 1) & Stack.Last) {
      slots[place] = slots[(place - 1) & Stack.Last];
      distances[place] = distances[(place - 1) & Stack.Last];
    }
    slots[place] = slot;
    distances[place] = distance;
  }
};

/** Drops the small entries from `first` on that the silhouette misses, and returns the new top. */
const narrow = (walk: Walk, first: number, top: number, isCast: boolean): number => {
  const slots = SLOTS;
  const distances = DISTANCES;
  const { silhouette } = walk;
  const { boxes } = walk.nodes;
  let kept = first;
  for (let entry = first; entry < top; entry++) {
    const slot = slots[entry] & Index.Any;
    const size = boxes[slot + Slot.MaxX] - boxes[slot + Slot.MinX] + boxes[slot + Slot.MaxZ] - boxes[slot + Slot.MinZ];
    silhouette.enter = isCast ? distances[entry] : 0;
    const isKept = size >= silhouette.small || silhouette.reaches(boxes, slot, walk);
    slots[kept] = slot;
    distances[kept] = isCast ? silhouette.enter : distances[entry];
    kept += +isKept;
  }
  return kept;
};

export function openAlong(walk: Walk, inSlot: number, atNode: number): void {
  const slots = SLOTS;
  const distances = DISTANCES;
  const holder = inSlot & Index.Any;
  const node = atNode & Index.Any;
  let mask = prepare(walk.nodes, holder, node);
  const { nodes, center, half, limit } = walk;
  const { boxes, links } = nodes;
  const { x: inverseX, y: inverseY, z: inverseZ } = walk.inverse;
  const lowX = center.x - half.x;
  const lowY = center.y - half.y;
  const lowZ = center.z - half.z;
  const highX = center.x + half.x;
  const highY = center.y + half.y;
  const highZ = center.z + half.z;

  if (mask === Mask.Unsifted) {
    const minX = boxes[holder + Slot.MinX];
    const minY = boxes[holder + Slot.MinY];
    const minZ = boxes[holder + Slot.MinZ];
    const maxX = boxes[holder + Slot.MaxX];
    const maxY = boxes[holder + Slot.MaxY];
    const maxZ = boxes[holder + Slot.MaxZ];
    // How far the box has to go to reach the node's low sides, and to clear its high ones.
    const reachX = minX - highX;
    const reachY = minY - highY;
    const reachZ = minZ - highZ;
    const clearX = maxX - lowX;
    const clearY = maxY - lowY;
    const clearZ = maxZ - lowZ;
    const enter = Math.max(
      Math.max(Math.min(reachX * inverseX, clearX * inverseX), Math.min(reachY * inverseY, clearY * inverseY)),
      Math.max(Math.min(reachZ * inverseZ, clearZ * inverseZ), 0),
    );
    const exit = Math.min(
      Math.min(Math.max(reachX * inverseX, clearX * inverseX), Math.max(reachY * inverseY, clearY * inverseY)),
      Math.min(Math.max(reachZ * inverseZ, clearZ * inverseZ), limit),
    );
    const stretches = maxX - minX + maxZ - minZ > WIDE * limit ? 1 : STRETCHES;
    const stretch = (exit - enter) / stretches;

    // From here on lengths are in bins.
    const { x, y, z } = walk.direction;
    const scaleX = Bins.Span / (maxX - minX);
    const scaleY = Bins.Span / (maxY - minY);
    const scaleZ = Bins.Span / (maxZ - minZ);
    const stepX = x * scaleX * stretch;
    const stepY = y * scaleY * stretch;
    const stepZ = z * scaleZ * stretch;
    let fromX = (x * enter - clearX) * scaleX + Bins.Span + Math.min(0, stepX);
    let fromY = (y * enter - clearY) * scaleY + Bins.Span + Math.min(0, stepY);
    let fromZ = (z * enter - clearZ) * scaleZ + Bins.Span + Math.min(0, stepZ);
    let toX = (x * enter - reachX) * scaleX + Math.max(0, stepX);
    let toY = (y * enter - reachY) * scaleY + Math.max(0, stepY);
    let toZ = (z * enter - reachZ) * scaleZ + Math.max(0, stepZ);
    const sieve = node + Node.Sieve;
    mask = 0;
    for (let left = stretches; ; ) {
      mask |=
        links[sieve + Sieve.UnfinishedX + (Math.max(fromX, 0) & Sieve.LastBin)] &
        links[sieve + Sieve.UnfinishedY + (Math.max(fromY, 0) & Sieve.LastBin)] &
        links[sieve + Sieve.UnfinishedZ + (Math.max(fromZ, 0) & Sieve.LastBin)] &
        links[sieve + Sieve.StartedX + (Math.min(toX, Bins.Span) & Sieve.LastBin)] &
        links[sieve + Sieve.StartedY + (Math.min(toY, Bins.Span) & Sieve.LastBin)] &
        links[sieve + Sieve.StartedZ + (Math.min(toZ, Bins.Span) & Sieve.LastBin)];
      if (--left === 0) break;
      fromX += stepX;
      fromY += stepY;
      fromZ += stepZ;
      toX += stepX;
      toY += stepY;
      toZ += stepZ;
    }
  }

  const first = walk.top & Stack.Last;
  let top = first;
  for (; mask !== 0; mask &= (mask - 1) | 0) {
    const slot = firstSlot(node, mask);
    const toMinX = (boxes[slot + Slot.MinX] - highX) * inverseX;
    const toMinY = (boxes[slot + Slot.MinY] - highY) * inverseY;
    const toMinZ = (boxes[slot + Slot.MinZ] - highZ) * inverseZ;
    const toMaxX = (boxes[slot + Slot.MaxX] - lowX) * inverseX;
    const toMaxY = (boxes[slot + Slot.MaxY] - lowY) * inverseY;
    const toMaxZ = (boxes[slot + Slot.MaxZ] - lowZ) * inverseZ;
    const enter = Math.max(
      Math.max(Math.min(toMinX, toMaxX), Math.min(toMinY, toMaxY)),
      Math.max(Math.min(toMinZ, toMaxZ), 0),
    );
    const exit = Math.min(
      Math.min(Math.max(toMinX, toMaxX), Math.max(toMinY, toMaxY)),
      Math.min(Math.max(toMinZ, toMaxZ), limit),
    );
    slots[top] = slot;
    distances[top] = enter;
    top = (top + +(enter <= exit)) & Stack.Last;
  }
  if (walk.silhouette.small > 0) top = narrow(walk, first, top, true);
  if (top > first + 1 && walk.ordered === true) order(first, top);
  walk.top = top;
}

export function openTouching(walk: Walk, inSlot: number, atNode: number): void {
  const slots = SLOTS;
  const distances = DISTANCES;
  const holder = inSlot & Index.Any;
  const node = atNode & Index.Any;
  let mask = prepare(walk.nodes, holder, node);
  const { nodes, center, half } = walk;
  const { boxes } = nodes;
  const minX = center.x - half.x;
  const minY = center.y - half.y;
  const minZ = center.z - half.z;
  const maxX = center.x + half.x;
  const maxY = center.y + half.y;
  const maxZ = center.z + half.z;
  if (mask === Mask.Unsifted) {
    BOX[Slot.MinX] = minX;
    BOX[Slot.MinY] = minY;
    BOX[Slot.MinZ] = minZ;
    BOX[Slot.MaxX] = maxX;
    BOX[Slot.MaxY] = maxY;
    BOX[Slot.MaxZ] = maxZ;
    mask = sift(nodes, holder, node);
  }
  let top = walk.top & Stack.Last;
  for (; mask !== 0; mask &= (mask - 1) | 0) {
    const slot = firstSlot(node, mask);
    const gap = Math.max(
      Math.max(boxes[slot + Slot.MinX] - maxX, minX - boxes[slot + Slot.MaxX]),
      Math.max(boxes[slot + Slot.MinY] - maxY, minY - boxes[slot + Slot.MaxY]),
      Math.max(boxes[slot + Slot.MinZ] - maxZ, minZ - boxes[slot + Slot.MaxZ]),
    );
    slots[top] = slot;
    distances[top] = gap;
    top = (top + +(gap <= 0)) & Stack.Last;
  }
  walk.top = top;
}

export function openNearest(walk: Walk, inSlot: number, atNode: number): void {
  const slots = SLOTS;
  const distances = DISTANCES;
  const holder = inSlot & Index.Any;
  const node = atNode & Index.Any;
  let mask = prepare(walk.nodes, holder, node);
  const { nodes, limit } = walk;
  const { boxes } = nodes;
  const { x, y, z } = walk.center;
  const { x: halfX, y: halfY, z: halfZ } = walk.half;
  const { x: scaleX, y: scaleY, z: scaleZ } = walk.scale;
  if (mask === Mask.Unsifted) {
    // Only the part of the box that is within the limit of its centre, and in the node, is sifted with.
    const offX = (Math.max(boxes[holder + Slot.MinX] - x, x - boxes[holder + Slot.MaxX], 0) * scaleX) ** 2;
    const offY = (Math.max(boxes[holder + Slot.MinY] - y, y - boxes[holder + Slot.MaxY], 0) * scaleY) ** 2;
    const offZ = (Math.max(boxes[holder + Slot.MinZ] - z, z - boxes[holder + Slot.MaxZ], 0) * scaleZ) ** 2;
    const reachX = Math.min(halfX, Math.sqrt(Math.max(0, limit - offY - offZ)) / Math.abs(scaleX));
    const reachY = Math.min(halfY, Math.sqrt(Math.max(0, limit - offX - offZ)) / Math.abs(scaleY));
    const reachZ = Math.min(halfZ, Math.sqrt(Math.max(0, limit - offX - offY)) / Math.abs(scaleZ));
    BOX[Slot.MinX] = x - reachX;
    BOX[Slot.MinY] = y - reachY;
    BOX[Slot.MinZ] = z - reachZ;
    BOX[Slot.MaxX] = x + reachX;
    BOX[Slot.MaxY] = y + reachY;
    BOX[Slot.MaxZ] = z + reachZ;
    mask = sift(nodes, holder, node);
  }
  const first = walk.top & Stack.Last;
  let top = first;
  for (; mask !== 0; mask &= (mask - 1) | 0) {
    const slot = firstSlot(node, mask);
    const gapX = Math.max(boxes[slot + Slot.MinX] - x, x - boxes[slot + Slot.MaxX], 0);
    const gapY = Math.max(boxes[slot + Slot.MinY] - y, y - boxes[slot + Slot.MaxY], 0);
    const gapZ = Math.max(boxes[slot + Slot.MinZ] - z, z - boxes[slot + Slot.MaxZ], 0);
    const away = (gapX * scaleX) ** 2 + (gapY * scaleY) ** 2 + (gapZ * scaleZ) ** 2;
    const excess = Math.max(Math.max(gapX - halfX, gapY - halfY), Math.max(gapZ - halfZ, away - limit));
    slots[top] = slot;
    distances[top] = away;
    top = (top + +(excess <= 0)) & Stack.Last;
  }
  if (walk.silhouette.small > 0) top = narrow(walk, first, top, false);
  if (top > first + 1) order(first, top);
  walk.top = top;
}
