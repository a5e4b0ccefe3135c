// Static scenes that each differ from an even field of props in one way.
import { IcosahedronGeometry, TorusGeometry, TorusKnotGeometry } from 'three';
import { mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';
import { withFreeSpace } from './free-space.mjs';
import { meshOf } from './mesh.mjs';
import { list, Random, UPRIGHT, vector } from './random.mjs';

const box = (x, y, z) => ({ type: 'box', halfExtents: vector(x, y, z) });
const levelAim = (random) => random.heading(-0.2, 0.2);

/** Draws points in a square layer that stands on `base`. */
export const layer =
  (half, height, base = vector(0, 0, 0)) =>
  (random) =>
    vector(base.x + random.around(half), base.y + random.between(0, height), base.z + random.around(half));

/** A box, sphere or capsule that reaches up to about `size` from its centre. */
export function primitive(random, size) {
  const part = () => random.between(0.3 * size, size);
  const kind = random.below(3);
  if (kind === 0) return box(part(), part(), part());
  return kind === 1 ? { type: 'sphere', radius: part() } : { type: 'capsule', radius: part() / 2, halfHeight: part() };
}

export const scatter = (random, count, anyPoint, makeShape = () => primitive(random, 0.9)) =>
  list(count, (index) => ({ shape: makeShape(index), position: anyPoint(random), rotation: random.rotation() }));

export const sceneOf = (colliders, anyPoint, more) => withFreeSpace({ colliders, anyPoint, aim: levelAim, ...more });

function evenly(seed, count, anyPoint, makeShape) {
  const random = new Random(seed);
  return sceneOf(scatter(random, count, anyPoint, makeShape && ((index) => makeShape(random, index))), anyPoint);
}

/** A floor, four walls and some furniture. */
export function room(count) {
  const anyPoint = layer(12, 3);
  const slab = (shape, x, y, z) => ({ shape, position: vector(x, y, z), rotation: UPRIGHT });
  const walls = [-13, 13].flatMap((at) => [slab(box(0.25, 3, 13), at, 3, 0), slab(box(13, 3, 0.25), 0, 3, at)]);
  const shell = [slab(box(13, 0.5, 13), 0, -0.5, 0), ...walls];
  return sceneOf([...shell, ...scatter(new Random('room'), count - shell.length, anyPoint)], anyPoint);
}

/** A cloud 40 m deep, with 60 m³ for each shape. */
export const cloud = (count) => evenly('cloud', count, layer(Math.sqrt((count * 60) / 40) / 2, 40));

/** Grit, stones and boulders on ground 4 km wide, with the tops of buried domes among them and mountains around. */
export function allSizes(count) {
  const random = new Random('all sizes');
  const anyPoint = layer(80, 4);
  const sizeBetween = (least, most) => least * (most / least) ** random.between(0, 1);
  const small = scatter(random, count, anyPoint, () => primitive(random, sizeBetween(0.01, 1.5)));
  const domes = list(8, () => {
    const radius = Math.fround(sizeBetween(20, 500));
    const { x, z } = anyPoint(random);
    return { shape: { type: 'sphere', radius }, position: vector(x, 1 - radius, z), rotation: UPRIGHT };
  });
  const landmarks = list(count / 50, () => {
    const size = sizeBetween(2, 1000);
    const { x, z } = random.heading(0, 0);
    const away = size * random.between(2, 6) + random.between(0, 80);
    return { shape: primitive(random, size), position: vector(x * away, 0, z * away), rotation: random.rotation() };
  });
  const ground = { shape: box(2000, 10, 2000), position: vector(0, -10, 0), rotation: UPRIGHT };
  return sceneOf([ground, ...domes, ...landmarks, ...small], anyPoint);
}

/** Beams and cables 10 to 40 m long and 4 to 30 cm thick, at every angle. */
export const longAndThin = (count) =>
  evenly('long and thin', count, layer(Math.sqrt(count) * 2, 20), (random, index) => {
    const [halfHeight, radius] = [random.between(5, 20), random.between(0.02, 0.15)];
    return index % 2 ? box(radius, halfHeight, radius) : { type: 'capsule', radius, halfHeight };
  });

/** Heaps of 500 small shapes, densest at their middles, far apart over 2 km. Queries start in and around them. */
export function clusters(count) {
  const random = new Random('clusters');
  const centres = list(count / 500, () => layer(1000, 30)(random));
  const within = (reach) => (from) => {
    const centre = centres[from.below(centres.length)];
    const offset = () => (from.around(reach) + from.around(reach)) / 2;
    return vector(centre.x + offset(), centre.y + offset() / 2, centre.z + offset());
  };
  return sceneOf(
    scatter(random, count, within(12), () => primitive(random, 0.4)),
    within(16),
  );
}

/** Cylinders, and hulls of 8 to 32 corners on an ellipsoid. */
export const hullsAndCylinders = (count) =>
  evenly('hulls', count, layer(Math.sqrt(count * 3), 5), (random, index) => {
    const [width, height, depth] = list(3, () => random.between(0.35, 1.1));
    if (index % 2) return { type: 'cylinder', radius: Math.fround(0.7 * width), halfHeight: height };
    const corners = list(8 + random.below(25), () => random.heading(-1, 1));
    const positions = Float32Array.from(corners.flatMap(({ x, y, z }) => [x * width, y * height, z * depth]));
    return { type: 'hull', positions };
  });

/** Copies of a rock, a ring and a knot, of 180 to 768 triangles. Copies of one mesh are neighbours in the list. */
export function instances(count) {
  const rock = mergeVertices(new IcosahedronGeometry(1, 2).scale(1.4, 0.8, 1));
  const meshes = [rock, new TorusGeometry(1.2, 0.3, 8, 20), new TorusKnotGeometry(0.9, 0.2, 64, 6)].map((geometry) => {
    const { positions, indices } = meshOf(geometry);
    return { type: 'mesh', positions, indices: Uint32Array.from(indices) };
  });
  const pick = (_, index) => meshes[Math.floor((index * meshes.length) / count)];
  return { ...evenly('instances', count, layer(Math.sqrt(count * 8), 5), pick), hasMeshes: true };
}

/** Props this far out along x and z. */
export const farOut = (count, distance) =>
  evenly('far out', count, layer(Math.sqrt(count * 3), 5, vector(distance, 0, -distance)));
