import * as z from 'zod';
import { boundedList, id, layer, party, size } from './value-schemas.js';

const target = z
  .union(
    [id, z.strictObject({ name: id, scope: id })],
    'Give an entity\'s name, or an object with its "name" and "scope".',
  )
  .meta({ id: 'target', description: "An entity's name in the volume's own scope, or a name and a scope." });

const triggeringLayers = z
  .union(
    [
      z
        .int()
        .min(-(2 ** 31))
        .max(2 ** 32 - 1),
      boundedList(layer),
    ],
    'Give a list of layers, or a bit mask.',
  )
  .meta({ id: 'triggeringLayers', description: 'The layers of the visitors to admit: a list, or a bit mask.' });

const eventName = id.optional();

/** The settings that every kind takes. */
export const sharedTriggerSettings = {
  triggeringLayers: triggeringLayers.optional(),
  requiredTag: z.string().optional(),
  rescanOnEnable: z.boolean().optional(),
  once: z.boolean().optional(),
  cooldown: size.optional(),
  delay: size.optional(),
};

function kind<Kind extends string, Settings extends z.ZodRawShape>(name: Kind, purpose: string, settings: Settings) {
  return z.strictObject({ kind: z.literal(name), ...settings, ...sharedTriggerSettings }).describe(purpose);
}

export const triggerSchema = z
  .discriminatedUnion('kind', [
    kind('event', 'Sends named events as visitors come and go.', {
      enter: eventName,
      exit: eventName,
      firstIn: eventName,
      lastOut: eventName,
    }),
    kind('toggle', 'Switches entities on or off.', {
      targets: boundedList(target).min(1),
      action: z.enum(['on', 'off', 'flip']).optional(),
      revert: z.boolean().optional(),
    }),
    kind('door', "Opens a portal for its visitors' parties.", { portal: id }),
    kind('pressurePlate', 'Acts while enough visitors stand in it.', {
      count: z.int().min(1).optional(),
      portal: id.optional(),
      party: party.optional(),
      targets: boundedList(target).optional(),
      action: z.enum(['on', 'off']).optional(),
      pressed: eventName,
      released: eventName,
    }),
    kind('teleport', 'Sends visitors to an entity.', { target }),
    kind('despawn', 'Removes visitors.', { action: z.enum(['destroy', 'deactivate']).optional() }),
    kind('pulse', 'Repeats an event for each visitor.', { event: id, interval: z.number().positive() }),
    kind('checkpoint', "Becomes its visitors' last checkpoint.", { event: eventName }),
    kind('custom', 'A kind that the game adds with registerTriggerKind.', {
      name: id,
      options: z.record(z.string(), z.unknown()).optional(),
    }),
  ])
  .meta({ id: 'trigger', description: "Makes a volume of the entity's trigger colliders." });

/** A trigger volume as a level file writes it. */
export type TriggerDefinition = z.infer<typeof triggerSchema>;
