import type { Party, Rotation, Shape, Shape2D, Vector, Vector2 } from '../index.js';
import type { Body } from '../scene/entity.js';
import type { Finding } from './findings.js';
import type { Place } from './place.js';
import type { TriggerDefinition } from './schema/trigger-schema.js';

/** A pose in the dimensions of its scope. What is absent is the identity. */
export interface LevelPose {
  position?: Vector | Vector2;
  rotation?: Rotation | number;
}

/** A collider, posed in its entity's space. Colliders that use one mesh share one `shape` object. */
export interface LevelCollider extends LevelPose {
  shape: Shape | Shape2D;
  scale?: Vector;
  layer?: number;
  isTrigger?: boolean;
  data?: unknown;
}

/** The settings of a trigger volume, with layer names turned into a mask. */
export type LevelTrigger = TriggerDefinition & { triggeringLayers?: number };

/** An entity, posed in its parent's space. */
export interface LevelEntity extends LevelPose {
  name?: string;
  body?: Body;
  /** Whether its file says that the game moves this rigid body, so that a physics engine must not. */
  kinematic?: boolean;
  tag?: string;
  layer?: number;
  party?: Party;
  active?: boolean;
  data?: unknown;
  trigger?: LevelTrigger;
  colliders: LevelCollider[];
  children: LevelEntity[];
  place: Place;
}

/** A scope with its root entities. */
export interface LevelScope {
  id: string;
  dimensions: 2 | 3;
  /** A template is not in the world at first. Each party that opens a portal to it gets a copy. */
  template: boolean;
  entities: LevelEntity[];
  /** How many glTF meshes have no collider because their file marks its colliders. */
  visualMeshes: number;
  place: Place;
}

/** One face of a portal, in the scope with this id. */
export interface LevelFace extends LevelPose {
  scope: string;
  place: Place;
}

/** Where a portal leads, for one party or for all. */
export interface LevelLink {
  party?: Party;
  far: LevelFace;
  open: boolean;
  place: Place;
}

/** A portal with its links. It has no `halfHeight` in 2D. */
export interface LevelPortal {
  id: string;
  near: LevelFace;
  halfWidth: number;
  halfHeight?: number;
  links: LevelLink[];
  place: Place;
}

/** A kind of visitor that the game spawns. */
export interface LevelVisitor {
  tag?: string;
  layer?: number;
}

/**
 * A loaded level: plain data that survives `structuredClone`, and that `createWorld` builds any number of times.
 * Worlds share its shapes, so do not change them.
 */
export interface Level {
  /** The path, URL or name that it was loaded from. */
  file: string;
  /** The text of a level file, from which later findings get their line numbers. Absent for a glTF file. */
  text?: string;
  /** Layer numbers by name. */
  layers: Record<string, number>;
  visitors: LevelVisitor[];
  scopes: LevelScope[];
  portals: LevelPortal[];
  /** What was doubtful or not read, but did not stop the load. */
  warnings: Finding[];
}
