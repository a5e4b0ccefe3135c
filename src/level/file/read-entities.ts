import * as z from 'zod';
import type { LevelCollider, LevelEntity, LevelScope } from '../level.js';
import type { Load } from '../load.js';
import { type Place, within } from '../place.js';
import { collider2D, collider3D, entitySettings, pose2D, pose3D } from '../schema/level-schema.js';
import { salvage, uncheckedList } from '../schema/validate.js';

const entityParts = { ...entitySettings, colliders: uncheckedList, children: uncheckedList };

const SCHEMAS = {
  2: { entity: z.strictObject({ ...entityParts, ...pose2D }), collider: collider2D },
  3: { entity: z.strictObject({ ...entityParts, ...pose3D }), collider: collider3D },
};

type Schemas = (typeof SCHEMAS)[2 | 3];

/** Reads the entities that a level file writes out for a scope. */
export function readEntities(list: unknown[], place: Place, scope: LevelScope, load: Load): LevelEntity[] {
  const schemas = SCHEMAS[scope.dimensions];
  return list.flatMap((item, index): LevelEntity | [] => {
    const at = within(place, index);
    const entity = salvage<z.infer<Schemas['entity']>>(schemas.entity, item, at, load.report);
    if (!entity) {
      load.incomplete.scopes.add(scope.id);
      return [];
    }
    const { layer, trigger, colliders, children } = entity;
    return {
      ...entity,
      layer: load.layers.resolve(layer, at),
      trigger: trigger && load.layers.resolveTrigger(trigger, within(at, 'trigger')),
      colliders: colliders ? readColliders(colliders, within(at, 'colliders'), schemas, load) : [],
      children: children ? readEntities(children, within(at, 'children'), scope, load) : [],
      place: at,
    };
  });
}

function readColliders(list: unknown[], place: Place, schemas: Schemas, load: Load): LevelCollider[] {
  return list.flatMap((item, index): LevelCollider | [] => {
    const at = within(place, index);
    const collider = salvage<z.infer<Schemas['collider']>>(schemas.collider, item, at, load.report);
    if (!collider) return [];
    const { shape } = collider;
    if ('positions' in shape) load.budget.spend('vertices', shape.positions.length / 3, at);
    if ('points' in shape) load.budget.spend('vertices', shape.points.length, at);
    if ('indices' in shape) load.budget.spend('triangles', shape.indices.length / 3, at);
    return { ...collider, layer: load.layers.resolve(collider.layer, at) };
  });
}
