import { memoryBus } from 'portalcast/cluster';
import { describe, expect, it } from 'vitest';
import { vec } from '../support/math.js';
import { addBall, shoot, startTown, ticksPass } from './town.js';

/** A slow tick, so that a busy machine still brings each frame in time. */
function start() {
  const bus = memoryBus();
  return startTown(() => bus, {}, { tickRate: 20, historyTicks: 200 });
}

/** Moves a ball in the street in one step. The `tick` that it gives is the one before. */
async function oneStep(from, end) {
  const town = await start();
  const { a, b, street } = town;
  const ball = addBall(street, 'ball', from);
  await ticksPass(2, a, b);
  const { tick } = a.world;
  ball.moveTo(end);
  await ticksPass(2, a, b);
  return { ...town, tick };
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
    const { b, hall, tick } = await oneStep(vec(0, 0, 4), vec(0, 0, 0));
    const hit = shoot(b, hall, { from: vec(0, 0, 110), along: vec(0, 0, -1), tick: tick + 0.125 });
    expect([hit.entity?.name, hit.distance]).toEqual(['ball', expect.closeTo(6.25, 9)]);
  });
});
