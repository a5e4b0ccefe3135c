// Who owns each scope. A lease is one record that its holder rewrites again and again, each time only if nobody else
// has. The same write commits a checkpoint, so a worker that has lost its lease can commit none.
import { PROTOCOL_VERSION } from '../../replication/encoding.js';
import type { Entry } from '../bus/bus.js';
import { Markers } from '../bus/markers.js';
import { retrieve, store, watchStored } from '../bus/stored.js';
import type { Context } from '../context.js';
import type { Intent } from '../layout/layout-records.js';
import type { SharedClock } from '../shared-clock.js';

/** Which checkpoint is a scope's latest, and which entries of the journal it reflects. */
export interface Mark {
  readonly file: string;
  /** All up to this sequence… */
  readonly position: number;
  /** …and those that the worker with this tenure had written, up to this serial. */
  readonly tenure: number;
  readonly serial: number;
}

/** What workers must agree on to work together. */
interface Terms {
  readonly protocol: number;
  readonly tickRate: number;
  readonly level: number;
}

/** Where those in a beaten scope are to go. */
export interface Merger {
  /** The key and the id of the scope that came first. */
  readonly to: string;
  readonly scopeId: string;
  /** The address of the worker that made the beaten one. */
  readonly maker: number;
}

/** What a lease passes on from one holder to the next. */
interface Legacy {
  readonly mark: Mark | null;
  readonly merger?: Merger;
  /** The writes to the layout that a holder may have on their way. */
  readonly intents?: readonly Intent[];
}

interface LeaseRecord extends Legacy {
  /** The address of its holder, or 0 if it has been given back. */
  readonly holder: number;
  readonly tenure: number;
  readonly worker: string;
  readonly leaseMs: number;
  /** On the bus's clock. */
  readonly renewedAt: number;
  readonly terms: Terms;
}

export interface Lease extends LeaseRecord {
  readonly revision: number;
  /** When it lapses, on this process's clock. */
  lapsesAt: number;
}

const DIFFERENCES = { protocol: 'another release of portalcast', tickRate: 'another tickRate', level: 'another level' };

export class Leases {
  /** Told of each change, with the key of its scope. */
  onChange: (key: string) => void = () => {};
  /** Every write to a lease up to this revision has been seen. */
  watched = 0;
  private readonly byKey = new Map<string, Lease>();
  /** The keys of scopes that have been destroyed. */
  private readonly erased: Markers;
  private readonly terms: Terms;
  private isWatching = false;

  constructor(
    private readonly context: Context,
    private readonly clock: SharedClock,
  ) {
    this.erased = new Markers(context, context.bus.leases);
    this.terms = { protocol: PROTOCOL_VERSION, tickRate: context.world.tickRate, level: context.shapes.fingerprint };
  }

  /** Learns every lease, and refuses to go on beside a worker that it could not work with. */
  async start(): Promise<() => void> {
    const { bus, report } = this.context;
    const take = (entry: Entry) => {
      this.watched = entry.revision;
      this.take(entry);
    };
    const stop = await watchStored(bus.leases, take, report);
    this.isWatching = true;
    for (const key of this.byKey.keys()) {
      const lease = this.held(key);
      const term = (['protocol', 'tickRate', 'level'] as const).find((name) => lease?.terms[name] !== this.terms[name]);
      if (!lease || !term) continue;
      stop();
      throw new Error(`worker "${lease.worker}" runs ${DIFFERENCES[term]}: stop it first, or use another namespace`);
    }
    return stop;
  }

  /** The keys of the scopes that have a lease, held or not. */
  keys(): Iterable<string> {
    return this.byKey.keys();
  }

  /** Those of all the leases. A worker declares its own in just one. */
  get intents(): Intent[] {
    return [...this.byKey.values()].flatMap(({ intents = [] }) => intents);
  }

  /** `undefined` if the scope has never been owned, and `null` if it has been destroyed. */
  get(key: string): Lease | null | undefined {
    return this.erased.has(key) ? null : this.byKey.get(key);
  }

  /** A scope's lease, if it has a holder that is keeping it up. */
  held(key: string): Lease | undefined {
    const lease = this.byKey.get(key);
    return lease && lease.holder !== 0 && performance.now() < lease.lapsesAt ? lease : undefined;
  }

  /** Asks the bus, in case the watch is behind. */
  async refresh(key: string): Promise<Lease | null | undefined> {
    const before = this.byKey.get(key);
    const entry = await this.context.bus.leases.read(key);
    // One that was there and is not has been erased, and purged since.
    const news = entry ?? (before && { key, value: null, revision: before.revision + 1 });
    if (news) this.take(news);
    return this.get(key);
  }

  /** Forgets the scopes that were destroyed long ago, but for those that `isNeeded` picks. */
  tidy(isNeeded: (key: string) => boolean): Promise<void> {
    return this.erased.purge(this.watched, isNeeded);
  }

  /** @returns the new revision, or `null` if the lease has been written since `revision` */
  write(
    key: string,
    revision: number,
    hold: Legacy & Pick<LeaseRecord, 'tenure'>,
    keeps: boolean,
  ): Promise<number | null> {
    const { address, settings, bus } = this.context;
    const { id: worker, leaseMs } = settings;
    const record = {
      holder: keeps ? address : 0,
      worker,
      leaseMs,
      renewedAt: this.clock.now,
      terms: this.terms,
      ...hold,
    };
    return bus.leases.write(key, store<LeaseRecord>(record), revision);
  }

  private take({ key, value, revision }: Entry): void {
    const known = this.get(key);
    if (known === null || (known && known.revision >= revision)) return;
    const record = value && retrieve<LeaseRecord>(value, `the lease of scope "${key}"`);
    const age = record && !this.isWatching ? Math.max(0, this.clock.now - record.renewedAt) : 0;
    if (record) this.byKey.set(key, { ...record, revision, lapsesAt: performance.now() - age + record.leaseMs });
    else {
      this.byKey.delete(key);
      this.erased.add(key, revision);
    }
    this.onChange(key);
  }
}
