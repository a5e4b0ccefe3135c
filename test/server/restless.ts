// A game whose entities change worker faster than word of them gets round. The clock is fake, so each race is run one way.
import { memoryBus } from 'portalcast/cluster';
import { onTestFinished, vi } from 'vitest';
import { addBody, at, serve, TICK_MS } from '../client/support.js';
import { breakable, holding, lagging, startForTest, townLevel } from '../cluster/town.js';

export const pass = (ticks) => vi.advanceTimersByTimeAsync(Math.ceil(ticks * TICK_MS));

export function useFakeTime() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
}

export async function inTime(promise) {
  let isSettled = false;
  void Promise.allSettled([promise]).then(() => {
    isSettled = true;
  });
  do await pass(30);
  while (!isSettled);
  return promise;
}

/** Worker a has the street, and b the hall, cellar and attic. Each one's `inbox` and `appends` to the journal can be held up, and its `line` cut. */
export async function newGame(options = {}, aheadMsOfB = 0) {
  const scopes = ['cellar', 'attic', 'porch'].map((id) => ({ id }));
  const [bus, level, heard] = [memoryBus(), await townLevel({ scopes }), []];
  useFakeTime();
  const start = async (id, scopes, aheadMs = 0) => {
    let isHeld = false;
    const line = breakable({ ...bus, now: async () => (await bus.now()) + aheadMs });
    const inbox = lagging(line.bus, ['messages']);
    const journal = holding(inbox.bus, 'handovers', 'append', () => isHeld);
    let server = null;
    const game = (worker) => {
      const admit = ({ credentials }) => (credentials ? { entity: credentials } : { scope: 'street' });
      server = serve(worker, { admit });
      server.on('message', ({ entity }, message) => heard.push(`${id}: ${entity?.name} says ${message}`));
      server.on('leave', ({ entity }) => heard.push(`${id}: ${entity?.name} left`));
      worker.on('message', ({ entity, message }) => heard.push(`${id}: ${entity.name} gets ${message}`));
    };
    const worker = await inTime(startForTest(id, scopes, level, journal.bus, { ...options, game }));
    onTestFinished(async () => {
      journal.release();
      await inTime(worker.stop());
    });
    const hold = () => {
      isHeld = true;
    };
    const teleport = ({ id }, scope) => worker.entity(id).teleport(at(0), undefined, worker.world.scope(scope));
    return Object.assign(worker, { server, line, inbox, appends: { hold, release: journal.release }, teleport });
  };
  const a = await start('a', ['street']);
  const b = await start('b', ['hall', 'cellar', 'attic'], aheadMsOfB);
  const player = addBody(a.world.scope('street'), { name: 'player' });
  return { a, b, player, heard, start, bus };
}

/** Lists the ids of the clients that join and leave on any of the workers. */
export function takeRoll(workers) {
  const [joined, left] = [[], []];
  for (const { server } of workers) {
    server.on('join', (client) => joined.push(client.id));
    server.on('leave', (client) => left.push(client.id));
  }
  return { joined, left };
}

/** Holds up or releases some worker's inbox every so often. Returns a function that ends that, and releases them all. */
export function stirInboxes(workers, random, everyMs, afterEach = () => {}) {
  const held = new Set();
  const timer = setInterval(() => {
    const { inbox } = random.pick(workers);
    if (held.delete(inbox)) inbox.release();
    else if (held.add(inbox)) inbox.hold();
    afterEach();
  }, everyMs);
  return () => {
    clearInterval(timer);
    for (const inbox of held) inbox.release();
  };
}
