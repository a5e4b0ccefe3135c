import {
  type BatchedMesh,
  BufferAttribute,
  BufferGeometry,
  type InstancedBufferGeometry,
  type InstancedMesh,
  type LOD,
  Matrix4,
  Mesh,
  type Object3D,
  type SkinnedMesh,
  Vector3,
} from 'three';
import type { Collider, ColliderOptions, Entity, EntityOptions, HullShape, MeshShape, Scope } from '../index.js';
import { geometryShape, type Range } from './geometry-shape.js';
import { RigidPose } from './rigid-pose.js';

/** How to make colliders from objects. What it shares with `EntityOptions` goes to the root entity. */
export interface CollidersOptions extends Omit<EntityOptions, 'position' | 'rotation' | 'parent'> {
  /** What a mesh becomes, or `null` to leave it out. Default `'mesh'`, or `'hull'` with `isTrigger`. */
  readonly shape?: 'mesh' | 'hull' | ((mesh: Mesh) => 'mesh' | 'hull' | null);
  /** Makes them trigger colliders, all on the root entity so that they form one volume. */
  readonly isTrigger?: boolean;
}

/** What a collider was made from. `instanceId` is -1 unless the mesh is instanced or batched. */
export interface ColliderSource {
  readonly mesh: Mesh;
  readonly instanceId: number;
}

/** Shear below this share of the scale comes from float32 matrices, not from their author. */
const ROUNDING = 1e-6;

const sources = new WeakMap<object, ColliderSource>();

/** The mesh that `createColliders` made a collider from, if it did. */
export function sourceOf(collider: Collider | null): ColliderSource | undefined {
  return collider === null ? undefined : sources.get(collider);
}

/**
 * Makes an entity at an object's pose, with a child for each mesh at or below it, and a collider for each instance.
 * With a `body` or `isTrigger` the colliders are all on that entity instead.
 * Hidden meshes count, and skinned ones in their present pose. The coarser levels of an LOD do not.
 * @example const town = createColliders(street, gltf.scene);
 */
export function createColliders(scope: Scope, object: Object3D, options: CollidersOptions = {}): Entity {
  if (scope?.dimensions !== 3) throw new TypeError('scope must be a 3D scope');
  if (!object?.isObject3D) throw new TypeError('object must be an Object3D, such as the scene of a loaded glTF');
  const { isTrigger = false, shape = isTrigger ? 'hull' : 'mesh', name = object.name, ...entityOptions } = options;
  object.updateWorldMatrix(true, true);
  const pose = new RigidPose().readObject(object);
  const toRoot = pose.inverse(new Matrix4());
  const root = scope.createEntity({ ...entityOptions, ...pose, name });
  // A volume is one entity's colliders. A body passes portals by the centre of its own.
  const isOnePiece = isTrigger || root.body !== 'none';
  try {
    for (const mesh of meshesOf(object)) {
      const type = typeof shape === 'function' ? shape(mesh) : shape;
      if (type === null) continue;
      let holder = isOnePiece || mesh === object ? root : undefined;
      const geometry = posedGeometry(mesh);
      for (const { instanceId, matrix, range } of instancesOf(mesh)) {
        const source = geometryShape(geometry, type, range);
        // A scale of 0 is the usual way to hide an instance.
        if (source.positions.length === 0 || matrix.premultiply(mesh.matrixWorld).getMaxScaleOnAxis() === 0) continue;
        holder ??= scope.createEntity({ name: mesh.name, parent: root, layer: root.layer });
        const collider = holder.addCollider({ ...place(source, matrix.premultiply(toRoot)), isTrigger });
        sources.set(collider, { mesh, instanceId });
      }
    }
  } catch (error) {
    root.destroy();
    throw error;
  }
  return root;
}

function* meshesOf(object: Object3D): Generator<Mesh> {
  const { isMesh, geometry } = object as Mesh;
  // Only its shader knows where the copies of an instanced geometry go, as with wide lines.
  if (isMesh && !(geometry as InstancedBufferGeometry).isInstancedBufferGeometry) yield object as Mesh;
  const coarse = (object as LOD).isLOD ? (object as LOD).levels.slice(1).map((level) => level.object) : [];
  for (const child of object.children) if (!coarse.includes(child)) yield* meshesOf(child);
}

/** The mesh's own geometry, or a copy if bones or morph targets now shape it. */
function posedGeometry(mesh: Mesh): BufferGeometry {
  const { geometry, skeleton } = mesh as SkinnedMesh;
  const isBound = Boolean(skeleton && geometry.attributes.skinIndex && geometry.attributes.skinWeight);
  if (!isBound && !(geometry.morphAttributes.position && mesh.morphTargetInfluences?.some(Boolean))) return geometry;
  if (isBound) {
    // The bones may be outside the object, and only this call brings the mesh's bind matrix up to date.
    for (const bone of skeleton.bones) bone.updateWorldMatrix(true, false);
    mesh.updateMatrixWorld();
  }
  const { getVertexPosition } = isBound ? mesh : Mesh.prototype;
  const positions = new Float32Array(3 * geometry.attributes.position.count);
  const vertex = new Vector3();
  for (let at = 0; at < positions.length; at += 3) getVertexPosition.call(mesh, at / 3, vertex).toArray(positions, at);
  const posed = new BufferGeometry()
    .setIndex(geometry.index)
    .setAttribute('position', new BufferAttribute(positions, 3));
  posed.setDrawRange(geometry.drawRange.start, geometry.drawRange.count);
  return posed;
}

function* instancesOf(mesh: Mesh): Generator<{ instanceId: number; matrix: Matrix4; range?: Range }> {
  const matrix = new Matrix4();
  const instanced = mesh as InstancedMesh;
  const batched = mesh as BatchedMesh;
  if (instanced.isInstancedMesh) {
    for (let instanceId = 0; instanceId < instanced.count; instanceId++) {
      instanced.getMatrixAt(instanceId, matrix);
      yield { instanceId, matrix };
    }
  } else if (batched.isBatchedMesh) {
    for (let instanceId = 0, left = batched.instanceCount; left > 0; instanceId++) {
      const range = rangeOf(batched, instanceId);
      if (!range) continue;
      left--;
      yield { instanceId, matrix: batched.getMatrixAt(instanceId, matrix), range };
    }
  } else yield { instanceId: -1, matrix };
}

/** A batched mesh tells of a deleted instance only by throwing, or in older versions by giving -1. */
function rangeOf(mesh: BatchedMesh, instanceId: number): Range | null {
  try {
    return mesh.getGeometryRangeAt(mesh.getGeometryIdAt(instanceId));
  } catch {
    return null;
  }
}

/** A collider can be scaled but not sheared, so a sheared one gets a copy of the shape with its vertices moved. */
function place(shape: MeshShape | HullShape, matrix: Matrix4): ColliderOptions {
  const pose = new RigidPose().read(matrix);
  const stretch = pose.inverse(new Matrix4()).multiply(matrix);
  const [x, xy, xz, , yx, y, yz, , zx, zy, z] = stretch.elements;
  const isStraight = (along: number, a: number, b: number) => Math.hypot(a, b) <= ROUNDING * Math.abs(along);
  if (isStraight(x, xy, xz) && isStraight(y, yx, yz) && isStraight(z, zx, zy)) {
    return { ...pose, shape, scale: { x, y, z } };
  }
  const positions = new Float64Array(shape.positions.length);
  const vertex = new Vector3();
  for (let at = 0; at < positions.length; at += 3) {
    vertex.fromArray(shape.positions, at).applyMatrix4(stretch).toArray(positions, at);
  }
  return { ...pose, shape: { ...shape, positions } };
}
