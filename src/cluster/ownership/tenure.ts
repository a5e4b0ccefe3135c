import type { AnyScope } from '../../scene/scope.js';
import type { Context } from '../context.js';
import type { Intent } from '../layout/layout-records.js';
import { Abandoned } from '../waits.js';
import type { Lease, Leases, Mark, Merger } from './leases.js';

/** A holder stops acting after this share of its lease, so that it has stopped before a standby starts. */
const TRUSTED_SHARE = 0.85;
const RENEWALS_PER_LEASE = 5;

/** One worker's hold on one scope, from taking its lease to losing or giving it back. One that is gone is `null`. */
export class Tenure<Held extends AnyScope | null = AnyScope> {
  /** Unique among all tenures, and known before the lease is. */
  readonly id: number;
  /** The revision at which it took the lease, so a later holder's is higher. 0 until then. */
  epoch = 0;
  /** The sequence of the latest entry in its scope's topic of the journal. 0 until it has fenced that. */
  sequence = 0;
  /** The journal up to this sequence was replayed when it took the scope over. */
  replayed = 0;
  mark: Mark | null = null;
  /** Whether the scope is being run here. */
  isRunning = false;
  /** Whether its worker is stopping, and has committed all its last checkpoints. */
  isSaved = false;
  /** Whether its scope was made here, but another worker's of the same id came first. */
  isBeaten = false;
  /** Set if that one can take its entities. */
  merger: Merger | undefined;
  /** What its next renewals declare: its worker's writes to the layout, or an earlier holder's. */
  intents: readonly Intent[] | undefined;
  isOver = false;

  private revision = 0;
  private trustedUntil: number;
  private writing: Promise<unknown> = Promise.resolve();

  constructor(
    readonly scope: Held,
    readonly key: string,
    private readonly context: Context,
    private readonly leases: Leases,
    private readonly onLost: () => void,
  ) {
    this.id = context.world.scene.nextSerial();
    this.trustedUntil = performance.now() + context.settings.leaseMs * TRUSTED_SHARE;
  }

  /** Whether a standby may have taken the scope by now. */
  get isOverdue(): boolean {
    return performance.now() > this.trustedUntil;
  }

  /** Repeats a call to the bus until it succeeds, or this is over. */
  persist<Result>(call: () => Promise<Result>): Promise<Result> {
    return this.context.waits.persist(call, () => !this.isOver);
  }

  /** Takes the lease if it is still as it was read, or still missing, and keeps it up from then on. */
  async take(lease?: Lease | null): Promise<void> {
    if (lease) ({ revision: this.revision, mark: this.mark, merger: this.merger, intents: this.intents } = lease);
    await this.renew();
    this.epoch = this.revision;
    this.context.waits.run(this.keepUp());
  }

  /** Rewrites the lease, with a new checkpoint if given one. If the lease has been lost, it says so and rejects. */
  renew(mark?: Mark, keeps = true): Promise<void> {
    const written = this.writing.then(() => this.write(mark ?? this.mark, keeps));
    this.writing = written.catch(() => {});
    return written;
  }

  lose(): never {
    if (!this.isOver) this.onLost();
    throw new Abandoned();
  }

  private async keepUp(): Promise<void> {
    const { waits, settings } = this.context;
    while (!(await waits.until(() => this.isOver, settings.leaseMs / RENEWALS_PER_LEASE))) await this.renew();
  }

  private async write(mark: Mark | null, keeps: boolean): Promise<void> {
    const { key, leases, context } = this;
    for (;;) {
      let sentAt = NaN;
      const revision = await this.persist(() => {
        sentAt = performance.now();
        return leases.write(
          key,
          this.revision,
          { tenure: this.id, mark, merger: this.merger, intents: this.intents },
          keeps,
        );
      });
      if (revision !== null) {
        this.revision = revision;
        this.mark = mark;
        this.trustedUntil = sentAt + context.settings.leaseMs * TRUSTED_SHARE;
        this.isOver ||= !keeps;
        return;
      }
      // An earlier try may have got through, though its answer did not.
      const lease = await this.persist(() => leases.refresh(key));
      if (lease?.tenure !== this.id) this.lose();
      this.revision = lease.revision;
    }
  }
}

export type AnyTenure = Tenure<AnyScope | null>;
