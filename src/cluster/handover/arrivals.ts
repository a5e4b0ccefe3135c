// Brings in what the journal sends to this worker's scopes: live, and in replay when a scope is taken over.

import { unpackValue } from '../../replication/encoding.js';
import { showFromEntrance } from '../../replication/entrance.js';
import { type Dated, forgetBefore } from '../../replication/expiry.js';
import type { Replica } from '../../replication/replica.js';
import type { Secrets } from '../../replication/state.js';
import type { AnyEntity } from '../../scene/entity.js';
import type { SceneObserver } from '../../scene/observer.js';
import type { AnyScope } from '../../scene/scope.js';
import type { Context } from '../context.js';
import type { Tenure } from '../ownership/tenure.js';
import type { Census } from './census.js';
import type { Journal, JournalEntry, Passage } from './journal.js';
import type { LevelVolumes } from './level-volumes.js';
import type { Residents } from './residents.js';
import { unpackVolumeBaggage } from './volume-baggage.js';

/** An entry from a worker that is at most this many ticks ahead waits for this one to catch up. */
const MAX_LEAD = 8;
/** How long (ms) entities may still be on their way to a scope that has been destroyed. */
const RUIN_MS = 60_000;

/** What tells whether an entry's entities had come to a tenure. */
type Intake = Pick<Tenure, 'id' | 'replayed'>;

const isNewTo = (intake: Intake | undefined, { passage, sequence }: JournalEntry) =>
  intake !== undefined && passage?.toTenure !== intake.id && sequence > intake.replayed;

export class Arrivals implements SceneObserver {
  /** Told of each root once it is in place. */
  onArrived: (root: AnyEntity, from: string) => void = () => {};
  /** @internal Told of each entity that comes too late, to a scope that was destroyed while it was run here. */
  onLost: (entity: Pick<AnyEntity, 'baggage'>) => void = () => {};
  /** Told of each passage as its turn comes, whoever's scope it leads to. */
  onPassed: (passage: Passage) => void = () => {};
  /** Every entry up to this sequence has been acted on. */
  position = 0;
  /** Those that have come in this step, and to which scope. */
  readonly latest = new Map<AnyEntity, AnyScope>();
  private readonly queue: JournalEntry[] = [];
  /** By key: the scopes that were lately destroyed while they were run here. */
  private readonly ruins = new Map<string, Dated & Intake>();

  constructor(
    private readonly context: Context,
    private readonly journal: Journal,
    private readonly residents: Residents,
    private readonly census: Census,
    private readonly volumes: LevelVolumes,
    private readonly ghosts: Replica,
    private readonly running: (key: string) => Tenure | undefined,
  ) {}

  stepEnding(): void {
    if (this.latest.size > 0) this.latest.clear();
  }

  offer(entry: JournalEntry): void {
    this.queue.push(entry);
  }

  /** Call as a tenure's scope is destroyed. Only its last owner can tell who had yet to arrive. */
  noteDestroyed({ key, id, replayed }: Tenure): void {
    const since = performance.now();
    forgetBefore(this.ruins, since - RUIN_MS);
    this.ruins.set(key, { id, replayed, since });
  }

  /** Call when this worker has lost its scopes. Those that it destroyed may come back, and get their entities after all. */
  forgetDestroyed(): void {
    this.ruins.clear();
  }

  /** Acts on the entries whose tick has come. */
  drain(): void {
    const { queue, context } = this;
    while (queue.length > 0) {
      const [entry] = queue;
      const { passage, sequence } = entry;
      const tenure = this.recipientOf(entry);
      const lead = passage && tenure ? passage.sentAt - context.world.tick : 0;
      if (lead > 0 && lead <= MAX_LEAD) return;
      queue.shift();
      this.position = sequence;
      if (passage) this.onPassed(passage);
      if (passage && tenure) this.receive(tenure.scope, passage);
      else if (passage && this.isTooLate(entry)) this.lose(passage);
    }
  }

  /** While none may be acted on, lets go of the entries that bring nobody here. The last stays, to set `position`. */
  skim(): void {
    const last = this.queue.at(-1);
    for (const entry of this.queue.splice(0)) {
      if (entry === last || this.recipientOf(entry) || this.isTooLate(entry)) this.queue.push(entry);
      else if (entry.passage) this.onPassed(entry.passage);
    }
  }

  /** The tenure to which an entry brings entities that it does not yet have. */
  private recipientOf(entry: JournalEntry): Tenure | undefined {
    const tenure = entry.passage ? this.running(entry.passage.to) : undefined;
    return isNewTo(tenure, entry) ? tenure : undefined;
  }

  private isTooLate(entry: JournalEntry): boolean {
    return entry.passage !== null && isNewTo(this.ruins.get(entry.passage.to), entry);
  }

  private lose({ entities }: Passage): void {
    for (const { secrets } of entities) {
      const [, baggage] = (unpackValue(secrets) ?? []) as Secrets;
      if (baggage) this.onLost({ baggage });
    }
  }

  /** Brings a scope from its checkpoint up to the end of the journal. Call it inside `scene.mirror`. */
  replay(tenure: Tenure): void {
    const { scope, key, mark } = tenure;
    for (const { sequence, serial, from, passage } of this.journal.backlog) {
      if (passage === null || sequence <= (mark?.position ?? 0)) continue;
      const isReflected = (writer: number) => writer === mark?.tenure && serial <= mark.serial;
      if ((from === key || passage.fromKey === key) && !isReflected(passage.fromTenure))
        this.residents.evict(scope, new Set(passage.entities.map(({ id }) => id)));
      if ((passage.to === key || passage.toReplaces === key) && !isReflected(passage.toTenure))
        this.residents.admit(scope, passage.entities, passage.shapes);
    }
    tenure.replayed = this.journal.position;
  }

  private receive(scope: AnyScope, { entities, shapes, entrances, fromScope }: Passage): void {
    const { scene } = scope;
    const admitted = scene.mirror(() => {
      for (const { id } of entities) this.ghosts.forget(id);
      return this.residents.admit(scope, entities, shapes);
    });
    for (const entity of admitted) this.latest.set(entity, scope);
    const roots = admitted.filter(({ above }) => above === null);
    scene.placement.flush();
    for (const root of roots) {
      const entrance = entrances.get(root.id);
      if (entrance) showFromEntrance(root, entrance);
    }
    this.volumes.unpack(admitted);
    for (const entity of admitted) unpackVolumeBaggage(entity, this.census, false);
    for (const root of roots) this.onArrived(root, fromScope);
  }
}
