import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  CapsuleGeometry,
  CircleGeometry,
  CylinderGeometry,
  Shape as Outline,
  PlaneGeometry,
  ShapeGeometry,
  SphereGeometry,
  Vector2,
  Vector3,
} from 'three';
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js';
import type { CapsuleShape, Dimensions, HullShape, MeshShape, Shape, Shape2D } from '../index.js';

/** How many straight pieces stand for a full circle. */
const SEGMENTS = 32;
/** Points within this share of a hull's size of one plane make a flat hull. */
const FLAT = 1e-7;

/**
 * Makes the geometry of a shape, with normals. 2D shapes lie in the plane z = 0; `dimensions` matters only for a
 * capsule, which both kinds of scope have.
 * @example new Mesh(shapeGeometry(collider.shape), material).applyMatrix4(colliderMatrix(collider))
 */
export function shapeGeometry(shape: Shape | Shape2D, dimensions: Dimensions = 3): BufferGeometry {
  switch (shape.type) {
    case 'sphere':
      return new SphereGeometry(shape.radius, SEGMENTS, SEGMENTS / 2);
    case 'box':
      return new BoxGeometry(2 * shape.halfExtents.x, 2 * shape.halfExtents.y, 2 * shape.halfExtents.z);
    case 'capsule':
      if (dimensions === 2) return flatCapsule(shape);
      return new CapsuleGeometry(shape.radius, 2 * shape.halfHeight, SEGMENTS / 4, SEGMENTS);
    case 'cylinder':
      return new CylinderGeometry(shape.radius, shape.radius, 2 * shape.halfHeight, SEGMENTS);
    case 'hull':
      return hullGeometry(shape);
    case 'mesh':
      return meshGeometry(shape);
    case 'circle':
      return new CircleGeometry(shape.radius, SEGMENTS);
    case 'rectangle':
      return new PlaneGeometry(2 * shape.halfWidth, 2 * shape.halfHeight);
    case 'polygon':
      return new ShapeGeometry(new Outline(shape.points.map(({ x, y }) => new Vector2(x, y))));
    default:
      throw new TypeError(`shape.type must be that of a collider, but is ${JSON.stringify((shape as Shape).type)}`);
  }
}

function flatCapsule({ radius, halfHeight }: CapsuleShape): BufferGeometry {
  const outline = new Outline().absarc(0, halfHeight, radius, 0, Math.PI).absarc(0, -halfHeight, radius, Math.PI, 0);
  return new ShapeGeometry(outline, SEGMENTS / 4);
}

function meshGeometry({ positions, indices }: MeshShape): BufferGeometry {
  const geometry = new BufferGeometry()
    .setAttribute('position', new BufferAttribute(Float32Array.from(positions), 3))
    .setIndex(new BufferAttribute(Uint32Array.from(indices), 1));
  geometry.computeVertexNormals();
  return geometry;
}

/** three.js needs a hull to have volume, so a flat one is given a tip, and the tip's faces are dropped again. */
function hullGeometry({ positions }: HullShape): BufferGeometry {
  const points = Array.from({ length: positions.length / 3 }, (_, i) => new Vector3().fromArray(positions, 3 * i));
  const offsets = points.map((point) => point.clone().sub(points[0]));
  const longest = (vectors: Vector3[]) => vectors.reduce((a, b) => (b.lengthSq() > a.lengthSq() ? b : a));
  const span = longest(offsets);
  const normal = longest(offsets.map((offset) => offset.clone().cross(span)));
  if (normal.length() <= FLAT * span.lengthSq()) return meshGeometry({ type: 'mesh', positions, indices: [] });
  normal.normalize();
  if (offsets.some((offset) => Math.abs(offset.dot(normal)) > FLAT * span.length())) return new ConvexGeometry(points);

  const withTip = new ConvexGeometry([...points, points[0].clone().addScaledVector(normal, span.length())]);
  const { position, normal: normals } = withTip.attributes;
  const isBase = (corner: number) => new Vector3().fromBufferAttribute(normals, corner).dot(normal) < -0.999;
  const base = Array.from({ length: position.count }, (_, corner) => corner).filter(isBase);
  const flat = base.flatMap((corner) => new Vector3().fromBufferAttribute(position, corner).toArray());
  return meshGeometry({ type: 'mesh', positions: flat, indices: base.map((_, index) => index) });
}
