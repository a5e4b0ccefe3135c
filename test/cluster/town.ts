// A street and a hall with one door between them, and the means to run them on workers.
import { createHit } from 'portalcast';
import { startWorker } from 'portalcast/cluster';
import { expect, onTestFinished } from 'vitest';
import { load } from '../level/fixtures.js';
import { ORIGIN, vec } from '../support/math.js';
import { box, sphere } from '../support/shapes.js';

/** Options for a worker that is to crash. */
export const QUICK = { leaseMs: 1000, checkpointMs: 50, onError() {} };
export const CELLAR = { scopes: [{ id: 'cellar' }] };
export const FORWARD = vec(0, 0, 1);
export const solid = (name, position, shape, more = {}) => ({ name, position, colliders: [{ shape }], ...more });
export const volume = (name, position, trigger) => ({
  name,
  position,
  colliders: [{ shape: box(1), isTrigger: true }],
  trigger,
});

/** The door is at z = 5 in the street, and comes out at z = 105 in the hall, whose gong is at z = 120. */
export function townLevel({ street = [], hall = [], scopes = [], portals = [] } = {}) {
  return load({
    version: 1,
    scopes: [
      { id: 'street', entities: street },
      { id: 'hall', entities: [solid('gong', vec(0, 0, 120), sphere(1), { data: { note: 'C' } }), ...hall] },
      ...scopes,
    ],
    portals: [
      {
        id: 'door',
        near: { scope: 'street', position: vec(0, 0, 5) },
        halfWidth: 1,
        halfHeight: 1,
        links: [{ far: { scope: 'hall', position: vec(0, 0, 105) }, open: true }],
      },
      ...portals,
    ],
  });
}

/** Starts a worker that stops when the test ends. Any error that it reports fails the test, unless given `onError`. */
export async function startForTest(id, scopes, level, bus, options = {}) {
  const errors = [];
  const onError = (error) => errors.push(error);
  // The long times are for a busy machine.
  const worker = await startWorker({
    id,
    scopes,
    level,
    bus,
    onError,
    leaseMs: 20_000,
    exactTimeoutMs: 20_000,
    ...options,
  });
  onTestFinished(async () => {
    await worker.stop().catch(() => {});
    // A busy machine can make a call time out, and the worker then tries again.
    expect(errors.filter(({ message }) => !message.startsWith('NATS did not answer'))).toEqual([]);
  });
  return worker;
}

/** Worker `a` owns the street, and `b` the hall. */
export async function startTown(connect, contents = {}, options = {}) {
  const level = await townLevel(contents);
  const start = async (id, scopes, more = {}) =>
    startForTest(id, scopes, level, await connect(), { ...options, ...more });
  const a = await start('a', ['street']);
  const b = await start('b', ['hall']);
  const street = a.world.scope('street');
  await eventually(() => expect(shoot(a, street).distance).toBeGreaterThan(5));
  return { a, b, street, hall: b.world.scope('hall'), level, start };
}

export async function eventually(check) {
  const deadline = Date.now() + 20_000;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
  }
}

/** Resolves once every one of the workers has taken that many more steps. */
export function ticksPass(count, ...workers) {
  const goal = Math.max(...workers.map(({ world }) => world.tick)) + count;
  return eventually(() => expect(Math.min(...workers.map(({ world }) => world.tick))).toBeGreaterThanOrEqual(goal));
}

export function shoot(
  worker,
  scope,
  { from = ORIGIN, along = FORWARD, distance = 100, asker = null, ...options } = {},
) {
  const hit = createHit();
  return worker.queries.raycast(asker, scope, from, along, distance, hit, options) ? hit : null;
}

export async function shootExactly(worker, scope, { from = ORIGIN, along = FORWARD, asker = null, ...options } = {}) {
  const hit = createHit();
  return (await worker.exact.raycast(asker, scope, from, along, 100, hit, options)) ? hit : null;
}

export function addBall(scope, name, position, options = {}) {
  const entity = scope.createEntity({ name, position, body: 'rigid', ...options });
  entity.addCollider({ shape: sphere(0.25) });
  return entity;
}

/** A bus whose worker can be cut off, as by a crash or a broken network: its calls then hang until it is mended. */
export function breakable(bus) {
  let mended = Promise.resolve();
  let mend = null;
  const gate = (part) =>
    new Proxy(part, {
      get: (target, name) => {
        if (name === 'publish') return (...values) => mend ?? target.publish(...values);
        if (name === 'subscribe') return (topic, handler) => target.subscribe(topic, (bytes) => mend ?? handler(bytes));
        if (name === 'watch' || name === 'follow')
          return (handler) => target[name]((item) => (mend ? mended.then(() => handler(item)) : handler(item)));
        return (...values) => mended.then(() => target[name](...values));
      },
    });
  const parts = ['messages', 'leases', 'shared', 'files', 'handovers'].map((name) => [name, gate(bus[name])]);
  return {
    bus: { ...Object.fromEntries(parts), now: () => bus.now(), close: () => bus.close() },
    cut() {
      mended = new Promise((resolve) => {
        mend = resolve;
      });
    },
    mend() {
      mend();
      mend = null;
    },
  };
}

export const names = (worker, id) => worker.world.scope(id).entities.flatMap(({ name, ghost }) => (ghost ? [] : name));
export const owns = (worker, ...scopes) => eventually(() => expect(worker.stats.scopes).toEqual(scopes));

export function checkpointed(worker) {
  const goal = worker.stats.checkpoints + 3 * worker.stats.scopes.length;
  return eventually(() => expect(worker.stats.checkpoints).toBeGreaterThanOrEqual(goal));
}

/** A bus on which the calls to one method that `isChosen` picks wait until they are let go. */
export function holding(bus, part, method, isChosen = (..._values) => true) {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  let count = 0;
  const call = async (...values) => {
    if (isChosen(...values)) {
      count++;
      await released;
    }
    return bus[part][method](...values);
  };
  return {
    bus: { ...bus, [part]: { ...bus[part], [method]: call } },
    release,
    reached: () => eventually(() => expect(count).toBeGreaterThan(0)),
  };
}

/** A bus on which all that its worker hears from some parts can be held back, and then comes at once and in order. */
export function lagging(bus, parts) {
  let held = null;
  const late = (handler) => (item) => (held ? held.push(() => handler(item)) : handler(item));
  const lag = (part) => ({
    ...part,
    subscribe: (topic, handler) => part.subscribe(topic, late(handler)),
    watch: (handler) => part.watch(late(handler)),
    follow: (handler) => part.follow(late(handler)),
  });
  return {
    bus: { ...bus, ...Object.fromEntries(parts.map((name) => [name, lag(bus[name])])) },
    hold() {
      held = [];
    },
    release() {
      for (const deliver of held.splice(0)) deliver();
      held = null;
    },
  };
}
