import { expect, it } from 'vitest';
import { nearestOnSegment } from '../support/convex-pieces.js';
import { add, distance, lerp, ORIGIN, range, subtract, turn, vec, Y } from '../support/math.js';
import { Random, seeds } from '../support/random.js';
import { openPortal } from '../support/scenes.js';
import { sphere } from '../support/shapes.js';
import { yard } from './yard.js';

/** A volume at x = -20, and a body at the origin. */
function blade(options = {}) {
  const scene = yard();
  const zone = scene.zone(-20, options);
  const volume = scene.volume({}, zone);
  const ball = scene.body('a', 0);
  scene.step();
  return { ...scene, zone, volume, ball };
}

it('a fast volume meets a visitor that stands still, and one that creeps', () => {
  const { zone, ball, walk } = blade();
  expect(walk(zone, 20)).toBe('+a -a');
  ball.moveTo(vec(0.1));
  expect(walk(zone, -20)).toBe('+a -a');
  expect(walk(zone, 0)).toBe('+a');
  expect(walk(zone, 20)).toBe('-a');
});

it('its path is a polyline, and a jump is no path', () => {
  const { zone, ball, step, walk } = blade();
  expect(walk(zone, 0, -20)).toBe('+a -a');
  ball.moveTo(vec(0.1));
  zone.moveTo(vec(0, 30));
  expect(walk(zone, 20)).toBe('');
  zone.teleport(vec(-20));
  expect(step()).toBe('');
});

it('it misses one who appears behind it, and sweeps nothing before it is switched on', () => {
  const { zone, volume, ball, step, body } = blade();
  ball.active = false;
  zone.moveTo(vec(20));
  ball.active = true;
  body('b', 5);
  expect(step()).toBe('');
  volume.enabled = false;
  zone.moveTo(vec(-20));
  volume.enabled = true;
  expect(step()).toBe('off');
});

it('its path counts on both sides of a portal', () => {
  const { world, scope, zone, body, walk } = blade({ body: 'rigid' });
  const far = world.createScope('far');
  const face = { position: vec(5), rotation: turn(Y, Math.PI / 2) };
  openPortal(world, { scope, ...face }, { scope: far, ...face });
  body('behind', 10);
  body('b', 10, { scope: far });
  body('before', 0, { scope: far });
  expect(walk(zone, 20).split(' ').sort()).toEqual(['+a', '+b', '-a', '-b']);
});

it.each(seeds(2))('a volume and a visitor of any speeds meet if their relative path does, seed %i', (seed) => {
  const random = new Random('fast volumes', seed);
  const { zone, ball, step } = blade({ shape: sphere(1) });
  const places = [vec(-20), ORIGIN];
  let passes = 0;
  for (const _ of range(3000)) {
    const before = subtract(places[1], places[0]);
    for (const [index, entity] of [zone, ball].entries()) {
      if (random.chance(0.3)) continue;
      places[index] = random.chance(0.5)
        ? add(places[index], random.point(0.2))
        : lerp(places[index], random.point(1.5), 2);
      entity.moveTo(places[index]);
    }
    const after = subtract(places[1], places[0]);
    const [was, is, gap] = [before, after, nearestOnSegment(before, after, ORIGIN)].map(
      (each) => distance(each, ORIGIN) - 1.25,
    );
    const calls = step();
    if (Math.abs(gap) < 1e-3) continue;
    const expected = was > 0 ? (is <= 0 ? '+a' : gap < 0 ? '+a -a' : '') : is > 0 ? '-a' : '';
    expect(calls).toBe(expected);
    if (expected === '+a -a') passes++;
  }
  expect(passes).toBeGreaterThan(50);
});

it('a moving volume is followed along a very long path beside it', () => {
  const { volume, zone, body, step } = yard();
  const { entity } = volume({}, zone(0, { shape: sphere(5) }));
  const ball = body('ball', 20);
  step();
  entity.moveTo(vec(0.01));
  ball.teleport(vec(4.5, 4.5));
  step();
  entity.moveTo(vec(0.02));
  for (let move = 0; move < 50_000; move++) ball.moveTo(vec(4.5, 4.5, move % 2));
  ball.moveTo(vec(-4.5, -4.5));
  expect(step()).toBe('+ball -ball');
});

it('a visitor enters the volume that it walked into before one that then went over it and back', () => {
  const { zone, body, volume, step } = yard();
  volume({}, zone(0, { name: 'room' }));
  const blade = volume({}, zone(20, { name: 'blade' })).entity;
  const walker = body('walker', -1.3);
  step();
  walker.moveTo(vec(-1.2));
  for (const x of [-5, 20]) blade.moveTo(vec(x));
  expect(step()).toBe('room+walker blade+walker blade-walker');
});
