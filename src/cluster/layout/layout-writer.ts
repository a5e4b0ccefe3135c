// Writes this worker's changes of the layout to the shared table, unless it has lost the right to make them.
import { Link } from '../../portals/link.js';
import { Portal } from '../../portals/portal.js';
import type { LayoutPart } from '../../scene/observer.js';
import { type AnyScope, Scope } from '../../scene/scope.js';
import type { Context } from '../context.js';
import { keyOfPart, type PartRecord } from './layout-records.js';
import type { LayoutTable } from './layout-table.js';

export interface Change {
  readonly part: LayoutPart;
  /** The first tick to show it. */
  readonly since: number;
  /** On this process's clock. */
  readonly madeAt: number;
}

/** The world whose changes are written. */
interface Source {
  describe(key: string, change: Change): PartRecord;
  /** The revision of each key that the world showed before it was changed here. */
  readonly shown: Map<string, number>;
  written(part: LayoutPart): void;
  /** Makes the world match the table under these keys. */
  catchUp(keys: Iterable<string>): void;
}

/** The scopes that a part's record names, or takes for granted. */
function scopesUnder(part: LayoutPart): AnyScope[] {
  if (part instanceof Link) return [...scopesUnder(part.portal), part.farAt.current.scope];
  return part instanceof Portal ? [part.nearAt.current.scope] : [];
}

export class LayoutWriter {
  /** Resolves once the worker is sure that it still has its scopes, or has found that it has not. */
  confirmLeases: () => Promise<void> = async () => {};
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
    return [...this.unwritten].filter(([key, { part }]) => !held.has(key) && !scopesUnder(part).some(isUnwritten));
  }

  /** Writes in rounds, so that a key never has two writes on their way. */
  private async writeAll(): Promise<void> {
    const { unwritten, inFlight, context, source } = this;
    for (let round = this.nextRound(); round.length > 0; round = this.nextRound()) {
      const records = round.map(([key, change]) => source.describe(key, change));
      for (const [key, change] of round) {
        unwritten.delete(key);
        inFlight.set(key, change);
      }
      await this.confirmLeases();
      const areLatest = await Promise.all(round.map(([key, change], i) => this.write(key, change, records[i])));
      inFlight.clear();
      source.catchUp(round.flatMap(([key], i) => (areLatest[i] ? [] : key)));
      context.waits.check();
    }
    this.isWriting = false;
    context.waits.check();
  }

  /** @returns whether the table's latest record is now this one */
  private write(key: string, change: Change, record: PartRecord): Promise<boolean> {
    const { table, inFlight, source } = this;
    let tries = 0;
    return this.context.waits.persist(async () => {
      if (tries++ > 0) await this.confirmLeases();
      let expected = source.shown.get(key) ?? 0;
      while (inFlight.has(key)) {
        const revision = await table.write(key, record, expected);
        expected = table.get(key)?.revision ?? 0;
        if (revision !== null && inFlight.has(key)) {
          source.shown.set(key, revision);
          source.written(change.part);
          return revision === expected;
        }
        if (!this.mayOverwrite(key, change)) break;
      }
      return false;
    });
  }

  /** Whether a change beats a record that this worker had not seen when it made it. */
  private mayOverwrite(key: string, { part, madeAt }: Change): boolean {
    // There may be entities in another worker's scope.
    if (part instanceof Scope) return this.table.get(key)?.record === null;
    return performance.now() < madeAt + this.context.settings.leaseMs;
  }
}
