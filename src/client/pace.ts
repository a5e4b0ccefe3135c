/** Render time runs this much faster for each second that it is behind, and slower if it is ahead. */
const CATCH_UP = 2;
/** It never runs faster or slower than real time by more than this share. */
const MAX_SKEW = 0.2;
/** If it is more seconds behind than this, it jumps. */
const MAX_BEHIND = 0.25;

/** Steers render time smoothly toward a fixed delay behind the newest tick. */
export class Pace {
  /** The latest tick that the server has sent in full. */
  newestTick = 0;

  constructor(
    private readonly tickRate: number,
    readonly delayTicks: number,
  ) {}

  /** Where render time should be, some seconds after it was at `renderTick`. */
  next(renderTick: number, seconds: number): number {
    const { tickRate, newestTick } = this;
    const target = newestTick - this.delayTicks;
    const steady = renderTick + seconds * tickRate;
    const behind = (target - steady) / tickRate;
    // After a long pause, running on would use up the delay.
    if (behind > MAX_BEHIND || (seconds > MAX_BEHIND && target > renderTick)) return target;
    const skew = Math.max(-MAX_SKEW, Math.min(MAX_SKEW, behind * CATCH_UP));
    return Math.min(newestTick, steady + skew * seconds * tickRate);
  }
}
