// Walks over a tree, one leaf per call, so that the caller's loop reads plainly and needs no callback.
import { Index } from '../math/constants.js';
import { Vec3 } from '../math/vec3.js';
import { Child, Leaf, Nodes, Slot } from './nodes.js';
import { openAlong, openNearest, openTouching } from './open-node.js';
import { Silhouette } from './silhouette.js';
import { Stack, stack } from './stack.js';

/** Which leaves a walk gives. */
export const enum Seek {
  /** Those that its box touches where it stands. */
  Touching,
  /** The same, roughly nearest to its centre first. */
  Nearest,
  /** Those that its box touches as it moves along its direction, roughly nearest first. */
  Along,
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
  /** What more is known of the shape in the box. `Seek.Touching` makes no use of it. */
  readonly silhouette = new Silhouette();
  /** Whether `Seek.Along` should try for nearest first. That is wasted on a caller who wants every leaf. */
  ordered = true;

  nodes = new Nodes();
  /** The reciprocals of `direction`. */
  readonly inverse = new Vec3();
  /** Its part of the stack. */
  top = 0;
  private bottom = 0;
  private seek = Seek.Touching;

  /** Only one inner and one outer walk can be under way at a time, not counting suspended ones. */
  constructor(private readonly isInner = false) {}

  start(nodes: Nodes, seek: Seek): void {
    const bottom = (this.isInner ? Stack.Inner : floor) & Stack.Last;
    if (this.nodes !== nodes) this.nodes = nodes;
    if (seek === Seek.Along) this.inverse.reciprocal(this.direction);
    else if (seek === Seek.Touching) this.limit = 0;
    this.seek = seek;
    this.bottom = bottom;
    this.top = bottom + +(nodes.links[Slot.Top + Slot.Child] !== Child.Empty);
    SLOTS[bottom] = Slot.Top;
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

  /** The next leaf, or `Leaf.None`. */
  next(): number {
    const slots = SLOTS;
    const distances = DISTANCES;
    while (this.top > this.bottom) {
      const top = (this.top - 1) & Stack.Last;
      this.top = top;
      if (distances[top] > this.limit) continue;
      const holder = slots[top] & Index.Any;
      const child = this.nodes.links[holder + Slot.Child];
      if (child < 0) return ~child;
      if (this.seek === Seek.Along) openAlong(this, holder, child);
      else if (this.seek === Seek.Touching) openTouching(this, holder, child);
      else openNearest(this, holder, child);
    }
    return Leaf.None;
  }
}
