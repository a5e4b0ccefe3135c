import { expect, it } from 'vitest';
import { expectNear } from '../support/expectations.js';
import { place } from '../support/scenes.js';
import { overlap } from './ask.js';
import { flatScene, polygon, rectangle, xy } from './plane.js';

it("an overlap gives a polygon's nearest point, even on a wall that is well clear of the shape", () => {
  const { scope } = flatScene();
  // A bar touches the foot of an L, and a spike hangs over the bar's middle.
  const spike = [xy(-1, 9), xy(-1, 8), xy(-0.1, 8), xy(0, 1), xy(0.1, 8)];
  place(scope, polygon([...spike, xy(4, 8), xy(4, -1), xy(5, -1), xy(5, 9)]));
  const hits = overlap(scope, rectangle(4.5, 0.1), { position: xy(0, 0) });
  expect(hits.length).toBe(1);
  expectNear(hits[0].distance, 1);
});
