import { requireChoice, requireFunction } from '../math/checks.js';

type Handler = (...values: never) => unknown;

/** Events whose handlers can harm neither each other nor the caller: what they throw or reject with is reported. */
export class Emitter<Events extends { [Name in keyof Events]: unknown[] }> {
  private readonly handlers = new Map<keyof Events, readonly Handler[]>();

  constructor(
    private readonly names: readonly (keyof Events)[],
    readonly onError: (error: unknown) => void = console.error,
  ) {}

  on<Name extends keyof Events>(name: Name, handler: (...values: Events[Name]) => unknown): () => void {
    requireChoice<keyof Events>(name, this.names, 'name');
    requireFunction(handler, 'handler');
    const others = () => this.handlers.get(name)?.filter((other) => other !== handler) ?? [];
    this.handlers.set(name, [...others(), handler]);
    return () => void this.handlers.set(name, others());
  }

  emit<Name extends keyof Events>(name: Name, ...values: Events[Name]): void {
    for (const handler of this.handlers.get(name) ?? []) {
      try {
        const result = (handler as (...values: Events[Name]) => unknown)(...values);
        if (result instanceof Promise) result.catch(this.onError);
      } catch (error) {
        this.onError(error);
      }
    }
  }
}
