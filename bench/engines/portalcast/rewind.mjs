import { HITBOXES, POSE, readPose } from '../../scenes/match.mjs';
import { list, rotation, vector } from '../../scenes/random.mjs';
import { makeWorld } from './library.mjs';
import { queriesIn } from './queries.mjs';

export const start = () => (match) => {
  const { world, scope } = makeWorld(match);
  const { ray } = queriesIn(world, scope);
  const pose = { position: vector(0.5, 0.5, 0.5), rotation: rotation(1, 1, 1, 1) };
  const spawn = (poses, index, options) => {
    readPose(poses, index * POSE, pose.position, pose.rotation);
    return scope.createEntity({ ...pose, ...options });
  };
  const moveAll = (entities, poses) => {
    for (let index = 0; index < entities.length; index++) {
      readPose(poses, index * POSE, pose.position, pose.rotation);
      entities[index].moveTo(pose.position, pose.rotation);
    }
  };

  const [first] = match.frames;
  const players = list(match.players, (player) => spawn(first.roots, player, { body: 'character' }));
  const hitboxes = players.flatMap((parent, player) =>
    HITBOXES.map((shape, part) => {
      return spawn(first.local, player * HITBOXES.length + part, { parent }).addCollider({ shape }).entity;
    }),
  );

  // One ray a tick, so that upkeep which waits for the next query is paid for.
  const present = ray();
  const anyRay = { origin: vector(0.5, 1.5, 0.5), direction: vector(0.6, 0, 0.8), range: 50 };
  const endTick = () => {
    world.step();
    present(anyRay);
  };
  endTick();

  return {
    world,
    setPoses({ roots, local }) {
      moveAll(players, roots);
      moveAll(hitboxes, local);
      endTick();
    },
    presentRay: () => present,
    shooter(fraction) {
      const options = { tick: 0 };
      const cast = ray(options);
      const now = world.tick + fraction;
      return (shot) => {
        options.tick = now - shot.lag;
        cast(shot);
      };
    },
  };
};
