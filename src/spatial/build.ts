import { Node, type Nodes, Slot, type Words } from './nodes.js';
import { Care, split } from './split.js';

/** A leaf that stands for several items packs the first one's index above the count less one. */
export const enum Run {
  CountBits = 2,
  CountMask = 3,
  MaxItems = 4,
}

/** Most cuts of a mesh are of runs no longer than this, where a careful one costs the most and gains the least. */
const PLAIN_RUN = 48 * Slot.Size;
const LAP = 64 * Slot.Size;

/** Per slot of the node being built, where its items start and end. */
const starts = new Int32Array(Node.Width);
const ends = new Int32Array(Node.Width);
const isLeaf = new Uint8Array(Node.Width);
/** Triples of a node and the items it is to be built from. */
const tasks: number[] = [];

function encloseItems({ boxes }: Nodes, slot: number, { boxes: items }: Words, start: number, end: number): void {
  let minX = Infinity;
  let minY = Infinity;
  let minZ = Infinity;
  let maxX = -Infinity;
  let maxY = -Infinity;
  let maxZ = -Infinity;
  // V8 compiles a long loop before what follows it has ever run, and then keeps bailing out there. So it goes in laps.
  for (let item = start; item < end; ) {
    for (const lapEnd = Math.min(end, item + LAP); item < lapEnd; item = (item + Slot.Size) | 0) {
      minX = Math.min(minX, items[(item + Slot.MinX) | 0]);
      minY = Math.min(minY, items[(item + Slot.MinY) | 0]);
      minZ = Math.min(minZ, items[(item + Slot.MinZ) | 0]);
      maxX = Math.max(maxX, items[(item + Slot.MaxX) | 0]);
      maxY = Math.max(maxY, items[(item + Slot.MaxY) | 0]);
      maxZ = Math.max(maxZ, items[(item + Slot.MaxZ) | 0]);
    }
    boxes[slot + Slot.MinX] = minX;
    boxes[slot + Slot.MinY] = minY;
    boxes[slot + Slot.MinZ] = minZ;
    boxes[slot + Slot.MaxX] = maxX;
    boxes[slot + Slot.MaxY] = maxY;
    boxes[slot + Slot.MaxZ] = maxZ;
  }
}

/** Whether items can be one leaf: if there is only one, or if they are `Run`s that are short enough together. */
function fitsLeaf({ links }: Words, start: number, end: number, joinsRuns: boolean): boolean {
  if (!joinsRuns || end - start > Run.MaxItems * Slot.Size) return end - start === Slot.Size;
  let length = 0;
  for (let item = start; item < end; item += Slot.Size) length += (links[item + Slot.Child] & Run.CountMask) + 1;
  return length <= Run.MaxItems;
}

/** The slot with the largest box among those that are no leaf, or -1. */
function slotToSplit({ boxes }: Nodes, node: number, filled: number): number {
  let chosen = -1;
  let largest = -1;
  for (let i = 0; i < filled; i++) {
    const slot = node + i * Slot.Size;
    const width = boxes[slot + Slot.MaxX] - boxes[slot + Slot.MinX];
    const height = boxes[slot + Slot.MaxY] - boxes[slot + Slot.MinY];
    const depth = boxes[slot + Slot.MaxZ] - boxes[slot + Slot.MinZ];
    // Weighing by count keeps a pile of equal boxes balanced.
    const weight = (width * (height + depth) + height * depth) * (ends[i] - starts[i]);
    if (!isLeaf[i] && weight > largest) {
      chosen = i;
      largest = weight;
    }
  }
  return chosen;
}

/** Shares items out among a node's slots, the first of which has the box around them all. Returns how many it filled. */
function fillSlots(nodes: Nodes, node: number, items: Words, start: number, end: number, joinsRuns: boolean): number {
  const oneEach = end - start <= Node.Width * Slot.Size;
  let filled = 1;
  starts[0] = start;
  ends[0] = end;
  isLeaf[0] = +fitsLeaf(items, start, end, joinsRuns);
  for (let i = isLeaf[0] ? -1 : 0; i >= 0; ) {
    const care = !joinsRuns ? Care.Full : ends[i] - starts[i] > PLAIN_RUN ? Care.Some : Care.None;
    const middle = oneEach
      ? starts[i] + Slot.Size
      : split(items, starts[i], ends[i], nodes, node + i * Slot.Size, care);
    starts[filled] = middle;
    ends[filled] = ends[i];
    ends[i] = middle;
    encloseItems(nodes, node + i * Slot.Size, items, starts[i], middle);
    encloseItems(nodes, node + filled * Slot.Size, items, middle, ends[filled]);
    isLeaf[i] = +fitsLeaf(items, starts[i], middle, joinsRuns && !oneEach);
    isLeaf[filled] = +fitsLeaf(items, middle, ends[filled], joinsRuns && !oneEach);
    i = ++filled < Node.Width ? slotToSplit(nodes, node, filled) : -1;
  }
  return filled;
}

/**
 * Builds a tree below the empty node `root` from the first `count` slots of `items`, which it reorders.
 * Each item's own child is hung in the tree. With `joinsRuns` those are `Run`s, and each leaf is a `Run` of items.
 */
export function build(nodes: Nodes, root: number, items: Words, count: number, joinsRuns: boolean): void {
  let top = 0;
  if (count > 0) {
    encloseItems(nodes, root, items, 0, count * Slot.Size);
    tasks[top++] = root;
    tasks[top++] = 0;
    tasks[top++] = count * Slot.Size;
  }
  while (top > 0) {
    top -= 3;
    const node = tasks[top];
    const filled = fillSlots(nodes, node, items, tasks[top + 1], tasks[top + 2], joinsRuns);
    for (let i = 0; i < filled; i++) {
      let child: number;
      if (!isLeaf[i]) {
        child = nodes.allocate();
        nodes.copySlot(child, nodes, node + i * Slot.Size);
        tasks[top++] = child;
        tasks[top++] = starts[i];
        tasks[top++] = ends[i];
      } else if (!joinsRuns) child = items.links[starts[i] + Slot.Child];
      else child = ~(((starts[i] / Slot.Size) << Run.CountBits) | ((ends[i] - starts[i]) / Slot.Size - 1));
      nodes.links[node + i * Slot.Size + Slot.Child] = child;
    }
  }
}
