// Half-spaces that cut a convex target down to the part that counts, such as what stands in front of a portal.
import type { Pose } from '../math/pose.js';
import { Vec3 } from '../math/vec3.js';
import type { Target } from './target.js';
import { GRAZE } from './tolerances.js';

const MAX_TILTS = 40;

/** Keeps what lies on the side of `point` that `normal` points to, and whatever the `next` one keeps of that. */
export class Clip {
  readonly point = new Vec3();
  readonly normal = new Vec3();
  /** A target must reach this far past the plane to count at all. */
  slack = NaN;
  next: Clip | null = null;

  /** The least dot product with `normal` that is kept. Set by `place`. */
  private offset = NaN;
  private readonly kept = new Vec3();
  private readonly cut = new Vec3();
  private readonly tilted = new Vec3();

  /** Becomes `clip` seen from inside a frame. */
  enterFrame(clip: Clip, { position, rotation }: Pose): void {
    this.point.difference(clip.point, position).unrotated(this.point, rotation);
    this.normal.unrotated(clip.normal, rotation);
    this.slack = clip.slack;
  }

  /** Puts this and the following planes at their points, or `slack` past them. */
  place(withSlack: boolean): void {
    const { point, normal } = this;
    this.offset = point.x * normal.x + point.y * normal.y + point.z * normal.z + (withSlack ? this.slack : 0);
    this.next?.place(withSlack);
  }

  keeps(point: Vec3): boolean {
    const { x, y, z } = this.normal;
    return point.x * x + point.y * y + point.z * z >= this.offset && (this.next === null || this.next.keeps(point));
  }

  /** Whether each plane on its own keeps some of the target, or all of it. */
  spares(target: Target, isWhole: boolean): boolean {
    const { normal, next, tilted } = this;
    const { x, y, z } = target.support(this.kept, isWhole ? tilted.opposite(normal) : normal);
    return (
      x * normal.x + y * normal.y + z * normal.z + (isWhole ? -target.radius : target.radius) >= this.offset &&
      (next === null || next.spares(target, isWhole))
    );
  }

  /** The farthest point along `direction` of the target as the later planes leave it, radius included. */
  private supportUncut(out: Vec3, target: Target, direction: Vec3): boolean {
    if (this.next !== null) return this.next.support(out, target, direction);
    const { x, y, z } = direction;
    const stretch = target.radius / (Math.sqrt(x * x + y * y + z * z) || 1);
    target.support(out, direction);
    out.x += x * stretch;
    out.y += y * stretch;
    out.z += z * stretch;
    return true;
  }

  /**
   * Writes the farthest kept point along `direction`, and returns false if nothing is kept. When the target's own
   * farthest point is cut off, the answer lies on the plane between a kept and a cut point of the target that are
   * equally far along some direction tilted toward the normal. Each round tilts to that tie and looks for a farther point.
   */
  support(out: Vec3, target: Target, direction: Vec3): boolean {
    const { kept, cut, tilted, offset } = this;
    const { x, y, z } = this.normal;
    if (!this.supportUncut(out, target, direction)) return false;
    let cutHeight = out.x * x + out.y * y + out.z * z - offset;
    if (cutHeight >= 0) return true;
    cut.copy(out);
    this.supportUncut(kept, target, this.normal);
    let keptHeight = kept.x * x + kept.y * y + kept.z * z - offset;
    if (keptHeight < 0) return false;

    for (let round = 0; round < MAX_TILTS; round++) {
      const lead = (cut.x - kept.x) * direction.x + (cut.y - kept.y) * direction.y + (cut.z - kept.z) * direction.z;
      const tilt = lead / (keptHeight - cutHeight);
      tilted.x = direction.x + x * tilt;
      tilted.y = direction.y + y * tilt;
      tilted.z = direction.z + z * tilt;
      this.supportUncut(out, target, tilted);
      if ((out.x - cut.x) * tilted.x + (out.y - cut.y) * tilted.y + (out.z - cut.z) * tilted.z <= GRAZE) break;
      const height = out.x * x + out.y * y + out.z * z - offset;
      if (height >= 0) keptHeight = height;
      else cutHeight = height;
      (height >= 0 ? kept : cut).copy(out);
    }
    const share = keptHeight / (keptHeight - cutHeight);
    out.x = kept.x + (cut.x - kept.x) * share;
    out.y = kept.y + (cut.y - kept.y) * share;
    out.z = kept.z + (cut.z - kept.z) * share;
    return true;
  }
}
