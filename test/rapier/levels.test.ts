import { RapierPhysics } from 'portalcast/rapier';
import { expect, it } from 'vitest';
import { build, glb } from '../level/fixtures.js';
import { RAPIER } from './scenes.js';

it('a body that its glTF file calls kinematic does not fall', async () => {
  const nodes = ['kinematic', 'dynamic'].map((type, i) => ({
    name: type,
    translation: [5 * i, 0, 0],
    extensions: { OMI_physics_body: { motion: { type }, collider: { shape: 0 } } },
  }));
  const world = await build(glb(nodes, { extensions: { OMI_physics_shape: { shapes: [{ type: 'box' }] } } }));
  const physics = new RapierPhysics(world, RAPIER, { bodySettings: () => ({ mass: 5 }) });
  const run = () => {
    for (let i = 0; i < 10; i++) {
      physics.step();
      world.step();
    }
  };
  const [lift, crate] = nodes.map(({ name }) => world.scope('main').find(name));
  run();
  expect([lift.position.y < 0, crate.position.y < 0]).toEqual([false, true]);
  physics.body(lift).configure({ kinematic: false });
  run();
  expect(lift.position.y).toBeLessThan(0);
});
