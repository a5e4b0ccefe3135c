import { PLAYER } from '../../scenes/probes.mjs';
import { MOVER_SETTINGS } from '../../scenes/walk.mjs';
import { addEntity, makeWorld, portalcast } from './library.mjs';

const LEVEL_LAYER = 0;
const CROWD_LAYER = 1;

export const start = () => (level, starts) => {
  const { world, scope } = makeWorld(level);
  const entities = starts.map((position) =>
    addEntity(scope, { shape: PLAYER, position }, { body: 'character', layer: CROWD_LAYER }),
  );
  const settings = { ...MOVER_SETTINGS, layers: 1 << LEVEL_LAYER };
  const movers = entities.map((entity) => new portalcast.CharacterMover(entity, settings));
  return {
    place: (index, position) => entities[index].teleport(position),
    move(index, displacement) {
      movers[index].move(displacement);
      return movers[index].grounded;
    },
    positionOf: (index) => entities[index].position,
    endTick: () => world.step(),
  };
};
