import { describe, expect, it } from 'vitest';
import { vec } from '../support/math.js';
import { yard } from './yard.js';

const setter = (key, pick) => (entity, value) => Object.assign(pick(entity), { [key]: value });

describe('vanishing is leaving', () => {
  function occupied() {
    const scene = yard();
    const lamp = scene.volume();
    const ball = scene.body('a', 0, { parent: scene.scope.createEntity() });
    expect(scene.step()).toBe('+a');
    return { ...scene, lamp, ball };
  }

  it.each([
    ['collider', setter('enabled', (ball) => ball.colliders[0])],
    ['entity', setter('active', (ball) => ball)],
    ['parent', setter('active', (ball) => ball.parent)],
  ])('switching off the %s exits at once, and switching on enters at the next step', (_, setOn) => {
    const { ball, calls, step, walk } = occupied();
    setOn(ball, false);
    expect(calls()).toBe('-a');
    setOn(ball, true);
    expect([calls(), step()]).toEqual(['', '+a']);
    setOn(ball, false);
    ball.moveTo(vec(10));
    setOn(ball, true);
    expect([calls(), step(), walk(ball, 0)]).toEqual(['-a', '', '+a']);
  });

  it.each([
    ['collider', (ball) => ball.colliders[0], false],
    ['entity', (ball) => ball, true],
    ['parent', (ball) => ball.parent, true],
  ])('destroying the %s exits at once, already uncounted', (_, pick, destroyed) => {
    const { lamp, ball, step } = occupied();
    const seen = [];
    lamp.hooks.exit = (visitor) => seen.push(visitor.destroyed, lamp.visitorCount, lamp.visitors.length);
    pick(ball).destroy();
    expect(seen).toEqual([destroyed, 0, 0]);
    expect(step()).toBe('-a');
  });

  it('waits for the last collider', () => {
    const { ball, limb, calls, step } = occupied();
    const hand = limb(ball);
    step();
    ball.colliders[0].destroy();
    expect(calls()).toBe('');
    hand.destroy();
    expect(calls()).toBe('-a');
  });
});

describe.each([
  ['the volume', setter('enabled', (lamp) => lamp), (lamp) => lamp],
  ['its entity', setter('active', (lamp) => lamp.entity), (lamp) => lamp.entity],
])('switching off %s', (_, setOn, owner) => {
  function switchedOff(options) {
    const scene = yard();
    const lamp = scene.volume(options);
    const ball = scene.body('a', 0);
    scene.step();
    setOn(lamp, false);
    setOn(lamp, false);
    expect([scene.calls(), lamp.visitorCount]).toEqual(['off', 0]);
    return { ...scene, lamp, ball };
  }

  it('ignores everyone, and is not told again when destroyed', () => {
    const { lamp, ball, walk, step } = switchedOff();
    expect([5, -5, 0].map((x) => walk(ball, x))).toEqual(['', '', '']);
    owner(lamp).destroy();
    expect(step()).toBe('');
  });

  it.each([[[0, 0.5, 5]], [[5]]])('and on again counts an occupant only after it has left by %j', (stops) => {
    const { lamp, ball, walk } = switchedOff();
    setOn(lamp, true);
    expect(stops.map((x) => walk(ball, x)).join('')).toBe('');
    expect(walk(ball, 0)).toBe('+a');
  });

  it('and on again counts one who comes in before the next step, but no path from before', () => {
    const { lamp, ball, walk, step } = switchedOff();
    walk(ball, -5);
    ball.moveTo(vec(5));
    setOn(lamp, true);
    expect(step()).toBe('');
    setOn(lamp, false);
    setOn(lamp, true);
    expect(walk(ball, 0)).toBe('off +a');
  });

  it('and on again reports occupants if told to rescan', () => {
    const { lamp, calls, step } = switchedOff({ rescanOnEnable: true });
    setOn(lamp, true);
    expect([calls(), step(), step()]).toEqual(['', '+a', '']);
  });

  it('by destroying it gives one call and no exits', () => {
    const { volume, body, step, calls, walk } = yard();
    const lamp = volume();
    const ball = body('a', 0);
    step();
    owner(lamp).destroy();
    owner(lamp).destroy();
    lamp.destroy();
    expect([calls(), lamp.destroyed, lamp.visitorCount, walk(ball, 5)]).toEqual(['off', true, 0, '']);
  });
});

describe('handlers', () => {
  function crowded() {
    const scene = yard();
    return { ...scene, lamp: scene.volume(), balls: ['a', 'b', 'c'].map((name) => scene.body(name, 5)) };
  }
  const comeIn = ({ balls, world }) => {
    world.step();
    for (const ball of balls) ball.moveTo(vec(0));
    world.step();
  };

  it('are followed by the calls that they cause, before any other', () => {
    const scene = crowded();
    scene.lamp.hooks.enter = (visitor) => {
      visitor.destroy();
      scene.log.push('done');
    };
    comeIn(scene);
    expect(scene.calls()).toBe('+a done -a +b done -b +c done -c');
  });

  it('cancel both calls of a visitor that they destroy before its turn', () => {
    const scene = crowded();
    scene.lamp.hooks.enter = () => scene.balls[1].destroy();
    comeIn(scene);
    expect(scene.calls()).toBe('+a +c');
  });

  it('end the calls of a volume that they switch off', () => {
    const scene = crowded();
    scene.lamp.hooks.enter = () => scene.lamp.destroy();
    comeIn(scene);
    expect(scene.calls()).toBe('+a off');
  });

  it('cost no other call by throwing', () => {
    const scene = crowded();
    scene.lamp.hooks.enter = scene.lamp.hooks.exit = (visitor) => {
      throw new Error(`refused ${visitor.name}`);
    };
    expect(() => comeIn(scene)).toThrow('refused a');
    expect([scene.calls(), scene.lamp.visitorCount, scene.world.tick]).toEqual(['+a +b +c', 3, 2]);
    expect(() => scene.balls[1].destroy()).toThrow('refused b');
    expect([scene.step(), scene.lamp.visitorCount]).toEqual(['-b', 2]);
  });

  it('may not step', () => {
    const scene = crowded();
    scene.lamp.hooks.enter = () => scene.world.step();
    expect(() => comeIn(scene)).toThrow(/handler/);
    expect(scene.world.tick).toBe(2);
  });
});
