import type { LevelTrigger } from './level.js';
import { HIGHEST_LAYER } from './limits.js';
import type { Place } from './place.js';
import { quote } from './printable.js';
import type { Report } from './report.js';
import type { TriggerDefinition } from './schema/trigger-schema.js';
import { suggest } from './suggest.js';

/** Turns layer names into numbers. */
export class Layers {
  readonly numbers = new Map<string, number>();
  private readonly report: Report;
  /** Until a level file declares the names, there is only a glTF file, which has nowhere to declare them. */
  private declared = false;

  constructor(report: Report) {
    this.report = report;
  }

  declare(numbers: Record<string, number>): void {
    this.declared = true;
    for (const [name, number] of Object.entries(numbers)) this.numbers.set(name, number);
  }

  resolve(layer: string | number | undefined, place: Place, severity: 'error' | 'warn' = 'error'): number | undefined {
    if (typeof layer !== 'string') return layer;
    // Lists from custom properties hold their numbers as text.
    if (!this.numbers.has(layer) && /^\d+$/.test(layer) && Number(layer) <= HIGHEST_LAYER) return Number(layer);
    // A number that is no layer, such as 40, is a mistake and not a name.
    const isNewName = !this.declared && Number.isNaN(Number(layer)) && !this.numbers.has(layer);
    if (isNewName && this.numbers.size < HIGHEST_LAYER) {
      // From the top down, to stay clear of the low numbers that the file may also use.
      this.numbers.set(layer, HIGHEST_LAYER - this.numbers.size);
    }
    if (!this.numbers.has(layer)) {
      const fix = suggest(
        layer,
        this.numbers.keys(),
        `Give a number from 0 to ${HIGHEST_LAYER}, or add it to "layers" in the level file`,
      );
      this.report[severity]({ code: 'missing-layer', place, message: `There is no layer ${quote(layer)}.`, fix });
    }
    return this.numbers.get(layer);
  }

  /** Turns a trigger's list of layers into a bit mask. */
  resolveTrigger(trigger: TriggerDefinition, place: Place): LevelTrigger {
    const layers = trigger.triggeringLayers;
    const triggeringLayers = Array.isArray(layers)
      ? layers.reduce<number>((mask, layer) => mask | (1 << (this.resolve(layer, place) ?? 0)), 0)
      : layers;
    return { ...trigger, triggeringLayers };
  }
}
