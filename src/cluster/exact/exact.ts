// The asker's side of an exact query: run it here, ask the owners of the other scopes on its way, and merge.
import type { Dimensions } from '../../math/input.js';
import { type Asker, type Criteria, MAX_PORTALS, type QueryOptions } from '../../queries/criteria.js';
import { createCrossings, Flag } from '../../queries/hit.js';
import { Query } from '../../queries/query.js';
import { type AnyCrossing, type AnyHit, requireCrossings } from '../../queries/report.js';
import type { AnyCollider } from '../../scene/collider.js';
import { Entity } from '../../scene/entity.js';
import type { AnyScope, Scope } from '../../scene/scope.js';
import type { Parts } from '../parts.js';
import type { Witnesses } from './excursions.js';
import { Inquirer, type Outcome, type Stop } from './inquirer.js';
import { copyCrossing, copyHit, mergeCast, mergeOverlap } from './merge.js';
import {
  copyFigure,
  type Figure,
  fillsBuffer,
  isOverlap,
  pastTimeOf,
  type Question,
  run,
  writeQuestion,
} from './question.js';
import { Turns } from './turns.js';

type Results = AnyHit | readonly AnyHit[];
type Answer<Written extends Results> = Written extends AnyHit ? boolean : number;

const copyHits = (buffer: readonly AnyHit[], count: number) => buffer.slice(0, count).map((hit) => copyHit(hit));

function merge({ ask, options }: Question, hits: AnyHit[]): AnyHit[] {
  return isOverlap(ask) ? mergeOverlap(hits) : mergeCast(hits, options.tick === undefined);
}

/** What stands in for a worker that does not answer. */
interface Fallback {
  readonly worker: number;
  /** The other workers' scopes that can be answered for without it. */
  readonly whole: readonly AnyScope[];
  /** What is found here, with the bands of the rest. */
  readonly hits: AnyHit[];
}

/** The arguments of a query, and the two ends of its promise. */
interface Call {
  readonly figure: Figure;
  readonly asker: Asker;
  readonly scope: AnyScope;
  readonly results: Results;
  readonly options: QueryOptions<Dimensions> | undefined;
  readonly crossings: readonly AnyCrossing[] | undefined;
  readonly resolve: (answer: boolean | number) => void;
  readonly reject: (error: unknown) => void;
}

const bufferOf = ({ figure, results }: Call) => (fillsBuffer(figure.ask) ? results : [results]) as readonly AnyHit[];

/** How many times a query is put to owners that disagree with this worker, before they count as silent. */
const MAX_TRIES = 3;

export class Exact {
  /** How many questions have gone unanswered. */
  unanswered = 0;
  private readonly inquirer: Inquirer;
  /** One per level of nesting, as a filter may ask too. */
  private readonly queries: Query[] = [];
  private readonly turns = new Turns();

  constructor(private readonly parts: Parts) {
    this.inquirer = new Inquirer(parts);
  }

  ask<D extends Dimensions, Written extends Results>(
    given: Figure,
    asker: Asker,
    scope: Scope<D>,
    results: Written,
    options?: QueryOptions<D>,
    crossings?: readonly AnyCrossing[],
  ): Promise<Answer<Written>> {
    const answer = new Promise<boolean | number>((resolve, reject) => {
      if (crossings !== undefined) requireCrossings(crossings);
      // Its vectors may be those of the very hit that it is about to write.
      const figure = copyFigure(given);
      this.attempt({ figure, asker, scope, results, options, crossings, resolve, reject } as Call, 1);
    });
    return answer as Promise<Answer<Written>>;
  }

  private attempt(call: Call, tries: number): void {
    const { news, arrivals } = this.parts;
    const { figure, asker, scope } = call;
    const buffer = bufferOf(call);
    const { ownHits, search, stops, witnesses, passed } = this.runHere(call);
    // A cast writes to its hit on a miss too.
    const miss = fillsBuffer(figure.ask) || ownHits.length > 0 ? [] : copyHits(buffer, 1);
    const scopesByOwner = this.groupByOwner(stops, witnesses);
    const tick = Math.ceil(pastTimeOf(search) ?? 0);
    const mayHearMore = tick > news.heardUpTo;
    if (buffer.length === 0 || (scopesByOwner.size === 0 && !mayHearMore)) {
      this.turns.add(() => this.finish(call, ownHits, miss, passed), call.reject);
      return;
    }

    const question = writeQuestion(figure, scope, search, buffer.length, arrivals.position, witnesses, tries === 1);
    const { filter } = search.criteria;
    const entity = asker instanceof Entity ? asker : asker?.entity;
    const { count } = news;
    // These are found now, since the world will have moved on by the time that a worker counts as silent.
    const fallbacks = [...scopesByOwner.keys()].map((owner) => this.runWithout(owner, scopesByOwner, question, call));
    const gathering = mayHearMore ? news.gather(tick) : null;
    this.askOwners(question, stops, scopesByOwner, (remote, silent, isDisputed) => {
      const conclude = () => {
        const isOutdated = isDisputed || (mayHearMore && stops.some(([stop]) => news.bearsOn(stop, tick, count)));
        if (isOutdated && tries < MAX_TRIES && !scope.destroyed) {
          // The caller may have changed its own objects since.
          const options = { ...question.options, filter: filter ?? undefined };
          const asker = { party: question.party, entity };
          return this.attempt({ ...call, asker, options }, tries + 1);
        }
        this.unanswered += silent.length;
        const used = fallbacks.filter(({ worker }) => silent.includes(worker));
        const isHeard = ({ scope }: AnyHit) => !scope?.remote || used.every(({ whole }) => whole.includes(scope));
        const own = used.length > 0 ? used.flatMap(({ hits }) => hits) : ownHits;
        this.finish(call, merge(question, [...own, ...this.filtered(remote.filter(isHeard), filter)]), miss, passed);
      };
      const takeTurn = () => this.turns.add(conclude, call.reject);
      const wait = isDisputed && tries < MAX_TRIES ? news.gather(tick) : gathering;
      if (wait === null) takeTurn();
      else wait.then(takeTurn, call.reject);
    });
  }

  private finish(call: Call, found: AnyHit[], miss: AnyHit[], passed: AnyCrossing[]): void {
    const buffer = bufferOf(call);
    const hits = found.slice(0, buffer.length);
    for (const hit of hits) {
      this.inquirer.nameSuccessor(hit);
      if (hit.flags & Flag.Truncated) call.scope.scene.truncations++;
    }
    for (const [i, hit] of (hits.length > 0 ? hits : miss).entries()) copyHit(hit, buffer[i]);
    for (const [i, crossing] of passed.entries()) copyCrossing(crossing, call.crossings?.[i] as AnyCrossing);
    call.resolve(fillsBuffer(call.figure.ask) ? hits.length : hits.length > 0);
  }

  private runOn(query: Query, call: Call, crossings?: Call['crossings']): AnyHit[] {
    const { scene } = query.search;
    const { truncations } = scene;
    const count = run(query, call.figure, call.asker, call.scope, call.results, call.options, crossings);
    // Only the truncations that the caller is given count.
    scene.truncations = truncations;
    return copyHits(bufferOf(call), count);
  }

  private filtered(hits: AnyHit[], filter: Criteria['filter']): AnyHit[] {
    if (filter === null) return hits;
    const { scene } = this.parts.context.world;
    scene.filters++;
    try {
      return hits.filter(({ collider }) => collider === null || filter(collider as AnyCollider));
    } finally {
      scene.filters--;
    }
  }

  /** Runs a query here, and again if it has met more witnesses. Without their entities it may go further. */
  private runHere(call: Call) {
    const { excursions, context } = this.parts;
    const witnesses = new Map<number, number>();
    for (;;) {
      const query = this.queryFor((remote) => this.ownerOf(remote) !== undefined, witnesses);
      const crossings = call.crossings && createCrossings<Dimensions>(Math.min(call.crossings.length, MAX_PORTALS));
      const [known, ownHits] = [witnesses.size, this.runOn(query, call, crossings)];
      const { search } = query;
      const { legs, criteria } = search;
      const stops = Array.from({ length: legs.count }, (_, i): Stop => [legs.at(i).scope, legs.at(i).link]);
      if (criteria.far !== context.world.scene.clock.present)
        for (const [scope] of stops) excursions.addWitnesses(witnesses, scope, criteria.far.time);
      const passed = crossings?.filter(({ link }) => link !== null) ?? [];
      if (witnesses.size === known) return { ownHits, search, stops, witnesses, passed };
    }
  }

  /** Runs a query here with the legs that one worker has a part in left to what is held here. */
  private runWithout(
    silent: number,
    scopesByOwner: ReadonlyMap<number, AnyScope[]>,
    { options: { tick }, witnesses = new Map() }: Question,
    call: Call,
  ): Fallback {
    const isWhole = (scope: AnyScope) => {
      const ofScope = new Map<number, number>();
      if (tick !== undefined) this.parts.excursions.addWitnesses(ofScope, scope, tick);
      return ![...ofScope.values()].includes(silent);
    };
    const whole = [...scopesByOwner].flatMap(([owner, scopes]) => (owner === silent ? [] : scopes.filter(isWhole)));
    const heard = witnesses.size > 0 ? new Map([...witnesses].filter(([, witness]) => witness !== silent)) : witnesses;
    const query = this.queryFor((scope) => whole.includes(scope), heard);
    return { worker: silent, whole, hits: this.runOn(query, call) };
  }

  /** Calls `conclude` once, with all the owners' hits, the addresses of those that gave none, and whether any disagreed. */
  private askOwners(
    question: Question,
    stops: readonly Stop[],
    scopesByOwner: ReadonlyMap<number, AnyScope[]>,
    conclude: (hits: AnyHit[], silent: number[], isDisputed: boolean) => void,
  ): void {
    const replies: AnyHit[][] = [];
    const silent: number[] = [];
    let isDisputed = false;
    if (scopesByOwner.size === 0) conclude([], silent, isDisputed);
    for (const [owner, scopes] of scopesByOwner) {
      const settle = (outcome: Outcome) => {
        if (typeof outcome === 'string') silent.push(owner);
        else replies.push(outcome);
        isDisputed ||= outcome === 'disagrees';
        if (replies.length + silent.length === scopesByOwner.size) conclude(replies.flat(), silent, isDisputed);
      };
      this.inquirer.add(owner, { question, stops, scopes, settle });
    }
  }

  private ownerOf(scope: AnyScope): number | undefined {
    return scope.remote && !scope.destroyed ? this.parts.ownership.ownerOf(scope) : undefined;
  }

  /** Who is to be asked, and about which scopes. A witness may own none on the way. */
  private groupByOwner(stops: readonly Stop[], witnesses: Witnesses): Map<number, AnyScope[]> {
    const groups = new Map<number, AnyScope[]>();
    for (const witness of witnesses.values()) if (witness !== this.parts.context.address) groups.set(witness, []);
    for (const [scope] of stops) {
      const owner = this.ownerOf(scope);
      if (owner !== undefined) groups.set(owner, [...(groups.get(owner) ?? []), scope]);
    }
    return groups;
  }

  private queryFor(isDelegated: (scope: AnyScope) => boolean, witnesses: Witnesses): Query {
    const { scene } = this.parts.context.world;
    this.queries[scene.filters] ??= new Query(scene);
    const query = this.queries[scene.filters];
    query.search.criteria.isDelegated = isDelegated;
    query.search.criteria.overrules = this.parts.excursions.sightFor(witnesses);
    return query;
  }
}
