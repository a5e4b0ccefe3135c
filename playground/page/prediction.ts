// Moves a copy of the player at once, ahead of the server, and mends it when the server disagrees.
import type { CharacterMover, Entity } from 'portalcast';
import type { Client } from 'portalcast/client';
import { Vector3 } from 'three';
import type { Command, Motion, Truth } from '../common/messages.js';
import { createBody, createMover, MAX_WAITING, walk } from '../common/rules.js';

/** In metres: a smaller error is let be, and a larger one than `LEAP` is a teleport, which is not smoothed over. */
const TOLERANCE = 0.01;
const LEAP = 2;

interface Guess {
  command: Command;
  scope: string;
  position: Vector3;
}

export class Prediction {
  /** How often the server has disagreed. */
  corrections = 0;
  /** The latest command's move, for drawing between ticks. */
  readonly stride = new Vector3();
  /** From the body to where it seemed to be before a correction. The view lets it fade. */
  readonly error = new Vector3();

  private mover: CharacterMover | undefined;
  private motion: Motion = { rise: 0, grounded: false };
  private guesses: Guess[] = [];
  private truth: Truth | undefined;
  private serial = 0;

  constructor(private readonly client: Client) {}

  /** There is none until the server has placed the player, nor just after its scope has been dropped. */
  get body(): Entity | undefined {
    return this.mover?.entity.destroyed ? undefined : this.mover?.entity;
  }

  get isTooFarAhead(): boolean {
    return this.guesses.length >= MAX_WAITING;
  }

  /** Numbers a command, and plays it. */
  play(input: Omit<Command, 'serial'>): Command {
    const guess = { command: { ...input, serial: ++this.serial }, scope: '', position: new Vector3() };
    this.guesses.push(guess);
    this.replay(guess);
    return guess.command;
  }

  hear(truth: Truth): void {
    if (truth.serial > (this.truth?.serial ?? 0)) this.truth = truth;
  }

  /** If the latest truth is not what was guessed, starts from there and plays the later commands again. */
  reconcile(): void {
    const { truth, client, body } = this;
    const guess = truth && this.guesses.find(({ command }) => command.serial === truth.serial);
    const scope = truth && client.world.scope(truth.scope);
    // After a teleport, the truth comes a little before the scope that it speaks of.
    if (!guess || !scope || scope.remote) return;
    this.guesses = this.guesses.slice(this.guesses.indexOf(guess) + 1);
    if (body && guess.scope === truth.scope && guess.position.distanceTo(truth.position) < TOLERANCE) return;

    const { position, rotation } = truth;
    const shownIn = body?.scope;
    if (body) {
      this.corrections++;
      this.error.add(body.position);
      body.teleport(position, rotation, scope);
    } else this.mover = createMover(createBody(scope, { position, rotation, party: client.party }));
    this.motion = truth.motion;
    for (const later of this.guesses) this.replay(later);
    if (!body || body.scope !== shownIn || this.error.sub(body.position).length() > LEAP) this.error.setScalar(0);
  }

  private replay(guess: Guess): void {
    const { mover, body } = this;
    if (!mover || !body) return;
    const { scope } = body;
    guess.position.copy(body.position);
    const wanted = walk(mover, this.motion, guess.command);
    if (body.scope === scope) this.stride.subVectors(body.position, guess.position);
    else this.stride.copy(wanted);
    this.error.applyQuaternion(mover.turn);
    guess.scope = body.scope.id;
    guess.position.copy(body.position);
  }
}
