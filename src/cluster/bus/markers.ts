// What is destroyed leaves a marker in its table, for the workers that have yet to hear of it. Those are purged once
// they are old, so that a game which makes scopes and portals without end does not fill the store.
import type { Context } from '../context.js';
import type { Table } from './bus.js';

/** How long a marker is kept, in leases. A worker that is cut off for longer finds the key missing instead. */
const KEPT_LEASES = 10;

export class Markers {
  /** Oldest first. */
  private readonly byKey = new Map<string, { readonly revision: number; readonly seenAt: number }>();

  constructor(
    private readonly context: Context,
    private readonly table: Table,
  ) {}

  has(key: string): boolean {
    return this.byKey.has(key);
  }

  add(key: string, revision: number): void {
    this.byKey.delete(key);
    this.byKey.set(key, { revision, seenAt: performance.now() });
  }

  delete(key: string): void {
    this.byKey.delete(key);
  }

  /**
   * Purges the old ones that `isNeeded` does not pick, and tells `onPurged` of each.
   * @param watched the latest revision that the table's watch has given
   */
  async purge(watched: number, isNeeded: (key: string) => boolean, onPurged?: (key: string) => void): Promise<void> {
    const { byKey, table, context } = this;
    const cutoff = performance.now() - KEPT_LEASES * context.settings.leaseMs;
    for (const [key, marker] of byKey) {
      if (marker.seenAt > cutoff || context.waits.closed) return;
      // The latest entry stays, as only a later one shows a watcher that it has missed something.
      if (marker.revision >= watched || isNeeded(key)) continue;
      // Every worker gets here, and a read costs the server less.
      if ((await table.read(key))?.revision === marker.revision) await table.purge(key, marker.revision);
      if (byKey.get(key) !== marker || isNeeded(key)) continue;
      byKey.delete(key);
      onPurged?.(key);
    }
  }
}
