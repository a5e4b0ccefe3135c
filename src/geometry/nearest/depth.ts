// How far a point is inside a solid's core: the way to its nearest side. It is 0 or less for one that is outside.
import type { Dimensions } from '../../math/input.js';
import { Vec3 } from '../../math/vec3.js';
import { type Hull, Plane } from '../hull.js';
import { Box, type Outline, SHORT_CHAIN } from '../outline.js';
import { Kind } from '../shapes.js';
import type { Target } from '../target.js';

interface Depth {
  depth: number;
}

const span = new Vec3();

export function measureDepth(out: Depth, { x, y, z }: Vec3, target: Target, dimensions: Dimensions): void {
  const { kind, size } = target;
  if (kind !== Kind.Hull) {
    const aside = kind === Kind.Cylinder ? Math.sqrt(x * x + z * z) : Math.abs(x);
    out.depth = Math.min(size.x - aside, size.y - Math.abs(y), dimensions === 2 ? 1 / 0 : size.z - Math.abs(z));
    return;
  }
  const { planes, hasVolume } = target.hull as Hull;
  let depth = hasVolume ? 1 / 0 : 0;
  for (let at = 0; at < planes.length && depth > 0; at += Plane.Size) {
    const normalX = planes[at + Plane.X] / size.x;
    const normalY = planes[at + Plane.Y] / size.y;
    const normalZ = planes[at + Plane.Z] / size.z;
    const below = planes[at + Plane.Offset] - normalX * x - normalY * y - normalZ * z;
    depth = Math.min(depth, below / Math.sqrt(normalX * normalX + normalY * normalY + normalZ * normalZ));
  }
  out.depth = depth;
}

/** Outside a polygon, it is minus the way to it. As a method of `Outline` it would be bundled even without triggers. */
export function measurePolygonDepth(out: Depth, point: Vec3, outline: Outline): void {
  out.depth = 1 / 0;
  narrowToChain(out, point, outline, 1, 0, outline.points.length);
  if (!outline.contains(point)) out.depth = 0 - out.depth;
}

function narrowToChain(out: Depth, point: Vec3, outline: Outline, chain: number, first: number, end: number): void {
  const { points, boxes } = outline;
  const { x, y } = point;
  if (end - first > SHORT_CHAIN) {
    const at = chain * Box.Size;
    const gapX = Math.max(boxes[at + Box.Left] - x, x - boxes[at + Box.Right], 0);
    const gapY = Math.max(boxes[at + Box.Bottom] - y, y - boxes[at + Box.Top], 0);
    if (gapX * gapX + gapY * gapY >= out.depth * out.depth) return;
    // The half whose own middle is nearer goes first, and mostly rules out the other.
    const middle = (first + end) >> 1;
    const early = points[(first + middle) >> 1];
    const late = points[(middle + end) >> 1];
    const isLateNearer = (late.x - x) ** 2 + (late.y - y) ** 2 < (early.x - x) ** 2 + (early.y - y) ** 2;
    if (isLateNearer) narrowToChain(out, point, outline, 2 * chain + 1, middle, end);
    narrowToChain(out, point, outline, 2 * chain, first, middle);
    if (!isLateNearer) narrowToChain(out, point, outline, 2 * chain + 1, middle, end);
    return;
  }
  for (let wall = first; wall < end; wall++) {
    const from = points[wall];
    const { x: spanX, y: spanY } = span.difference(points[(wall + 1) % points.length], from);
    const ahead = ((x - from.x) * spanX + (y - from.y) * spanY) / (spanX * spanX + spanY * spanY + Number.MIN_VALUE);
    const along = Math.max(0, Math.min(1, ahead));
    out.depth = Math.min(out.depth, Math.sqrt((x - from.x - spanX * along) ** 2 + (y - from.y - spanY * along) ** 2));
  }
}
