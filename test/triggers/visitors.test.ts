import { describe, expect, it } from 'vitest';
import { expectRefused, expectSame } from '../support/expectations.js';
import { range, vec } from '../support/math.js';
import { box, boxMesh, sphere } from '../support/shapes.js';
import { yard } from './yard.js';

describe('the volume', () => {
  it('reports who is already inside at its first step, and not before', () => {
    const { body, volume, step, calls } = yard();
    const ball = body('a', 0);
    step();
    const lamp = volume();
    expect([calls(), step(), step()]).toEqual(['', '+a', '']);
    expect(lamp.visitorCount).toBe(1);
    expectSame(lamp.visitors[0], ball);
  });

  it('is the union of the trigger colliders on its own entity', () => {
    const { body, volume, zone, walk, step } = yard();
    const { entity } = volume();
    const annex = entity.addCollider({ shape: box(1), position: vec(5), isTrigger: true });
    entity.addCollider({ shape: box(1), position: vec(10) });
    zone(15, { parent: entity });
    const ball = body('a', -5);
    expect([0, 5, 10, 15, 5].map((x) => walk(ball, x))).toEqual(['+a', '', '-a', '', '+a']);
    annex.enabled = false;
    expect(step()).toBe('-a');
    annex.enabled = true;
    expect(step()).toBe('+a');
    annex.setShape(sphere(0));
    ball.teleport(vec(5.5));
    expect(step()).toBe('-a');
  });

  it('ignores trigger colliders, its own body and other scopes', () => {
    const { world, body, volume, zone, limb, step } = yard();
    const owner = body('owner', 0);
    limb(owner);
    volume({}, zone(0, { parent: owner }));
    zone(0, { body: 'rigid' });
    body('elsewhere', 0, { scope: world.createScope('other') });
    expect(step()).toBe('');
  });

  it('finds resting visitors as it moves', () => {
    const { body, volume, walk } = yard();
    const { entity } = volume();
    body('a', 5);
    expect([1, 5, 5.5, 9].map((x) => walk(entity, x))).toEqual(['', '+a', '', '-a']);
  });

  it('cannot be a mesh', () => {
    const { zone } = yard();
    expect(() => zone(0, { shape: boxMesh(1) })).toThrow(/hull/);
    expect(() => zone().colliders[0].setShape(boxMesh(1))).toThrow(/hull/);
  });
});

describe('the visitor', () => {
  // Bodies from the root down. The last entity has the collider.
  it.each([
    [['rigid', 'rigid', 'none'], 1, true],
    [['rigid', 'character', 'none'], 0, true],
    [['character', 'rigid', 'character'], 1, true],
    [['character', 'character', 'none'], 1, false],
    [['none', 'character'], 1, true],
    [['none', 'none'], 1, false],
  ])('below %j is entity %i, and reaches a volume with no body: %s', (bodies, index, reachesAll) => {
    const { scope, volume, zone, step } = yard();
    const chain = [];
    for (const body of bodies) chain.push(scope.createEntity({ name: `${chain.length}`, body, parent: chain.at(-1) }));
    expectSame(chain.at(-1).addCollider({ shape: sphere(0.25) }).visitor, chain[index]);
    volume();
    expect(step()).toBe(reachesAll ? `+${index}` : '');
    for (const body of ['rigid', 'character']) {
      volume({}, zone(0, { parent: scope.createEntity({ body }) }));
      expect(step()).toBe(`+${index}`);
    }
  });

  it('enters with its first collider and leaves with its last', () => {
    const { scope, volume, walk } = yard();
    volume();
    const pair = scope.createEntity({ name: 'a', body: 'rigid', position: vec(-2) });
    for (const x of [-0.5, 0.5]) pair.addCollider({ shape: sphere(0.25), position: vec(x) });
    expect([-2, -1.5, 0, 1.5, 2].map((x) => walk(pair, x))).toEqual(['', '+a', '', '', '-a']);
  });

  it('stays when one collider leaves as another enters', () => {
    const { body, limb, volume, walk } = yard();
    volume();
    const ball = body('a', 0);
    limb(ball, vec(-10));
    expect([0, 10, 0].map((x) => walk(ball, x))).toEqual(['+a', '', '']);
  });

  it('changes when its collider gets another body', () => {
    const { body, limb, volume, step } = yard();
    volume();
    const hand = limb(body('a', 5), vec(-5)).entity;
    expect(step()).toBe('+a');
    hand.setParent(body('b', 9));
    expect(step()).toBe('-a +b');
  });
});

describe('the filter', () => {
  it("goes by the visitor's layer and tag, never the collider's", () => {
    const { body, limb, volume, step } = yard();
    const lamp = volume({ triggeringLayers: 1 << 31, requiredTag: 'Player' });
    const fits = { layer: 31, tag: 'Player' };
    const bodies = [fits, { layer: 31 }, { tag: 'Player' }].map((options, index) => body(`${index}`, 5, options));
    for (const each of bodies) limb(each, vec(-5), each === bodies[0] ? {} : fits);
    expect(step()).toBe('+0');
    expect(bodies.map((each) => lamp.admits(each))).toEqual([true, false, false]);
    expect(() => lamp.admits(null)).toThrow(/candidate/);
  });

  it('is checked on entry only', () => {
    const { body, volume, walk } = yard();
    const lamp = volume();
    const ball = body('a', 0);
    expect(walk(ball, 0)).toBe('+a');
    lamp.requiredTag = 'Player';
    lamp.triggeringLayers = 2;
    expect([0.1, 5, 0].map((x) => walk(ball, x))).toEqual(['', '-a', '']);
    Object.assign(ball, { tag: 'Player', layer: 1 });
    expect([0.1, 5, 0].map((x) => walk(ball, x))).toEqual(['', '', '+a']);
  });
});

it('bad input is refused and changes nothing', () => {
  const { body, volume, zone, step, calls } = yard();
  body('a', 0);
  const [entity, gone] = [zone(), zone()];
  gone.destroy();
  expectRefused(() => volume({}, {}), 'entity');
  expectRefused(() => volume({}, gone), 'entity');
  expectRefused(() => volume(null, entity), 'options');
  expectRefused(() => volume({ rescanOnEnable: 1 }, entity), 'rescanOnEnable');
  const bad = Object.entries({ triggeringLayers: NaN, requiredTag: 3 });
  for (const [key, value] of bad) expectRefused(() => volume({ [key]: value }, entity), key);
  const lamp = volume({}, entity);
  for (const [key, value] of [...bad, ['enabled', 0]]) expectRefused(() => Object.assign(lamp, { [key]: value }), key);
  expect(step()).toBe('+a');
  entity.destroy();
  expect(calls()).toBe('off');
  expectRefused(() => Object.assign(lamp, { enabled: true }), 'destroyed');
});

it('a step looks only at what moved', () => {
  const { body, volume, zone, step, walk } = yard();
  const touched = new Set();
  const watched = (shape, index) => ({
    type: 'sphere',
    get radius() {
      touched.add(index);
      return shape.radius;
    },
  });
  const pairs = range(200).map((index) => [
    volume({}, zone(10 * index, { shape: watched(sphere(1), index) })).entity,
    body('a', 10 * index, { shape: watched(sphere(0.25), index) }),
  ]);
  step();
  expect(touched.size).toBe(200);
  touched.clear();
  expect(step()).toBe('');
  expect(walk(pairs[7][0], 73) + walk(pairs[9][1], 93)).toBe('-a-a');
  expect([...touched].filter((index) => index !== 7 && index !== 9)).toEqual([]);
});

it('a volume that has moved, and then gains a body, senses scenery that was already on the move', () => {
  const { volume, body, walk } = yard();
  const { entity: zone } = volume();
  const crate = body('crate', 10, { body: 'none' });
  for (const x of [0, 0.01]) walk(zone, x);
  expect(walk(crate, 9)).toBe('');
  zone.setParent(body('cart', -20));
  expect(walk(zone)).toBe('');
  expect(walk(crate, 0)).toBe('+crate');
});
