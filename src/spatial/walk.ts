// Walks over a tree, one leaf per call, so that the caller's loop reads plainly and needs no callback.
import { Index } from '../math/constants.js';
import { Vec3 } from '../math/vec3.js';
import { descendAlong, descendNearest, descendTouching } from './descend.js';
import { Child, Leaf, Nodes, Slot } from './nodes.js';
import { Silhouette } from './silhouette.js';
import { Queue, Stack, stack } from './stack.js';

/** Which leaves a walk gives. */
export const enum Seek {
  /** Those that its box touches where it stands. */
  Touching,
  /** Those that its box touches as it moves along its direction. */
  AllAlong,
  /** The same, roughly nearest first. */
  Along,
  /** Those that its box touches where it stands, roughly nearest to its centre first. */
  Nearest,
}

const { slots: SLOTS, distances: DISTANCES } = stack;
/** The first entry of the stack that no suspended walk is using. */
let floor = 0;

export class Walk {
  /** The centre and half sizes of the box that looks for leaves. Set them before starting. */
  readonly center = new Vec3();
  readonly half = new Vec3();
  readonly direction = new Vec3();
  /** Leaves beyond this are skipped: a distance along the ray, or a squared one for `Seek.Nearest`. It may shrink. */
  limit = NaN;
  /** For `Seek.Nearest`: per axis, what the tree's lengths are multiplied by to give true ones. */
  readonly scale = new Vec3();
  /** What more is known of the shape in the box. `Seek.Touching` uses only its rounding. */
  readonly silhouette = new Silhouette();

  nodes = new Nodes();
  /** The reciprocals of `direction`. */
  readonly inverse = new Vec3();
  /** The entries of the stack that it has yet to take. While `top` is short of `queueEnd`, it takes the bottom one. */
  bottom = 0;
  top = 0;
  queueEnd = Queue.None as number;
  /** The limit at which those entries were last put in order. */
  orderedWithin = NaN;
  private base = 0;
  private seek = Seek.Touching;

  /** Only one inner and one outer walk can be under way at a time, not counting suspended ones. */
  constructor(private readonly isInner = false) {}

  start(nodes: Nodes, seek: Seek): void {
    const base = (this.isInner ? Stack.Inner : floor) & Stack.Last;
    if (this.nodes !== nodes) this.nodes = nodes;
    if (seek === Seek.Touching) this.limit = 0;
    else if (seek !== Seek.Nearest) this.inverse.reciprocal(this.direction);
    this.seek = seek;
    this.orderedWithin = this.limit;
    this.base = this.bottom = base;
    this.top = base + +(nodes.links[Slot.Top + Slot.Child] !== Child.Empty);
    this.queueEnd = seek <= Seek.AllAlong ? base + Queue.Length : Queue.None;
    SLOTS[base] = Slot.Top;
    DISTANCES[base] = 0;
  }

  /** Lets other walks run until `resume`. */
  suspend(): void {
    if (this.top > Stack.Inner - Stack.Walk)
      throw new RangeError('options.filter nests queries too deep for this scene');
    floor = this.top;
  }

  resume(): void {
    floor = this.base;
  }

  /** The next leaf, or `Leaf.None`. */
  next(): number {
    const { bottom, seek } = this;
    if (bottom === this.top) return Leaf.None;
    if (seek === Seek.Along) return descendAlong(this);
    if (seek === Seek.Nearest) return descendNearest(this);
    const leaf = this.leafAt(bottom);
    if (leaf < 0) return seek === Seek.Touching ? descendTouching(this) : descendAlong(this);
    this.bottom = bottom + 1;
    return leaf;
  }

  /** The leaf in one of its entries. It is negative if that holds a node. */
  leafAt(entry: number): number {
    return ~this.nodes.links[(SLOTS[entry & Stack.Last] & Index.Any) + Slot.Child];
  }

  /** Notes how far a descent has got, and passes on the leaf that it came to. */
  pause(bottom: number, top: number, leaf: number): number {
    this.bottom = bottom;
    this.top = top;
    return leaf;
  }
}
