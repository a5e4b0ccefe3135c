import { eachAxis, range, vec } from './math.js';

export const sphere = (radius) => ({ type: 'sphere', radius });
export const box = (x, y = x, z = x) => ({ type: 'box', halfExtents: vec(x, y, z) });
export const capsule = (radius, halfHeight) => ({ type: 'capsule', radius, halfHeight });
export const cylinder = (radius, halfHeight) => ({ type: 'cylinder', radius, halfHeight });

const flatten = (points) => points.flatMap(({ x, y, z }) => [x, y, z]);
export const hull = (points) => ({ type: 'hull', positions: flatten(points) });
export const mesh = (points, indices = range(points.length)) => ({ type: 'mesh', positions: flatten(points), indices });

/** Bits 0, 1 and 2 of a corner's index say whether it is on the +x, +y and +z side. */
export const boxCorners = ({ x, y, z }) =>
  range(8).map((index) => vec(index & 1 ? x : -x, index & 2 ? y : -y, index & 4 ? z : -z));

export const BOX_SIDES = [
  [0, 4, 6, 2],
  [1, 3, 7, 5],
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 2, 3, 1],
  [4, 5, 7, 6],
];

const splitQuad = ([a, b, c, d]) => [a, b, c, a, c, d];

export const boxHull = (x, y = x, z = x) => hull(boxCorners(vec(x, y, z)));
export const boxMesh = (x, y = x, z = x) => mesh(boxCorners(vec(x, y, z)), BOX_SIDES.flatMap(splitQuad));

/** A square on z = 0, split along y = x. */
export const quadMesh = (half) =>
  mesh([vec(-half, -half), vec(half, -half), vec(half, half), vec(-half, half)], splitQuad(range(4)));

/** A square of `cells` by `cells` quads that reaches `half` along x and z. */
export function gridMesh(cells, half, heightAt = () => 0) {
  const side = cells + 1;
  const coordinate = (index) => half * ((2 * index) / cells - 1);
  const points = range(side * side).map((index) =>
    vec(coordinate(index % side), heightAt(), coordinate(Math.floor(index / side))),
  );
  const indices = range(cells * cells).flatMap((cell) => {
    const corner = cell + Math.floor(cell / cells);
    return splitQuad([corner, corner + side, corner + side + 1, corner + 1]);
  });
  return mesh(points, indices);
}

/** Solids whose surface is 1 from their centre along each axis. */
export const UNIT_SOLIDS = [sphere(1), box(1), capsule(1, 0), cylinder(1, 1), boxHull(1)];
export const UNIT_SHAPES = [...UNIT_SOLIDS, boxMesh(1)];

/** Three ways to make a block from its half extents. */
export const BLOCKS = Object.entries({ box, hull: boxHull, mesh: boxMesh });

const size = (random) => random.between(0.2, 1.2);
const cloud = (random, count) => range(count).map(() => random.point(1.2));
const randomHull = (random) => hull(cloud(random, 4 + random.below(7)));
const randomMesh = (random) =>
  random.chance(0.5) ? mesh(cloud(random, 18)) : gridMesh(3, 1.2, () => random.between(-0.4, 0.4));
const stretch = (random) => eachAxis(() => random.between(0.4, 1.6));
const mirror = (random) => eachAxis((axis) => random.between(0.4, 1.6) * (axis === 'y' ? -1 : random.pick([1, -1])));

/** For each kind of target, a maker of random collider options. */
export const TARGETS = {
  sphere: (random) => ({ shape: sphere(size(random)) }),
  box: (random) => ({ shape: box(size(random), size(random), size(random)) }),
  capsule: (random) => ({ shape: capsule(size(random) * 0.7, size(random)) }),
  cylinder: (random) => ({ shape: cylinder(size(random), size(random)) }),
  hull: (random) => ({ shape: randomHull(random) }),
  'scaled hull': (random) => ({ shape: randomHull(random), scale: stretch(random) }),
  'mirrored hull': (random) => ({ shape: randomHull(random), scale: mirror(random) }),
  mesh: (random) => ({ shape: randomMesh(random) }),
  'scaled mesh': (random) => ({ shape: randomMesh(random), scale: stretch(random) }),
  'mirrored mesh': (random) => ({ shape: randomMesh(random), scale: mirror(random) }),
};

export const anyTarget = (random) => random.pick(Object.values(TARGETS))(random);
