/** Ends a subscription. No handler is called after it. */
export type Unsubscribe = () => void;

/** The latest value under a key. */
export interface Entry {
  readonly key: string;
  /** `null` if it has been erased. */
  readonly value: Uint8Array | null;
  /** Rises by one with every write to its table, restarts included. */
  readonly revision: number;
}

/** One entry of the log. */
export interface LogEntry {
  readonly topic: string;
  readonly value: Uint8Array;
  /** Its place in the whole log, from 1. Only entries that have been dropped leave gaps. */
  readonly sequence: number;
}

/** Messages that arrive at most once, in the order that one sender sent them. They may be of any size. */
export interface Messages {
  /** It never throws for an outage, and never calls a handler before it returns. */
  publish(topic: string, value: Uint8Array): void;
  /** It is in effect for whatever this process sends or writes after it. */
  subscribe(topic: string, handler: (value: Uint8Array) => void): Unsubscribe;
}

/** Small durable values by key, each at most 512 kB. */
export interface Table {
  /** `null` if the key has never been written, or is purged. It is never older than what `watch` has given. */
  read(key: string): Promise<Entry | null>;
  /**
   * @param expected write only if this is the key's revision; 0 if it has never been written
   * @returns the new revision, or `null` if `expected` was wrong
   */
  write(key: string, value: Uint8Array, expected?: number): Promise<number | null>;
  /** Removes a key's value, if it has one. */
  erase(key: string): Promise<void>;
  /** Drops a key, as if it had never been written, unless it has been since `revision`. Watchers are not told. */
  purge(key: string, revision: number): Promise<void>;
  /** Gives every key's entry, resolves, and then gives each change in order. After an outage it catches up. */
  watch(handler: (entry: Entry) => void): Promise<Unsubscribe>;
}

/** Durable values of any size. A name is saved at most once, and is loaded only after its save has resolved. */
export interface Files {
  /** Resolves once the whole value is stored. */
  save(folder: string, name: string, value: Uint8Array): Promise<void>;
  /** `null` if it is not there, or no longer whole. */
  load(folder: string, name: string): Promise<Uint8Array | null>;
  /** The names in a folder, half-saved ones included. */
  list(folder: string): Promise<string[]>;
  /** Leaves no trace of it. */
  remove(folder: string, name: string): Promise<void>;
}

/** One durable sequence that every worker reads in the same order. Entries are at most 512 kB. */
export interface Log {
  /**
   * @param expected append only if this is the sequence of the topic's latest entry
   * @returns the entry's sequence, or `null` if `expected` was wrong
   */
  append(topic: string, value: Uint8Array, expected?: number): Promise<number | null>;
  /** Gives every kept entry and then each new one, once and in order, across outages. */
  follow(handler: (entry: LogEntry) => void): Promise<Unsubscribe>;
  /** Drops a topic's entries that come before a sequence. */
  trim(topic: string, before: number): Promise<void>;
  /** Drops one entry, if it is still there. It must not be its topic's latest. */
  remove(topic: string, sequence: number): Promise<void>;
}

/**
 * All that workers need to work together. Topics, keys, folders and names are any text. Bytes that are handed to it
 * must not change afterwards. A call that rejects, as in an outage, may or may not have taken effect.
 */
export interface Bus {
  readonly messages: Messages;
  /** Who owns each scope. */
  readonly leases: Table;
  /** What all workers share: the clock's origin, and the scopes, portals and links that have changed. */
  readonly shared: Table;
  readonly files: Files;
  /** Entities' changes of scope. */
  readonly handovers: Log;
  /** The bus's own clock in milliseconds, so that workers need not trust theirs. */
  now(): Promise<number>;
  /** Lets go of its connection. Stop its workers first. */
  close(): Promise<void>;
}
