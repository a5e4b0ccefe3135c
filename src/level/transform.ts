import { mat3, quat, type ReadonlyMat3, type ReadonlyQuat, type ReadonlyVec3, vec3 } from 'gl-matrix';
import type { Rotation, Vector } from '../index.js';
import type { GltfNode } from './gltf/gltf-schemas.js';
import type { LevelPose } from './level.js';

// Results go into plain arrays, which hold doubles. gl-matrix's own `create` functions make floats.

/** A position and a unit rotation: all that an entity can hold. */
export interface Pose {
  position: ReadonlyVec3;
  rotation: ReadonlyQuat;
}

/** A glTF transform, split into a pose and the scale and shear that come before it. */
export interface Transform extends Pose {
  stretch: ReadonlyMat3;
}

export const IDENTITY: Transform = { position: [0, 0, 0], rotation: [0, 0, 0, 1], stretch: diagonal([1, 1, 1]) };

/** Relative differences below this come from the float32 numbers of a file, not from its author. */
export const ROUNDING = 1e-6;

function diagonal(scale: ArrayLike<number>): ReadonlyMat3 {
  return [scale[0], 0, 0, 0, scale[1], 0, 0, 0, scale[2]];
}

/** The image of the x (0), y (1) or z (2) axis. */
export function axisOf(matrix: ReadonlyMat3, axis: number): ReadonlyVec3 {
  return [matrix[3 * axis], matrix[3 * axis + 1], matrix[3 * axis + 2]];
}

/** The scale that a stretch amounts to, or `undefined` if it shears or flattens. */
export function scaleOf(stretch: ReadonlyMat3): Vector | undefined {
  const [x, xy, xz, yx, y, yz, zx, zy, z] = stretch;
  const isStraight = (along: number, across: number, up: number) =>
    Math.abs(across) + Math.abs(up) < ROUNDING * Math.abs(along);
  return isStraight(x, xy, xz) && isStraight(y, yx, yz) && isStraight(z, zx, zy) ? { x, y, z } : undefined;
}

/**
 * Places a node in the space of its parent's entity. Entities have no scale, so the parent's stretch moves down into
 * the node's position and stretch.
 */
export function childTransform(
  parentStretch: ReadonlyMat3,
  node: Pick<GltfNode, 'translation' | 'rotation' | 'scale' | 'matrix'>,
): Transform {
  const { matrix, scale = [1, 1, 1], translation = IDENTITY.position } = node;
  const turn = node.rotation ? quat.normalize([], node.rotation) : IDENTITY.rotation;
  const position = vec3.transformMat3([], matrix ? matrix.slice(12, 15) : translation, parentStretch);
  const own = matrix ? mat3.fromMat4([], matrix) : mat3.multiply([], mat3.fromQuat([], turn), diagonal(scale));
  const linear = mat3.multiply([], parentStretch, own);

  const parentScale = scaleOf(parentStretch);
  const isEven = parentScale && parentScale.x > 0 && parentScale.x === parentScale.y && parentScale.x === parentScale.z;
  if (isEven && !matrix && scale[1] > 0 && scale[2] > 0) {
    // The common case, which keeps the author's rotation and scale to the last digit.
    return { position, rotation: turn, stretch: mat3.multiply([], parentStretch, diagonal(scale)) };
  }
  const rotation = rotationOf(linear) ?? turn;
  return { position, rotation, stretch: mat3.multiply([], mat3.fromQuat([], quat.conjugate([], rotation)), linear) };
}

/** Keeps z exactly and y as nearly as it can, so a mirrored portal still faces the way its marker points. */
function rotationOf(linear: ReadonlyMat3): ReadonlyQuat | undefined {
  const z = vec3.normalize([], axisOf(linear, 2));
  const x = vec3.cross([], vec3.normalize([], axisOf(linear, 1)), z);
  if (vec3.length(x) < ROUNDING) return undefined;
  vec3.normalize(x, x);
  return quat.normalize([], quat.fromMat3([], [...x, ...vec3.cross([], z, x), ...z]));
}

/** The pose of `child` in the space that `parent` is in. */
export function compose(parent: Pose, child: Pose): Pose {
  return {
    position: vec3.add([], parent.position, vec3.transformQuat([], child.position, parent.rotation)),
    rotation: quat.multiply([], parent.rotation, child.rotation),
  };
}

/** The pose in the space of `frame`, where both are given in one space. */
export function relativeTo(frame: Pose, pose: Pose): Pose {
  const back = quat.conjugate([], frame.rotation);
  return {
    position: vec3.transformQuat([], vec3.subtract([], pose.position, frame.position), back),
    rotation: quat.multiply([], back, pose.rotation),
  };
}

/** A pose as the world takes it. */
export function toLevelPose({ position, rotation }: Pose): { position: Vector; rotation: Rotation } {
  return {
    position: { x: position[0], y: position[1], z: position[2] },
    rotation: { x: rotation[0], y: rotation[1], z: rotation[2], w: rotation[3] },
  };
}

/** The reverse of `toLevelPose`. A 2D pose lies in the plane z = 0. */
export function fromLevelPose({ position = { x: 0, y: 0 }, rotation = 0 }: LevelPose): Pose {
  return {
    position: [position.x, position.y, ('z' in position && position.z) || 0],
    rotation:
      typeof rotation === 'number'
        ? quat.setAxisAngle([], [0, 0, 1], rotation)
        : quat.normalize([], [rotation.x, rotation.y, rotation.z, rotation.w]),
  };
}
