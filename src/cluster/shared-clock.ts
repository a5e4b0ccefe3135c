// Ticks are counted from one moment on the bus's clock, so the machines' own clocks need not agree.
import type { Bus } from './bus/bus.js';
import { retrieve, store } from './bus/stored.js';

/** Of this many readings, the one with the quickest answer is believed. */
const READINGS = 3;
/** A reading that took longer (ms) than this says too little to correct an earlier one. */
const SLOW_READING = 20;

export class SharedClock {
  /** The bus's time minus this process's. */
  private offset = NaN;
  /** When tick 0 was, on the bus's clock. */
  origin = NaN;

  constructor(
    private readonly bus: Bus,
    private readonly tickRate: number,
  ) {}

  /** The bus's time in milliseconds. */
  get now(): number {
    return performance.now() + this.offset;
  }

  /** The tick that every worker should have reached, with a fraction. */
  get tick(): number {
    return ((this.now - this.origin) * this.tickRate) / 1000;
  }

  async start(): Promise<void> {
    const { shared } = this.bus;
    const key = `origin at ${this.tickRate} Hz`;
    await this.synchronize();
    await shared.write(key, store(this.now), 0);
    this.origin = retrieve((await shared.read(key))?.value as Uint8Array, "the clock's origin");
  }

  /** Call now and then, as clocks drift apart. */
  async synchronize(): Promise<void> {
    let quickest = Number.isNaN(this.offset) ? Infinity : SLOW_READING;
    for (let i = 0; i < READINGS; i++) {
      const asked = performance.now();
      const time = await this.bus.now();
      const took = performance.now() - asked;
      if (took < quickest) this.offset = time - (asked + took / 2);
      quickest = Math.min(quickest, took);
    }
  }
}
