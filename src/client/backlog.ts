import type { Frame } from '../replication/frame.js';
import type { View } from '../replication/protocol.js';

/** What is played together: at most one view, and one frame of each scope. */
export interface Round {
  tick: number;
  view: View | null;
  readonly frames: Map<string, Frame>;
}

/** What has come from the server and is not yet played, in the order of its ticks. */
export class Backlog {
  private readonly rounds: Round[] = [];
  /** For each scope of the newest view, the earliest tick that its next frame can be played at. */
  private earliest = new Map<string, number>();
  private viewTick = 0;

  /** The tick of the first round. */
  get nextTick(): number {
    return this.rounds.length > 0 ? this.rounds[0].tick : Infinity;
  }

  addView(view: View): void {
    const tick = Math.max(view.tick, this.viewTick);
    const before = this.earliest;
    this.viewTick = tick;
    this.earliest = new Map(view.scopes.map(([id]) => [id, before.get(id) ?? tick]));
    // Another worker's frames may have come ahead of their time.
    for (const round of this.rounds)
      if (round.tick >= tick) for (const id of round.frames.keys()) if (!this.earliest.has(id)) round.frames.delete(id);
    this.roundFor(tick, (round) => round.view !== null).view = view;
  }

  addFrame(frame: Frame): void {
    const { scope } = frame;
    const earliest = this.earliest.get(scope);
    if (earliest === undefined) throw new RangeError('a frame is of a scope that is not held');
    const tick = Math.max(earliest, frame.tick);
    this.earliest.set(scope, tick);
    this.roundFor(tick, (round) => round.frames.has(scope)).frames.set(scope, frame);
  }

  /** Has nothing wait beyond `latest`, whatever its owner's clock says. */
  limit(latest: number): void {
    const { rounds, earliest } = this;
    if (rounds.length === 0 || rounds[rounds.length - 1].tick <= latest) return;
    for (const round of rounds) round.tick = Math.min(round.tick, latest);
    for (const [id, tick] of earliest) earliest.set(id, Math.min(tick, latest));
  }

  take(): Round {
    return this.rounds.shift() as Round;
  }

  /** The last round of a tick, or a new one after it. */
  private roundFor(tick: number, isTaken: (round: Round) => boolean): Round {
    const { rounds } = this;
    const at = rounds.findLastIndex((round) => round.tick <= tick);
    if (at >= 0 && rounds[at].tick === tick && !isTaken(rounds[at])) return rounds[at];
    const round = { tick, view: null, frames: new Map() };
    rounds.splice(at + 1, 0, round);
    return round;
  }
}
