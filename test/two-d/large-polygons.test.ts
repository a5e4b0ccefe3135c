import { describe, expect, it } from 'vitest';
import { expectHit } from '../support/expectations.js';
import { range, vec } from '../support/math.js';
import { Random, seeds } from '../support/random.js';
import { openPortal, place } from '../support/scenes.js';
import { Recorder } from '../triggers/yard.js';
import { cast, overlap } from './ask.js';
import { circle, dotAt, flatScene, gap, heading, polygon, squarePolygon, xy } from './plane.js';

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

describe('a polygon that visits polygon volumes', () => {
  const disc = (radius, count) => polygon(range(count).map((index) => heading((2 * Math.PI * index) / count, radius)));

  function visit(visitorShape, volumes, from, to) {
    const { world, scope } = flatScene();
    const log = [];
    for (const [name, shape] of Object.entries(volumes))
      new Recorder(place(scope, shape, xy(), { name, isTrigger: true }).entity, log);
    const { entity } = place(scope, visitorShape, from, { name: 'v', body: 'rigid' });
    world.step();
    entity.moveTo(to);
    world.step();
    return log.join(' ');
  }

  describe.each([
    [5, 200],
    [200, 5],
  ])('with %i points against %i', (own, other) => {
    it.each([
      [1, 9],
      [9, 1],
    ])('is in one that holds it, or that it holds: radii %i and %i', (radius, otherRadius) => {
      expect(visit(disc(radius, own), { a: disc(otherRadius, other) }, xy(1, 1), xy(1, 2))).toBe('a+v');
    });

    it('enters one that it passes through, but not one that it passes by', () => {
      const pass = (y) => visit(disc(1, own), { a: disc(1, other) }, xy(-9, y), xy(9, y));
      expect([pass(1.5).slice(0, 3), pass(2.1)]).toEqual(['a+v', '']);
    });
  });

  it('enters them in the order of its first touches', () => {
    const wedge = polygon([xy(30, -3), xy(30, 3), xy(12, 3), xy(4, 0), xy(12, -3)]);
    const strip = polygon([xy(6, -1.1), xy(30, -1.1), xy(30, -0.9), xy(6, -0.9)]);
    expect(visit(squarePolygon(1), { strip, wedge }, xy(), xy(20))).toBe('wedge+v strip+v');
  });
});
