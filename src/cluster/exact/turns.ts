/**
 * Runs jobs one to a microtask. Whoever awaits a promise that a job resolves thus wakes before the next job runs, and
 * reads its own result even from a hit that the next one writes too.
 */
export class Turns {
  private last: Promise<void> = Promise.resolve();

  add(job: () => void, onError: (error: unknown) => void): void {
    this.last = this.last.then(() => {
      try {
        job();
      } catch (error) {
        onError(error);
      }
    });
  }
}
