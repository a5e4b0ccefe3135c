// Turns poses of either dimension into those of three.js. A 2D one lies in the plane z = 0.
import { Matrix4, type Object3D, Quaternion, Vector3 } from 'three';
import type { Collider, Dimensions, Entity, Rotation, Vector, Vector2 } from '../index.js';

export const UNIT_SCALE = new Vector3(1, 1, 1);
const Z_AXIS = new Vector3(0, 0, 1);

const place = new Vector3();
const turn = new Quaternion();
const stretch = new Vector3();
const local = new Matrix4();

export function toVector3(out: Vector3, vector: Vector | Vector2): Vector3 {
  out.x = vector.x;
  out.y = vector.y;
  out.z = vector.z ?? 0;
  return out;
}

function toQuaternion(out: Quaternion, rotation: Rotation | number): Quaternion {
  if (typeof rotation === 'number') return out.setFromAxisAngle(Z_AXIS, rotation);
  return out.set(rotation.x, rotation.y, rotation.z, rotation.w);
}

export function poseMatrix(out: Matrix4, position: Vector | Vector2, rotation: Rotation | number): Matrix4 {
  return out.compose(toVector3(place, position), toQuaternion(turn, rotation), UNIT_SCALE);
}

/** Writes a collider's pose and scale on its entity. */
export function offsetMatrix(out: Matrix4, { pose, shape }: Collider<Dimensions>): Matrix4 {
  poseMatrix(out, pose.position, pose.rotation);
  return 'positions' in shape ? out.scale(stretch.copy(pose.scale)) : out;
}

/**
 * Gives an object the pose that an entity has in its scope, and returns the object.
 * @example copyPose(crate, crateMesh)
 */
export function copyPose<D extends Dimensions, T extends Object3D>(entity: Entity<D>, object: T): T {
  toVector3(object.position, entity.worldPosition);
  toQuaternion(object.quaternion, entity.worldRotation);
  return object;
}

/**
 * Writes the matrix that puts a collider's `shapeGeometry` where the collider is in its scope, and returns `out`.
 * @example mesh.applyMatrix4(colliderMatrix(collider))
 */
export function colliderMatrix<D extends Dimensions>(collider: Collider<D>, out = new Matrix4()): Matrix4 {
  const { worldPosition, worldRotation } = collider.entity;
  return poseMatrix(out, worldPosition, worldRotation).multiply(offsetMatrix(local, collider as Collider<Dimensions>));
}
