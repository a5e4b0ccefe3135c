// A walk looks with an upright box, which is a loose fit for a rounded or turned shape. Among boxes that are small beside
// the shape, such as a fine mesh's, most of what the upright box touches is then ruled out by the shape's outline.
import { Pace } from '../math/constants.js';
import type { Vec3 } from '../math/vec3.js';
import { Slot } from './nodes.js';
import type { Walk } from './walk.js';

/** The layout of a slab that the shape lies within. */
const enum Slab {
  /** Its normal, which need not be unit length. */
  X,
  Y,
  Z,
  /** How far the shape reaches along that from its centre. */
  Reach,
  /** How far the shape travels to gain 1 along it. */
  Pace,
  Size,
}

const MAX_SLABS = 6;
/** Slabs are taken this much too thick (metres), so that no touch is lost to rounding. */
const SPARE = 1e-7;

export class Silhouette {
  /** The radius that the walk's box has its edges rounded with. 0 is always safe. */
  rounding = NaN;
  /** A box is small if its width and depth add up to less than this. 0 if the upright box is all there is to know. */
  small = NaN;
  /** Where the latest test has put the first touch off to. */
  enter = NaN;
  private readonly slabs = new Float64Array(MAX_SLABS * Slab.Size);
  private end = 0;

  clear(): void {
    this.rounding = this.small = this.end = 0;
  }

  /** Adds a slab along each of three normals. `scale` takes the tree's lengths to true ones. */
  addSlabs(first: Vec3, second: Vec3, third: Vec3, reach: Vec3, scale: Vec3, direction: Vec3): void {
    const { slabs } = this;
    for (let i = 0; i < 3; i++, this.end += Slab.Size) {
      const { x, y, z } = i === 0 ? first : i === 1 ? second : third;
      slabs[this.end + Slab.X] = x * scale.x;
      slabs[this.end + Slab.Y] = y * scale.y;
      slabs[this.end + Slab.Z] = z * scale.z;
      slabs[this.end + Slab.Reach] = (i === 0 ? reach.x : i === 1 ? reach.y : reach.z) + SPARE;
      const speed = direction.x * x + direction.y * y + direction.z * z;
      slabs[this.end + Slab.Pace] = Math.max(-Pace.Still, Math.min(Pace.Still, 1 / speed));
    }
  }

  /** Whether the shape may reach a slot's box between `enter` and the sweep's limit. It raises `enter`. */
  reaches(boxes: Float32Array, slot: number, sweep: Walk): boolean {
    const { center, direction, limit } = sweep;
    const halfX = (boxes[slot + Slot.MaxX] - boxes[slot + Slot.MinX]) / 2;
    const halfY = (boxes[slot + Slot.MaxY] - boxes[slot + Slot.MinY]) / 2;
    const halfZ = (boxes[slot + Slot.MaxZ] - boxes[slot + Slot.MinZ]) / 2;
    const offX = boxes[slot + Slot.MinX] + halfX - center.x;
    const offY = boxes[slot + Slot.MinY] + halfY - center.y;
    const offZ = boxes[slot + Slot.MinZ] + halfZ - center.z;
    const { slabs, end, rounding } = this;
    let { enter } = this;
    let exit = limit;
    for (let slab = 0; slab < end; slab = (slab + Slab.Size) & 0xff) {
      const x = slabs[slab + Slab.X];
      const y = slabs[slab + Slab.Y];
      const z = slabs[slab + Slab.Z];
      const pace = slabs[slab + Slab.Pace];
      const abreast = (offX * x + offY * y + offZ * z) * pace;
      const within =
        (slabs[slab + Slab.Reach] + halfX * Math.abs(x) + halfY * Math.abs(y) + halfZ * Math.abs(z)) * Math.abs(pace);
      enter = Math.max(enter, abreast - within);
      exit = Math.min(exit, abreast + within);
    }

    // A rounded shape is put off until it reaches the plane between it and the box.
    const coreX = halfX + sweep.half.x - rounding;
    const coreY = halfY + sweep.half.y - rounding;
    const coreZ = halfZ + sweep.half.z - rounding;
    for (let step = 0; step < 2 && rounding > 0 && enter <= exit; step++) {
      const x = offX - direction.x * enter;
      const y = offY - direction.y * enter;
      const z = offZ - direction.z * enter;
      const gapX = x - Math.max(-coreX, Math.min(coreX, x));
      const gapY = y - Math.max(-coreY, Math.min(coreY, y));
      const gapZ = z - Math.max(-coreZ, Math.min(coreZ, z));
      const gap = Math.sqrt(gapX * gapX + gapY * gapY + gapZ * gapZ);
      if (gap <= rounding) break;
      const approach = gapX * direction.x + gapY * direction.y + gapZ * direction.z;
      if (approach <= 0) return false;
      enter += ((gap - rounding) * gap) / approach;
    }
    this.enter = enter;
    return enter <= exit;
  }
}
