import { packReplicated, packSecrets } from '../replication/state.js';
import type { Elsewhere } from '../scene/elsewhere.js';
import { withDescendants } from '../scene/hierarchy.js';
import { Seeker } from './ghosts/seeker.js';
import type { Parts } from './parts.js';

/** How a worker's world reaches the other workers. */
export function createElsewhere(parts: Parts): Elsewhere {
  const { contents, switches } = parts;
  const seeker = new Seeker(parts);
  return {
    requirePortable(root) {
      for (const entity of withDescendants([root])) {
        packReplicated(entity);
        packSecrets(entity, entity.colliders);
      }
    },
    landmark: (scope, name) => contents.birthplaceOf(scope)?.landmark(scope, name),
    seek: (entity, then) => seeker.seek(entity, then),
    switch: ({ id }, action) => switches.send(id, [action, false]),
    hold: (entity, action) => switches.hold(entity, action),
    release: (entity, action) => switches.release(entity, action),
  };
}
