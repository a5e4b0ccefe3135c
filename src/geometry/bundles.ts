// Neighbours in a mesh's list of triangles are mostly neighbours in space. Bundling them before the tree is built leaves
// far fewer boxes to sort.
import { Run } from '../spatial/build.js';
import { Node, type Nodes, Slot, type Words } from '../spatial/nodes.js';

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

/** Triangles are bundled if a query meets at most this many times more of them than it would with a box for each. */
const BUNDLE_WASTE = 1.9;

const box = new Float64Array(6);
/** The bundle being gathered: its box, and the sum of the areas of its triangles' own boxes. */
const bundle = new Float64Array(6);
const sum = { area: NaN };

function boxTriangle(positions: ArrayLike<number>, a: number, b: number, c: number): void {
  for (let axis = 0; axis < 3; axis++) {
    box[Slot.MinX + axis] = Math.min(positions[a + axis], positions[b + axis], positions[c + axis]);
    box[Slot.MaxX + axis] = Math.max(positions[a + axis], positions[b + axis], positions[c + axis]);
  }
}

/** Adds the triangle in `box` to the bundle, which has `length` so far, if it fits. Else it starts a new one with it. */
function joinBundle(length: number): boolean {
  const width = box[Slot.MaxX] - box[Slot.MinX];
  const height = box[Slot.MaxY] - box[Slot.MinY];
  const depth = box[Slot.MaxZ] - box[Slot.MinZ];
  const area = width * (height + depth) + height * depth;
  const x = Math.max(bundle[Slot.MaxX], box[Slot.MaxX]) - Math.min(bundle[Slot.MinX], box[Slot.MinX]);
  const y = Math.max(bundle[Slot.MaxY], box[Slot.MaxY]) - Math.min(bundle[Slot.MinY], box[Slot.MinY]);
  const z = Math.max(bundle[Slot.MaxZ], box[Slot.MaxZ]) - Math.min(bundle[Slot.MinZ], box[Slot.MinZ]);
  const joins = length < Run.MaxItems && (length + 1) * (x * (y + z) + y * z) <= BUNDLE_WASTE * (sum.area + area);
  sum.area = joins ? sum.area + area : area;
  for (let min = Slot.MinX, max = Slot.MaxX; min < Slot.MaxX; min++, max++) {
    bundle[min] = joins ? Math.min(bundle[min], box[min]) : box[min];
    bundle[max] = joins ? Math.max(bundle[max], box[max]) : box[max];
  }
  return joins;
}

/** Writes a slot for each bundle of triangles that have an area, with their `Run` as its child. Returns how many. */
export function bundleTriangles(items: Words, positions: ArrayLike<number>, indices: ArrayLike<number>): number {
  let count = 0;
  let length: number = Run.MaxItems;
  for (let first = 0, triangle = 0; first < indices.length; first += 3, triangle++) {
    const a = 3 * indices[first];
    const b = 3 * indices[first + 1];
    const c = 3 * indices[first + 2];
    if (!hasArea(positions, a, b, c)) {
      length = Run.MaxItems;
      continue;
    }
    boxTriangle(positions, a, b, c);
    length = joinBundle(length) ? length + 1 : 1;
    if (length === 1) count++;
    const slot = (count - 1) * Slot.Size;
    items.setBox(slot, bundle);
    items.links[slot + Slot.Child] = ((triangle + 1 - length) << Run.CountBits) | (length - 1);
  }
  return count;
}

/** Turns each leaf's run of bundles into a run of triangles, and lists the triangles in that order. */
export function listTriangles({ links, used }: Nodes, items: Words, count: number, most: number): Int32Array {
  const triangles = new Int32Array(most);
  const starts = new Int32Array(count + 1);
  for (let item = 0, listed = 0; item < count; item++) {
    const run = items.links[item * Slot.Size + Slot.Child];
    for (let i = 0; i <= (run & Run.CountMask); i++) triangles[listed++] = (run >> Run.CountBits) + i;
    starts[item + 1] = listed;
  }
  for (let node = 0; node < used; node += Node.Size) {
    for (let link = node + Slot.Child; link < node + Node.SlotsEnd; link += Slot.Size) {
      if (links[link] >= 0) continue;
      const first = ~links[link] >> Run.CountBits;
      const length = starts[first + (~links[link] & Run.CountMask) + 1] - starts[first];
      links[link] = ~((starts[first] << Run.CountBits) | (length - 1));
    }
  }
  return triangles.subarray(0, starts[count]);
}
