// The built package, reached through its own `exports` map, so that only its public API is in view.
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

const { resolve } = createRequire(new URL('../../../package.json', import.meta.url));

export const importPublic = (name) => import(pathToFileURL(resolve(name)).href);

export const portalcast = await importPublic('portalcast');

/** Makes an entity with one collider. */
export function addEntity(scope, { shape, position, rotation }, { body, layer, isTrigger } = {}) {
  const entity = scope.createEntity({ position, rotation, body, layer });
  entity.addCollider({ shape, isTrigger });
  return entity;
}

export function addScope(world, id, { colliders = [], dimensions = 3 } = {}) {
  const scope = world.createScope(id, { dimensions });
  for (const collider of colliders) addEntity(scope, collider);
  return scope;
}

/** A world with the default history and one scope. */
export function makeWorld(scene) {
  const world = new portalcast.World();
  return { world, scope: addScope(world, 'main', scene) };
}
