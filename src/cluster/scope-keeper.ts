// Saves the scopes that a worker owns, and fills and empties them as they change hands.

import { isSameBytes } from '../replication/encoding.js';
import type { Custody } from '../scene/custody.js';
import type { AnyScope } from '../scene/scope.js';
import type { Keeper } from './ownership.js';
import type { Parts } from './parts.js';
import type { Tenure } from './tenure.js';
import { unpackVolumeBaggage } from './volume-baggage.js';
import { Abandoned } from './waits.js';

/** How a tenure's checkpoints stand. */
interface Saves {
  dueAt: number;
  count: number;
  /** The latest that was committed. */
  bytes: Uint8Array | null;
  underWay: Promise<void> | null;
}

const folderOf = ({ key }: Tenure) => `checkpoints of ${key}`;

export class ScopeKeeper implements Keeper {
  onResumed: (scope: AnyScope, fromCheckpoint: boolean) => void = () => {};
  onCleared: (scope: AnyScope) => void = () => {};
  /** How many checkpoints have been committed. */
  saved = 0;
  private readonly saves = new WeakMap<Tenure, Saves>();

  constructor(private readonly parts: Parts) {}

  async resume(tenure: Tenure): Promise<void> {
    const { context, contents, checkpoints, arrivals, ghosts, census } = this.parts;
    const { scope, mark } = tenure;
    const { scene } = scope;
    const bytes = mark && (await tenure.persist(() => context.bus.files.load(folderOf(tenure), mark.file)));
    // The file is gone if a later owner has replaced it, and then this says so.
    if (mark && !bytes) await tenure.renew();
    if (mark && !bytes) throw new Error(`the checkpoint of scope "${scope.id}" is missing from the bus's store`);
    if (tenure.isOver || scope.destroyed || context.waits.closed) throw new Abandoned();
    scene.mirror(() => {
      ghosts.forget(scope);
      this.setRemote(scope, false);
      contents.fill(scope);
      if (bytes) checkpoints.restore(scope, bytes);
      arrivals.replay(tenure);
      for (const entity of scope.entities)
        if (bytes || entity.baggage) unpackVolumeBaggage(entity, census, bytes !== null);
    });
    tenure.isRunning = true;
    this.onResumed(scope, mark !== null);
  }

  clear(scopes: AnyScope[]): void {
    const { context, departures, layout } = this.parts;
    const { scene } = context.world;
    // Volumes close their doors as they go, which is no longer this worker's business.
    layout.discarding(() => {
      scene.mirror(() => {
        for (const scope of scopes) this.setRemote(scope, true);
        for (const entity of [...scopes.flatMap(({ roots }) => roots.toArray()), ...departures.forget()])
          entity.destroy();
      });
      context.guard(() => scene.calls.deliver());
    });
    for (const scope of scopes) this.onCleared(scope);
  }

  async discard(tenure: Tenure): Promise<void> {
    const { bus, waits } = this.parts.context;
    await waits.persist(() => bus.leases.erase(tenure.key));
    await waits.persist(() => this.removeFiles(tenure, () => true));
  }

  /** Starts the checkpoints that are due. Call it just after the departures have been flushed. */
  saveDue(): void {
    const now = performance.now();
    for (const tenure of this.parts.ownership.tenures.values()) {
      const saves = this.savesOf(tenure);
      if (now >= saves.dueAt && saves.underWay === null) this.parts.context.waits.run(this.save(tenure, true));
    }
  }

  /** Checkpoints every scope for the last time, and gives back its lease. */
  async saveAndRelease(): Promise<void> {
    const { ownership, departures } = this.parts;
    const tenures = [...ownership.tenures.values()];
    await Promise.allSettled(tenures.map((tenure) => this.savesOf(tenure).underWay));
    departures.flush();
    await Promise.all(
      tenures.map((tenure) => (tenure.isRunning ? this.save(tenure, false) : tenure.renew(undefined, false))),
    );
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

  private async save(tenure: Tenure, keeps: boolean): Promise<void> {
    if (!tenure.isRunning || tenure.scope.destroyed) return;
    const saves = this.savesOf(tenure);
    saves.dueAt = performance.now() + this.parts.context.settings.checkpointMs;
    saves.underWay = this.commit(tenure, saves, keeps).finally(() => {
      saves.underWay = null;
    });
    await saves.underWay;
  }

  private async commit(tenure: Tenure, saves: Saves, keeps: boolean): Promise<void> {
    const { context, checkpoints, journal, arrivals } = this.parts;
    const { serial } = journal;
    const position = Math.max(arrivals.position, tenure.replayed);
    const bytes = await checkpoints.capture(tenure.scope);
    // It leaves out those who have departed, so the journal must have them first.
    await context.waits.until(() => tenure.isOver || (tenure.sequence > 0 && journal.settled >= serial));
    const earlier = tenure.mark?.file;
    const saveFile = async () => {
      const name = `${tenure.epoch}-${++saves.count}`;
      await context.bus.files.save(folderOf(tenure), name, bytes);
      return name;
    };
    const counted = saves.count;
    const file = earlier && isSameBytes(bytes, saves.bytes) ? earlier : await tenure.persist(saveFile);
    await tenure.renew({ file, position, tenure: tenure.id, serial }, keeps);
    const mayHaveLeftovers = saves.bytes === null || saves.count > counted + 1;
    saves.bytes = bytes;
    this.saved++;
    if (mayHaveLeftovers) await this.removeFiles(tenure, (name) => name !== file && parseInt(name, 10) <= tenure.epoch);
    else if (earlier !== file)
      await context.waits.persist(() => context.bus.files.remove(folderOf(tenure), earlier as string));
  }

  private async removeFiles(tenure: Tenure, isChosen: (name: string) => boolean): Promise<void> {
    const { files } = this.parts.context.bus;
    for (const name of await files.list(folderOf(tenure)))
      if (isChosen(name)) await files.remove(folderOf(tenure), name);
  }

  private setRemote(scope: AnyScope, remote: boolean): void {
    const custody = scope.custody as Custody;
    custody.remote = remote;
    custody.since = scope.scene.clock.tick + 1;
    scope.scene.observers.layoutChanged(scope);
  }
}
