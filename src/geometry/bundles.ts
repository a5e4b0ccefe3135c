// Neighbours in a mesh's list of triangles are mostly neighbours in space. Bundling them before the tree is built leaves
// far fewer boxes to sort.
import type { Bounds } from '../math/bounds.js';
import { Node, type Nodes, Slot, type Words } from '../spatial/nodes.js';

/** A leaf of a mesh is a run of triangles: the first one's index, packed above their count less one. */
export const enum Run {
  CountBits = 2,
  CountMask = 3,
  MaxItems = 4,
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

/** Triangles are bundled if a query meets at most this many times more of them than it would with a box for each. */
const BUNDLE_WASTE = 1.9;

/** The box of the bundle being gathered. */
const bundle = new Float64Array(6);
/** The box around all the finished ones. Unlike the tree's boxes it is exact, since its centre is the mesh's. */
const whole = new Float64Array(6);

/**
 * Writes a slot for each bundle of triangles that have an area, with the complement of their `Run` as its child, and
 * the box around them all. Returns how many there are.
 */
export function bundleTriangles(
  items: Words,
  bounds: Bounds,
  positions: ArrayLike<number>,
  indices: ArrayLike<number>,
): number {
  whole.fill(Infinity, Slot.MinX, Slot.MaxX).fill(-Infinity, Slot.MaxX);
  const count = gatherBundles(items, positions, indices);
  if (count === 0) return 0;
  finishBundle(items, count - 1);
  bounds.aroundPoints(whole);
  return count;
}

function finishBundle(items: Words, index: number): void {
  items.setBox(index * Slot.Size, bundle);
  for (let min = Slot.MinX, max = Slot.MaxX; min < Slot.MaxX; min++, max++) {
    whole[min] = Math.min(whole[min], bundle[min]);
    whole[max] = Math.max(whole[max], bundle[max]);
  }
}

/** Leaves the last one's box in `bundle`. */
function gatherBundles(items: Words, positions: ArrayLike<number>, indices: ArrayLike<number>): number {
  let count = 0;
  let length = 0;
  /** The sum of the areas of its triangles' own boxes. */
  let areas = 0;
  let isOpen = false;
  for (let first = 0, triangle = 0; first < indices.length; first += 3, triangle++) {
    const a = 3 * indices[first];
    const b = 3 * indices[first + 1];
    const c = 3 * indices[first + 2];
    if (!hasArea(positions, a, b, c)) {
      isOpen = false;
      continue;
    }
    let minX = Math.min(positions[a], positions[b], positions[c]);
    let minY = Math.min(positions[a + 1], positions[b + 1], positions[c + 1]);
    let minZ = Math.min(positions[a + 2], positions[b + 2], positions[c + 2]);
    let maxX = Math.max(positions[a], positions[b], positions[c]);
    let maxY = Math.max(positions[a + 1], positions[b + 1], positions[c + 1]);
    let maxZ = Math.max(positions[a + 2], positions[b + 2], positions[c + 2]);
    const area = (maxX - minX) * (maxY - minY + maxZ - minZ) + (maxY - minY) * (maxZ - minZ);
    const width = Math.max(maxX, bundle[Slot.MaxX]) - Math.min(minX, bundle[Slot.MinX]);
    const height = Math.max(maxY, bundle[Slot.MaxY]) - Math.min(minY, bundle[Slot.MinY]);
    const depth = Math.max(maxZ, bundle[Slot.MaxZ]) - Math.min(minZ, bundle[Slot.MinZ]);
    if (isOpen && (length + 1) * (width * (height + depth) + height * depth) <= BUNDLE_WASTE * (areas + area)) {
      minX = Math.min(minX, bundle[Slot.MinX]);
      minY = Math.min(minY, bundle[Slot.MinY]);
      minZ = Math.min(minZ, bundle[Slot.MinZ]);
      maxX = Math.max(maxX, bundle[Slot.MaxX]);
      maxY = Math.max(maxY, bundle[Slot.MaxY]);
      maxZ = Math.max(maxZ, bundle[Slot.MaxZ]);
    } else {
      if (count > 0) finishBundle(items, count - 1);
      count++;
      areas = length = 0;
    }
    bundle[Slot.MinX] = minX;
    bundle[Slot.MinY] = minY;
    bundle[Slot.MinZ] = minZ;
    bundle[Slot.MaxX] = maxX;
    bundle[Slot.MaxY] = maxY;
    bundle[Slot.MaxZ] = maxZ;
    areas += area;
    items.links[(count - 1) * Slot.Size + Slot.Child] = ~(((triangle - length) << Run.CountBits) | length);
    isOpen = ++length < Run.MaxItems;
  }
  return count;
}

/** Lists the triangles in the order of the leaves, and makes each leaf a run in that list. */
export function listTriangles(nodes: Nodes, most: number): Int32Array {
  const { links, used } = nodes;
  const triangles = new Int32Array(most);
  let listed = 0;
  for (let node = Node.First; node < used; node += Node.Size) {
    for (let link = node + Node.Slots + Slot.Child, end = nodes.endOf(node); link < end; link += Slot.Size) {
      const run = ~links[link];
      if (run < 0) continue;
      links[link] = ~((listed << Run.CountBits) | (run & Run.CountMask));
      for (let i = 0; i <= (run & Run.CountMask); i++) triangles[listed++] = (run >> Run.CountBits) + i;
    }
  }
  return triangles.subarray(0, listed);
}
