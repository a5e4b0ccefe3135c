// Makes an entity match a state. Call these inside `scene.mirror`.
import { Way } from '../history/path.js';
import { requireInteger } from '../math/checks.js';
import { type Dimensions, showRotation } from '../math/input.js';
import { Pose } from '../math/pose.js';
import type { AnyCollider } from '../scene/collider.js';
import type { AnyEntity } from '../scene/entity.js';
import { jump, shift } from '../scene/motion.js';
import type { AnyScope } from '../scene/scope.js';
import { unpackValue } from './encoding.js';
import { type AnyShape, isSameShape, type ShapeRef } from './shapes.js';
import {
  type ColliderState,
  type EntityState,
  type PoseState,
  readPoseState,
  type Secrets,
  type Values,
} from './state.js';

/** Where a state goes, and how to find the shapes that it refers to. */
export interface Setting {
  readonly scope: AnyScope;
  readonly parent: AnyEntity | null;
  readonly shapeOf: (ref: ShapeRef) => AnyShape;
}

const pose = new Pose();
const now = new Pose();

/** A pose as the public API takes it. The objects are overwritten by the next call. */
export function poseOptions(state: PoseState, dimensions: Dimensions) {
  const { position, rotation } = readPoseState(pose, state);
  return { position, rotation: showRotation(rotation, dimensions) };
}

const readId = (id: number) => requireInteger(id, 1, Number.MAX_SAFE_INTEGER, 'id');

/** Makes an entity with a state's identity and pose, but none of its colliders or values. */
export function createBare(state: EntityState, { scope, parent }: Setting): AnyEntity {
  const { name, body, tag, layer, party } = state;
  readPoseState(pose, state.pose);
  const entity = scope.scene.withId(readId(state.id), () =>
    scope.createEntity({ name, body, tag, layer, party, parent }),
  );
  // Written in place, as a move would show in history.
  pose.store(entity.stance, 0);
  return entity;
}

export function addCollider(entity: AnyEntity, state: ColliderState, { shapeOf }: Setting): AnyCollider {
  const { id, scale, isTrigger } = state;
  const options = {
    ...(state.pose && poseOptions(state.pose, entity.home.dimensions)),
    shape: shapeOf(state.shape),
    scale: scale ? { x: scale[0], y: scale[1], z: scale[2] } : undefined,
    layer: state.layer ?? undefined,
    isTrigger,
  };
  const collider = entity.scene.withId(readId(id), () => entity.addCollider(options));
  collider.enabled = state.enabled;
  return collider;
}

/** @returns its colliders, in the order of the states */
function restoreColliders(entity: AnyEntity, states: readonly ColliderState[], setting: Setting): AnyCollider[] {
  const left = new Map(entity.colliders.map((collider) => [collider.id, collider]));
  const colliders = states.map((state) => {
    const collider = left.get(state.id);
    if (collider === undefined) return addCollider(entity, state, setting);
    left.delete(state.id);
    if (!isSameShape(collider.shape, state.shape)) collider.setShape(setting.shapeOf(state.shape));
    if (state.layer !== null) collider.layer = state.layer;
    collider.enabled = state.enabled;
    return collider;
  });
  for (const collider of left.values()) collider.destroy();
  return colliders;
}

export function restoreValues(entity: AnyEntity, values: Values, colliders: readonly AnyCollider[]): void {
  entity.replicated = unpackValue(values.replicated);
  // A client may keep things of its own in `data`, since the server never sends any.
  if (values.secrets === null && entity.scene.elsewhere === null) return;
  const [data, baggage = null, ...collidersData] = (unpackValue(values.secrets) ?? []) as Secrets;
  entity.data = data;
  entity.baggage = baggage;
  for (const [i, collider] of colliders.entries()) collider.data = collidersData[i];
}

function restorePlace(entity: AnyEntity, state: EntityState, { scope, parent }: Setting, jumped: boolean): void {
  const leaves = entity.home !== scope;
  if (leaves && entity.home.dimensions !== scope.dimensions) throw new TypeError('an entity changed its dimensions');
  readPoseState(pose, state.pose);
  if (leaves) {
    entity.setParent(null);
    jump(entity, pose, scope);
  }
  const travels = !jumped && !leaves && entity.above === parent;
  entity.setParent(parent);
  if (!pose.equals(entity.getPose(now))) shift(entity, pose, travels ? Way.Travel : Way.Jump, null);
}

/** Makes `entity`, or a new one, match a state. With `jumped`, history shows no path to its new pose. */
export function restore(entity: AnyEntity | undefined, state: EntityState, setting: Setting, jumped = true): AnyEntity {
  if (entity === undefined || entity.gone) entity = createBare(state, setting);
  else {
    restorePlace(entity, state, setting, jumped);
    entity.tag = state.tag;
    entity.layer = state.layer;
    entity.party = state.party;
  }
  entity.active = state.active;
  entity.activatedAt = state.activeSince;
  const { colliders } = state;
  restoreValues(entity, state, colliders === null ? entity.colliders : restoreColliders(entity, colliders, setting));
  return entity;
}
