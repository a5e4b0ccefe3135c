// All that workers leave on the bus outlives them, so it carries a version.
import { decode, encode } from '../../replication/encoding.js';
import type { Entry, Table, Unsubscribe } from './bus.js';

const FORMAT_VERSION = 1;

class UnknownVersion extends RangeError {}

export function store<Value>(value: Value): Uint8Array {
  return encode([FORMAT_VERSION, value]);
}

/** @param what names it in an error */
export function retrieve<Value>(bytes: Uint8Array, what: string): Value {
  const [version, value] = decode<[number, Value]>(bytes);
  if (version === FORMAT_VERSION) return value;
  throw new UnknownVersion(
    `${what} has format version ${version}, but this release reads only ${FORMAT_VERSION}: upgrade it`,
  );
}

/** Watches a table, but rejects if an entry that is already there has an unknown version. */
export async function watchStored(
  table: Table,
  handler: (entry: Entry) => void,
  report: (error: unknown) => void,
): Promise<Unsubscribe> {
  let atStart: unknown[] | null = [];
  const stop = await table.watch((entry) => {
    try {
      handler(entry);
    } catch (error) {
      if (atStart && error instanceof UnknownVersion) atStart.push(error);
      else report(error);
    }
  });
  const [refusal] = atStart;
  atStart = null;
  if (refusal === undefined) return stop;
  stop();
  throw refusal;
}
