import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type JetStreamClient, type JetStreamManager, jetstreamManager } from '@nats-io/jetstream';
import {
  connect,
  errors,
  type NatsConnection,
  type NatsConnectionImpl,
  type NodeConnectionOptions,
} from '@nats-io/transport-node';
import { failure, wasPutOff } from './errors.js';

/** How long a call waits for the server to come back, or to answer. */
const PATIENCE_MS = 2000;
const RETRY_MS = 20;
/** Room for headers in a payload. */
const HEADER_BYTES = 256;

const DEFAULTS: NodeConnectionOptions = {
  maxReconnectAttempts: -1,
  ignoreAuthErrorAbort: true,
  reconnectTimeWait: 100,
  reconnectJitter: 50,
  reconnectJitterTLS: 100,
  timeout: 5000,
  // A link that goes silent without closing is given up after three of these.
  pingInterval: 2000,
  noAsyncTraces: true,
};

/** The client drops a URL's scheme and credentials, so they are turned into options. */
function optionsInUrl(server: string): NodeConnectionOptions {
  if (!URL.canParse(server)) return {};
  const { protocol, username, password } = new URL(server);
  const [user, pass] = [username, password].map(decodeURIComponent);
  return { ...(protocol === 'tls:' && { tls: {} }), ...(pass ? { user, pass } : user ? { token: user } : {}) };
}

/** A connection to NATS that outlasts outages. */
export class Connection extends EventEmitter<{ disconnect: []; reconnect: []; close: [] }> {
  readonly client: JetStreamClient;
  isUp = true;
  isClosed = false;
  /** The most bytes that one message can carry. */
  maxBytes = 0;
  private closing: Promise<void> | undefined;

  static async open(options: NodeConnectionOptions): Promise<Connection> {
    const servers = [options.servers ?? []].flat();
    const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
    const settings = Object.assign({}, DEFAULTS, ...servers.map(optionsInUrl), given);
    const nats = await connect(settings).catch((cause: unknown) => {
      const where = servers.map((server) => server.replace(/^.*@/, '')).join(', ') || 'its default address';
      if (cause instanceof errors.AuthorizationError) throw failure(`NATS at ${where} refused the credentials`, cause);
      throw failure(`Cannot connect to NATS at ${where} (\`nats-server -a 127.0.0.1 -js\` starts one)`, cause);
    });
    const manager = await jetstreamManager(nats, { timeout: PATIENCE_MS, checkAPI: false });
    return new Connection(nats, manager, options.inboxPrefix);
  }

  private constructor(
    readonly nats: NatsConnection,
    readonly manager: JetStreamManager,
    readonly inboxPrefix: string | undefined,
  ) {
    super();
    this.client = manager.jetstream();
    this.setMaxListeners(0);
    this.noteUp();
    void this.followStatus();
  }

  /** Makes a request. In an outage it waits for the server first, since the client would drop it unsent. */
  async call<Result>(request: () => Promise<Result>, askedAt = performance.now()): Promise<Result> {
    if (!this.isUp && !this.isClosed) {
      await once(this, 'reconnect', { signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => {});
    }
    if (this.isClosed) throw new Error('The bus is closed.');
    if (!this.isUp) throw new Error('NATS is out of reach.');
    return request().catch(async (cause: unknown) => {
      if (cause instanceof errors.TimeoutError) throw failure('NATS did not answer', cause);
      if (!wasPutOff(cause)) throw cause;
      // The client's own words for this are that JetStream is not enabled.
      if (performance.now() > askedAt + PATIENCE_MS)
        throw new Error('NATS did not answer: a stream has no leader, or is gone.', { cause });
      await sleep(RETRY_MS);
      return this.call(request, askedAt);
    });
  }

  close(): Promise<void> {
    this.closing ??= this.flushAndClose();
    return this.closing;
  }

  private async flushAndClose(): Promise<void> {
    const flushed = this.isUp && this.nats.flush().catch(() => {});
    this.noteClosed();
    await Promise.race([flushed, sleep(PATIENCE_MS, undefined, { ref: false })]);
    await this.nats.close();
    // The client leaves a socket open if it is waiting for a frozen server's greeting.
    (this.nats as NatsConnectionImpl).protocol.transport.discard();
  }

  private async followStatus(): Promise<void> {
    for await (const { type } of this.nats.status()) {
      if (type === 'disconnect') this.noteDown();
      else if (type === 'close') this.noteClosed();
      else if (type === 'reconnect' && !this.isClosed) this.noteUp();
    }
  }

  private noteUp(): void {
    if (this.nats.info) this.maxBytes = this.nats.info.max_payload - HEADER_BYTES;
    this.isUp = true;
    this.emit('reconnect');
  }

  private noteDown(): void {
    this.isUp = false;
    this.emit('disconnect');
  }

  private noteClosed(): void {
    this.isUp = false;
    this.isClosed = true;
    this.emit('close');
  }
}
