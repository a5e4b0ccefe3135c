// Carries items between workers so that a stop loses none. One that stops tells all how far it got with each sender's,
// and they take back the rest. Nothing is sent again on a guess, so nothing comes twice.
import { type Dated, forgetBefore } from '../../replication/expiry.js';
import type { Line, Post, Route } from './post.js';

/** How long (ms) a sender can take an item back. What it needs for that is remembered twice as long. */
const KEEP_MS = 5000;
/** How long (ms) a worker that is stopping waits for an answer. */
const ANSWER_MS = 500;

export class Courier<Item> {
  private serial = 0;
  private isClosed = false;
  /** By serial. */
  private readonly sent = new Map<number, Dated & { readonly address: number; readonly item: Item }>();
  /** By address: the latest item taken from each worker, and the workers that take no more. */
  private readonly taken = new Map<number, Dated & { readonly serial: number }>();
  private readonly closed = new Map<number, Dated>();
  /** Those that gave no receipt, which are not waited for again. */
  private readonly silent = new Set<number>();
  private readonly items: Route<[serial: number, item: Item]>;
  private readonly farewells: Route<[sender: number, serial: number][]>;
  private readonly receipts: Line<null, true>;
  private readonly heirs: Line<null, number>;

  constructor(post: Post, address: number, onItem: (item: Item) => void, onReturned: (items: Item[]) => void) {
    this.items = post.route('item', ([serial, item], sender) => {
      if (this.isClosed) return;
      this.taken.delete(sender);
      this.taken.set(sender, { serial, since: performance.now() });
      onItem(item);
    });
    this.farewells = post.route('farewell', (taken, sender) =>
      onReturned(this.takeBack(sender, new Map(taken).get(address) ?? 0)),
    );
    this.receipts = post.line('receipt', (_, reply) => reply(true));
    this.heirs = post.line('heir', (_, reply) => this.isClosed || reply(address));
  }

  /** @returns `false` if that worker is known to have stopped */
  send(address: number, item: Item): boolean {
    if (this.closed.has(address)) return false;
    this.sent.set(++this.serial, { address, item, since: performance.now() });
    this.items.send(address, [this.serial, item]);
    return true;
  }

  forgetOld(): void {
    const now = performance.now();
    forgetBefore(this.sent, now - KEEP_MS);
    forgetBefore(this.taken, now - 2 * KEEP_MS);
    forgetBefore(this.closed, now - 2 * KEEP_MS);
  }

  /** Takes no more items. It may be called again, to tell the workers that have started since. */
  close(): void {
    this.isClosed = true;
    this.farewells.sendToAll([...this.taken].map(([sender, { serial }]) => [sender, serial]));
  }

  /** The address of any worker that is not stopping. */
  findHeir(): Promise<number | undefined> {
    return this.heirs.askAll(null, ANSWER_MS);
  }

  /** Resolves once all that was sent has been taken or returned, unless its worker is silent. */
  async settle(): Promise<void> {
    const addresses = new Set([...this.sent.values()].map(({ address }) => address));
    const ask = async (address: number) => {
      if (!this.silent.has(address) && !(await this.receipts.ask(address, null, ANSWER_MS))) this.silent.add(address);
    };
    await Promise.all([...addresses].map(ask));
  }

  private takeBack(from: number, lastTaken: number): Item[] {
    this.forgetOld();
    this.closed.set(from, { since: performance.now() });
    const sent = [...this.sent].filter(([, { address }]) => address === from);
    for (const [serial] of sent) this.sent.delete(serial);
    return sent.filter(([serial]) => serial > lastTaken).map(([, { item }]) => item);
  }
}
