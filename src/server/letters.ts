// What servers on different workers say to each other about a client.
import type { Party } from '../index.js';
import type { LossLetter } from '../replication/host.js';
import type { Order } from './served-client.js';

/** What the owner of a client's entity is told. */
export type News =
  | { readonly kind: 'message'; readonly message: Uint8Array }
  | { readonly kind: 'leave'; readonly reason: string; readonly heldSeconds: number }
  /** That it has another entity now, or is heard elsewhere, so that no more news is to be expected. */
  | { readonly kind: 'reassigned' }
  /** That the client is still there. When these stop, so has the worker that it was connected to. */
  | { readonly kind: 'pulse' };

export interface NewsLetter {
  readonly client: string;
  /** The address of the worker that it is connected to. */
  readonly from: number;
  readonly party: Party | null;
  readonly news: News;
  /** Only for a message, whose receipt names it. */
  readonly serial?: number;
}

/** To the worker that clients are connected to: which of their messages have been heard. */
export interface ReceiptLetter {
  readonly heard: [client: string, serial: number][];
}

/** To the worker that a client was connected to: that its `'leave'` has been heard, so that nobody need make up for it. */
export interface LeftLetter {
  readonly left: string;
}

export interface OrderLetter {
  readonly client: string;
  readonly order: Order;
}

/** From a worker that has stopped hearing of a client. If it has no cause to miss it, it is told `'reassigned'`. */
export interface QueryLetter {
  readonly client: string;
  readonly asker: number;
  /** The entity that it takes for the client's, if any. */
  readonly entity: number | null;
  readonly isLive: boolean;
}

/** To the owner of an entity that was found for a client, which has no use for it after all. */
export interface WaiverLetter {
  readonly claimant: string;
}

/** @internal */
export type Letter = LeftLetter | LossLetter | NewsLetter | OrderLetter | QueryLetter | ReceiptLetter | WaiverLetter;
