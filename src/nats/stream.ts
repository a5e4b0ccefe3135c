import { JetStreamApiCodes, type StoredMsg } from '@nats-io/jetstream';
import type { MsgHdrs } from '@nats-io/transport-node';
import type { Connection } from './connection.js';
import { hasCode, LeaderBehind } from './errors.js';

/** How the server says that there is no such message to delete: alone, and in a cluster. */
const NOT_DELETED = [10057, 10043];

/** A JetStream stream, which is also what a KV bucket is. A path is what follows `root` in a subject. */
export class Stream {
  /** The highest sequence that a consumer has given this process. */
  delivered = 0;

  constructor(
    readonly connection: Connection,
    readonly name: string,
    readonly root: string,
    private readonly isReplicated: boolean,
  ) {}

  pathOf(subject: string): string {
    return subject.slice(this.root.length);
  }

  /** @returns the new message's sequence, or `null` if `expected` is not that of the path's latest */
  async put(path: string, bytes: Uint8Array, expected?: number, headers?: MsgHdrs): Promise<number | null> {
    const { connection } = this;
    const options = { headers, expect: { lastSubjectSequence: expected } };
    try {
      return (await connection.call(() => connection.client.publish(this.root + path, bytes, options))).seq;
    } catch (error) {
      if (hasCode(error, JetStreamApiCodes.StreamWrongLastSequence)) return null;
      throw error;
    }
  }

  /** It asks the stream's leader, since a replica can be behind. One can also be ahead, so it waits for that. */
  latest(path: string): Promise<StoredMsg | null> {
    const { connection, name, delivered } = this;
    const { streams } = connection.manager;
    return connection.call(async () => {
      if (this.isReplicated && delivered > 0 && (await streams.info(name)).state.last_seq < delivered)
        throw new LeaderBehind();
      return streams.getMessage(name, { last_by_subj: this.root + path });
    });
  }

  /** The paths that match a pattern and hold a message. */
  async paths(pattern: string): Promise<string[]> {
    const { connection } = this;
    const request = { subjects_filter: this.root + pattern };
    const { state } = await connection.call(() => connection.manager.streams.info(this.name, request));
    return Object.keys(state.subjects ?? {}).map((subject) => this.pathOf(subject));
  }

  /** Drops one message, if it is there. */
  async remove(sequence: number): Promise<void> {
    const { connection } = this;
    try {
      await connection.call(() => connection.manager.streams.deleteMessage(this.name, sequence, false));
    } catch (error) {
      if (!hasCode(error, ...NOT_DELETED)) throw error;
    }
  }

  /** Drops the messages that match a pattern: all, or those before a sequence. */
  async purge(pattern: string, before?: number): Promise<void> {
    // The server takes a sequence of 0 or 1 to mean no limit.
    if (before !== undefined && before <= 1) return;
    const { connection } = this;
    const request = { filter: this.root + pattern, seq: before };
    await connection.call(() => connection.manager.streams.purge(this.name, request));
  }
}
