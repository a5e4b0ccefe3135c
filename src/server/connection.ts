// One transport, held to the limits in both directions. Nothing that it or its client does gets out as an exception.
import { messageOf } from '../math/thrown.js';
import { isSameBytes, PROTOCOL_VERSION } from '../replication/encoding.js';
import { type Bye, type Hello, packJson, packMessage, readBytes, Say, unpackJson } from '../replication/protocol.js';
import type { Transport } from '../replication/transport.js';
import { Allowance, type Limits, nestsDeeperThan } from './limits.js';

interface ConnectionHandler {
  hello(hello: Hello): void;
  /** One of the game's messages, checked but still packed. */
  message(message: Uint8Array): void;
  closed(reason: string): void;
}

/** A place in what has been sent. Its receipt is random, so that a client cannot claim to have read that far. */
interface Mark {
  readonly receipt: Uint8Array;
  readonly time: number;
  readonly bytes: number;
  readonly snapshotBytes: number;
}

/** How many receipts are asked for while a queue fills. */
const MARKS_PER_QUEUE = 8;

export class Connection {
  /** Why it ended, once it has. */
  closedFor: string | null = null;
  private hasGreeted = false;
  private readonly messages: Allowance;
  private readonly bytes: Allowance;
  private readonly marks: Mark[] = [];
  private unmarkedBytes = 0;
  private unmarkedSnapshotBytes = 0;
  private queuedBytes = 0;
  private queuedSnapshotBytes = 0;

  constructor(
    private readonly transport: Transport,
    private readonly limits: Limits,
    public handler: ConnectionHandler,
  ) {
    this.messages = new Allowance(limits.maxMessagesPerSecond, 1);
    this.bytes = new Allowance(limits.maxBytesPerSecond, limits.maxMessageBytes);
  }

  /** Whether a further snapshot must wait. That is what bounds the snapshots in the queue. */
  get isCongested(): boolean {
    return this.queuedBytes + this.queuedSnapshotBytes > this.limits.maxQueuedBytes;
  }

  start(): void {
    this.transport.onClose?.((reason) => this.end(typeof reason === 'string' ? reason : 'the connection closed'));
    this.transport.onMessage((data) => this.receive(data));
  }

  send(message: Uint8Array, isSnapshot = false): void {
    const { maxQueuedBytes } = this.limits;
    if (this.closedFor !== null) return;
    if (this.queuedBytes > maxQueuedBytes) {
      this.drop(`too slow: more than ${maxQueuedBytes} bytes are waiting for it`, true);
      return;
    }
    if (isSnapshot) {
      this.queuedSnapshotBytes += message.length;
      this.unmarkedSnapshotBytes += message.length;
    } else {
      this.queuedBytes += message.length;
      this.unmarkedBytes += message.length;
    }
    this.write(message);
    if (this.unmarkedBytes + this.unmarkedSnapshotBytes > maxQueuedBytes / MARKS_PER_QUEUE) this.askForReceipt();
  }

  /** Call now and then, to find a client that has silently gone. */
  checkPulse(): void {
    const { timeout } = this.limits;
    if (this.marks.length > 0 && performance.now() - this.marks[0].time > timeout * 1000)
      this.drop(`timed out: it acknowledged nothing for ${timeout} s`, true);
    else this.askForReceipt();
  }

  drop(reason: string, mayRetry = false): void {
    this.end(reason, packJson<Bye>(Say.Bye, { reason, mayRetry }));
  }

  private end(reason: string, farewell?: Uint8Array): void {
    if (this.closedFor !== null) return;
    this.closedFor = reason;
    if (farewell !== undefined) this.write(farewell);
    try {
      this.transport.close?.();
    } catch {
      // It is of no more use either way.
    }
    this.handler.closed(reason);
  }

  private write(message: Uint8Array): void {
    const fail = (error: unknown) => this.end(`the transport failed: ${messageOf(error)}`);
    try {
      const result: unknown = this.transport.send(message);
      if (result instanceof Promise) result.catch(fail);
    } catch (error) {
      fail(error);
    }
  }

  private askForReceipt(): void {
    if (this.closedFor !== null) return;
    const receipt = packMessage(Say.Receipt, crypto.getRandomValues(new Uint8Array(8)));
    const { unmarkedBytes: bytes, unmarkedSnapshotBytes: snapshotBytes } = this;
    this.marks.push({ receipt, time: performance.now(), bytes, snapshotBytes });
    this.unmarkedBytes = this.unmarkedSnapshotBytes = 0;
    this.write(receipt);
  }

  private receive(data: unknown): void {
    if (this.closedFor !== null) return;
    try {
      const offence = this.take(readBytes(data));
      if (offence !== undefined) this.drop(offence);
    } catch (error) {
      this.drop(`malformed message: ${messageOf(error)}`);
    }
  }

  /** @returns the rule that the message breaks, if any */
  private take(message: Uint8Array): string | undefined {
    const { maxMessageBytes, maxMessageDepth, maxMessagesPerSecond, maxBytesPerSecond } = this.limits;
    const kind = message[0];
    if (kind === Say.Receipt) return this.takeReceipt(message);
    if (message.length - 1 > maxMessageBytes) return `message too large: the limit is ${maxMessageBytes} bytes`;
    if (!this.messages.spend(1)) return `too many messages: the limit is ${maxMessagesPerSecond} a second`;
    if (!this.bytes.spend(message.length - 1)) return `too much data: the limit is ${maxBytesPerSecond} bytes a second`;
    if (!(this.hasGreeted ? kind === Say.Json || kind === Say.Bytes || kind === Say.Bye : kind === Say.Hello))
      return `malformed message: ${this.hasGreeted ? 'its kind is unknown' : 'the first must be a hello'}`;
    const body = kind === Say.Bytes ? null : unpackJson<Hello | null>(message);
    if (nestsDeeperThan(maxMessageDepth, body)) return `message too deep: the limit is ${maxMessageDepth} levels`;
    if (kind === Say.Bye) this.end('the client left');
    else if (kind !== Say.Hello) this.handler.message(message);
    else if (body?.version !== PROTOCOL_VERSION) return `wrong version: this server speaks version ${PROTOCOL_VERSION}`;
    else {
      this.hasGreeted = true;
      this.handler.hello(body);
    }
    return undefined;
  }

  private takeReceipt(message: Uint8Array): string | undefined {
    const mark = this.marks.shift();
    if (mark === undefined || !isSameBytes(mark.receipt, message))
      return 'malformed message: it acknowledges what was never sent';
    this.queuedBytes -= mark.bytes;
    this.queuedSnapshotBytes -= mark.snapshotBytes;
    return undefined;
  }
}
