import { Index } from '../math/constants.js';
import { Vec3 } from '../math/vec3.js';
import type { Clip } from './clip.js';
import { type Hull, HullAt } from './hull.js';
import { Corner, type Mesh } from './mesh.js';
import type { Outline } from './outline.js';
import { Kind } from './shapes.js';
import { Solid, type SolidRef } from './solid.js';
import { GRAZE } from './tolerances.js';

/** The convex thing that a probe is tested against, in its own frame: a solid, or one triangle of a mesh. */
export class Target {
  kind = Kind.Sphere;
  /** Half sizes, or the scale of a hull or mesh. */
  readonly size = new Vec3();
  radius = NaN;
  hull: Hull | null = null;
  /** A triangle's corners, already scaled. */
  readonly a = new Vec3();
  readonly b = new Vec3();
  readonly c = new Vec3();
  /** For a wall of a polygon: that mesh's `outerSide`. Else 0. */
  outerSide = 0;
  /** The outline of the mesh that is being cast against, if that is a polygon. */
  outline: Outline | null = null;
  /** The planes that cut it, while a sweep looks at only a part of it. */
  clip: Clip | null = null;

  load({ data, at, kind, model }: SolidRef): void {
    const { size } = this;
    this.kind = kind;
    size.x = data[at + Solid.SizeX];
    size.y = data[at + Solid.SizeY];
    size.z = data[at + Solid.SizeZ];
    this.radius = data[at + Solid.Radius];
    if (this.kind === Kind.Hull) this.hull = model as Hull;
  }

  release(): void {
    this.hull = this.outline = null;
  }

  /** Becomes one triangle of the mesh that was loaded. */
  loadTriangle({ corners, outerSide }: Mesh, triangle: number): void {
    const { a, b, c } = this;
    const { x, y, z } = this.size;
    const at = (triangle * Corner.Size) & Index.Any;
    this.kind = Kind.Triangle;
    this.outerSide = outerSide;
    a.x = corners[at + Corner.AX] * x;
    a.y = corners[at + Corner.AY] * y;
    a.z = corners[at + Corner.AZ] * z;
    b.x = corners[at + Corner.BX] * x;
    b.y = corners[at + Corner.BY] * y;
    b.z = corners[at + Corner.BZ] * z;
    c.x = corners[at + Corner.CX] * x;
    c.y = corners[at + Corner.CY] * y;
    c.z = corners[at + Corner.CZ] * z;
  }

  /** For a wall of a polygon: whether a direction leads out through it, unless it is inside out. */
  facesToward({ x, y }: Vec3): boolean {
    const { a, b } = this;
    return ((b.y - a.y) * x - (b.x - a.x) * y) * this.outerSide > GRAZE;
  }

  /** Whether it is a wall of a polygon, and inside out where it is nearest to a point. */
  isInsideOut(point: Vec3): boolean {
    return this.outline?.isInsideOut(this.a, this.b, point) === true;
  }

  /** Writes a point that is on it, or in the middle of its bounds. */
  getMiddle(out: Vec3): Vec3 {
    if (this.kind === Kind.Triangle) return out.copy(this.a);
    if (this.kind !== Kind.Hull) return out.clear();
    const { numbers } = this.hull as Hull;
    out.x = numbers[HullAt.X] * this.size.x;
    out.y = numbers[HullAt.Y] * this.size.y;
    out.z = numbers[HullAt.Z] * this.size.z;
    return out;
  }

  /** Writes its farthest point along a direction, leaving out `radius`. */
  support(out: Vec3, { x, y, z }: Vec3): Vec3 {
    const { kind, size } = this;
    if (kind === Kind.Triangle) {
      const { a, b, c } = this;
      const alongA = a.x * x + a.y * y + a.z * z;
      const alongB = b.x * x + b.y * y + b.z * z;
      const alongC = c.x * x + c.y * y + c.z * z;
      return out.copy(alongA >= alongB && alongA >= alongC ? a : alongB >= alongC ? b : c);
    }
    if (kind === Kind.Hull) {
      const { numbers: vertices } = this.hull as Hull;
      const scaledX = x * size.x;
      const scaledY = y * size.y;
      const scaledZ = z * size.z;
      const octant = HullAt.Octants + (+(scaledX < 0) | (+(scaledY < 0) << 1) | (+(scaledZ < 0) << 2));
      let farthest = vertices[octant] & Index.Any;
      let reach = -Infinity;
      for (let i = farthest, end = vertices[octant + 1] & Index.Any; i < end; i = (i + 3) & Index.Any) {
        const along = vertices[i] * scaledX + vertices[i + 1] * scaledY + vertices[i + 2] * scaledZ;
        // By arithmetic, as a branch would be a coin toss.
        farthest ^= (farthest ^ i) & (0 - +(along > reach));
        reach = Math.max(reach, along);
      }
      out.x = vertices[farthest] * size.x;
      out.y = vertices[farthest + 1] * size.y;
      out.z = vertices[farthest + 2] * size.z;
      return out;
    }
    out.y = y < 0 ? -size.y : size.y;
    if (kind === Kind.Cylinder) {
      const outward = Math.sqrt(x * x + z * z);
      const toRim = outward > 0 ? size.x / outward : 0;
      out.x = x * toRim;
      out.z = z * toRim;
    } else {
      out.x = x < 0 ? -size.x : size.x;
      out.z = z < 0 ? -size.z : size.z;
    }
    return out;
  }
}
