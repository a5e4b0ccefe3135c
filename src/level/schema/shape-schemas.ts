import * as z from 'zod';
import { boundedList, size, vector2 } from './value-schemas.js';

/** Checked in one pass: `z.array` would copy a long list, and raise an issue for each wrong item. */
function triples(isItem: (item: number) => boolean, advice: string, items: object) {
  return z
    .custom<number[]>(
      (list) => Array.isArray(list) && list.length >= 3 && list.length % 3 === 0 && list.every(isItem),
      advice,
    )
    .meta({ type: 'array', minItems: 3, items });
}

const positions = triples(Number.isFinite, 'Give a flat list of numbers: x, y and z for each vertex.', {
  type: 'number',
});

const indices = triples(
  (index) => Number.isInteger(index) && index >= 0,
  'Give a flat list of vertex numbers, counted from 0: three for each triangle.',
  { type: 'integer', minimum: 0 },
);

const capsule = z.strictObject({
  type: z.literal('capsule'),
  radius: size,
  halfHeight: size.describe('Half the distance between the centres of its ends, along y.'),
});

export const shape3D = z
  .discriminatedUnion('type', [
    z.strictObject({ type: z.literal('sphere'), radius: size }),
    z.strictObject({ type: z.literal('box'), halfExtents: z.strictObject({ x: size, y: size, z: size }) }),
    capsule,
    z.strictObject({ type: z.literal('cylinder'), radius: size, halfHeight: size }),
    z.strictObject({ type: z.literal('hull'), positions }),
    z
      .strictObject({ type: z.literal('mesh'), positions, indices })
      .refine((mesh) => mesh.indices.every((index) => 3 * index < mesh.positions.length), {
        path: ['indices'],
        error: 'Keep every index below the number of vertices.',
      }),
  ])
  .meta({ id: 'shape' });

export const shape2D = z
  .discriminatedUnion('type', [
    z.strictObject({ type: z.literal('circle'), radius: size }),
    z.strictObject({ type: z.literal('rectangle'), halfWidth: size, halfHeight: size }),
    capsule,
    z.strictObject({ type: z.literal('polygon'), points: boundedList(vector2).min(3) }),
  ])
  .meta({ id: 'shape2D' });
