/** How long (ms) to leave a bus alone after a call to it has failed. */
const RETRY_MS = 100;

/** Thrown into whatever a worker was waiting for when it stopped, or when it gave up its scopes. */
export class Abandoned extends Error {}

interface Wait {
  readonly isOver: () => boolean;
  readonly end: (wasMet: boolean) => void;
}

/** All that a worker waits for, so that stopping it leaves no timer behind. */
export class Waits {
  closed = false;
  private readonly open = new Set<Wait>();

  constructor(private readonly report: (error: unknown) => void) {}

  /** Resolves to whether a condition came true in time. It is looked at on each `check`. */
  until(isOver: () => boolean, timeoutMs = Infinity): Promise<boolean> {
    if (isOver()) return Promise.resolve(true);
    if (this.closed) return Promise.resolve(false);
    return new Promise((resolve) => {
      const timer = timeoutMs < Infinity ? setTimeout(() => wait.end(isOver()), timeoutMs) : undefined;
      const wait: Wait = {
        isOver,
        end: (wasMet) => {
          clearTimeout(timer);
          this.open.delete(wait);
          resolve(wasMet);
        },
      };
      this.open.add(wait);
    });
  }

  async pause(ms: number): Promise<void> {
    await this.until(() => false, ms);
  }

  check(): void {
    for (const wait of this.open) if (wait.isOver()) wait.end(true);
  }

  /** Repeats a call to the bus through an outage, for as long as it is wanted. */
  async persist<Result>(call: () => Promise<Result>, isWanted = () => true): Promise<Result> {
    for (let failures = 0; !this.closed && isWanted(); failures++) {
      try {
        return await call();
      } catch (error) {
        if (failures === 0 && !this.closed) this.report(error);
      }
      await this.pause(RETRY_MS);
    }
    throw new Abandoned();
  }

  /** Lets work go on in the background. */
  run(work: Promise<unknown>): void {
    work.catch((error) => error instanceof Abandoned || this.closed || this.report(error));
  }

  close(): void {
    this.closed = true;
    for (const wait of this.open) wait.end(false);
  }
}
