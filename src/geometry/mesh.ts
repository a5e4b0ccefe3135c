import { Bounds } from '../math/bounds.js';
import { build } from '../spatial/build.js';
import { Node, Nodes, Slot, Words } from '../spatial/nodes.js';
import { Care } from '../spatial/split.js';
import { bundleTriangles, listTriangles } from './bundles.js';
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
  /** Its index in the user's mesh. */
  Index,
  Size,
}

const MAX_WHOLE_FLOAT32 = 2 ** 24;

function copyCorners(
  corners: Mesh['corners'],
  triangles: Int32Array,
  positions: ArrayLike<number>,
  indices: ArrayLike<number>,
): void {
  for (let i = 0, written = 0; i < triangles.length; i++) {
    for (let corner = 0; corner < 3; corner++) {
      const vertex = 3 * indices[3 * triangles[i] + corner];
      corners[written++] = positions[vertex];
      corners[written++] = positions[vertex + 1];
      corners[written++] = positions[vertex + 2];
    }
    corners[written++] = triangles[i];
  }
}

function fitsFloat32(values: ArrayLike<number>): boolean {
  if (values instanceof Float32Array) return true;
  for (let i = 0; i < values.length; i++) if (Math.fround(values[i]) !== values[i]) return false;
  return true;
}

/** Triangles in a tree whose leaves are runs of them. It keeps nothing of the arrays that it was built from. */
export class Mesh {
  readonly nodes = new Nodes();
  /** The triangles' corners in leaf order, as float32 only where that loses nothing. */
  readonly corners: Float32Array | Float64Array;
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
    const count = bundleTriangles(items, this.bounds, positions, indices);
    // Room for the nodes that it is likely to take spares the tree most of its growing.
    this.nodes.reserve(Node.First + Math.ceil(count / (0.65 * Node.Width)) * Node.Size);
    build(this.nodes, Slot.Top, items, 0, count * Slot.Size, Care.Some);
    if (this.nodes.links.length > 1.25 * this.nodes.used) this.nodes.resize(this.nodes.used);
    const triangles = listTriangles(this.nodes, indices.length / 3);
    const isSingle = indices.length / 3 <= MAX_WHOLE_FLOAT32 && fitsFloat32(positions);
    this.corners = new (isSingle ? Float32Array : Float64Array)(triangles.length * Corner.Size);
    copyCorners(this.corners, triangles, positions, indices);
  }

  /** x, y, z of each corner of each triangle, in a new array. */
  get vertices(): ArrayLike<number> {
    return this.corners.filter((_, at) => at % Corner.Size !== Corner.Index);
  }

  /** The index in the user's mesh of a stored triangle. */
  indexOf(triangle: number): number {
    return this.corners[triangle * Corner.Size + Corner.Index] | 0;
  }
}
