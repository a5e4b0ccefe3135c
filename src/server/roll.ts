// What a worker tells those who have stopped hearing of its clients. Unless they are told to forget one, they take it for gone.
import type { QueryLetter } from './letters.js';

/** How long (s) a client that has gone is remembered. That is well past the silence after which it is missed. */
const MEMORY_SECONDS = 60;

interface Leaver {
  /** The id of its last entity. */
  readonly entity: number | null;
  /** Whether its `'leave'` has been heard, here or by another worker. */
  wasHeard: boolean;
  seconds: number;
}

export class Roll {
  private readonly leavers = new Map<string, Leaver>();

  noteLeft(client: string, entity: number | null): void {
    this.leavers.set(client, { entity, wasHeard: false, seconds: 0 });
  }

  noteHeard(client: string): void {
    const leaver = this.leavers.get(client);
    if (leaver) leaver.wasHeard = true;
  }

  countSecond(): void {
    for (const [client, leaver] of this.leavers) if (++leaver.seconds > MEMORY_SECONDS) this.leavers.delete(client);
  }

  /**
   * Whether the asker has no cause to miss a client. One with its live entity always has, for that to be cleared away.
   * @param connected the client, if it is still connected
   */
  mayForget({ client, entity, isLive }: QueryLetter, connected: Pick<Leaver, 'entity'> | undefined): boolean {
    if (connected) return entity === null || entity !== connected.entity;
    const leaver = this.leavers.get(client);
    return leaver !== undefined && ((entity !== null && entity !== leaver.entity) || (leaver.wasHeard && !isLive));
  }
}
