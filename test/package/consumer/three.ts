import { World } from 'portalcast';
import { createColliders } from 'portalcast/three';
import { BoxGeometry, Mesh } from 'three';
import { shoot } from './town.js';

const world = new World();
const street = world.createScope('street');
const gong = new Mesh(new BoxGeometry(2, 2, 2));
gong.name = 'gong';
gong.position.z = 9;
createColliders(street, gong);

export default shoot(world.queries, street);
