import { describe, expect, it } from 'vitest';
import { range, turn, vec, X, Y } from '../support/math.js';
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

it('a move through ten thousand volumes meets them in order, whatever the order they were made in', () => {
  const { volume, zone, body, walk } = yard();
  const places = range(10_000);
  for (const x of places.map((index) => (index * 7919) % places.length))
    volume({}, zone(x, { name: `(${x})`, shape: sphere(0.1) }));
  expect(walk(body('a', -1), places.length)).toBe(places.map((x) => `(${x})+a (${x})-a`).join(' '));
});

it('volumes that are met at once are entered oldest first, however many there are', () => {
  const { volume, zone, body, walk } = yard();
  const zones = range(100).map((index) => zone(0, { name: `${index}` }));
  const order = range(100).map((index) => (index * 37) % 100);
  for (const index of order) volume({}, zones[index]);
  const entered = order.map((index) => `${index}+a`).join(' ');
  const ball = body('a', 0);
  expect(walk(ball)).toBe(entered);
  walk(ball, -5);
  expect(walk(ball, 0)).toBe(entered);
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

it('a path of thousands of moves counts to its end', () => {
  const { ball, walk } = withBall(-5);
  const dither = range(5000).map((index) => -5 - (index % 2));
  expect(walk(ball, ...dither, 5)).toBe('+a -a');
  expect(walk(ball, -5, ...dither)).toBe('+a -a');
});

it('a world that is not stepped stops keeping a path, and the rest counts as a teleport', () => {
  const { ball, walk } = withBall(-5);
  for (const index of range(300_000)) ball.moveTo(vec(-5 - (index % 2)));
  expect([walk(ball, 5), walk(ball, -5)]).toEqual(['', '+a -a']);
});

describe.each([
  ['destroyed', (ball) => ball.destroy()],
  ['deactivated and put away', (ball) => Object.assign(ball, { active: false }).moveTo(vec(-9))],
  ['left with no collider', (ball) => ball.colliders.map((collider) => collider.destroy())],
  ['made intangible', (ball) => ball.colliders.map((collider) => Object.assign(collider, { enabled: false }))],
])('a body that is %s before the step', (_, vanish) => {
  /** The calls made by the time that it has vanished at `end`, and those of the next two steps. */
  function shoot({ ball, calls, step }, end) {
    ball.moveTo(vec(end));
    vanish(ball);
    return [calls(), step(), step()];
  }

  it.each([
    [5, '+a -a'],
    [0, ''],
    [-2, ''],
  ])('at %d has gone through or not', (end, expected) => {
    expect(shoot(withBall(-5), end)).toEqual(['', expected, '']);
  });

  it('has not gone through a volume that only its head has left', () => {
    const scene = withBall(-5);
    scene.ball.addCollider({ shape: sphere(0.25), position: vec(-3) });
    scene.step();
    expect(shoot(scene, 3)).toEqual(['', '', '']);
  });

  it('counts if it is older than every volume', () => {
    const scene = yard();
    const ball = scene.body('a', -5);
    scene.volume();
    expect(shoot({ ...scene, ball }, 5)).toEqual(['', '+a -a', '']);
  });

  it('does not come again to a volume that it was in', () => {
    const scene = withBall(0);
    scene.ball.addCollider({ shape: sphere(0.25), position: vec(-3) });
    scene.volume({}, scene.zone(10, { name: 'next' }));
    scene.step();
    expect(shoot(scene, 20)).toEqual(['-a', 'next+a next-a', '']);
  });
});

it('a collider has no path from after it was switched off', () => {
  const { volume, body, step } = yard();
  const [early, late] = ['a', 'b'].map((name) => body(name, -5));
  early.colliders[0].enabled = false;
  volume();
  late.moveTo(vec(-4));
  late.colliders[0].enabled = false;
  for (const ball of [early, late]) {
    ball.moveTo(vec(5));
    ball.destroy();
  }
  expect(step()).toBe('');
});

it("a pooled body's next life does not answer for the path of its last", () => {
  const { ball, step } = withBall(-5);
  ball.moveTo(vec(5));
  ball.active = false;
  ball.active = true;
  expect(step()).toBe('');
});

describe('a handler that sends its visitor away', () => {
  /** A body at -10, and volumes named for their places. The one at 0 is the trap. */
  function course(hooks, places, trapShape = box(1)) {
    const scene = yard();
    for (const x of places) scene.volume({}, scene.zone(x, { name: `(${x})` }));
    const trap = scene.volume({}, scene.zone(0, { name: 'trap', shape: trapShape }));
    trap.hooks = hooks;
    const ball = scene.body('a', -10);
    scene.step();
    return { ...scene, trap, ball };
  }
  const beam = (visitor) => visitor.teleport(vec(0, 50));

  describe.each([
    ['by a teleport', beam],
    ['by destroying it', (visitor) => visitor.destroy()],
    ['by deactivating it', (visitor) => Object.assign(visitor, { active: false })],
  ])('%s', (_, enter) => {
    it('ends its path there', () => {
      const { ball, walk, step } = course({ enter }, [10, 5, -5]);
      expect([walk(ball, 10), step()]).toEqual(['(-5)+a (-5)-a trap+a trap-a', '']);
    });

    it.each([[[3]], [[-3, 3]]])('ends it at the edge of a trap that holds volumes at %j', (places) => {
      const { ball, walk, step } = course({ enter }, places, box(6));
      expect(`${walk(ball, 3)} ${step()}`.trim()).toBe('trap+a trap-a');
    });
  });

  it('may do so on its exit', () => {
    const { ball, walk, step } = course({ exit: beam }, [5, 10]);
    expect([walk(ball, 0), walk(ball, 10), step()]).toEqual(['trap+a', 'trap-a', '']);
  });

  it('spares a volume that was met at the same moment', () => {
    const { trap, ball, volume, walk } = course({ enter: beam }, [-5]);
    volume({}, trap.entity);
    expect(walk(ball, 10)).toBe('(-5)+a (-5)-a trap+a trap-a trap+a trap-a');
  });

  it('into the volume where its path ended has it enter at the next step', () => {
    const { ball, walk, step } = course({ enter: (visitor) => visitor.teleport(vec(10.5)) }, [10]);
    expect([walk(ball, 10), step(), walk(ball, 20)]).toEqual(['trap+a trap-a', '(10)+a', '(10)-a']);
  });

  it('is not one that only gives it a parent', () => {
    const { ball, trap, walk } = course(
      { enter: (visitor) => visitor.setParent(trap.entity.scope.createEntity()) },
      [5],
    );
    expect(walk(ball, 10)).toBe('trap+a trap-a (5)+a (5)-a');
  });
});

it('a body that is older than every volume keeps its first path when it is given a shape', () => {
  const { body, volume, step } = yard();
  const runner = body('runner', -5);
  volume();
  step();
  runner.moveTo(vec(5));
  runner.colliders[0].setShape(sphere(0.2));
  expect(step()).toBe('+runner -runner');
});

it('a collider that was switched off before there was any volume has no path until it is switched on', () => {
  const { volume, body, step } = yard();
  const runner = body('runner', -5);
  const [collider] = runner.colliders;
  collider.enabled = false;
  volume();
  step();
  runner.moveTo(vec(5));
  collider.enabled = true;
  expect(step()).toBe('');
});

it('a character that vanishes beyond a volume has gone through it, though a hitbox that it cannot sense is still inside', () => {
  const { volume, zone, body, limb, step } = yard();
  volume({}, zone(0, { name: 'gate' }));
  const runner = body('a', -9, { body: 'character' });
  limb(runner, vec(-3));
  step();
  runner.moveTo(vec(3));
  runner.active = false;
  expect(step()).toBe('gate+a gate-a');
});

it('a life that ended inside a volume does not cost the next one its pass', () => {
  const { volume, zone, body, step, calls } = yard();
  volume({}, zone(0, { name: 'gate' }));
  const pooled = body('a', 0);
  step();
  pooled.moveTo(vec(0.1));
  Object.assign(pooled, { active: false }).teleport(vec(-5));
  Object.assign(pooled, { active: true }).moveTo(vec(5));
  pooled.active = false;
  expect([calls(), step()]).toEqual(['gate-a', 'gate+a gate-a']);
});
