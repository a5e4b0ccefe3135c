import type { Rotation, Vector } from 'portalcast';
import type { CastRecord } from 'portalcast/three';

export type Team = 'red' | 'blue';

/** One tick of a player's input. The page sends a list of these with each frame. */
export interface Command {
  /** Counts up from 1. */
  serial: number;
  forward: number;
  right: number;
  /** Radians to the left since the command before. */
  turn: number;
  pitch: number;
  jump: boolean;
  /** Picks a crate up, or throws it. */
  use?: boolean;
  fire?: Fire;
}

/** A shot, and how the server should judge it. */
export interface Fire {
  /** The tick that the player saw. */
  tick: number;
  compensate: boolean;
  exact: boolean;
}

export interface Motion {
  rise: number;
  grounded: boolean;
}

/** Where the server has a player after the command `serial`. */
export interface Truth {
  kind: 'truth';
  serial: number;
  scope: string;
  position: Vector;
  rotation: Rotation;
  motion: Motion;
}

export interface Hitbox {
  /** The id of its entity. */
  owner: number;
  center: Vector;
  radius: number;
}

export interface ShotReport {
  kind: 'shot';
  cast: CastRecord;
  /** The name of what it hit. */
  struck: string | null;
  scored: boolean;
  rewoundMs: number;
  /** The hitboxes of whatever its last leg passed nearest: at the tick that it used, and when it arrived. */
  tested: Hitbox[];
  present: Hitbox[];
}

export interface TriggerReport {
  kind: 'trigger';
  volume: string;
  event: string;
  visitor: string;
}

export type Report = Truth | ShotReport | TriggerReport;

/** An entity's `replicated`: all that the page knows of it, besides its pose and colliders. */
export interface Look {
  paint?: string;
  sign?: string;
  caption?: string;
  width?: number;
  /** The radius of a ring of light. */
  ring?: number;
  /** How often it has been shot. */
  hits?: number;
}

export interface PlayerLook extends Look {
  health: number;
  shots: number;
  /** Of the latest shot. */
  pitch: number;
  carrying: boolean;
}
