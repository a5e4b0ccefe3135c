// Removes what is stored of scopes that are gone and have no owner to see to it. If one was being merged into another
// when its worker died, those who had gone there are sent on first.
import { findStranded } from '../handover/stranded.js';
import type { Parts } from '../parts.js';
import type { Lease, Merger } from './leases.js';
import { Tenure } from './tenure.js';

export class Sweeper {
  constructor(private readonly parts: Parts) {}

  async sweep(): Promise<void> {
    const { leases, journal, layout, ownership, keeper, context } = this.parts;
    const keys = new Set([
      ...leases.keys(),
      ...journal.backlog.flatMap(({ passage }) => (passage ? journal.destinationOf(passage) : [])),
    ]);
    for (const scope of context.world.scopes) keys.delete(layout.keyOf(scope));
    for (const key of keys) {
      const isLeft = () => leases.get(key) !== null && !leases.held(key) && !ownership.holds(key);
      if (!isLeft() || !(await layout.isGone(key))) continue;
      // A beaten scope has no record, but has a lease while it is being emptied.
      const lease = await leases.refresh(key);
      if (!isLeft()) continue;
      if (lease?.merger) await this.finishMerge(key, lease, lease.merger);
      else await keeper.discard(key);
    }
  }

  private async finishMerge(key: string, lease: Lease, merger: Merger): Promise<void> {
    const { leases, journal, keeper, context } = this.parts;
    const isLast = !this.maySendMore(key, merger);
    if (!isLast && findStranded(journal.backlog, key).entities.length === 0) return;
    const tenure = new Tenure(null, key, context, leases, () => {
      tenure.isOver = true;
    });
    await tenure.take(lease);
    await journal.fence(tenure);
    const stranded = findStranded(journal.backlog, key);
    if (stranded.entities.length > 0) {
      const { to, scopeId } = merger;
      const ends = { to, toScope: scopeId, fromScope: scopeId, fromTenure: tenure.id, toTenure: 0 };
      journal.add(tenure, undefined, { ...ends, ...stranded, sentAt: context.world.tick, entrances: new Map() });
      await journal.flushed();
    }
    await tenure.renew(undefined, false);
    if (isLast) await keeper.discard(key);
  }

  /** The maker may only have been cut off. Its passages to the scope can land until its other topics are fenced. */
  private maySendMore(key: string, { maker }: Merger): boolean {
    const { journal, ownership, context } = this.parts;
    // A worker that loses a beaten scope gives up all the rest, so those that it runs now it has fenced since.
    const isFenced = (topic: string) => maker === context.address && ownership.running(topic) !== undefined;
    return journal.topicsEndedBy(maker).some((topic) => topic !== key && !isFenced(topic));
  }
}
