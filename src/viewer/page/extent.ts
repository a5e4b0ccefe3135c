import { Box3, InstancedMesh, Matrix4, type Object3D, Sphere, Vector3 } from 'three';
import type { Dimensions, Scope } from '../../index.js';
import { facesIn } from '../../three/faces.js';

const SAMPLES = 4000;
/** The share of the vertices that may lie outside the busy part, on each side. */
const OUTLYING = 0.02;
/** The busy part is shown in place of the whole if it is this many times smaller. */
const DWARFED = 5;

/** The box around all that is drawn of a scope, and the ball that is worth looking at: a town, not its endless plain. */
export function measureExtent(scope: Scope<Dimensions>, drawing: Object3D): { box: Box3; ball: Sphere } {
  const meshes = drawing.getObjectsByProperty('isInstancedMesh', true).filter((mesh) => mesh instanceof InstancedMesh);
  const faces = new Box3();
  for (const { frame, portal } of facesIn(scope)) {
    const size = new Vector3(2 * portal.halfWidth, 2 * portal.halfHeight, 0);
    faces.union(new Box3().setFromCenterAndSize(new Vector3(), size).applyMatrix4(frame));
  }
  const box = meshes.reduce((around, mesh) => around.expandByObject(mesh), faces.clone());
  if (box.isEmpty()) box.expandByPoint(new Vector3());
  const whole = box.getBoundingSphere(new Sphere());
  const busy = busyBox(meshes)?.union(faces).getBoundingSphere(new Sphere());
  const ball = busy && busy.radius > 0 && DWARFED * busy.radius < whole.radius ? busy : whole;
  ball.radius ||= 1;
  return { box, ball };
}

function busyBox(meshes: readonly InstancedMesh[]): Box3 | null {
  const total = meshes.reduce((sum, { count, geometry }) => sum + count * geometry.attributes.position.count, 0);
  // In a small level, one round prop has more vertices than all the walls.
  if (total < SAMPLES) return null;
  const points: Vector3[] = [];
  const matrix = new Matrix4();
  let next = 0;
  for (const mesh of meshes) {
    const { position } = mesh.geometry.attributes;
    for (; next < mesh.count * position.count; next += total / SAMPLES) {
      mesh.getMatrixAt(Math.floor(next / position.count), matrix);
      matrix.premultiply(mesh.matrixWorld);
      points.push(new Vector3().fromBufferAttribute(position, Math.floor(next) % position.count).applyMatrix4(matrix));
    }
    next -= mesh.count * position.count;
  }
  const sorted = (['x', 'y', 'z'] as const).map((axis) => Float64Array.from(points, (point) => point[axis]).sort());
  const corner = (share: number) =>
    new Vector3().fromArray(sorted.map((axis) => axis[Math.floor(share * axis.length)]));
  return new Box3(corner(OUTLYING), corner(1 - OUTLYING));
}
