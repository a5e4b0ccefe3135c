import { DeliverPolicy } from '@nats-io/jetstream';
import { Empty, headers, type MsgHdrs } from '@nats-io/transport-node';
import type { Entry, Log, Table } from '../cluster/bus/bus.js';
import { checkValueSize } from '../cluster/bus/memory-bus.js';
import { pack, tokenOf, unpack } from './names.js';
import type { Stream } from './stream.js';
import { tail } from './tail.js';

/** How a KV bucket marks an erased key. */
const OPERATION_HEADER = 'KV-Operation';

/** The path of a message that is no entry of the log. It has two tokens, so it is no topic's. */
const END_MARK = 'end.mark';

interface Stored {
  readonly subject: string;
  readonly data: Uint8Array;
  readonly seq: number;
}

async function put(stream: Stream, name: string, value: Uint8Array, expected?: number): Promise<number | null> {
  checkValueSize(name, value);
  return stream.put(tokenOf(name), pack(name, value), expected);
}

/** A table as a KV bucket. It is written as a stream, since the KV client's marks of erasure cannot hold a long key. */
export function natsTable(bucket: Stream): Table {
  function entryOf({ subject, data, seq }: Stored, marks: MsgHdrs | undefined): Entry {
    const { name, value } = unpack(bucket.pathOf(subject), data);
    return { key: name, value: marks?.has(OPERATION_HEADER) ? null : value, revision: seq };
  }
  return {
    async read(key) {
      const message = await bucket.latest(tokenOf(key));
      return message && entryOf(message, message.header);
    },
    write: (key, value, expected) => put(bucket, key, value, expected),
    async erase(key) {
      const marks = headers();
      marks.set(OPERATION_HEADER, 'DEL');
      await bucket.put(tokenOf(key), pack(key, Empty), undefined, marks);
    },
    purge: (key, revision) => bucket.purge(tokenOf(key), revision + 1),
    watch: (handler) =>
      tail(bucket, DeliverPolicy.LastPerSubject, (message) => handler(entryOf(message, message.headers))),
  };
}

/** The log as a stream, with a subject for each topic. */
export function natsLog(stream: Stream): Log {
  return {
    append: (topic, value, expected) => put(stream, topic, value, expected),
    follow: (handler) =>
      tail(stream, DeliverPolicy.All, ({ subject, data, seq }) => {
        const path = stream.pathOf(subject);
        if (path === END_MARK) return;
        const { name, value } = unpack(path, data);
        handler({ topic: name, value, sequence: seq });
      }),
    async trim(topic, before) {
      const path = tokenOf(topic);
      const latest = await stream.latest(path);
      if (!latest) return;
      if (latest.seq >= before) return stream.purge(path, before);
      // A 2.9 server that crashes after its last message was purged gives out old sequences again.
      const end = await stream.put(END_MARK, Empty);
      await stream.purge(path, latest.seq + 1);
      if (end !== null) await stream.purge(END_MARK, end);
    },
    remove: (_topic, sequence) => stream.remove(sequence),
  };
}
