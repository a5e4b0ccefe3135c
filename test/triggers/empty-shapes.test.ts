import { describe, expect, it } from 'vitest';
import { vec } from '../support/math.js';
import { circle, polygon } from '../two-d/plane.js';
import { yard } from './yard.js';

const triangle = polygon([vec(-1, -1), vec(1, -1), vec(0, 1)]);
const dot = (x) => polygon([vec(x), vec(x), vec(x)]);

describe('a polygon whose points all coincide, which no query finds', () => {
  it.each([
    ['is not entered by a circle', dot(0.5), circle(1)],
    ['is not entered by a polygon', dot(0.25), triangle],
    ['does not enter a circle', circle(1), dot(0)],
    ['does not enter a polygon that holds it', triangle, dot(0)],
    ['does not enter a polygon that holds only its origin', triangle, dot(50)],
  ])('%s', (_, volumeShape, bodyShape) => {
    const { world, zone, volume, body, step, walk } = yard();
    const scope = world.createScope('flat', { dimensions: 2 });
    volume({}, zone(0, { scope, shape: volumeShape }));
    const visitor = body('visitor', 0, { scope, shape: bodyShape });
    expect([step(), walk(visitor, 5), walk(visitor, -5)]).toEqual(['', '', '']);
  });
});
