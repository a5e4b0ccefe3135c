import { Node, type Nodes, Slot, type Words } from './nodes.js';
import { split } from './split.js';

/** A leaf that stands for several items packs the first one's index above the count less one. */
export const enum Run {
  CountBits = 2,
  CountMask = 3,
  MaxItems = 4,
}

/** Per slot of the node being built, where its items start and end. */
const starts = new Int32Array(Node.Width);
const ends = new Int32Array(Node.Width);
/** Triples of a node and the items it is to be built from. */
const tasks: number[] = [];

function encloseItems({ boxes }: Nodes, slot: number, { boxes: items }: Words, start: number, end: number): void {
  for (let axis = 0; axis < 3; axis++) {
    let min = Infinity;
    let max = -Infinity;
    for (let item = start + axis; item < end; item += Slot.Size) {
      min = Math.min(min, items[item + Slot.MinX]);
      max = Math.max(max, items[item + Slot.MaxX]);
    }
    boxes[slot + Slot.MinX + axis] = min;
    boxes[slot + Slot.MaxX + axis] = max;
  }
}

/** The slot with the largest box among those holding more than `fits` words of items, or -1. */
function slotToSplit({ boxes }: Nodes, node: number, filled: number, fits: number): number {
  let chosen = -1;
  let largest = -1;
  for (let i = 0; i < filled; i++) {
    const slot = node + i * Slot.Size;
    const width = boxes[slot + Slot.MaxX] - boxes[slot + Slot.MinX];
    const height = boxes[slot + Slot.MaxY] - boxes[slot + Slot.MinY];
    const depth = boxes[slot + Slot.MaxZ] - boxes[slot + Slot.MinZ];
    // Weighing by count keeps a pile of equal boxes balanced.
    const weight = (width * (height + depth) + height * depth) * (ends[i] - starts[i]);
    if (ends[i] - starts[i] > fits && weight > largest) {
      chosen = i;
      largest = weight;
    }
  }
  return chosen;
}

/** Shares items out among a node's slots and returns how many slots it filled. */
function fillSlots(nodes: Nodes, node: number, items: Words, start: number, end: number, fits: number): number {
  const oneEach = end - start <= Node.Width * Slot.Size;
  let filled = 1;
  starts[0] = start;
  ends[0] = end;
  for (let i = oneEach && end - start === Slot.Size ? -1 : 0; i >= 0; ) {
    const middle = oneEach ? starts[i] + Slot.Size : split(items, starts[i], ends[i]);
    starts[filled] = middle;
    ends[filled] = ends[i];
    ends[i] = middle;
    encloseItems(nodes, node + i * Slot.Size, items, starts[i], middle);
    encloseItems(nodes, node + filled * Slot.Size, items, middle, ends[filled]);
    i = ++filled < Node.Width ? slotToSplit(nodes, node, filled, fits) : -1;
  }
  if (filled === 1) encloseItems(nodes, node, items, start, end);
  return filled;
}

/**
 * Builds a tree below the empty node `root` from the first `count` slots of `items`, which it reorders.
 * With `leafSize` 1 each item's own child is hung in the tree; above that, leaves are `Run`s of items.
 */
export function build(nodes: Nodes, root: number, items: Words, count: number, leafSize: number): void {
  const fits = leafSize * Slot.Size;
  let top = 0;
  if (count > 0) {
    tasks[top++] = root;
    tasks[top++] = 0;
    tasks[top++] = count * Slot.Size;
  }
  while (top > 0) {
    top -= 3;
    const node = tasks[top];
    const filled = fillSlots(nodes, node, items, tasks[top + 1], tasks[top + 2], fits);
    for (let i = 0; i < filled; i++) {
      let child: number;
      if (ends[i] - starts[i] > fits) {
        child = nodes.allocate();
        tasks[top++] = child;
        tasks[top++] = starts[i];
        tasks[top++] = ends[i];
      } else if (leafSize === 1) child = items.links[starts[i] + Slot.Child];
      else child = ~(((starts[i] / Slot.Size) << Run.CountBits) | ((ends[i] - starts[i]) / Slot.Size - 1));
      nodes.links[node + i * Slot.Size + Slot.Child] = child;
    }
  }
}
