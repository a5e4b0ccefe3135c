// Prints the heap bytes that a warm query allocates on a worker and on a client: through bands, truncated and rewound.
import { setTimeout as sleep } from 'node:timers/promises';
import { BATCH, bytesPerCall } from '../support/heap.mjs';
import { NO_TURN, range, vec } from '../support/math.ts';
import { Random } from '../support/random.ts';
import { anyTarget, sphere } from '../support/shapes.ts';

const part = (name) => import(new URL(`${name}/index.js`, process.argv[2]));
const { createHit, createHits, HitFlags } = await import(process.argv[2]);
const [{ loadLevel }, { memoryBus, startWorker }, { serveClients }, { connect, transportPair }] = await Promise.all(
  ['level', 'cluster', 'server', 'client'].map(part),
);

const random = new Random('garbage');
const props = range(12).map(() => ({
  position: vec(random.between(-3, 3), random.between(-3, 3), 2),
  colliders: [anyTarget(random)],
}));
const file = {
  version: 1,
  scopes: [{ id: 'street' }, { id: 'hall', entities: props }],
  portals: [
    {
      id: 'door',
      near: { scope: 'street' },
      halfWidth: 3,
      halfHeight: 3,
      links: [{ far: { scope: 'hall' }, open: true }],
    },
  ],
};
const level = await loadLevel(new TextEncoder().encode(JSON.stringify(file)));
const options = { level, bus: memoryBus(), tickRate: 20, leaseMs: 100_000 };
const b = await startWorker({ ...options, id: 'b', scopes: ['hall'] });
const a = await startWorker({ ...options, id: 'a', scopes: ['street'] });
const guard = b.world.scope('hall').createEntity({ body: 'rigid', position: vec(0, 0, 1) });
guard.addCollider({ shape: sphere(0.5) });
b.on('tick', ({ tick }) => guard.moveTo(vec(Math.sin(tick), 0, 1)));
const shooter = a.world.scope('street').createEntity({ body: 'character' });
const [near, far] = transportPair();
serveClients(a, { admit: () => ({ entity: shooter }) }).accept(far);
const client = await connect(near);
const hit = createHit();
const hits = createHits(16);
const isFresh = (tick) =>
  a.queries.raycast(null, shooter.scope, vec(0, 0, -1), vec(0, 0, 1), 9, hit, { tick }) && hit.distance > 1;
while (!client.find(guard.id) || !isFresh() || !isFresh(a.world.tick - 2.5)) {
  await sleep(10);
  client.update();
}

const origins = range(64).map(() => vec(random.between(-2.5, 2.5), random.between(-2.5, 2.5), -0.6));
const aims = range(64).map(() => vec(random.between(-0.5, 0.5), random.between(-0.5, 0.5), 1));
const halves = vec(0.3, 0.2, 0.25);
const counts = { ghosts: 0, truncated: 0 };

function measure({ queries }, asker, rewind) {
  const { scope } = asker;
  const run = () => {
    for (let i = 0; i < BATCH / 4; i++) {
      const origin = origins[i & 63];
      const chosen = i & 64 ? rewind : undefined;
      queries.raycast(asker, scope, origin, aims[i & 63], 20.5, hit, chosen);
      if (hit.entity?.ghost) counts.ghosts++;
      if (hit.flags & HitFlags.Truncated) counts.truncated++;
      queries.raycastAll(asker, scope, origin, aims[i & 63], 20.5, hits, chosen);
      queries.sweepBox(asker, scope, origin, halves, NO_TURN, aims[i & 63], 20.5, hit, chosen);
      queries.overlapSphere(asker, scope, origin, 2.75, hits, chosen);
    }
  };
  return bytesPerCall(run);
}

const worker = measure(a, shooter, { tick: a.world.tick - 2.5 });
console.log(JSON.stringify({ bytes: { worker, client: measure(client, client.entity, undefined) }, counts }));
process.exit();
