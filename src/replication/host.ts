import type { Party, World } from '../index.js';
import type { AnyEntity } from '../scene/entity.js';
import type { AnyScope } from '../scene/scope.js';
import type { Broadcast } from './broadcast.js';

/** Follows an entity from scope to scope, whichever process owns it. */
export interface Tracker {
  readonly id: number;
  /** Its party when it was found. */
  readonly party: Party | null;
  /** Where it is, or was when it was destroyed. */
  readonly scope: AnyScope;
  release(): void;
}

/** How a letter to an entity is sent. */
export interface Postage {
  /** Keeps it for however long this process is cut off. Other letters wait only so long. */
  readonly isVital?: boolean;
  /** The address of the process where its entity was destroyed. That gets it, with no entity, unless it has stopped. */
  readonly lastOwner?: number;
}

/** @internal From a worker to its own server, of an entity that was handed over to a scope which it no longer has. */
export interface LossLetter {
  readonly lost: Pick<AnyEntity, 'baggage'>;
}

/** Gets a letter, with the entity that it was sent to. That is `null` if it is nowhere, or the letter went to an address. */
export type LetterHandler<Letter> = (letter: Letter, entity: AnyEntity | null) => void;

/**
 * What serving clients needs of a process: a plain world, or a worker. Letters are values that `structuredClone`
 * would copy. They arrive at most once, and in order except around a handover.
 */
export interface Host {
  readonly world: World;
  /** The frames that clients may see, of any scope, wherever it lives. */
  readonly broadcast: Broadcast;
  /** Names this process among all that share the world. */
  readonly address: number;
  /** Differs between worlds whose ids and ticks have nothing to do with each other. */
  readonly worldId: string;
  /** Tells a scope from others that have had its id. */
  keyOf(scope: AnyScope): string;
  /** The scope of that id, unless it has another key than the one given. */
  findScope(id: string, key: string | undefined): AnyScope | undefined;
  /** The same, after waiting a while for word of it from another process. */
  seekScope(id: string, key: string | undefined): Promise<AnyScope | undefined>;
  /** The address of a scope's owner, if it has one. */
  ownerOf(scope: AnyScope): number | undefined;
  /**
   * Starts to follow an entity, if this process owns it. Where letters take time, the owner tags it with the client's
   * claim as it finds it, since another's `'leave'` may get there before this one's first letter.
   */
  trackHere(entity: AnyEntity | number, client: string): Tracker | undefined;
  /** The same, if any other process does. */
  seek(id: number, client: string): Promise<Tracker | undefined>;
  /** Whether an entity that is gone has been brought back here, as another object, by a checkpoint. */
  isRevived(entity: AnyEntity): boolean;
  /** Sends a letter to the process that owns an entity. If it no longer exists, that is the owner of its last scope. */
  sendToOwner<Letter>(tracker: Tracker, letter: Letter, postage?: Postage): void;
  sendTo<Letter>(address: number, letter: Letter): void;
  /** @returns a function that stops it */
  onLetter<Letter>(handler: LetterHandler<Letter>): () => void;
  /**
   * Calls a handler as this process starts to stop, while it can still send letters.
   * @returns a function that stops it
   */
  onStop(handler: () => void): () => void;
}
