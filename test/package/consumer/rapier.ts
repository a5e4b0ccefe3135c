import RAPIER from '@dimforge/rapier3d-compat';
import { World } from 'portalcast';
import { RapierPhysics } from 'portalcast/rapier';
import { shoot } from './town.js';

await RAPIER.init();
const world = new World();
const physics = new RapierPhysics(world, RAPIER);
const street = world.createScope('street');
const gong = street.createEntity({ name: 'gong', body: 'rigid', position: { x: 0, y: 2, z: 9 } });
gong.addCollider({ shape: { type: 'box', halfExtents: { x: 1, y: 1, z: 1 } } });
physics.body(gong);

// It falls into the line of fire.
for (let tick = 0; tick < 38; tick++) {
  physics.step();
  world.step();
}

export default shoot(world.queries, street);
