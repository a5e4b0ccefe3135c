import { World } from '../index.js';
import { ShapeStore } from '../replication/shapes.js';
import { Describer } from '../replication/state.js';
import type { Context } from './context.js';
import { IdSupply, takeBlock } from './ids.js';
import { readSettings, type Settings, type WorkerOptions } from './options.js';
import { Parts } from './parts.js';
import { SharedClock } from './shared-clock.js';
import { Ticker } from './ticker.js';
import { Abandoned, Waits } from './waits.js';
import { Worker } from './worker.js';

/** The same error is passed on at most once in this time (ms), as an outage or a bad handler repeats it every tick. */
const QUIET_MS = 5000;
/** How many ticks a new worker waits for its neighbours' first ghosts. */
const GHOST_TICKS = 30;

function createContext(world: World, settings: Settings, address: number): Context {
  const reportedAt = new Map<string, number>();
  const report = (error: unknown) => {
    const now = performance.now();
    for (const [text, time] of reportedAt) if (now > time + QUIET_MS) reportedAt.delete(text);
    if (reportedAt.has(String(error))) return;
    reportedAt.set(String(error), now);
    settings.onError(error);
  };
  const guard = (work: () => void) => {
    try {
      work();
    } catch (error) {
      report(error);
    }
  };
  const describer = new Describer(true, report);
  return {
    world,
    bus: settings.bus,
    settings,
    address,
    waits: new Waits(report),
    shapes: new ShapeStore(),
    describer,
    report,
    guard,
  };
}

/** Gives the scopes back, unless the bus stays silent for so long that they will have been taken anyway. */
async function handBack({ context: { waits, settings }, keeper }: Parts): Promise<void> {
  let outcome: PromiseSettledResult<void> | undefined;
  void Promise.allSettled([keeper.saveAndRelease()]).then(([result]) => {
    outcome = result;
    waits.check();
  });
  await waits.until(() => outcome !== undefined, 2 * settings.leaseMs);
  if (outcome?.status === 'fulfilled') return;
  const reason = outcome ? 'it had lost a lease' : 'the bus did not answer';
  throw new Error(`worker "${settings.id}" stopped without a last checkpoint: ${reason}`, { cause: outcome?.reason });
}

/** Resolves once the worker owns what it can, has taken a step, and has its live neighbours' ghosts. */
async function settleIn({ context: { world, waits, settings }, ownership, ghosts }: Parts): Promise<void> {
  await waits.until(() => !ownership.awaitsEarlierRun(), settings.leaseMs);
  await ownership.claimFreeScopes().catch((error) => {
    if (!(error instanceof Abandoned)) throw error;
  });
  await waits.until(() => ownership.isSettled, settings.leaseMs);
  const { tick } = world;
  const hasGhosts = () => ghosts.stale.every((scope) => ownership.ownerOf(scope) === undefined);
  await waits.until(() => world.tick > tick && (hasGhosts() || world.tick > tick + GHOST_TICKS));
}

/**
 * Starts a worker, which owns some of a level's scopes and steps itself at the tick rate.
 * @example
 * const bus = memoryBus();
 * const worker = await startWorker({ id: 'a', level, scopes: ['street'], bus });
 */
export async function startWorker(options: WorkerOptions): Promise<Worker> {
  const settings = readSettings(options);
  const { bus, tickRate, historyTicks } = settings;
  const world = new World({ tickRate, historyTicks });
  const clock = new SharedClock(bus, world.tickRate);
  const [address] = await Promise.all([takeBlock(bus), clock.start()]);
  const context = createContext(world, settings, address);
  const parts = new Parts(context, clock);
  const ticker = new Ticker(parts, clock, new IdSupply(world.scene, bus, context.waits, address));
  const closers = [parts.post.open(), ...parts.relays.map((relay) => () => relay.close())];
  const worker = new Worker(parts, ticker, async () => {
    ticker.stop();
    context.guard(() => parts.mail.refuse());
    try {
      // A tick's own handler may be what is stopping it.
      await Promise.resolve();
      for (const handler of parts.stopHandlers) context.guard(handler);
      await handBack(parts);
      await parts.mail.bequeath();
    } finally {
      context.guard(() => parts.mail.refuse());
      context.waits.close();
      for (const close of closers) close();
    }
  });

  try {
    for (const part of [parts.leases, parts.layout, parts.journal]) closers.push(await part.start());
    world.advance(Math.max(1, Math.floor(clock.tick)));
    await settings.game?.(worker);
    ticker.start();
    await settleIn(parts);
    return worker;
  } catch (error) {
    await worker.stop().catch(() => {});
    throw error;
  }
}
