import { createTrigger } from 'portalcast';
import { describe, expect, it } from 'vitest';
import {
  expectColliders,
  expectHit,
  expectMiss,
  expectNear,
  expectRefused,
  expectSame,
} from '../support/expectations.js';
import { NO_TURN, vec } from '../support/math.js';
import { place } from '../support/scenes.js';
import { capsule, sphere } from '../support/shapes.js';
import { Recorder } from '../triggers/yard.js';
import { cast, overlap, POINT } from './ask.js';
import { circle, flatScene, polygon, rectangle, squarePolygon, xy } from './plane.js';

const RIGHT = xy(1, 0);
const from = (x, y) => ({ position: xy(x, y) });

it('a circle meets a long thin rectangle', () => {
  const { scope } = flatScene();
  place(scope, rectangle(244.5, 0.5), xy(884.5, 188.5));
  expectHit(cast(scope, circle(0.5), from(380, 241), xy(624, -104), 1000), { distance: 313.26227 });
});

it('a positive rotation turns +x toward +y', () => {
  const { scope } = flatScene();
  const parent = scope.createEntity({ rotation: Math.PI / 2 });
  const child = scope.createEntity({ parent, position: xy(2, 0), rotation: 0.5 });
  expectNear(child.worldPosition, vec(0, 2));
  expectNear(child.worldRotation, Math.PI / 2 + 0.5);
});

it('a shape slides along a floor of rectangles and polygons', () => {
  const { scope } = flatScene();
  for (const [index, block] of [rectangle, squarePolygon, squarePolygon, rectangle].entries())
    place(scope, block(16), xy(32 * index, 116));
  for (const shape of [circle(8), capsule(4, 4), rectangle(8)]) {
    expectMiss(cast(scope, shape, from(0, 92), RIGHT, 200));
    expectHit(cast(scope, shape, from(32, 92), xy(0, 1), 200), { distance: 0, normal: vec(0, -1), flags: [] });
  }
});

it('values of the other dimension, and bad ones, are refused', () => {
  const { world, scope } = flatScene();
  const solid = world.createScope('solid');
  expectRefused(() => place(scope, sphere(1)), 'shape');
  expectRefused(() => place(solid, circle(1)), 'shape');
  expectRefused(() => place(scope, polygon([xy(), xy(1)])), 'points');
  expectRefused(() => place(scope, polygon([xy(), xy(1), xy(NaN)])), 'points');
  expectRefused(() => place(scope, polygon([xy(), xy(1), xy(0, 1)]), xy(), { scale: vec(3, 3, 1) }), 'scale');
  for (const rotation of [NO_TURN, NaN]) expectRefused(() => scope.createEntity({ rotation }), 'rotation');
  expectRefused(() => solid.createEntity({ rotation: 1 }), 'rotation');
  expectRefused(() => solid.createEntity({ position: xy() }), 'position');
  expectRefused(() => cast(scope, POINT, from(), vec(0, 0, 1), 1), 'direction');
  const portal = world.createPortal({ near: { scope }, halfWidth: 1 });
  expectRefused(() => portal.createLink({ far: { scope: solid } }), 'scope');
  expect([...portal.links]).toEqual([]);
});

describe.each([1, 50])('with %i units to the metre', (size) => {
  const at = (x, y = 0) => xy(x * size, y * size);
  const PROBES = [POINT, circle(size / 2), capsule(size / 2, size / 4), rectangle(size / 2)];
  const reachOf = (shape) => (shape === POINT ? 0 : size / 2);

  /** An open door at x = 5 that comes out at y = 105, heading along +y. */
  function doorScene() {
    const { world, scope } = flatScene();
    const far = world.createScope('far', { dimensions: 2 });
    const portal = world.createPortal({ near: { scope, position: at(5) }, halfWidth: size });
    const link = portal.createLink({ far: { scope: far, position: at(0, 105), rotation: Math.PI / 2 } });
    link.open();
    const ball = place(far, circle(size), at(0, 109));
    const shoot = (shape, y = 0, options = {}) => cast(scope, shape, { position: at(0, y) }, RIGHT, 20 * size, options);
    return { world, scope, far, link, ball, shoot };
  }

  describe.each(PROBES)('a $type', (shape) => {
    it('goes through an open door and stops at a closed one', () => {
      const { link, ball, shoot } = doorScene();
      const through = { collider: ball, distance: 8 * size - reachOf(shape), flags: ['ThroughPortal'] };
      expectHit(shoot(shape), { ...through, normal: vec(-1), normalInScope: vec(0, -1), point: vec(8 * size) });
      expectMiss(shoot(shape, 1.1));
      link.close();
      expectHit(shoot(shape), { distance: 5 * size, normal: vec(-1), flags: ['Aperture'] });
    });

    it.each(Object.entries({ rectangle, polygon: squarePolygon }))('passes a door flush on %s walls', (_, block) => {
      const { scope, far, link, ball, shoot } = doorScene();
      const wall = place(scope, block(size, 9 * size), at(6));
      place(far, block(9 * size, size), at(0, 104));
      expectHit(shoot(shape), { collider: ball, distance: 8 * size - reachOf(shape) });
      expectHit(shoot(shape, shape === POINT ? 1.1 : 0.8), { collider: wall, distance: 5 * size - reachOf(shape) });
      const back = cast(far, shape, { position: at(0, 107) }, xy(0, -1), 9 * size);
      expectMiss(back);
      const obstacle = place(far, block(9 * size, size / 2), at(0, 105.7));
      expectHit(shoot(shape), { collider: obstacle, distance: 5.2 * size - reachOf(shape) });
      link.close();
      if (shape === POINT) expectHit(shoot(shape), { distance: 5 * size, flags: ['Aperture'] });
    });

    it('finds the past, at and between ticks', () => {
      const { world, ball, shoot } = doorScene();
      world.step();
      ball.entity.moveTo(at(0, 111));
      world.step();
      ball.entity.destroy();
      world.step();
      for (const tick of [1, 1.25, 2])
        expectHit(shoot(shape, 0, { tick }), { distance: (6 + 2 * tick) * size - reachOf(shape) });
      expectMiss(shoot(shape));
    });
  });

  it.each([circle(3 * size), capsule(3 * size, size), rectangle(3 * size)])(
    'a $type overlap reaches through the opening only',
    (shape) => {
      const { scope, far } = doorScene();
      const blocks = [rectangle, squarePolygon];
      const reached = blocks.map((block) => place(far, block(size / 4), at(0, 106)));
      reached.push(place(far, squarePolygon(30 * size), at(0, 110)));
      for (const block of blocks) for (const spot of [at(1.5, 105.5), at(0, 104.5)]) place(far, block(size / 4), spot);
      expectColliders(overlap(scope, shape, { position: at(4) }), reached);
    },
  );

  it('a body crosses, turned, through the volumes on both sides', () => {
    const { world, scope, far, link } = doorScene();
    const log = [];
    new Recorder(place(scope, rectangle(size / 20), at(2), { name: 'near', isTrigger: true }).entity, log);
    new Recorder(place(far, squarePolygon(size / 20), at(0, 106), { name: 'far', isTrigger: true }).entity, log);
    world.on('crossed', ({ rotation }) => log.push(rotation.toFixed(4)));
    const { entity } = place(scope, circle(size / 4), at(0), { body: 'rigid' });
    expectSame(entity.moveTo(at(7), 0.25), link);
    expectNear(entity.position, vec(0, 107 * size));
    expectNear(entity.rotation, 0.25 + Math.PI / 2);
    world.step();
    expect(log).toEqual([(Math.PI / 2).toFixed(4), 'near+', 'near-', 'far+', 'far-']);
    link.close();
    expect(entity.moveTo(at(0, 100))).toBeNull();
    expectNear(entity.position, vec(0, 105 * size), 1e-3);
  });
});

it('a teleporter gives the angle of its target, which must be 2D too', () => {
  const { world, scope } = flatScene();
  scope.createEntity({ name: 'exit', position: xy(9, 9), rotation: 2 });
  world.createScope('solid').createEntity({ name: 'exit' });
  const pad = place(scope, circle(1), xy(), { isTrigger: true }).entity;
  expectRefused(() => createTrigger(pad, { kind: 'teleport', target: { name: 'exit', scope: 'solid' } }), 'target');
  createTrigger(pad, { kind: 'teleport', target: 'exit' });
  const { entity } = place(scope, circle(1), xy(), { body: 'character' });
  world.step();
  expectNear(entity.position, vec(9, 9));
  expectNear(entity.rotation, 2);
});
