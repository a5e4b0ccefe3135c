// How each kind of walk gets to its next leaf. It takes a node off the stack, sifts its slots, tests those that are left,
// and puts the ones that pass on the stack. Each is one long loop, so that the walk's numbers stay in registers.
// Writing an entry first and then deciding whether to keep it spares a branch that cannot be predicted.
import { Index } from '../math/constants.js';
import { Leaf, Node, Sieve, Slot } from './nodes.js';
import { liftNearest, order, reorder } from './order.js';
import { Bins, Mask, prepare, sift } from './sieve.js';
import { Queue, Stack, stack } from './stack.js';
import type { Walk } from './walk.js';

/** A cast is sifted as this many boxes, each around a stretch of its way through the node. */
const STRETCHES = 3;
/** In a node whose width and depth add up to this many lengths of the cast, one box will do. */
const WIDE = 4;
/** A node this many times larger than what is small beside a shape has few small slots, and is not narrowed. */
const COARSE = 12;

const { slots: SLOTS, distances: DISTANCES } = stack;

/** The slot that the lowest bit of a mask stands for. */
const firstSlot = (node: number, mask: number): number =>
  (node + Node.Slots + (31 - Math.clz32(mask & ((0 - mask) | 0))) * Slot.Size) & Index.Any;

/** Drops the entries from `first` on that the silhouette misses, puts off the others, and returns the new top. */
const narrow = (walk: Walk, first: number, top: number): number => {
  const slots = SLOTS;
  const distances = DISTANCES;
  const { silhouette } = walk;
  const { boxes } = walk.nodes;
  let kept = first;
  for (let entry = first; entry < top; entry = (entry + 1) & Stack.Last) {
    const slot = slots[entry] & Index.Any;
    silhouette.enter = distances[entry];
    const isKept = !silhouette.isSmall(boxes, slot) || silhouette.reaches(boxes, slot, walk);
    slots[kept] = slot;
    distances[kept] = silhouette.enter;
    kept = (kept + +(isKept === true)) & Stack.Last;
  }
  return kept;
};

export function descendAlong(walk: Walk): number {
  const slots = SLOTS;
  const distances = DISTANCES;
  const { nodes, center, half, limit, queueEnd } = walk;
  const { boxes, links } = nodes;
  const { x, y, z } = walk.direction;
  const { x: inverseX, y: inverseY, z: inverseZ } = walk.inverse;
  const lowX = center.x - half.x;
  const lowY = center.y - half.y;
  const lowZ = center.z - half.z;
  const highX = center.x + half.x;
  const highY = center.y + half.y;
  const highZ = center.z + half.z;
  const { small } = walk.silhouette;

  // Only a shape in a mesh has enough entries waiting for this to pay.
  if (small > 0) reorder(walk);
  let { bottom, top } = walk;
  while (top > bottom) {
    const entry = (top < queueEnd ? bottom++ : --top) & Stack.Last;
    if (distances[entry] > limit) continue;
    const holder = slots[entry] & Index.Any;
    const child = links[holder + Slot.Child];
    if (child < 0) return walk.pause(bottom, top, ~child);

    const node = child & Index.Any;
    let mask = prepare(nodes, links, holder, node);
    /** The node's width plus its depth, where that is known. */
    let size = 0;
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
      size = maxX - minX + maxZ - minZ;
      const stretches = size > WIDE * limit ? 1 : STRETCHES;
      const stretch = (exit - enter) * (stretches === 1 ? 1 : 1 / STRETCHES);

      // From here on lengths are in bins.
      const scaleX = Bins.Span / (maxX - minX);
      const scaleY = Bins.Span / (maxY - minY);
      const scaleZ = Bins.Span / (maxZ - minZ);
      const stepX = x * stretch * scaleX;
      const stepY = y * stretch * scaleY;
      const stepZ = z * stretch * scaleZ;
      let fromX = (x * enter - clearX) * scaleX + Bins.Span + Math.min(0, stepX);
      let fromY = (y * enter - clearY) * scaleY + Bins.Span + Math.min(0, stepY);
      let fromZ = (z * enter - clearZ) * scaleZ + Bins.Span + Math.min(0, stepZ);
      let toX = (x * enter - reachX) * scaleX + Math.max(0, stepX);
      let toY = (y * enter - reachY) * scaleY + Math.max(0, stepY);
      let toZ = (z * enter - reachZ) * scaleZ + Math.max(0, stepZ);
      mask = 0;
      for (let left = stretches; ; ) {
        mask |= sift(
          links,
          node,
          Math.max(fromX, 0) & Sieve.LastBin,
          Math.max(fromY, 0) & Sieve.LastBin,
          Math.max(fromZ, 0) & Sieve.LastBin,
          Math.min(toX, Bins.Span) & Sieve.LastBin,
          Math.min(toY, Bins.Span) & Sieve.LastBin,
          Math.min(toZ, Bins.Span) & Sieve.LastBin,
        );
        if (--left === 0) break;
        fromX += stepX;
        fromY += stepY;
        fromZ += stepZ;
        toX += stepX;
        toY += stepY;
        toZ += stepZ;
      }
    }

    const first = top;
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
    if (size < COARSE * small && top > first) top = narrow(walk, first, top) & Stack.Last;
    if (top > first + 1 && queueEnd === Queue.None) order(first, top);
  }
  return walk.pause(bottom, top, Leaf.None);
}

export function descendTouching(walk: Walk): number {
  const slots = SLOTS;
  const { nodes, center, half, queueEnd } = walk;
  const { boxes, links } = nodes;
  const { rounding } = walk.silhouette;
  // The corners of the box that is left once the rounding is taken off.
  const lowX = center.x - half.x + rounding;
  const lowY = center.y - half.y + rounding;
  const lowZ = center.z - half.z + rounding;
  const highX = center.x + half.x - rounding;
  const highY = center.y + half.y - rounding;
  const highZ = center.z + half.z - rounding;

  let { bottom, top } = walk;
  while (top > bottom) {
    const holder = slots[(top < queueEnd ? bottom++ : --top) & Stack.Last] & Index.Any;
    const child = links[holder + Slot.Child];
    if (child < 0) return walk.pause(bottom, top, ~child);

    const node = child & Index.Any;
    let mask = prepare(nodes, links, holder, node);
    if (mask === Mask.Unsifted) {
      const minX = boxes[holder + Slot.MinX];
      const minY = boxes[holder + Slot.MinY];
      const minZ = boxes[holder + Slot.MinZ];
      const scaleX = Bins.Span / (boxes[holder + Slot.MaxX] - minX);
      const scaleY = Bins.Span / (boxes[holder + Slot.MaxY] - minY);
      const scaleZ = Bins.Span / (boxes[holder + Slot.MaxZ] - minZ);
      mask = sift(
        links,
        node,
        Math.max((lowX - rounding - minX) * scaleX, 0) & Sieve.LastBin,
        Math.max((lowY - rounding - minY) * scaleY, 0) & Sieve.LastBin,
        Math.max((lowZ - rounding - minZ) * scaleZ, 0) & Sieve.LastBin,
        Math.min((highX + rounding - minX) * scaleX, Bins.Span) & Sieve.LastBin,
        Math.min((highY + rounding - minY) * scaleY, Bins.Span) & Sieve.LastBin,
        Math.min((highZ + rounding - minZ) * scaleZ, Bins.Span) & Sieve.LastBin,
      );
    }

    for (; mask !== 0; mask &= (mask - 1) | 0) {
      const slot = firstSlot(node, mask);
      const gapX = Math.max(boxes[slot + Slot.MinX] - highX, lowX - boxes[slot + Slot.MaxX], 0);
      const gapY = Math.max(boxes[slot + Slot.MinY] - highY, lowY - boxes[slot + Slot.MaxY], 0);
      const gapZ = Math.max(boxes[slot + Slot.MinZ] - highZ, lowZ - boxes[slot + Slot.MaxZ], 0);
      slots[top] = slot;
      top = (top + +(gapX * gapX + gapY * gapY + gapZ * gapZ <= rounding * rounding)) & Stack.Last;
    }
  }
  return walk.pause(bottom, top, Leaf.None);
}

export function descendNearest(walk: Walk): number {
  const slots = SLOTS;
  const distances = DISTANCES;
  const { nodes, limit, bottom, silhouette } = walk;
  const { boxes, links } = nodes;
  const { x, y, z } = walk.center;
  const { x: halfX, y: halfY, z: halfZ } = walk.half;
  const { x: growX, y: growY, z: growZ } = walk.scale;
  const { small } = silhouette;
  // Only the part of the box that is within the limit of its centre is sifted with.
  const reachX = Math.min(halfX, Math.sqrt(limit) / Math.abs(growX));
  const reachY = Math.min(halfY, Math.sqrt(limit) / Math.abs(growY));
  const reachZ = Math.min(halfZ, Math.sqrt(limit) / Math.abs(growZ));

  reorder(walk);
  let top = walk.top & Stack.Last;
  while (top > bottom) {
    top = (top - 1) & Stack.Last;
    if (distances[top] > limit) continue;
    const holder = slots[top] & Index.Any;
    // Most entries are beyond the limit by the time that they are taken, so the silhouette is left until then.
    if (small > 0 && silhouette.isSmall(boxes, holder) && silhouette.isClearOf(boxes, holder, walk) === true) continue;
    const child = links[holder + Slot.Child];
    if (child < 0) return walk.pause(bottom, top, ~child);

    const node = child & Index.Any;
    let mask = prepare(nodes, links, holder, node);
    if (mask === Mask.Unsifted) {
      // The centre, seen from the node's low corner.
      const pastX = x - boxes[holder + Slot.MinX];
      const pastY = y - boxes[holder + Slot.MinY];
      const pastZ = z - boxes[holder + Slot.MinZ];
      const scaleX = Bins.Span / (boxes[holder + Slot.MaxX] - boxes[holder + Slot.MinX]);
      const scaleY = Bins.Span / (boxes[holder + Slot.MaxY] - boxes[holder + Slot.MinY]);
      const scaleZ = Bins.Span / (boxes[holder + Slot.MaxZ] - boxes[holder + Slot.MinZ]);
      mask = sift(
        links,
        node,
        Math.max((pastX - reachX) * scaleX, 0) & Sieve.LastBin,
        Math.max((pastY - reachY) * scaleY, 0) & Sieve.LastBin,
        Math.max((pastZ - reachZ) * scaleZ, 0) & Sieve.LastBin,
        Math.min((pastX + reachX) * scaleX, Bins.Span) & Sieve.LastBin,
        Math.min((pastY + reachY) * scaleY, Bins.Span) & Sieve.LastBin,
        Math.min((pastZ + reachZ) * scaleZ, Bins.Span) & Sieve.LastBin,
      );
    }

    const first = top;
    for (; mask !== 0; mask &= (mask - 1) | 0) {
      const slot = firstSlot(node, mask);
      const gapX = Math.max(boxes[slot + Slot.MinX] - x, x - boxes[slot + Slot.MaxX], 0);
      const gapY = Math.max(boxes[slot + Slot.MinY] - y, y - boxes[slot + Slot.MaxY], 0);
      const gapZ = Math.max(boxes[slot + Slot.MinZ] - z, z - boxes[slot + Slot.MaxZ], 0);
      const away = (gapX * growX) ** 2 + (gapY * growY) ** 2 + (gapZ * growZ) ** 2;
      const excess = Math.max(Math.max(gapX - halfX, gapY - halfY), Math.max(gapZ - halfZ, away - limit));
      slots[top] = slot;
      distances[top] = away;
      top = (top + +(excess <= 0)) & Stack.Last;
    }
    // The first leaf mostly puts all but a few of the others beyond the limit, so sorting waits until then.
    if (top > first + 1) liftNearest(first, top);
  }
  return walk.pause(bottom, top, Leaf.None);
}
