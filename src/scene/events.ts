import { requireFunction } from '../math/checks.js';
import type { CallQueue, Recipient } from './call-queue.js';

class Listener<Event> implements Recipient<Event> {
  listening = true;

  constructor(private readonly handler: (event: Event) => void) {}

  receive(_call: number, event: Event): void {
    if (this.listening) this.handler(event);
  }
}

/** The handlers of one kind of event. */
export class Channel<Event> {
  private readonly listeners: Listener<Event>[] = [];

  constructor(private readonly calls: CallQueue) {}

  /** Whether an event is worth making. */
  get isHeard(): boolean {
    return this.listeners.length > 0;
  }

  listen(handler: (event: Event) => void): () => void {
    requireFunction(handler, 'handler');
    const listener = new Listener(handler);
    this.listeners.push(listener);
    return () => {
      if (listener.listening) this.listeners.splice(this.listeners.indexOf(listener), 1);
      listener.listening = false;
    };
  }

  post(event: Event): void {
    for (let i = 0; i < this.listeners.length; i++) this.calls.post(this.listeners[i], 0, event);
  }
}
