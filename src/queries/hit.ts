import { requireInteger } from '../math/checks.js';
import type { Dimensions } from '../math/input.js';
import { Vec3 } from '../math/vec3.js';
import type { Link } from '../portals/link.js';
import type { Portal } from '../portals/portal.js';
import type { Collider } from '../scene/collider.js';
import type { Entity } from '../scene/entity.js';
import type { Scope } from '../scene/scope.js';

export const enum Flag {
  ThroughPortal = 1,
  Aperture = 2,
  DepthLimit = 4,
  Truncated = 8,
  Rewound = 16,
  StartedInside = 32,
}

/** The bits of `hit.flags`. */
export const HitFlags = Object.freeze({
  /** The hit is past at least one portal. */
  ThroughPortal: Flag.ThroughPortal as number,
  /** The hit is on a portal's face, not on a collider. */
  Aperture: Flag.Aperture as number,
  /** With `Aperture`: the face was open, but the query had passed `maxPortals` already. */
  DepthLimit: Flag.DepthLimit as number,
  /** The query ran past the part of the world that this process holds. */
  Truncated: Flag.Truncated as number,
  /** The hit is in the past. */
  Rewound: Flag.Rewound as number,
  /** The cast began, or came out of a portal, inside the collider. */
  StartedInside: Flag.StartedInside as number,
});

/** A vector in a result. In 2D its z is 0. */
export type ResultVector<D extends Dimensions = 3> = { x: number; y: number; z: { 2: 0; 3: number }[D] };

const vector = <D extends Dimensions>(): ResultVector<D> => new Vec3() as ResultVector<D>;

/** What a query found. Queries overwrite it, so copy whatever must last. Made by `createHit`. */
export class Hit<D extends Dimensions = 3> {
  /** The scope that the hit is in. */
  scope: Scope<D> | null = null;
  /** What was hit; `null` for an aperture or a truncation. */
  collider: Collider<D> | null = null;
  /** The collider's own entity. */
  entity: Entity<D> | null = null;
  /** Metres along the cast, summed over its legs. For an overlap, from the shape's centre to `point`. */
  distance = NaN;
  /** In the asker's space, as if the portals were not there. */
  readonly point = vector<D>();
  /** Unit length and facing the query, in the asker's space. */
  readonly normal = vector<D>();
  /** `point` in the space of `scope`. */
  readonly pointInScope = vector<D>();
  /** `normal` in the space of `scope`. */
  readonly normalInScope = vector<D>();
  /** Bits of `HitFlags`. */
  flags = 0;
  /** The last link passed. For an aperture, the asker's own link on that portal, if any. */
  link: Link<D> | null = null;
  /** The last portal passed. For an aperture, its portal. */
  portal: Portal<D> | null = null;
  /** The triangle's index within a mesh, else -1. */
  triangle = -1;
  /** How many portals were passed. A cast writes it on a miss too. */
  portalCount = 0;
  /** The tick that was really used. A cast writes it on a miss too. */
  tick = NaN;

  constructor() {
    this.distance = 0;
    this.tick = 0;
  }
}

/** Where a ray passed a portal. Made by `createCrossings`. */
export class Crossing<D extends Dimensions = 3> {
  /** The link passed. */
  link: Link<D> | null = null;
  /** Metres from the ray's origin. */
  distance = NaN;
  /** Where it went in, in the scope that it left. */
  readonly entryPoint = vector<D>();
  /** Where it came out, in the scope that it entered. */
  readonly exitPoint = vector<D>();
  /** Its direction from there. */
  readonly exitDirection = vector<D>();

  constructor() {
    this.distance = 0;
  }
}

const MAX_BUFFER = 2 ** 24;

/** Makes a hit for casts to write to. For a 2D scope, `createHit<2>()` gives it 2D types. */
export function createHit<D extends Dimensions = 3>(): Hit<D> {
  return new Hit();
}

/** Makes a buffer of hits for `raycastAll` and the overlaps. */
export function createHits<D extends Dimensions = 3>(length: number): Hit<D>[] {
  return Array.from({ length: requireInteger(length, 0, MAX_BUFFER, 'length') }, () => new Hit<D>());
}

/** Makes a buffer for `raycast` to note the portals that it passes. `hit.portalCount` says how many it did. */
export function createCrossings<D extends Dimensions = 3>(length: number): Crossing<D>[] {
  return Array.from({ length: requireInteger(length, 0, MAX_BUFFER, 'length') }, () => new Crossing<D>());
}
