/** A point in time that the world can be looked at. */
export class Moment {
  /** `tick` plus `fraction`. */
  time = NaN;
  tick = 0;
  fraction = NaN;

  setTick(tick: number): this {
    this.time = tick;
    this.tick = tick;
    this.fraction = 0;
    return this;
  }
}

/**
 * Counts steps. A change made after step T belongs to tick T + 1, so the present is that tick in the making. A step delivers
 * its events before the clock advances, so that what its handlers change belongs to it too.
 */
export class Clock {
  tick = 0;
  oldestTick = 0;
  /** The tick of the latest step to have begun. It is ahead of `tick` while that step's handlers run. */
  eventTick = 0;
  /** While a change to a portal or link is copied from another process: how many ticks ago it was made there. */
  backdatedBy = 0;
  /** The world with every change made so far. */
  readonly present = new Moment().setTick(1);
  /** The world as the latest step left it. */
  readonly stepStart = new Moment().setTick(0);
  private readonly chores: { tick: number; run: () => void }[] = [];

  constructor(readonly historyTicks: number) {}

  /** The first tick to show a change made now. What is set up before the first step is there from tick 0. */
  get firstVisibleTick(): number {
    return this.tick === 0 ? 0 : this.tick + 1 - this.backdatedBy;
  }

  /** Runs a clean-up once no kept tick shows the world as it was before now. */
  onceForgotten(run: () => void): void {
    if (this.tick === 0) run();
    else this.chores.push({ tick: this.tick + 1, run });
  }

  /** Catches up with `eventTick`. */
  advance(): void {
    const { chores } = this;
    this.tick = this.eventTick;
    this.oldestTick = Math.max(0, this.tick - this.historyTicks);
    this.present.setTick(this.tick + 1);
    this.stepStart.setTick(this.tick);
    let done = 0;
    while (done < chores.length && chores[done].tick <= this.oldestTick) chores[done++].run();
    if (done > 0) chores.splice(0, done);
  }
}
