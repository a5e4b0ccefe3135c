// Saves the scopes that a worker owns, and fills and empties them as they change hands.

import { isSameBytes } from '../../replication/encoding.js';
import type { Custody } from '../../scene/custody.js';
import type { AnyScope } from '../../scene/scope.js';
import { unpackVolumeBaggage } from '../handover/volume-baggage.js';
import type { Parts } from '../parts.js';
import { Abandoned } from '../waits.js';
import type { Keeper } from './ownership.js';
import type { Tenure } from './tenure.js';

/** How a tenure's checkpoints stand. */
interface Saves {
  dueAt: number;
  count: number;
  /** The latest that was committed. */
  bytes: Uint8Array | null;
  underWay: Promise<void> | null;
}

const folderOf = (key: string) => `checkpoints of ${key}`;

export class ScopeKeeper implements Keeper {
  onResumed: (scope: AnyScope, fromCheckpoint: boolean) => void = () => {};
  onCleared: (scope: AnyScope) => void = () => {};
  /** How many checkpoints have been committed. */
  saved = 0;
  private readonly saves = new WeakMap<Tenure, Saves>();
  /** What waits for the end of a step, when nobody is between two scopes. */
  private readonly waiting: (() => void)[] = [];

  constructor(private readonly parts: Parts) {}

  async resume(tenure: Tenure): Promise<void> {
    const { scope, key, mark } = tenure;
    const bytes = mark && (await tenure.persist(() => this.parts.context.bus.files.load(folderOf(key), mark.file)));
    if (mark && !bytes) {
      // The file is gone if a later owner has replaced it, and then this says so.
      await tenure.renew();
      throw scope.destroyed
        ? new Abandoned()
        : new Error(`the checkpoint of scope "${scope.id}" is missing from the bus's store`);
    }
    // The checkpoint may hold an earlier life of an entity that is on its way to the scope from here.
    await this.afterStep(() => this.fill(tenure, bytes));
  }

  announce(scope: AnyScope): Promise<void> {
    return this.afterStep(() => scope.destroyed || scope.remote || this.onResumed(scope, false));
  }

  merge(tenure: Tenure): Promise<void> {
    const { layout, contents, residents, departures } = this.parts;
    const { scope } = tenure;
    return this.whenFlushed(() => {
      if (tenure.isOver || scope.destroyed) return;
      const fromLevel = contents.idsIn(scope);
      tenure.isRunning = false;
      if (!layout.join(scope)) return;
      scope.scene.mirror(() => {
        // The other copy has these too.
        residents.evict(scope, fromLevel, false);
        this.setRemote(scope, true);
      });
      departures.surrender(scope);
    });
  }

  departed(): Promise<void> {
    return this.whenFlushed(() => {});
  }

  clear(scopes: AnyScope[], isFenced: boolean): void {
    const { context, departures, layout } = this.parts;
    const { scene } = context.world;
    const kept = isFenced ? [] : layout.writer.pending;
    scene.mirror(() => {
      for (const scope of scopes) this.setRemote(scope, true);
      for (const entity of [...scopes.flatMap(({ roots }) => roots.toArray()), ...departures.forget()])
        entity.destroy();
    });
    if (isFenced) {
      this.parts.inTransit.forget();
      this.parts.arrivals.forgetDestroyed();
      this.parts.locator.doubtMoves();
    }
    scene.calls.post(this.parts.volumes.inherited, 0, null);
    context.guard(() => scene.calls.deliver());
    // Volumes close their doors as they go, which is no longer this worker's business.
    layout.writer.revert(kept);
    for (const scope of scopes) this.onCleared(scope);
  }

  async discard(key: string): Promise<void> {
    const { context, leases, layout } = this.parts;
    const { bus, waits } = context;
    // While the lease is there, another worker can finish the job.
    await layout.fence((await waits.persist(() => leases.refresh(key)))?.intents ?? []);
    await this.removeFiles(key, () => true);
    await waits.persist(() => bus.leases.erase(key));
  }

  /** Call after each step. Hands in the departures, starts the checkpoints that are due, and resumes scopes. */
  update(): void {
    const { departures, ownership, context } = this.parts;
    const now = performance.now();
    departures.flush();
    for (const tenure of ownership.tenures.values()) {
      const saves = this.savesOf(tenure);
      if (now >= saves.dueAt && saves.underWay === null) context.waits.run(this.save(tenure));
    }
    this.runWaiting();
  }

  /** Checkpoints every scope for the last time, and then gives back the leases. */
  async saveAndRelease(): Promise<void> {
    const { ownership, departures, journal, layout, locator, context } = this.parts;
    const tenures = [...ownership.tenures.values()];
    const running = tenures.filter(({ isRunning }) => isRunning);
    locator.refusesClaims = true;
    this.runWaiting();
    await Promise.allSettled(running.map((tenure) => this.savesOf(tenure).underWay));
    departures.flush();
    await Promise.all([journal.flushed(), ...running.map((tenure) => this.save(tenure))]);
    await context.waits.until(() => layout.writer.isSettled && ownership.retiring === 0);
    // Standbys now take the scopes one by one, which must not look like the loss of the rest.
    for (const tenure of tenures) tenure.isSaved = true;
    locator.isRetired = true;
    await Promise.allSettled(tenures.map((tenure) => tenure.renew(undefined, false)));
  }

  private afterStep(work: () => void): Promise<void> {
    if (this.parts.ownership.isStopping) return Promise.reject(new Abandoned());
    return new Promise((resolve, reject) => {
      this.waiting.push(() => {
        try {
          resolve(work());
        } catch (error) {
          reject(error);
        }
      });
    });
  }

  /** Like `afterStep`, but a worker that is stopping takes no more steps, and does it at once. */
  private async whenFlushed(work: () => void): Promise<void> {
    if (!this.parts.ownership.isStopping) return this.afterStep(work);
    await Promise.resolve();
    this.parts.departures.flush();
    work();
  }

  private runWaiting(): void {
    for (let left = this.waiting.length; left > 0; left--) {
      // Handlers of the one before may have moved something.
      this.parts.departures.flush();
      this.waiting.shift()?.();
    }
  }

  private fill(tenure: Tenure, bytes: Uint8Array | null): void {
    const { contents, checkpoints, arrivals, ghosts, census, volumes, ownership } = this.parts;
    const { scope } = tenure;
    if (tenure.isOver || scope.destroyed || ownership.isStopping) throw new Abandoned();
    scope.scene.mirror(() => {
      ghosts.forget(scope);
      this.setRemote(scope, false);
      contents.fill(scope);
      if (bytes) checkpoints.restore(scope, bytes);
      arrivals.replay(tenure);
      volumes.unpack(scope.entities);
      for (const entity of scope.entities)
        if (bytes || entity.baggage) unpackVolumeBaggage(entity, census, bytes !== null);
    });
    tenure.isRunning = true;
    this.onResumed(scope, bytes !== null);
  }

  private savesOf(tenure: Tenure): Saves {
    let saves = this.saves.get(tenure);
    if (saves === undefined) {
      // Scopes are spread over the interval, so that no one tick has to save them all.
      const dueAt = performance.now() + this.parts.context.settings.checkpointMs * ((tenure.id * Math.SQRT1_2) % 1);
      saves = { dueAt, count: 0, bytes: null, underWay: null };
      this.saves.set(tenure, saves);
    }
    return saves;
  }

  private async save(tenure: Tenure): Promise<void> {
    if (!tenure.isRunning || tenure.scope.destroyed) return;
    const saves = this.savesOf(tenure);
    saves.dueAt = performance.now() + this.parts.context.settings.checkpointMs;
    saves.underWay = this.commit(tenure, saves).finally(() => {
      saves.underWay = null;
    });
    await saves.underWay;
  }

  private async commit(tenure: Tenure, saves: Saves): Promise<void> {
    const { context, checkpoints, journal, arrivals } = this.parts;
    const { serial } = journal;
    const position = Math.max(arrivals.position, tenure.replayed);
    const bytes = await checkpoints.capture(tenure.scope);
    // It leaves out those who have departed, so the journal must have them first.
    await context.waits.until(() => tenure.isOver || (tenure.sequence > 0 && journal.settled >= serial));
    if (tenure.isBeaten) return;
    const earlier = tenure.mark?.file;
    const saveFile = async () => {
      const name = `${tenure.epoch}-${++saves.count}`;
      await context.bus.files.save(folderOf(tenure.key), name, bytes);
      return name;
    };
    const counted = saves.count;
    const file = earlier && isSameBytes(bytes, saves.bytes) ? earlier : await tenure.persist(saveFile);
    await tenure.renew({ file, position, tenure: tenure.id, serial });
    const mayHaveLeftovers = saves.bytes === null || saves.count > counted + 1;
    saves.bytes = bytes;
    this.saved++;
    if (mayHaveLeftovers)
      await this.removeFiles(tenure.key, (name) => name !== file && parseInt(name, 10) <= tenure.epoch);
    else if (earlier !== file)
      await context.waits.persist(() => context.bus.files.remove(folderOf(tenure.key), earlier as string));
  }

  private async removeFiles(key: string, isChosen: (name: string) => boolean): Promise<void> {
    const { bus, waits } = this.parts.context;
    for (const name of await waits.persist(() => bus.files.list(folderOf(key))))
      if (isChosen(name)) await waits.persist(() => bus.files.remove(folderOf(key), name));
  }

  private setRemote(scope: AnyScope, remote: boolean): void {
    const custody = scope.custody as Custody;
    custody.remote = remote;
    custody.since = scope.scene.clock.tick + 1;
    scope.scene.observers.layoutChanged(scope);
  }
}
