// Letters that follow an entity from worker to worker can change order. So whoever hears a client's messages says so,
// and the client's own worker keeps its `'leave'` back until all have been heard.
import { type Dated, forgetBefore } from '../replication/expiry.js';
import type { Host } from '../replication/host.js';
import type { ReceiptLetter } from './letters.js';
import type { Session } from './session.js';

/** How long (ms) a message may go unheard before it counts as lost. Owners miss a silent client only long after that. */
const LOST_MS = 2000;

export class Receipts {
  private serial = 0;
  private isStopped = false;
  /** By client, and then by serial: when each message was sent, oldest first. */
  private readonly unheard = new Map<string, Map<number, Dated>>();
  /** By client: those whose `'leave'` is held back, and what ends that wait. */
  private readonly leaving = new Map<string, { readonly session: Session; readonly end: () => void }>();
  /** By the address that they go to. */
  private readonly owed = new Map<number, ReceiptLetter['heard']>();
  private readonly idlers: (() => void)[] = [];

  constructor(private readonly host: Host) {}

  /** @returns the serial of a message that is about to be sent */
  expect(client: string): number {
    this.unheard.set(client, this.awaitedOf(client).set(++this.serial, { since: performance.now() }));
    return this.serial;
  }

  /** Call once a message from the worker at that address has been heard here. */
  give(address: number, client: string, serial: number): void {
    if (address === this.host.address) this.take(client, serial);
    else if (this.owed.has(address)) this.owed.get(address)?.push([client, serial]);
    else this.owed.set(address, [[client, serial]]);
  }

  take(client: string, serial: number): void {
    if (this.unheard.get(client)?.delete(serial) && this.awaitedOf(client).size === 0) this.leaving.get(client)?.end();
  }

  /** Call after each tick, so that a worker gets one letter however many of its clients have written. */
  sendOwed(): void {
    if (this.owed.size === 0) return;
    for (const [address, heard] of this.owed) this.host.sendTo<ReceiptLetter>(address, { heard });
    this.owed.clear();
  }

  /** Calls `leave` once all of a client's messages have been heard or lost, which may be at once. */
  afterLast(session: Session, leave: () => void): void {
    const client = session.client.id;
    const mustWait = !this.isStopped && this.awaitedOf(client).size > 0;
    const end = () => {
      clearTimeout(timer);
      this.unheard.delete(client);
      this.leaving.delete(client);
      leave();
      if (this.leaving.size === 0) for (const resolve of this.idlers.splice(0)) resolve();
    };
    const timer = mustWait ? setTimeout(end, LOST_MS) : undefined;
    if (mustWait) this.leaving.set(client, { session, end });
    else end();
  }

  /** A client's session, if that has ended and its `'leave'` is held back. */
  heldSession(client: string): Session | undefined {
    return this.leaving.get(client)?.session;
  }

  /** Resolves once no client is waiting to leave. */
  async settled(): Promise<void> {
    if (this.leaving.size > 0) await new Promise<void>((resolve) => this.idlers.push(resolve));
  }

  /** Waits no more, since a `'leave'` that is still here when the worker has stopped would be lost. */
  stop(): void {
    this.isStopped = true;
    for (const { end } of this.leaving.values()) end();
    this.sendOwed();
  }

  private awaitedOf(client: string): Map<number, Dated> {
    const unheard = this.unheard.get(client) ?? new Map<number, Dated>();
    forgetBefore(unheard, performance.now() - LOST_MS);
    return unheard;
  }
}
