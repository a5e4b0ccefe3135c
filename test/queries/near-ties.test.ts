// A hit must not depend on the order in which colliders are tested, nor on how far the search was looking by then.
import { createHits } from 'portalcast';
import { expect, it } from 'vitest';
import { expectMiss } from '../support/expectations.js';
import { ORIGIN, range, vec } from '../support/math.js';
import { at, BALL } from '../support/probes.js';
import { emptyScene, openPortal, place, step } from '../support/scenes.js';
import { box } from '../support/shapes.js';

const SLOPE = 0.005;
/** Where along x the ball comes down on the floor. */
const LANDING = 10;
const ball = at(BALL, vec(0, 0.5 + LANDING * SLOPE, 0));
const glide = vec(1, -SLOPE, 0);

function floorScene() {
  const scene = emptyScene();
  return { ...scene, floor: place(scene.scope, box(100, 1, 100), vec(0, -1, 0)) };
}

it('a gliding ball that stops just short of the floor does not hit it sooner', () => {
  const { cast } = floorScene();
  const { distance } = cast(ball, glide, 100);
  expect(cast(ball, glide, distance).distance).toBe(distance);
  expectMiss(cast(ball, glide, distance - 5e-6));
});

it('a gliding ball meets a wall just before the floor, whichever of them is tested first', () => {
  for (const moved of ['floor', 'wall']) {
    const { world, scope, cast, floor } = floorScene();
    const wall = place(scope, box(1, 5, 5), vec(LANDING + 1.5 - 5e-6, 0, 0));
    // What has moved is tested after what rests.
    const { entity } = { floor, wall }[moved];
    step(world);
    entity.moveTo(entity.position);
    expect(cast(ball, glide, 100).collider === wall, `the ${moved} moved`).toBe(true);
  }
});

it('an overlap that reaches a collider through two doors names the same door when it is rewound', () => {
  const { world, scope } = emptyScene();
  const far = world.createScope('far');
  for (const x of [-1, 1]) openPortal(world, { scope, position: vec(x, 0, 1) }, { scope: far, position: vec(x, 0, 1) });
  // Each holds the ball's centre, so all are at distance 0 by either door.
  const colliders = range(20).map((i) => place(far, box(5 + i)));
  step(world);
  const doors = (options) => {
    const hits = createHits(32);
    const count = world.queries.overlapSphere(null, scope, ORIGIN, 2, hits, options);
    return hits.slice(0, count).map(({ portal }) => portal.id);
  };
  const then = doors({});
  expect(then.length).toBe(colliders.length);
  // A crowd has the tree built afresh, in another order.
  for (const i of range(100)) place(far, box(1), vec(i - 50, 0, 0));
  step(world);
  expect(doors({ tick: 1 })).toEqual(then);
  expect(new Set(then).size).toBe(1);
});
