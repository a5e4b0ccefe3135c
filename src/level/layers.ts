import { HIGHEST_LAYER } from '../math/checks.js';
import type { LevelTrigger } from './level.js';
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
  /** The numbers that such a file's names can have. Layer 0 is everyone's default. */
  private readonly spare = new Set(Array.from({ length: HIGHEST_LAYER }, (_, index) => index + 1));

  constructor(report: Report) {
    this.report = report;
  }

  declare(numbers: Record<string, number>): void {
    this.declared = true;
    for (const [name, number] of Object.entries(numbers)) this.numbers.set(name, number);
  }

  /** Keeps the layers that a glTF node gives by number from being given to a name. */
  reserve(layer: string | number | undefined, trigger: TriggerDefinition | undefined): void {
    const listed = trigger?.triggeringLayers;
    for (const each of [layer, ...(Array.isArray(listed) ? listed : [])]) this.spare.delete(Number(each));
  }

  resolve(layer: string | number | undefined, place: Place, severity: 'error' | 'warn' = 'error'): number | undefined {
    if (typeof layer !== 'string') return layer;
    // Lists from custom properties hold their numbers as text.
    if (!this.numbers.has(layer) && /^\d+$/.test(layer) && Number(layer) <= HIGHEST_LAYER) return Number(layer);
    // A number that is no layer, such as 40, is a mistake and not a name.
    const isNewName = !this.declared && Number.isNaN(Number(layer)) && !this.numbers.has(layer);
    if (isNewName && this.spare.size > 0) {
      // From the top down, to stay clear of the low numbers that the game may use.
      const number = Math.max(...this.spare);
      this.spare.delete(number);
      this.numbers.set(layer, number);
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
