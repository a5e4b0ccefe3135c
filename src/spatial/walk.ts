// Walks over a tree, one leaf per call, so that the caller's loop reads plainly and needs no callback.
// Sums of indices end in `| 0` because V8 then leaves out an overflow check on each.
import { enlarged } from '../math/list.js';
import { Vec3 } from '../math/vec3.js';
import { Leaf, Node, Nodes, Slot } from './nodes.js';

/** Stands for 1 / 0 along an axis that a ray does not move on. A true infinity would breed NaN. */
const STILL = 1e30;

export class Walk {
  /** The centre and half sizes of the box that looks for leaves. Set them before starting. */
  readonly center = new Vec3();
  readonly half = new Vec3();
  readonly direction = new Vec3();
  /** Leaves beyond this are skipped: a distance along the ray, or a squared one for `nextNearest`. It may shrink. */
  limit = NaN;
  /** Per axis, what the tree's lengths are multiplied by to give true ones. Only `nextNearest` uses it. */
  readonly scale = new Vec3();

  private nodes = new Nodes();
  private stack = new Int32Array(64);
  /** How far away each stack entry is. */
  private distances = new Float64Array(64);
  private top = 0;
  private readonly inverse = new Vec3();

  start(nodes: Nodes): void {
    this.nodes = nodes;
    this.stack[0] = 0;
    this.distances[0] = 0;
    this.top = 1;
  }

  /** Call after setting `direction`, before `nextAlong`. */
  aim(): void {
    const { direction, inverse } = this;
    inverse.x = Math.max(-STILL, Math.min(STILL, 1 / direction.x));
    inverse.y = Math.max(-STILL, Math.min(STILL, 1 / direction.y));
    inverse.z = Math.max(-STILL, Math.min(STILL, 1 / direction.z));
  }

  private deepen(): void {
    this.stack = enlarged(this.stack, 0);
    this.distances = enlarged(this.distances, 0);
  }

  /** The next leaf that the box touches as it moves along `direction`, roughly nearest first. */
  nextAlong(): number {
    const { center, half, limit, stack, distances } = this;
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

    let top = this.top;
    while (top > 0) {
      top = (top - 1) | 0;
      if (distances[top] > limit) continue;
      const node = stack[top];
      if (node < 0) {
        this.top = top;
        return ~node;
      }
      if (top + Node.Width > stack.length) {
        this.top = top + 1;
        this.deepen();
        return this.nextAlong();
      }
      const base = top;
      for (let slot = node, end = (node + Node.SlotsEnd) | 0; slot < end; slot = (slot + Slot.Size) | 0) {
        const enter = Math.max(
          Math.max((boxes[(slot + nearX) | 0] - leadX) * inverseX, (boxes[(slot + nearY) | 0] - leadY) * inverseY),
          Math.max((boxes[(slot + nearZ) | 0] - leadZ) * inverseZ, 0),
        );
        const exit = Math.min(
          Math.min((boxes[(slot + farX) | 0] - trailX) * inverseX, (boxes[(slot + farY) | 0] - trailY) * inverseY),
          Math.min((boxes[(slot + farZ) | 0] - trailZ) * inverseZ, limit),
        );
        if (enter > exit) continue;
        let place = top;
        for (; place > base && distances[(place - 1) | 0] < enter; place = (place - 1) | 0) {
          distances[place] = distances[(place - 1) | 0];
          stack[place] = stack[(place - 1) | 0];
        }
        distances[place] = enter;
        stack[place] = links[(slot + Slot.Child) | 0];
        top = (top + 1) | 0;
      }
    }
    this.top = 0;
    return Leaf.None;
  }

  /** The next leaf that the box touches where it stands. */
  nextTouching(): number {
    const { center, half, stack } = this;
    const { boxes, links } = this.nodes;
    const minX = center.x - half.x;
    const minY = center.y - half.y;
    const minZ = center.z - half.z;
    const maxX = center.x + half.x;
    const maxY = center.y + half.y;
    const maxZ = center.z + half.z;

    let top = this.top;
    while (top > 0) {
      top = (top - 1) | 0;
      const node = stack[top];
      if (node < 0) {
        this.top = top;
        return ~node;
      }
      if (top + Node.Width > stack.length) {
        this.top = top + 1;
        this.deepen();
        return this.nextTouching();
      }
      for (let slot = node, end = (node + Node.SlotsEnd) | 0; slot < end; slot = (slot + Slot.Size) | 0) {
        const gap = Math.max(
          Math.max(boxes[(slot + Slot.MinX) | 0] - maxX, minX - boxes[(slot + Slot.MaxX) | 0]),
          Math.max(boxes[(slot + Slot.MinY) | 0] - maxY, minY - boxes[(slot + Slot.MaxY) | 0]),
          Math.max(boxes[(slot + Slot.MinZ) | 0] - maxZ, minZ - boxes[(slot + Slot.MaxZ) | 0]),
        );
        // Writing first and then deciding whether to keep it spares a branch that cannot be predicted.
        stack[top] = links[(slot + Slot.Child) | 0];
        top = (top + +(gap <= 0)) | 0;
      }
    }
    this.top = 0;
    return Leaf.None;
  }

  /** The next leaf that the box touches where it stands, roughly nearest to its centre first. */
  nextNearest(): number {
    const { limit, stack, distances } = this;
    const { boxes, links } = this.nodes;
    const { x, y, z } = this.center;
    const { x: halfX, y: halfY, z: halfZ } = this.half;
    const { x: scaleX, y: scaleY, z: scaleZ } = this.scale;

    let top = this.top;
    while (top > 0) {
      top = (top - 1) | 0;
      if (distances[top] > limit) continue;
      const node = stack[top];
      if (node < 0) {
        this.top = top;
        return ~node;
      }
      if (top + Node.Width > stack.length) {
        this.top = top + 1;
        this.deepen();
        return this.nextNearest();
      }
      const base = top;
      for (let slot = node, end = (node + Node.SlotsEnd) | 0; slot < end; slot = (slot + Slot.Size) | 0) {
        const gapX = Math.max(boxes[(slot + Slot.MinX) | 0] - x, x - boxes[(slot + Slot.MaxX) | 0], 0);
        const gapY = Math.max(boxes[(slot + Slot.MinY) | 0] - y, y - boxes[(slot + Slot.MaxY) | 0], 0);
        const gapZ = Math.max(boxes[(slot + Slot.MinZ) | 0] - z, z - boxes[(slot + Slot.MaxZ) | 0], 0);
        const awayX = gapX * scaleX;
        const awayY = gapY * scaleY;
        const awayZ = gapZ * scaleZ;
        const away = awayX * awayX + awayY * awayY + awayZ * awayZ;
        if (!(Math.max(Math.max(gapX - halfX, gapY - halfY), Math.max(gapZ - halfZ, away - limit)) <= 0)) continue;
        let place = top;
        for (; place > base && distances[(place - 1) | 0] < away; place = (place - 1) | 0) {
          distances[place] = distances[(place - 1) | 0];
          stack[place] = stack[(place - 1) | 0];
        }
        distances[place] = away;
        stack[place] = links[(slot + Slot.Child) | 0];
        top = (top + 1) | 0;
      }
    }
    this.top = 0;
    return Leaf.None;
  }
}
