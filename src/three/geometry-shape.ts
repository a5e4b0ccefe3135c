import type { BufferAttribute, BufferGeometry, InterleavedBufferAttribute } from 'three';
import type { HullShape, MeshShape } from '../index.js';

type Attribute = BufferAttribute | InterleavedBufferAttribute;

/** A stretch of a geometry's indices, or of its vertices if it has none. */
export interface Range {
  readonly start: number;
  readonly count: number;
}

/** The shapes that were made from one state of a geometry. */
interface Made {
  readonly state: readonly unknown[];
  readonly shapes: Map<string, MeshShape | HullShape>;
}

const made = new WeakMap<BufferGeometry, Made>();

const versionOf = (attribute?: Attribute | null) =>
  attribute && ('data' in attribute ? attribute.data.version : attribute.version);

/**
 * The triangles that a geometry draws, or their hull, as a shape. A geometry gives the same shape object until one of
 * its attributes is replaced or marked `needsUpdate`, so colliders that share it are built and stored once.
 * @example crate.addCollider({ shape: geometryShape(crateMesh.geometry, 'hull') })
 */
export function geometryShape(
  geometry: BufferGeometry,
  type: 'mesh' | 'hull' = 'mesh',
  range: Range = geometry?.drawRange,
): MeshShape | HullShape {
  if (!geometry?.isBufferGeometry) throw new TypeError("geometry must be a BufferGeometry, such as a mesh's");
  if (type !== 'mesh' && type !== 'hull') throw new TypeError(`type must be "mesh" or "hull", but is "${type}"`);
  const { index } = geometry;
  const position: Attribute | undefined = geometry.attributes.position;
  const state = [position, versionOf(position), index, versionOf(index)];
  let known = made.get(geometry);
  if (!known?.state.every((part, i) => part === state[i])) {
    known = { state, shapes: new Map() };
    made.set(geometry, known);
  }
  const key = `${type} ${range.start} ${range.count}`;
  let shape = known.shapes.get(key);
  if (!shape) {
    const { positions, indices } = readTriangles(position, index, range);
    shape = type === 'mesh' ? { type, positions, indices } : { type, positions };
    known.shapes.set(key, shape);
  }
  return shape;
}

/** Keeps only the vertices that the range uses, since a hull would reach around the others too. */
function readTriangles(position: Attribute | undefined, index: Attribute | null, { start, count }: Range) {
  if (!position) return { positions: [], indices: [] };
  const drawn = Math.max(0, Math.min(count, (index ?? position).count - start));
  const indices = new Uint32Array(drawn - (drawn % 3));
  const renumbered = new Map<number, number>();
  const coordinates: number[] = [];
  for (let corner = 0; corner < indices.length; corner++) {
    const vertex = index ? index.getX(start + corner) : start + corner;
    let number = index ? renumbered.get(vertex) : undefined;
    if (number === undefined) {
      number = coordinates.length / 3;
      if (index) renumbered.set(vertex, number);
      coordinates.push(position.getX(vertex), position.getY(vertex), position.itemSize > 2 ? position.getZ(vertex) : 0);
    }
    indices[corner] = number;
  }
  const storage = position.array instanceof Float32Array ? Float32Array : Float64Array;
  return { positions: new storage(coordinates), indices };
}
