import { packReplicated, packSecrets } from '../replication/state.js';
import type { Elsewhere } from '../scene/custody.js';
import { withDescendants } from '../scene/hierarchy.js';
import type { Parts } from './parts.js';

/** How a worker's world reaches the other workers. */
export function createElsewhere({ contents, census, ghosts, mail }: Parts): Elsewhere {
  return {
    requirePortable(root) {
      for (const entity of withDescendants([root])) {
        packReplicated(entity);
        packSecrets(entity, entity.colliders);
      }
    },
    landmark: (scope, name) => contents.landmark(scope, name),
    latest: (entity) => census.find(entity.id) ?? ghosts.replica.find(entity.id) ?? entity,
    switch: ({ id }, action) => mail.send('switch', id, null, action),
  };
}
