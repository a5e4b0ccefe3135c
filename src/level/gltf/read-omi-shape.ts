import { refuseDamaged } from '../findings.js';
import { type Place, within } from '../place.js';
import { validate } from '../schema/validate.js';
import type { GltfFile } from './gltf-file.js';
import { omiShapeSchema } from './gltf-schemas.js';
import { capsuleHull, cylinderHull, type GltfShape, hullOf } from './hulls.js';
import { readMesh } from './read-mesh.js';

const DEFAULT_RADIUS = 0.5;

/** Reads a shape of OMI_physics_shape, once for the file. */
export function readOmiShape(file: GltfFile, index: number, from: Place): GltfShape {
  const shapes = file.root.extensions?.OMI_physics_shape?.shapes ?? [];
  if (!(index in shapes)) refuseDamaged(from, `It refers to physics shape ${index}, which does not exist.`);
  return file.once(`physics shape ${index}`, (): GltfShape => {
    const place = within(file.place, 'extensions', 'OMI_physics_shape', 'shapes', index);
    const shape = validate(omiShapeSchema, shapes[index], place);
    const meshAt = (mesh: number) => readMesh(file, mesh, place) ?? refuseDamaged(place, 'Its mesh has no triangles.');
    switch (shape.type) {
      case 'box': {
        const [x, y, z] = shape.box.size ?? [1, 1, 1];
        return { type: 'box', halfExtents: { x: x / 2, y: y / 2, z: z / 2 } };
      }
      case 'sphere':
        return { type: 'sphere', radius: shape.sphere.radius ?? DEFAULT_RADIUS };
      case 'capsule': {
        const { height, radius, radiusTop, radiusBottom } = shape.capsule;
        // The older form, which Godot writes, has one radius and counts the ends in the height.
        const ends = radius !== undefined && (radiusTop ?? radiusBottom) === undefined ? 2 * radius : undefined;
        const between = ends === undefined ? (height ?? 1) : Math.max((height ?? 2) - ends, 0);
        return roundShape('capsule', between / 2, shape.capsule);
      }
      case 'cylinder':
        return roundShape('cylinder', (shape.cylinder.height ?? 2) / 2, shape.cylinder);
      case 'convex':
        return hullOf(meshAt(shape.convex.mesh));
      case 'trimesh':
        return meshAt(shape.trimesh.mesh);
    }
  });
}

function roundShape(
  type: 'capsule' | 'cylinder',
  halfHeight: number,
  { radius = DEFAULT_RADIUS, radiusTop = radius, radiusBottom = radius }: Record<string, number | undefined>,
): GltfShape {
  if (radiusTop === radiusBottom) return { type, radius: radiusTop, halfHeight };
  return (type === 'capsule' ? capsuleHull : cylinderHull)(halfHeight, radiusTop, radiusBottom);
}
