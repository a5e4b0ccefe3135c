import { Bounds } from '../math/bounds.js';
import { build, Run } from '../spatial/build.js';
import { Nodes, Slot, Words } from '../spatial/nodes.js';
import type { Outline } from './outline.js';

/** The layout of one triangle in `Mesh.corners`. */
export const enum Corner {
  AX,
  AY,
  AZ,
  BX,
  BY,
  BZ,
  CX,
  CY,
  CZ,
  Size,
}

/** A triangle whose sharpest angle has a smaller squared sine is a line, as far as doubles can tell. */
const DEGENERATE = 1e-28;

function hasArea(positions: ArrayLike<number>, a: number, b: number, c: number): boolean {
  const abX = positions[b] - positions[a];
  const abY = positions[b + 1] - positions[a + 1];
  const abZ = positions[b + 2] - positions[a + 2];
  const acX = positions[c] - positions[a];
  const acY = positions[c + 1] - positions[a + 1];
  const acZ = positions[c + 2] - positions[a + 2];
  const area = (abY * acZ - abZ * acY) ** 2 + (abZ * acX - abX * acZ) ** 2 + (abX * acY - abY * acX) ** 2;
  return area > DEGENERATE * (abX * abX + abY * abY + abZ * abZ) * (acX * acX + acY * acY + acZ * acZ);
}

/** Writes a slot for each triangle that has an area, with its index as the child, and returns how many. */
function boxTriangles(items: Words, positions: ArrayLike<number>, indices: ArrayLike<number>): number {
  const box = new Float64Array(6);
  let count = 0;
  for (let first = 0; first < indices.length; first += 3) {
    const a = 3 * indices[first];
    const b = 3 * indices[first + 1];
    const c = 3 * indices[first + 2];
    if (!hasArea(positions, a, b, c)) continue;
    for (let axis = 0; axis < 3; axis++) {
      box[Slot.MinX + axis] = Math.min(positions[a + axis], positions[b + axis], positions[c + axis]);
      box[Slot.MaxX + axis] = Math.max(positions[a + axis], positions[b + axis], positions[c + axis]);
    }
    items.setBox(count * Slot.Size, box);
    items.links[count++ * Slot.Size + Slot.Child] = first / 3;
  }
  return count;
}

function fitsFloat32(values: ArrayLike<number>): boolean {
  for (let i = 0; i < values.length; i++) if (Math.fround(values[i]) !== values[i]) return false;
  return true;
}

/** Triangles in a tree whose leaves are runs of them. It keeps nothing of the arrays that it was built from. */
export class Mesh {
  readonly nodes = new Nodes();
  /** The triangles' corners in leaf order, as float32 only where that loses nothing. */
  readonly corners: Float32Array | Float64Array;
  /** Per stored triangle, its index in the user's mesh. */
  readonly triangles: Int32Array;
  readonly bounds = new Bounds();
  /** For a polygon's walls, the sign that makes their normals point outward. 0 where both sides count. */
  readonly outerSide: number;

  /** `outline` is given for the walls of a 2D polygon. */
  constructor(
    positions: ArrayLike<number>,
    indices: ArrayLike<number>,
    readonly outline: Outline | null,
  ) {
    this.outerSide = outline?.winding ?? 0;
    const items = new Words((indices.length / 3) * Slot.Size);
    const count = boxTriangles(items, positions, indices);
    build(this.nodes, 0, items, count, Run.MaxItems);
    this.nodes.resize(this.nodes.used);

    const corners = new (fitsFloat32(positions) ? Float32Array : Float64Array)(count * Corner.Size);
    this.triangles = new Int32Array(count);
    for (let i = 0, written = 0; i < count; i++) {
      const triangle = items.links[i * Slot.Size + Slot.Child];
      this.triangles[i] = triangle;
      for (let corner = 0; corner < 3; corner++) {
        const vertex = 3 * indices[3 * triangle + corner];
        for (let axis = 0; axis < 3; axis++) corners[written++] = positions[vertex + axis];
      }
    }
    this.corners = corners;
    this.bounds.aroundPoints(corners);
  }
}
