// Walks over a tree, one leaf per call, so that the caller's loop reads plainly and needs no callback. Each opens a node
// in the same way: sift its slots, test those that are left, and put the ones that pass on the stack.
import { Index } from '../math/constants.js';
import { Vec3 } from '../math/vec3.js';
import { Child, Leaf, Node, Nodes, Slot } from './nodes.js';
import { sift, siftAlong } from './sieve.js';
import { Silhouette } from './silhouette.js';

/** Testing this many slots is quicker than sifting them. */
const FEW = 4;
/** In a node whose width and depth add up to this many lengths of a cast, the box around all of that will do to sift with. */
const WIDE = 4;

/** Where walks keep their place. */
const enum Stack {
  /** The walk of a mesh, which happens in the middle of another walk, has the part from here on. */
  Inner = 57344,
  Size = 65536,
  /** No tree is so deep that one walk needs more. */
  Walk = 8192,
}

// All walks share one stack of slots, because V8 drops most checks on an array that is a constant of the module. Within
// a loop it does so only for a local copy.
const STACK = new Int32Array(Stack.Size);
/** How far away each entry is. */
const DISTANCES = new Float64Array(Stack.Size);
/** The first entry that no suspended walk is using. */
let floor = 0;
/** The corners of the box that is sifted with. */
const low = new Vec3();
const high = new Vec3();

/** The slot that the lowest bit of a mask stands for. */
const firstSlot = (node: number, slots: number): number =>
  (node + Node.Slots + (31 - Math.clz32(slots & ((0 - slots) | 0))) * Slot.Size) & Index.Any;

/** Sorts the entries from `first` on, so that the nearest is on top. */
const order = (first: number, top: number): void => {
  const stack = STACK;
  const distances = DISTANCES;
  for (let next = first + 1; next < top; next++) {
    const slot = stack[next];
    const distance = distances[next];
    let place = next;
    for (; place > first && distances[place - 1] < distance; place--) {
      stack[place] = stack[place - 1];
      distances[place] = distances[place - 1];
    }
    stack[place] = slot;
    distances[place] = distance;
  }
};

export class Walk {
  /** The centre and half sizes of the box that looks for leaves. Set them before starting. */
  readonly center = new Vec3();
  readonly half = new Vec3();
  readonly direction = new Vec3();
  /** Leaves beyond this are skipped: a distance along the ray, or a squared one for `nextNearest`. It may shrink. */
  limit = NaN;
  /** Per axis, what the tree's lengths are multiplied by to give true ones. Only `nextNearest` uses it. */
  readonly scale = new Vec3();

  /** What more is known of the shape in the box, for `nextAlong` and `nextNearest`. */
  readonly silhouette = new Silhouette();
  /** Whether `nextAlong` should try for nearest first. That is wasted on a caller who wants every leaf. */
  ordered = true;

  private nodes = new Nodes();
  private bottom = 0;
  private top = 0;
  /** Set by `aim`. */
  readonly inverse = new Vec3();

  /** Only one inner and one outer walk can be under way at a time, not counting suspended ones. */
  constructor(private readonly isInner = false) {}

  start(nodes: Nodes): void {
    const bottom = this.isInner ? Stack.Inner : floor;
    if (this.nodes !== nodes) this.nodes = nodes;
    this.bottom = bottom;
    this.top = bottom + +(nodes.links[Slot.Top + Slot.Child] !== Child.Empty);
    STACK[bottom] = Slot.Top;
    DISTANCES[bottom] = 0;
  }

  /** Lets other walks run until `resume`. */
  suspend(): void {
    if (this.top > Stack.Inner - Stack.Walk)
      throw new RangeError('options.filter nests queries too deep for this scene');
    floor = this.top;
  }

  resume(): void {
    floor = this.bottom;
  }

  /** Call after setting `direction`, before `nextAlong`. */
  aim(): void {
    this.inverse.reciprocal(this.direction);
  }

  /** The next leaf that the box touches as it moves along `direction`, roughly nearest first. */
  nextAlong(): number {
    return this.top === this.bottom ? Leaf.None : this.descendAlong();
  }

  /** Writes the box around the whole cast. If that is endless, no node is wide enough for it to be used. */
  private encloseCast(): void {
    const { center, half, direction, limit } = this;
    low.x = center.x - half.x + Math.min(0, direction.x * limit);
    low.y = center.y - half.y + Math.min(0, direction.y * limit);
    low.z = center.z - half.z + Math.min(0, direction.z * limit);
    high.x = center.x + half.x + Math.max(0, direction.x * limit);
    high.y = center.y + half.y + Math.max(0, direction.y * limit);
    high.z = center.z + half.z + Math.max(0, direction.z * limit);
  }

  private descendAlong(): number {
    const stack = STACK;
    const distances = DISTANCES;
    const { nodes, limit, bottom } = this;
    const { boxes, links } = nodes;
    const wide = WIDE * limit;
    this.encloseCast();
    let { top } = this;
    while (top > bottom) {
      top = (top - 1) & Index.Any;
      if (distances[top] > limit) continue;
      const holder = stack[top] & Index.Any;
      const node = links[holder + Slot.Child];
      if (node < 0) return this.stopAt(top, node);
      const count = links[node + Node.Count];
      let slots = (1 << count) - 1;
      if (count > FEW) {
        const breadth =
          boxes[holder + Slot.MaxX] - boxes[holder + Slot.MinX] + boxes[holder + Slot.MaxZ] - boxes[holder + Slot.MinZ];
        slots = breadth > wide ? sift(nodes, holder, node, low, high) : siftAlong(nodes, holder, node, this);
      }
      const { center, half, inverse } = this;
      const { x: inverseX, y: inverseY, z: inverseZ } = inverse;
      const lowX = center.x - half.x;
      const lowY = center.y - half.y;
      const lowZ = center.z - half.z;
      const highX = center.x + half.x;
      const highY = center.y + half.y;
      const highZ = center.z + half.z;
      const first = top;
      for (; slots !== 0; slots &= (slots - 1) | 0) {
        const slot = firstSlot(node, slots);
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
        // Writing first and then deciding whether to keep it spares a branch that cannot be predicted.
        stack[top] = slot;
        distances[top] = enter;
        top = (top + +(enter <= exit)) & Index.Any;
      }
      if (this.silhouette.small > 0) top = this.narrow(first, top, true);
      if (top > first + 1 && this.ordered === true) order(first, top);
    }
    return this.finish();
  }

  /** The next leaf that the box touches where it stands. */
  nextTouching(): number {
    if (this.top === this.bottom) return Leaf.None;
    return STACK[this.top - 1] < 0 ? ~STACK[--this.top] : this.descendTouching();
  }

  private descendTouching(): number {
    const stack = STACK;
    const { nodes, center, half, bottom } = this;
    const { x: minX, y: minY, z: minZ } = low.difference(center, half);
    const { x: maxX, y: maxY, z: maxZ } = high.sum(center, half);
    const { boxes, links } = nodes;
    let { top } = this;
    while (top > bottom) {
      top = (top - 1) & Index.Any;
      const holder = stack[top];
      if (holder < 0) return this.stopAt(top, holder);
      const node = links[(holder & Index.Any) + Slot.Child];
      const count = links[node + Node.Count];
      let slots = count > FEW ? sift(nodes, holder, node, low, high) : (1 << count) - 1;
      for (; slots !== 0; slots &= (slots - 1) | 0) {
        const slot = firstSlot(node, slots);
        const gap = Math.max(
          Math.max(boxes[slot + Slot.MinX] - maxX, minX - boxes[slot + Slot.MaxX]),
          Math.max(boxes[slot + Slot.MinY] - maxY, minY - boxes[slot + Slot.MaxY]),
          Math.max(boxes[slot + Slot.MinZ] - maxZ, minZ - boxes[slot + Slot.MaxZ]),
        );
        // A leaf goes on the stack in place of its slot, chosen by arithmetic.
        const child = links[slot + Slot.Child];
        stack[top] = slot ^ ((slot ^ child) & (child >> 31));
        top = (top + +(gap <= 0)) & Index.Any;
      }
    }
    return this.finish();
  }

  /** The next leaf that the box touches where it stands, roughly nearest to its centre first. */
  nextNearest(): number {
    return this.top === this.bottom ? Leaf.None : this.descendNearest();
  }

  private descendNearest(): number {
    const stack = STACK;
    const distances = DISTANCES;
    const { nodes, center, half, scale, limit, bottom } = this;
    const { boxes, links } = nodes;
    let { top } = this;
    while (top > bottom) {
      top = (top - 1) & Index.Any;
      if (distances[top] > limit) continue;
      const holder = stack[top] & Index.Any;
      const node = links[holder + Slot.Child];
      if (node < 0) return this.stopAt(top, node);
      const count = links[node + Node.Count];
      let slots = count > FEW ? this.siftNear(holder, node) : (1 << count) - 1;
      const { x, y, z } = center;
      const { x: halfX, y: halfY, z: halfZ } = half;
      const { x: scaleX, y: scaleY, z: scaleZ } = scale;
      const first = top;
      for (; slots !== 0; slots &= (slots - 1) | 0) {
        const slot = firstSlot(node, slots);
        const gapX = Math.max(boxes[slot + Slot.MinX] - x, x - boxes[slot + Slot.MaxX], 0);
        const gapY = Math.max(boxes[slot + Slot.MinY] - y, y - boxes[slot + Slot.MaxY], 0);
        const gapZ = Math.max(boxes[slot + Slot.MinZ] - z, z - boxes[slot + Slot.MaxZ], 0);
        const away = (gapX * scaleX) ** 2 + (gapY * scaleY) ** 2 + (gapZ * scaleZ) ** 2;
        const excess = Math.max(Math.max(gapX - halfX, gapY - halfY), Math.max(gapZ - halfZ, away - limit));
        stack[top] = slot;
        distances[top] = away;
        top = (top + +(excess <= 0)) & Index.Any;
      }
      if (this.silhouette.small > 0) top = this.narrow(first, top, false);
      if (top > first + 1) order(first, top);
    }
    return this.finish();
  }

  /** Sifts with the part of the walk's box that is within its limit of the centre, as far as it is in the node. */
  private siftNear(slot: number, node: number): number {
    const { center, half, scale, limit } = this;
    const { boxes } = this.nodes;
    const offX = (Math.max(boxes[slot + Slot.MinX] - center.x, center.x - boxes[slot + Slot.MaxX], 0) * scale.x) ** 2;
    const offY = (Math.max(boxes[slot + Slot.MinY] - center.y, center.y - boxes[slot + Slot.MaxY], 0) * scale.y) ** 2;
    const offZ = (Math.max(boxes[slot + Slot.MinZ] - center.z, center.z - boxes[slot + Slot.MaxZ], 0) * scale.z) ** 2;
    high.x = Math.min(half.x, Math.sqrt(Math.max(0, limit - offY - offZ)) / Math.abs(scale.x));
    high.y = Math.min(half.y, Math.sqrt(Math.max(0, limit - offX - offZ)) / Math.abs(scale.y));
    high.z = Math.min(half.z, Math.sqrt(Math.max(0, limit - offX - offY)) / Math.abs(scale.z));
    return sift(this.nodes, slot, node, low.difference(center, high), high.sum(center, high));
  }

  /** Drops the small entries from `first` on that the silhouette misses, and returns the new top. */
  private narrow(first: number, top: number, isCast: boolean): number {
    const stack = STACK;
    const distances = DISTANCES;
    const { silhouette } = this;
    const { boxes } = this.nodes;
    let kept = first;
    for (let entry = first; entry < top; entry++) {
      const slot = stack[entry] & Index.Any;
      const size =
        boxes[slot + Slot.MaxX] - boxes[slot + Slot.MinX] + boxes[slot + Slot.MaxZ] - boxes[slot + Slot.MinZ];
      silhouette.enter = isCast ? distances[entry] : 0;
      const isKept = size >= silhouette.small || silhouette.reaches(boxes, slot, this);
      stack[kept] = slot;
      distances[kept] = isCast ? silhouette.enter : distances[entry];
      kept += +isKept;
    }
    return kept;
  }

  private stopAt(top: number, child: number): number {
    this.top = top;
    return ~child;
  }

  private finish(): number {
    this.top = this.bottom;
    return Leaf.None;
  }
}
