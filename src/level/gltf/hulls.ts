import type { HullShape, Shape, Vector } from '../../index.js';
import type { MeshShape } from './read-mesh.js';

/** Points around each ring. The hull then stays within 0.5% of the ring's radius. */
const SEGMENTS = 32;
const LATITUDES = 16;

/** A circle around the y axis. */
interface Ring {
  y: number;
  radius: number;
}

function hullOfRings(rings: Ring[]): HullShape {
  const positions = rings.flatMap(({ y, radius }) =>
    Array.from({ length: radius > 0 ? SEGMENTS : 1 }, (_, segment) => {
      const angle = (2 * Math.PI * segment) / SEGMENTS;
      return [radius * Math.cos(angle), y, radius * Math.sin(angle)];
    }).flat(),
  );
  return { type: 'hull', positions };
}

function ringsOfBall({ y, radius }: Ring, fromLatitude: number, toLatitude: number): Ring[] {
  return Array.from({ length: toLatitude - fromLatitude + 1 }, (_, step) => {
    const latitude = fromLatitude + step;
    const angle = (Math.PI * latitude) / LATITUDES;
    return { y: y + radius * Math.cos(angle), radius: latitude % LATITUDES === 0 ? 0 : radius * Math.sin(angle) };
  });
}

/** A capsule whose ends may differ in radius. */
export function capsuleHull(halfHeight: number, top: number, bottom: number): HullShape {
  // The larger end shows more than its outer half.
  const equator = LATITUDES / 2;
  return hullOfRings([
    ...ringsOfBall({ y: halfHeight, radius: top }, 0, top > bottom ? LATITUDES : equator),
    ...ringsOfBall({ y: -halfHeight, radius: bottom }, bottom > top ? 0 : equator, LATITUDES),
  ]);
}

/** A cylinder whose ends may differ in radius, down to a cone. */
export function cylinderHull(halfHeight: number, top: number, bottom: number): HullShape {
  return hullOfRings([
    { y: halfHeight, radius: top },
    { y: -halfHeight, radius: bottom },
  ]);
}

function boxHull({ x, y, z }: Vector): HullShape {
  const positions = [-x, x].flatMap((cornerX) =>
    [-y, y].flatMap((cornerY) => [cornerX, cornerY, -z, cornerX, cornerY, z]),
  );
  return { type: 'hull', positions };
}

/** Meshes may share a list of vertices, so a hull takes only those that this one's triangles use. */
function meshHull({ positions, indices }: Pick<MeshShape, 'positions' | 'indices'>): HullShape {
  const used = new Set(indices);
  if (3 * used.size === positions.length) return { type: 'hull', positions };
  const kept = new Float32Array(3 * used.size);
  let written = 0;
  for (const vertex of used) for (let axis = 0; axis < 3; axis++) kept[written++] = positions[3 * vertex + axis];
  return { type: 'hull', positions: kept };
}

/** The shapes that a glTF file can give. */
export type GltfShape = Exclude<Shape, { type: 'mesh' }> | MeshShape;

const hulls = new WeakMap<GltfShape, HullShape>();

/** The hull around a shape, made once so that colliders share it. */
export function hullOf(shape: GltfShape): HullShape {
  const hull = hulls.get(shape) ?? makeHull(shape);
  hulls.set(shape, hull);
  return hull;
}

function makeHull(shape: GltfShape): HullShape {
  switch (shape.type) {
    case 'hull':
      return shape;
    case 'mesh':
      return meshHull(shape);
    case 'box':
      return boxHull(shape.halfExtents);
    case 'sphere':
      return capsuleHull(0, shape.radius, shape.radius);
    case 'capsule':
      return capsuleHull(shape.halfHeight, shape.radius, shape.radius);
    case 'cylinder':
      return cylinderHull(shape.halfHeight, shape.radius, shape.radius);
  }
}
