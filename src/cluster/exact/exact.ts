// The asker's side of an exact query: run it here, ask the owners of the other scopes on its way, and merge.
import type { Rotation, Vector } from '../../index.js';
import type { Dimensions } from '../../math/input.js';
import type { Asker, Criteria, QueryOptions } from '../../queries/criteria.js';
import type { Crossing } from '../../queries/hit.js';
import { Query } from '../../queries/query.js';
import type { AnyHit } from '../../queries/report.js';
import type { AnyCollider } from '../../scene/collider.js';
import type { AnyScope, Scope } from '../../scene/scope.js';
import type { Parts } from '../parts.js';
import type { Witnesses } from './excursions.js';
import { Inquirer, type Stop } from './inquirer.js';
import { copyHit, mergeCast, mergeOverlap } from './merge.js';
import { type AnyPoint, type Figure, fillsBuffer, isOverlap, type Question, run } from './question.js';
import { Turns } from './turns.js';

type Results = AnyHit | readonly AnyHit[];
type Answer<Written extends Results> = Written extends AnyHit ? boolean : number;

const copyPoint = (point: AnyPoint | null) => point && { x: point.x, y: point.y, z: (point as Vector).z };

const copyHits = (buffer: readonly AnyHit[], count: number) => buffer.slice(0, count).map((hit) => copyHit(hit));

function copyRotation(rotation: Rotation | number | null) {
  return rotation && typeof rotation === 'object'
    ? { x: rotation.x, y: rotation.y, z: rotation.z, w: rotation.w }
    : rotation;
}

/** Puts a query that has just run, and so been checked, into a form that can travel. */
function writeQuestion(figure: Figure, scope: AnyScope, criteria: Criteria, capacity: number): Question {
  const { party, askerId, layers, triggers, ignoreInside, maxPortals, near, far, filter } = criteria;
  const { clock } = scope.scene;
  const tick = far === clock.present ? undefined : Math.min(far.time, clock.tick);
  return {
    ask: figure.ask,
    point: copyPoint(figure.point) as AnyPoint,
    second: copyPoint(figure.second),
    orientation: copyRotation(figure.orientation),
    direction: copyPoint(figure.direction),
    radius: figure.radius,
    maxDistance: figure.maxDistance,
    scope: scope.id,
    party,
    askerId,
    options: {
      layers,
      triggers,
      startedInside: ignoreInside ? 'ignore' : 'hit',
      maxPortals,
      tick,
      rewindNear: near === far,
    },
    capacity: filter === null ? capacity : 0,
  };
}

function merge({ ask }: Question, local: AnyHit[], remote: AnyHit[], filter: Criteria['filter']): AnyHit[] {
  const isWanted = ({ collider }: AnyHit) => collider === null || filter === null || filter(collider as AnyCollider);
  const all = [...local, ...remote.filter(isWanted)];
  return isOverlap(ask) ? mergeOverlap(all) : mergeCast(all);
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
    figure: Figure,
    asker: Asker,
    scope: Scope<D>,
    results: Written,
    options?: QueryOptions<D>,
    crossings?: readonly Crossing<Dimensions>[],
  ): Promise<Answer<Written>> {
    return new Promise((resolve, reject) => {
      const witnesses = new Map<number, number>();
      const { count, criteria, stops } = this.runHere(witnesses, (query) =>
        run(query, figure, asker, scope, results, options as QueryOptions<Dimensions>, crossings),
      );
      const scopesByOwner = this.groupByOwner(stops, witnesses);
      const buffer = (fillsBuffer(figure.ask) ? results : [results]) as readonly AnyHit[];
      // A cast writes to its hit on a miss too.
      const written = copyHits(buffer, fillsBuffer(figure.ask) ? count : 1);
      const ownHits = written.slice(0, count);
      const finish = (gather: () => AnyHit[]) =>
        this.turns.add(() => {
          const hits = gather().slice(0, buffer.length);
          for (const hit of hits) this.inquirer.nameSuccessor(hit);
          for (const [i, hit] of (hits.length > 0 ? hits : written).entries()) copyHit(hit, buffer[i]);
          resolve((fillsBuffer(figure.ask) ? hits.length : hits.length > 0) as Answer<Written>);
        }, reject);
      if (scopesByOwner.size === 0 || buffer.length === 0) return finish(() => ownHits);

      const question = {
        ...writeQuestion(figure, scope, criteria, buffer.length),
        ...(witnesses.size > 0 && { witnesses }),
      };
      const { filter } = criteria;
      // The legs that a silent worker had a part in fall back on what is held here.
      const mergeWithout = (silent: readonly number[], remote: AnyHit[]) => {
        const whole = this.scopesAnswered(silent, scopesByOwner, question);
        const heard = new Map([...witnesses].filter(([, witness]) => !silent.includes(witness)));
        const again = this.queryFor((other) => whole.includes(other), heard);
        const sameOptions = { ...question.options, filter: filter ?? undefined };
        const own = copyHits(buffer, run(again, question, asker, scope, results, sameOptions));
        return merge(
          question,
          own,
          remote.filter((hit) => !hit.scope?.remote || whole.includes(hit.scope)),
          filter,
        );
      };
      this.askOwners(question, stops, scopesByOwner, (remote, silent) =>
        finish(() => (silent.length > 0 ? mergeWithout(silent, remote) : merge(question, ownHits, remote, filter))),
      );
    });
  }

  /** Runs a query here, and again if it has met `witnesses`, which it adds. Without their entities it may go further. */
  private runHere(witnesses: Map<number, number>, runOn: (query: Query) => number) {
    const { excursions, context } = this.parts;
    for (;;) {
      const query = this.queryFor((remote) => this.ownerOf(remote) !== undefined, witnesses);
      const [known, count] = [witnesses.size, runOn(query)];
      const { legs, criteria } = query.search;
      const stops = Array.from({ length: legs.count }, (_, i): Stop => [legs.at(i).scope, legs.at(i).link]);
      if (criteria.far !== context.world.scene.clock.present)
        for (const [scope] of stops) excursions.addWitnesses(witnesses, scope, criteria.far.time);
      if (witnesses.size === known) return { count, criteria, stops };
    }
  }

  /** The other workers' scopes on a query's way of which there is a whole answer. */
  private scopesAnswered(
    silent: readonly number[],
    scopesByOwner: ReadonlyMap<number, AnyScope[]>,
    { options: { tick } }: Question,
  ): AnyScope[] {
    const answered = [...scopesByOwner].flatMap(([owner, scopes]) => (silent.includes(owner) ? [] : scopes));
    const isWhole = (scope: AnyScope) => {
      const witnesses = new Map<number, number>();
      if (tick !== undefined) this.parts.excursions.addWitnesses(witnesses, scope, tick);
      return ![...witnesses.values()].some((witness) => silent.includes(witness));
    };
    return answered.filter(isWhole);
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
