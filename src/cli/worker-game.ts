import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import type { Worker } from '../cluster/index.js';

/** How long the last checkpoint waits for the game's clean-up. */
const CLEAN_UP_SECONDS = 5;

/** The game's own code failed. Its `cause` says how. */
export class GameError extends Error {}

/** The module given to `--game`. Its default export gets the worker, and may return a clean-up function. */
export class Game {
  private cleanUp: unknown;
  private stopping: Promise<void> | undefined;

  static async load(path: string): Promise<Game> {
    const { default: setUp } = await import(pathToFileURL(path).href).catch((cause: NodeJS.ErrnoException) => {
      const what = `Cannot load the game module ${path}`;
      throw cause?.code === 'ERR_MODULE_NOT_FOUND'
        ? new GameError(`${what}: ${cause.message}`)
        : new GameError(what, { cause });
    });
    if (typeof setUp === 'function') return new Game(path, setUp);
    throw new GameError(`The game module ${path} needs a default export: a function that takes the worker.`);
  }

  private constructor(
    private readonly path: string,
    private readonly setUp: (worker: Worker) => unknown,
  ) {}

  async start(worker: Worker): Promise<void> {
    try {
      this.cleanUp = await this.setUp(worker);
    } catch (cause) {
      throw new GameError(`The game module ${this.path} failed to start`, { cause });
    }
  }

  /** Cleans up once, however often it is called. */
  async stop(): Promise<void> {
    // One of the game's own handlers may be what is stopping it.
    await Promise.resolve();
    if (typeof this.cleanUp === 'function') this.stopping ??= this.finish(this.cleanUp as () => unknown);
    await this.stopping;
  }

  private async finish(cleanUp: () => unknown): Promise<void> {
    const late = Symbol();
    const what = `The game module ${this.path} failed to clean up`;
    const outcome = await Promise.race([
      (async () => cleanUp())(),
      sleep(CLEAN_UP_SECONDS * 1000, late, { ref: false }),
    ]).catch((cause: unknown) => {
      throw new GameError(what, { cause });
    });
    if (outcome === late) throw new GameError(`${what} within ${CLEAN_UP_SECONDS} seconds.`);
  }
}
