import type { AnyScope } from '../../scene/scope.js';
import type { Context } from '../context.js';
import { Abandoned } from '../waits.js';
import type { Leases, Mark } from './leases.js';

/** A holder stops acting after this share of its lease, so that it has stopped before a standby starts. */
const TRUSTED_SHARE = 0.85;
const RENEWALS_PER_LEASE = 5;

/** One worker's hold on one scope, from taking its lease to losing or giving it back. */
export class Tenure {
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
  isOver = false;

  private revision = 0;
  private trustedUntil: number;
  private writing: Promise<unknown> = Promise.resolve();

  constructor(
    readonly scope: AnyScope,
    readonly key: string,
    private readonly context: Context,
    private readonly leases: Leases,
    private readonly onLost: (tenure: Tenure) => void,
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

  /** Takes the lease if it is still at `revision`, and keeps it up from then on. */
  async take(revision: number, mark: Mark | null): Promise<void> {
    this.revision = revision;
    this.mark = mark;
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
    if (!this.isOver) this.onLost(this);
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
        return leases.write(key, this.revision, { tenure: this.id, mark }, keeps);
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
