// Four scopes in a ring. Each has a door to the next at z = 5, and the door from the one before at z = -5.
export const SCOPES = ['north', 'east', 'south', 'west'];
const AT_DOOR = { x: 0, y: 0, z: 5 };
const FROM_DOOR = { x: 0, y: 0, z: -5 };
const NATIVES = 3;
export const SPAWNED = 7;

const native = (name) => ({
  name,
  body: 'rigid',
  tag: 'walker',
  data: { trips: 0, trail: 0 },
  colliders: [{ shape: { type: 'sphere', radius: 0.25 } }],
  children: [{ name: `${name} hat`, children: [{ name: `${name} feather` }] }],
});

const namesIn = (scope, kind, count) => Array.from({ length: count }, (_, i) => `${scope} ${kind} ${i}`);

/** Every walker: those of the level, and those that the game makes. */
export const WALKERS = SCOPES.flatMap((id) => [...namesIn(id, 'native', NATIVES), ...namesIn(id, 'guest', SPAWNED)]);

export const LEVEL = {
  version: 1,
  scopes: SCOPES.map((id) => ({ id, entities: namesIn(id, 'native', NATIVES).map(native) })),
  portals: SCOPES.map((id, i) => ({
    id,
    near: { scope: id, position: AT_DOOR },
    halfWidth: 1,
    halfHeight: 1,
    links: [{ far: { scope: SCOPES[(i + 1) % SCOPES.length], position: FROM_DOOR }, open: true }],
  })),
};
