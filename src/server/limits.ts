import { invalid } from '../math/checks.js';

/** What one client may cost. A client that goes past a limit is dropped, and told why. */
export interface Limits {
  /** The size of a message from a client, its credentials too. Default 16,384. */
  readonly maxMessageBytes: number;
  /** How deep its arrays and objects may nest. Default 32. */
  readonly maxMessageDepth: number;
  /** Default 300. Three seconds' worth may come at once. */
  readonly maxMessagesPerSecond: number;
  /** Default 262,144. Three seconds' worth may come at once. */
  readonly maxBytesPerSecond: number;
  /** How much may be on its way to a client, snapshots apart. Default 4 MiB. */
  readonly maxQueuedBytes: number;
  /** How many connections may be waiting to be admitted. Default 256. */
  readonly maxPending: number;
  /** Seconds from connecting to being admitted. Default 10. */
  readonly admitTimeout: number;
  /** Seconds that a client may take to acknowledge what it is sent. Default 30. */
  readonly timeout: number;
}

const DEFAULTS: Limits = {
  maxMessageBytes: 16384,
  maxMessageDepth: 32,
  maxMessagesPerSecond: 300,
  maxBytesPerSecond: 262144,
  maxQueuedBytes: 4 * 2 ** 20,
  maxPending: 256,
  admitTimeout: 10,
  timeout: 30,
};

/** A stalled network delivers in a burst. */
const BURST_SECONDS = 3;

export function readLimits(options: Partial<Limits>): Limits {
  const limits = { ...DEFAULTS };
  for (const name of Object.keys(DEFAULTS) as (keyof Limits)[]) {
    const value = options[name] ?? DEFAULTS[name];
    if (!Number.isFinite(value) || value <= 0) throw invalid(name, 'a finite number above 0', value);
    limits[name] = value;
  }
  return limits;
}

/** A token bucket. */
export class Allowance {
  private spent = 0;
  private time = performance.now();

  constructor(
    private readonly perSecond: number,
    private readonly largest = 0,
  ) {}

  /** @returns whether there was enough */
  spend(amount: number): boolean {
    const now = performance.now();
    this.spent = Math.max(0, this.spent - ((now - this.time) / 1000) * this.perSecond) + amount;
    this.time = now;
    return this.spent <= Math.max(this.largest, this.perSecond * BURST_SECONDS);
  }
}

export function nestsDeeperThan(depth: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth < 1 || Object.values(value).some((inner) => nestsDeeperThan(depth - 1, inner));
}
