import { createCrossings, createHit, createHits, HitFlags } from 'portalcast';
import { createWorld } from 'portalcast/level';
import { describe, expect, it } from 'vitest';
import { load } from '../level/fixtures.js';
import { add, ORIGIN, range, vec } from '../support/math.js';
import { BUSES } from '../support/nats-server.js';
import { probeArguments } from '../support/probes.js';
import { isOverlap, QUERY_NAMES, randomQuery } from '../support/queries.js';
import { Random, seeds } from '../support/random.js';
import { anyTarget, box, gridMesh, sphere } from '../support/shapes.js';
import {
  addBall,
  breakable,
  eventually,
  FORWARD,
  lagging,
  shootExactly,
  solid,
  startForTest,
  startTown,
  ticksPass,
  townLevel,
} from './town.js';

const { ThroughPortal, Truncated } = HitFlags;
const SCOPES = ['one', 'two', 'three', 'four'];
const OWNERS = [['one'], ['two', 'three'], ['four']];
const PARTIES = ['red', 'blue'];

function randomLevel(random) {
  const face = (scope) => ({ scope, ...random.pose(3) });
  const prop = (name) => ({
    name,
    ...random.pose(5),
    layer: random.below(3),
    data: random.below(3),
    colliders: [anyTarget(random)],
  });
  const links = () =>
    (random.chance(0.6) ? [undefined] : PARTIES).map((party) => ({
      party,
      far: face(random.pick(SCOPES)),
      open: random.chance(0.85),
    }));
  return load({
    version: 1,
    scopes: SCOPES.map((id) => ({ id, entities: range(30).map((i) => prop(`${id} ${i}`)) })),
    portals: range(8).map((i) => ({
      id: `door ${i}`,
      near: face(SCOPES[i % 4]),
      halfWidth: 2.5,
      halfHeight: 2.5,
      links: links(),
    })),
  });
}

/** What the game does in a tick. It depends only on the tick and the entity, so any world can do its share. */
function play(seed, tick, bodies, toggleLink) {
  for (const entity of bodies) {
    const random = new Random(seed, tick, entity.name);
    const goal = add(entity.position, random.point(1.5));
    entity.children[0].moveTo(random.point(0.6));
    if (random.chance(0.02)) entity.destroy();
    else if (random.chance(0.05)) entity.colliders[0].setShape(sphere(random.between(0.2, 0.8)));
    else entity.moveTo(goal, random.twist());
  }
  toggleLink(new Random(seed, tick));
}

async function ask(queries, world, { name, probe, direction, maxDistance, options, scopeId, party, capacity }) {
  const hits = createHits(capacity);
  const path = isOverlap(name) ? [] : [direction, maxDistance];
  const results = isOverlap(name) || name === 'raycastAll' ? hits : hits[0];
  const count = +(await queries[name](
    { party },
    world.scope(scopeId),
    ...probeArguments(probe),
    ...path,
    results,
    options,
  ));
  const found = hits
    .slice(0, count)
    .map(({ scope, entity, flags, link, portal, triangle, portalCount, distance, point, normalInScope }) => ({
      what: [scope.id, entity?.name, flags, link?.party, portal?.id, triangle, portalCount],
      numbers: [distance, ...Object.values(point), ...Object.values(normalInScope)],
    }));
  return { found, portalCount: results === hits ? undefined : results.portalCount };
}

function expectSame(actual, expected, question) {
  // Of solids that all hold the origin, which comes first is not promised.
  const isTied = (hit, _, all) =>
    hit.numbers[0] === 0 || all.some((other) => other !== hit && Math.abs(other.numbers[0] - hit.numbers[0]) < 1e-9);
  const view = ({ found, portalCount }, shown) => ({
    portalCount,
    found: found.map((hit, i) =>
      isTied(hit, i, found) ? shown(hit.numbers[0]) : { ...hit, numbers: hit.numbers.map(shown) },
    ),
  });
  expect(
    view(actual, (value) => value),
    JSON.stringify(question),
  ).toEqual(view(expected, (value) => expect.closeTo(value, 4)));
}

describe.each(BUSES)('exact queries, on $name', ({ use }) => {
  const newGame = use();

  it.each(seeds(2))('give what a single world does, now and in the past, seed %i', async (seed) => {
    const random = new Random('exact', seed);
    const level = await randomLevel(random);
    const options = { historyTicks: 4000 };
    const connect = newGame();
    const workers = [];
    for (const scopes of OWNERS) workers.push(await startForTest(scopes[0], scopes, level, await connect(), options));
    const single = createWorld(level, options);
    const ownerOf = (id) => workers[OWNERS.findIndex((scopes) => scopes.includes(id))];
    const bodiesOf = (world) =>
      world.scopes.flatMap(({ entities }) => entities).filter(({ body, ghost }) => body === 'rigid' && !ghost);
    for (const i of range(24)) {
      const [id, pose, party] = [random.pick(SCOPES), random.pose(3), random.pick(PARTIES)];
      for (const world of [single, ownerOf(id).world]) {
        const body = addBall(world.scope(id), `body ${i}`, pose.position, {
          rotation: pose.rotation,
          party,
          data: i % 3,
        });
        world
          .scope(id)
          .createEntity({ name: `limb ${i}`, parent: body, data: 1 })
          .addCollider({ shape: sphere(0.4) });
      }
    }
    const catchUp = (tick) => {
      while (single.tick < tick) single.step();
    };
    const doorsOf = ({ portals }) => portals.map(({ links }) => links.map(({ isOpen }) => isOpen));
    const settle = () =>
      eventually(() => {
        expect(workers.flatMap(({ world }) => bodiesOf(world)).length).toBe(bodiesOf(single).length);
        for (const { world } of workers) expect(doorsOf(world)).toEqual(doorsOf(single));
      });
    const toggleIn = (world) => (chooser) => {
      const link = chooser.pick(chooser.pick(world.portals).links);
      if (link.isOpen) link.close();
      else link.open();
    };

    // Each round is one tick of play, made when all the workers are at one tick and all the news has arrived.
    const played = [];
    for (const round of range(6)) {
      await ticksPass(2, ...workers);
      await settle();
      await eventually(() => {
        const { tick } = workers[0].world;
        expect(workers.map(({ world }) => world.tick)).toEqual([tick, tick, tick]);
        catchUp(tick);
        // A door is changed in a round of its own, as the other workers hear of it a moment later.
        const toggles = round % 3 === 1;
        play(seed, round, toggles ? [] : bodiesOf(single), toggles ? toggleIn(single) : () => {});
        for (const [i, { world }] of workers.entries())
          play(seed, round, toggles ? [] : bodiesOf(world), toggles && i === 0 ? toggleIn(world) : () => {});
        played.push(tick);
      });
    }
    await ticksPass(3, ...workers);
    await settle();
    catchUp(workers[0].world.tick);

    const questions = range(1500).map(() => {
      const portal = random.pick(single.portals);
      const { scope, position } = random.chance(0.6) ? portal.near : random.pick(portal.links).far;
      const question = randomQuery(random, random.pick(QUERY_NAMES), position);
      question.options = {
        maxPortals: random.pick([0, 1, 1, 2, 4]),
        layers: random.pick([-1, -1, 3]),
        filter: random.pick([undefined, undefined, (collider) => collider.entity.data !== 0]),
        tick: random.pick([undefined, random.pick(played) + random.pick([0, 1, random.next()])]),
        rewindNear: random.chance(0.8),
        startedInside: random.pick(['hit', 'ignore']),
      };
      return { ...question, scopeId: scope.id, party: random.pick(PARTIES), capacity: random.pick([2, 64]) };
    });
    const askers = questions.map(({ scopeId }) => (random.chance(0.8) ? ownerOf(scopeId) : random.pick(workers)));
    const answers = await Promise.all(questions.map((question, i) => ask(askers[i].exact, askers[i].world, question)));
    for (const [i, question] of questions.entries())
      expectSame(answers[i], await ask(single.queries, single, question), question);
    const farHits = answers.filter(({ found }, i) =>
      found.some(({ what }) => what[1] && ownerOf(what[0]) !== askers[i]),
    );
    expect(farHits.length).toBeGreaterThan(50);
    expect(workers.reduce((sum, { stats }) => sum + stats.handoversIn, 0)).toBeGreaterThan(0);
  });

  it('find what is beyond the band, with a read-only stand-in for it', async () => {
    const { a, b, street, hall } = await startTown(newGame());
    const [hit, crossings] = [createHit(), createCrossings(1)];
    const origin = vec(0, 0, 0);
    const answer = a.exact.raycast(null, street, origin, FORWARD, 100, hit, undefined, crossings);
    origin.x = 50;
    expect(await answer).toBe(true);
    const link = a.world.portal('door').links[0];
    expect(hit).toMatchObject({
      distance: 19,
      flags: ThroughPortal,
      scope: a.world.scope('hall'),
      link,
      portalCount: 1,
    });
    expect(hit.entity).toMatchObject({
      id: hall.find('gong').id,
      name: 'gong',
      data: { note: 'C' },
      ghost: true,
      destroyed: false,
    });
    expect([hit.collider.entity, hit.collider.shape, crossings[0].distance]).toEqual([hit.entity, sphere(1), 5]);
    expect(a.world.scope('hall').entities).toEqual([]);

    const message = new Promise((resolve) => b.on('message', resolve));
    a.send(hit.entity, { damage: 3 });
    expect(await message).toEqual({ entity: hall.find('gong'), message: { damage: 3 } });
  });

  it('see a change that was made just before, on either worker', async () => {
    const { a, b, street, hall } = await startTown(newGame());
    b.world.portal('door').links[0].close();
    expect((await shootExactly(a, street)).flags).toBe(HitFlags.Aperture);
    await eventually(() => expect(a.world.portal('door').links[0].isOpen).toBe(false));
    a.world.portal('door').links[0].open();
    expect((await shootExactly(a, street)).entity.name).toBe('gong');
    hall
      .createEntity({ name: 'sheet', position: vec(0, 0, 115), rotation: { x: 1, y: 0, z: 0, w: 1 } })
      .addCollider({ shape: gridMesh(160, 2) });
    expect((await shootExactly(a, street)).collider.shape.indices).toHaveLength(153_600);

    const runner = addBall(street, 'runner', vec(0, 0, 4));
    runner.moveTo(vec(0, 0, 10));
    const { tick } = a.world;
    while (a.world.tick < tick + 3) {
      expect(await shootExactly(a, street)).toMatchObject({ distance: 9.75, entity: { id: runner.id } });
      await new Promise(setImmediate);
    }
  });

  it('may share a hit, which each reads as it wakes', async () => {
    const { a, street, hall } = await startTown(newGame());
    addBall(street, 'near', vec(3, 0, 1));
    addBall(hall, 'far', vec(0.7, 0, 110));
    const hit = createHit();
    const shoot = async (x) => {
      const isHit = await a.exact.raycast(null, street, vec(x, 0, 0), FORWARD, x < 0 ? 8 : 100, hit);
      return [isHit && hit.entity.name, hit.portalCount];
    };
    expect(await Promise.all([3, -0.5, 0, 0.7, 9].map(shoot))).toEqual([
      ['near', 0],
      [false, 1],
      ['gong', 1],
      ['far', 1],
      [false, 0],
    ]);
  });

  it('give a collider once that an overlap meets on one worker now, and on another in the past', async () => {
    const { a, b, street, hall } = await startTown(newGame(), {}, { historyTicks: 2000 });
    const ball = addBall(hall, 'ball', vec(0, 0, 106));
    await ticksPass(2, a, b);
    const options = { tick: b.world.tick, rewindNear: false };
    ball.moveTo(vec(0, 0, 104));
    await eventually(() => expect(a.entity(ball.id)).toBeDefined());
    await ticksPass(2, a, b);
    const hits = createHits(4);
    expect(await a.exact.overlapSphere(null, street, vec(0, 0, 3), 4, hits, options)).toBe(1);
    expect(await b.exact.overlapSphere(null, b.world.scope('street'), vec(0, 0, 3), 4, hits, options)).toBe(1);
    expect([hits[0].entity.id, hits[0].distance]).toEqual([ball.id, 0.75]);
  });

  it("put first, at a seam between tiles, the one that has the floor's normal", async () => {
    const hall = [solid('ahead', vec(0, -5, 110), box(1)), solid('under', vec(0, -5, 108), box(1))];
    const { a, street } = await startTown(newGame(), { hall });
    const hits = createHits(4);
    expect(await a.exact.raycastAll(null, street, vec(0, 1, 4), vec(0, -1, 1), 50, hits)).toBe(2);
    expect([hits[0].entity.name, hits[0].normal.y]).toEqual(['under', 1]);
  });

  it('find a body that is handed over to the asker while the question travels', async () => {
    const connect = newGame();
    const level = await townLevel();
    const line = lagging(await connect(), ['messages']);
    const a = await startForTest('a', ['street'], level, await connect());
    const b = await startForTest('b', ['hall'], level, line.bus);
    const street = a.world.scope('street');
    const runner = addBall(b.world.scope('hall'), 'runner', vec(0, 0, 106));
    await eventually(async () => expect((await shootExactly(a, street)).entity?.id).toBe(runner.id));
    line.hold();
    const hits = createHits(4);
    const answer = a.exact.raycastAll(null, street, ORIGIN, FORWARD, 100, hits);
    runner.moveTo(vec(0, 0, 104));
    await eventually(() => expect(runner.handedOver).toBe(true));
    line.release();
    expect(hits.slice(0, await answer)).toMatchObject([
      { entity: { id: runner.id }, scope: street, distance: 3.75, flags: 0 },
      { entity: { name: 'gong' } },
    ]);
    await eventually(() => a.entity(runner.id).teleport(vec(3, 0, 0)));
    expect((await shootExactly(a, street)).entity.name).toBe('gong');
  });

  it('tell apart the lives of a body that has left its owner and come back', async () => {
    const { a, b, street, hall } = await startTown(newGame(), {}, { historyTicks: 2000 });
    const runner = hall.createEntity({ body: 'rigid', position: vec(0, 0, 110) });
    const [left, right] = [-0.5, 0.5].map((x) => runner.addCollider({ shape: sphere(0.2), position: vec(x, 0, 0) }));
    await ticksPass(2, a, b);
    const { tick } = a.world;
    await ticksPass(1, a, b);
    runner.moveTo(vec(0, 0, 104));
    await eventually(() => a.entity(runner.id).moveTo(vec(0, 0, 10)));
    await eventually(() => expect(b.entity(runner.id)).toBeDefined());
    const shots = [{ from: vec(-0.5, 0, 0), tick }, { from: vec(0.5, 0, 0) }];
    const hits = await Promise.all(shots.map((shot) => shootExactly(a, street, shot)));
    expect(hits.map(({ collider }) => collider?.id)).toEqual([left.id, right.id]);
  });

  it('give a collider once that an overlap meets in two of its lives', async () => {
    const loop = { id: 'loop', near: { scope: 'street', position: vec(9, 0, 0) }, halfWidth: 1, halfHeight: 1 };
    const portals = [{ ...loop, links: [{ far: { scope: 'street', position: vec(9, 0, -3) }, open: true }] }];
    const { a, b, street } = await startTown(newGame(), { portals }, { historyTicks: 2000 });
    const runner = addBall(street, 'runner', vec(9, 0, -2));
    await ticksPass(2, a, b);
    const options = { tick: a.world.tick, rewindNear: false };
    await ticksPass(1, a, b);
    runner.teleport(vec(0, 0, 110), undefined, a.world.scope('hall'));
    await eventually(() => b.entity(runner.id).teleport(vec(9, 0, -2), undefined, b.world.scope('street')));
    await eventually(() => expect(a.entity(runner.id)).toBeDefined());
    expect(a.queries.overlapSphere(null, street, vec(9, 0, -0.5), 2, createHits(4), options)).toBe(1);
  });

  it.each([106, 110])('say of a past hit at z = %i that it has since been switched off or destroyed', async (z) => {
    const { a, b, street, hall } = await startTown(newGame(), {}, { historyTicks: 2000 });
    const victim = addBall(hall, 'victim', vec(0, 0, z));
    await ticksPass(3, a, b);
    const { tick } = a.world;
    await ticksPass(1, a, b);
    victim.active = false;
    expect((await shootExactly(a, street, { tick })).entity).toMatchObject({ active: false, destroyed: false });
    victim.active = true;
    victim.colliders[0].destroy();
    expect((await shootExactly(a, street, { tick })).collider.destroyed).toBe(true);
    victim.destroy();
    expect((await shootExactly(a, street, { tick })).entity.destroyed).toBe(true);
  });

  it('give a closed face once, however it has been turned', async () => {
    const { a, street } = await startTown(newGame());
    const shut = a.world.createPortal({ near: { scope: street }, halfWidth: 1, halfHeight: 1 });
    const hits = createHits(8);
    for (const i of range(30)) {
      shut.setNear({ scope: street, position: vec(3, 0, 6), rotation: { x: 0.1, y: i / 100, z: 0.2, w: 1 } });
      const count = await a.exact.overlapSphere(null, street, vec(0.5, 0, 4.7), 4, hits);
      expect(hits.slice(0, count).filter(({ portal }) => portal === shut)).toHaveLength(1);
    }
  });

  it('may start from the hit that they write', async () => {
    const { a, street } = await startTown(newGame());
    addBall(street, 'near', vec(0, 0, 3));
    const hits = createHits(4);
    expect(await a.exact.raycastAll(null, street, hits[0].point, FORWARD, 100, hits)).toBe(2);
    expect(hits[1].distance).toBe(19);
  });

  it('stand by the world as it was at the call, when the owner does not answer', async () => {
    const connect = newGame();
    const level = await townLevel();
    const line = breakable(await connect());
    const a = await startForTest('a', ['street'], level, await connect(), { exactTimeoutMs: 100 });
    await startForTest('b', ['hall'], level, line.bus);
    const street = a.world.scope('street');
    await eventually(async () => expect((await shootExactly(a, street)).entity?.name).toBe('gong'));
    line.cut();
    const { truncations } = a.stats;
    const answer = shootExactly(a, street);
    addBall(street, 'bystander', vec(0, 0, 3));
    expect((await answer).flags).toBe(ThroughPortal | Truncated);
    expect(a.stats.truncations).toBe(truncations + 1);
    line.mend();
  });

  it('reject bad input', async () => {
    const { a, street } = await startTown(newGame());
    await expect(a.exact.raycast(null, street, ORIGIN, ORIGIN, 1, createHit())).rejects.toThrow(/direction/);
    await expect(a.exact.overlapSphere(null, street, ORIGIN, -1, createHits(1))).rejects.toThrow(/radius/);
    const filter = () => expect.fail('from the filter');
    await expect(shootExactly(a, street, { filter })).rejects.toThrow('from the filter');
    await expect(shootExactly(a, street, { filter: () => street.createEntity() })).rejects.toThrow(/filter/);
  });

  it('are truncated when the owner does not answer', async () => {
    const connect = newGame();
    const { a, b, street, level } = await startTown(connect, {}, { exactTimeoutMs: 100 });
    await b.stop();
    await eventually(async () =>
      expect(await shootExactly(a, street)).toMatchObject({ flags: ThroughPortal | Truncated, distance: 5 }),
    );
    const line = breakable(await connect());
    await startForTest('c', ['hall'], level, line.bus);
    await eventually(async () => expect((await shootExactly(a, street)).entity?.name).toBe('gong'));
    line.cut();
    const { unanswered } = a.stats;
    expect((await shootExactly(a, street)).flags).toBe(ThroughPortal | Truncated);
    expect(a.stats.unanswered).toBe(unanswered + 1);
    line.mend();
  });
});
