// Where and when a band stops being trusted.
import { createHit, HitFlags } from 'portalcast';
import { describe, expect, it } from 'vitest';
import { range, vec } from '../support/math.js';
import { useMemory } from '../support/nats-server.js';
import { box, sphere } from '../support/shapes.js';
import { eventually, lagging, shoot, solid, startForTest, startTown, ticksPass, townLevel } from './town.js';

const { ThroughPortal, Truncated } = HitFlags;
const newGame = useMemory();

describe('what a worker does not hold is never a miss', () => {
  const sweep = (worker, scope, from, direction, distance) => {
    const hit = createHit();
    return worker.queries.sweepSphere(null, scope, from, 0.5, direction, distance, hit) ? hit : null;
  };

  it('for a ball that slides in a doorway while the owner is down', async () => {
    const { a, b, street } = await startTown(newGame());
    const slide = () => sweep(a, street, vec(-0.3, 0, 4.9), vec(1, 0, 0), 0.6);
    await eventually(() => expect(slide()).toBeNull());
    await b.stop();
    await eventually(() => expect(slide()).toMatchObject({ flags: ThroughPortal | Truncated, distance: 0 }));
  });

  it('but a ball that is wider than the band may back out of a doorway', async () => {
    const { a, street } = await startTown(newGame(), {}, { bandDepth: 0.4 });
    await eventually(() => expect(sweep(a, street, vec(0, 0, 4.7), vec(0, 0, -1), 2)).toBeNull());
    expect(sweep(a, street, vec(0, 0, 4.95), vec(0, 0, -1), 2)).toMatchObject({
      distance: 0,
      flags: ThroughPortal | Truncated,
    });
  });

  it('for a ball whose back leaves the band after its centre has gone through the face', async () => {
    const { a } = await startTown(newGame());
    const graze = () => sweep(a, a.world.scope('hall'), vec(-1, 0, 105.05), vec(1, 0, -0.05), 10);
    await eventually(() => expect(graze()).toMatchObject({ flags: Truncated, distance: expect.closeTo(3.5, 1) }));
  });

  it('for a ball that pokes into the far scope beside the band, on its way to the door', async () => {
    const { a, street } = await startTown(newGame(), { hall: [solid('crate', vec(-4.2, 0, 105.3), box(0.3))] });
    await eventually(() => expect(shoot(a, street).distance).toBe(7));
    expect(sweep(a, street, vec(-10, 0, 4.6), vec(10, 0, 0.4), 11)).toMatchObject({
      flags: ThroughPortal | Truncated,
      distance: 0,
    });
  });

  it('for a cast of no length outside any band', async () => {
    const { a } = await startTown(newGame());
    expect(shoot(a, a.world.scope('hall'), { from: vec(0, 0, 120), distance: 0 })?.flags).toBe(Truncated);
  });

  it.each([1, 6])('behind a face that moves on each tick, if its owner hears of that every %i', async (lag) => {
    const [connect, posts] = [newGame(), range(200).map((i) => solid('post', vec(0, 0, 106.9 + 2 * i), sphere(0.01)))];
    const level = await townLevel({ hall: posts });
    const a = await startForTest('a', ['street'], level, await connect());
    const line = lagging(await connect(), ['shared']);
    await startForTest('b', ['hall'], level, line.bus);
    const [street, hall, [link]] = [a.world.scope('street'), a.world.scope('hall'), a.world.portal('door').links];
    await eventually(() => expect(shoot(a, street).entity?.name).toBe('post'));
    const seen = [];
    line.hold();
    a.on('tick', () => {
      if (seen.length === 60) return;
      if (seen.length % lag === 0) {
        line.release();
        line.hold();
      }
      link.setFar({ scope: hall, position: vec(0, 0, 105 + 0.25 * seen.length) });
      const hit = shoot(a, street, { distance: 7 });
      seen.push(hit === null ? 'miss' : (hit.entity?.name ?? 'cut'));
    });
    await eventually(() => expect(seen.length).toBe(60));
    line.release();
    expect([seen.includes('miss'), seen.includes('post')]).toEqual([false, true]);
  });

  it('between the ticks at which an owner comes back after its ghosts were dropped', async () => {
    const hall = [solid('post', vec(0, 0, 106), sphere(0.5))];
    const { a, b, street, start } = await startTown(newGame(), { hall }, { historyTicks: 2000 });
    const look = (tick) => shoot(a, street, { distance: 6.5, tick });
    await eventually(() => expect(look(undefined).entity?.name).toBe('post'));
    await b.stop();
    await ticksPass(70, a);
    const since = a.world.tick;
    await start('c', ['hall']);
    await eventually(() => expect(look(a.world.tick - 2)?.entity?.name).toBe('post'));
    expect(range(a.world.tick - since).map((i) => look(since + i + 0.5))).not.toContain(null);
  });

  it('while the band of a face that has jumped is filled', async () => {
    const { a, street } = await startTown(newGame(), { hall: [solid('wall', vec(50, 0, 1), box(3, 3, 0.1))] });
    const [link] = a.world.portal('door').links;
    const moveTo = (x) => link.setFar({ scope: a.world.scope('hall'), position: vec(x, 0, 0) });
    moveTo(50);
    expect(shoot(a, street, { distance: 6.5 })).toMatchObject({ flags: ThroughPortal | Truncated, distance: 5 });
    await eventually(() => {
      expect(shoot(a, street).entity?.name).toBe('wall');
      moveTo(50.1);
    });
    expect(shoot(a, street).entity?.name).toBe('wall');
  });
});

it('a rewound leg in a band sees its faces as they were at that tick', async () => {
  const [near, far] = [
    { scope: 'hall', position: vec(0, 0, 106) },
    { scope: 'street', position: vec(50, 0, 0) },
  ];
  const portals = [{ id: 'inner', near, halfWidth: 1, halfHeight: 1, links: [{ far, open: true }] }];
  const { a, b, street } = await startTown(newGame(), { portals }, { historyTicks: 2000 });
  const passes = (tick) => shoot(a, street, { tick, maxPortals: 2 }) === null;
  const tick = await eventually(() => {
    expect([passes(), passes(a.world.tick - 1)]).toEqual([true, true]);
    a.world.portal('inner').links[0].close();
    return a.world.tick;
  });
  await ticksPass(3, a, b);
  expect(shoot(a, street, { tick, maxPortals: 2 })?.portal?.id).not.toBe('inner');
  expect(shoot(a, street, { tick: tick + 1, maxPortals: 2 })?.flags ?? 0).not.toBe(0);
});

it('a new link leaves alone the ticks at which an earlier one had the same band', async () => {
  const [near, far] = [{ scope: 'hall' }, { scope: 'street', position: vec(50, 0, 0) }];
  const portals = [{ id: 'gate', near, halfWidth: 1, halfHeight: 1, links: [{ far, open: true }] }];
  const hall = [solid('post', vec(0, 0, -1), sphere(0.5))];
  const { a, b, street } = await startTown(newGame(), { portals, hall }, { historyTicks: 2000 });
  const back = (tick) => shoot(a, street, { from: vec(50, 0, 3), along: vec(0, 0, -1), tick });
  const gate = a.world.portal('gate');
  const tick = await eventually(() => {
    expect(back(a.world.tick - 2)?.entity?.name).toBe('post');
    gate.links[0].destroy();
    return a.world.tick - 2;
  });
  await ticksPass(8, a, b);
  gate.createLink({ far: { ...far, scope: street } }).open();
  expect(back(undefined).flags).toBe(ThroughPortal | Truncated);
  expect(back(tick).entity?.name).toBe('post');
});
