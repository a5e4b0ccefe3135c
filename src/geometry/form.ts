// Checks a user's shape and turns it into what the kernel works with.
import { Bounds } from '../math/bounds.js';
import { COORDINATE, invalid, isCoordinate, requireChoice, requireObject, requireSize } from '../math/checks.js';
import { asPlain, type Dimensions, readSizes, readVector } from '../math/input.js';
import { Vec3, type Vector } from '../math/vec3.js';
import { Hull } from './hull.js';
import { Mesh } from './mesh.js';
import { Outline } from './outline.js';
import { HALF_THICKNESS, Kind, type Shape, type Shape2D } from './shapes.js';

/** The built, shareable part of a hull, mesh or polygon. */
export type Model = Hull | Mesh;

const TYPES = {
  3: ['sphere', 'box', 'capsule', 'cylinder', 'hull', 'mesh'],
  2: ['circle', 'rectangle', 'capsule', 'polygon'],
} as const;

/** A scale of 0 flattens a shape to this share of its size, which keeps the scale invertible. */
const FLATTEST = 1e-9;

const core = new Bounds();
const models = new WeakMap<Shape | Shape2D, Model>();

function requireTriples(values: ArrayLike<number>, name: string): void {
  if (typeof values !== 'object' || typeof values?.length !== 'number')
    throw invalid(name, 'an array of numbers', values);
  if (values.length % 3 !== 0)
    throw new RangeError(`${name} must hold a multiple of 3 numbers, but holds ${values.length}`);
}

function requirePositions(positions: ArrayLike<number>): ArrayLike<number> {
  requireTriples(positions, 'shape.positions');
  for (let i = 0; i < positions.length; i++) {
    if (!isCoordinate(positions[i])) throw invalid(`shape.positions[${i}]`, COORDINATE, positions[i]);
  }
  return positions;
}

function buildModel(shape: Extract<Shape | Shape2D, { type: 'hull' | 'mesh' | 'polygon' }>): Model {
  if (shape.type === 'polygon') {
    if (!Array.isArray(shape.points)) throw invalid('shape.points', 'an array of {x, y}', shape.points);
    if (shape.points.length < 3)
      throw new RangeError(`shape.points must hold 3 or more points, but holds ${shape.points.length}`);
    const outline = new Outline(
      Array.from(shape.points, (point, i) => readVector(new Vec3(), asPlain(point, 2), 2, `shape.points[${i}]`)),
    );
    return new Mesh(outline.wallPositions(), outline.wallIndices(), outline);
  }
  const positions = requirePositions(shape.positions);
  if (shape.type === 'hull') {
    if (positions.length === 0) throw new RangeError('shape.positions must hold at least one point');
    return new Hull(positions);
  }
  return new Mesh(positions, requireIndices(shape.indices, positions.length / 3), null);
}

function requireIndices(indices: ArrayLike<number>, vertexCount: number): ArrayLike<number> {
  requireTriples(indices, 'shape.indices');
  for (let i = 0; i < indices.length; i++) {
    if (Number.isInteger(indices[i]) && indices[i] >= 0 && indices[i] < vertexCount) continue;
    throw invalid(`shape.indices[${i}]`, `the index of one of the ${vertexCount} vertices`, indices[i]);
  }
  return indices;
}

/** A checked shape, unplaced. */
export class Form {
  kind = Kind.Sphere;
  /** Half sizes, or the scale of a model. */
  readonly size = new Vec3();
  /** How far the surface stands off from the box of `size`. */
  radius = NaN;
  model: Model | null = null;

  release(): void {
    this.model = null;
  }

  /** Takes on a user's shape. A scale counts only for hulls and meshes. */
  read(shape: Shape | Shape2D, scale: Vector | null, dimensions: Dimensions): this {
    const { size } = this;
    const types: readonly string[] = TYPES[dimensions];
    requireChoice(
      requireObject(shape, 'shape').type,
      types,
      dimensions === 2 ? 'shape.type in a 2D scope' : 'shape.type',
    );
    size.clear();
    this.radius = 0;
    this.model = null;
    switch (shape.type) {
      case 'sphere':
      case 'circle':
        this.kind = Kind.Sphere;
        this.radius = requireSize(shape.radius, 'shape.radius');
        return this;
      case 'capsule':
        this.kind = Kind.Capsule;
        this.radius = requireSize(shape.radius, 'shape.radius');
        size.y = requireSize(shape.halfHeight, 'shape.halfHeight');
        return this;
      case 'cylinder':
        this.kind = Kind.Cylinder;
        size.x = size.z = requireSize(shape.radius, 'shape.radius');
        size.y = requireSize(shape.halfHeight, 'shape.halfHeight');
        return this;
      case 'box':
        this.kind = Kind.Box;
        readSizes(size, asPlain(shape.halfExtents), 3, 'shape.halfExtents');
        return this;
      case 'rectangle':
        this.kind = Kind.Box;
        size.x = requireSize(shape.halfWidth, 'shape.halfWidth');
        size.y = requireSize(shape.halfHeight, 'shape.halfHeight');
        size.z = HALF_THICKNESS;
        return this;
      default:
        this.kind = shape.type === 'hull' ? Kind.Hull : Kind.Mesh;
        this.model = models.get(shape) ?? buildModel(shape);
        models.set(shape, this.model);
        size.x = size.y = size.z = 1;
        if (scale !== null) readVector(size, scale, 3, 'scale');
        for (const axis of ['x', 'y', 'z'] as const) if (Math.abs(size[axis]) < FLATTEST) size[axis] = FLATTEST;
        return this;
    }
  }

  /** Writes the radius of a ball that holds it however it is turned, about a point `offset` away from its origin. */
  measureReach(out: { reach: number }, { x, y, z }: Vec3): void {
    const { center, half } = this.coreBounds(core);
    const corner =
      (Math.abs(center.x) + half.x) ** 2 + (Math.abs(center.y) + half.y) ** 2 + (Math.abs(center.z) + half.z) ** 2;
    out.reach = Math.sqrt(x * x + y * y + z * z) + Math.sqrt(corner) + this.radius;
  }

  /** The box around it in its own frame, leaving out `radius`. */
  coreBounds(out: Bounds): Bounds {
    const { size, model } = this;
    if (model === null) {
      out.center.clear();
      out.half.copy(size);
      return out;
    }
    const { center, half } = model.bounds;
    out.center.x = center.x * size.x;
    out.center.y = center.y * size.y;
    out.center.z = center.z * size.z;
    out.half.x = half.x * Math.abs(size.x);
    out.half.y = half.y * Math.abs(size.y);
    out.half.z = half.z * Math.abs(size.z);
    return out;
  }
}
