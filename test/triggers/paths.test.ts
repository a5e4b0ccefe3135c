import { expect, it } from 'vitest';
import { turn, vec, X, Y } from '../support/math.js';
import { rayFrom } from '../support/probes.js';
import { openPortal } from '../support/scenes.js';
import { box, sphere } from '../support/shapes.js';
import { yard } from './yard.js';

function withBall(x) {
  const scene = yard();
  const lamp = scene.volume();
  const ball = scene.body('a', x);
  scene.step();
  return { ...scene, lamp, ball };
}

it('a bullet meets thin volumes in the order of its path', () => {
  const { volume, zone, body, walk } = yard();
  for (const x of [0, 0.5, -0.5]) volume({}, zone(x, { name: `(${x})`, shape: box(0.05, 1, 1) }));
  const bullet = body('a', -1, { shape: sphere(0.1) });
  expect(walk(bullet, 1)).toBe('(-0.5)+a (-0.5)-a (0)+a (0)-a (0.5)+a (0.5)-a');
  expect(walk(bullet, -1)).toBe('(0.5)+a (0.5)-a (0)+a (0)-a (-0.5)+a (-0.5)-a');
});

it('several moves in a step are a polyline', () => {
  const { ball, walk } = withBall(-5);
  expect(walk(ball, 0, -5)).toBe('+a -a');
  ball.moveTo(vec(0, 9));
  expect(walk(ball, 5)).toBe('');
  expect(walk(ball, -5, 5, -5)).toBe('+a -a');
});

it('a teleport has no path', () => {
  const { ball, step, walk } = withBall(-10);
  const jump = (x) => {
    ball.teleport(vec(x));
    return step();
  };
  expect([10, 0, 10].map(jump)).toEqual(['', '+a', '-a']);
  ball.moveTo(vec(9));
  ball.teleport(vec(-9));
  expect(walk(ball, -10)).toBe('');
  ball.moveTo(vec(10));
  expect(jump(30)).toBe('+a -a');
});

it('turning is not swept', () => {
  const { ball, limb, step } = withBall(-5);
  limb(ball, vec(0, 0, 5));
  step();
  ball.moveTo(vec(-5), turn(Y, 3));
  expect(step()).toBe('');
});

it('a collider has no path from before it was made or switched on', () => {
  const { ball, limb, step, walk } = withBall(-5);
  ball.colliders[0].destroy();
  ball.moveTo(vec(5));
  limb(ball);
  expect(step()).toBe('');

  const late = yard();
  const pooled = late.body('a', -5);
  pooled.colliders[0].enabled = false;
  late.volume();
  late.walk(pooled, -6);
  pooled.moveTo(vec(5));
  pooled.colliders[0].enabled = true;
  expect(late.step()).toBe('');
  expect(walk(ball, -5)).toBe('+a -a');
});

it('a carried body has the path of its carrier, from when it was picked up', () => {
  const { scope, ball, step, walk } = withBall(5);
  const cart = scope.createEntity({ position: vec(-5) });
  cart.moveTo(vec(5));
  ball.setParent(cart);
  expect([step(), walk(cart, -5)]).toEqual(['', '+a -a']);
});

it("a body's moves are not replayed where its parent then teleports", () => {
  const { scope, ball, step } = withBall(95);
  const cart = scope.createEntity({ position: vec(100) });
  ball.setParent(cart);
  step();
  ball.moveTo(vec(5));
  cart.teleport(vec(0));
  expect(step()).toBe('');
});

it('one who rides along with a volume does not pass through it', () => {
  const { lamp, ball, walk } = withBall(3);
  lamp.entity.moveTo(vec(10));
  expect(walk(ball, 13)).toBe('');
  lamp.entity.moveTo(vec(11));
  expect(walk(ball, 5)).toBe('+a -a');
});

it('a path through a portal counts in each scope up to the face', () => {
  const { world, scope, volume, zone, body, walk } = yard();
  const far = world.createScope('far');
  const rotation = turn(Y, Math.PI / 2);
  openPortal(world, { scope, rotation }, { scope: far, position: vec(100), rotation: turn(Y, -Math.PI / 2) });
  const places = { before: [scope, -4], behind: [scope, 4], beyond: [far, 96], farBehind: [far, 104] };
  for (const [name, [home, x]] of Object.entries(places)) volume({}, zone(x, { name, scope: home }));
  expect(walk(body('a', -9), 9)).toBe('before+a before-a beyond+a beyond-a');
});

it('rewound queries wake no volume', () => {
  const { ball, walk, cast, step } = withBall(0);
  expect(walk(ball, 5)).toBe('-a');
  expect(cast(rayFrom(-3, 0, 0), X, 3, { tick: 1 })?.distance).toBeCloseTo(2.75);
  expect(step()).toBe('');
});
