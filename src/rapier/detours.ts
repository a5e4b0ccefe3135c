import { Path } from '../history/path.js';
import type { AnyEntity } from '../scene/entity.js';
import { hasJumped } from '../scene/motion.js';

const path = new Path();

/** An entity's path in this step, or `null` if that has no jump or portal in it. The next call overwrites it. */
export function detoursOf(entity: AnyEntity): Path | null {
  const { log, clock } = entity.scene;
  return hasJumped(entity) ? log.readPath(entity, clock.tick, path) : null;
}
