// An entity as plain data. Ghosts, handovers, checkpoints and clients all use this one form.
import type { Body, Party } from '../index.js';
import { readRotation, readVector } from '../math/input.js';
import { IDENTITY, Place, Pose } from '../math/pose.js';
import type { AnyCollider } from '../scene/collider.js';
import type { AnyEntity } from '../scene/entity.js';
import { packValue } from './encoding.js';
import { salvage } from './salvage.js';
import { bareShape, refOf, type ShapeRef, type ShapeTable } from './shapes.js';

/** A position, then a rotation. In 2D too, where the rotation is about z. */
export type PoseState = readonly number[];

export interface ColliderState {
  readonly id: number;
  readonly shape: ShapeRef;
  readonly pose: PoseState | null;
  readonly scale: readonly number[] | null;
  readonly layer: number | null;
  readonly isTrigger: boolean;
  readonly enabled: boolean;
}

/** What the game keeps on an entity, packed. */
export interface Values {
  readonly replicated: Uint8Array | null;
  /** `Secrets`. Never for clients. */
  readonly secrets: Uint8Array | null;
}

/** @internal An entity's `data`, its `baggage`, and each collider's `data`. */
export type Secrets = [data: unknown, baggage: AnyEntity['baggage'], ...colliders: unknown[]];

export interface EntityState extends Values {
  readonly id: number;
  /** 0 for a root. */
  readonly parent: number;
  readonly name: string;
  readonly body: Body;
  readonly tag: string;
  readonly layer: number;
  readonly party: Party | null;
  readonly active: boolean;
  readonly activeSince: number;
  readonly pose: PoseState;
  /** `null` in a checkpoint, if they are as the level made them. */
  readonly colliders: readonly ColliderState[] | null;
}

export function writePose({ position: { x, y, z }, rotation }: Pose): PoseState {
  return [x, y, z, rotation.x, rotation.y, rotation.z, rotation.w];
}

export function writeWorldPose(entity: AnyEntity): PoseState {
  return writePose(entity.getWorldPose(new Pose()));
}

/** `Pose.load` serves queries, and would box its doubles once it had seen other kinds of array. */
const numbers = new Float64Array(Place.Length);

/** Reads and checks a pose, which starts at `at`. */
export function readPoseState(out: Pose, state: PoseState, at = 0): Pose {
  for (let i = 0; i < numbers.length; i++) numbers[i] = typeof state[at + i] === 'number' ? state[at + i] : NaN;
  const { position, rotation } = out.load(numbers, 0);
  readVector(position, position, 3, 'position');
  readRotation(rotation, rotation, 3, 'rotation');
  return out;
}

/** Empty baggage is none, so that an entity with no data packs no secrets. */
export function setBaggage(entity: AnyEntity, baggage: object): void {
  entity.baggage = Object.keys(baggage).length > 0 ? { ...baggage } : null;
}

const packSalvaged: typeof packValue = (value, name) => packValue(salvage(value), name);

export function packReplicated(entity: AnyEntity, pack = packValue): Uint8Array | null {
  return pack(entity.replicated, () => `replicated of entity ${entity.label}`);
}

export function packSecrets(entity: AnyEntity, colliders: readonly AnyCollider[], pack = packValue): Uint8Array | null {
  const { data, baggage } = entity;
  if (data === undefined && baggage === null && colliders.every((collider) => collider.data === undefined)) return null;
  const secrets: Secrets = [data, baggage, ...colliders.map((collider) => collider.data)];
  return pack(secrets, () => `data of entity ${entity.label}`);
}

/** Adds to a table those of the colliders' large shapes that `isKnown` does not rule out. */
export function collectShapes(
  table: ShapeTable,
  colliders: readonly AnyCollider[],
  isKnown?: (key: number) => boolean,
): void {
  for (const { shape } of colliders) {
    const key = refOf(shape);
    if (typeof key === 'number' && !table.has(key) && !isKnown?.(key)) table.set(key, bareShape(shape));
  }
}

function describeCollider({ id, shape, offset, scale, ownLayer, isTrigger, enabled }: AnyCollider): ColliderState {
  return {
    id,
    shape: refOf(shape),
    pose: offset === IDENTITY ? null : writePose(offset),
    scale: scale && [scale.x, scale.y, scale.z],
    layer: ownLayer,
    isTrigger,
    enabled,
  };
}

const NO_COLLIDERS: readonly AnyCollider[] = [];
const packPublic: typeof packSecrets = (entity, _colliders, pack) => packReplicated(entity, pack);

/** Turns entities into states, for clients or for other workers. */
export class Describer {
  private readonly reported = new WeakSet<AnyEntity>();

  constructor(
    /** Whether the reader may see `data`. */
    readonly isTrusted: boolean,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Parts of a value that cannot be packed are left out and reported once, so that the rest still goes. */
  values(entity: AnyEntity, colliders?: readonly AnyCollider[]): Values {
    return {
      replicated: this.packMost(entity, NO_COLLIDERS, packPublic),
      secrets: this.isTrusted ? this.packMost(entity, colliders ?? entity.colliders, packSecrets) : null,
    };
  }

  describe(entity: AnyEntity, colliders: readonly AnyCollider[] = entity.colliders): EntityState {
    const { replicated, secrets } = this.values(entity, colliders);
    return {
      id: entity.id,
      parent: entity.above?.id ?? 0,
      name: entity.name,
      body: entity.body,
      tag: entity.tag,
      layer: entity.layer,
      party: entity.ownParty,
      active: entity.active,
      activeSince: entity.activeSince,
      pose: entity.stance.slice(0, Place.Length),
      colliders: colliders.map(describeCollider),
      replicated,
      secrets,
    };
  }

  private packMost(
    entity: AnyEntity,
    colliders: readonly AnyCollider[],
    packPart: typeof packSecrets,
  ): Uint8Array | null {
    try {
      return packPart(entity, colliders);
    } catch (error) {
      this.report(entity, error);
    }
    try {
      return packPart(entity, colliders, packSalvaged);
    } catch {
      // Such as a value that is nested too deeply to walk.
      return null;
    }
  }

  private report(entity: AnyEntity, error: unknown): void {
    if (!this.reported.has(entity)) this.onError(error);
    this.reported.add(entity);
  }
}
