// Takes scopes when they are free, keeps them, and gives them up.
import type { Custody } from '../../scene/custody.js';
import type { AnyScope } from '../../scene/scope.js';
import type { Context } from '../context.js';
import type { Journal } from '../handover/journal.js';
import type { Intent } from '../layout/layout-records.js';
import type { LayoutSync } from '../layout/layout-sync.js';
import { Abandoned } from '../waits.js';
import type { Leases } from './leases.js';
import { Tenure } from './tenure.js';

/** What is done to a scope's contents as it changes hands. */
export interface Keeper {
  /** Fills an empty scope from the level, its checkpoint and the journal. */
  resume(tenure: Tenure): Promise<void>;
  /** Tells the game of a scope that was made here, once the step in which it is being filled has ended. */
  announce(scope: AnyScope): Promise<void>;
  /** Hands those in a beaten scope over to the worker that made it first. */
  merge(tenure: Tenure): Promise<void>;
  /** Resolves once those who have changed scope so far have been handed in to the journal. */
  departed(): Promise<void>;
  /** Empties scopes that are no longer this worker's. If it `isFenced`, its unwritten changes to the layout go too. */
  clear(scopes: AnyScope[], isFenced: boolean): void;
  /** Removes what is stored of a scope that has been destroyed. */
  discard(key: string): Promise<void>;
}

/** If the bus takes this share of a lease to answer, its holder may have been cut off too, and is given more time. */
const SLOW_SHARE = 0.2;

export class Ownership {
  /** Set once the parts that need this one have been made. */
  keeper!: Keeper;
  /** Set as the worker stops. It then takes no scope, and acts on none. */
  isStopping = false;
  /** How many destroyed or beaten scopes it has yet to remove from the store. */
  retiring = 0;
  readonly tenures = new Map<AnyScope, Tenure>();
  private readonly byKey = new Map<string, Tenure>();
  /** By id: the scopes that the game has destroyed in this step. */
  private readonly ending = new Map<string, Tenure>();
  private readonly claiming = new Set<AnyScope>();
  /** Scopes that could not be resumed here. */
  private readonly refused = new WeakSet<AnyScope>();
  /** When each scope that another worker made was first seen without a lease. Its maker is about to take one. */
  private readonly firstSeen = new WeakMap<AnyScope, number>();

  constructor(
    private readonly context: Context,
    private readonly leases: Leases,
    private readonly journal: Journal,
    private readonly layout: LayoutSync,
  ) {}

  /** Whether it must not act, as a standby may have taken any of its scopes by now, or is about to. */
  get isOverdue(): boolean {
    if (this.isStopping) return true;
    for (const tenure of this.tenures.values()) if (tenure.isRunning && tenure.isOverdue) return true;
    return false;
  }

  /** Whether it is in the middle of taking no scope. */
  get isSettled(): boolean {
    return this.claiming.size === 0 && [...this.tenures.values()].every(({ isRunning }) => isRunning);
  }

  keyOf(scope: AnyScope): string {
    return this.layout.keyOf(scope);
  }

  tenureOf(scope: AnyScope): Tenure | undefined {
    return this.tenures.get(scope);
  }

  /** The tenure of the scope that a new one has replaced in this step, and that a crash would bring back. */
  predecessorOf(scope: AnyScope): Tenure | undefined {
    const tenure = this.ending.get(scope.id);
    return tenure?.scope === scope ? undefined : tenure;
  }

  /** Whether it has a tenure of the scope with that key, running or not. */
  holds(key: string): boolean {
    return this.byKey.has(key);
  }

  /** The tenure of a scope that is run here. */
  running(key: string): Tenure | undefined {
    const tenure = this.byKey.get(key);
    return tenure?.isRunning && !tenure.scope.destroyed ? tenure : undefined;
  }

  /** The address of a scope's owner, if it has one that is alive. */
  ownerOf(scope: AnyScope): number | undefined {
    return this.leases.held(this.keyOf(scope))?.holder;
  }

  /** Takes the scopes that this worker may own and that nobody holds. */
  async claimFreeScopes(): Promise<void> {
    const free = this.context.world.scopes.filter((scope) => this.isFree(scope));
    await Promise.all(free.map((scope) => this.claim(scope)));
  }

  /** Whether a scope that this worker lists is still held by an earlier run of it. */
  awaitsEarlierRun(): boolean {
    const { settings, address } = this.context;
    const leases = settings.scopes.map((id) => this.leases.held(id));
    return leases.some((lease) => lease?.worker === settings.id && lease.holder !== address);
  }

  /** Owns a scope that has just been made here. Its key is new, so it need not wait for the lease. */
  adopt(scope: AnyScope): void {
    const { waits } = this.context;
    const tenure = this.begin(scope);
    (scope.custody as Custody).remote = false;
    tenure.isRunning = true;
    // The record comes first, so that nothing is stored of a scope that nobody else could learn of.
    const decided = waits.until(() => this.layout.isRecorded(scope) || tenure.isBeaten || scope.destroyed);
    waits.run(decided.then(() => (tenure.isBeaten ? undefined : this.keeper.announce(scope))));
    waits.run(decided.then(() => tenure.take()).then(() => this.journal.fence(tenure)));
  }

  /** Gives up a scope that was made here to the worker that made one of its id first. */
  async concede(scope: AnyScope): Promise<void> {
    const tenure = this.tenures.get(scope);
    if (tenure === undefined || tenure.isBeaten) return;
    const to = this.layout.keyOfRival(scope);
    tenure.isBeaten = true;
    // It is in the lease before anyone is in the scope, so that another worker can finish the merge.
    if (to !== undefined) tenure.merger = { to, scopeId: scope.id, maker: this.context.address };
    await this.windUp(tenure, async () => {
      await this.keeper.merge(tenure);
      await this.journal.flushed();
    });
  }

  /**
   * Puts writes to the layout in a lease, and resolves once no standby can have taken a scope from this worker before
   * that, or it has given them all up.
   * @returns a function that takes them out
   */
  async declare(intents: Intent[]): Promise<() => void> {
    const leased = () =>
      [...this.tenures.values()].filter(({ epoch, isRunning, isOver }) => epoch > 0 && isRunning && !isOver);
    let bearer: Tenure | undefined;
    do {
      [bearer] = leased();
      if (bearer) bearer.intents = intents;
      await Promise.allSettled([bearer?.renew()]);
    } while (bearer?.isOver);
    // One answer shows that the bus is there, and the other leases' own times then say the rest.
    await this.context.waits.until(() => !leased().some(({ isOverdue }) => isOverdue));
    if (this.context.waits.closed) throw new Abandoned();
    return () => {
      if (bearer) bearer.intents = undefined;
    };
  }

  /** Call when a lease has changed. */
  verify(key: string): void {
    const tenure = this.byKey.get(key);
    const lease = this.leases.get(key);
    if (tenure && lease && tenure.epoch > 0 && lease.revision > tenure.epoch && lease.tenure !== tenure.id)
      this.lose(tenure);
  }

  /** Lets go of a scope that has been destroyed. Those who left it first must be in the journal before that is known. */
  async retire(scope: AnyScope): Promise<void> {
    const tenure = this.tenures.get(scope);
    if (tenure === undefined || tenure.isBeaten) return;
    const { ending, layout, context } = this;
    const isByGame = !scope.scene.mirroring;
    if (isByGame && !ending.has(scope.id)) ending.set(scope.id, tenure);
    const release = layout.writer.hold(scope);
    await this.windUp(tenure, async () => {
      await this.keeper
        .departed()
        .finally(() => ending.get(scope.id) === tenure && ending.delete(scope.id))
        .then(() => this.journal.flushed())
        .finally(release);
      await context.waits.until(() => layout.isDecided(scope));
    });
  }

  /** Ends a tenure once `finish` has, and removes what is stored of its scope unless that has been brought back. */
  private async windUp(tenure: Tenure, finish: () => Promise<void>): Promise<void> {
    const { waits } = this.context;
    this.retiring++;
    try {
      await finish();
      // A merge that was cut short is left to the sweep.
      if (tenure.isOver && tenure.merger) return;
      this.end(tenure);
      if (await waits.persist(() => this.layout.isGone(tenure.key))) await this.keeper.discard(tenure.key);
    } finally {
      this.retiring--;
      waits.check();
    }
  }

  private isFree(scope: AnyScope): boolean {
    const { settings, address } = this.context;
    if (this.isStopping || this.tenures.has(scope) || this.claiming.has(scope) || this.refused.has(scope)) return false;
    const key = this.keyOf(scope);
    const lease = this.leases.get(key);
    // The second case is a scope that was made here, and given up with the rest.
    if (!settings.scopes.includes(this.layout.sponsorOf(scope) as string)) return lease?.holder === address;
    if (lease !== undefined || key === scope.id) return lease !== null && (this.ownerOf(scope) ?? address) === address;
    const seenAt = this.firstSeen.get(scope) ?? performance.now();
    this.firstSeen.set(scope, seenAt);
    return performance.now() > seenAt + settings.leaseMs;
  }

  private async claim(scope: AnyScope): Promise<void> {
    const { leases, context } = this;
    const key = this.keyOf(scope);
    const askedAt = performance.now();
    this.claiming.add(scope);
    const lease = await context.waits.persist(() => leases.refresh(key)).finally(() => this.claiming.delete(scope));
    if (lease && performance.now() - askedAt > lease.leaseMs * SLOW_SHARE)
      lease.lapsesAt = performance.now() + lease.leaseMs;
    if (scope.destroyed || !this.isFree(scope)) return;
    const tenure = this.begin(scope);
    try {
      await tenure.take(lease);
      await this.journal.fence(tenure);
      await this.fenceLayout(tenure);
      await this.keeper.resume(tenure);
    } catch (error) {
      if (error instanceof Abandoned) return;
      this.refused.add(scope);
      this.keeper.clear([scope], false);
      await Promise.allSettled([tenure.renew(undefined, false)]);
      this.end(tenure);
      throw error;
    }
  }

  /** Ends the earlier owners' writes to the layout. Any other that it meets is only made to try again. */
  private async fenceLayout(tenure: Tenure): Promise<void> {
    const { leases, layout, context } = this;
    await context.waits.until(() => leases.watched >= tenure.epoch || tenure.isOver);
    await layout.fence(leases.intents);
    tenure.intents = undefined;
  }

  private begin(scope: AnyScope): Tenure {
    const tenure: Tenure = new Tenure(scope, this.keyOf(scope), this.context, this.leases, () => this.lose(tenure));
    this.tenures.set(scope, tenure);
    this.byKey.set(tenure.key, tenure);
    return tenure;
  }

  private end(tenure: Tenure): void {
    tenure.isOver = true;
    if (this.tenures.get(tenure.scope) !== tenure) return;
    this.tenures.delete(tenure.scope);
    this.byKey.delete(tenure.key);
    this.context.waits.check();
  }

  /**
   * Entities may have gone from the lost scope into others here, by passages that the journal will now refuse. So the
   * worker gives up every scope, and takes up again from their checkpoints those that are still its own.
   */
  private lose(lost: Tenure): void {
    const spreads = (lost.isRunning || lost.isBeaten) && !lost.isSaved;
    const tenures = spreads ? [...this.tenures.values()] : [lost];
    const scopes = tenures.filter(({ isRunning, scope }) => isRunning && !scope.destroyed).map(({ scope }) => scope);
    for (const tenure of tenures) this.end(tenure);
    if (!spreads) return;
    this.ending.clear();
    this.keeper.clear(scopes, true);
  }
}
