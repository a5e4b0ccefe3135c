import { CharacterMover, createTrigger, World } from 'portalcast';
import { AHEAD, ORIGIN, shoot } from './town.js';

const world = new World();
const street = world.createScope('street');
const hall = world.createScope('hall');
hall
  .createEntity({ name: 'gong', position: { x: 0, y: 0, z: 9 } })
  .addCollider({ shape: { type: 'sphere', radius: 1 } });
world
  .createPortal({ id: 'door', near: { scope: street }, halfWidth: 1, halfHeight: 1 })
  .createLink({ far: { scope: hall } });

const mat = street.createEntity();
mat.addCollider({ shape: { type: 'sphere', radius: 4 }, isTrigger: true });
createTrigger(mat, { kind: 'door', portal: 'door' });
const walker = street.createEntity({ body: 'character', position: { ...ORIGIN, x: 1 } });
walker.addCollider({ shape: { type: 'capsule', radius: 0.4, halfHeight: 0.5 } });
new CharacterMover(walker).move(AHEAD);
world.step();

export default shoot(world.queries, street);
