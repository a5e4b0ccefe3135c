// The owner's side of exact queries.
import { createHits } from '../../index.js';
import { Query } from '../../queries/query.js';
import type { AnyHit } from '../../queries/report.js';
import type { Parts } from '../parts.js';
import { type Batch, fillsBuffer, isOverlap, type Question, type Reply, type Row, run } from './question.js';
import { Struck } from './struck.js';
import { isSameWay, wayOf } from './way.js';

function writeRow(hit: AnyHit, entity: number): Row {
  const { point: p, normal: n, pointInScope: q, normalInScope: m } = hit;
  // biome-ignore format: a line for each part of the row
  return [
    hit.scope?.id as string, entity, hit.collider?.id ?? 0, hit.portal?.id ?? null, hit.link?.party,
    hit.flags, hit.triangle, hit.portalCount, hit.tick, hit.distance,
    p.x, p.y, p.z, n.x, n.y, n.z, q.x, q.y, q.z, m.x, m.y, m.z,
  ];
}

export class Answerer {
  private readonly query: Query;
  private hits: AnyHit[] = createHits(16);

  constructor(private readonly parts: Parts) {
    this.query = new Query(parts.context.world.scene);
    this.query.search.criteria.isDelegated = () => true;
  }

  /** Replies `null` if this worker cannot speak for those scopes. */
  answer(batch: Batch, reply: (answer: Reply | null) => void): void {
    const { context, layout, arrivals } = this.parts;
    const isReady = () =>
      context.world.tick >= batch.tick &&
      layout.table.revision >= batch.revision &&
      arrivals.position >= batch.position;
    if (isReady()) reply(this.answerNow(batch));
    else {
      const wait = context.waits.until(isReady, context.settings.exactTimeoutMs);
      context.waits.run(wait.then((isInTime) => reply(isInTime ? this.answerNow(batch) : null)));
    }
  }

  private answerNow({ questions, scopes, withShapes }: Batch): Reply | null {
    const { context, ownership } = this.parts;
    const { world } = context;
    if (ownership.isOverdue || scopes.some((id) => world.scope(id)?.remote !== false)) return null;
    const struck = new Struck();
    const rows = questions.map((question) => this.find(question)?.map((hit) => writeRow(hit, struck.add(hit))) ?? null);
    return { rows, ...struck.describe(context, withShapes) };
  }

  /** The hits hold until the next call. `null` if they would not fit together with the asker's. */
  private find(question: Question): AnyHit[] | null {
    const { query } = this;
    const { ask, party, askerId, options, capacity } = question;
    const { context, excursions, inTransit } = this.parts;
    const scope = context.world.scope<2 | 3>(question.scope);
    if (scope === undefined) return null;
    query.search.criteria.remoteAskerId = askerId;
    query.search.criteria.overrules = inTransit.sightFor(question.position, excursions.sightFor(question.witnesses));
    query.castsForAll = capacity === 0;
    for (;;) {
      const { hits } = this;
      const buffer = capacity === 0 || capacity > hits.length ? hits : hits.slice(0, capacity);
      const count = run(
        query,
        question,
        { party },
        scope,
        capacity === 0 || fillsBuffer(ask) ? buffer : hits[0],
        options,
      );
      if (count < hits.length || count === capacity) return this.agreesWith(question) ? hits.slice(0, count) : null;
      this.hits = createHits(4 * hits.length);
    }
  }

  private agreesWith({ ask, way, position }: Question): boolean {
    const { search } = this.query;
    const [, , isStrict] = way;
    return (
      isSameWay(way, wayOf(search, isOverlap(ask), isStrict)) &&
      !this.parts.inTransit.mayHaveMissed(search.legs, position)
    );
  }
}
