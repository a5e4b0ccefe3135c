import { Path } from '../history/path.js';
import type { AnyEntity } from '../scene/entity.js';

const path = new Path();

/** The path of an entity that moved in this tick, or `null` if it is one straight line. The next call overwrites it. */
export function detoursOf(entity: AnyEntity): Path | null {
  const { log, clock } = entity.scene;
  return entity.route !== null && entity.route.length > 0 ? log.readPath(entity, clock.tick, path) : null;
}
