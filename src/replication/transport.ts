import { requireFunction, requireObject } from '../math/checks.js';

/** Carries whole binary messages between a client and a server, in order and with none lost. */
export interface Transport {
  /** Sends a message. The same bytes may go to other clients, so it must not change or transfer them. */
  send(bytes: Uint8Array): void;
  /** Called once, with what to call for each message that arrives. That keeps the bytes, so do not reuse them. */
  onMessage(handler: (bytes: Uint8Array | ArrayBuffer) => void): void;
  /** Ends the connection, after what has been sent. */
  close?(): void;
  /** Called once, with what to call when the connection has ended. */
  onClose?(handler: (reason?: string) => void): void;
}

export function requireTransport(transport: Transport): Transport {
  for (const name of ['send', 'onMessage'] as const) {
    const method = requireObject(transport, 'transport')[name];
    requireFunction(method, `transport.${name}`);
  }
  return transport;
}

class LocalEnd implements Transport {
  peer: LocalEnd = this;
  /** `null` marks the end. */
  private readonly inbox: (Uint8Array | null)[] = [];
  private handler: ((bytes: Uint8Array) => void) | undefined;
  private closeHandler: (() => void) | undefined;
  private isClosed = false;
  private isDelivering = false;

  send(bytes: Uint8Array): void {
    if (!this.isClosed) this.peer.deliver(bytes);
  }

  onMessage(handler: (bytes: Uint8Array) => void): void {
    this.handler = handler;
    this.deliver();
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = this.peer.isClosed = true;
    this.peer.deliver(null);
    this.deliver(null);
  }

  onClose(handler: () => void): void {
    this.closeHandler = handler;
  }

  private deliver(message?: Uint8Array | null): void {
    if (message !== undefined) this.inbox.push(message);
    if (this.isDelivering || this.handler === undefined) return;
    this.isDelivering = true;
    try {
      for (let next = this.inbox.shift(); next !== undefined; next = this.inbox.shift()) {
        if (next === null) this.closeHandler?.();
        else this.handler(next);
      }
    } finally {
      this.isDelivering = false;
    }
  }
}

/** The two ends of a connection within one process, which delivers at once. For single-player games and tests. */
export function transportPair(): [Required<Transport>, Required<Transport>] {
  const [a, b] = [new LocalEnd(), new LocalEnd()];
  a.peer = b;
  b.peer = a;
  return [a, b];
}
