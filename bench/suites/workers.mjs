import { setTimeout as sleep } from 'node:timers/promises';
import { connect as connectToNats } from '@nats-io/transport-node';
import { importPublic, makeWorld, portalcast } from '../engines/portalcast/library.mjs';
import { effort } from '../harness/effort.mjs';
import { cost, limit, spell } from '../harness/rows.mjs';
import { median } from '../harness/timing.mjs';
import { list } from '../scenes/random.mjs';
import { startNats, startScript } from '../workers/processes.mjs';
import { addWalkers, loadTown, raysThroughDoor } from '../workers/town.mjs';

const BODIES = effort(2000, 20);
const SHOTS = 200;
const CLIENTS = effort(100, 2);
const BATCH = 1000;

export const summary =
  'Two workers in two processes, each with 1,000 props, on a nats-server on loopback. The busy worker has ' +
  `${spell(BODIES)} walking bodies with data, ${SHOTS} rewound shots a tick, and ${CLIENTS} WebSocket clients in a ` +
  'third process that all see every body. Its ticks include the checkpoints and the sending.';

export function plan() {
  const exact = { scene: { part: 'exact' } };
  const bytes = { scene: { part: 'bytes' }, unit: 'B' };
  const busy = { scene: { part: 'busy' } };
  return [
    cost({
      ...exact,
      name: 'an exact ray, against a bare request',
      task: 'one',
      baseline: { label: 'a bare request', task: 'bare' },
      goal: 1.5,
    }),
    limit({ ...exact, name: `an exact ray, in batches of ${spell(BATCH)}`, task: 'batch', goal: 1e9 / 50_000 }),
    limit({ ...bytes, name: 'an update of a moving entity', task: 'moving', goal: 16 }),
    limit({ ...bytes, name: 'an update of a resting entity', task: 'resting', goal: 0 }),
    limit({ ...busy, name: 'busy worker: median tick', task: 'median' }),
    limit({ ...busy, name: 'busy worker: 99th-percentile tick', task: 'p99', goal: 8e6 }),
    limit({ ...busy, name: 'busy worker: ticks skipped', task: 'skipped', unit: '', goal: 0 }),
  ];
}

async function startStreet() {
  const { startWorker } = await importPublic('portalcast/cluster');
  const { natsBus } = await importPublic('portalcast/nats');
  const servers = await startNats();
  await startScript('hall.mjs', servers);
  const bus = await natsBus({ servers });
  const worker = await startWorker({ id: 'street', level: await loadTown(), scopes: ['street'], bus });
  return { servers, worker, street: worker.world.scope('street') };
}

async function timeOf(job) {
  const start = performance.now();
  await job();
  return (performance.now() - start) * 1e6;
}

async function prepareExact() {
  const { servers, worker, street } = await startStreet();
  const connection = await connectToNats({ servers });
  const rays = raysThroughDoor(BATCH);
  const hits = portalcast.createHits(BATCH);
  const shoot = (i) => worker.exact.raycast(null, street, rays[i].origin, rays[i].direction, 100, hits[i]);
  const payload = new Uint8Array(128);
  const times = { one: [], bare: [], batch: [] };
  for (let i = 0; i < effort(100, 2); i++)
    times.batch.push((await timeOf(() => Promise.all(list(BATCH, shoot)))) / BATCH);
  // In turns, so that both meet the same noise.
  for (let i = 0; i < effort(20_000, 10); i++) {
    times.one.push(await timeOf(() => shoot(i % BATCH)));
    times.bare.push(await timeOf(() => connection.request('echo', payload)));
  }
  if (worker.stats.truncations > 0) throw new Error('some queries were not answered');
  const reading = (values) => () => ({ value: median(values.slice(values.length / 2)) });
  return { one: reading(times.one), bare: reading(times.bare), batch: reading(times.batch) };
}

async function prepareBytes() {
  const { serveClients } = await importPublic('portalcast/server');
  const { connect, transportPair } = await importPublic('portalcast/client');
  const bytesPerTick = async (count, moves) => {
    const { world, scope } = makeWorld();
    const walkers = addWalkers(scope, count);
    const [near, far] = transportPair();
    let bytes = 0;
    const send = (message) => {
      bytes += message.length;
      far.send(message);
    };
    serveClients(world, { admit: () => ({ scope }) }).accept({ send, onMessage: (handler) => far.onMessage(handler) });
    await connect(near);
    world.step();
    bytes = 0;
    for (let i = 0; i < 30; i++) {
      if (moves) walkers.moveTo(world.tick);
      world.step();
    }
    return bytes / 30;
  };
  const each = (moves) => async () => ({
    value: ((await bytesPerTick(BODIES, moves)) - (await bytesPerTick(0, false))) / BODIES,
  });
  return { moving: each(true), resting: each(false) };
}

async function prepareBusy() {
  const { serveClients } = await importPublic('portalcast/server');
  const { worker, street } = await startStreet();
  const { entities, moveTo } = addWalkers(street, BODIES);
  const aims = raysThroughDoor(SHOTS).map(({ direction }) => direction);
  const hit = portalcast.createHit();
  const options = { tick: 0.5 };
  worker.on('tick', ({ tick }) => {
    moveTo(tick);
    options.tick = tick - 6.5;
    for (let i = 0; i < SHOTS; i++) {
      const shooter = entities[(tick * SHOTS + i) % BODIES];
      worker.queries.raycast(shooter, street, shooter.position, aims[i], 100, hit, options);
    }
  });
  const server = serveClients(worker, { admit: ({ credentials }) => ({ entity: entities[credentials] }) });
  await startScript('crowd.mjs', (await server.listen()).url, CLIENTS);
  await sleep(effort(5000, 100));
  const before = worker.stats;
  // The counters cover the latest 1,024 ticks.
  await sleep(effort(17_500, 100));
  const { tickMs, skippedTicks } = worker.stats;
  if (server.clients.length < CLIENTS) throw new Error('some clients were dropped');
  return {
    median: () => ({ value: tickMs.median * 1e6 }),
    p99: () => ({ value: tickMs.p99 * 1e6 }),
    skipped: () => ({ value: skippedTicks - before.skippedTicks }),
  };
}

export const prepare = (_, { part }) => ({ exact: prepareExact, bytes: prepareBytes, busy: prepareBusy })[part]();
