// Gaps to a segment: the core of a capsule.
import { Vec3 } from '../../math/vec3.js';
import { Gap } from './gap.js';
import { pointBox } from './point-primitive.js';
import { pointTriangle } from './point-triangle.js';

/** From `center`, `half.y` each way along the unit `axisY`. A capsule probe is one. */
export interface Segment {
  readonly center: Vec3;
  readonly axisY: Vec3;
  readonly half: Vec3;
}

const end = new Vec3();
const other = new Gap();

/** The gap from the edge between `from` and `to`. */
export function segmentEdge({ point, span }: Gap, { center, axisY: axis, half }: Segment, from: Vec3, to: Vec3): void {
  const edgeX = to.x - from.x;
  const edgeY = to.y - from.y;
  const edgeZ = to.z - from.z;
  const offX = center.x - from.x;
  const offY = center.y - from.y;
  const offZ = center.z - from.z;
  const slant = edgeX * axis.x + edgeY * axis.y + edgeZ * axis.z;
  const offAlong = offX * axis.x + offY * axis.y + offZ * axis.z;
  // Seen along the axis, the segment is a point and the edge is `across`.
  const acrossX = edgeX - axis.x * slant;
  const acrossY = edgeY - axis.y * slant;
  const acrossZ = edgeZ - axis.z * slant;
  const across = acrossX * acrossX + acrossY * acrossY + acrossZ * acrossZ + Number.MIN_VALUE;
  const length = edgeX * edgeX + edgeY * edgeY + edgeZ * edgeZ + Number.MIN_VALUE;
  // When the two are nearly parallel, what rounding leaves of `across` along the axis would outweigh the rest.
  const stray = axis.x * acrossX + axis.y * acrossY + axis.z * acrossZ;
  const guess = Math.min(
    1,
    Math.max(0, (offX * acrossX + offY * acrossY + offZ * acrossZ - offAlong * stray) / across),
  );
  const along = Math.min(half.y, Math.max(-half.y, slant * guess - offAlong));
  const share = Math.min(1, Math.max(0, (offX * edgeX + offY * edgeY + offZ * edgeZ + along * slant) / length));
  point.x = from.x + edgeX * share;
  point.y = from.y + edgeY * share;
  point.z = from.z + edgeZ * share;
  span.x = offX + axis.x * along - edgeX * share;
  span.y = offY + axis.y * along - edgeY * share;
  span.z = offZ + axis.z * along - edgeZ * share;
}

/**
 * The gap from a box about the origin. Along the segment, the slope of the squared distance rises in straight pieces
 * that meet where it crosses the plane of a side. Narrowing to the piece where the slope is 0 gives the exact answer.
 */
export function segmentBox(gap: Gap, { center, axisY, half }: Segment, box: Vec3): void {
  const { x, y, z } = center;
  const { x: axisX, y: axisUp, z: axisZ } = axisY;
  let low = -half.y;
  let high = half.y;
  let lowSlope = 0;
  let highSlope = 0;
  for (let i = 0; i < 8 && low < high; i++) {
    const side = i & 1 ? 1 : -1;
    let along = side * half.y;
    if (i >= 2) {
      along = i < 4 ? (side * box.x - x) / axisX : i < 6 ? (side * box.y - y) / axisUp : (side * box.z - z) / axisZ;
      if (!(along > low && along < high)) continue;
    }
    const pointX = x + axisX * along;
    const pointY = y + axisUp * along;
    const pointZ = z + axisZ * along;
    const slope =
      axisX * (pointX - Math.max(-box.x, Math.min(box.x, pointX))) +
      axisUp * (pointY - Math.max(-box.y, Math.min(box.y, pointY))) +
      axisZ * (pointZ - Math.max(-box.z, Math.min(box.z, pointZ)));
    if (slope <= 0) {
      low = along;
      lowSlope = slope;
    }
    if (slope >= 0) {
      high = along;
      highSlope = slope;
    }
  }
  const along = low < high ? low + ((high - low) * lowSlope) / (lowSlope - highSlope) : low;
  end.x = x + axisX * along;
  end.y = y + axisUp * along;
  end.z = z + axisZ * along;
  pointBox(gap, end, box);
}

function keepShorter(gap: Gap): void {
  const { x, y, z } = gap.span;
  const { span } = other;
  if (span.x * span.x + span.y * span.y + span.z * span.z >= x * x + y * y + z * z) return;
  gap.point.copy(other.point);
  gap.span.copy(span);
}

/** The gap from the triangle a, b, c. */
export function segmentTriangle(gap: Gap, segment: Segment, a: Vec3, b: Vec3, c: Vec3): void {
  const { center, axisY: axis } = segment;
  const reach = segment.half.y;
  const normalX = (b.y - a.y) * (c.z - a.z) - (b.z - a.z) * (c.y - a.y);
  const normalY = (b.z - a.z) * (c.x - a.x) - (b.x - a.x) * (c.z - a.z);
  const normalZ = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  const height = (center.x - a.x) * normalX + (center.y - a.y) * normalY + (center.z - a.z) * normalZ;
  const rise = axis.x * normalX + axis.y * normalY + axis.z * normalZ;

  // Start from the segment's point nearest the plane. It is the answer unless moving along the segment gets closer.
  const along = rise === 0 ? 0 : Math.max(-reach, Math.min(reach, -height / rise));
  end.x = center.x + axis.x * along;
  end.y = center.y + axis.y * along;
  end.z = center.z + axis.z * along;
  pointTriangle(gap, end, a, b, c);
  const slope = gap.span.x * axis.x + gap.span.y * axis.y + gap.span.z * axis.z;
  if (slope === 0 || (slope < 0 ? along === reach : along === -reach)) return;

  // Any other point over the face is higher than that one, so only an edge can be closer.
  segmentEdge(other, segment, a, b);
  keepShorter(gap);
  segmentEdge(other, segment, b, c);
  keepShorter(gap);
  segmentEdge(other, segment, c, a);
  keepShorter(gap);
}
