import type { Bus, Entry, Files, Log, LogEntry, Messages, Table, Unsubscribe } from './bus.js';

const MAX_VALUE_BYTES = 512 * 1024;

/** @internal Every bus has the same limit on tables and logs, so that a game which runs on one runs on all. */
export function checkValueSize(name: string, value: Uint8Array): void {
  if (value.length <= MAX_VALUE_BYTES) return;
  throw new RangeError(`The value for "${name}" has ${value.length} bytes, over the limit of ${MAX_VALUE_BYTES}.`);
}

/** @internal Calls a handler of any bus. It has no caller to throw to, and must not stop other deliveries. */
export function deliver<Item>(handler: (item: Item) => void, item: Item): void {
  try {
    handler(item);
  } catch (error) {
    console.error('A handler on the bus threw:', error);
  }
}

/** Gives items to the handlers that listened when they were sent: later, and in order. */
class Audience<Item> {
  private readonly listeners = new Set<{ handler: (item: Item) => void }>();

  get isEmpty(): boolean {
    return this.listeners.size === 0;
  }

  join(handler: (item: Item) => void, backlog: Iterable<Item> = []): Unsubscribe {
    const listener = { handler };
    this.listeners.add(listener);
    for (const item of backlog) this.sendTo(listener, item);
    return () => void this.listeners.delete(listener);
  }

  send(item: Item): void {
    for (const listener of this.listeners) this.sendTo(listener, item);
  }

  private sendTo(listener: { handler: (item: Item) => void }, item: Item): void {
    void Promise.resolve().then(() => {
      if (this.listeners.has(listener)) deliver(listener.handler, item);
    });
  }
}

function memoryMessages(): Messages {
  const audiences = new Map<string, Audience<Uint8Array>>();
  return {
    publish: (topic, value) => audiences.get(topic)?.send(value),
    subscribe(topic, handler) {
      const audience = audiences.get(topic) ?? new Audience();
      audiences.set(topic, audience);
      const leave = audience.join(handler);
      return () => {
        leave();
        if (audiences.get(topic)?.isEmpty) audiences.delete(topic);
      };
    },
  };
}

function memoryTable(): Table {
  const entries = new Map<string, Entry>();
  const watchers = new Audience<Entry>();
  let revision = 0;
  const put = (key: string, value: Uint8Array | null): number => {
    const entry = { key, value, revision: ++revision };
    // Deleting first keeps the map in order of revision.
    entries.delete(key);
    entries.set(key, entry);
    watchers.send(entry);
    return revision;
  };
  return {
    read: async (key) => entries.get(key) ?? null,
    async write(key, value, expected) {
      checkValueSize(key, value);
      return expected === undefined || expected === (entries.get(key)?.revision ?? 0) ? put(key, value) : null;
    },
    erase: async (key) => void put(key, null),
    async purge(key, latest) {
      if (entries.get(key)?.revision === latest) entries.delete(key);
    },
    watch: async (handler) => watchers.join(handler, entries.values()),
  };
}

function memoryFiles(): Files {
  const folders = new Map<string, Map<string, Uint8Array>>();
  return {
    save: async (folder, name, value) => void folders.set(folder, (folders.get(folder) ?? new Map()).set(name, value)),
    load: async (folder, name) => folders.get(folder)?.get(name) ?? null,
    list: async (folder) => [...(folders.get(folder)?.keys() ?? [])],
    async remove(folder, name) {
      const files = folders.get(folder);
      if (files?.delete(name) && files.size === 0) folders.delete(folder);
    },
  };
}

function memoryLog(): Log {
  const topics = new Map<string, LogEntry[]>();
  const followers = new Audience<LogEntry>();
  let sequence = 0;
  return {
    async append(topic, value, expected) {
      checkValueSize(topic, value);
      const entries = topics.get(topic) ?? [];
      if (expected !== undefined && expected !== (entries.at(-1)?.sequence ?? 0)) return null;
      const entry = { topic, value, sequence: ++sequence };
      entries.push(entry);
      topics.set(topic, entries);
      followers.send(entry);
      return sequence;
    },
    async follow(handler) {
      const kept = [...topics.values()].flat().sort((a, b) => a.sequence - b.sequence);
      return followers.join(handler, kept);
    },
    async trim(topic, before) {
      const kept = topics.get(topic)?.filter((entry) => entry.sequence >= before);
      if (kept?.length) topics.set(topic, kept);
      else topics.delete(topic);
    },
    async remove(topic, sequence) {
      const index = topics.get(topic)?.findIndex((entry) => entry.sequence === sequence) ?? -1;
      if (index >= 0) topics.get(topic)?.splice(index, 1);
    },
  };
}

/**
 * A bus for workers in one process, which needs nothing installed. What it holds lasts as long as the object does.
 * It has no connection, so `close` does nothing.
 */
export function memoryBus(): Bus {
  return {
    messages: memoryMessages(),
    leases: memoryTable(),
    shared: memoryTable(),
    files: memoryFiles(),
    handovers: memoryLog(),
    now: async () => performance.timeOrigin + performance.now(),
    close: async () => {},
  };
}
