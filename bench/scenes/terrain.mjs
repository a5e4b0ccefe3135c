// Rolling, rough ground on a 1 m grid.
import { meshColliders } from './mesh.mjs';
import { Random, vector } from './random.mjs';

const ROUGHNESS = 0.12;

const hills = (x, z) => 2.5 * Math.sin(x / 19) + 2 * Math.cos(z / 23) + 0.7 * Math.sin((x - 2 * z) / 9);

/** A square mesh about the origin with about this many triangles. */
export function terrainMesh(triangles, seed = 'terrain') {
  const random = new Random(seed);
  const cells = Math.ceil(Math.sqrt(triangles / 2));
  const stride = cells + 1;
  const positions = new Float32Array(3 * stride ** 2);
  for (let vertex = 0; vertex < stride ** 2; vertex++) {
    const x = (vertex % stride) - cells / 2;
    const z = Math.floor(vertex / stride) - cells / 2;
    positions.set([x, hills(x, z) + random.around(ROUGHNESS), z], 3 * vertex);
  }
  const indices = new Uint32Array(6 * cells ** 2);
  for (let cell = 0; cell < cells ** 2; cell++) {
    const near = cell + Math.floor(cell / cells);
    const far = near + stride;
    indices.set([near, far, far + 1, near, far + 1, near + 1], 6 * cell);
  }
  return { positions, indices };
}

export function terrain(triangles) {
  // Queries keep away from the rim, past which they would have nothing to do.
  const half = Math.sqrt(triangles / 2) / 3;
  const pointAbove = (lowest, highest) => (random) => {
    const [x, z] = [random.around(half), random.around(half)];
    return vector(x, hills(x, z) + random.between(lowest, highest), z);
  };
  return {
    colliders: meshColliders(terrainMesh(triangles)),
    freePoint: pointAbove(1.4, 3.5),
    anyPoint: pointAbove(0, 4),
    aim: (random) => random.heading(-0.4, 0.15),
  };
}
