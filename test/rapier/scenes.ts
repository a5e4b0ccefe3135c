import RAPIER from '@dimforge/rapier3d-compat';
import { World } from 'portalcast';
import { RapierPhysics } from 'portalcast/rapier';

await RAPIER.init();

export { RAPIER };
export const v = (x = 0, y = 0, z = 0) => ({ x, y, z });
export const yaw = (angle) => ({ x: 0, y: Math.sin(angle / 2), z: 0, w: Math.cos(angle / 2) });
export const box = (x, y = x, z = x) => ({ type: 'box', halfExtents: v(x, y, z) });
export const speedOf = ({ x, y, z }) => Math.hypot(x, y, z);
export const near = (actual, expected) =>
  speedOf(v(actual.x - expected.x, actual.y - expected.y, actual.z - expected.z));
export const WEIGHTLESS = { gravity: v() };

export function add(scope, shape, position, options = {}) {
  const entity = scope.createEntity({ position, ...options });
  entity.addCollider({ shape });
  return entity;
}

export function setUp(options = {}) {
  const world = new World();
  const physics = new RapierPhysics(world, RAPIER, options);
  const run = (ticks, each = () => {}) => {
    for (let i = 0; i < ticks; i++) {
      each(i);
      physics.step();
      world.step();
    }
  };
  const throwCrate = (scope, position, velocity = v(), options = {}) => {
    const crate = add(scope, box(0.25), position, { body: 'rigid', ...options });
    physics.body(crate).setVelocity(velocity);
    return crate;
  };
  return { world, physics, run, throwCrate, street: world.createScope('street'), hall: world.createScope('hall') };
}

/** Each puts a wall on one side of the z = 0 plane of `frame`, and a floor at y = 0. `side` is where the wall is. */
export const ROOMS = {
  none() {},
  boxes(frame, side) {
    add(frame.scope, box(20, 0.5, 20), v(0, -0.5, 0), { parent: frame });
    add(frame.scope, box(10, 4, 0.5), v(0, 3, side * 0.5), { parent: frame });
  },
  'boxes, the floor ending at the wall'(frame, side) {
    add(frame.scope, box(20, 0.5, 10), v(0, -0.5, -side * 10), { parent: frame });
    add(frame.scope, box(10, 3, 5), v(0, 3, side * 5), { parent: frame });
  },
  'one mesh'(frame, side) {
    const far = -side * 20;
    const positions = [-10, 0, far, 10, 0, far, 10, 0, 0, -10, 0, 0, 10, 6, 0, -10, 6, 0];
    const indices = [0, 1, 2, 0, 2, 3, 3, 2, 4, 3, 4, 5];
    add(frame.scope, { type: 'mesh', positions, indices }, v(), { parent: frame });
  },
};

/** A door 2 m wide at z = 0 in the street, entered along +z. It leads out along +x from x = 100 in the hall. */
export function doorScene(room, options = {}, { party = null, sill = 0 } = {}) {
  const scene = setUp(options);
  const { world, street, hall } = scene;
  const rotation = yaw(Math.PI / 2);
  ROOMS[room](street.createEntity(), 1);
  ROOMS[room](hall.createEntity({ position: v(100), rotation }), -1);
  const y = 1.2 + sill;
  const door = world.createPortal({ near: { scope: street, position: v(0, y, 0) }, halfWidth: 1, halfHeight: 1.2 });
  const link = door.createLink({ party, far: { scope: hall, position: v(100, y, 0), rotation } });
  link.open();
  return { ...scene, door, link };
}
