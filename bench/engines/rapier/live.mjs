// Colliders need no bodies to be moved and found.
import { loadRapier } from './library.mjs';
import { queriesIn } from './queries.mjs';

export async function start(options) {
  const library = await loadRapier(options);
  return (scene) => {
    const world = library.makeWorld([]);
    return {
      queries: queriesIn(library, scene, world),
      add: (colliders) => colliders.map((collider) => world.createCollider(library.describePlaced(collider))),
      remove: (collider) => world.removeCollider(collider, false),
      move(collider, { position, rotation }) {
        collider.setTranslation(position);
        collider.setRotation(rotation);
      },
      step: () => world.step(),
    };
  };
}
