import { describe, expect, it } from 'vitest';
import { range, turn, vec, Y } from '../support/math.js';
import { openPortal } from '../support/scenes.js';
import { sphere } from '../support/shapes.js';
import { yard } from './yard.js';

/** A volume at the origin, and a body and an empty cart at x = -5. */
function depot(options = {}) {
  const scene = yard();
  const lamp = scene.volume();
  const cart = scene.scope.createEntity({ name: 'cart', position: vec(-5) });
  const ball = scene.body('a', -5, options);
  const hook = scene.scope.createEntity({ position: vec(3, 40), rotation: turn(Y, 1) });
  scene.step();
  const load = () => {
    ball.setParent(cart);
    scene.step();
  };
  return { ...scene, lamp, cart, ball, hook, load };
}

describe('a body that has crossed a volume keeps its calls', () => {
  it('when it is picked up', () => {
    const { ball, hook, calls, step } = depot();
    ball.moveTo(vec(5));
    ball.setParent(hook);
    expect([calls(), step(), step()]).toEqual(['', '+a -a', '']);
  });

  it.each([
    ['is dropped', ({ ball }) => ball.setParent(null)],
    ['is handed on', ({ ball, hook }) => ball.setParent(hook)],
    ['teleports within its carrier', ({ ball }) => ball.teleport(vec(0, 30))],
    ['has its carrier picked up', ({ cart, hook }) => cart.setParent(hook)],
    ['has its carrier teleported', ({ cart }) => cart.teleport(vec(0, 30))],
  ])('when it %s, whichever of the two moved', (_, change) => {
    for (const mover of ['cart', 'ball']) {
      const scene = depot();
      scene.load();
      scene[mover].moveTo(vec(10));
      change(scene);
      expect([scene.calls(), scene.step(), scene.step()], mover).toEqual(['', '+a -a', '']);
    }
  });

  it('when it is picked up and then destroyed', () => {
    const { ball, hook, step } = depot();
    ball.moveTo(vec(5));
    ball.setParent(hook);
    ball.destroy();
    expect(step()).toBe('+a -a');
  });

  it('when it is destroyed and its carrier then teleports', () => {
    const { ball, cart, load, step } = depot();
    load();
    ball.moveTo(vec(10));
    ball.destroy();
    cart.teleport(vec(0, 30));
    expect(step()).toBe('+a -a');
  });

  it('under its own name when it becomes part of another visitor', () => {
    const { ball, body, step } = depot({ body: 'character' });
    ball.moveTo(vec(5));
    ball.setParent(body('bus', 9));
    expect(step()).toBe('+a -a');
  });
});

it('one that leaves a volume and becomes part of another visitor gets only its exit', () => {
  const { ball, body, walk, calls, step } = depot({ body: 'character' });
  walk(ball, 0);
  ball.moveTo(vec(5));
  ball.setParent(body('bus', 9));
  expect([calls(), step()]).toEqual(['-a', '']);
});

it('one that comes in, is picked up and vanishes there gets no call', () => {
  const { ball, hook, step } = depot();
  ball.moveTo(vec(0));
  ball.setParent(hook);
  ball.destroy();
  expect(step()).toBe('');
});

it('a body that walks, rides and walks on meets volumes in that order', () => {
  const { ball, cart, volume, zone, walk } = depot();
  for (const x of [20, 10]) volume({}, zone(x, { name: `(${x})` }));
  ball.moveTo(vec(2));
  ball.setParent(cart);
  cart.moveTo(vec(11));
  ball.setParent(null);
  expect(walk(ball, 100)).toBe('+a -a (10)+a (10)-a (20)+a (20)-a');
});

it('a rider that is dropped beyond a portal has met the volumes on both sides', () => {
  const { world, scope, ball, volume, zone, step } = depot();
  const far = world.createScope('far');
  const face = { position: vec(5), rotation: turn(Y, Math.PI / 2) };
  openPortal(world, { scope, ...face }, { scope: far, ...face });
  volume({}, zone(10, { name: 'beyond', scope: far }));
  volume({}, zone(10, { name: 'behind' }));
  const bus = scope.createEntity({ position: vec(-5), body: 'rigid' });
  ball.setParent(bus);
  bus.moveTo(vec(20));
  ball.setParent(null);
  expect(step()).toBe('+a -a beyond+a beyond-a');
});

it("moves made in a carrier's space are not replayed in the scope's", () => {
  const { scope, ball, step } = depot();
  const shelf = scope.createEntity({ position: vec(0, 50) });
  ball.teleport(vec(-5, 50));
  step();
  ball.setParent(shelf);
  ball.moveTo(vec(5));
  ball.setParent(null);
  expect(step()).toBe('');
});

it.each([0, 0.01])('a move within a carrier counts after that has travelled, teleported and crept %d on', (creep) => {
  const { ball, cart, load, step } = depot();
  load();
  cart.moveTo(vec(-500));
  cart.teleport(vec(-5));
  if (creep > 0) cart.moveTo(vec(-5, creep));
  ball.moveTo(vec(10));
  expect(step()).toBe('+a -a');
});

it('a path is kept for 64 changes of parent in a step, and after the last', () => {
  const { ball, cart, volume, zone, walk } = depot();
  for (const x of [10, 20]) volume({}, zone(x, { name: `(${x})` }));
  for (const index of range(100)) {
    const x = index < 63 ? -5 - (index % 2) : index < 64 ? 5 : 15;
    ball.moveTo(vec(x - (ball.parent?.position.x ?? 0)));
    ball.setParent(index % 2 === 0 ? cart : null);
  }
  expect(walk(ball, 25)).toBe('+a -a (20)+a (20)-a');
});

describe.each([
  ['a body crosses a volume', ({ ball, lamp }) => [ball, lamp.entity, 5]],
  ['a volume sweeps a body', ({ ball, lamp }) => [lamp.entity, ball, -10]],
])('when %s', (_, cast) => {
  it.each([0, 1])('either may be picked up afterwards (%i)', (which) => {
    const scene = depot();
    const [mover, other, goal] = cast(scene);
    mover.moveTo(vec(goal));
    [mover, other][which].setParent(scene.hook);
    expect(scene.step()).toBe('+a -a');
  });

  it('the one at rest counts from when it teleported into the way', () => {
    const scene = depot();
    const [mover, other, goal] = cast(scene);
    const [home, start] = [other, mover].map(({ position }) => vec(position.x));
    other.teleport(vec(0, 30));
    scene.step();
    other.teleport(home);
    mover.moveTo(vec(goal));
    expect(scene.step()).toBe('+a -a');
    other.teleport(vec(0, 30));
    scene.step();
    mover.moveTo(start);
    other.teleport(home);
    expect(scene.step()).toBe('');
  });
});

it('a volume that is swung and then dropped has not met the one who held it', () => {
  const { ball, lamp, step } = depot();
  lamp.entity.setParent(ball);
  step();
  lamp.entity.moveTo(vec(-5));
  lamp.entity.setParent(null);
  expect(step()).toBe('');
});

it('a rider that is dropped has not passed through a volume that rode along', () => {
  const { ball, cart, lamp, load, step } = depot();
  lamp.entity.setParent(cart);
  load();
  cart.moveTo(vec(20));
  ball.setParent(null);
  expect(step()).toBe('');
});

it('a character that boards and leaves a vehicle never visits its own volume', () => {
  const { ball, volume, body, step } = depot({ body: 'character' });
  ball.addCollider({ shape: sphere(1), isTrigger: true });
  volume({}, ball);
  const bus = body('bus', 9);
  step();
  for (const parent of [bus, null]) {
    ball.moveTo(ball.position);
    ball.setParent(parent);
    expect(step()).toBe('');
  }
});
