// What a step's handlers move is sensed in the next step, paths included.
import { createTrigger } from 'portalcast';
import { describe, expect, it } from 'vitest';
import { stepperOf } from '../support/handlers.js';
import { add, ORIGIN, range, turn, vec, Y } from '../support/math.js';
import { Random, seeds } from '../support/random.js';
import { openPortal } from '../support/scenes.js';
import { box, sphere } from '../support/shapes.js';
import { yard } from './yard.js';

function yardWithHandlers() {
  const scene = yard();
  const stepper = stepperOf(scene.world);
  const stepWith = (action) => {
    stepper(action);
    return scene.calls();
  };
  return { ...scene, stepWith };
}

describe("a handler's move", () => {
  it('passes through volumes in order, ahead of the moves that follow it', () => {
    const { volume, zone, body, step, stepWith, walk } = yardWithHandlers();
    for (const x of [30, 20, 10, 0]) volume({}, zone(x, { name: `${x}` }));
    const runner = body('a', -5);
    step();
    runner.moveTo(vec(5));
    expect(stepWith(() => runner.moveTo(vec(25)))).toBe('0+a 0-a');
    expect(walk(runner, 30)).toBe('10+a 10-a 20+a 20-a 30+a');
  });

  it('makes no calls for a life that has ended before the next step', () => {
    const { volume, zone, body, step, stepWith } = yardWithHandlers();
    volume({}, zone(0));
    const [pooled, victim] = [body('pooled', -5), body('victim', -5)];
    step();
    stepWith(() => [pooled.moveTo(vec(5)), victim.moveTo(vec(0))]);
    pooled.active = false;
    pooled.active = true;
    victim.destroy();
    expect(step()).toBe('');
  });

  it('keeps the pass of one collider when another of that visitor starts a new life', () => {
    const { volume, zone, body, limb, step, stepWith } = yardWithHandlers();
    volume({}, zone(0, { name: 'gate' }));
    const runner = body('a', -9);
    const nose = limb(runner, vec(2));
    step();
    stepWith(() => runner.moveTo(vec(5)));
    nose.enabled = false;
    nose.enabled = true;
    expect(step()).toBe('gate+a gate-a');
  });

  it('sweeps a volume over nothing that is gone by the next step', () => {
    const { volume, zone, body, step, stepWith } = yardWithHandlers();
    const broom = zone(-5, { name: 'broom' });
    volume({}, broom);
    const [gone] = [body('gone', 0), body('kept', 1)];
    step();
    stepWith(() => broom.moveTo(vec(5)));
    gone.destroy();
    expect(step()).toBe('broom+kept broom-kept');
  });

  it('takes no passenger through a volume that goes along with it', () => {
    const { scope, volume, zone, body, step, stepWith } = yardWithHandlers();
    const ship = scope.createEntity();
    volume({}, zone(-5, { parent: ship }));
    body('a', 5, { parent: ship });
    step();
    ship.moveTo(vec(0, 3, 0));
    expect([stepWith(() => ship.moveTo(vec(50, 3, 0))), step()]).toEqual(['', '']);
  });

  it('sweeps a volume over one who came earlier in that step, and is then picked up', () => {
    const { scope, volume, zone, body, step, stepWith } = yardWithHandlers();
    const broom = zone(-5, { name: 'broom' });
    volume({}, broom);
    const crate = body('crate', 20);
    step();
    crate.moveTo(vec(0));
    stepWith(() => [broom.moveTo(vec(5)), crate.setParent(scope.createEntity())]);
    expect(step()).toBe('broom+crate broom-crate');
  });

  it('out of a volume is no pass, though the collider then goes to another visitor', () => {
    const { volume, zone, body, limb, step, stepWith } = yardWithHandlers();
    volume({}, zone(0, { name: 'yard' }));
    const [giver, taker] = [body('giver', -9), body('taker', 20)];
    const parcel = limb(giver, vec(9)).entity;
    expect(step()).toBe('yard+giver');
    expect(stepWith(() => [parcel.moveTo(vec(20)), parcel.setParent(taker)])).toBe('yard-giver');
    expect(step()).toBe('');
  });

  it.each(seeds(20))('makes the same calls as that move right after the step, seed %i', (seed) => {
    const play = (isInHandler) => {
      const random = new Random('handler moves', seed);
      const { world, scope, volume, zone, body, calls, step, stepWith } = yardWithHandlers();
      const face = (x) => ({ scope, position: vec(x, 0, 0) });
      world
        .createPortal({ near: face(-3), halfWidth: 2, halfHeight: 2 })
        .createLink({ far: face(3) })
        .open();
      const entities = [];
      for (const i of range(24)) {
        const options = { name: `${i}`, parent: random.chance(0.3) ? (random.pick(entities) ?? null) : null };
        const entity =
          i % 2 ? body(`${i}`, 0, { ...options, shape: sphere(0.5) }) : zone(0, { ...options, shape: box(1.5) });
        entity.teleport(random.point(options.parent ? 2 : 5));
        if (i % 2 === 0) volume({}, entity);
        entities.push(entity);
      }
      const stir = () => {
        for (const _ of range(6)) {
          const entity = random.pick(entities);
          const goal = add(entity.parent ? ORIGIN : random.point(3), random.point(2));
          const parent = random.chance(0.5) ? null : (entities[random.below(entities.indexOf(entity))] ?? null);
          const draw = random.next();
          if (draw < 0.2) entity.teleport(goal);
          else if (draw < 0.35 && parent !== entity) entity.setParent(parent);
          else entity.moveTo(draw < 0.4 ? entity.position : goal);
        }
      };
      return range(30).map(() => {
        stir();
        const first = stepWith(() => isInHandler && stir());
        if (!isInHandler) stir();
        // A change of parent makes its exits at once.
        return [`${first} ${calls()}`.trim(), step()].map((line) => line.split(' ').sort());
      });
    };
    const expected = play(false);
    expect(play(true)).toEqual(expected);
    expect(expected.flat(2).length).toBeGreaterThan(150);
  });
});

it('a delayed volume tells a life that a handler began from the one that entered', () => {
  const { world, zone, body, step, stepWith } = yardWithHandlers();
  const trap = zone(0);
  createTrigger(trap, { kind: 'despawn', delay: 3 / world.tickRate });
  createTrigger(trap, { kind: 'event', onExit: (visitor) => Object.assign(visitor, { active: true }) });
  createTrigger(trap, {
    kind: 'event',
    onEnter: (visitor) => Object.assign(visitor, { active: false }).teleport(vec(9)),
  });
  const pooled = body('pooled', 0);
  stepWith(() => {});
  for (const _ of range(5)) step();
  expect([pooled.destroyed, pooled.active]).toEqual([false, true]);
});

describe('a bullet that passes two wires on its way to a door', () => {
  function shootingRange() {
    const scene = yard();
    const { world, scope, volume, zone, body, step } = scene;
    const [first] = [0, 5].map((x) => volume({}, zone(x, { name: `${x}` })));
    const rotation = turn(Y, Math.PI / 2);
    const { link } = openPortal(world, { scope, position: vec(10), rotation }, { scope, position: vec(90), rotation });
    const bullet = body('b', -5);
    step();
    return { ...scene, first, link, bullet };
  }
  const recycle = (entity) => {
    entity.active = false;
    entity.active = true;
  };

  it.each(['crossed', 'blocked'])('has set them off, though the handler of %s destroys it', (event) => {
    const { world, link, bullet, walk } = shootingRange();
    if (event === 'blocked') link.close();
    world.on(event, ({ entity }) => entity.destroy());
    expect([walk(bullet, 15), bullet.destroyed]).toEqual(['0+b 0-b 5+b 5-b', true]);
  });

  it('has set off both, though the first sends it on through the door', () => {
    const { first, bullet, walk } = shootingRange();
    first.hooks.enter = () => bullet.moveTo(vec(11));
    expect([walk(bullet, 9), bullet.position.x]).toEqual(['0+b 0-b 5+b 5-b', expect.closeTo(91)]);
  });

  it('has set off both, though the first resets its collider after it was spent', () => {
    const { first, bullet, step } = shootingRange();
    first.hooks.enter = () => [bullet.colliders[0].setShape(sphere(0.1)), bullet.addCollider({ shape: sphere(0.1) })];
    bullet.moveTo(vec(9));
    bullet.active = false;
    expect(step()).toBe('0+b 0-b 5+b 5-b');
  });

  it('makes no more calls once a handler has begun its next life', () => {
    const { world, first, bullet, walk } = shootingRange();
    first.hooks.enter = recycle;
    expect(walk(bullet, 9)).toBe('0+b 0-b');
    world.on('crossed', ({ entity }) => recycle(entity));
    expect(walk(bullet, 3, 15)).toBe('');
  });
});

it('enters that a teleport called off come in the order of the next path', () => {
  const { zone, body, volume, walk } = yard();
  volume({}, zone(2, { name: 'inner' }));
  volume({}, zone(1, { name: 'outer', shape: box(2) }));
  volume({}, zone(-10, { name: 'start' })).hooks.exit = (visitor) => visitor.teleport(vec(0.6));
  const walker = body('walker', -10);
  expect(walk(walker)).toBe('start+walker');
  expect(walk(walker, 1.5)).toBe('start-walker');
  expect(walk(walker, 0.9)).toBe('outer+walker inner+walker');
});
