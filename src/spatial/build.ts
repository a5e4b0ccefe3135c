// Builds a tree from the top down. The root takes as few children as will do, so that the nodes below it are full.
import { Bounds } from '../math/bounds.js';
import { Node, type Nodes, Slot, type Words } from './nodes.js';
import { type Care, split } from './split.js';

/** How many children a node can be expected to hold, since cuts are uneven. */
const USUAL_WIDTH = 25;
/** A box with more than this share of its node's area hangs right there, rather than swell a child. So many may. */
const LARGE_SHARE = 1 / 8;
const MOST_LARGE = 8;

/** Per slot of the node being built, where its items start and end. */
const starts = new Int32Array(Node.Width);
const ends = new Int32Array(Node.Width);
/** Triples of a slot and the items that are to be built below it. */
const tasks: number[] = [];
const around = new Bounds();

/** Hangs the few items that are nearly as large as the node. Returns where the others now start. */
function hangLarge(nodes: Nodes, node: number, items: Words, start: number, end: number): number {
  const { boxes } = items;
  nodes.getBox(nodes.links[node + Node.Parent], around);
  const { x, y, z } = around.half;
  const large = 4 * (x * (y + z) + y * z) * LARGE_SHARE;
  let rest = start;
  for (let item = start; item < end && rest < start + MOST_LARGE * Slot.Size; item += Slot.Size) {
    const width = boxes[item + Slot.MaxX] - boxes[item + Slot.MinX];
    const height = boxes[item + Slot.MaxY] - boxes[item + Slot.MinY];
    const depth = boxes[item + Slot.MaxZ] - boxes[item + Slot.MinZ];
    if (width * (height + depth) + height * depth <= large) continue;
    const slot = nodes.addSlot(node);
    nodes.copySlot(slot, items, item);
    items.copySlot(item, items, rest);
    items.copySlot(rest, nodes, slot);
    rest += Slot.Size;
  }
  return rest;
}

function fullestPart(first: number, count: number): number {
  let fullest = first;
  for (let part = first + 1; part < count; part++)
    if (ends[part] - starts[part] > ends[fullest] - starts[fullest]) fullest = part;
  return fullest;
}

/** Shares items out among a node's free slots. */
function shareOut(nodes: Nodes, node: number, items: Words, start: number, end: number, care: Care): void {
  const first = nodes.links[node + Node.Count];
  let most = Node.Width * Slot.Size;
  while (most * USUAL_WIDTH < end - start) most *= USUAL_WIDTH;
  starts[first] = start;
  ends[first] = end;
  nodes.enclose(nodes.addSlot(node), items, start, end);
  for (let count = first + 1; count < Node.Width; count++) {
    const part = fullestPart(first, count);
    if (ends[part] - starts[part] <= most) break;
    const slot = node + Node.Slots + part * Slot.Size;
    ends[count] = ends[part];
    starts[count] = ends[part] = split(items, starts[part], ends[part], nodes, slot, care);
    nodes.enclose(slot, items, starts[part], ends[part]);
    nodes.enclose(nodes.addSlot(node), items, starts[count], ends[count]);
  }
}

/** Builds a tree in the slot `holder` from a run of the slots of `items`, which it reorders. */
export function build(nodes: Nodes, holder: number, items: Words, from: number, to: number, care: Care): void {
  nodes.enclose(holder, items, from, to);
  let top = 0;
  tasks[top++] = holder;
  tasks[top++] = from;
  tasks[top++] = to;
  while (top > 0) {
    top -= 3;
    const node = nodes.allocate(tasks[top]);
    const start = tasks[top + 1];
    const end = tasks[top + 2];
    if (end - start <= Node.Width * Slot.Size) {
      for (let item = start; item < end; item += Slot.Size) nodes.copySlot(nodes.addSlot(node), items, item);
      continue;
    }
    const rest = hangLarge(nodes, node, items, start, end);
    const first = nodes.links[node + Node.Count];
    shareOut(nodes, node, items, rest, end, care);
    for (let part = first; part < nodes.links[node + Node.Count]; part++) {
      const slot = node + Node.Slots + part * Slot.Size;
      if (ends[part] - starts[part] === Slot.Size) nodes.copySlot(slot, items, starts[part]);
      else {
        tasks[top++] = slot;
        tasks[top++] = starts[part];
        tasks[top++] = ends[part];
      }
    }
  }
}
