import { setTimeout as sleep } from 'node:timers/promises';
import { StorageType } from '@nats-io/jetstream';
import { Kvm } from '@nats-io/kv';
import { errors } from '@nats-io/transport-node';
import type { Connection } from './connection.js';
import { ELECTION_MS, failure, hasCode, mayPass, NO_LEADER } from './errors.js';
import { Stream } from './stream.js';

/** The most that a bucket keeps of one key. A watcher that is further behind skips the older values. */
const TABLE_HISTORY = 64;
const ATTEMPTS = 5;
const RETRY_MS = 200;

/** Where a game's durable state lives. */
type Streams = Record<'leases' | 'shared' | 'files' | 'handovers', Stream>;

function checkReplicas({ nats }: Connection, replicas: number, subject: string): void {
  const version = nats.info?.version ?? '0.0';
  const [major, minor] = version.split('.').map(Number);
  if (replicas === 1 || major > 2 || (major === 2 && minor >= 10)) return;
  throw new Error(
    `${subject} ${replicas} replicas, which needs nats-server 2.10 or later, and this is ${version}. An older one ` +
      'can grant a replicated lease to two workers at once. Upgrade it, or use one replica.',
  );
}

/** Creating a stream can fail while another process does the same, or while a cluster elects its leader. */
async function persist<Result>(name: string, attempt: () => Promise<Result>): Promise<Result> {
  const deadline = performance.now() + ELECTION_MS;
  for (let failures = 0; ; ) {
    try {
      return await attempt();
    } catch (cause) {
      const isHopeless = mayPass(cause) ? performance.now() > deadline : ++failures === ATTEMPTS;
      if (isHopeless) throw failure(`Cannot open the NATS stream ${name}`, cause);
      await sleep(RETRY_MS * (1 + failures) * Math.random());
    }
  }
}

/** Opens a game's streams, and creates those that are missing. */
export async function openStreams(connection: Connection, prefix: string, replicas: number): Promise<Streams> {
  const { streams } = connection.manager;
  checkReplicas(connection, replicas, 'The bus was asked for');
  await connection.manager.getAccountInfo().catch((cause: unknown) => {
    // A cluster is silent until it has a leader, whereas without JetStream the server says that nobody listens.
    if (cause instanceof errors.TimeoutError || hasCode(cause, NO_LEADER)) return;
    throw failure('The bus needs JetStream (start nats-server with -js)', cause);
  });

  async function open(name: string, root: string, create: () => Promise<unknown>): Promise<Stream> {
    const { config } = await persist(name, () =>
      streams.info(name).catch(async (error: unknown) => {
        if (mayPass(error)) throw error;
        await create();
        return streams.info(name);
      }),
    );
    checkReplicas(connection, config.num_replicas, `The stream ${name} has`);
    const stream = new Stream(connection, name, root, config.num_replicas > 1);
    // A new stream is described before it has a leader, and until then reads go unanswered.
    await persist(name, () => stream.latest('any'));
    return stream;
  }

  function openBucket(part: string, history: number): Promise<Stream> {
    const bucket = `${prefix}_${part}`;
    const options = { history, replicas, storage: StorageType.File, allow_direct: false };
    return open(`KV_${bucket}`, `$KV.${bucket}.`, () => new Kvm(connection.client).create(bucket, options));
  }

  function openLog(part: string): Promise<Stream> {
    const [name, root] = [`${prefix}_${part}`, `${prefix}.${part}.`];
    const config = { name, subjects: [`${root}>`], num_replicas: replicas, storage: StorageType.File };
    return open(name, root, () => streams.add(config));
  }

  return {
    leases: await openBucket('leases', TABLE_HISTORY),
    shared: await openBucket('shared', TABLE_HISTORY),
    files: await openBucket('files', 1),
    handovers: await openLog('handovers'),
  };
}
