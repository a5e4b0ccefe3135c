// What the server and the page must agree on for a prediction to come true.
import { CharacterMover, type Entity, type EntityOptions, type Scope } from 'portalcast';
import { Quaternion, Vector3 } from 'three';
import type { Command, Motion } from './messages.js';

export const TICK_RATE = 60;
/** How many commands may be on their way, or waiting for their turn. */
export const MAX_WAITING = 2 * TICK_RATE;
export const RELOAD_COMMANDS = 6;
export const FULL_HEALTH = 100;
export const EYE_HEIGHT = 1.6;
export const RANGE = 80;
/** The edge of a crate in the level file. */
export const CRATE_SIZE = 0.7;

/** As the level file numbers them. */
export const Layer = { scenery: 0, players: 1, hitboxes: 2, crates: 3 } as const;
export const SOLID = (1 << Layer.scenery) | (1 << Layer.crates);
export const SHOT = { layers: SOLID | (1 << Layer.hitboxes), maxPortals: 2 };

export const UP = new Vector3(0, 1, 0);
export const RIGHT = new Vector3(1, 0, 0);
const SPEED = 5.5;
const JUMP_SPEED = 6;
const GRAVITY = 18;

const turn = new Quaternion();
const heading = new Quaternion();
const stride = new Vector3();

/** A player's body, with its origin at its feet. It faces along its −z, as a camera does. */
export function createBody(scope: Scope, options: EntityOptions): Entity {
  const body = scope.createEntity({ ...options, body: 'character', tag: 'Player', layer: Layer.players });
  body.addCollider({ shape: { type: 'capsule', radius: 0.4, halfHeight: 0.5 }, position: { x: 0, y: 0.9, z: 0 } });
  return body;
}

export const createMover = (body: Entity) => new CharacterMover(body, { layers: SOLID });

/** Plays one command. Turns are relative, so a door or a teleporter that turns the body turns the view with it. */
export function walk(mover: CharacterMover, motion: Motion, command: Command): Vector3 {
  const { entity } = mover;
  const { x, y, z, w } = entity.rotation;
  heading.set(x, y, z, w).multiply(turn.setFromAxisAngle(UP, command.turn));
  entity.moveTo(entity.position, heading);
  motion.rise = command.jump && motion.grounded ? JUMP_SPEED : motion.rise - GRAVITY / TICK_RATE;
  stride.set(command.right, 0, -command.forward).clampLength(0, 1).multiplyScalar(SPEED).applyQuaternion(heading);
  mover.move(stride.setY(motion.rise).divideScalar(TICK_RATE));
  motion.grounded = mover.grounded;
  if (mover.grounded) motion.rise = 0;
  return stride.applyQuaternion(mover.turn);
}

/** Where a player looks from, and along what. */
export function sightOf(player: Entity, pitch: number) {
  const eye = new Vector3().copy(player.position).addScaledVector(UP, EYE_HEIGHT);
  return { eye, aim: new Vector3(0, 0, -1).applyAxisAngle(RIGHT, pitch).applyQuaternion(player.rotation) };
}
