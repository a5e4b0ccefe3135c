import type { Bounds } from '../math/bounds.js';

/** The layout of a slot: a box, and the child in it. That is a node, the complement (`~`) of a leaf, or `Empty`. */
export const enum Slot {
  MinX,
  MinY,
  MinZ,
  MaxX,
  MaxY,
  MaxZ,
  Child,
  Size,
  /** The slot that holds the root. It comes before all nodes. */
  Top = MinX,
}

/** The layout of a node's sieve (see `sieve.ts`): six rows of masks over its slots, with one mask per bin. */
export const enum Sieve {
  Bins = 16,
  LastBin = Bins - 1,
  StartedX = 0,
  StartedY = Bins,
  StartedZ = 2 * Bins,
  UnfinishedX = 3 * Bins,
  UnfinishedY = 4 * Bins,
  UnfinishedZ = 5 * Bins,
}

/** The layout of one node of a bounding volume tree, in 32-bit words. Nodes and slots are named by their first word. */
export const enum Node {
  /** How many of its slots are filled. */
  Count,
  /** Whether its sieve is up to date. */
  IsSieved,
  /** The slot that holds this node. */
  Parent,
  /** How many leaves are below. */
  Leaves,
  /** How many leaves have come or gone below since the node was built. */
  Wear,
  /** Where its sieve starts. That is laid out against the box in `Parent`, so it is stale once that box changes. */
  Sieve = 6,
  /** A mask over this many slots is a small integer to every engine, and so is never boxed. */
  Width = 30,
  /** Where its slots start: after six rows of `Sieve.Bins` masks. */
  Slots = Sieve + 6 * 16,
  Size = Slots + Width * 7,
  /** Where the first node starts, past `Slot.Top`. */
  First = 8,
}

export const enum Child {
  Empty = 0,
}

export const enum Leaf {
  None = -1,
}

/** Boxes are stored this much too large (metres), so that a touch survives the rounding of a walk. */
const PADDING = 1e-7;
/** A float32 is within this share of the double that it was rounded from. */
const FLOAT32_STEP = 2 ** -23;

/** How many words `enclose` reads in one lap. */
const LAP = 64 * Slot.Size;

/** Rows of slots or nodes: one buffer, seen as floats for the boxes and as integers for the rest. */
export class Words {
  boxes: Float32Array;
  links: Int32Array;

  constructor(length: number) {
    this.boxes = new Float32Array(length);
    this.links = new Int32Array(this.boxes.buffer);
  }

  /** Keeps as much of the contents as fits. */
  resize(length: number): void {
    const links = new Int32Array(length);
    links.set(length < this.links.length ? this.links.subarray(0, length) : this.links);
    this.links = links;
    this.boxes = new Float32Array(links.buffer);
  }

  reserve(length: number): void {
    if (length > this.links.length) this.resize(Math.max(length, 2 * this.links.length));
  }

  /** Stores a box, given as six doubles in slot order, rounded outward. */
  setBox(slot: number, corners: Float64Array): void {
    const { boxes } = this;
    for (let axis = 0; axis < 3; axis++) {
      const min = corners[Slot.MinX + axis];
      const max = corners[Slot.MaxX + axis];
      boxes[slot + Slot.MinX + axis] = min - Math.abs(min) * FLOAT32_STEP - PADDING;
      boxes[slot + Slot.MaxX + axis] = max + Math.abs(max) * FLOAT32_STEP + PADDING;
    }
  }

  getBox(slot: number, { center, half }: Bounds): void {
    const { boxes } = this;
    half.x = (boxes[slot + Slot.MaxX] - boxes[slot + Slot.MinX]) / 2;
    half.y = (boxes[slot + Slot.MaxY] - boxes[slot + Slot.MinY]) / 2;
    half.z = (boxes[slot + Slot.MaxZ] - boxes[slot + Slot.MinZ]) / 2;
    center.x = boxes[slot + Slot.MinX] + half.x;
    center.y = boxes[slot + Slot.MinY] + half.y;
    center.z = boxes[slot + Slot.MinZ] + half.z;
  }

  /** Gives a slot an inside-out box, which nothing touches. */
  clearSlot(slot: number): void {
    for (let axis = 0; axis < 3; axis++) {
      this.boxes[slot + Slot.MinX + axis] = Infinity;
      this.boxes[slot + Slot.MaxX + axis] = -Infinity;
    }
    this.links[slot + Slot.Child] = Child.Empty;
  }

  copySlot(slot: number, source: Words, from: number): void {
    for (let word = 0; word < Slot.Size; word++) this.links[slot + word] = source.links[from + word];
  }

  hasBoxOf(slot: number, source: Words, from: number): boolean {
    for (let word = 0; word < Slot.Child; word++)
      if (this.links[slot + word] !== source.links[from + word]) return false;
    return true;
  }

  /** Grows a slot's box to hold another slot's. Returns whether it had to. */
  growSlot(slot: number, source: Words, from: number): boolean {
    const { boxes } = this;
    const other = source.boxes;
    let grew = false;
    for (let min = Slot.MinX, max = Slot.MaxX; min < Slot.MaxX; min++, max++) {
      if (other[from + min] < boxes[slot + min]) {
        boxes[slot + min] = other[from + min];
        grew = true;
      }
      if (other[from + max] > boxes[slot + max]) {
        boxes[slot + max] = other[from + max];
        grew = true;
      }
    }
    return grew;
  }
}

export const nodeOf = (slot: number): number => slot - ((slot - Node.First) % Node.Size);

/** The nodes of one tree, with a free list. */
export class Nodes extends Words {
  /** How many words have ever been handed out. */
  used = 0;
  private firstFree = 0;

  constructor() {
    super(Node.First);
    this.reset();
  }

  reset(): void {
    this.used = Node.First;
    this.firstFree = 0;
    this.clearSlot(Slot.Top);
  }

  /** Hangs an empty node in a slot. */
  allocate(slot: number): number {
    let node = this.firstFree;
    if (node !== 0) this.firstFree = this.links[node + Node.Parent];
    else {
      node = this.used;
      this.used += Node.Size;
      this.reserve(this.used);
    }
    const { links } = this;
    links[node + Node.Count] = links[node + Node.IsSieved] = links[node + Node.Leaves] = links[node + Node.Wear] = 0;
    links[node + Node.Parent] = slot;
    links[slot + Slot.Child] = node;
    return node;
  }

  free(node: number): void {
    this.links[node + Node.Parent] = this.firstFree;
    this.firstFree = node;
  }

  /** Where a node's filled slots end. */
  endOf(node: number): number {
    return node + Node.Slots + this.links[node + Node.Count] * Slot.Size;
  }

  /** Takes a node's next free slot. */
  addSlot(node: number): number {
    this.links[node + Node.IsSieved] = 0;
    return node + Node.Slots + this.links[node + Node.Count]++ * Slot.Size;
  }

  /** Gives a slot the box around a run of slots, which may be empty. */
  enclose(slot: number, { boxes: items }: Words, start: number, end: number): void {
    const { boxes } = this;
    let minX = Infinity;
    let minY = Infinity;
    let minZ = Infinity;
    let maxX = -Infinity;
    let maxY = -Infinity;
    let maxZ = -Infinity;
    let item = start;
    // V8 compiles a long loop before what follows it has ever run, and then keeps bailing out there. So it goes in laps.
    do {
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
    } while (item < end);
  }

  /** Becomes a copy of another tree, to be walked but not changed. */
  copy(source: Nodes): void {
    const { length } = source.links;
    if (this.links.length < length || this.links.length > 4 * length) this.resize(length);
    this.links.set(source.links);
  }
}
