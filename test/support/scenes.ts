import { World } from 'portalcast';
import { add, ORIGIN, vec, Z } from './math.js';
import { at, PROBES, VOLUMES } from './probes.js';
import { queriesIn } from './queries.js';
import { box } from './shapes.js';

/** Makes an entity with one collider, and returns the collider. */
export function place(scope, shape, position = ORIGIN, { scale, isTrigger, ...entityOptions } = {}) {
  return scope.createEntity({ position, ...entityOptions }).addCollider({ shape, scale, isTrigger });
}

/** A wall across the z axis, which fills z from `from` to `to`. */
export const placeWall = (scope, from, to, block = box) =>
  place(scope, block(20, 20, Math.abs(to - from) / 2), vec(0, 0, (from + to) / 2));

/** A world of one scope, with that scope's queries. */
export function emptyScene(worldOptions) {
  const world = new World(worldOptions);
  const scope = world.createScope('main');
  return { world, scope, ...queriesIn(world, scope) };
}

/**
 * An open 2 by 2 door at z = 5 in `scope` that comes out at z = 105 in `far`, unless `farPose` says otherwise.
 * `back` holds the queries of the far scope.
 */
export function doorScene({ party, farPose = { position: vec(0, 0, 105) } } = {}) {
  const scene = emptyScene();
  const far = scene.world.createScope('far');
  const door = openPortal(
    scene.world,
    { scope: scene.scope, position: vec(0, 0, 5) },
    { scope: far, ...farPose },
    { party },
  );
  return { ...scene, ...door, far, back: queriesIn(scene.world, far) };
}

export function openPortal(world, near, far, { party, halfWidth = 1, halfHeight = halfWidth } = {}) {
  const portal = world.createPortal({ near, halfWidth, halfHeight });
  const link = portal.createLink({ party, far });
  link.open();
  return { portal, link };
}

/**
 * The eight queries as functions `(scene, point, options) => hits`. Each finds a shape of size 1 that is centred on
 * the point: casts come from 4 before it along z, and overlaps lie on its near side.
 */
export const FINDERS = [
  ...PROBES.map((probe) => [
    `a ${probe.kind} cast`,
    (scene, point, options) => [scene.cast(at(probe, add(point, vec(0, 0, -4))), Z, 4, options)].filter(Boolean),
  ]),
  [
    'a ray for all hits',
    (scene, point, options) => scene.castAll(at(PROBES[0], add(point, vec(0, 0, -4))), Z, 4, options),
  ],
  ...VOLUMES.map((probe) => [
    `a ${probe.kind} overlap`,
    (scene, point, options) => scene.overlap(at(probe, add(point, vec(0, 0, -1.25))), options),
  ]),
];

export function step(world, count = 1) {
  for (let done = 0; done < count; done++) world.step();
}
