import { type Finding, LevelError, type Problem, refuse } from './findings.js';
import { keyOf } from './place.js';

/** More findings of one severity than this are one mistake repeated, and gathering them could exhaust memory. */
const MAX_FINDINGS = 200;

/** Gathers findings, so that an author sees all mistakes at once. */
export class Report {
  readonly errors: Finding[] = [];
  readonly warnings: Finding[] = [];
  private readonly seen = new Set<string>();

  error(problem: Problem): void {
    if (!this.isNew(problem)) return;
    if (this.errors.length === MAX_FINDINGS) {
      const place = { file: problem.place.file, path: '' };
      refuse('over-limit', place, `Stopped after ${MAX_FINDINGS} errors.`, 'Mend these to see the rest.');
    }
    this.errors.push({ severity: 'error', ...problem });
  }

  warn(problem: Problem): void {
    if (this.warnings.length < MAX_FINDINGS && this.isNew(problem)) {
      this.warnings.push({ severity: 'warning', ...problem });
    }
  }

  /** Reads one part of a level. If that part is refused, notes why and lets the rest be read. */
  attempt<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (thrown) {
      return this.absorb(thrown);
    }
  }

  /** Notes a refusal. A passed limit ends the whole load, so that is thrown on, like any error that is not ours. */
  absorb(thrown: unknown): undefined {
    if (!(thrown instanceof LevelError) || thrown.findings.some(({ code }) => code === 'over-limit')) throw thrown;
    for (const finding of thrown.findings) this.error(finding);
    return undefined;
  }

  /** A broken mesh or file is met once for each of its users. */
  private isNew({ place, message }: Problem): boolean {
    const key = `${keyOf(place)}\n${message}`;
    if (this.seen.has(key)) return false;
    this.seen.add(key);
    return true;
  }
}
