import { decode, encode } from '../../replication/encoding.js';
import type { Context } from '../context.js';

const EVERYONE = 'workers';
const topicOf = (address: number) => `worker ${address}`;

/** Messages of one kind between workers. They arrive at most once. */
export interface Route<Body> {
  send(address: number, body: Body): void;
  sendToAll(body: Body): void;
}

/** Questions of one kind to other workers. Each resolves to its first answer, or to `undefined` if none comes in time. */
export interface Line<Question, Answer> {
  ask(address: number, question: Question, timeoutMs: number): Promise<Answer | undefined>;
  askAll(question: Question, timeoutMs: number): Promise<Answer | undefined>;
}

/** A worker's letterbox on the bus. */
export class Post {
  private readonly handlers = new Map<string, (body: never, sender: number) => void>();
  private readonly awaited = new Map<number, (answer: unknown) => void>();
  private readonly answers = this.route<[number, unknown]>('answer', ([id, answer]) => this.awaited.get(id)?.(answer));
  private questions = 0;

  constructor(private readonly context: Context) {}

  /** @returns a function that closes it */
  open(): () => void {
    const { bus, address, report } = this.context;
    const receive = (bytes: Uint8Array) => {
      try {
        const [kind, sender, body] = decode<[string, number, never]>(bytes);
        this.handlers.get(kind)?.(body, sender);
      } catch (error) {
        report(error);
      }
    };
    const stops = [EVERYONE, topicOf(address)].map((topic) => bus.messages.subscribe(topic, receive));
    return () => {
      for (const stop of stops) stop();
      for (const end of this.awaited.values()) end(undefined);
    };
  }

  route<Body>(kind: string, handler: (body: Body, sender: number) => void): Route<Body> {
    const publish = (topic: string, body: Body) =>
      this.context.bus.messages.publish(topic, encode([kind, this.context.address, body]));
    this.handlers.set(kind, handler);
    return { send: (address, body) => publish(topicOf(address), body), sendToAll: (body) => publish(EVERYONE, body) };
  }

  /** @param handler calls `reply` if it has an answer, now or later */
  line<Question, Answer>(
    kind: string,
    handler: (question: Question, reply: (answer: Answer) => void) => void,
  ): Line<Question, Answer> {
    const route = this.route<[number, Question]>(kind, ([id, question], sender) =>
      handler(question, (answer) => this.answers.send(sender, [id, answer])),
    );
    return {
      ask: (address, question, timeoutMs) => this.expect((id) => route.send(address, [id, question]), timeoutMs),
      askAll: (question, timeoutMs) => this.expect((id) => route.sendToAll([id, question]), timeoutMs),
    };
  }

  private expect<Answer>(send: (id: number) => void, timeoutMs: number): Promise<Answer | undefined> {
    if (this.context.waits.closed) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const id = ++this.questions;
      send(id);
      const end = (answer?: unknown) => {
        clearTimeout(timer);
        this.awaited.delete(id);
        resolve(answer as Answer | undefined);
      };
      const timer = setTimeout(end, timeoutMs);
      this.awaited.set(id, end);
    });
  }
}
