import type { Vec3 } from '../math/vec3.js';
import { HALF_THICKNESS } from './shapes.js';

/** The edge of a 2D polygon. The kernel meets it as a mesh of upright walls that also has an inside. */
export class Outline {
  /** 1 if its points run counter-clockwise, -1 if clockwise, and 0 if it crosses itself and so has no one outer side. */
  readonly winding: number;

  constructor(readonly points: readonly Vec3[]) {
    const headings = points.flatMap((from, i) => {
      const to = points[(i + 1) % points.length];
      return to.x === from.x && to.y === from.y ? [] : Math.atan2(to.y - from.y, to.x - from.x);
    });
    // Going once around, the heading wraps past half a turn once more one way than the other.
    let turns = 0;
    for (const [i, heading] of headings.entries())
      turns += Math.round(((headings.at(i - 1) as number) - heading) / (2 * Math.PI));
    this.winding = Math.abs(turns) === 1 ? turns | 0 : 0;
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
  contains({ x, y }: Vec3): boolean {
    const { points } = this;
    let inside = false;
    for (let i = 0, from = points[points.length - 1]; i < points.length; from = points[i++]) {
      const to = points[i];
      if (from.y > y !== to.y > y && x < from.x + ((y - from.y) * (to.x - from.x)) / (to.y - from.y)) inside = !inside;
    }
    return inside;
  }
}
