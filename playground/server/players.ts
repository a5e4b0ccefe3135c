import { type CharacterMover, createHits, type Entity, HitFlags, type Scope, type World } from 'portalcast';
import type { Worker } from 'portalcast/cluster';
import type { RapierPhysics } from 'portalcast/rapier';
import type { ServedClient } from 'portalcast/server';
import type { Command, Motion, PlayerLook, Report, Team, Truth } from '../common/messages.js';
import { createBody, createMover, FULL_HEALTH, Layer, MAX_WAITING, RELOAD_COMMANDS, walk } from '../common/rules.js';
import { commandList, type Inbox, receive, takeNext } from './commands.js';
import { ABYSS, useCrate } from './crates.js';
import { shoot } from './shots.js';

/** A player's `data`. */
interface State {
  inbox: Inbox;
  motion: Motion;
  /** The serial of the first command that may fire again. */
  reloaded: number;
}

const UPRIGHT = { x: 0, y: 0, z: 0, w: 1 };
const SPAWNS = { red: { x: 0, y: 0.01, z: 6.5 }, blue: { x: -1.5, y: 0.01, z: 8.5 } };
/** The height and radius of the legs, the chest and the head. */
const HITBOXES = [
  [0.45, 0.4],
  [0.95, 0.4],
  [1.52, 0.28],
];

const courtyardOf = (world: World) => world.scope('courtyard') as Scope;
let joined = 0;

export function spawnPlayer(world: World, team: Team): Entity {
  const inbox = { waiting: [], played: 0, clock: world.tick };
  const player = createBody(courtyardOf(world), {
    name: `${team} ${++joined}`,
    party: team,
    position: SPAWNS[team],
    data: { inbox, motion: { rise: 0, grounded: false }, reloaded: 0 } satisfies State,
    replicated: { health: FULL_HEALTH, shots: 0, pitch: 0, carrying: false } satisfies PlayerLook,
  });
  for (const [y, radius] of HITBOXES)
    player.addCollider({ shape: { type: 'sphere', radius }, position: { x: 0, y, z: 0 }, layer: Layer.hitboxes });
  return player;
}

export function hurt(player: Entity, damage: number): void {
  const look = player.replicated as PlayerLook;
  look.health -= damage;
  if (look.health > 0) return;
  look.health = FULL_HEALTH;
  (player.data as State).motion.rise = 0;
  player.teleport(SPAWNS[player.party as Team], UPRIGHT, courtyardOf(player.scope.world));
}

const hits = createHits(2);
const DOORS_ONLY = { layers: 0 };

/**
 * While the other worker stalls, the band beyond a door is stale, and would stop a player whom the page has already
 * let through. Its commands wait for that to pass, unless too many have.
 */
function isWaitingAtDoor(player: Entity, { waiting }: Inbox): boolean {
  if (waiting.length === 0 || waiting.length >= MAX_WAITING) return false;
  const { scope, position } = player;
  const count = scope.world.queries.overlapSphere(player, scope, position, 1.2, hits, DOORS_ONLY);
  return hits.some(({ flags }, i) => i < count && flags & HitFlags.Truncated);
}

/** The players that one worker owns. What is kept here does not travel, and is made again at a player's next message. */
export class Players {
  private readonly seats = new Map<Entity, { client: ServedClient; mover: CharacterMover }>();

  constructor(
    private readonly worker: Worker,
    private readonly physics: RapierPhysics,
  ) {}

  hear(client: ServedClient, message: unknown): void {
    const { entity } = client;
    const commands = commandList.safeParse(message).data;
    if (!commands) client.drop('that is not a list of commands');
    if (!commands || !entity || entity.destroyed) return;
    if (!this.seats.has(entity)) this.seats.set(entity, { client, mover: createMover(entity) });
    receive((entity.data as State).inbox, commands);
  }

  tell(report: Report, hears: (player: Entity) => boolean): void {
    for (const [player, { client }] of this.seats) if (hears(player)) client.send(report);
  }

  play(tick: number): void {
    for (const [player, { client, mover }] of this.seats) {
      if (player.destroyed) {
        this.seats.delete(player);
        continue;
      }
      const { inbox, motion } = player.data as State;
      const before = inbox.played;
      // Once it has walked into another worker's scope, the rest of its commands are for that worker.
      while (!player.scope.remote && !isWaitingAtDoor(player, inbox)) {
        const command = takeNext(inbox, tick);
        if (!command) break;
        this.act(player, command, client, mover);
      }
      if (inbox.played === before) continue;
      const { scope, position, rotation } = player;
      const pose = { scope: scope.id, position: { ...position }, rotation: { ...rotation } };
      client.send({ kind: 'truth', serial: inbox.played, ...pose, motion } satisfies Truth);
    }
  }

  private act(player: Entity, command: Command, client: ServedClient, mover: CharacterMover): void {
    const state = player.data as State;
    const look = player.replicated as PlayerLook;
    walk(mover, state.motion, command);
    if (player.position.y < ABYSS) hurt(player, FULL_HEALTH);
    if (command.use) useCrate(player, command.pitch, this.physics);
    look.carrying = player.children.length > 0;
    if (!command.fire || command.serial < state.reloaded) return;
    state.reloaded = command.serial + RELOAD_COMMANDS;
    look.shots++;
    look.pitch = command.pitch;
    shoot(this.worker, player, command.pitch, command.fire).then((report) => client.send(report), console.error);
  }
}
