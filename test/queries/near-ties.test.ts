// A hit must not depend on how far the search was still looking when it came to that collider.
import { expect, it } from 'vitest';
import { expectMiss } from '../support/expectations.js';
import { vec } from '../support/math.js';
import { at, BALL } from '../support/probes.js';
import { emptyScene, place, step } from '../support/scenes.js';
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
