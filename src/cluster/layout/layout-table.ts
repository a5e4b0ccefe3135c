// The layout's records in the shared table, as far as this worker has read them.
import { isSameBytes } from '../../replication/encoding.js';
import type { Entry } from '../bus/bus.js';
import { retrieve, store } from '../bus/stored.js';
import type { Context } from '../context.js';
import { isKeyOfPart, type PartRecord } from './layout-records.js';

interface Known {
  readonly record: PartRecord;
  readonly revision: number;
}

export class LayoutTable {
  /** The latest revision that the watch has given, and the latest that this worker has written. */
  revision = 0;
  written = 0;
  private readonly known = new Map<string, Known>();

  constructor(private readonly context: Context) {}

  /** `undefined` if the part is as the level has it. */
  get(key: string): Known | undefined {
    return this.known.get(key);
  }

  /** @returns whether it is news of the layout */
  take({ key, value, revision }: Entry): boolean {
    if (value === null || !isKeyOfPart(key)) return false;
    return this.note(key, retrieve<PartRecord>(value, `the record of ${key}`), revision);
  }

  /** Asks the bus, as the watch may be behind. `undefined` if there is no record. */
  async read(key: string): Promise<PartRecord | undefined> {
    const value = (await this.context.bus.shared.read(key))?.value;
    return value ? retrieve<PartRecord>(value, `the record of ${key}`) : undefined;
  }

  /** @returns the record's revision, or `null` if another has come since `expected`, which `get` then gives */
  async write(key: string, record: PartRecord, expected: number): Promise<number | null> {
    const { shared } = this.context.bus;
    const bytes = store(record);
    let revision = await shared.write(key, bytes, expected);
    if (revision === null) {
      const latest = await shared.read(key);
      if (latest) this.take(latest);
      // An earlier try may have got through, though its answer did not.
      if (!latest || !isSameBytes(latest.value, bytes)) return null;
      revision = latest.revision;
    }
    this.written = Math.max(this.written, revision);
    this.note(key, record, revision);
    return revision;
  }

  private note(key: string, record: PartRecord, revision: number): boolean {
    const isNews = revision > (this.known.get(key)?.revision ?? 0);
    if (isNews) this.known.set(key, { record, revision });
    return isNews;
  }
}
