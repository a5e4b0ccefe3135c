// A stand-in is a ghost that is in no scope's list and that no query meets. It stands for an entity which is not held here.
import { addCollider, createBare, restoreValues, type Setting } from '../../replication/restore.js';
import type { EntityState, PoseState } from '../../replication/state.js';
import type { AnyEntity } from '../../scene/entity.js';
import { detach } from '../../scene/hierarchy.js';
import type { AnyScope } from '../../scene/scope.js';

/** Call it inside `scene.mirror`. */
export function makeStandIn(state: EntityState, setting: Setting): AnyEntity {
  const entity = createBare(state, setting);
  if (setting.parent === null) detach(entity);
  entity.scene.names.forget(entity);
  entity.active = state.active;
  entity.live = false;
  entity.isGhost = true;
  entity.activatedAt = state.activeSince;
  restoreValues(entity, state, state.colliders?.map((collider) => addCollider(entity, collider, setting)) ?? []);
  return entity;
}

/** A stand-in with no colliders, for an entity that serves as a place. */
export function makeLandmark(scope: AnyScope, id: number, name: string, pose: PoseState): AnyEntity {
  const plain = { parent: 0, body: 'none', tag: '', layer: 0, party: null, active: true, activeSince: 0 } as const;
  const state = { ...plain, id, name, pose, colliders: null, replicated: null, secrets: null };
  return scope.scene.mirror(() => makeStandIn(state, { scope, parent: null, shapeOf: () => null as never }));
}
