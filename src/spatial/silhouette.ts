// A walk looks with an upright box, which is a loose fit for a rounded or turned shape. Among boxes that are small beside
// the shape, such as a fine mesh's, most of what the upright box touches is then ruled out by the shape's outline.
import { Index, Pace, Spare } from '../math/constants.js';
import { Vec3 } from '../math/vec3.js';
import { Slot } from './nodes.js';
import type { Walk } from './walk.js';

/** A box along three axes of its own, rounded by `radius`. An axis along which it has no size may be any vector. */
interface RoundedBox {
  readonly axisX: Vec3;
  readonly axisY: Vec3;
  readonly axisZ: Vec3;
  readonly half: Vec3;
  readonly radius: number;
}

/** A slab that a swept shape lies within. */
class Slab {
  /** Its normal, which need not be unit length. */
  x = NaN;
  y = NaN;
  z = NaN;
  /** How far the shape reaches along that from its centre. */
  reach = NaN;
  /** How far the shape travels to gain 1 along it. */
  pace = NaN;
}

const heading = new Vec3();

export class Silhouette {
  /** The radius that the walk's box has its edges rounded with. 0 is always safe. */
  rounding = NaN;
  /** A box is small if its width and depth add up to less than this. 0 if the upright box is all there is to know. */
  small = NaN;
  /** Where the latest test has put the first touch off to. */
  enter = NaN;
  /** For a walk that stands still: the shape itself, in true lengths. */
  standing: RoundedBox | null = null;
  private readonly slabs: Slab[] = [];
  private count = 0;

  constructor() {
    this.clear();
  }

  clear(): void {
    this.rounding = this.small = this.count = 0;
  }

  /** Takes on a sharp box that is swept. `scale` takes the tree's lengths to true ones. */
  sweepBox({ axisX, axisY, axisZ, half }: RoundedBox, direction: Vec3, scale: Vec3): void {
    const { slabs } = this;
    const { x: dirX, y: dirY, z: dirZ } = direction;
    const { x: speedX, y: speedY, z: speedZ } = heading.alongAxes(direction, axisX, axisY, axisZ);
    this.count = 6;
    while (slabs.length < this.count) slabs.push(new Slab());
    for (let axis = 0; axis < 3; axis++) {
      const { x, y, z } = axis === 0 ? axisX : axis === 1 ? axisY : axisZ;
      const sides = slabs[axis];
      sides.x = x * scale.x;
      sides.y = y * scale.y;
      sides.z = z * scale.z;
      // Its edges along this axis sweep out two planes, which it never leaves.
      const track = slabs[axis + 3];
      track.x = (y * dirZ - z * dirY) * scale.x;
      track.y = (z * dirX - x * dirZ) * scale.y;
      track.z = (x * dirY - y * dirX) * scale.z;
      track.pace = Pace.Still;
    }
    heading.reciprocal(heading);
    slabs[0].pace = heading.x;
    slabs[1].pace = heading.y;
    slabs[2].pace = heading.z;
    slabs[0].reach = half.x;
    slabs[1].reach = half.y;
    slabs[2].reach = half.z;
    slabs[3].reach = half.y * Math.abs(speedZ) + half.z * Math.abs(speedY);
    slabs[4].reach = half.z * Math.abs(speedX) + half.x * Math.abs(speedZ);
    slabs[5].reach = half.x * Math.abs(speedY) + half.y * Math.abs(speedX);
  }

  isSmall(boxes: Float32Array, slot: number): boolean {
    const width = boxes[slot + Slot.MaxX] - boxes[slot + Slot.MinX];
    return width + boxes[slot + Slot.MaxZ] - boxes[slot + Slot.MinZ] < this.small;
  }

  /** Whether the plane across the way from the standing shape to the middle of a slot's box parts the two. */
  isClearOf(boxes: Float32Array, at: number, { center, scale }: Walk): boolean {
    const { axisX, axisY, axisZ, half, radius } = this.standing as RoundedBox;
    const slot = at & Index.Any;
    const halfX = (boxes[slot + Slot.MaxX] - boxes[slot + Slot.MinX]) / 2;
    const halfY = (boxes[slot + Slot.MaxY] - boxes[slot + Slot.MinY]) / 2;
    const halfZ = (boxes[slot + Slot.MaxZ] - boxes[slot + Slot.MinZ]) / 2;
    const offX = (boxes[slot + Slot.MinX] + halfX - center.x) * scale.x;
    const offY = (boxes[slot + Slot.MinY] + halfY - center.y) * scale.y;
    const offZ = (boxes[slot + Slot.MinZ] + halfZ - center.z) * scale.z;
    const alongX = Math.max(-half.x, Math.min(half.x, offX * axisX.x + offY * axisX.y + offZ * axisX.z));
    const alongY = Math.max(-half.y, Math.min(half.y, offX * axisY.x + offY * axisY.y + offZ * axisY.z));
    const alongZ = Math.max(-half.z, Math.min(half.z, offX * axisZ.x + offY * axisZ.y + offZ * axisZ.z));
    const x = offX - axisX.x * alongX - axisY.x * alongY - axisZ.x * alongZ;
    const y = offY - axisX.y * alongX - axisY.y * alongY - axisZ.y * alongZ;
    const z = offZ - axisX.z * alongX - axisY.z * alongY - axisZ.z * alongZ;
    const reach =
      half.x * Math.abs(axisX.x * x + axisX.y * y + axisX.z * z) +
      half.y * Math.abs(axisY.x * x + axisY.y * y + axisY.z * z) +
      half.z * Math.abs(axisZ.x * x + axisZ.y * y + axisZ.z * z);
    const spread = halfX * Math.abs(x * scale.x) + halfY * Math.abs(y * scale.y) + halfZ * Math.abs(z * scale.z);
    const clearance = offX * x + offY * y + offZ * z - reach - spread;
    return clearance * Math.abs(clearance) > (radius + Spare.Metres) ** 2 * (x * x + y * y + z * z);
  }

  /** Whether the shape may reach a slot's box between `enter` and the sweep's limit. It raises `enter`. */
  reaches(boxes: Float32Array, at: number, sweep: Walk): boolean {
    const { center, direction, limit } = sweep;
    const slot = at & Index.Any;
    const halfX = (boxes[slot + Slot.MaxX] - boxes[slot + Slot.MinX]) / 2;
    const halfY = (boxes[slot + Slot.MaxY] - boxes[slot + Slot.MinY]) / 2;
    const halfZ = (boxes[slot + Slot.MaxZ] - boxes[slot + Slot.MinZ]) / 2;
    const offX = boxes[slot + Slot.MinX] + halfX - center.x;
    const offY = boxes[slot + Slot.MinY] + halfY - center.y;
    const offZ = boxes[slot + Slot.MinZ] + halfZ - center.z;
    const { slabs, count, rounding } = this;
    let { enter } = this;
    let exit = limit;
    for (let i = 0; i < count; i++) {
      const { x, y, z, reach, pace } = slabs[i];
      const abreast = (offX * x + offY * y + offZ * z) * pace;
      const within =
        (reach + Spare.Metres + halfX * Math.abs(x) + halfY * Math.abs(y) + halfZ * Math.abs(z)) * Math.abs(pace);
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
