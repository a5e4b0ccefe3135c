import { expect, it } from 'vitest';
import { Random, seeds } from '../support/random.js';
import { add, box, near, setUp, v, WEIGHTLESS } from './scenes.js';

/** A wall on z = 0 of small triangles, mirrored and stretched by its collider's scale. */
function tiledWall() {
  const positions = [];
  const indices = [];
  for (let i = 0; i < 121; i++) {
    positions.push((i % 11) - 5, Math.floor(i / 11) - 5, 0);
    if (i % 11 < 10 && i < 110) indices.push(i, i + 1, i + 12, i, i + 12, i + 11);
  }
  return { shape: { type: 'mesh', positions, indices }, scale: v(-0.7, 0.9, 2) };
}

const SHAPES = [
  box(0.2),
  { type: 'sphere', radius: 0.3 },
  { type: 'capsule', radius: 0.1, halfHeight: 0.2 },
  { type: 'cylinder', radius: 0.2, halfHeight: 0.2 },
];

it.each(seeds(40))('a body goes where a straight line through the link does, or meets the wall (seed %i)', (seed) => {
  const random = new Random(seed);
  const { world, physics, run, street, hall } = setUp(WEIGHTLESS);
  const [nearFace, farFace] = [street, hall].map((scope, side) => {
    const pose = random.pose(50);
    const wall = scope.createEntity(pose);
    const slab = { shape: box(4, 4, 0.3), position: v(0, 0, side === 0 ? 0.3 : -0.3) };
    wall.addCollider(random.chance(0.5) ? tiledWall() : slab);
    return { scope, ...pose, wall };
  });
  const link = world.createPortal({ near: nearFace, halfWidth: 1, halfHeight: 1 }).createLink({ far: farFace });
  link.open();
  const inStreet = (position) => ({ ...street.createEntity({ parent: nearFace.wall, position }).worldPosition });

  const drift = v(random.between(-0.2, 0.2), random.between(-0.2, 0.2), 2);
  // At twice the top speed here, Rapier itself lets a cylinder sink into a wall.
  const ticks = 4 + random.below(40);
  const [through, beside] = [0, 2].map((x) => {
    const start = inStreet(v(x - drift.x, -drift.y, -drift.z));
    const end = inStreet(v(x + drift.x, drift.y, drift.z));
    const entity = add(street, random.pick(SHAPES), start, { body: 'rigid', rotation: random.rotation() });
    const velocity = v(...['x', 'y', 'z'].map((axis) => ((end[axis] - start[axis]) * 60) / ticks));
    physics.body(entity).setVelocity(velocity);
    return { entity, end, velocity };
  });
  run(ticks);

  expect(through.entity.scope).toBe(hall);
  expect(near(through.entity.position, link.pointToFar(through.end, v()))).toBeLessThan(1e-3);
  expect(near(physics.body(through.entity).velocity, link.directionToFar(through.velocity, v()))).toBeLessThan(1e-3);
  beside.entity.setParent(nearFace.wall);
  expect(beside.entity.position.z).toBeLessThan(0);
});
