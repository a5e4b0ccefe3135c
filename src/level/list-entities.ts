import type { LevelEntity, LevelScope } from './level.js';
import { compose, fromLevelPose, IDENTITY, type Pose, toLevelPose } from './transform.js';

/** An entity of a level, with the way up from it. */
export interface EntityInScope {
  entity: LevelEntity;
  scope: LevelScope;
  parent?: EntityInScope;
}

/** Every entity of these scopes, each before its children. */
export function listEntities(scopes: readonly LevelScope[]): EntityInScope[] {
  const listed: EntityInScope[] = [];
  const visit = (entity: LevelEntity, scope: LevelScope, parent?: EntityInScope) => {
    const item = { entity, scope, parent };
    listed.push(item);
    for (const child of entity.children) visit(child, scope, item);
  };
  for (const scope of scopes) for (const entity of scope.entities) visit(entity, scope);
  return listed;
}

/** The entity and its ancestors, nearest first. */
export function lineage(item: EntityInScope): EntityInScope[] {
  const items = [];
  for (let at: EntityInScope | undefined = item; at; at = at.parent) items.push(at);
  return items;
}

/** Where an entity starts in its scope, in 3D. */
export function poseInScope(item: EntityInScope): ReturnType<typeof toLevelPose> {
  return toLevelPose(
    lineage(item).reduceRight<Pose>((above, { entity }) => compose(above, fromLevelPose(entity)), IDENTITY),
  );
}

export const isBody = (body: LevelEntity['body']): boolean => body !== undefined && body !== 'none';
