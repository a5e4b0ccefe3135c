import { randomUUID } from 'node:crypto';
import { headers, type Msg } from '@nats-io/transport-node';
import type { Messages } from '../cluster/bus/bus.js';
import { deliver } from '../cluster/bus/memory-bus.js';
import type { Connection } from './connection.js';
import { tokenOf } from './names.js';
import { join, split } from './parts.js';

/** On each part of a message too big for one payload: the message's id, the part's index and the number of parts. */
const PART_HEADER = 'Portalcast-Part';
/** A message whose next part is this late has lost its sender. */
const ABANDONED_MS = 60_000;
const MAX_CACHED_SUBJECTS = 4096;

/** Puts big messages together again. The parts of different senders may be interleaved. */
class Joiner {
  private readonly unfinished = new Map<string, { parts: Uint8Array[]; heardAt: number }>();

  /** The whole message, if this was its last part and none was lost. */
  add(label: string, part: Uint8Array): Uint8Array | null {
    const [id, index, count] = label.split(' ');
    const parts = this.unfinished.get(id)?.parts ?? [];
    this.unfinished.delete(id);
    const now = performance.now();
    for (const [other, { heardAt }] of this.unfinished) if (now - heardAt > ABANDONED_MS) this.unfinished.delete(other);
    if (parts.length !== Number(index)) return null;
    if (parts.push(part) === Number(count)) return join(parts);
    this.unfinished.set(id, { parts, heardAt: now });
    return null;
  }
}

/** Messages as core NATS messages. One that fits a payload travels bare. */
export function natsMessages(connection: Connection, prefix: string): Messages {
  const { nats } = connection;
  const subjects = new Map<string, string>();

  function subjectOf(topic: string): string {
    let subject = subjects.get(topic);
    if (subject === undefined) {
      if (subjects.size === MAX_CACHED_SUBJECTS) subjects.clear();
      subject = `${prefix}.messages.${tokenOf(topic)}`;
      subjects.set(topic, subject);
    }
    return subject;
  }

  function publishInParts(subject: string, value: Uint8Array): void {
    const id = randomUUID();
    split(value, connection.maxBytes).forEach((part, index, parts) => {
      const label = headers();
      label.set(PART_HEADER, `${id} ${index} ${parts.length}`);
      nats.publish(subject, part, { headers: label });
    });
  }

  return {
    publish(topic, value) {
      if (!connection.isUp) return;
      if (value.length <= connection.maxBytes) nats.publish(subjectOf(topic), value);
      else publishInParts(subjectOf(topic), value);
    },
    subscribe(topic, handler) {
      const joiner = new Joiner();
      const callback = (error: Error | null, message: Msg): void => {
        if (error) console.error(`NATS ended the subscription to "${topic}":`, error);
        if (error || connection.isClosed) return;
        const { data } = message;
        const label = message.headers?.get(PART_HEADER);
        // The client never reuses what it has read, so a view stays valid.
        const value = label ? joiner.add(label, data) : new Uint8Array(data.buffer, data.byteOffset, data.length);
        if (value) deliver(handler, value);
      };
      const subscription = nats.subscribe(subjectOf(topic), { callback });
      return () => subscription.unsubscribe();
    },
  };
}
