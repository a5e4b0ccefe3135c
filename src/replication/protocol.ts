// What clients and servers say to each other. A message is one byte for its kind, and then its body. A client's bodies
// are only ever JSON or raw bytes. `Hello` and `Bye` must keep their form in every version, so that a mismatch is told.
import type { Dimensions, Party } from '../index.js';
import type { LinkState, PortalState } from './layout.js';

export const enum Say {
  /** JSON: a `Hello`. */
  Hello = 1,
  /** JSON: a `Bye`. */
  Bye,
  /** JSON: a `Welcome`. */
  Welcome,
  /** The game's own messages, either way. */
  Json,
  Bytes,
  /** Random bytes, which the client sends back to show that it has read this far. */
  Receipt,
  /** MessagePack: a `View`. */
  View,
  /** A packed frame. */
  Frame,
  /** The server has sent all of its own for a tick: that as a double, and then its last frame, if it has any. */
  Tick,
}

export const TICK_BYTES = 8;

export interface Hello {
  readonly version: number;
  readonly credentials?: unknown;
  /** The `ticket` of the connection that this one replaces. */
  readonly ticket?: string;
}

export interface Bye {
  readonly reason: string;
  /** Whether connecting again may help. */
  readonly mayRetry: boolean;
}

export interface Welcome {
  readonly worldId: string;
  readonly tick: number;
  readonly tickRate: number;
  readonly historyTicks: number;
  readonly party: Party | null;
  readonly ticket: string;
}

/** A face with no scope is in one that the client does not hold, and its pose is withheld too. */
export interface DoorState {
  readonly portal: PortalState<string | null>;
  readonly link: LinkState<string | null> | null;
}

/** What a party may know of the layout from one scope. */
export interface Surroundings {
  /** That scope comes first. There are none if it has been destroyed. A key tells scopes of one id apart. */
  readonly scopes: readonly [id: string, dimensions: Dimensions, key: string][];
  readonly doors: readonly DoorState[];
}

/** Who and where a client is, from a tick on. */
export interface View extends Surroundings {
  readonly tick: number;
  readonly party: Party | null;
  readonly entity: number | null;
  /** The ids of those of its scopes whose owners are down. */
  readonly stale: readonly string[];
}

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { fatal: true });

/** The bytes are new, and share their buffer with nothing that a transport could pass on by mistake. */
export function packMessage(kind: Say, body: Uint8Array, gap = 0): Uint8Array {
  const bytes = new Uint8Array(1 + gap + body.length);
  bytes[0] = kind;
  bytes.set(body, 1 + gap);
  return bytes;
}

export function packJson<Body>(kind: Say, body: Body): Uint8Array {
  const text = JSON.stringify(body);
  if (text === undefined) throw new TypeError(`message must be a JSON value or a Uint8Array, not ${typeof body}`);
  return packMessage(kind, encoder.encode(text));
}

export function unpackJson<Body>(message: Uint8Array): Body {
  return JSON.parse(decoder.decode(message.subarray(1)));
}

export function packGameMessage(message: unknown): Uint8Array {
  return message instanceof Uint8Array ? packMessage(Say.Bytes, message) : packJson(Say.Json, message);
}

export function unpackGameMessage(message: Uint8Array): unknown {
  return message[0] === Say.Bytes ? new Uint8Array(message.subarray(1)) : unpackJson(message);
}

export function packTick(tick: number, lastFrame: Uint8Array = new Uint8Array()): Uint8Array {
  const bytes = packMessage(Say.Tick, lastFrame, TICK_BYTES);
  new DataView(bytes.buffer).setFloat64(1, tick);
  return bytes;
}

export function unpackTick({ buffer, byteOffset, byteLength }: Uint8Array): number {
  return new DataView(buffer, byteOffset, byteLength).getFloat64(1);
}

/** Checks what a transport has delivered. */
export function readBytes(data: unknown): Uint8Array {
  if (data instanceof Uint8Array) return data;
  if (data instanceof ArrayBuffer) return new Uint8Array(data);
  throw new TypeError('it is not binary');
}
