// Which scope an entity is in, on whichever worker: from the changes of scope that this one has heard of, or by asking all.
import type { Party } from '../../index.js';
import type { Tracker } from '../../replication/host.js';
import type { AnyScope } from '../../scene/scope.js';
import type { Line, Post } from '../bus/post.js';
import type { LayoutSync } from '../layout/layout-sync.js';
import type { Waits } from '../waits.js';
import type { Census } from './census.js';
import type { Claims } from './claims.js';
import type { Journal } from './journal.js';

/** How long (ms) changes of scope are remembered. */
export const MEMORY_MS = 5000;
/** How long (ms) each question of a search waits, as a bus may be slow. The last is for workers that have just started. */
const SEARCHES_MS = [100, 200, 400, 800, 100];
/** The longest (ms) that a question waits for an entity that was lost track of. It may be destroyed, and so never be found. */
const MAX_RETRACE_MS = 4000;

/** A scope by its id and its key. The id alone may come to be another's, which a client must not be shown. */
interface Place {
  readonly scopeId: string;
  readonly key: string;
}

interface Whereabouts extends Place {
  readonly party: Party | null;
}

interface Move extends Place {
  /** The journal's. Ticks would not do, as workers' clocks can differ. */
  readonly stamp: number;
}

export class Locator {
  /** Set once a worker that is stopping starts to give its scopes back. What it holds may then be out of date. */
  isRetired = false;
  /** Set before that, since a claim that misses the last checkpoint would not reach the next owner. */
  refusesClaims = false;
  private recent = new Map<number, Move>();
  private older = new Map<number, Move>();
  private forgetsAt = 0;
  /** No change of scope is forgotten while the journal has yet to take it. */
  private forgetsAfterSerial = 0;
  private readonly tracked = new Map<number, Set<{ place: Place }>>();
  /** The tracked entities that are being looked for again, each with the move that is no longer trusted. */
  private readonly doubted = new Map<number, Move | undefined>();
  private readonly searching = new Map<number, Promise<Whereabouts | undefined>>();
  private readonly searches: Line<[id: number, timeoutMs: number, claimant: string | null], Whereabouts>;

  constructor(
    private readonly census: Census,
    private readonly claims: Claims,
    private readonly layout: LayoutSync,
    private readonly journal: Journal,
    private readonly waits: Waits,
    post: Post,
  ) {
    // An entity between two workers is on neither, so each looks out for it while the asker waits.
    this.searches = post.line('where', ([id, timeoutMs, claimant], reply) => {
      const answer = () => {
        const found = this.claimHere(id, claimant);
        if (found && !this.isRetired) reply(found);
      };
      waits.run(waits.until(() => census.find(id) !== undefined, timeoutMs).then(answer));
    });
  }

  /** Call for each change of scope, here or elsewhere. */
  noteMoved(ids: readonly number[], move: Move): void {
    for (const id of ids) {
      this.recent.set(id, move);
      this.redirect(id, move);
    }
  }

  /** Tells an entity's trackers where it is. */
  private redirect(id: number, place: Place): void {
    for (const trail of this.tracked.get(id) ?? []) trail.place = place;
  }

  /** The stamp of an entity's latest change of scope, if that was lately. */
  stampOf(id: number): number | undefined {
    return this.lastMove(id)?.stamp;
  }

  /** Call once a tick. Returns whether it was time to. */
  forgetOldMoves(now: number): boolean {
    if (now <= this.forgetsAt || this.journal.settled < this.forgetsAfterSerial) return false;
    this.forgetsAfterSerial = this.journal.serial;
    this.older = this.recent;
    this.recent = new Map();
    this.forgetsAt = now + MEMORY_MS;
    return true;
  }

  /** Call when this worker has lost its scopes. The moves that it made last may never have reached the journal. */
  doubtMoves(): void {
    const moved = [...this.tracked.keys()].filter((id) => this.lastMove(id) !== undefined);
    this.recent.clear();
    this.older.clear();
    for (const id of moved) this.doubt(id);
  }

  /** Call when this worker has missed some moves for good. */
  doubtTracked(): void {
    for (const id of this.tracked.keys()) this.doubt(id);
  }

  private doubt(id: number): void {
    const isNew = !this.doubted.has(id);
    this.doubted.set(id, this.lastMove(id));
    if (isNew) this.waits.run(this.retrace(id));
  }

  /** Looks for a tracked entity until there is word of it. */
  private async retrace(id: number): Promise<void> {
    for (let ms = SEARCHES_MS[0]; this.tracked.has(id); ms = Math.min(2 * ms, MAX_RETRACE_MS)) {
      const found = this.findHere(id) ?? (await this.waits.persist(() => this.searches.askAll([id, ms, null], ms)));
      const move = this.lastMove(id);
      if (move !== undefined && move !== this.doubted.get(id)) break;
      if (found === undefined) continue;
      // Letters go by the latest move, so that has to be put right too.
      if (move !== undefined) this.recent.set(id, { ...move, ...found });
      this.redirect(id, found);
      break;
    }
    this.doubted.delete(id);
  }

  trackHere(id: number, claimant: string): Tracker | undefined {
    const found = this.claimHere(id, claimant);
    return found && this.track(id, found);
  }

  async seek(id: number, claimant: string): Promise<Tracker | undefined> {
    const found = await this.search(id, claimant);
    if (found === undefined) return undefined;
    await this.layout.seekScope(found.scopeId, found.key);
    return this.track(id, found);
  }

  private track(id: number, found: Whereabouts): Tracker | undefined {
    const { census, tracked } = this;
    const trail = { place: this.lastPlace(id) ?? found };
    const scopeNow = () => census.find(id)?.home ?? this.layout.findScope(trail.place.scopeId, trail.place.key);
    let scope = scopeNow();
    if (scope === undefined) return undefined;
    tracked.set(id, (tracked.get(id) ?? new Set<typeof trail>()).add(trail));
    return {
      id,
      party: found.party,
      get scope() {
        scope = scopeNow() ?? scope;
        return scope as AnyScope;
      },
      release: () => void (tracked.get(id)?.delete(trail) && tracked.get(id)?.size === 0 && tracked.delete(id)),
    };
  }

  /** The id of the scope that an entity is in here, or has lately gone to, by a move whose stamp is `since` or higher. */
  lastSeen(id: number, since = 0): string | undefined {
    const move = this.lastMove(id);
    return (this.findHere(id) ?? (move && move.stamp >= since ? move : undefined))?.scopeId;
  }

  private lastPlace(id: number): Place | undefined {
    return this.findHere(id) ?? this.lastMove(id);
  }

  private lastMove(id: number): Move | undefined {
    return this.recent.get(id) ?? this.older.get(id);
  }

  private findHere(id: number): Whereabouts | undefined {
    const entity = this.census.find(id);
    return entity && { scopeId: entity.home.id, key: this.layout.keyOf(entity.home), party: entity.party };
  }

  /** Finds an entity, and in the same step tags it for the client that it is sought for, if any. */
  private claimHere(id: number, claimant: string | null): Whereabouts | undefined {
    const entity = this.census.find(id);
    if (entity !== undefined && claimant !== null) {
      if (this.refusesClaims) return undefined;
      this.claims.add(entity, claimant);
    }
    return this.findHere(id);
  }

  /** Asks every worker. Those who look for one entity share a search, and so go on in the order that they asked. */
  locate(id: number): Promise<Whereabouts | undefined> {
    const { searching } = this;
    const search = searching.get(id) ?? this.search(id, null).finally(() => searching.delete(id));
    searching.set(id, search);
    return search;
  }

  private async search(id: number, claimant: string | null): Promise<Whereabouts | undefined> {
    let found = this.claimHere(id, claimant);
    for (const ms of SEARCHES_MS) found ??= await this.searches.askAll([id, ms, claimant], ms);
    return found;
  }
}
