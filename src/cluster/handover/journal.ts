// Every change of scope is an entry in one durable log, and takes effect when it is appended. A checkpoint and the
// entries after it thus say where each entity is, whatever has crashed. Each scope's departures have a topic, which a
// new owner fences: an append names the topic's latest entry, so the old owner's next one fails.
import type { Entrance } from '../../replication/entrance.js';
import type { ShapeTable } from '../../replication/shapes.js';
import type { EntityState } from '../../replication/state.js';
import type { LogEntry } from '../bus/bus.js';
import { retrieve, store } from '../bus/stored.js';
import type { Context } from '../context.js';
import type { Leases } from '../ownership/leases.js';
import type { AnyTenure, Tenure } from '../ownership/tenure.js';
import { Abandoned } from '../waits.js';

/** A larger passage goes in a file. */
const MAX_INLINE_BYTES = 256 * 1024;

/** Entities that went from one scope to another in one tick. */
export interface Passage {
  readonly to: string;
  readonly toScope: string;
  readonly fromScope: string;
  /** The sender's tenures. That of `to` is 0 unless it owned both scopes, and so has moved the entities itself. */
  readonly fromTenure: number;
  readonly toTenure: number;
  /**
   * A scope that replaces one of its id has no record until the passages of that step are in. `toReplaces` is the key
   * of the scope that `to` replaces, which takes the entities if a crash brings it back. A passage out of such a new
   * scope is in the old one's topic, with the new key as `fromKey`.
   */
  readonly toReplaces?: string;
  readonly fromKey?: string;
  readonly sentAt: number;
  readonly entities: EntityState[];
  readonly shapes: ShapeTable;
  /** By the id of each root. */
  readonly entrances: Map<number, Entrance>;
}

/** As it is stored. A fence has neither `passage` nor `file`. */
interface Stored {
  readonly epoch: number;
  readonly sender: number;
  /** Counts its sender's passages. */
  readonly serial: number;
  /** Higher for each later passage of an entity, whoever sends it. Unlike the sequence, it is known before the append. */
  readonly stamp?: number;
  readonly passage?: Uint8Array;
  readonly file?: string;
}

export interface JournalEntry extends Omit<Stored, 'passage'> {
  readonly sequence: number;
  /** The key of the scope that was left. */
  readonly from: string;
  readonly passage: Passage | null;
}

/** What is known of one topic. */
interface Tail {
  /** Of its latest entry. */
  sequence: number;
  sender: number;
  /** The highest epoch, and the highest serial written in it. */
  epoch: number;
  serial: number;
}

const folderOf = (key: string) => `passages from ${key}`;

export class Journal {
  /** Told of each entry, in order. */
  onEntry: (entry: JournalEntry) => void = () => {};
  /** Told that entries were trimmed before this worker could read them, as it was cut off. */
  onGap = () => {};
  /** The entries that some checkpoint does not yet reflect. */
  backlog: JournalEntry[] = [];
  /** The latest sequence read, and the latest that this worker has written. */
  position = 0;
  written = 0;
  /** How many passages this worker has handed in, and how many of those it is done with. */
  serial = 0;
  settled = 0;
  /** Whether it has read the entries from before it started. Those have gaps, where later ones were trimmed. */
  isLive = false;

  private stamp = 0;
  private readonly tails = new Map<string, Tail>();
  private reading: Promise<unknown> = Promise.resolve();
  private writing: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: Context,
    private readonly leases: Leases,
  ) {}

  /** Like `written`, but never an entry that is trimmed, which a worker that started since would wait for in vain. */
  get latestKept(): number {
    if (this.position < this.written) return this.written;
    return this.backlog.findLast(({ sender }) => sender === this.context.address)?.sequence ?? 0;
  }

  async start(): Promise<() => void> {
    const stop = await this.context.bus.handovers.follow((entry) => {
      this.reading = this.reading.then(() => this.read(entry));
      // Nothing after an entry that cannot be read is safe to act on, so the chain stays broken.
      this.context.waits.run(this.reading);
    });
    await this.reading.catch((error) => {
      stop();
      throw error;
    });
    this.isLive = true;
    return stop;
  }

  /** Ends the earlier owners' right to append, and resolves once all that they did append has been read. */
  async fence(tenure: AnyTenure): Promise<void> {
    const { bus, address, waits } = this.context;
    const fence = store<Stored>({ epoch: tenure.epoch, sender: address, serial: 0 });
    const sequence = await tenure.persist(() => bus.handovers.append(tenure.key, fence));
    const files = await tenure.persist(() => bus.files.list(folderOf(tenure.key)));
    // A worker that fenced after its time must not go on.
    await tenure.renew();
    await waits.until(() => this.position >= (sequence as number) || tenure.isOver);
    if (this.position < (sequence as number)) throw new Abandoned();
    tenure.sequence = sequence as number;
    waits.check();
    // An earlier owner may have died between saving a file and naming it.
    const strays = files.filter((name) => !this.backlog.some(({ file }) => file === name));
    for (const name of strays) waits.run(waits.persist(() => bus.files.remove(folderOf(tenure.key), name)));
  }

  /**
   * Appends a passage after all earlier ones, since it may carry an entity that they brought.
   * @param to the destination's tenure, if the passage is to wait for its lease
   * @returns its stamp: the lowest sequence that it can get, and so below the stamps of whoever has read it
   */
  add(from: AnyTenure, to: Tenure | undefined, passage: Passage): number {
    const { waits } = this.context;
    const stamp = Math.max(this.position, this.settled < this.serial ? this.stamp : this.written) + 1;
    this.stamp = stamp;
    const serial = ++this.serial;
    const bytes = store(passage);
    this.writing = this.writing
      .catch(() => {})
      // A scope that has just been made would not outlast a crash, nor would those who went there.
      .then(() => to && waits.until(() => to.epoch > 0 || to.isOver))
      .then(() => this.append(from, serial, stamp, bytes))
      .finally(() => {
        this.settled = serial;
        waits.check();
      });
    waits.run(this.writing);
    return stamp;
  }

  /** Resolves once the passages handed in so far are in the journal, or never will be. */
  async flushed(): Promise<void> {
    const { serial } = this;
    if (!(await this.context.waits.until(() => this.settled >= serial))) throw new Abandoned();
  }

  /** The key of the scope whose checkpoint is to reflect a passage's arrival. */
  destinationOf({ to, toReplaces }: Passage): string {
    return toReplaces === undefined || this.leases.get(toReplaces) === null ? to : toReplaces;
  }

  /** Whether an entry that is still kept names the scope with that key. */
  mentions(key: string): boolean {
    return this.backlog.some(({ from, passage }) => [from, passage?.to, passage?.toReplaces].includes(key));
  }

  /** The topics whose latest entry is a worker's, and to which it can thus still append. */
  topicsEndedBy(address: number): string[] {
    return [...this.tails].flatMap(([topic, { sender }]) => (sender === address ? topic : []));
  }

  /** Forgets what the checkpoints at both ends reflect, and trims the topics that `isOwned` or nobody's picks. */
  async tidy(isOwned: (key: string) => boolean): Promise<void> {
    const { leases } = this;
    const { bus, waits } = this.context;
    const isPast = (key: string, sequence: number) => {
      const lease = leases.get(key);
      return lease === null || (lease?.mark?.position ?? 0) >= sequence;
    };
    const done: JournalEntry[] = [];
    const firstKept = new Map<string, JournalEntry>();
    this.backlog = this.backlog.filter((entry) => {
      const { from, sequence, passage } = entry;
      const isLatest = this.tails.get(from)?.sequence === sequence;
      const kept = firstKept.get(from);
      // Trimming is cheaper than picking, but a passage to a scope with no owner may be kept for ever.
      const isInTurn = kept
        ? !isLatest && !leases.held(kept.passage?.to ?? from)
        : !isLatest || leases.get(from) === null;
      const isDone = isInTurn && isPast(from, sequence) && (!passage || isPast(this.destinationOf(passage), sequence));
      if (isDone) done.push(entry);
      else if (!kept) firstKept.set(from, entry);
      return !isDone;
    });
    for (const { from } of done) if (!firstKept.has(from)) this.tails.delete(from);
    const mine = done.filter(({ from }) => isOwned(from) || leases.get(from) === null);
    const isPicked = ({ from, sequence }: JournalEntry) => sequence > (firstKept.get(from)?.sequence ?? Infinity);
    const trims = new Map(mine.filter((entry) => !isPicked(entry)).map(({ from, sequence }) => [from, sequence]));
    for (const [from, last] of trims) await waits.persist(() => bus.handovers.trim(from, last + 1));
    for (const { from, sequence } of mine.filter(isPicked))
      await waits.persist(() => bus.handovers.remove(from, sequence));
    for (const { from, file } of mine) if (file) await waits.persist(() => bus.files.remove(folderOf(from), file));
  }

  private async read({ topic, value, sequence }: LogEntry): Promise<void> {
    const { bus, waits } = this.context;
    const { passage: inline, ...stored } = retrieve<Stored>(value, `a handover from scope "${topic}"`);
    const { file, epoch, serial, sender } = stored;
    const bytes = file ? await waits.persist(() => bus.files.load(folderOf(topic), file)) : inline;
    const entry = { ...stored, sequence, from: topic, passage: bytes ? retrieve<Passage>(bytes, 'a handover') : null };
    const tail = this.tails.get(topic) ?? { epoch, serial };
    if (epoch >= tail.epoch) tail.serial = epoch > tail.epoch ? serial : Math.max(serial, tail.serial);
    this.tails.set(topic, { sequence, sender, epoch: Math.max(epoch, tail.epoch), serial: tail.serial });
    if (this.isLive && sequence > this.position + 1) this.onGap();
    this.backlog.push(entry);
    this.position = sequence;
    this.onEntry(entry);
    waits.check();
  }

  private async append(tenure: AnyTenure, serial: number, stamp: number, passage: Uint8Array): Promise<void> {
    const { bus, address, waits } = this.context;
    const { key } = tenure;
    await waits.until(() => tenure.sequence > 0 || tenure.isOver);
    let tries = 0;
    const save = async () => {
      const file = `${address}-${serial}-${tries++}`;
      await bus.files.save(folderOf(key), file, passage);
      return { file };
    };
    const body = passage.length > MAX_INLINE_BYTES ? await tenure.persist(save) : { passage };
    const bytes = store<Stored>({ epoch: tenure.epoch, sender: address, serial, stamp, ...body });
    for (let isIn = false; !isIn; ) {
      const expected = tenure.sequence;
      const sequence = await tenure.persist(() => bus.handovers.append(key, bytes, expected));
      if (sequence !== null) {
        tenure.sequence = sequence;
        break;
      }
      // Something else came first: a later owner's fence, an earlier try of this one, or a harmless late fence.
      await waits.until(() => (this.tails.get(key)?.sequence ?? 0) > expected || tenure.isOver);
      const tail = this.tails.get(key);
      if (!tail || tenure.isOver || tail.epoch > tenure.epoch) tenure.lose();
      tenure.sequence = tail.sequence;
      isIn = tail.serial >= serial;
      // A later owner's entries may all have been trimmed before they were read here.
      if (!isIn) await tenure.renew();
    }
    this.written = tenure.sequence;
  }
}
