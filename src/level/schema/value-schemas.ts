import * as z from 'zod';
import { HIGHEST_LAYER } from '../../math/checks.js';
import { BODIES } from '../../scene/entity.js';
import { MAX_LIST_LENGTH } from '../limits.js';

export const id = z.string().min(1);
export const size = z.number().nonnegative();
export const layerNumber = z.int().min(0).max(HIGHEST_LAYER);
export const body = z.enum(BODIES);

/** Zod raises an issue for each wrong item, so a list that it reads whole has a bound, which it checks first. */
export const boundedList = <Item extends z.ZodType>(item: Item) => z.array(item).max(MAX_LIST_LENGTH);

export const layer = z
  .union([layerNumber, id], `Give a layer's name, or a whole number from 0 to ${HIGHEST_LAYER}.`)
  .meta({ id: 'layer', description: 'A name from "layers", or a number.' });

export const party = z
  .union([id, z.number()], 'Give a name in quotes, or a number.')
  .meta({ id: 'party', description: 'A name or a number. 1 and "1" are different parties.' });

export const vector = z.strictObject({ x: z.number(), y: z.number(), z: z.number() }).meta({ id: 'vector' });
export const vector2 = z.strictObject({ x: z.number(), y: z.number() }).meta({ id: 'vector2D' });

export const quaternion = z
  .strictObject({ ...vector.shape, w: z.number() })
  .refine((turn) => Math.hypot(turn.x, turn.y, turn.z, turn.w) > 0, 'A rotation cannot be all zeros: for none, w is 1.')
  .meta({ id: 'rotation', description: 'A quaternion, of any length but zero.' });

export const angle = z.number().meta({ id: 'rotation2D', description: 'Radians. Positive turns +x toward +y.' });
