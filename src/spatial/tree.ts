// A bounding volume tree that leaves can join, leave and move in. It keeps its shape good by rebuilding, a bounded
// piece at a time, whichever part has taken many insertions.
import type { Bounds } from '../math/bounds.js';
import { enlarged } from '../math/list.js';
import { build } from './build.js';
import { Child, Node, Nodes, Slot, Words } from './nodes.js';

/** The most subtrees that one repair rearranges. */
const REPAIR_SIZE = 64;
/** The leaf count of a node that was just built. */
const UNCOUNTED = 0;
/** In `slots`: a leaf that is not in the tree. Lower values encode a place among the arrivals. */
const ABSENT = -1;

/** Storage for this many nodes is never given back, nor for this many more per leaf. */
const KEPT_NODES = 256;
const KEPT_NODES_PER_LEAF = 8;

const corners = new Float64Array(6);
const spare = new Words(Slot.Size);
const pieces = new Words((REPAIR_SIZE + Node.Width) * Slot.Size);

function store(words: Words, slot: number, { center, half }: Bounds): void {
  corners[Slot.MinX] = center.x - half.x;
  corners[Slot.MinY] = center.y - half.y;
  corners[Slot.MinZ] = center.z - half.z;
  corners[Slot.MaxX] = center.x + half.x;
  corners[Slot.MaxY] = center.y + half.y;
  corners[Slot.MaxZ] = center.z + half.z;
  words.setBox(slot, corners);
}

const nodeOf = (slot: number): number => slot & -Node.Size;

/** Leaves are small whole numbers chosen by the caller. Call `commit` before walking `nodes`. */
export class Tree {
  readonly nodes = new Nodes();
  /** How many leaves it holds, committed or not. */
  size = 0;
  /** Per leaf, its slot. */
  private slots = new Int32Array(0);
  /** Leaves wait here so that a crowd of them can be built in one go. */
  private readonly arrivals = new Words(Slot.Size);
  private arrivalsEnd = 0;

  has(leaf: number): boolean {
    return leaf < this.slots.length && this.slots[leaf] !== ABSENT;
  }

  add(leaf: number, bounds: Bounds): void {
    const known = this.slots.length;
    if (leaf >= known) this.slots = enlarged(this.slots, leaf + 1).fill(ABSENT, known);
    const slot = this.arrivalsEnd;
    this.arrivalsEnd += Slot.Size;
    this.arrivals.reserve(this.arrivalsEnd);
    store(this.arrivals, slot, bounds);
    this.arrivals.links[slot + Slot.Child] = ~leaf;
    this.slots[leaf] = ~slot + ABSENT;
    this.size++;
  }

  remove(leaf: number): void {
    const slot = this.slots[leaf];
    if (slot >= 0) this.unhang(slot);
    else {
      const { arrivals } = this;
      this.arrivalsEnd -= Slot.Size;
      arrivals.copySlot(~(slot - ABSENT), arrivals, this.arrivalsEnd);
      this.slots[~arrivals.links[this.arrivalsEnd + Slot.Child]] = slot;
    }
    this.slots[leaf] = ABSENT;
    this.size--;
  }

  /** Grows a leaf's box to hold `bounds` too. */
  grow(leaf: number, bounds: Bounds): void {
    const { nodes } = this;
    let slot = this.slots[leaf];
    store(spare, 0, bounds);
    if (slot < 0) this.arrivals.growSlot(~(slot - ABSENT), spare, 0);
    else while (nodes.growSlot(slot, spare, 0) && slot >= Node.Size) slot = nodes.links[nodeOf(slot) + Node.Parent];
  }

  /** Replaces a leaf's box. Call `refit` after a batch of these. */
  reshape(leaf: number, bounds: Bounds): void {
    const slot = this.slots[leaf];
    if (slot < 0) store(this.arrivals, ~(slot - ABSENT), bounds);
    else store(this.nodes, slot, bounds);
  }

  /** Makes every box below `node` tight again. */
  refit(node = 0): void {
    for (let slot = node; slot < node + Node.SlotsEnd; slot += Slot.Size) {
      const child = this.nodes.links[slot + Slot.Child];
      if (child <= 0) continue;
      this.refit(child);
      this.enclose(slot, child);
    }
  }

  /** Hangs the leaves added since the last call. Returns whether there were so many that it built the tree afresh. */
  commit(): boolean {
    const count = (this.arrivalsEnd / Slot.Size) | 0;
    const afresh = count > 8 && 3 * count > this.size;
    if (afresh) this.rebuild();
    else for (let slot = 0; slot < this.arrivalsEnd; slot += Slot.Size) this.insert(slot);
    this.arrivalsEnd = 0;
    return afresh;
  }

  /** The committed leaves, with those near each other in space near each other in the list. */
  listLeaves(node = 0, leaves: number[] = []): number[] {
    for (let slot = node; slot < node + Node.SlotsEnd; slot += Slot.Size) {
      const child = this.nodes.links[slot + Slot.Child];
      if (child < 0) leaves.push(~child);
      else if (child !== Child.Empty) this.listLeaves(child, leaves);
    }
    return leaves;
  }

  /** Makes committed leaves trade numbers: each of `from` takes the one at its place in `to`. */
  renumber(from: readonly number[], to: readonly number[]): void {
    const slots = this.slots.slice();
    for (let i = 0; i < from.length; i++) {
      this.nodes.links[slots[from[i]] + Slot.Child] = ~to[i];
      this.slots[to[i]] = slots[from[i]];
    }
  }

  /** Gives back the storage of a crowd that has left. Call it after `commit`. */
  trim(): void {
    const { nodes } = this;
    if (nodes.links.length <= (KEPT_NODES + KEPT_NODES_PER_LEAF * this.size) * Node.Size) return;
    this.rebuild();
    nodes.resize(nodes.used);
    this.arrivals.resize(Slot.Size);
    this.arrivalsEnd = 0;
  }

  private rebuild(): void {
    const { nodes, arrivals, slots } = this;
    arrivals.reserve(this.size * Slot.Size);
    for (let leaf = 0; leaf < slots.length; leaf++) {
      if (slots[leaf] < 0) continue;
      arrivals.copySlot(this.arrivalsEnd, nodes, slots[leaf]);
      this.arrivalsEnd += Slot.Size;
    }
    nodes.reset();
    build(nodes, 0, arrivals, this.size, false);
    this.adopt(0);
  }

  /** Tells everything newly built below `node` where it hangs, and counts the leaves. */
  private adopt(node: number): void {
    const { links } = this.nodes;
    let leaves = 0;
    for (let slot = node; slot < node + Node.SlotsEnd && links[slot + Slot.Child] !== Child.Empty; slot += Slot.Size) {
      const child = links[slot + Slot.Child];
      this.claim(slot);
      if (child > 0 && links[child + Node.Leaves] === UNCOUNTED) this.adopt(child);
      leaves += child > 0 ? links[child + Node.Leaves] : 1;
    }
    links[node + Node.Leaves] = leaves;
  }

  private claim(slot: number): void {
    const child = this.nodes.links[slot + Slot.Child];
    if (child < 0) this.slots[~child] = slot;
    else this.nodes.links[child + Node.Parent] = slot;
  }

  private hang(slot: number, source: Words, from: number): void {
    this.nodes.copySlot(slot, source, from);
    this.claim(slot);
  }

  private enclose(slot: number, node: number): void {
    const { boxes } = this.nodes;
    for (let min = Slot.MinX, max = Slot.MaxX; min < Slot.MaxX; min++, max++) {
      const second = node + Slot.Size;
      const third = second + Slot.Size;
      const fourth = third + Slot.Size;
      boxes[slot + min] = Math.min(boxes[node + min], boxes[second + min], boxes[third + min], boxes[fourth + min]);
      boxes[slot + max] = Math.max(boxes[node + max], boxes[second + max], boxes[third + max], boxes[fourth + max]);
    }
  }

  /** The slot of `node` where the arrival adds the least surface area. */
  private cheapestSlot(node: number, arrival: number): number {
    const { boxes, links } = this.nodes;
    const added = this.arrivals.boxes;
    let cheapest = node;
    let lowestCost = Infinity;
    for (let slot = node; slot < node + Node.SlotsEnd; slot += Slot.Size) {
      const child = links[slot + Slot.Child];
      const minX = Math.min(boxes[slot + Slot.MinX], added[arrival + Slot.MinX]);
      const minY = Math.min(boxes[slot + Slot.MinY], added[arrival + Slot.MinY]);
      const minZ = Math.min(boxes[slot + Slot.MinZ], added[arrival + Slot.MinZ]);
      const width = Math.max(boxes[slot + Slot.MaxX], added[arrival + Slot.MaxX]) - minX;
      const height = Math.max(boxes[slot + Slot.MaxY], added[arrival + Slot.MaxY]) - minY;
      const depth = Math.max(boxes[slot + Slot.MaxZ], added[arrival + Slot.MaxZ]) - minZ;
      let cost = width * (height + depth) + height * depth;
      if (child > 0) {
        const oldHeight = boxes[slot + Slot.MaxY] - boxes[slot + Slot.MinY];
        const oldDepth = boxes[slot + Slot.MaxZ] - boxes[slot + Slot.MinZ];
        const oldArea =
          (boxes[slot + Slot.MaxX] - boxes[slot + Slot.MinX]) * (oldHeight + oldDepth) + oldHeight * oldDepth;
        // A sliver of the whole area breaks ties toward the smaller box.
        cost -= oldArea * 0.999;
      }
      if (cost < lowestCost) {
        lowestCost = cost;
        cheapest = slot;
      }
      if (child === Child.Empty) break;
    }
    return cheapest;
  }

  private insert(arrival: number): void {
    const { nodes, arrivals } = this;
    let worn = -1;
    for (let node = 0; ; ) {
      const leaves = ++nodes.links[node + Node.Leaves];
      if (++nodes.links[node + Node.Wear] > Node.Width + (leaves >> 2) && worn < 0) worn = node;
      const slot = this.cheapestSlot(node, arrival);
      const child = nodes.links[slot + Slot.Child];
      if (child === Child.Empty) {
        this.hang(slot, arrivals, arrival);
        break;
      }
      node = child > 0 ? child : this.pushDown(slot);
      nodes.growSlot(slot, arrivals, arrival);
      if (child < 0) {
        this.hang(node + Slot.Size, arrivals, arrival);
        break;
      }
    }
    if (worn >= 0) this.repair(worn);
  }

  /** Moves the leaf in `slot` into a new node there, which is about to get a second one. */
  private pushDown(slot: number): number {
    const { nodes } = this;
    const node = nodes.allocate();
    this.hang(node, nodes, slot);
    nodes.links[slot + Slot.Child] = node;
    nodes.links[node + Node.Parent] = slot;
    nodes.links[node + Node.Leaves] = 2;
    return node;
  }

  private unhang(slot: number): void {
    const { nodes } = this;
    const { links } = nodes;
    let node = nodeOf(slot);
    let last = node + Node.SlotsEnd - Slot.Size;
    while (links[last + Slot.Child] === Child.Empty) last -= Slot.Size;
    if (last !== slot) this.hang(slot, nodes, last);
    nodes.clearSlot(last);
    if (node !== 0 && last === node + Slot.Size) {
      // A node with one child gives way to it.
      const above = links[node + Node.Parent];
      this.hang(above, nodes, node);
      nodes.free(node);
      node = nodeOf(above);
    }
    for (links[node + Node.Leaves]--; node !== 0; links[node + Node.Leaves]--) {
      const above = links[node + Node.Parent];
      this.enclose(above, node);
      node = nodeOf(above);
    }
  }

  /** Rebuilds the top of the subtree at `root`, taking its fullest nodes apart first. */
  private repair(root: number): void {
    const { nodes } = this;
    const { links } = nodes;
    let end = 0;
    for (let node = root; node >= 0; ) {
      for (
        let slot = node;
        slot < node + Node.SlotsEnd && links[slot + Slot.Child] !== Child.Empty;
        slot += Slot.Size
      ) {
        pieces.copySlot(end, nodes, slot);
        end += Slot.Size;
      }
      if (node === root) nodes.clearNode(root);
      else nodes.free(node);
      const fullest = end < REPAIR_SIZE * Slot.Size ? this.fullestPiece(end) : -1;
      node = fullest < 0 ? -1 : pieces.links[fullest + Slot.Child];
      if (fullest >= 0) {
        end -= Slot.Size;
        pieces.copySlot(fullest, pieces, end);
      }
    }
    build(nodes, root, pieces, (end / Slot.Size) | 0, false);
    this.adopt(root);
  }

  private fullestPiece(end: number): number {
    const { links } = this.nodes;
    let fullest = -1;
    let most = 0;
    for (let piece = 0; piece < end; piece += Slot.Size) {
      const child = pieces.links[piece + Slot.Child];
      if (child > 0 && links[child + Node.Leaves] > most) {
        most = links[child + Node.Leaves];
        fullest = piece;
      }
    }
    return fullest;
  }
}
