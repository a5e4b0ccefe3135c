import { Vec3 } from '../math/vec3.js';
import type { Clip } from './clip.js';
import { HALF_THICKNESS } from './shapes.js';
import { SKIN } from './tolerances.js';

/** A chain of more walls than this has a box, and is cut in two. */
export const SHORT_CHAIN = 8;
/** A chain this far (metres) from a plane is clear of it, beyond any tolerance. */
const CLEAR = 1e-3;
/** What lies to one side of a wall is sampled this far (metres) from it. */
const ASIDE = 1e-8;

/** The layout of a chain's box. */
export const enum Box {
  Left,
  Right,
  Bottom,
  Top,
  Size,
}

const sample = new Vec3();

function findWinding(points: readonly Vec3[]): number {
  const [first] = points;
  let area = 0;
  for (const [i, from] of points.entries()) {
    const to = points[(i + 1) % points.length];
    area += (from.x - first.x) * (to.y - first.y) - (from.y - first.y) * (to.x - first.x);
  }
  return area < 0 ? -1 : 1;
}

/** The edge of a 2D polygon. The kernel meets it as a mesh of upright walls that also has an inside. */
export class Outline {
  /** -1 if its points run clockwise around most of its area, and else 1. */
  readonly winding: number;
  /** The box of each long chain of walls. Chain 1 is all of them, and the halves of chain n are 2n and 2n + 1. */
  readonly boxes: Float64Array;

  constructor(readonly points: readonly Vec3[]) {
    this.winding = findWinding(points);
    this.boxes = new Float64Array(Box.Size * Math.ceil((2 * points.length) / SHORT_CHAIN));
    this.boxChain(1, 0, points.length);
  }

  wallPositions(): number[] {
    return this.points.flatMap(({ x, y }) => [x, y, -HALF_THICKNESS, x, y, HALF_THICKNESS]);
  }

  wallIndices(): number[] {
    return this.points.flatMap((_, i) => {
      const from = 2 * i;
      const to = 2 * ((i + 1) % this.points.length);
      return [from, to, to + 1, from, to + 1, from + 1];
    });
  }

  /** Whether a point is inside: whether a line from it along +x crosses the edge an odd number of times. */
  contains(point: Vec3): boolean {
    return this.isCrossedOddly(point, 1, 0, this.points.length);
  }

  /** Whether a wall, where it is nearest to a point, has the inside on the wrong side. That takes an edge which crosses itself. */
  isInsideOut(from: Vec3, to: Vec3, { x, y }: Vec3): boolean {
    const { x: spanX, y: spanY } = sample.difference(to, from);
    const length = Math.sqrt(spanX * spanX + spanY * spanY);
    // At a sharp corner both sides are outside.
    const along = Math.max(SKIN, Math.min(length - SKIN, ((x - from.x) * spanX + (y - from.y) * spanY) / length));
    const outward = ASIDE * this.winding;
    sample.x = from.x + (spanX * along + spanY * outward) / length;
    sample.y = from.y + (spanY * along - spanX * outward) / length;
    if (!this.contains(sample)) return false;
    sample.x -= (2 * spanY * outward) / length;
    sample.y += (2 * spanX * outward) / length;
    return !this.contains(sample);
  }

  /** Goes on from `wall`, past chains that are clear of a plane and its slack. It ends at the number of walls. */
  skipClear(plane: Clip, wall: number): number {
    // Looking at every wall would cost more than it saves.
    return wall % SHORT_CHAIN === 0 ? this.firstNear(plane, wall, 1, 0, this.points.length) : wall;
  }

  private firstNear(plane: Clip, wall: number, chain: number, first: number, end: number): number {
    if (wall >= end) return end;
    if (end - first <= SHORT_CHAIN) return Math.max(wall, first);
    const { boxes } = this;
    const { point, normal, slack } = plane;
    const at = chain * Box.Size;
    const left = (boxes[at + Box.Left] - point.x) * normal.x;
    const right = (boxes[at + Box.Right] - point.x) * normal.x;
    const bottom = (boxes[at + Box.Bottom] - point.y) * normal.y;
    const top = (boxes[at + Box.Top] - point.y) * normal.y;
    const lowest = Math.min(left, right) + Math.min(bottom, top);
    const highest = Math.max(left, right) + Math.max(bottom, top);
    if (highest < -CLEAR || lowest > slack + CLEAR) return end;
    const middle = (first + end) >> 1;
    const found = this.firstNear(plane, wall, 2 * chain, first, middle);
    return found < middle ? found : this.firstNear(plane, wall, 2 * chain + 1, middle, end);
  }

  private isCrossedOddly(point: Vec3, chain: number, first: number, end: number): boolean {
    const { points, boxes } = this;
    const { x, y } = point;
    if (end - first > SHORT_CHAIN) {
      const at = chain * Box.Size;
      if (x > boxes[at + Box.Right] || y < boxes[at + Box.Bottom] || y > boxes[at + Box.Top]) return false;
      // However it winds, a chain that is wholly ahead is crossed oddly if its ends lie on opposite sides of the line.
      if (x < boxes[at + Box.Left]) return points[first].y > y !== points[end % points.length].y > y;
      const middle = (first + end) >> 1;
      return (
        this.isCrossedOddly(point, 2 * chain, first, middle) !== this.isCrossedOddly(point, 2 * chain + 1, middle, end)
      );
    }
    let isOdd = false;
    for (let wall = first; wall < end; wall++) {
      const from = points[wall];
      const to = points[wall + 1 < points.length ? wall + 1 : 0];
      if (from.y > y !== to.y > y && x < from.x + ((y - from.y) * (to.x - from.x)) / (to.y - from.y)) isOdd = !isOdd;
    }
    return isOdd;
  }

  private boxChain(chain: number, first: number, end: number): void {
    if (end - first <= SHORT_CHAIN) return;
    let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity];
    for (let i = first; i <= end; i++) {
      const { x, y } = this.points[i % this.points.length];
      left = Math.min(left, x);
      right = Math.max(right, x);
      bottom = Math.min(bottom, y);
      top = Math.max(top, y);
    }
    this.boxes.set([left, right, bottom, top], chain * Box.Size);
    const middle = (first + end) >> 1;
    this.boxChain(2 * chain, first, middle);
    this.boxChain(2 * chain + 1, middle, end);
  }
}
