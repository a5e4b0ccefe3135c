/** The parts of glTF that bear on collision. Other keys are passed over, so a broken material costs nothing. */
import * as z from 'zod';
import { uncheckedList } from '../schema/validate.js';
import { boundedList, size } from '../schema/value-schemas.js';

export const DRACO = 'KHR_draco_mesh_compression';
export const MESHOPT = ['EXT_meshopt_compression', 'KHR_meshopt_compression'] as const;

const natural = z.int().nonnegative();
const offset = natural.default(0);
const numbers = (length: number) => z.array(z.number()).length(length);
const list = uncheckedList.default([]);
const weights = boundedList(z.number());
const names = boundedList(z.string()).default([]);
const indexList = z.custom<number[]>(
  (items) => Array.isArray(items) && items.every(Number.isInteger),
  'Give a list of node numbers.',
);

export const assetSchema = z.object({ version: z.string() });

export const rootSchema = z.object({
  extensionsUsed: names,
  extensionsRequired: names,
  extensions: z.looseObject({ OMI_physics_shape: z.object({ shapes: list }).optional() }).optional(),
  scene: offset,
  scenes: list,
  nodes: list,
  meshes: list,
  skins: list,
  accessors: list,
  bufferViews: list,
  buffers: list,
});

export const sceneSchema = z.object({ nodes: indexList.default([]) });

const omiBody = z.object({
  motion: z.object({ type: z.string().optional() }).optional(),
  collider: z.object({ shape: z.int().optional(), collisionFilter: z.int().optional() }).optional(),
  trigger: z
    .object({ shape: z.int().optional(), nodes: indexList.optional(), collisionFilter: z.int().optional() })
    .optional(),
  type: z.string().optional(),
});

const instancing = z.object({ attributes: z.record(z.string(), natural) });

export const nodeSchema = z.object({
  name: z.string().optional(),
  children: indexList.optional(),
  mesh: natural.optional(),
  skin: natural.optional(),
  weights: weights.optional(),
  translation: numbers(3).optional(),
  rotation: numbers(4)
    .refine((turn) => turn.some((part) => part !== 0), 'A rotation cannot be all zeros.')
    .optional(),
  scale: numbers(3).optional(),
  matrix: numbers(16).optional(),
  extras: z.unknown().optional(),
  extensions: z
    .looseObject({ OMI_physics_body: omiBody.optional(), EXT_mesh_gpu_instancing: instancing.optional() })
    .optional(),
});

export const skinSchema = z.object({ joints: indexList, inverseBindMatrices: natural.optional() });

const attributes = z.object({ POSITION: natural, JOINTS_0: natural, WEIGHTS_0: natural }).partial();

const primitiveSchema = z.object({
  attributes,
  indices: natural.optional(),
  mode: natural.max(6).optional(),
  targets: boundedList(attributes).optional(),
  extensions: z.object({ [DRACO]: z.object({ bufferView: natural, attributes }).optional() }).optional(),
});

export const meshSchema = z.object({ primitives: boundedList(primitiveSchema), weights: weights.default([]) });

const viewReference = { bufferView: natural, byteOffset: offset };

export const accessorSchema = z.object({
  ...viewReference,
  bufferView: natural.optional(),
  componentType: z.literal([5120, 5121, 5122, 5123, 5125, 5126]),
  normalized: z.boolean().optional(),
  count: natural,
  type: z.string(),
  sparse: z
    .object({
      count: natural,
      indices: z.object({ ...viewReference, componentType: z.literal([5121, 5123, 5125]) }),
      values: z.object(viewReference),
    })
    .optional(),
});

const byteRange = { buffer: natural, byteOffset: offset, byteLength: natural };

const meshoptView = z
  .object({
    ...byteRange,
    byteStride: natural,
    count: natural,
    mode: z.enum(['ATTRIBUTES', 'TRIANGLES', 'INDICES']),
    filter: z.enum(['NONE', 'OCTAHEDRAL', 'QUATERNION', 'EXPONENTIAL', 'COLOR']).optional(),
  })
  .optional();

export const bufferViewSchema = z.object({
  ...byteRange,
  byteStride: natural.optional(),
  extensions: z.object({ [MESHOPT[0]]: meshoptView, [MESHOPT[1]]: meshoptView }).optional(),
});

export const bufferSchema = z.object({
  uri: z.string().optional(),
  byteLength: natural,
  extensions: z.record(z.string(), z.object({ fallback: z.boolean().optional() })).optional(),
});

const roundShape = z.object({ height: size, radius: size, radiusTop: size, radiusBottom: size }).partial().default({});
const meshReference = z.object({ mesh: natural });

export const omiShapeSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('box'), box: z.object({ size: z.array(size).length(3).optional() }).default({}) }),
  z.object({ type: z.literal('sphere'), sphere: roundShape }),
  z.object({ type: z.literal('capsule'), capsule: roundShape }),
  z.object({ type: z.literal('cylinder'), cylinder: roundShape }),
  z.object({ type: z.literal('convex'), convex: meshReference }),
  z.object({ type: z.literal('trimesh'), trimesh: meshReference }),
]);

export type GltfRoot = z.infer<typeof rootSchema>;
export type GltfNode = z.infer<typeof nodeSchema>;
export type GltfPrimitive = z.infer<typeof primitiveSchema>;
export type GltfAttributes = z.infer<typeof attributes>;
export type GltfAccessor = z.infer<typeof accessorSchema>;
