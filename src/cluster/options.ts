import { requireLevel } from '../level/create-world.js';
import type { CreateWorldOptions, Level } from '../level/index.js';
import { invalid, requireObject, requireSize, requireString } from '../math/checks.js';
import type { Bus } from './bus/bus.js';
import { memoryBus } from './bus/memory-bus.js';
import type { Worker } from './worker.js';

/** How to start a worker. All the workers of a game need the same `level` and `tickRate`. */
export interface WorkerOptions extends Omit<CreateWorldOptions, 'onProgress'> {
  /** Its name in messages. Give a restarted worker the same one. */
  readonly id: string;
  readonly level: Level;
  /** The scopes that it may own. Of the workers that list one, the first to start owns it and the others stand by. */
  readonly scopes: readonly string[];
  /** Default: a `memoryBus` of its own. */
  readonly bus?: Bus;
  /** How far the band reaches from an opening, in the scopes' units. Default 2. */
  readonly bandDepth?: number;
  /** How long an owner may be silent before a standby takes its scopes. Default 3000. */
  readonly leaseMs?: number;
  /** How often each scope is checkpointed. Default 1000. */
  readonly checkpointMs?: number;
  /** How long an exact query waits for an owner. Default 500. */
  readonly exactTimeoutMs?: number;
  /** Called before the worker owns anything, so that the handlers which it adds miss no event. */
  readonly game?: (worker: Worker) => unknown;
  /** Gets what handlers throw and what goes wrong in the background. Default: `console.error`. */
  readonly onError?: (error: unknown) => void;
}

type Defaulted = 'bus' | 'bandDepth' | 'leaseMs' | 'checkpointMs' | 'exactTimeoutMs' | 'onError';

export type Settings = WorkerOptions & Required<Pick<WorkerOptions, Defaulted>>;

/** Timers cannot wait for longer than about this. */
const MAX_MS = 2 ** 30;

function requireTime(ms: number, name: string): number {
  if (typeof ms === 'number' && ms >= 1 && ms <= MAX_MS) return ms;
  throw invalid(name, `a number of milliseconds from 1 to ${MAX_MS}`, ms);
}

export function requireScopes({ scopes, level }: Pick<WorkerOptions, 'scopes' | 'level'>): void {
  if (!Array.isArray(scopes)) throw invalid('scopes', 'an array of scope ids', scopes);
  for (const id of scopes) {
    const scope = level.scopes.find((candidate) => candidate.id === id);
    if (scope?.template) throw new RangeError(`scopes: "${id}" is a template, and each copy lives where it was made`);
    if (scope !== undefined) continue;
    const known = level.scopes.filter(({ template }) => !template).map((other) => `"${other.id}"`);
    throw new RangeError(`scopes: the level has no scope "${id}", only ${known.join(', ')}`);
  }
}

export function readSettings(options: WorkerOptions): Settings {
  const {
    id,
    bus = memoryBus(),
    bandDepth = 2,
    leaseMs = 3000,
    checkpointMs = 1000,
  } = requireObject(options, 'options');
  const { exactTimeoutMs = 500, onError = (error) => console.error(`worker "${id}":`, error) } = options;
  requireString(id, 'id');
  requireLevel(options.level);
  requireScopes(options);
  if (bus?.messages === undefined) throw invalid('bus', 'what memoryBus() or await natsBus() gives', bus);
  return {
    ...options,
    scopes: [...options.scopes],
    bus,
    bandDepth: requireSize(bandDepth, 'bandDepth'),
    leaseMs: requireTime(leaseMs, 'leaseMs'),
    checkpointMs: requireTime(checkpointMs, 'checkpointMs'),
    exactTimeoutMs: requireTime(exactTimeoutMs, 'exactTimeoutMs'),
    onError,
  };
}
