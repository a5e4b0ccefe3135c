// A walled yard for characters: rough ground with blocks, low steps, ramps of all slopes and pillars.
import { BoxGeometry, CylinderGeometry, Euler, Matrix4, Vector3 } from 'three';
import { mergeParts, meshOf } from './mesh.mjs';
import { list, Random } from './random.mjs';
import { terrainMesh } from './terrain.mjs';

const HALF = 40;

export function yardMesh() {
  const random = new Random('yard');
  const cube = meshOf(new BoxGeometry());
  const pillar = meshOf(new CylinderGeometry(0.5, 0.5, 1, 16));
  const part = (mesh, size, [x, y, z], yaw, tilt = 0) => ({
    mesh,
    matrix: new Matrix4()
      .makeRotationFromEuler(new Euler(tilt, yaw, 0, 'YXZ'))
      .scale(new Vector3(...size))
      .setPosition(x, y, z),
  });
  const scattered = (count, mesh, size, tilt = () => 0) =>
    list(count, () => part(mesh, size(), [random.around(HALF), 0, random.around(HALF)], random.angle(), tilt()));
  const span = () => random.between(1, 4);

  return mergeParts([
    { mesh: terrainMesh(2 * (2 * HALF) ** 2), matrix: new Matrix4().makeScale(1, 0.04, 1) },
    ...list(4, (side) => {
      const yaw = (side * Math.PI) / 2;
      return part(cube, [2 * HALF, 12, 1], [HALF * Math.sin(yaw), 0, HALF * Math.cos(yaw)], yaw);
    }),
    ...scattered(80, cube, () => [span(), 5, span()]),
    ...scattered(120, cube, () => [span(), random.between(0.2, 1.2), span()]),
    ...scattered(
      60,
      cube,
      () => [span(), 0.2, 6],
      () => random.between(0.15, 1.1),
    ),
    ...scattered(80, pillar, () => [0.8, 6, 0.8]),
  ]);
}
