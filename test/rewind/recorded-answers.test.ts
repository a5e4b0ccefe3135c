import { HitFlags, World } from 'portalcast';
import { describe, expect, it } from 'vitest';
import { Churn, randomOptions } from '../support/churn.js';
import { stepperOf } from '../support/handlers.js';
import { copy, pose, range, toOuter, vec } from '../support/math.js';
import { isOverlap, QUERY_NAMES, queriesIn, randomQuery } from '../support/queries.js';
import { Random, seeds } from '../support/random.js';
import { anyTarget } from '../support/shapes.js';
import { Stage } from '../support/stage.js';

const REACH = 9;
const PARTIES = ['red', 'blue'];

/** Scopes, portals, props, animated rigs and runners, all of which keep changing. */
class BusyWorld {
  crossings = 0;
  #scopesMade = 0;

  constructor(random, historyTicks) {
    this.random = random;
    this.world = new World({ historyTicks });
    this.stage = new Stage(this.world);
    this.scopes = range(3).map(() => this.#newScope());
    this.churn = new Churn(this.stage, random, { scopes: this.scopes, reach: REACH });
    for (const _ of range(90)) this.churn.spawn();
    this.rigs = range(6).map(() => this.churn.spawnRig(6));
    for (const _ of range(6)) this.#addPortal();
  }

  #newScope() {
    return this.world.createScope(`scope ${this.#scopesMade++}`);
  }

  #randomFace() {
    return { scope: this.random.pick(this.scopes), ...this.random.pose(REACH) };
  }

  #addPortal() {
    const portal = this.world.createPortal({ near: this.#randomFace(), halfWidth: 3, halfHeight: 2 });
    for (const party of this.random.pick([[undefined], PARTIES]))
      portal.createLink({ party, far: this.#randomFace() }).open();
  }

  #changePortal() {
    const { random } = this;
    const portal = random.pick([...this.world.portals]);
    if (!portal) return this.#addPortal();
    const link = random.pick([...portal.links]) ?? portal.createLink({ far: this.#randomFace() });
    random.pick([
      () => link.open(),
      () => link.open(),
      () => link.close(),
      () => link.setFar(this.#randomFace()),
      () => link.destroy(),
      () => portal.setNear(this.#randomFace()),
      () => portal.destroy(),
      () => this.#addPortal(),
      () => this.#addPortal(),
    ])();
  }

  #replaceScope() {
    const index = this.random.below(this.scopes.length);
    this.scopes[index].destroy();
    this.scopes[index] = this.#newScope();
    this.stage.nodes = this.stage.nodes.filter(({ entity }) => !entity.destroyed);
    for (const _ of range(30)) this.churn.spawn();
    this.rigs.push(this.churn.spawnRig(6));
  }

  /** Sends the runner of the last step through its face, and puts a new one before another. */
  #runThroughPortal() {
    const { random, runner } = this;
    if (runner && !runner.entity.destroyed && runner.entity.moveTo(runner.goal)) this.crossings++;
    const face = random.pick([...this.world.portals])?.near;
    if (!face) return;
    const start = pose(toOuter(face, vec(0, 0, -1)));
    const node = this.stage.spawn(face.scope, start, null, { body: 'rigid', party: random.pick(PARTIES) });
    this.churn.spawn(node);
    this.stage.addCollider(node, { ...anyTarget(random), data: -node.entity.id });
    this.runner = { entity: node.entity, goal: toOuter(face, vec(0, 0, 2)) };
  }

  change() {
    const { random, churn } = this;
    for (const node of this.rigs.flat()) if (!node.entity.destroyed && random.chance(0.7)) churn.nudge(node, 0.3);
    for (const _ of range(random.below(10))) churn.changeAny();
    if (random.chance(0.5)) this.#changePortal();
    if (random.chance(0.4)) this.#runThroughPortal();
    if (random.chance(0.015)) this.#replaceScope();
  }

  /** Half the queries are aimed at a portal, the others at an entity. */
  question(name) {
    const { random } = this;
    const { entity } = random.pick(this.stage.nodes);
    const face = random.chance(0.5) ? random.pick([...this.world.portals])?.near : undefined;
    const query = randomQuery(
      random,
      name,
      face?.position ?? entity.worldPosition,
      face && isOverlap(name) ? 0.5 : 1.5,
    );
    if (query.maxDistance) query.maxDistance *= 2;
    const asker = random.pick([null, { party: 'red' }, { party: 'blue' }, { party: 'red', entity }]);
    query.options = { ...randomOptions(random), asker, maxPortals: random.below(4) };
    return { query, scope: face?.scope ?? entity.scope };
  }

  /** Every field of every hit, with the objects replaced by their names. */
  answer({ query, scope }, options) {
    const hits = queriesIn(this.world, scope).ask(query, options);
    const described = hits.map((hit) => ({
      names: [hit.collider?.data, hit.entity?.id, hit.scope.id, hit.portal?.id, hit.link?.party].join(),
      numbers: [hit.distance, hit.triangle, hit.portalCount, hit.tick],
      vectors: [hit.point, hit.normal, hit.pointInScope, hit.normalInScope].map(copy),
      flags: hit.flags,
    }));
    // Overlaps come in any order, and so do the solids that hold a ray's origin.
    const rank = (hit) => (isOverlap(query.name) ? 0 : hit.numbers[0]);
    return described.sort((a, b) => rank(a) - rank(b) || a.names.localeCompare(b.names));
  }
}

describe.each([5, 64])('with %i ticks of history', (historyTicks) => {
  it.each(seeds(2))(
    'rewinding gives the answers that were recorded after each step and its handlers, seed %i',
    (seed) => {
      const random = new Random('recorded', historyTicks, seed);
      const busy = new BusyWorld(random, historyTicks);
      const { world } = busy;
      const stepWith = stepperOf(world);
      const records = [];
      const seen = { misses: 0, throughPortals: 0, apertures: 0, portalHandlers: 0 };
      for (const event of ['crossed', 'blocked']) {
        world.on(event, () => {
          if (random.chance(0.5)) return;
          seen.portalHandlers++;
          busy.change();
        });
      }

      const replay = (tick) => {
        for (const { question, answer } of records[tick].filter((record) => !record.question.scope.destroyed)) {
          const expected = answer.map((hit) => ({ ...hit, flags: hit.flags | HitFlags.Rewound }));
          expect(busy.answer(question, { tick }), `${question.query.name} for tick ${tick} at ${world.tick}`).toEqual(
            expected,
          );
          if (answer.length === 0) seen.misses++;
          if (answer.some((hit) => hit.flags & HitFlags.ThroughPortal)) seen.throughPortals++;
          if (answer.some((hit) => hit.flags & HitFlags.Aperture)) seen.apertures++;
        }
      };

      for (const _ of range(220)) {
        stepWith(() => random.chance(0.3) && busy.change());
        const questions = QUERY_NAMES.map((name) => busy.question(name));
        records[world.tick] = questions.map((question) => ({ question, answer: busy.answer(question) }));
        busy.change();
        const oldest = Math.max(1, world.oldestTick);
        for (const tick of [oldest, oldest + random.below(world.tick - oldest), world.tick]) replay(tick);
      }
      for (const [what, count] of Object.entries({ ...seen, crossings: busy.crossings }))
        expect(count, what).toBeGreaterThan(5);
    },
  );
});
