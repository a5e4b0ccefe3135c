// A street and a hall of props, joined by one wide door.
import { importPublic } from '../engines/portalcast/library.mjs';
import { list, Random } from '../scenes/random.mjs';

export const REACH = 60;

export async function loadTown() {
  const { loadLevel } = await importPublic('portalcast/level');
  const random = new Random('town');
  const prop = (z) => ({
    position: { x: random.between(-REACH, REACH), y: random.between(0, 3), z: z * random.between(1, REACH) },
    colliders: [{ shape: { type: 'box', halfExtents: { x: 0.6, y: 0.6, z: 0.6 } } }],
  });
  const file = {
    version: 1,
    scopes: [
      { id: 'street', entities: list(1000, () => prop(-1)) },
      { id: 'hall', entities: list(1000, () => prop(1)) },
    ],
    portals: [
      {
        id: 'door',
        near: { scope: 'street' },
        halfWidth: 4,
        halfHeight: 3,
        links: [{ far: { scope: 'hall' }, open: true }],
      },
    ],
  };
  return loadLevel(new TextEncoder().encode(JSON.stringify(file)));
}

/** Rays from just before the door, through it and across the hall. */
export function raysThroughDoor(count) {
  const random = new Random('rays');
  return list(count, () => ({
    origin: { x: random.between(-3, 3), y: random.between(0.5, 2.5), z: -0.3 },
    direction: { x: random.between(-1, 1), y: 0, z: 1 },
  }));
}

/** Adds bodies that walk in circles and turn as they go. Returns what moves them to a tick. */
export function addWalkers(scope, count) {
  const random = new Random('walkers');
  const shape = { type: 'capsule', radius: 0.4, halfHeight: 0.5 };
  const walkers = list(count, (i) => {
    const entity = scope.createEntity({ body: 'character', data: { health: 100, index: i } });
    entity.addCollider({ shape });
    return { entity, x: random.between(-REACH, REACH), z: -random.between(4, REACH), phase: random.between(0, 7) };
  });
  const position = { x: 0.5, y: 1, z: 0.5 };
  const rotation = { x: 0, y: 0.5, z: 0, w: 0.5 };
  const moveTo = (tick, how = 'moveTo') => {
    for (const { entity, x, z, phase } of walkers) {
      const angle = phase + tick / 36;
      position.x = x + 3 * Math.cos(angle);
      position.z = z + 3 * Math.sin(angle);
      rotation.y = Math.sin(-angle / 2);
      rotation.w = Math.cos(-angle / 2);
      entity[how](position, rotation);
    }
  };
  moveTo(scope.world.tick, 'teleport');
  return { entities: walkers.map(({ entity }) => entity), moveTo };
}
