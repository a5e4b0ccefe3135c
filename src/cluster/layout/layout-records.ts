// Scopes, portals and links as the records that workers share. Only what differs from the level has a record.
import type { Party } from '../../index.js';
import type { Copy } from '../../level/world-builder.js';
import type { Dimensions } from '../../math/input.js';
import { Link } from '../../portals/link.js';
import { Portal } from '../../portals/portal.js';
import type { FaceState, PortalState } from '../../replication/layout.js';
import type { LayoutPart } from '../../scene/observer.js';

export type PartName = ['scope', string] | ['portal', string] | ['link', string, Party | null];

/** A scope that was made as the game ran. */
export interface ScopeRecord {
  readonly dimensions: Dimensions;
  /** Tells it from other scopes that have had its id. */
  readonly salt: number;
  /** The workers that list this scope of the level stand by for it. */
  readonly sponsor: string | null;
  readonly copy: Copy | null;
}

interface FaceRecord {
  /**
   * The key of its face's scope. A record can outlast that scope, and must not lead into the next of its id.
   * A link that follows the level has none, nor have older stores.
   */
  readonly scopeKey?: string;
  /** The first tick to show this. The level's own parts have none, nor have the portals of older stores. */
  readonly since?: number;
}

export type PortalRecord = PortalState & FaceRecord;

export interface LinkRecord extends FaceRecord {
  /** `null` if it is where the level has it, so that it follows edits to the level. */
  readonly far: FaceState | null;
  readonly isOpen: boolean;
}

/** `null` says that it has been destroyed. */
export type PartRecord = ScopeRecord | PortalRecord | LinkRecord | null;

/** In the table, a destroyed part is the first tick not to show it. Older stores have `null`. */
export type StoredPart = PartRecord | number;

/** A write that may be on its way, and the revision that it needs its key to have. */
export type Intent = readonly [key: string, expected: number];

export function keyOfPart(part: LayoutPart): string {
  if (part instanceof Link) return JSON.stringify(['link', part.portal.id, part.party] satisfies PartName);
  return JSON.stringify([part instanceof Portal ? 'portal' : 'scope', part.id] satisfies PartName);
}

/** Scopes come before the portals in them, and those before their links. */
export function rankOfKey(key: string): number {
  return ['scope', 'portal', 'link'].indexOf((JSON.parse(key) as PartName)[0]);
}

/** The shared table has other keys too. */
export function isKeyOfPart(key: string): boolean {
  return key.startsWith('[');
}

/** Names a scope among all that there have ever been. One of the level has no record. */
export function keyOfScope(id: string, made: Pick<ScopeRecord, 'salt'> | undefined): string {
  return made ? `${id} #${made.salt}` : id;
}

/** A salt is a serial from a block of ids, and so has at least eight digits. */
export function idOfScopeKey(key: string): string {
  return key.replace(/ #\d{8,}$/, '');
}
