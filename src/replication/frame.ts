import { requireInteger, requireString } from '../math/checks.js';
import type { Bend } from './bends.js';
import { decode, encode } from './encoding.js';
import type { Entrance } from './entrance.js';
import type { ShapeTable } from './shapes.js';
import type { EntityState, PoseState, Values } from './state.js';

export type BandState = [portalId: string, face: PoseState, halfWidth: number, halfHeight: number, depth: number];

/** What a frame says. Entities go by slots: small numbers that a feed hands out and takes back. */
export interface Changes {
  /** The large shapes that `puts` bring in. */
  shapes?: ShapeTable;
  /** Entities that are new or changed, parents first. With `jumped`, no straight path led to the pose. */
  puts?: [slot: number, state: EntityState, jumped: boolean][];
  drops?: number[];
  values?: [slot: number, values: Values][];
  /** For clients: see `moves.ts`. */
  moves?: Uint8Array;
  /** For clients: who went through a face, exactly where from, and where it would have ended without the portal. */
  leaves?: [slot: number, start: PoseState, onward: PoseState][];
  /** For clients: those of `drops` that live on in another scope. After a handover, its feed has them only later. */
  departures?: [slot: number, isHandover: boolean][];
  /** For workers: a slot and then an exact pose, for each entity that moved. */
  poses?: number[];
  /** For workers: the way there, of those that did not go straight. */
  bends?: [slot: number, bends: Bend[]][];
  /** For workers: how those of `puts` came that moved into a band. */
  entrances?: [id: number, entrance: Entrance][];
  /** Those that were handed over and were out of sight after their first step, and where that led. Clients hold on to one that lives. */
  strays?: [id: number, onward: PoseState | null, isHeld: boolean][];
  /** For workers: all the bands that it shows from here on. */
  bands?: BandState[];
}

/** How one scope changed in one step. It says nothing of any other scope. */
export interface Frame {
  readonly scope: string;
  /** The tick that it leads to. */
  readonly tick: number;
  /** Whether it holds all there is, and so needs no frame before it. */
  readonly isSnapshot: boolean;
  readonly changes: Changes;
}

/** A frame as it is passed around. */
export interface PackedFrame {
  readonly bytes: Uint8Array;
  readonly isSnapshot: boolean;
  /** Whether it says only that the tick has come. */
  readonly isEmpty: boolean;
}

type Wire = [scope: string, tick: number, isSnapshot: boolean, changes: Changes];

export function packFrame({ scope, tick, isSnapshot, changes }: Frame): PackedFrame {
  const isEmpty = !isSnapshot && Object.keys(changes).length === 0;
  return { bytes: encode<Wire>([scope, tick, isSnapshot, changes]), isSnapshot, isEmpty };
}

/** Throws if the bytes are no frame. Its changes are checked as they are made. */
export function unpackFrame(bytes: Uint8Array): Frame {
  const [scope, tick, isSnapshot, changes] = decode<Wire>(bytes);
  requireInteger(tick, 0, Number.MAX_SAFE_INTEGER, 'tick');
  return { scope: requireString(scope, 'scope'), tick, isSnapshot, changes };
}
