// The layout's records in the shared table, as far as this worker has read them.
import { isSameBytes } from '../../replication/encoding.js';
import type { Entry } from '../bus/bus.js';
import { Markers } from '../bus/markers.js';
import { retrieve, store } from '../bus/stored.js';
import type { Context } from '../context.js';
import { type Intent, isKeyOfPart, type PartRecord, type StoredPart } from './layout-records.js';

interface Known {
  /** `undefined` if only a fence has been written, and the part is as the level has it. */
  readonly record: PartRecord | undefined;
  /** The first tick to show it, if that is known. */
  readonly since: number | undefined;
  readonly bytes: Uint8Array;
  readonly revision: number;
  /** The revision since which it has said the same. */
  readonly changedAt: number;
}

const NO_RECORD = store(undefined);

function unpack(stored: StoredPart | undefined): Pick<Known, 'record' | 'since'> {
  if (typeof stored === 'number') return { record: null, since: stored };
  return { record: stored, since: stored && 'since' in stored ? stored.since : undefined };
}

export class LayoutTable {
  /** The latest revision that the watch has given, and the latest that this worker has written. */
  revision = 0;
  written = 0;
  private readonly known = new Map<string, Known>();
  private readonly markers: Markers;
  /** The revision before which the watch last skipped entries, as it does purged markers. 0 once that is made up for. */
  private gapAt = 0;

  constructor(private readonly context: Context) {
    this.markers = new Markers(context, context.bus.shared);
  }

  /** `undefined` if the key has never been written, or has been purged. */
  get(key: string): Known | undefined {
    return this.known.get(key);
  }

  /** Call for each entry that the watch gives. Those that are there at the start need not follow one another. */
  advance(revision: number, isAtStart: boolean): void {
    if (!isAtStart && revision > this.revision + 1) this.gapAt = revision;
    this.revision = revision;
  }

  /** @returns whether it is news of the layout */
  take({ key, value, revision }: Entry): boolean {
    if (value === null || !isKeyOfPart(key)) return false;
    return this.note(key, retrieve<StoredPart>(value, `the record of ${key}`), value, revision);
  }

  /** Asks the bus, as the watch may be behind. `undefined` if there is no record. */
  async read(key: string): Promise<PartRecord | undefined> {
    const value = (await this.context.bus.shared.read(key))?.value;
    return value ? unpack(retrieve<StoredPart>(value, `the record of ${key}`)).record : undefined;
  }

  /** @returns the record's revision, or `null` if another has come since `expected`, which `get` then gives */
  async write(key: string, record: StoredPart | undefined, expected: number): Promise<number | null> {
    const { shared } = this.context.bus;
    const bytes = store(record);
    let revision = await shared.write(key, bytes, expected);
    if (revision === null) {
      const latest = await this.refresh(key);
      // An earlier try may have got through, though its answer did not.
      if (!latest || !isSameBytes(latest.value, bytes)) return null;
      revision = latest.revision;
    }
    this.written = Math.max(this.written, revision);
    this.note(key, record, bytes, revision);
    return revision;
  }

  /** Makes a write fail if it has not landed, by writing what is there again. `get` then gives the outcome. */
  async fence([key, expected]: Intent): Promise<void> {
    const { shared } = this.context.bus;
    for (;;) {
      const entry = await this.refresh(key);
      if ((entry?.revision ?? 0) !== expected) return;
      await shared.write(key, entry?.value ?? NO_RECORD, expected);
    }
  }

  /** Purges old markers, and finds out what went unseen. `onChange` is told of each key that may have changed. */
  async tidy(isNeeded: (key: string) => boolean, onChange: (key: string) => void): Promise<void> {
    const { known, gapAt } = this;
    for (const key of gapAt > 0 ? [...known.keys()] : []) {
      await this.refresh(key);
      onChange(key);
    }
    if (this.gapAt === gapAt) this.gapAt = 0;
    await this.markers.purge(this.revision, isNeeded, (key) => {
      known.delete(key);
      onChange(key);
    });
  }

  private async refresh(key: string): Promise<Entry | null> {
    const before = this.known.get(key);
    const entry = await this.context.bus.shared.read(key);
    if (entry) this.take(entry);
    else if (this.known.get(key) === before) for (const map of [this.known, this.markers]) map.delete(key);
    return entry;
  }

  private note(key: string, stored: StoredPart | undefined, bytes: Uint8Array, revision: number): boolean {
    const known = this.known.get(key) ?? { bytes: NO_RECORD, revision: 0, changedAt: 0 };
    if (revision <= known.revision) return false;
    const changedAt = isSameBytes(bytes, known.bytes) ? known.changedAt : revision;
    const { record, since } = unpack(stored);
    // A copy, as the bytes may be a view of a far larger buffer.
    this.known.set(key, { record, since, bytes: Uint8Array.from(bytes), revision, changedAt });
    // A bare fence goes as a marker does.
    if (!record) this.markers.add(key, revision);
    else this.markers.delete(key);
    return true;
  }
}
