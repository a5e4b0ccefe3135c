// Timing what workers and clients add to a world, all in one process, on the town of workers/town.mjs.
import { setTimeout as sleep } from 'node:timers/promises';
import { importPublic } from '../engines/portalcast/library.mjs';
import { queriesIn } from '../engines/portalcast/queries.mjs';
import { effort } from '../harness/effort.mjs';
import { timeQuery } from '../harness/probing.mjs';
import { median, timeAfterEach } from '../harness/timing.mjs';
import { list, Random, vector } from '../scenes/random.mjs';
import { layer } from '../scenes/varied.mjs';
import { addWalkers, loadTown, REACH, raysThroughDoor } from '../workers/town.mjs';

const { createWorld } = await importPublic('portalcast/level');
const { memoryBus, startWorker } = await importPublic('portalcast/cluster');
const { serveClients } = await importPublic('portalcast/server');
const { connect, transportPair } = await importPublic('portalcast/client');

async function until(what, condition) {
  for (const deadline = performance.now() + 30_000; !condition(); await sleep(10)) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
  }
}

async function clientOf(world) {
  const [near, far] = transportPair();
  serveClients(world, { admit: () => ({ scope: 'street' }) }).accept(far);
  return connect(near);
}

/** Each resolves to something with a `world` and `queries`. */
const INTERFACES = {
  world(level) {
    const world = createWorld(level);
    world.step();
    return { world, queries: world.queries };
  },
  async worker(level) {
    const bus = memoryBus();
    await startWorker({ id: 'hall', level, scopes: ['hall'], bus });
    const worker = await startWorker({ id: 'street', level, scopes: ['street'], bus });
    await until('ghosts', () => worker.stats.ghosts > 0);
    return worker;
  },
  async client(level) {
    const world = createWorld(level);
    const client = await clientOf(world);
    await until('both scopes', () => {
      world.step();
      client.update();
      return client.world.scopes.filter(({ remote }) => !remote).length === 2;
    });
    return client;
  },
};

export async function rayTasks(through) {
  const holder = await INTERFACES[through](await loadTown());
  const raycast = queriesIn(holder, holder.world.scope('street')).ray();
  const random = new Random('interfaces');
  const count = effort(5000, 500);
  const inStreet = layer(REACH / 2, 3, vector(0, 0, -REACH / 2));
  const awayFromDoor = ({ x, z }) => vector(x, 0, -Math.abs(z));
  const near = list(count, () => ({
    origin: inStreet(random),
    direction: awayFromDoor(random.heading(0, 0)),
    range: 50,
  }));
  // These end within the band, where a worker knows all that a world does.
  const door = raysThroughDoor(count).map(({ origin, direction }) => ({ origin, direction, range: 2.2 }));
  const task = (rays) => async () => {
    // Workers catch up on the ticks that the previous task held back.
    await sleep(200);
    return timeQuery(raycast, rays);
  };
  return { near: task(near), door: task(door) };
}

/** A client that draws one frame for each tick. */
export async function updateTasks(count) {
  const world = createWorld(await loadTown());
  const { entities, moveTo } = addWalkers(world.scope('street'), count);
  const client = await clientOf(world);
  const serve = () => {
    moveTo(world.tick);
    world.step();
  };
  const update = () => client.update((world.tick * 1000) / world.tickRate);
  return {
    time() {
      const reading = timeAfterEach(serve, update, 1, effort(500, 20));
      const [drawn, real] = [client.find(entities[0].id).position, entities[0].position];
      if (Math.hypot(drawn.x - real.x, drawn.z - real.z) > 1) throw new Error('The replicas fell behind.');
      return reading;
    },
  };
}

/** The bodies rest, so the long ticks are those that make a checkpoint. */
export async function checkpointTasks(count) {
  const worker = await startWorker({ id: 'street', level: await loadTown(), scopes: ['street'], checkpointMs: 100 });
  addWalkers(worker.world.scope('street'), count);
  const ticksOver = async (checkpoints) => {
    const times = [];
    const stop = worker.on('tick', () => {
      const start = performance.now();
      queueMicrotask(() => times.push((performance.now() - start) * 1e6));
    });
    const last = worker.stats.checkpoints + checkpoints;
    await until('checkpoints', () => worker.stats.checkpoints >= last);
    stop();
    return times.sort((a, b) => b - a).slice(0, checkpoints);
  };
  return {
    async time() {
      await ticksOver(effort(4, 1));
      return { value: median(await ticksOver(effort(9, 1))) };
    },
  };
}
