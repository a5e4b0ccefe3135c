import { createWorld, loadLevel } from 'portalcast/level';
import { shoot } from './town.js';
import { TOWN } from './town-file.js';

const world = createWorld(await loadLevel(TOWN));

export default shoot(world.queries, world.scope('street'));
