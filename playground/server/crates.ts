import { createHit, createHits, type Entity } from 'portalcast';
import type { RapierPhysics } from 'portalcast/rapier';
import { Vector3 } from 'three';
import { CRATE_SIZE, Layer, SOLID, sightOf, UP } from '../common/rules.js';

/** Whatever falls below this is brought back. */
export const ABYSS = -25;
const REACH = 1.3;
const THROW_SPEED = 7;
/** A crate is thrown only if a ball of this radius has room ahead. */
const THROW_ROOM = CRATE_SIZE / 2 + 0.01;
const STILL = { x: 0, y: 0, z: 0 };
const ABOVE_COURTYARD = { x: 3.5, y: 6, z: 1.5 };

const hit = createHit();
const hits = createHits(4);

/** Throws the crate that a player carries, or else picks up the one before it. */
export function useCrate(player: Entity, pitch: number, physics: RapierPhysics): void {
  if (player.scope.remote) return;
  if (player.children.length > 0) throwCrate(player, pitch, physics);
  else pickUp(player, pitch);
}

/** As a child, the crate goes along through doors and to other workers. */
function pickUp(player: Entity, pitch: number): void {
  const { eye, aim } = sightOf(player, pitch);
  const { scope } = player;
  const options = { layers: 1 << Layer.crates, maxPortals: 0 };
  const count = scope.world.queries.overlapSphere(player, scope, eye.addScaledVector(aim, REACH), REACH, hits, options);
  const [nearest] = hits
    .slice(0, count)
    .filter(({ entity }) => entity)
    .sort((a, b) => a.distance - b.distance);
  if (!nearest?.entity) return;
  nearest.entity.active = false;
  nearest.entity.setParent(player);
}

function throwCrate(player: Entity, pitch: number, physics: RapierPhysics): void {
  const { eye, aim } = sightOf(player, Math.max(pitch, -0.6));
  const { scope } = player;
  if (scope.world.queries.sweepSphere(player, scope, eye, THROW_ROOM, aim, 1, hit, { layers: SOLID })) return;
  const [crate] = player.children;
  dropCrate(player);
  // It leaves from the eye, so a door within arm's length takes it along.
  crate.moveTo(eye.add(aim));
  const velocity = sightOf(crate, pitch).aim.multiplyScalar(THROW_SPEED).addScaledVector(UP, 1.5);
  physics.body(crate).setVelocity(velocity);
  physics.body(crate).setAngularVelocity(new Vector3(-2, 0, 0).applyQuaternion(crate.rotation));
}

export function dropCrate(player: Entity): void {
  const [crate] = player.children;
  if (!crate) return;
  crate.setParent(null);
  crate.teleport(sightOf(player, 0).eye, player.rotation);
  crate.active = true;
}

export function recoverCrate(crate: Entity, physics: RapierPhysics): void {
  if (crate.parent || crate.position.y > ABYSS) return;
  physics.body(crate).setVelocity(STILL);
  crate.teleport(ABOVE_COURTYARD, undefined, crate.scope.world.scope('courtyard'));
}
