import { importPublic } from './library.mjs';
import { queriesIn } from './queries.mjs';

export async function start() {
  const { createWorld, loadLevel } = await importPublic('portalcast/level');
  return async (path) => {
    const world = createWorld(await loadLevel(path, { onWarning() {} }));
    return queriesIn(world, world.scope('main')).ray();
  };
}
