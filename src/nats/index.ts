import { Empty, type NodeConnectionOptions } from '@nats-io/transport-node';
import type { Bus } from '../cluster/bus/bus.js';
import { Connection } from './connection.js';
import { natsFiles } from './files.js';
import { natsMessages } from './messages.js';
import { prefixOf } from './names.js';
import { natsLog, natsTable } from './records.js';
import { openStreams } from './setup.js';
import type { Stream } from './stream.js';

/** Every option of the NATS client, such as `user`, `pass`, `token`, `authenticator` and `tls`, and these. */
export interface NatsBusOptions extends Omit<NodeConnectionOptions, 'noEcho'> {
  /** One URL or several. Credentials in a URL are used, and `tls://` requires TLS. Default `127.0.0.1:4222`. */
  servers?: string | string[];
  /** Keeps games on one server apart. Any text. Default `'portalcast'`. */
  namespace?: string;
  /** How many servers keep each stream, set when the namespace is first used. Over 1 needs NATS 2.10. Default 1. */
  replicas?: number;
}

const MAX_REPLICAS = 5;
/** It has one token, so it is no file's key. */
const CLOCK_KEY = 'clock';

/** The server stamps what it stores. If another's write comes between, that stamp too is from within this call. */
async function serverTime(bucket: Stream): Promise<number> {
  await bucket.put(CLOCK_KEY, Empty);
  const stamped = await bucket.latest(CLOCK_KEY);
  if (!stamped) throw new Error('NATS lost the entry that tells its time.');
  return stamped.time.getTime();
}

/**
 * A bus for workers in any number of processes, on a NATS server with JetStream. Once connected it reconnects for
 * ever. In an outage messages are dropped, and other calls reject after two seconds.
 *
 * @example
 * const bus = await natsBus({ servers: 'nats://127.0.0.1:4222', namespace: 'my-game' });
 */
export async function natsBus(options: NatsBusOptions = {}): Promise<Bus> {
  const { namespace = 'portalcast', replicas = 1, ...connectionOptions } = options;
  if (typeof namespace !== 'string') throw new TypeError(`namespace must be text, not ${typeof namespace}.`);
  if (!Number.isInteger(replicas) || replicas < 1 || replicas > MAX_REPLICAS) {
    throw new RangeError(`replicas must be a whole number from 1 to ${MAX_REPLICAS}, not ${replicas}.`);
  }
  const prefix = prefixOf(namespace);
  // Workers that share a bus must hear each other.
  const connection = await Connection.open({ ...connectionOptions, noEcho: false });
  const streams = await openStreams(connection, prefix, replicas).catch(async (error: unknown) => {
    await connection.close();
    throw error;
  });
  return {
    messages: natsMessages(connection, prefix),
    leases: natsTable(streams.leases),
    shared: natsTable(streams.shared),
    files: natsFiles(streams.files),
    handovers: natsLog(streams.handovers),
    now: () => serverTime(streams.files),
    close: () => connection.close(),
  };
}
