// Writes this worker's changes of the layout to the shared table, unless it has lost the right to make them.
import { Link } from '../../portals/link.js';
import { Portal } from '../../portals/portal.js';
import type { LayoutPart } from '../../scene/observer.js';
import { type AnyScope, Scope } from '../../scene/scope.js';
import type { Context } from '../context.js';
import { type Intent, keyOfPart, type PartRecord } from './layout-records.js';
import type { LayoutTable } from './layout-table.js';

export interface Change {
  readonly part: LayoutPart;
  /** The first tick to show it. */
  readonly since: number;
  /** On this process's clock. */
  readonly madeAt: number;
}

/** A change on its way to the table. */
interface Write {
  readonly key: string;
  readonly change: Change;
  readonly record: PartRecord;
  /** Whether the part was known to have no live record when this was made. */
  readonly isNew: boolean;
  expected: number;
  isOver: boolean;
  /** Whether the table's latest record is now this one. */
  isLatest: boolean;
}

/** A round's keys must fit in a lease. */
const MAX_ROUND = 256;

/** The world whose changes are written. */
interface Source {
  describe(key: string, change: Change): PartRecord;
  /** The revision of each key that the world showed before it was changed here. */
  readonly shown: Map<string, number>;
  written(part: LayoutPart): void;
  /** Whether the level has the part, so that its key is not purged. */
  isInLevel(key: string): boolean;
  /** Makes the world match the table under these keys. */
  catchUp(keys: Iterable<string>): void;
}

/** The scopes that a part's record names, or takes for granted. */
function scopesUnder(part: LayoutPart): AnyScope[] {
  if (part instanceof Link) return [...scopesUnder(part.portal), part.farAt.current.scope];
  return part instanceof Portal ? [part.nearAt.current.scope] : [];
}

/** Rejects only once all are over, so that a second try never runs beside what is left of the first. */
async function finishAll(work: Promise<void>[]): Promise<void> {
  for (const outcome of await Promise.allSettled(work)) if (outcome.status === 'rejected') throw outcome.reason;
}

export class LayoutWriter {
  /**
   * Resolves once whoever takes a scope from this worker will fence these writes, or it has found that one has.
   * Call what it gives when they are over.
   */
  declare: (intents: Intent[]) => Promise<() => void> = async () => () => {};
  private readonly unwritten = new Map<string, Change>();
  private readonly inFlight = new Map<string, Change>();
  /** Destroyed scopes whose records must not be replaced yet. */
  private readonly held = new Set<AnyScope>();
  private isWriting = false;

  constructor(
    private readonly context: Context,
    private readonly table: LayoutTable,
    private readonly source: Source,
  ) {}

  /** Whether the table has every change made here. */
  get isSettled(): boolean {
    return this.unwritten.size + this.inFlight.size === 0;
  }

  /** Whether it has those that show by a tick. */
  hasWritten(tick: number): boolean {
    return [...this.unwritten.values(), ...this.inFlight.values()].every(({ since }) => since > tick);
  }

  isPending(key: string): boolean {
    return this.unwritten.has(key) || this.inFlight.has(key);
  }

  add(part: LayoutPart): void {
    const since = this.context.world.scene.clock.firstVisibleTick;
    this.unwritten.set(keyOfPart(part), { part, since, madeAt: performance.now() });
    this.writeSoon();
  }

  /** Keeps a scope's destruction, and any new scope of its id, from the table until what it returns is called. */
  hold(scope: AnyScope): () => void {
    this.held.add(scope);
    return () => {
      this.held.delete(scope);
      this.writeSoon();
    };
  }

  /** The keys of the changes that the table does not have. */
  get pending(): string[] {
    return [...this.unwritten.keys(), ...this.inFlight.keys()];
  }

  /** Undoes those changes, but for the keys that are `kept`. */
  revert(kept: readonly string[]): void {
    const keys = this.pending.filter((key) => !kept.includes(key));
    for (const key of keys) for (const changes of [this.unwritten, this.inFlight]) changes.delete(key);
    this.source.catchUp(keys);
  }

  private writeSoon(): void {
    if (!this.isWriting) this.context.waits.run(Promise.resolve().then(() => this.writeAll()));
    this.isWriting = true;
  }

  /** Portals and links come after their scopes, or readers would put them in those that had the ids before. */
  private nextRound(): [string, Change][] {
    const held = new Set([...this.held].map(keyOfPart));
    const isUnwritten = (scope: AnyScope) => this.unwritten.has(keyOfPart(scope));
    const ready = [...this.unwritten].filter(
      ([key, { part }]) => !held.has(key) && !scopesUnder(part).some(isUnwritten),
    );
    return ready.slice(0, MAX_ROUND);
  }

  /** Writes in rounds, so that a key never has two writes on their way. */
  private async writeAll(): Promise<void> {
    const { unwritten, inFlight, context, source } = this;
    for (let round = this.nextRound(); round.length > 0; round = this.nextRound()) {
      const writes = round.map(([key, change]): Write => {
        const [record, expected] = [source.describe(key, change), source.shown.get(key) ?? 0];
        const known = this.table.get(key);
        const isNew = !known?.record && (known?.revision ?? 0) === expected;
        return { key, change, record, expected, isNew, isOver: false, isLatest: false };
      });
      for (const [key, change] of round) {
        unwritten.delete(key);
        inFlight.set(key, change);
      }
      let left = writes;
      while (left.length > 0) left = await context.waits.persist(() => this.attempt(left));
      inFlight.clear();
      source.catchUp(writes.flatMap(({ key, isLatest }) => (isLatest ? [] : key)));
      context.waits.check();
    }
    this.isWriting = false;
    context.waits.check();
  }

  /** @returns those that are to be tried again */
  private async attempt(writes: Write[]): Promise<Write[]> {
    const isOpen = ({ key, isOver }: Write) => !isOver && this.inFlight.has(key);
    await finishAll(writes.filter(isOpen).map((write) => this.reserve(write)));
    const withdraw = await this.declare(writes.filter(isOpen).map(({ key, expected }) => [key, expected]));
    // A write that got no answer may yet land, so it stays declared.
    await finishAll(writes.filter(isOpen).map((write) => this.send(write)));
    withdraw();
    return writes.filter(isOpen);
  }

  /** A write that expects no key could land late, once its fence was purged. So it goes over a bare fence of its own. */
  private async reserve(write: Write): Promise<void> {
    while (write.expected === 0 && !write.isOver && !this.source.isInLevel(write.key)) {
      await this.table.write(write.key, undefined, 0);
      this.reconsider(write);
    }
  }

  private async send(write: Write): Promise<void> {
    const { table, source } = this;
    const { key, change, record } = write;
    const revision = await table.write(key, record ?? change.since, write.expected);
    this.reconsider(write);
    write.isOver ||= revision !== null;
    if (revision === null || !this.inFlight.has(key)) return;
    write.isLatest = revision === write.expected;
    source.shown.set(key, revision);
    source.written(change.part);
  }

  /** Aims a write at its key's latest record, or gives it up. */
  private reconsider(write: Write): void {
    write.expected = this.table.get(write.key)?.revision ?? 0;
    write.isOver = !this.mayOverwrite(write);
  }

  /** Whether a change beats a record that this worker had not seen when it made it. */
  private mayOverwrite({ key, change: { part, madeAt }, isNew }: Write): boolean {
    const known = this.table.get(key);
    // Only a fence came between, or a purge.
    if (known ? known.changedAt <= (this.source.shown.get(key) ?? 0) : isNew) return true;
    // There may be entities in another worker's scope.
    if (part instanceof Scope) return !known?.record;
    return performance.now() < madeAt + this.context.settings.leaseMs;
  }
}
