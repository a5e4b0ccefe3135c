// Sends each owner its questions in batches, and turns the replies into hits.
import { createHit } from '../../index.js';
import type { AnyLink } from '../../portals/link.js';
import type { AnyHit } from '../../queries/report.js';
import type { ShapeRef } from '../../replication/shapes.js';
import type { AnyCollider } from '../../scene/collider.js';
import type { AnyScope } from '../../scene/scope.js';
import type { Line } from '../bus/post.js';
import type { Parts } from '../parts.js';
import { Answerer } from './answerer.js';
import { Counterparts } from './counterparts.js';
import { readVectors } from './merge.js';
import type { Batch, Question, Reply, Row } from './question.js';
import { Struck } from './struck.js';

/** A longer batch is split, so that the owner can start on it while the rest is still being sent. */
const BATCH_SIZE = 128;
/** Where a row's vectors start. */
const FIRST_VECTOR = 10;

/** A scope that a query reaches, and the link that it came by. Either may since have been destroyed. */
export type Stop = readonly [scope: AnyScope, link: AnyLink | null];

/** An owner's hits, or why there are none. */
export type Outcome = AnyHit[] | 'silent' | 'disagrees';

/** A question for one owner. */
interface Inquiry {
  readonly question: Question;
  readonly stops: readonly Stop[];
  readonly scopes: readonly AnyScope[];
  readonly settle: (outcome: Outcome) => void;
}

export class Inquirer {
  private readonly line: Line<Batch, Reply | null>;
  private readonly queues = new Map<number, Inquiry[]>();
  private readonly counterparts: Counterparts;

  constructor(private readonly parts: Parts) {
    this.counterparts = new Counterparts(parts);
    const answerer = new Answerer(parts);
    this.line = parts.post.line('exact', (batch, reply) => answerer.answer(batch, reply));
  }

  /** All that is asked of an owner before the running code returns, as in one tick, goes together. */
  add(owner: number, inquiry: Inquiry): void {
    const queue = this.queues.get(owner) ?? [];
    if (this.queues.size === 0) queueMicrotask(() => this.flush());
    this.queues.set(owner, queue);
    queue.push(inquiry);
  }

  /** An entity that has been handed over is destroyed only here. A hit on its past names what now stands for it. */
  nameSuccessor(hit: AnyHit): void {
    const { entity, collider } = hit;
    if (!entity?.departed || !collider) return;
    const struck = new Struck();
    const place = struck.add(hit);
    const successors = this.counterparts.find(struck.describe(this.parts.context, true))[place];
    hit.collider = successors.find(({ id }) => id === collider.id) ?? collider;
    hit.entity = hit.collider.entity;
  }

  private flush(): void {
    const { waits } = this.parts.context;
    for (const [owner, queue] of this.queues) {
      for (let i = 0; i < queue.length; i += BATCH_SIZE) waits.run(this.send(owner, queue.slice(i, i + BATCH_SIZE)));
    }
    this.queues.clear();
  }

  private async send(owner: number, inquiries: Inquiry[]): Promise<void> {
    let found: Outcome[] | undefined;
    try {
      const reply = await this.ask(owner, inquiries);
      const colliders = reply && this.counterparts.find(reply);
      found =
        colliders &&
        inquiries.map(
          ({ stops }, i) => reply.rows[i]?.map((row) => this.readRow(row, stops, colliders)) ?? 'disagrees',
        );
    } finally {
      for (const [i, { settle }] of inquiries.entries()) settle(found?.[i] ?? 'silent');
    }
  }

  private async ask(owner: number, inquiries: Inquiry[]): Promise<Reply | undefined> {
    const { context, layout, journal, news } = this.parts;
    const { exactTimeoutMs } = context.settings;
    const deadline = performance.now() + exactTimeoutMs;
    // The owner must be able to see the doors that have changed here, and those who have gone through them.
    const isShared = news.watchSharing(context.world.scene.clock.firstVisibleTick);
    if (!isShared() && !(await context.waits.until(isShared, exactTimeoutMs))) return undefined;
    const questions = inquiries.map(({ question }) => question);
    const batch = {
      questions,
      scopes: [...new Set(inquiries.flatMap(({ scopes }) => scopes))].map(({ id }) => id),
      tick: Math.ceil(Math.max(...questions.map(({ options }) => options.tick ?? 0))),
      revision: Math.max(layout.table.revision, layout.table.written),
      position: Math.max(journal.position, journal.written),
    };
    const ask = (withShapes: boolean) =>
      this.line.ask(owner, { ...batch, withShapes }, Math.max(0, deadline - performance.now()));
    const reply = await ask(false);
    const isKnown = ({ shape }: { shape: ShapeRef }) =>
      typeof shape !== 'number' || context.shapes.find(shape) !== undefined;
    const isComplete = reply?.entities.every(([, { colliders }]) => colliders?.every(isKnown)) ?? true;
    return (isComplete ? reply : await ask(true)) ?? undefined;
  }

  private readRow(row: Row, stops: readonly Stop[], colliders: AnyCollider[][]): AnyHit {
    const { world } = this.parts.context;
    const [scopeId, entity, colliderId, portalId, party] = row;
    const hit: AnyHit = createHit();
    const passed = stops.find(([, link]) => link?.portal.id === portalId && link.party === party)?.[1];
    hit.scope = stops.find(([scope]) => scope.id === scopeId)?.[0] ?? world.scope(scopeId) ?? null;
    hit.collider = colliders[entity]?.find(({ id }) => id === colliderId) ?? null;
    hit.entity = hit.collider?.entity ?? null;
    hit.portal = passed?.portal ?? (portalId === null ? null : (world.portal(portalId) ?? null));
    hit.link = passed ?? (party === undefined ? null : (hit.portal?.linkFor(party) ?? null));
    [, , , , , hit.flags, hit.triangle, hit.portalCount, hit.tick, hit.distance] = row;
    readVectors(hit, row, FIRST_VECTOR);
    return hit;
  }
}
