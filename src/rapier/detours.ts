import { Path } from '../history/path.js';
import type { AnyEntity } from '../scene/entity.js';

const path = new Path();

/** Whether an entity has moved in this tick, at or after a mark of the pose log. */
export function movedSince(entity: AnyEntity, mark: number): boolean {
  return entity.movedAt === entity.scene.clock.tick && entity.lastWaypoint >= mark;
}

/** The path of an entity that moved in this tick, or `null` if it is one straight line. The next call overwrites it. */
export function detoursOf(entity: AnyEntity): Path | null {
  const { log, clock } = entity.scene;
  return entity.route !== null && entity.route.length > 0 ? log.readPath(entity, clock.tick, path) : null;
}
