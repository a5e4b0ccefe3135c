// A large world in which every kind of change happens on every tick. All input is drawn beforehand, and mostly kept in
// typed arrays, so that the garbage collector's work is portalcast's own.
import { answerAll } from '../../harness/probing.mjs';
import { makeProbes, QUERIES } from '../../scenes/probes.mjs';
import { list, Random } from '../../scenes/random.mjs';
import { layer, scatter, sceneOf } from '../../scenes/varied.mjs';
import { addEntity, makeWorld, portalcast } from './library.mjs';
import { queriesIn } from './queries.mjs';

/** How many of each there are in a tick. As many come to rest as start, and as many are destroyed as spawned. */
export const PER_TICK = { spawned: 10, teleported: 10, started: 5, moving: 1000, queries: 320 };
export const VOLUMES = 500;
const BATCHES = 32;
const SIZE_OF_BATCH = PER_TICK.queries / Object.keys(QUERIES).length / 2;
const AS_BODY = { body: 'rigid' };
/** How many slots and places are drawn. These are prime, so each pass over the slots brings them new places. */
const SLOTS = 262_147;
const PLACES = 65_537;

class IdleVolume extends portalcast.TriggerVolume {
  onAdmittedObjectEntered() {}
}

/** The eight queries in equal parts, each both in the present and with the options `past`. */
function lotsOfQueries(world, scope, scene, past) {
  return Object.values(QUERIES).flatMap((query) => {
    const probes = makeProbes(scene, query, 2 * BATCHES * SIZE_OF_BATCH);
    return [undefined, past].map((options) => ({
      ask: queriesIn(world, scope, options)[query.action](query.shape),
      batches: list(BATCHES, () => probes.splice(0, SIZE_OF_BATCH)),
    }));
  });
}

function asking(world, lots, past) {
  const answers = new Float64Array(SIZE_OF_BATCH);
  return () => {
    past.tick = world.tick - 0.5 * (1 + (world.tick % 24));
    for (const { ask, batches } of lots) answerAll(ask, batches[world.tick % BATCHES], answers);
  };
}

function changing(world, scope, entities, random, anyPoint) {
  const newcomers = scatter(random, 1000, anyPoint);
  const places = Float64Array.from(list(PLACES, () => Object.values(anyPoint(random))).flat());
  const slots = Uint32Array.from({ length: SLOTS }, () => random.below(entities.length));
  const bearings = Float64Array.from(entities, () => random.angle());
  const target = { x: 0.5, y: 0.5, z: 0.5 };
  let draws = 0;
  /** Puts the next place in `target`, and returns the next slot. */
  const draw = () => {
    const offset = 3 * (draws % PLACES);
    target.x = places[offset];
    target.y = places[offset + 1];
    target.z = places[offset + 2];
    return slots[draws++ % SLOTS];
  };

  return () => {
    for (let index = 0; index < PER_TICK.spawned; index++) {
      const slot = draw();
      const { shape, rotation } = newcomers[draws % newcomers.length];
      entities[slot].destroy();
      entities[slot] = addEntity(scope, { shape, position: target, rotation }, AS_BODY);
    }
    for (let index = 0; index < PER_TICK.teleported; index++) entities[draw()].teleport(target);
    // Those that move, at 6 m/s, are a window that slides along the list.
    for (let index = 0; index < PER_TICK.moving; index++) {
      const slot = (world.tick * PER_TICK.started + index) % entities.length;
      const { position } = entities[slot];
      target.x = position.x + 0.1 * Math.sin(bearings[slot]);
      target.y = position.y;
      target.z = position.z + 0.1 * Math.cos(bearings[slot]);
      entities[slot].moveTo(target);
    }
  };
}

/** Returns the world, and the three phases of a tick. */
export function busyWorld(count) {
  const random = new Random('busy');
  const anyPoint = layer(Math.sqrt(count * 3), 5);
  const scene = sceneOf(scatter(random, count - VOLUMES, anyPoint), anyPoint);
  const { world, scope } = makeWorld();
  const entities = scene.colliders.map((collider) => addEntity(scope, collider, AS_BODY));
  for (const zone of scatter(random, VOLUMES, anyPoint, () => ({ type: 'sphere', radius: random.between(2, 6) }))) {
    new IdleVolume(addEntity(scope, zone, { isTrigger: true }));
  }
  const past = { tick: 0.5 };
  const phases = {
    changes: changing(world, scope, entities, random, anyPoint),
    step: () => world.step(),
    queries: asking(world, lotsOfQueries(world, scope, scene, past), past),
  };
  return { world, phases };
}
