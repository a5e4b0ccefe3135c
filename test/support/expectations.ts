import { expect } from 'vitest';
import { flagNames, SWEEP_ACCURACY } from './accuracy.js';
import { combineTurns, copy, distance, length, reverseTurn } from './math.js';

export * from './accuracy.js';

/** Compares two numbers or two vectors. */
export function expectNear(actual, expected, tolerance = 1e-9, label = 'value') {
  const isVector = typeof expected === 'object';
  const error = isVector ? distance(actual, expected) : Math.abs(actual - expected);
  const show = (value) => (isVector ? JSON.stringify(copy(value)) : value);
  expect(error, `${label} ${show(actual)} should be ${show(expected)}`).toBeLessThanOrEqual(tolerance);
}

export function expectSameTurn(actual, expected) {
  const difference = combineTurns(actual, reverseTurn(expected));
  expectNear(length(difference), 0, 1e-9, 'sine of half the angle between the rotations');
  expectNear(Math.abs(difference.w), 1, 1e-9, 'length of the rotation');
}

// Identity is compared as a boolean throughout, because a failing `toBe` would print the whole world.
const EXACT_FIELDS = ['scope', 'collider', 'entity', 'link', 'portal', 'triangle', 'portalCount', 'tick'];

/** Checks the given fields of a hit. `flags` is a list of names. */
export function expectHit(hit, expected, tolerance = SWEEP_ACCURACY) {
  expect(Boolean(hit), 'there should be a hit').toBe(true);
  for (const [field, value] of Object.entries(expected)) {
    if (field === 'flags') expect(flagNames(hit).sort()).toEqual([...value].sort());
    else if (EXACT_FIELDS.includes(field)) expectSame(hit[field], value, field);
    else expectNear(hit[field], value, field.startsWith('normal') ? 10 * tolerance : tolerance, field);
  }
}

export function expectMiss(hit, label = 'the cast') {
  expect(hit && `a hit at ${hit.distance} [${flagNames(hit)}]`, `${label} should miss`).toBeNull();
}

export function expectSame(actual, expected, label = 'object') {
  if (typeof expected === 'number') expect(actual, label).toBe(expected);
  else expect(actual === expected, `${label} should be the expected one`).toBe(true);
}

/** Checks that the hits are on exactly these colliders, in any order. `null` stands for an aperture. */
export function expectColliders(hits, colliders) {
  const found = hits.map((hit) => colliders.indexOf(hit.collider)).sort();
  expect(found, 'places in the expected list').toEqual(colliders.map((each) => colliders.indexOf(each)).sort());
}

/** Checks that a call is refused with an error whose message names the argument. */
export function expectRefused(call, argumentName) {
  let error = null;
  try {
    call();
  } catch (thrown) {
    error = thrown;
  }
  expect(error instanceof RangeError || error instanceof TypeError, `${call} gave ${error}`).toBe(true);
  expect(error.message).toMatch(new RegExp(argumentName, 'i'));
}
