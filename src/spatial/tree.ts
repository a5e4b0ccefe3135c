// A bounding volume tree that leaves can join, leave and move in. A node that overflows is divided, as in a B-tree, and a
// small subtree that has seen many leaves come and go is built afresh.
import type { Bounds } from '../math/bounds.js';
import { enlarged } from '../math/list.js';
import { build } from './build.js';
import { Child, Node, Nodes, nodeOf, Slot, Words } from './nodes.js';
import { Care, split } from './split.js';

/** The most leaves that one repair rearranges. */
const REPAIR_SIZE = 700;
/** An arrival that would make each child's area more than this many times larger hangs beside them. */
const MOST_SWELLING = 3;
/** Each half of a divided node gets at least this many children, which keeps the tree shallow. */
const LEAST_HALF = 6;
const NO_NODE = 0;
/** The leaf count of a node that was just built. */
const UNCOUNTED = 0;
/** In `slots`: a leaf that is not in the tree. Lower values encode a place among the arrivals. */
const ABSENT = -1;
const arrivalOf = (slot: number): number => ~(slot - ABSENT);

/** Storage for this many nodes is never given back, nor for this many more per leaf. */
const KEPT_NODES = 24;
const KEPT_NODES_PER_LEAF = 0.5;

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
      arrivals.copySlot(arrivalOf(slot), arrivals, this.arrivalsEnd);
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
    if (slot < 0) this.arrivals.growSlot(arrivalOf(slot), spare, 0);
    else while (this.growSlot(slot, spare, 0) && slot !== Slot.Top) slot = nodes.links[nodeOf(slot) + Node.Parent];
  }

  /** Gives a leaf a new box. It stays in its node if that has room for it. */
  move(leaf: number, bounds: Bounds): void {
    const { nodes } = this;
    const slot = this.slots[leaf];
    this.reshape(leaf, bounds);
    if (slot < 0) return;
    const node = nodeOf(slot);
    nodes.links[node + Node.IsSieved] = 0;
    spare.copySlot(0, nodes, nodes.links[node + Node.Parent]);
    if (!spare.growSlot(0, nodes, slot)) return;
    this.remove(leaf);
    this.add(leaf, bounds);
  }

  /** Replaces a leaf's box. Call `refit` after a batch of these. */
  reshape(leaf: number, bounds: Bounds): void {
    const slot = this.slots[leaf];
    if (slot < 0) store(this.arrivals, arrivalOf(slot), bounds);
    else store(this.nodes, slot, bounds);
  }

  /** Makes every box from `holder` down tight again. */
  refit(holder = Slot.Top): void {
    const { nodes } = this;
    const node = nodes.links[holder + Slot.Child];
    if (node <= 0) return;
    for (let slot = node + Node.Slots, end = nodes.endOf(node); slot < end; slot += Slot.Size) this.refit(slot);
    this.enclose(node);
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
  listLeaves(holder = Slot.Top, leaves: number[] = []): number[] {
    const { nodes } = this;
    const child = nodes.links[holder + Slot.Child];
    if (child < 0) leaves.push(~child);
    if (child <= 0) return leaves;
    for (let slot = child + Node.Slots; slot < nodes.endOf(child); slot += Slot.Size) this.listLeaves(slot, leaves);
    return leaves;
  }

  /** Makes committed leaves trade numbers: each takes the one that `places` has for it. */
  renumber(places: Int32Array): void {
    const slots = this.slots.slice();
    for (let leaf = 0; leaf < places.length; leaf++) {
      if (places[leaf] === leaf) continue;
      this.nodes.links[slots[leaf] + Slot.Child] = ~places[leaf];
      this.slots[places[leaf]] = slots[leaf];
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
    build(nodes, Slot.Top, arrivals, 0, this.size * Slot.Size, Care.Full);
    this.adopt(Slot.Top);
  }

  /** Tells everything newly built from a slot down where it hangs, and returns how many leaves that is. */
  private adopt(holder: number): number {
    const { nodes } = this;
    const { links } = nodes;
    const child = links[holder + Slot.Child];
    this.claim(holder);
    if (child < 0) return 1;
    if (links[child + Node.Leaves] === UNCOUNTED) {
      for (let slot = child + Node.Slots, end = nodes.endOf(child); slot < end; slot += Slot.Size)
        links[child + Node.Leaves] += this.adopt(slot);
    }
    return links[child + Node.Leaves];
  }

  /** Tells a slot's child where it hangs. */
  private claim(slot: number): void {
    const child = this.nodes.links[slot + Slot.Child];
    if (child < 0) this.slots[~child] = slot;
    else this.nodes.links[child + Node.Parent] = slot;
  }

  private hang(slot: number, source: Words, from: number): void {
    this.nodes.copySlot(slot, source, from);
    this.claim(slot);
  }

  /** Returns whether the box had to grow. If it holds a node, the caller must change that too, to renew its sieve. */
  private growSlot(slot: number, source: Words, from: number): boolean {
    const grew = this.nodes.growSlot(slot, source, from);
    if (grew && slot !== Slot.Top) this.nodes.links[nodeOf(slot) + Node.IsSieved] = 0;
    return grew;
  }

  /** Makes a node's box tight, and returns whether that made it smaller. */
  private enclose(node: number): boolean {
    const { nodes } = this;
    const holder = nodes.links[node + Node.Parent];
    spare.copySlot(0, nodes, holder);
    nodes.enclose(holder, nodes, node + Node.Slots, nodes.endOf(node));
    nodes.links[node + Node.IsSieved] = 0;
    return !nodes.hasBoxOf(holder, spare, 0);
  }

  /** The slot of the child node to which an arrival adds the least area, or -1 if it had better hang beside them. */
  private cheapestSlot(node: number, arrival: number): number {
    const { boxes, links } = this.nodes;
    const added = this.arrivals.boxes;
    const isFull = links[node + Node.Count] === Node.Width;
    let cheapest = -1;
    let lowestCost = Infinity;
    for (let slot = node + Node.Slots, end = this.nodes.endOf(node); slot < end; slot += Slot.Size) {
      if (links[slot + Slot.Child] < 0) continue;
      const minX = Math.min(boxes[slot + Slot.MinX], added[arrival + Slot.MinX]);
      const minY = Math.min(boxes[slot + Slot.MinY], added[arrival + Slot.MinY]);
      const minZ = Math.min(boxes[slot + Slot.MinZ], added[arrival + Slot.MinZ]);
      const width = Math.max(boxes[slot + Slot.MaxX], added[arrival + Slot.MaxX]) - minX;
      const height = Math.max(boxes[slot + Slot.MaxY], added[arrival + Slot.MaxY]) - minY;
      const depth = Math.max(boxes[slot + Slot.MaxZ], added[arrival + Slot.MaxZ]) - minZ;
      const area = width * (height + depth) + height * depth;
      const oldHeight = boxes[slot + Slot.MaxY] - boxes[slot + Slot.MinY];
      const oldDepth = boxes[slot + Slot.MaxZ] - boxes[slot + Slot.MinZ];
      const oldArea =
        (boxes[slot + Slot.MaxX] - boxes[slot + Slot.MinX]) * (oldHeight + oldDepth) + oldHeight * oldDepth;
      // A sliver of the whole area breaks ties toward the smaller box.
      const cost = area - oldArea * 0.999;
      if (cost >= lowestCost || (area > MOST_SWELLING * oldArea && !isFull)) continue;
      lowestCost = cost;
      cheapest = slot;
    }
    return cheapest;
  }

  private insert(arrival: number): void {
    const { nodes, arrivals } = this;
    if (nodes.links[Slot.Top + Slot.Child] === Child.Empty) nodes.allocate(Slot.Top);
    let node = 0;
    for (let slot = Slot.Top as number; slot >= 0; slot = this.cheapestSlot(node, arrival)) {
      this.growSlot(slot, arrivals, arrival);
      node = nodes.links[slot + Slot.Child];
    }
    if (nodes.links[node + Node.Count] < Node.Width) this.hang(nodes.addSlot(node), arrivals, arrival);
    else {
      pieces.copySlot(0, arrivals, arrival);
      node = this.divide(node, Slot.Size);
    }
    if (node !== NO_NODE) this.wear(node, 1);
  }

  /**
   * Shares the children of a full node, and the pieces up to `end`, between two new nodes in its parent. If that is full, it is
   * divided in turn. Returns the node that had room, or none if the tree got a new root.
   */
  private divide(node: number, end: number): number {
    const { nodes } = this;
    const holder = nodes.links[node + Node.Parent];
    this.halve(holder, this.takeApart(node, end));
    if (holder === Slot.Top) return NO_NODE;
    const divided = nodes.links[holder + Slot.Child];
    const parent = nodeOf(holder);
    if (nodes.links[parent + Node.Count] - 1 + nodes.links[divided + Node.Count] <= Node.Width)
      return this.hoist(divided);
    this.vacate(holder);
    return this.divide(parent, this.takeApart(divided, 0));
  }

  /** Takes a slot out of its node, and returns that. */
  private vacate(slot: number): number {
    const { nodes } = this;
    const node = nodeOf(slot);
    nodes.links[node + Node.Count]--;
    if (slot !== nodes.endOf(node)) this.hang(slot, nodes, nodes.endOf(node));
    return node;
  }

  private unhang(slot: number): void {
    const { links } = this.nodes;
    let node = this.vacate(slot);
    if (links[node + Node.Count] <= 1 && links[node + Node.Parent] !== Slot.Top) node = this.hoist(node);
    for (let above = node; this.enclose(above) && links[above + Node.Parent] !== Slot.Top; )
      above = nodeOf(links[above + Node.Parent]);
    this.wear(node, -1);
  }

  /** Puts a node's children in its place, and returns its parent. */
  private hoist(node: number): number {
    const { nodes } = this;
    const parent = this.vacate(nodes.links[node + Node.Parent]);
    for (let slot = node + Node.Slots, end = nodes.endOf(node); slot < end; slot += Slot.Size)
      this.hang(nodes.addSlot(parent), nodes, slot);
    nodes.free(node);
    return parent;
  }

  /** Counts a leaf that came or went, from a node up, and repairs the highest node that is worn out. */
  private wear(lowest: number, change: 1 | -1): void {
    const { links } = this.nodes;
    let worn = NO_NODE;
    for (let node = lowest; ; node = nodeOf(links[node + Node.Parent])) {
      const leaves = links[node + Node.Leaves] + change;
      links[node + Node.Leaves] = leaves;
      const mayGain = leaves > links[node + Node.Count] && leaves <= REPAIR_SIZE;
      if (mayGain && ++links[node + Node.Wear] > Node.Width + (leaves >> 1)) worn = node;
      if (links[node + Node.Parent] === Slot.Top) break;
    }
    if (worn !== NO_NODE) this.repair(worn);
  }

  /** Frees a node, and adds its slots to the pieces that end at `start`. Returns where they end now. */
  private takeApart(node: number, start: number): number {
    const { nodes } = this;
    let end = start;
    for (let slot = node + Node.Slots; slot < nodes.endOf(node); slot += Slot.Size, end += Slot.Size)
      pieces.copySlot(end, nodes, slot);
    nodes.free(node);
    return end;
  }

  /** Hangs a node in a slot, with the pieces shared between two children. */
  private halve(holder: number, end: number): void {
    const { nodes } = this;
    const node = nodes.allocate(holder);
    const cut = split(pieces, 0, end, nodes, holder, Care.Full);
    const middle = Math.max(LEAST_HALF * Slot.Size, Math.min(end - LEAST_HALF * Slot.Size, cut));
    build(nodes, nodes.addSlot(node), pieces, 0, middle, Care.Full);
    build(nodes, nodes.addSlot(node), pieces, middle, end, Care.Full);
    this.enclose(node);
    this.adopt(holder);
  }

  /** Builds a subtree afresh from its leaves. */
  private repair(root: number): void {
    const { nodes } = this;
    const holder = nodes.links[root + Node.Parent];
    let end = this.takeApart(root, 0);
    for (let piece = 0; piece < end; ) {
      const child = pieces.links[piece + Slot.Child];
      if (child < 0) piece += Slot.Size;
      else {
        end -= Slot.Size;
        pieces.copySlot(piece, pieces, end);
        end = this.takeApart(child, end);
      }
    }
    build(nodes, holder, pieces, 0, end, Care.Full);
    if (holder !== Slot.Top) nodes.links[nodeOf(holder) + Node.IsSieved] = 0;
    this.adopt(holder);
  }
}
