import * as z from 'zod';
import { shape2D, shape3D } from './shape-schemas.js';
import { triggerSchema } from './trigger-schema.js';
import { angle, body, id, layer, layerNumber, party, quaternion, vector, vector2 } from './value-schemas.js';

export const LEVEL_VERSION = 1;

export const pose3D = { position: vector.optional(), rotation: quaternion.optional() };
export const pose2D = { position: vector2.optional(), rotation: angle.optional() };

const data = z.unknown().optional().describe('Anything that the game wants to know.');

const colliderSettings = {
  layer: layer.optional(),
  isTrigger: z.boolean().optional().describe("Part of the entity's trigger volume, and not solid."),
  data,
};

export const collider3D = z
  .strictObject({
    shape: shape3D,
    ...pose3D,
    scale: vector.optional().describe('For a hull or a mesh only.'),
    ...colliderSettings,
  })
  .refine(({ shape, scale }) => !scale || shape.type === 'hull' || shape.type === 'mesh', {
    path: ['scale'],
    error: 'Only a hull or a mesh takes a scale: change the size of the shape.',
  })
  .refine(({ shape, isTrigger }) => !isTrigger || shape.type !== 'mesh', {
    path: ['isTrigger'],
    error: 'A mesh has no inside, so it cannot be a trigger: use a hull.',
  })
  .meta({ id: 'collider' });

export const collider2D = z.strictObject({ shape: shape2D, ...pose2D, ...colliderSettings }).meta({ id: 'collider2D' });

export const entitySettings = {
  name: z.string().optional(),
  body: body.optional(),
  tag: z.string().optional(),
  layer: layer.optional(),
  party: party.optional(),
  active: z.boolean().optional().describe('False starts the entity and its children switched off.'),
  trigger: triggerSchema.optional(),
  data,
};

type Nested<Parts extends z.ZodRawShape> = z.infer<z.ZodObject<Parts>> & { children?: Nested<Parts>[] };

function withChildren<Parts extends z.ZodRawShape>(parts: Parts, id: string): z.ZodType<Nested<Parts>> {
  const entity: z.ZodType = z
    .strictObject({ ...parts, children: z.array(z.lazy(() => entity)).optional() })
    .meta({ id });
  return entity as z.ZodType<Nested<Parts>>;
}

const entity3D = withChildren({ ...entitySettings, ...pose3D, colliders: z.array(collider3D).optional() }, 'entity');
const entity2D = withChildren({ ...entitySettings, ...pose2D, colliders: z.array(collider2D).optional() }, 'entity2D');

const template = z.boolean().optional().describe('Each party that opens a portal to this scope gets its own copy.');

export const scope3D = z.strictObject({
  id,
  dimensions: z.literal(3, 'Give 2 or 3.').optional(),
  template,
  source: id.optional().describe('The path of a .glb or .gltf file, from the folder of this file.'),
  entities: z.array(entity3D).optional(),
});

export const scope2D = z.strictObject({
  id,
  dimensions: z.literal(2),
  template,
  entities: z.array(entity2D).optional(),
});

export const face3D = z.strictObject({ scope: id, ...pose3D }).meta({ id: 'face' });
export const face2D = z.strictObject({ scope: id, ...pose2D }).meta({ id: 'face2D' });
const face = z.union([face3D, face2D]);

export const linkSchema = z.strictObject({
  party: party.optional().describe('Leave this out for a link that anyone may use.'),
  far: face,
  open: z.boolean().optional().describe('Links start closed unless this is true.'),
});

export const portalSchema = z.strictObject({
  id: id.optional(),
  near: face,
  halfWidth: z.number().positive(),
  halfHeight: z.number().positive().optional().describe('Needed in 3D, and left out in 2D.'),
  links: z.array(linkSchema).optional(),
});

export const visitorSchema = z.strictObject({ tag: entitySettings.tag, layer: entitySettings.layer });

/** The level file. The loader validates with its parts, and `levelJsonSchema` publishes it. */
export const levelSchema = z
  .strictObject({
    $schema: z.string().optional(),
    version: z.literal(LEVEL_VERSION),
    layers: z.record(id, layerNumber).optional().describe('Layer numbers by name.'),
    visitors: z
      .array(visitorSchema)
      .optional()
      .describe('What the game spawns, so that a check knows who can set a volume off.'),
    scopes: z.array(z.union([scope3D, scope2D])).min(1),
    portals: z.array(portalSchema).optional(),
  })
  .meta({ title: 'portalcast level' });

/** The content of a level file, for programs that write one. */
export type LevelFile = z.infer<typeof levelSchema>;

/** The JSON Schema of the level file. The package also has it as `portalcast/level.schema.json`. */
export function levelJsonSchema(): Record<string, unknown> {
  return z.toJSONSchema(levelSchema, { target: 'draft-7', unrepresentable: 'any' });
}
