// Steps a worker in time with the shared clock, and does its chores between the steps.
import type { IdSupply } from './ids.js';
import { Sweeper } from './ownership/sweeper.js';
import type { Parts } from './parts.js';
import type { SharedClock } from './shared-clock.js';

/** A worker that falls further behind than this skips ticks rather than run them all at once. */
const MAX_CATCH_UP = 4;
/** In ms: how often to look for free scopes, to trim the journal and to read the bus's clock. */
const CLAIM_MS = 100;
const TIDY_MS = 1000;
const SYNCHRONIZE_MS = 15_000;
/** How many of the latest ticks are timed. */
const TIMED_TICKS = 1024;

export class Ticker {
  /** Called before each step, for the game's own moves. */
  onTick: () => void = () => {};
  /** How many ticks have been run, and how many skipped. */
  ran = 0;
  skipped = 0;
  private readonly times = new Float64Array(TIMED_TICKS);
  private timer: ReturnType<typeof setTimeout> | undefined;
  private isStopped = false;

  constructor(
    private readonly parts: Parts,
    private readonly clock: SharedClock,
    private readonly ids: IdSupply,
  ) {}

  /** How long the latest ticks took in ms, shortest first. */
  get latestTimes(): Float64Array {
    return this.times.slice(0, this.ran).sort();
  }

  start(): void {
    const { ownership, journal, leases, layout } = this.parts;
    const sweeper = new Sweeper(this.parts);
    this.repeat(CLAIM_MS, async () => this.parts.context.waits.run(ownership.claimFreeScopes()));
    this.repeat(TIDY_MS, () => journal.tidy((key) => ownership.running(key) !== undefined));
    this.repeat(TIDY_MS, () => sweeper.sweep());
    this.repeat(TIDY_MS, () => leases.tidy((key) => journal.mentions(key)));
    this.repeat(TIDY_MS, () => layout.tidy());
    this.repeat(SYNCHRONIZE_MS, () => this.clock.synchronize());
    this.schedule();
  }

  stop(): void {
    this.isStopped = this.parts.ownership.isStopping = true;
    clearTimeout(this.timer);
    this.parts.ghosts.distrustAll();
  }

  /** A chore that fails, as in an outage, is simply done the next time. */
  private repeat(everyMs: number, chore: () => Promise<void>): void {
    const { waits } = this.parts.context;
    const loop = async () => {
      while (!(await waits.until(() => this.isStopped, everyMs)) && !waits.closed) await chore().catch(() => {});
    };
    waits.run(loop());
  }

  private schedule(): void {
    if (this.isStopped) return;
    const { context, ownership } = this.parts;
    const { tick, tickRate } = context.world;
    const ticksLeft = ownership.isOverdue ? 1 : tick + 1 - this.clock.tick;
    this.timer = setTimeout(() => this.wake(), Math.ceil((ticksLeft * 1000) / tickRate));
  }

  private wake(): void {
    const { context, ownership } = this.parts;
    const behind = Math.floor(this.clock.tick) - context.world.tick;
    if (ownership.isOverdue) context.guard(() => this.standStill());
    else if (behind > 0) {
      if (behind > MAX_CATCH_UP) context.guard(() => this.skip(behind - 1));
      if (!ownership.isOverdue) context.guard(() => this.runTick());
    }
    this.schedule();
  }

  /** Takes the place of a step, since letters and news go on coming and would otherwise pile up. */
  private standStill(): void {
    const { context, ghosts, mail, arrivals, excursions } = this.parts;
    ghosts.distrustAll();
    mail.update();
    arrivals.skim();
    excursions.forgetBefore(Math.floor(this.clock.tick) - context.world.historyTicks);
  }

  /** The latest tick is left to be run as usual, so that the neighbours get a frame that is not already old. */
  private skip(ticks: number): void {
    const { context, departures } = this.parts;
    this.skipped += ticks;
    context.guard(() => context.world.advance(ticks));
    departures.flush();
  }

  private runTick(): void {
    const { parts } = this;
    const { world, guard, waits } = parts.context;
    const startedAt = performance.now();
    this.onTick();
    guard(() => world.step());
    parts.claims.update();
    parts.keeper.update();
    parts.inTransit.keepGhosts(parts.ghosts.replica);
    parts.ghosts.update();
    parts.takeArrivals();
    parts.watchNeighbours();
    parts.mail.update();
    this.ids.topUp();
    waits.check();
    this.times[this.ran++ % TIMED_TICKS] = performance.now() - startedAt;
  }
}
