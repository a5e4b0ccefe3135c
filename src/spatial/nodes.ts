/**
 * The layout of one node of a 4-wide bounding volume tree, in 32-bit words. A node is named by its first word.
 * Its four slots come first, each a box and the child in it, so one slot is named by its first word too.
 */
export const enum Node {
  Width = 4,
  SlotsEnd = 28,
  /** The slot of the parent that holds this node. */
  Parent = SlotsEnd,
  /** How many leaves are below. */
  Leaves = 29,
  /** How many leaves were inserted below since the node was built. */
  Wear = 30,
  Size = 32,
}

/** The layout of a slot. `Child` is a node, the complement (`~`) of a leaf, or `Empty`. Empty slots come last. */
export const enum Slot {
  MinX,
  MinY,
  MinZ,
  MaxX,
  MaxY,
  MaxZ,
  Child,
  Size,
}

export const enum Child {
  /** The root is node 0 and nobody's child, so 0 is free to mean "nothing". */
  Empty = 0,
}

export const enum Leaf {
  None = -1,
}

/** Boxes are stored this much too large (metres), so that a touch survives the rounding of a walk. */
const PADDING = 1e-7;
/** A float32 is within this share of the double that it was rounded from. */
const FLOAT32_STEP = 2 ** -23;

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

/** The nodes of one tree, with a free list. The root always exists. */
export class Nodes extends Words {
  /** How many words have ever been handed out. */
  used = 0;
  private firstFree = 0;

  constructor() {
    super(Node.Size);
    this.reset();
  }

  /** Leaves only an empty root. */
  reset(): void {
    this.used = 0;
    this.firstFree = 0;
    this.allocate();
  }

  allocate(): number {
    let node = this.firstFree;
    if (node !== 0) this.firstFree = this.links[node + Node.Parent];
    else {
      node = this.used;
      this.used += Node.Size;
      this.reserve(this.used);
    }
    this.clearNode(node);
    return node;
  }

  clearNode(node: number): void {
    for (let slot = node; slot < node + Node.SlotsEnd; slot += Slot.Size) this.clearSlot(slot);
    this.links[node + Node.Leaves] = 0;
    this.links[node + Node.Wear] = 0;
  }

  free(node: number): void {
    this.links[node + Node.Parent] = this.firstFree;
    this.firstFree = node;
  }

  /** Becomes a read-only copy of another tree. */
  copy(source: Nodes): void {
    const { length } = source.links;
    if (this.links.length < length || this.links.length > 4 * length) this.resize(length);
    this.links.set(source.links);
  }
}
