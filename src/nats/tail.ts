import { AckPolicy, type ConsumerMessages, DeliverPolicy, type JsMsg } from '@nats-io/jetstream';
import { createInbox, nanos } from '@nats-io/transport-node';
import type { Unsubscribe } from '../cluster/bus/bus.js';
import { deliver } from '../cluster/bus/memory-bus.js';
import { ELECTION_MS, mayPass } from './errors.js';
import type { Stream } from './stream.js';

const HEARTBEAT_MS = 500;
const RETRY_MS = 100;

type Start = typeof DeliverPolicy.All | typeof DeliverPolicy.LastPerSubject;

/**
 * Reads a stream once and in order, through one short-lived consumer after another. The client's own ordered
 * consumer would do, but it takes a minute to notice that a restarted server has forgotten it.
 */
class Tail {
  /** The sequence up to which the handler has had everything. */
  private position = 0;
  /** Stands for the present consumer. Whatever comes from an earlier one is ignored. */
  private turn = 0;
  private messages: ConsumerMessages | undefined;
  private readonly openedAt = performance.now();
  private retry: NodeJS.Timeout | undefined;
  /** Set until the messages that were there at the start have been given. */
  private opening: { end: number; resolve: () => void; reject: (error: unknown) => void } | undefined;

  constructor(
    private readonly stream: Stream,
    private readonly start: Start,
    private readonly handler: (message: JsMsg) => void,
  ) {}

  async open(): Promise<void> {
    const { connection, name } = this.stream;
    const { state } = await connection.call(() => connection.manager.streams.info(name));
    connection.on('disconnect', this.resume).on('reconnect', this.resume).on('close', this.stop);
    await new Promise<void>((resolve, reject) => {
      this.opening = { end: state.last_seq, resolve, reject };
      this.resume();
    });
  }

  readonly stop = (): void => {
    this.dropConsumer();
    this.stream.connection.off('disconnect', this.resume).off('reconnect', this.resume).off('close', this.stop);
    this.opening?.reject(new Error('The bus is closed.'));
  };

  private readonly resume = (): void => {
    this.dropConsumer();
    const { turn } = this;
    this.consume(() => turn === this.turn).catch((error: unknown) => {
      if (turn !== this.turn) return;
      this.dropConsumer();
      // A cluster can place a consumer on a server that has died, and then never answers.
      const isPatient = mayPass(error) && performance.now() < this.openedAt + ELECTION_MS;
      if (!this.opening || isPatient) this.retry = setTimeout(this.resume, RETRY_MS);
      else {
        this.opening.reject(error);
        this.stop();
      }
    });
  };

  /** The server removes a consumer that nobody listens to. */
  private dropConsumer(): void {
    this.turn++;
    clearTimeout(this.retry);
    this.messages?.stop();
  }

  /** Runs one consumer, and rejects if that has lost a message or gone silent. */
  private async consume(isCurrent: () => boolean): Promise<void> {
    const { connection, name, root } = this.stream;
    const delivery = { deliver_subject: createInbox(connection.inboxPrefix), idle_heartbeat: nanos(HEARTBEAT_MS) };
    let received = 0;
    const callback = (message: JsMsg): void => {
      if (isCurrent() && message.info.deliverySequence !== ++received) this.resume();
      if (!isCurrent() || message.seq <= this.position) return;
      this.position = message.seq;
      this.stream.delivered = Math.max(this.stream.delivered, message.seq);
      deliver(this.handler, message);
      this.reach(message.seq);
    };
    const consumer = await connection.client.consumers.getBoundPushConsumer(delivery);
    const messages = await consumer.consume({ callback });
    if (!isCurrent()) return messages.stop();
    this.messages = messages;
    const notices = messages.status();

    const config = {
      ...delivery,
      ...(this.position === 0
        ? { deliver_policy: this.start }
        : { deliver_policy: DeliverPolicy.StartSequence, opt_start_seq: this.position + 1 }),
      filter_subject: `${root}>`,
      ack_policy: AckPolicy.None,
      flow_control: true,
      mem_storage: true,
      num_replicas: 1,
    };
    await connection.call(async () => (isCurrent() ? connection.manager.consumers.add(name, config) : null));
    this.reach(this.position);

    for await (const notice of notices) {
      if (notice.type === 'heartbeats_missed' || notice.type === 'consumer_deleted') break;
      if (notice.type !== 'heartbeat') continue;
      if (notice.lastConsumerSequence > received) break;
      this.reach(notice.lastStreamSequence);
    }
    throw new Error(`NATS stopped delivering ${name}.`);
  }

  private reach(sequence: number): void {
    if (!this.opening || sequence < this.opening.end) return;
    this.opening.resolve();
    this.opening = undefined;
  }
}

/** Gives what a stream holds, resolves, and then gives each new message, across outages. */
export async function tail(stream: Stream, start: Start, handler: (message: JsMsg) => void): Promise<Unsubscribe> {
  const reader = new Tail(stream, start, handler);
  await reader.open();
  return reader.stop;
}
