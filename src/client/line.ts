// The way to a server, over one transport after another: greeting, receipts, farewells and trying again.
import { messageOf } from '../math/thrown.js';
import { PROTOCOL_VERSION } from '../replication/encoding.js';
import { type Bye, type Hello, packJson, readBytes, Say, unpackJson, type Welcome } from '../replication/protocol.js';
import { requireTransport, type Transport } from '../replication/transport.js';
import { socketTransport } from './socket.js';

/** A WebSocket URL, a function that makes a transport for each attempt, or one transport, which cannot reconnect. */
export type Endpoint = string | URL | Transport | (() => Transport | Promise<Transport>);

interface LineSettings {
  readonly credentials: unknown;
  readonly reconnect: boolean;
  readonly timeout: number;
}

/** What its first two throw counts as damage to the message. */
interface LineHandler {
  welcomed(welcome: Welcome): void;
  received(message: Uint8Array): void;
  lost(reason: string, willRetry: boolean): void;
}

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 8000;

export class Line {
  state: 'connected' | 'connecting' | 'closed' = 'connecting';
  private transport: Transport | null = null;
  /** Rises when an attempt ends, so that what it says later is ignored. */
  private attempt = 0;
  private failures = 0;
  private ticket: string | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private silentSeconds = 0;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly settings: LineSettings,
    private readonly handler: LineHandler,
  ) {}

  async dial(): Promise<void> {
    const { endpoint, attempt, ticket } = this;
    const { credentials: given, timeout } = this.settings;
    const isCurrent = () => attempt === this.attempt;
    this.timer = setTimeout(() => this.lose(`timed out: no answer within ${timeout} s`, true), timeout * 1000);
    try {
      const credentials = typeof given === 'function' ? await given() : given;
      const hello = packJson<Hello>(Say.Hello, { version: PROTOCOL_VERSION, credentials, ticket });
      const isUrl = typeof endpoint === 'string' || endpoint instanceof URL;
      const transport = isUrl
        ? socketTransport(endpoint)
        : typeof endpoint === 'function'
          ? await endpoint()
          : endpoint;
      if (!isCurrent()) return transport.close?.();
      this.transport = requireTransport(transport);
      transport.onClose?.((reason) => {
        if (isCurrent()) this.lose(typeof reason === 'string' ? reason : 'the connection closed', true);
      });
      transport.onMessage((data) => isCurrent() && this.receive(data));
      this.send(hello);
    } catch (error) {
      if (isCurrent()) this.lose(messageOf(error), true);
    }
  }

  send(message: Uint8Array): void {
    const { attempt } = this;
    const fail = (error: unknown) => {
      if (attempt === this.attempt && this.state !== 'closed')
        this.lose(`the transport failed: ${messageOf(error)}`, true);
    };
    try {
      const result: unknown = this.transport?.send(message);
      if (result instanceof Promise) result.catch(fail);
    } catch (error) {
      fail(error);
    }
  }

  /** Counts time, to find a connection that has silently died. A long sleep says nothing about that. */
  wait(seconds: number): void {
    const { timeout } = this.settings;
    this.silentSeconds += Math.min(seconds, 1);
    if (this.state === 'connected' && this.silentSeconds > timeout)
      this.lose(`timed out: nothing came for ${timeout} s`, true);
  }

  /** Ends it for good. */
  close(reason: string): void {
    this.lose(reason, false, this.state === 'connected');
  }

  closeForDamage(error: unknown): void {
    this.close(`damaged message from the server: ${messageOf(error)}`);
  }

  private receive(data: unknown): void {
    this.silentSeconds = 0;
    try {
      const message = readBytes(data);
      if (message[0] === Say.Bye) {
        const { reason, mayRetry } = unpackJson<Bye>(message);
        this.lose(String(reason), mayRetry === true);
      } else if (this.state !== 'connected') this.greet(message);
      else if (message[0] === Say.Receipt) this.send(message);
      else {
        // Only a connection that works starts the waits afresh.
        if (message[0] === Say.Tick) this.failures = 0;
        this.handler.received(message);
      }
    } catch (error) {
      this.closeForDamage(error);
    }
  }

  private greet(message: Uint8Array): void {
    if (message[0] !== Say.Welcome) throw new TypeError('the first must be a welcome');
    const welcome = unpackJson<Welcome>(message);
    clearTimeout(this.timer);
    this.state = 'connected';
    this.ticket = welcome.ticket;
    this.handler.welcomed(welcome);
  }

  private lose(reason: string, mayRetry: boolean, saysBye = false): void {
    const { transport, endpoint, state } = this;
    if (state === 'closed') return;
    const canDial = typeof endpoint !== 'object' || endpoint instanceof URL;
    const willRetry = mayRetry && canDial && this.settings.reconnect && this.ticket !== undefined;
    clearTimeout(this.timer);
    this.attempt++;
    this.state = willRetry ? 'connecting' : 'closed';
    if (saysBye) this.send(packJson<Bye>(Say.Bye, { reason: '', mayRetry }));
    this.transport = null;
    try {
      transport?.close?.();
    } catch {
      // It is of no more use either way.
    }
    if (willRetry) {
      // At random, so that the clients of a server that restarts do not all come back at once.
      const wait = Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.failures++) * (0.5 + Math.random() / 2);
      this.timer = setTimeout(() => this.dial(), wait);
    }
    if (state === 'connected' || !willRetry) this.handler.lost(reason, willRetry);
  }
}
