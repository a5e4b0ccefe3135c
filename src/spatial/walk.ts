// Walks over a tree, one leaf per call, so that the caller's loop reads plainly and needs no callback. These loops are
// most of a query's time: each is written out whole, and sums of indices end in `| 0` to spare V8 an overflow check.
import { Vec3 } from '../math/vec3.js';
import { Leaf, Node, Nodes, Slot } from './nodes.js';

/** Stands for 1 / 0 along an axis that a ray does not move on. A true infinity would breed NaN. */
const STILL = 1e30;

/** A box whose width and depth add up to fewer radii than this is small beside a rounded shape. */
const SMALL = 4;

/** Where walks keep their place. Each level of a tree takes at most three entries. */
const enum Stack {
  /** The walk of a mesh, which happens in the middle of another walk, has the upper half. */
  Inner = 16384,
  Size = 32768,
}

// All walks share one stack, because V8 drops most checks on an array that is a constant of the module.
const stack = new Int32Array(Stack.Size);
/** How far away each stack entry is. */
const distances = new Float64Array(Stack.Size);
/** The first entry that no suspended walk is using. */
let floor = 0;

/** Brings the nearest of the entries from `first` on to the top. It swaps by arithmetic, as a branch would be a coin toss. */
function raiseNearest(first: number, top: number): void {
  for (let lower = first, upper = (first + 1) | 0; upper < top; lower = upper, upper = (upper + 1) | 0) {
    const below = distances[lower];
    const above = distances[upper];
    const swap = (stack[lower] ^ stack[upper]) & (0 - +(below < above));
    distances[lower] = Math.max(below, above);
    distances[upper] = Math.min(below, above);
    stack[lower] ^= swap;
    stack[upper] ^= swap;
  }
}

export class Walk {
  /** The centre and half sizes of the box that looks for leaves. Set them before starting. */
  readonly center = new Vec3();
  readonly half = new Vec3();
  readonly direction = new Vec3();
  /** Leaves beyond this are skipped: a distance along the ray, or a squared one for `nextNearest`. It may shrink. */
  limit = NaN;
  /** Per axis, what the tree's lengths are multiplied by to give true ones. Only `nextNearest` uses it. */
  readonly scale = new Vec3();

  /** For `nextNearest`: if set, leaves must also touch a box with these axes and half sizes, in true lengths. */
  isTurned = false;
  readonly axes = [new Vec3(), new Vec3(), new Vec3()];
  readonly reach = new Vec3();
  /** For `nextAlong`: the radius that the box's edges are rounded with. 0 is always safe. */
  rounding = NaN;
  /** Whether `nextAlong` should try for nearest first. That is wasted on a caller who wants every leaf. */
  ordered = true;

  /** Written only so that the read in `open` is not optimised away. */
  lastChild = 0;

  private nodes = new Nodes();
  private bottom = 0;
  private top = 0;
  private readonly inverse = new Vec3();

  /** Only one inner and one outer walk can be under way at a time, not counting suspended ones. */
  constructor(private readonly isInner = false) {}

  start(nodes: Nodes): void {
    const bottom = this.isInner ? Stack.Inner : floor;
    this.nodes = nodes;
    this.bottom = bottom;
    this.top = bottom + 1;
    stack[bottom] = 0;
    distances[bottom] = 0;
  }

  /** Lets other walks run until `resume`. */
  suspend(): void {
    floor = this.top;
  }

  resume(): void {
    floor = this.bottom;
  }

  /** Call after setting `direction`, before `nextAlong`. */
  aim(): void {
    const { direction, inverse } = this;
    inverse.x = Math.max(-STILL, Math.min(STILL, 1 / direction.x));
    inverse.y = Math.max(-STILL, Math.min(STILL, 1 / direction.y));
    inverse.z = Math.max(-STILL, Math.min(STILL, 1 / direction.z));
  }

  /** The next leaf that the box touches as it moves along `direction`, roughly nearest first. */
  nextAlong(): number {
    return this.top === this.bottom ? Leaf.None : this.descendAlong();
  }

  private descendAlong(): number {
    const { center, half, limit, bottom, ordered } = this;
    const small = SMALL * this.rounding;
    const { boxes, links } = this.nodes;
    const { x: inverseX, y: inverseY, z: inverseZ } = this.inverse;
    // On each axis the box enters a slab by its leading side and leaves it by its trailing side.
    const backX = +(inverseX < 0);
    const backY = +(inverseY < 0);
    const backZ = +(inverseZ < 0);
    const nearX = Slot.MinX + 3 * backX;
    const nearY = Slot.MinY + 3 * backY;
    const nearZ = Slot.MinZ + 3 * backZ;
    const farX = Slot.MaxX - 3 * backX;
    const farY = Slot.MaxY - 3 * backY;
    const farZ = Slot.MaxZ - 3 * backZ;
    const leadX = center.x + half.x * (1 - 2 * backX);
    const leadY = center.y + half.y * (1 - 2 * backY);
    const leadZ = center.z + half.z * (1 - 2 * backZ);
    const trailX = center.x - half.x * (1 - 2 * backX);
    const trailY = center.y - half.y * (1 - 2 * backY);
    const trailZ = center.z - half.z * (1 - 2 * backZ);

    let { top } = this;
    while (top > bottom) {
      top = (top - 1) | 0;
      if (distances[top] > limit) continue;
      const node = stack[top];
      if (node < 0) return this.stopAt(top);
      this.open(links, node, top);
      const first = top;
      for (let slot = node, end = (node + Node.SlotsEnd) | 0; slot < end; slot = (slot + Slot.Size) | 0) {
        const enter = Math.max(
          Math.max((boxes[(slot + nearX) | 0] - leadX) * inverseX, (boxes[(slot + nearY) | 0] - leadY) * inverseY),
          Math.max((boxes[(slot + nearZ) | 0] - leadZ) * inverseZ, 0),
        );
        const exit = Math.min(
          Math.min((boxes[(slot + farX) | 0] - trailX) * inverseX, (boxes[(slot + farY) | 0] - trailY) * inverseY),
          Math.min((boxes[(slot + farZ) | 0] - trailZ) * inverseZ, limit),
        );
        // Writing first and then deciding whether to keep it spares a branch that cannot be predicted.
        stack[top] = links[(slot + Slot.Child) | 0];
        distances[top] = enter;
        top = (top + +(enter <= exit)) | 0;
      }
      // The node's first child tells how fine they all are.
      if (
        small > 0 &&
        boxes[node + Slot.MaxX] - boxes[node + Slot.MinX] + boxes[node + Slot.MaxZ] - boxes[node + Slot.MinZ] < small
      ) {
        top = this.roundOff(node, first, top);
      }
      if (ordered) raiseNearest(first, top);
    }
    return this.finish();
  }

  /**
   * A rounded shape reaches a small child later than its box does, if at all, which among fine triangles rules out
   * most. This puts off each entry from `first` on until the shape reaches the plane between them. Returns the new top.
   */
  private roundOff(node: number, first: number, top: number): number {
    const { center, half, direction, rounding, limit } = this;
    const { boxes, links } = this.nodes;
    let kept = first;
    for (let entry = first, slot = node; entry < top; entry++, slot += Slot.Size) {
      while (links[slot + Slot.Child] !== stack[entry]) slot += Slot.Size;
      const minX = boxes[slot + Slot.MinX];
      const maxX = boxes[slot + Slot.MaxX];
      const minZ = boxes[slot + Slot.MinZ];
      const maxZ = boxes[slot + Slot.MaxZ];
      let enter = distances[entry];
      for (let step = 0; step < 2; step++) {
        const x = center.x + direction.x * enter;
        const y = center.y + direction.y * enter;
        const z = center.z + direction.z * enter;
        const gapX = Math.max(0, minX - x - half.x + rounding) + Math.min(0, maxX - x + half.x - rounding);
        const gapZ = Math.max(0, minZ - z - half.z + rounding) + Math.min(0, maxZ - z + half.z - rounding);
        const gapY =
          Math.max(0, boxes[slot + Slot.MinY] - y - half.y + rounding) +
          Math.min(0, boxes[slot + Slot.MaxY] - y + half.y - rounding);
        const gap = Math.sqrt(gapX * gapX + gapY * gapY + gapZ * gapZ);
        if (gap <= rounding) break;
        const approach = gapX * direction.x + gapY * direction.y + gapZ * direction.z;
        enter = approach > 0 ? enter + ((gap - rounding) * gap) / approach : 1 / 0;
        if (enter > limit || approach <= 0) break;
      }
      stack[kept] = stack[entry];
      distances[kept] = enter;
      kept += +(enter <= limit && enter < 1 / 0);
    }
    return kept;
  }

  /** The next leaf that the box touches where it stands. */
  nextTouching(): number {
    if (this.top === this.bottom) return Leaf.None;
    return stack[this.top - 1] < 0 ? ~stack[--this.top] : this.descendTouching();
  }

  private descendTouching(): number {
    const { center, half, bottom } = this;
    const { boxes, links } = this.nodes;
    const minX = center.x - half.x;
    const minY = center.y - half.y;
    const minZ = center.z - half.z;
    const maxX = center.x + half.x;
    const maxY = center.y + half.y;
    const maxZ = center.z + half.z;

    let { top } = this;
    while (top > bottom) {
      top = (top - 1) | 0;
      const node = stack[top];
      if (node < 0) return this.stopAt(top);
      this.open(links, node, top);
      for (let slot = node, end = (node + Node.SlotsEnd) | 0; slot < end; slot = (slot + Slot.Size) | 0) {
        const gap = Math.max(
          Math.max(boxes[(slot + Slot.MinX) | 0] - maxX, minX - boxes[(slot + Slot.MaxX) | 0]),
          Math.max(boxes[(slot + Slot.MinY) | 0] - maxY, minY - boxes[(slot + Slot.MaxY) | 0]),
          Math.max(boxes[(slot + Slot.MinZ) | 0] - maxZ, minZ - boxes[(slot + Slot.MaxZ) | 0]),
        );
        stack[top] = links[(slot + Slot.Child) | 0];
        top = (top + +(gap <= 0)) | 0;
      }
    }
    return this.finish();
  }

  /** The next leaf that the box touches where it stands, roughly nearest to its centre first. */
  nextNearest(): number {
    return this.top === this.bottom ? Leaf.None : this.descendNearest();
  }

  private descendNearest(): number {
    const { limit, bottom, half } = this;
    const small = this.isTurned ? (half.x + half.z) / 2 : 0;
    const { boxes, links } = this.nodes;
    const { x, y, z } = this.center;
    const { x: halfX, y: halfY, z: halfZ } = this.half;
    const { x: scaleX, y: scaleY, z: scaleZ } = this.scale;

    let { top } = this;
    while (top > bottom) {
      top = (top - 1) | 0;
      if (distances[top] > limit) continue;
      const node = stack[top];
      if (node < 0) return this.stopAt(top);
      this.open(links, node, top);
      const first = top;
      for (let slot = node, end = (node + Node.SlotsEnd) | 0; slot < end; slot = (slot + Slot.Size) | 0) {
        const gapX = Math.max(boxes[(slot + Slot.MinX) | 0] - x, x - boxes[(slot + Slot.MaxX) | 0], 0);
        const gapY = Math.max(boxes[(slot + Slot.MinY) | 0] - y, y - boxes[(slot + Slot.MaxY) | 0], 0);
        const gapZ = Math.max(boxes[(slot + Slot.MinZ) | 0] - z, z - boxes[(slot + Slot.MaxZ) | 0], 0);
        const away = (gapX * scaleX) ** 2 + (gapY * scaleY) ** 2 + (gapZ * scaleZ) ** 2;
        stack[top] = links[(slot + Slot.Child) | 0];
        distances[top] = away;
        top = (top + +(Math.max(Math.max(gapX - halfX, gapY - halfY), Math.max(gapZ - halfZ, away - limit)) <= 0)) | 0;
      }
      if (
        small > 0 &&
        boxes[node + Slot.MaxX] - boxes[node + Slot.MinX] + boxes[node + Slot.MaxZ] - boxes[node + Slot.MinZ] < small
      ) {
        top = this.cutCorners(node, first, top);
      }
      raiseNearest(first, top);
    }
    return this.finish();
  }

  /** Drops the entries from `first` on that are outside the turned box, and returns the new top. */
  private cutCorners(node: number, first: number, top: number): number {
    const { center, scale, axes, reach } = this;
    const { boxes, links } = this.nodes;
    let kept = first;
    for (let entry = first, slot = node; entry < top; entry++, slot += Slot.Size) {
      while (links[slot + Slot.Child] !== stack[entry]) slot += Slot.Size;
      const halfX = ((boxes[slot + Slot.MaxX] - boxes[slot + Slot.MinX]) * scale.x) / 2;
      const halfY = ((boxes[slot + Slot.MaxY] - boxes[slot + Slot.MinY]) * scale.y) / 2;
      const halfZ = ((boxes[slot + Slot.MaxZ] - boxes[slot + Slot.MinZ]) * scale.z) / 2;
      const offX = (boxes[slot + Slot.MinX] - center.x) * scale.x + halfX;
      const offY = (boxes[slot + Slot.MinY] - center.y) * scale.y + halfY;
      const offZ = (boxes[slot + Slot.MinZ] - center.z) * scale.z + halfZ;
      let gap = 0;
      for (let i = 0; i < 3; i++) {
        const { x, y, z } = axes[i];
        const spread = Math.abs(halfX * x) + Math.abs(halfY * y) + Math.abs(halfZ * z);
        gap = Math.max(
          gap,
          Math.abs(offX * x + offY * y + offZ * z) - spread - (i === 0 ? reach.x : i === 1 ? reach.y : reach.z),
        );
      }
      stack[kept] = stack[entry];
      distances[kept] = distances[entry];
      kept += +(gap === 0);
    }
    return kept;
  }

  private open(links: Int32Array, node: number, top: number): void {
    // A node spans two cache lines. Reading its end first has both fetched at once.
    this.lastChild = links[(node + Node.SlotsEnd - 1) | 0];
    if ((top & (Stack.Inner - 1)) > Stack.Inner - 2 * Node.Width) throw new RangeError('a tree is too deep to walk');
  }

  private stopAt(top: number): number {
    this.top = top;
    return ~stack[top];
  }

  private finish(): number {
    this.top = this.bottom;
    return Leaf.None;
  }
}
