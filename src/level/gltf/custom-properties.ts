import * as z from 'zod';
import type { Problem } from '../findings.js';
import { type Place, within } from '../place.js';
import { quote } from '../printable.js';
import type { Report } from '../report.js';
import { entitySettings } from '../schema/level-schema.js';
import { sharedTriggerSettings, type TriggerDefinition, triggerSchema } from '../schema/trigger-schema.js';
import { isRecord, salvage } from '../schema/validate.js';
import { id } from '../schema/value-schemas.js';
import { nearestName } from '../suggest.js';
import type { GltfNode } from './gltf-schemas.js';

const { body, tag, layer, party, active } = entitySettings;

const propertiesSchema = z.object({
  body,
  tag,
  layer,
  party,
  active,
  collider: z.enum(['mesh', 'hull', 'box', 'sphere', 'none']).optional(),
  scope: id.optional(),
  template: z.boolean().optional(),
  portal: id.optional(),
  portalExit: id.optional(),
  open: z.boolean().optional(),
});

const kindSchema = z.object({ trigger: z.enum(triggerSchema.options.map(({ shape }) => shape.kind.value)) });

/** What a node's custom properties say. */
export type CustomProperties = z.infer<typeof propertiesSchema> & { trigger?: TriggerDefinition };

/** Reads a node's `extras`. Keys that mean nothing here belong to the game, and reach it as the entity's `data`. */
export function readCustomProperties({ extras, mesh }: GltfNode, node: Place, report: Report): CustomProperties {
  if (!isRecord(extras)) return {};
  const place = within(node, 'extras');
  const passOver = { error: (problem: Problem) => report.warn(asForeign(problem)) };
  const properties = salvage(propertiesSchema, convert(extras, propertiesSchema.shape), place, passOver) ?? {};
  const marker = convert(extras, kindSchema.shape);
  const kind = 'trigger' in marker ? salvage(kindSchema, marker, place, passOver)?.trigger : undefined;
  const settings = triggerSchema.options.find(({ shape }) => shape.kind.value === kind)?.shape;
  const known = ['trigger', ...Object.keys({ ...propertiesSchema.shape, ...(settings ?? sharedTriggerSettings) })];
  warnOfTypos(Object.keys(extras), known, place, report);
  if (kind === undefined) {
    if (properties.portal !== undefined && mesh !== undefined) {
      const message = "A portal takes its size from an empty's scale, but this node is a mesh.";
      const fix = 'Put "portal" on an empty of the opening\'s size.';
      passOver.error({ code: 'invalid-value', place: within(place, 'portal'), message, fix });
      return { ...properties, portal: undefined };
    }
    if (properties.open && properties.portal !== undefined && properties.portalExit === undefined) {
      const message = 'The custom property "open" has no effect on a portal\'s near face.';
      report.warn({
        code: 'unknown-key',
        place: within(place, 'open'),
        message,
        fix: 'Move it to the "portalExit" empty.',
      });
    }
    return properties;
  }

  const trigger = settings && salvage(triggerSchema, { ...convert(extras, settings), kind }, place, report);
  // On a trigger, `portal` says which portal it opens.
  return { ...properties, trigger, portal: undefined };
}

/** Other tools use these words too, so a value that means nothing here is left to the game. */
function asForeign({ code, place, message, fix }: Problem): Problem {
  return { code, place, fix, message: `${message} The custom property has no effect.` };
}

/** Picks out the known keys. Blender's values are often text, or 0 and 1, so each gets the first reading that fits. */
function convert(extras: Record<string, unknown>, fields: z.ZodRawShape): Record<string, unknown> {
  const converted: Record<string, unknown> = {};
  for (const [key, field] of Object.entries(fields)) {
    if (!Object.hasOwn(extras, key) || isBlank(extras[key])) continue;
    // The parties 1 and "1" differ, so a party stays as it was typed.
    const readings = readingsOf(extras[key]).filter(
      (reading) => key !== 'party' || typeof reading === typeof extras[key],
    );
    converted[key] = readings.find((reading) => z.safeParse(field, reading).success) ?? extras[key];
  }
  return converted;
}

const isBlank = (value: unknown): boolean => typeof value === 'string' && value.trim() === '';

const TRUTHS = new Map(
  Object.entries({ 1: true, true: true, yes: true, on: true, 0: false, false: false, no: false, off: false }),
);

function readingsOf(value: unknown): unknown[] {
  if (typeof value === 'object') return [value];
  const text = String(value).trim();
  const parsed = fromJson(text);
  const items = text
    .replace(/,$/, '')
    .split(',')
    .map((item) => item.trim());
  return [parsed, TRUTHS.get(text.toLowerCase()), text, items.map(fromJson), items].filter(
    (item) => item !== undefined,
  );
}

/** Reads numbers, lists and objects that were typed as text. */
function fromJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // JSON has no `.5`.
    return /^-?\.\d+$/.test(text) ? Number(text) : text;
  }
}

/** Short keys are one letter from too many ordinary words, so for them only the case may differ. */
const SHORTEST_GUESSED_KEY = 6;
const SHORTEST_LONG_KEY = 7;

function warnOfTypos(keys: string[], known: string[], place: Place, report: Report): void {
  for (const key of keys) {
    if (known.includes(key)) continue;
    const maxEdits = key.length < SHORTEST_GUESSED_KEY ? 0 : key.length < SHORTEST_LONG_KEY ? 1 : 2;
    // A slip seldom changes the first letter, and `player` is not a misspelt `layer`.
    const alike = known.filter((name) => name[0] === key.charAt(0).toLowerCase());
    const nearest = nearestName(key, alike, maxEdits);
    if (nearest === undefined) continue;
    const message = `The custom property ${quote(key)} has no effect.`;
    report.warn({ code: 'unknown-key', place: within(place, key), message, fix: `Did you mean ${quote(nearest)}?` });
  }
}
