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

/** Gets a letter, with the entity that it was sent to. That is `null` for a letter sent to an address. */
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
  /** Resolves to `null` if no process has the entity. */
  track(entity: AnyEntity | number): Promise<Tracker | null>;
  /** Sends a letter to the process that owns an entity. It is dropped if the entity has been destroyed. */
  sendToOwner<Letter>(tracker: Tracker, letter: Letter): void;
  sendTo<Letter>(address: number, letter: Letter): void;
  /** @returns a function that stops it */
  onLetter<Letter>(handler: LetterHandler<Letter>): () => void;
}
