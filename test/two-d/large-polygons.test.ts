import { describe, expect, it } from 'vitest';
import { expectHit } from '../support/expectations.js';
import { range, vec } from '../support/math.js';
import { Random, seeds } from '../support/random.js';
import { openPortal, place } from '../support/scenes.js';
import { cast, overlap } from './ask.js';
import { circle, dotAt, flatScene, gap, heading, polygon, xy } from './plane.js';

describe.each([9, 64, 301])('a jagged polygon of %i points', (count) => {
  it.each(seeds(2))('holds what brute force says, seed %i', (seed) => {
    const random = new Random('jagged', count, seed);
    // Whole numbers put many corners level with the points that are asked about.
    const loop = range(count)
      .map((index) => heading((2 * Math.PI * index) / count, random.between(300, 900)))
      .map(({ x, y }) => vec(Math.round(x), Math.round(y)));
    const { scope } = flatScene();
    place(scope, polygon(loop));
    const answers = range(150).map(() => {
      const position = vec(random.between(-900, 900), random.pick(loop).y);
      const isInside = gap(dotAt(position), { radius: 0, loop }) <= 0;
      expect(overlap(scope, circle(0), { position }), JSON.stringify(position)).toHaveLength(+isInside);
      return isInside;
    });
    expect(new Set(answers).size).toBe(2);
  });
});

it.each([3, 40, 77, 190])('a circle at a face meets the cut end of a long polygon, at x = %i', (x) => {
  const { world, scope } = flatScene();
  const far = world.createScope('far', { dimensions: 2 });
  const top = range(200).map((index) => xy(index, index % 2 ? 1 : 1.1));
  const collider = place(far, polygon([...top, ...top.map((point) => xy(point.x, -point.y)).reverse()]));
  const position = xy(x + 0.5, 0);
  openPortal(world, { scope, position }, { scope: far, position }, { halfWidth: 5 });
  expectHit(cast(scope, circle(0.25), { position: xy(x - 2, 0) }, xy(1, 0), 9), { collider, distance: 2.25 });
});
