import type { World } from '../index.js';
import type { ShapeStore } from '../replication/shapes.js';
import type { Describer } from '../replication/state.js';
import type { Bus } from './bus/bus.js';
import type { Settings } from './options.js';
import type { Waits } from './waits.js';

/** What all the parts of one worker share. */
export interface Context {
  readonly world: World;
  readonly bus: Bus;
  readonly settings: Settings;
  /** Names this run of this worker. No other ever has it. */
  readonly address: number;
  readonly waits: Waits;
  readonly shapes: ShapeStore;
  /** Describes entities for other workers. */
  readonly describer: Describer;
  readonly report: (error: unknown) => void;
  /** Runs something, and reports what it throws. */
  readonly guard: (work: () => void) => void;
}
