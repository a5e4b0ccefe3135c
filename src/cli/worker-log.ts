import { inspect } from 'node:util';
import type { Worker, WorkerStats } from '../cluster/index.js';
import { quote } from '../level/printable.js';
import { type Output, writeLines } from './terminal.js';

function describeStats(stats: WorkerStats): string {
  const { median, p99, max } = stats.tickMs;
  return [
    `tick ${stats.tick}`,
    `tick time ${median.toFixed(2)} ms (p99 ${p99.toFixed(2)}, max ${max.toFixed(2)})`,
    `skipped ${stats.skippedTicks}`,
    `scopes ${stats.scopes.length}`,
    `ghosts ${stats.ghosts}`,
    `handovers ${stats.handoversIn} in, ${stats.handoversOut} out`,
    `truncations ${stats.truncations}`,
    `unanswered ${stats.unanswered}`,
    `checkpoints ${stats.checkpoints}`,
  ].join('; ');
}

/** What a worker prints as it runs: a line for each event, as text or as JSON. */
export class WorkerLog {
  constructor(
    private readonly worker: Worker,
    private readonly output: Output,
    private readonly asJson: boolean,
  ) {
    worker.on('acquired', ({ scope: { id }, resumed }) =>
      this.write('acquired', { scope: id, resumed }, `${quote(id)} from ${resumed ? 'its checkpoint' : 'the level'}`),
    );
    worker.on('lost', ({ scope: { id } }) => this.write('lost', { scope: id }, quote(id)));
  }

  started(): void {
    const { scopes } = this.worker.stats;
    this.write('started', { scopes }, `owns ${scopes.map(quote).join(', ') || 'no scope'}`);
  }

  counters(event: 'stats' | 'stopped'): void {
    const { stats } = this.worker;
    this.write(event, stats, describeStats(stats));
  }

  private write(event: string, fields: object, text: string): void {
    const { id } = this.worker;
    const line = this.asJson ? JSON.stringify({ event, worker: id, ...fields }) : `${id} ${event}: ${text}`;
    writeLines(this.output, [line]);
  }
}

/** An error with its stack, for one that may come from the game's own code. */
export const traceOf = (error: unknown): string[] => ((error as Error)?.stack ?? inspect(error)).split('\n');
