// The asker's side of an exact query: run it here, ask the owners of the other scopes on its way, and merge.
import type { Dimensions } from '../../math/input.js';
import type { Asker, Criteria, QueryOptions } from '../../queries/criteria.js';
import { type Crossing, Flag } from '../../queries/hit.js';
import { Query } from '../../queries/query.js';
import type { AnyHit } from '../../queries/report.js';
import type { AnyCollider } from '../../scene/collider.js';
import type { AnyScope, Scope } from '../../scene/scope.js';
import type { Parts } from '../parts.js';
import type { Witnesses } from './excursions.js';
import { Inquirer, type Stop } from './inquirer.js';
import { copyHit, mergeCast, mergeOverlap } from './merge.js';
import { copyFigure, type Figure, fillsBuffer, isOverlap, type Question, run, writeQuestion } from './question.js';
import { Turns } from './turns.js';

type Results = AnyHit | readonly AnyHit[];
type Answer<Written extends Results> = Written extends AnyHit ? boolean : number;

const copyHits = (buffer: readonly AnyHit[], count: number) => buffer.slice(0, count).map((hit) => copyHit(hit));

function merge({ ask }: Question, hits: AnyHit[]): AnyHit[] {
  return isOverlap(ask) ? mergeOverlap(hits) : mergeCast(hits);
}

/** What stands in for a worker that does not answer. */
interface Fallback {
  readonly worker: number;
  /** The other workers' scopes that can be answered for without it. */
  readonly whole: readonly AnyScope[];
  /** What is found here, with the bands of the rest. */
  readonly hits: AnyHit[];
}

export class Exact {
  readonly inquirer: Inquirer;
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
    crossings?: readonly Crossing<Dimensions>[],
  ): Promise<Answer<Written>> {
    const { scene } = this.parts.context.world;
    const { truncations } = scene;
    const answer = new Promise<Answer<Written>>((resolve, reject) => {
      // Its vectors may be those of the very hit that it is about to write.
      const figure = copyFigure(given);
      const isList = fillsBuffer(figure.ask);
      const buffer = (isList ? results : [results]) as readonly AnyHit[];
      const runOn = (query: Query, passed?: typeof crossings) =>
        copyHits(buffer, run(query, figure, asker, scope, results, options as QueryOptions<Dimensions>, passed));
      const { ownHits, criteria, stops, witnesses } = this.runHere((query) => runOn(query, crossings));
      // A cast writes to its hit on a miss too.
      const miss = isList || ownHits.length > 0 ? [] : copyHits(buffer, 1);
      const finish = (gather: () => AnyHit[]) =>
        this.turns.add(() => {
          const hits = gather().slice(0, buffer.length);
          for (const hit of hits) {
            this.inquirer.nameSuccessor(hit);
            if (hit.flags & Flag.Truncated) scene.truncations++;
          }
          for (const [i, hit] of (hits.length > 0 ? hits : miss).entries()) copyHit(hit, buffer[i]);
          resolve((isList ? hits.length : hits.length > 0) as Answer<Written>);
        }, reject);
      const scopesByOwner = this.groupByOwner(stops, witnesses);
      if (scopesByOwner.size === 0 || buffer.length === 0) return finish(() => ownHits);

      const question = writeQuestion(figure, scope, criteria, buffer.length, this.parts.arrivals.position, witnesses);
      const { filter } = criteria;
      // These are found now, since the world will have moved on by the time that a worker counts as silent.
      const fallbacks = [...scopesByOwner.keys()].map((owner) =>
        this.runWithout(owner, scopesByOwner, question, runOn),
      );
      this.askOwners(question, stops, scopesByOwner, (remote, silent) =>
        finish(() => {
          const used = fallbacks.filter(({ worker }) => silent.includes(worker));
          const isHeard = ({ scope }: AnyHit) => !scope?.remote || used.every(({ whole }) => whole.includes(scope));
          const own = used.length > 0 ? used.flatMap(({ hits }) => hits) : ownHits;
          return merge(question, [...own, ...this.filtered(remote.filter(isHeard), filter)]);
        }),
      );
    });
    // Only the truncations that the caller is given count.
    scene.truncations = truncations;
    return answer;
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
  private runHere(runOn: (query: Query) => AnyHit[]) {
    const { excursions, context } = this.parts;
    const witnesses = new Map<number, number>();
    for (;;) {
      const query = this.queryFor((remote) => this.ownerOf(remote) !== undefined, witnesses);
      const [known, ownHits] = [witnesses.size, runOn(query)];
      const { legs, criteria } = query.search;
      const stops = Array.from({ length: legs.count }, (_, i): Stop => [legs.at(i).scope, legs.at(i).link]);
      if (criteria.far !== context.world.scene.clock.present)
        for (const [scope] of stops) excursions.addWitnesses(witnesses, scope, criteria.far.time);
      if (witnesses.size === known) return { ownHits, criteria, stops, witnesses };
    }
  }

  /** Runs a query here with the legs that one worker has a part in left to what is held here. */
  private runWithout(
    silent: number,
    scopesByOwner: ReadonlyMap<number, AnyScope[]>,
    { options: { tick }, witnesses = new Map() }: Question,
    runOn: (query: Query) => AnyHit[],
  ): Fallback {
    const isWhole = (scope: AnyScope) => {
      const ofScope = new Map<number, number>();
      if (tick !== undefined) this.parts.excursions.addWitnesses(ofScope, scope, tick);
      return ![...ofScope.values()].includes(silent);
    };
    const whole = [...scopesByOwner].flatMap(([owner, scopes]) => (owner === silent ? [] : scopes.filter(isWhole)));
    const heard = witnesses.size > 0 ? new Map([...witnesses].filter(([, witness]) => witness !== silent)) : witnesses;
    return { worker: silent, whole, hits: runOn(this.queryFor((scope) => whole.includes(scope), heard)) };
  }

  /** Calls `conclude` once, with all the owners' hits and the addresses of those that did not answer. */
  private askOwners(
    question: Question,
    stops: readonly Stop[],
    scopesByOwner: ReadonlyMap<number, AnyScope[]>,
    conclude: (hits: AnyHit[], silent: number[]) => void,
  ): void {
    const replies: AnyHit[][] = [];
    const silent: number[] = [];
    for (const [owner, scopes] of scopesByOwner) {
      const settle = (hits: AnyHit[] | null) => {
        if (hits === null) silent.push(owner);
        if (replies.push(hits ?? []) === scopesByOwner.size) conclude(replies.flat(), silent);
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
