// Word of a step takes a moment to arrive: of its handovers, its excursions and its changes to the layout. Until it has,
// this worker's picture of that tick may lack something, and only the other workers can tell whether it does.
import { Timeline } from '../../history/timeline.js';
import type { SceneObserver } from '../../scene/observer.js';
import type { AnyScope } from '../../scene/scope.js';
import type { Line } from '../bus/post.js';
import type { Parts } from '../parts.js';

/** All that a worker has done up to a tick is in the layout's table and the journal up to these places. */
type Account = [tick: number, revision: number, position: number];

export class News implements SceneObserver {
  /** Nothing more is to come of this tick or those before. */
  heardUpTo = 0;
  /** How many pieces of news there have been. */
  count = 0;
  /** Per tick, the number of the latest piece that bears on it. */
  private readonly ofLayout = new Timeline(0);
  private readonly ofScopes = new WeakMap<AnyScope, Timeline<number>>();
  private readonly line: Line<number, Account | null>;
  private round: Promise<void> | null = null;
  /** The workers that did not answer last time. They are still asked, but hold nothing up. */
  private readonly silent = new Set<number>();

  constructor(private readonly parts: Parts) {
    this.line = parts.post.line('news', (tick, reply) => parts.context.waits.run(this.account(tick).then(reply)));
  }

  layoutChanged(): void {
    const { firstVisibleTick, oldestTick } = this.parts.context.world.scene.clock;
    this.ofLayout.set(++this.count, firstVisibleTick, oldestTick);
  }

  /** Notes word of a body that was in a scope in the step to a tick. */
  noteVisit(scopeId: string, tick: number): void {
    const { world } = this.parts.context;
    const scope = world.scope<2 | 3>(scopeId);
    if (scope === undefined) return;
    const latest = this.ofScopes.get(scope) ?? new Timeline(0);
    // No query under way is of a later tick, and a worker that takes no steps would keep an entry for each.
    latest.set(++this.count, Math.min(tick, world.tick + 1), world.oldestTick);
    this.ofScopes.set(scope, latest);
  }

  /** Whether anything since `count` was read bears on a scope at a tick. */
  bearsOn(scope: AnyScope, tick: number, count: number): boolean {
    return Math.max(this.ofLayout.at(tick), this.ofScopes.get(scope)?.at(tick) ?? 0) > count;
  }

  /** A test of whether the bus has this worker's handovers so far, and its changes to the layout that show by a tick. */
  watchSharing(tick: number): () => boolean {
    const { layout, journal } = this.parts;
    const { serial } = journal;
    return () => layout.writer.hasWritten(tick) && journal.settled >= serial;
  }

  /** Hears from the other workers, at least up to a tick. Queries that wait together share a round. */
  async gather(tick: number): Promise<void> {
    do {
      this.round ??= this.askAround(tick).finally(() => {
        this.round = null;
      });
      await this.round;
    } while (this.heardUpTo < tick);
  }

  private async askAround(tick: number): Promise<void> {
    const { context, leases } = this.parts;
    const { silent } = this;
    const ownTick = context.world.tick;
    const others = new Set([...leases.keys()].flatMap((key) => leases.held(key)?.holder ?? []));
    others.delete(context.address);
    for (const worker of silent) if (!others.has(worker)) silent.delete(worker);
    const awaited: Promise<number>[] = [];
    for (const worker of others) {
      const heard = this.hearOut(worker, tick);
      if (silent.has(worker)) context.waits.run(heard);
      else awaited.push(heard);
    }
    this.heardUpTo = Math.max(this.heardUpTo, Math.min(ownTick, ...(await Promise.all(awaited))));
  }

  /** @returns the tick up to which nothing more is to be had from that worker */
  private async hearOut(worker: number, tick: number): Promise<number> {
    const { context, layout, arrivals } = this.parts;
    const { exactTimeoutMs } = context.settings;
    const account = await this.line.ask(worker, tick, exactTimeoutMs);
    if (account) {
      const [reached, revision, position] = account;
      const hasCome = () => layout.table.revision >= revision && arrivals.position >= position;
      if (await context.waits.until(hasCome, exactTimeoutMs)) {
        this.silent.delete(worker);
        return reached;
      }
    }
    this.silent.add(worker);
    return Infinity;
  }

  /** Word of excursions needs no place in it, as that was sent before this reply. */
  private async account(wanted: number): Promise<Account | null> {
    const { context, layout, journal } = this.parts;
    const { world, waits, settings } = context;
    if (!(await waits.until(() => world.tick >= wanted, settings.exactTimeoutMs))) return null;
    const { tick } = world;
    return (await waits.until(this.watchSharing(tick + 1), settings.exactTimeoutMs))
      ? [tick, layout.table.written, journal.latestKept]
      : null;
  }
}
