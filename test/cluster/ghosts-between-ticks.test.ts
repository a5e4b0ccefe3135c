import { memoryBus } from 'portalcast/cluster';
import { describe, expect, it } from 'vitest';
import { vec } from '../support/math.js';
import { sphere } from '../support/shapes.js';
import { addBall, shoot, startTown, ticksPass } from './town.js';

const SHIELD = { shape: sphere(0.5) };

/** A slow tick, so that a busy machine still brings each frame in time. */
function start(contents) {
  const bus = memoryBus();
  return startTown(() => bus, contents, { tickRate: 20, historyTicks: 200 });
}

/** Moves a ball in the street in one step. The `tick` that it gives is the one before. */
async function oneStep(from, ends, contents = {}) {
  const town = await start(contents);
  const { a, b, street } = town;
  const ball = addBall(street, 'ball', from);
  await ticksPass(2, a, b);
  const { tick } = a.world;
  for (const end of [ends].flat()) ball.moveTo(end);
  await ticksPass(2, a, b);
  return { ...town, tick };
}

/** Where along z the ball is in the street, to a shot back through the door. */
function seenFromHall({ b, hall, tick }, share) {
  const hit = shoot(b, hall, { from: vec(0, 0, 110), along: vec(0, 0, -1), tick: tick + share });
  return hit.entity ? +(9.75 - hit.distance).toFixed(9) : null;
}

describe('a shot that is rewound to between ticks, and asks no other worker', () => {
  it('finds a body on both sides of the door in the step that hands it over', async () => {
    const { a, b, street, hall, tick } = await oneStep(vec(0, 0, 4), vec(0, 0, 6));
    const fromHall = { from: vec(0, 0, 110), along: vec(0, 0, -1) };
    for (const share of [0, 0.25, 0.75, 1]) {
      const z = 4 + 2 * share;
      const hits = [shoot(a, street, { tick: tick + share }), shoot(b, hall, { ...fromHall, tick: tick + share })];
      expect(hits.map((hit) => [share, hit.entity?.name, hit.distance])).toEqual([
        [share, 'ball', expect.closeTo(z - 0.25, 9)],
        [share, 'ball', expect.closeTo(9.75 - z, 9)],
      ]);
    }
  });

  it('follows a ghost on its way out of the band', async () => {
    expect(seenFromHall(await oneStep(vec(0, 0, 4), vec(0, 0, 0)), 0.125)).toBe(3.5);
  });

  it('follows a ghost on its way into the band', async () => {
    const step = await oneStep(vec(0, 0, 0), vec(0, 0, 4));
    expect([0.5, 0.875, 1].map((share) => seenFromHall(step, share))).toEqual([null, 3.5, 4]);
  });

  it('does not show a ghost before it was made or teleported there', async () => {
    const { a, b, street, hall } = await start({});
    const far = addBall(street, 'far', vec(0, 0, -9));
    await ticksPass(2, a, b);
    const { tick } = a.world;
    far.teleport(vec(0, 0, 3.5));
    addBall(street, 'new', vec(0, 0, 3.5)).moveTo(vec(0, 0, 4));
    await ticksPass(2, a, b);
    expect([0.9, 1].map((share) => seenFromHall({ b, hall, tick }, share))).toEqual([null, 4]);
  });

  it.each(['enabled', 'teleported'])('does not show a part of a moving ghost before it was %s there', async (how) => {
    const { a, b, street, hall } = await start({});
    const cart = street.createEntity({ position: vec(0, 0, 3.5) });
    const ball = addBall(street, 'ball', vec(0, 0, how === 'teleported' ? -9 : 0), { parent: cart });
    ball.colliders[0].enabled = how !== 'enabled';
    await ticksPass(2, a, b);
    const { tick } = a.world;
    cart.moveTo(vec(0, 0, 4));
    if (how === 'teleported') ball.teleport(vec(0, 0, 0));
    else ball.colliders[0].enabled = true;
    await ticksPass(2, a, b);
    expect([0, 0.9, 1].map((share) => seenFromHall({ b, hall, tick }, share))).toEqual([null, null, 4]);
  });

  /** Each prepares a ball, and gives what then puts a shield on it. */
  const SHIELDINGS = {
    added: (ball) => () => ball.addCollider(SHIELD),
    enabled(ball) {
      const shield = Object.assign(ball.addCollider(SHIELD), { enabled: false });
      return () => Object.assign(shield, { enabled: true });
    },
    'made on a new child': (ball) => () => ball.scope.createEntity({ parent: ball }).addCollider(SHIELD),
  };

  describe.each(Object.keys(SHIELDINGS))('does not show a collider before it was %s', (how) => {
    it.each(['in the step of a handover', 'by a handler of that crossing'])('%s', async (when) => {
      const { a, b, street, hall } = await start({});
      const ball = addBall(street, 'ball', vec(0, 0, 4));
      const addShield = SHIELDINGS[how](ball);
      await ticksPass(2, a, b);
      const { tick } = a.world;
      if (when.includes('handler')) a.world.on('crossed', addShield);
      else addShield();
      ball.moveTo(vec(0, 0, 6));
      await ticksPass(4, a, b);
      const seen = [0.75, 1, 2].map((share) => {
        const z = 4 + 2 * Math.min(share, 1);
        const back = shoot(b, hall, { from: vec(0, 0, 110), along: vec(0, 0, -1), tick: tick + share });
        return [z - shoot(a, street, { tick: tick + share }).distance, 10 - z - back.distance];
      });
      expect(seen).toEqual([0.25, 0.5, 0.5].map((radius) => Array(2).fill(expect.closeTo(radius, 9))));
    });

    it('in the step that a door brings it into the band', async () => {
      const [near, far] = [vec(9, 0, 4), vec(0, 0, 3.5)].map((position) => ({ scope: 'street', position }));
      const portals = [{ id: 'hatch', near, halfWidth: 1, halfHeight: 1, links: [{ far, open: true }] }];
      const { a, b, street, hall } = await start({ portals });
      const ball = addBall(street, 'ball', vec(9, 0, 3.5));
      const addShield = SHIELDINGS[how](ball);
      await ticksPass(2, a, b);
      const { tick } = a.world;
      addShield();
      ball.moveTo(vec(9, 0, 4.5));
      await ticksPass(2, a, b);
      expect([0.75, 1].map((share) => seenFromHall({ b, hall, tick }, share))).toEqual([
        how.includes('child') ? null : 3.75,
        4.25,
      ]);
    });
  });

  it('follows a ghost around a bend', async () => {
    const step = await oneStep(vec(0, 0, 3.5), [vec(0, 0, 4.5), vec(0, 0, 3.5)]);
    expect([0.25, 0.5, 0.875].map((share) => seenFromHall(step, share))).toEqual([4, 4.5, 3.75]);
  });

  it('follows a ghost through a door within the band', async () => {
    const [near, far] = [vec(2.5, 0, 4), vec(0, 0, 3.5)].map((position) => ({ scope: 'street', position }));
    const portals = [{ id: 'hatch', near, halfWidth: 0.4, halfHeight: 0.4, links: [{ far, open: true }] }];
    const step = await oneStep(vec(2.5, 0, 3.5), vec(2.5, 0, 4.5), { portals });
    expect([0.25, 0.75, 1].map((share) => seenFromHall(step, share))).toEqual([null, 3.75, 4]);
  });

  it.each([
    ['comes straight back', 104, 0.25, 5.5],
    ['flies on out of the band', 114, 0.0625, 6.5],
  ])('follows a ghost that %s after its handover', async (_, goal, share, z) => {
    const { a, b, street } = await start({});
    const ball = addBall(street, 'ball', vec(0, 0, 4));
    await ticksPass(2, a, b);
    ball.moveTo(vec(0, 0, 6));
    const tick = await new Promise<number>((resolve) =>
      b.on('arrived', ({ entity }) => {
        entity.moveTo(vec(0, 0, goal));
        resolve(b.world.tick);
      }),
    );
    await ticksPass(3, a, b);
    expect(shoot(a, street, { tick: tick + share }).distance).toBeCloseTo(z - 0.25, 9);
    expect(shoot(a, street, { tick: tick + 1 }).distance).toBeCloseTo(goal === 104 ? 3.75 : 7, 9);
  });
});
