import { describe, expect, it } from 'vitest';
import { range } from '../support/math.js';
import { Random, seeds } from '../support/random.js';
import { Model } from './model.js';

describe.each([3, 2])('in %iD, random play with meddling and throwing handlers', (dimensions) => {
  function play(seed) {
    const model = new Model(new Random('triggers', dimensions, seed), dimensions);
    for (const _ of range(400)) model.playTick();
    return model;
  }

  it.each(seeds(4))('agrees with a naive model, seed %i', (seed) => {
    const { counts } = play(seed);
    for (const [name, count] of Object.entries(counts)) expect(count, name).toBeGreaterThan(0);
  });

  it('makes the same calls on every run', () => {
    const { log } = play(0);
    expect(log.length).toBeGreaterThan(200);
    expect(play(0).log).toEqual(log);
  });
});
