// Round and square shapes are drawn as stretched copies of a few unit pieces, so that any number costs a few draws.
import {
  BufferAttribute,
  BufferGeometry,
  CircleGeometry,
  CylinderGeometry,
  EdgesGeometry,
  Matrix4,
  SphereGeometry,
  Vector3,
} from 'three';
import type { Dimensions, Shape, Shape2D } from '../../index.js';
import { UNIT_SCALE } from '../poses.js';
import { shapeGeometry } from '../shape-geometry.js';

/** Something that can be drawn many times over. */
export interface Piece {
  surface(): BufferGeometry;
  /** Its lines, to go on its surface or to stand alone. */
  outline(surface: BufferGeometry, standsAlone: boolean): BufferGeometry;
}

const SEGMENTS = 24;
const CREASE_DEGREES = 25;
/** Finding the creases of more triangles than this would hold up a frame for seconds. */
const MOST_CREASED = 400_000;

/** Places a point of the unit circle in space. */
type OnCircle = (cosine: number, sine: number) => [number, number, number];

// Lines are lists of segments, each given by both of its ends.
const arc = (turns: number, point: OnCircle) =>
  Array.from({ length: 2 * turns * SEGMENTS }, (_, end) => {
    const angle = (2 * Math.PI * Math.ceil(end / 2)) / SEGMENTS;
    return new Vector3(...point(Math.cos(angle), Math.sin(angle)));
  });
const ring = (y: number) => arc(1, (c, s) => [c, y, s]);
const upright = (x: number, z: number) => [new Vector3(x, -1, z), new Vector3(x, 1, z)];
const flatArc = (turns: number) => arc(turns, (c, s) => [c, s, 0]);
const meridians = (turns: number) => [...flatArc(turns), ...arc(turns, (c, s) => [0, s, c])];
const flatSides = () => [...upright(1, 0), ...upright(-1, 0)];
const sides = () => [...flatSides(), ...upright(0, 1), ...upright(0, -1)];

function piece(surface: () => BufferGeometry, lines?: () => Vector3[]): Piece {
  return {
    surface,
    outline: (made) => (lines ? new BufferGeometry().setFromPoints(lines()) : new EdgesGeometry(made)),
  };
}

const square = () => shapeGeometry({ type: 'rectangle', halfWidth: 1, halfHeight: 1 });
const BOX = piece(() => shapeGeometry({ type: 'box', halfExtents: UNIT_SCALE }));
const RECTANGLE = piece(square);
const CIRCLE = piece(() => new CircleGeometry(1, 2 * SEGMENTS));
const SPHERE = piece(
  () => new SphereGeometry(1, SEGMENTS, SEGMENTS / 2),
  () => [...ring(0), ...meridians(1)],
);
const CYLINDER = piece(
  () => new CylinderGeometry(1, 1, 2, SEGMENTS),
  () => [...ring(1), ...ring(-1), ...sides()],
);
const CAPSULE = {
  2: {
    middle: piece(square, flatSides),
    end: piece(
      () => new CircleGeometry(1, SEGMENTS / 2, 0, Math.PI),
      () => flatArc(0.5),
    ),
  },
  3: {
    middle: piece(() => new CylinderGeometry(1, 1, 2, SEGMENTS, 1, true), sides),
    end: piece(
      () => new SphereGeometry(1, SEGMENTS, SEGMENTS / 4, 0, 2 * Math.PI, 0, Math.PI / 2),
      () => [...ring(0), ...meridians(0.5)],
    ),
  },
};

function everyEdge({ attributes, index }: BufferGeometry): BufferGeometry {
  const corners = index?.array ?? [];
  const ends = new Uint32Array(2 * corners.length);
  for (let i = 0; i < corners.length; i++) {
    ends[2 * i] = corners[i];
    ends[2 * i + 1] = corners[i % 3 === 2 ? i - 2 : i + 1];
  }
  return new BufferGeometry().setAttribute('position', attributes.position).setIndex(new BufferAttribute(ends, 1));
}

const ownPieces = new WeakMap<Shape | Shape2D, Piece>();

function ownPiece(shape: Shape | Shape2D): Piece {
  const own = ownPieces.get(shape) ?? {
    surface: () => shapeGeometry(shape),
    outline(surface, standsAlone) {
      if (shape.type !== 'mesh') return new EdgesGeometry(surface);
      if (standsAlone) return everyEdge(surface);
      if (shape.indices.length > 3 * MOST_CREASED) return new BufferGeometry().setFromPoints([]);
      return new EdgesGeometry(surface, CREASE_DEGREES);
    },
  };
  ownPieces.set(shape, own);
  return own;
}

/** The pieces of a shape, each with its matrix in the shape's space. */
export function piecesOf(shape: Shape | Shape2D, dimensions: Dimensions): [Piece, Matrix4][] {
  const scaled = (x: number, y: number, z: number) => new Matrix4().makeScale(x, y, z);
  switch (shape.type) {
    case 'sphere':
    case 'circle':
      return [[dimensions === 2 ? CIRCLE : SPHERE, scaled(shape.radius, shape.radius, shape.radius)]];
    case 'box':
      return [[BOX, scaled(shape.halfExtents.x, shape.halfExtents.y, shape.halfExtents.z)]];
    case 'rectangle':
      return [[RECTANGLE, scaled(shape.halfWidth, shape.halfHeight, 1)]];
    case 'cylinder':
      return [[CYLINDER, scaled(shape.radius, shape.halfHeight, shape.radius)]];
    case 'capsule': {
      const { radius, halfHeight } = shape;
      const { middle, end } = CAPSULE[dimensions];
      return [
        [middle, scaled(radius, halfHeight, radius)],
        [end, scaled(radius, radius, radius).setPosition(0, halfHeight, 0)],
        [end, scaled(-radius, -radius, radius).setPosition(0, -halfHeight, 0)],
      ];
    }
    default:
      return [[ownPiece(shape), new Matrix4()]];
  }
}
