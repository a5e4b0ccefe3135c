import type { Report } from '../report.js';
import type { GltfFile } from './gltf-file.js';
import { type GltfShape, hullOf } from './hulls.js';
import type { SceneNode } from './node-tree.js';
import { readMesh } from './read-mesh.js';
import { readOmiShape } from './read-omi-shape.js';
import { readSkin } from './skin.js';

/** A shape that a node asks for, before the node's scale unless it `isSkinned`. */
interface NodeShape {
  shape: GltfShape;
  isTrigger: boolean;
  /** Whether it stands for the node's mesh, and so repeats with the mesh's instances. */
  followsMesh?: boolean;
  isSkinned?: boolean;
}

/** Blender draws an empty of display size 1 from −1 to 1, so its scale is its half size. */
const EMPTY_SHAPES = {
  box: { type: 'box', halfExtents: { x: 1, y: 1, z: 1 } },
  sphere: { type: 'sphere', radius: 1 },
} as const;

/** Whether this node says that it collides, which tells that its file's other meshes are only for show. */
export function marksCollider({ gltf, hint, properties }: SceneNode): boolean {
  if (gltf.extensions?.OMI_physics_body) return true;
  const asked = properties.collider ?? hint.collider ?? 'none';
  if (properties.trigger || asked === 'none') return false;
  // A group that happens to be named `props_col` makes no collider, and must not switch off all the others.
  return gltf.mesh !== undefined || asked in EMPTY_SHAPES || hint.colliderOnly === true;
}

/** The shapes of one node. OMI physics comes first, then custom properties, then the name's suffix. */
export function shapesOfNode(
  node: SceneNode,
  file: GltfFile,
  fileMarksColliders: boolean,
  report: Report,
): NodeShape[] {
  const { gltf, hint, properties, place } = node;
  const isTrigger = properties.trigger !== undefined;
  const physics = gltf.extensions?.OMI_physics_body;
  if (physics?.type !== undefined || gltf.extensions?.OMI_physics_shape) {
    const message = 'This early draft of OMI_physics_body and OMI_physics_shape is not read.';
    report.warn({ code: 'unread-extension', place: file.place, message, fix: 'Export it from Godot 4.3 or later.' });
  }
  if (physics?.collider || physics?.trigger) return omiShapes(node, file, report);

  const isMarker = (properties.portal ?? properties.portalExit) !== undefined;
  const byDefault = isTrigger || !(fileMarksColliders || isMarker) ? 'mesh' : 'none';
  const asked = properties.collider ?? hint.collider ?? byDefault;
  if (asked === 'none') return [];
  if (asked === 'box' || asked === 'sphere') {
    if (gltf.mesh === undefined) return [{ shape: EMPTY_SHAPES[asked], isTrigger }];
    const message = `A ${asked} collider takes its size from an empty's scale, but this node is a mesh, so it collides as its hull.`;
    report.warn({
      code: 'guessed-shape',
      place,
      message,
      fix: 'Set "collider" to hull or mesh, or put it on an empty.',
    });
  }
  if (gltf.mesh !== undefined) {
    const skin = readSkin(file, node);
    const mesh = readMesh(file, gltf.mesh, place, gltf.weights, skin);
    if (!mesh) return [];
    const shape = asked !== 'mesh' || isTrigger ? hullOf(mesh) : mesh;
    return [{ shape, isTrigger, followsMesh: true, isSkinned: skin !== undefined }];
  }

  if (!isTrigger && !hint.colliderOnly) {
    if (properties.collider) {
      const message = `A ${asked} collider takes its shape from a mesh, but this node is an empty, so it does not collide.`;
      report.warn({
        code: 'invalid-value',
        place,
        message,
        fix: 'Set "collider" to box or sphere, or put it on a mesh.',
      });
    }
    return [];
  }
  if (!isTrigger) {
    const message = 'glTF does not record how an empty is drawn, so this one collides as a box of its scale.';
    report.warn({ code: 'guessed-shape', place, message, fix: 'Set its custom property "collider" to box or sphere.' });
  }
  return [{ shape: EMPTY_SHAPES.box, isTrigger }];
}

function omiShapes({ gltf, place }: SceneNode, file: GltfFile, report: Report): NodeShape[] {
  return (['collider', 'trigger'] as const).flatMap((role): NodeShape | [] => {
    const { shape: index = -1, collisionFilter = -1 } = gltf.extensions?.OMI_physics_body?.[role] ?? {};
    if (collisionFilter >= 0) {
      const message = 'The collision filters of OMI_physics_body are not read.';
      report.warn({ code: 'unread-extension', place: file.place, message, fix: 'Use the custom property "layer".' });
    }
    if (index < 0) return [];
    const shape = readOmiShape(file, index, place);
    if (role === 'collider' || shape.type !== 'mesh') return { shape, isTrigger: role === 'trigger' };
    const message = 'A mesh has no inside, so this trigger is the convex hull of its mesh.';
    report.warn({ code: 'guessed-shape', place, message, fix: 'Give it a convex shape, or several.' });
    return { shape: hullOf(shape), isTrigger: true };
  });
}
