import { World } from 'portalcast';
import { connect, transportPair } from 'portalcast/client';
import { serveClients } from 'portalcast/server';
import { onTestFinished } from 'vitest';

export const at = (x, y = 0, z = 0) => ({ x, y, z });
export const BALL = { type: 'sphere', radius: 0.25 };
export const TICK_MS = 1000 / 60;
export const settle = () => new Promise((resolve) => setImmediate(resolve));
export const idsOf = (things) => things.map(({ id }) => id).sort();

export function addBody(scope, options = {}) {
  const entity = scope.createEntity({ body: 'character', ...options });
  entity.addCollider({ shape: scope.dimensions === 2 ? { type: 'circle', radius: 0.25 } : BALL });
  return entity;
}

/** Serves a world until the test ends. Errors that it reports fail the test, unless the test takes them. */
export function serve(source, options) {
  const errors = [];
  const server = serveClients(source, { onError: (error) => errors.push(error), ...options });
  onTestFinished(async () => {
    await server.close();
    if (errors.length > 0) throw errors[0];
  });
  return Object.assign(server, { errors });
}

/** Connects in memory. The client's `wire` has all that it was sent, and can alter that or cut the connection. */
export async function join(server, options = {}) {
  const wire = { received: [], alter: (bytes) => [bytes], server, cut: null, isCloseLost: false };
  const dial = () => {
    const [near, far] = transportPair();
    wire.server.accept(far);
    wire.cut = () => near.close();
    return {
      send: (bytes) => near.send(bytes),
      close: () => wire.isCloseLost || near.close(),
      onClose: (handler) => near.onClose(handler),
      onMessage(handler) {
        near.onMessage((bytes) => {
          wire.received.push(bytes);
          for (const altered of wire.alter(bytes)) handler(altered);
        });
      },
    };
  };
  const errors = [];
  const client = await connect(dial, { onError: (error) => errors.push(error), ...options });
  onTestFinished(() => {
    client.close();
    if (errors.length > 0) throw errors[0];
  });
  return Object.assign(client, { wire, errors });
}

/** Steps a world, and draws a few frames on each client per tick. */
export function run(world, clients, ticks = 8, { beforeStep = () => {}, afterFrame = () => {}, frames = 3 } = {}) {
  for (let i = 0; i < ticks; i++) {
    beforeStep();
    world.step();
    for (let frame = 0; frame < frames; frame++) {
      for (const client of clients) client.update((world.tick + frame / frames) * TICK_MS);
      afterFrame();
    }
  }
}

/** A street with a door at z = 5 to a hall, turned a quarter, and a door from there to a cellar. */
export function town(options = {}) {
  const world = new World();
  const [street, hall, cellar] = ['street', 'hall', 'cellar'].map((id) => world.createScope(id));
  const size = { halfWidth: 1, halfHeight: 1.2 };
  const door = world.createPortal({ id: 'door', near: { scope: street, position: at(0, 0, 5) }, ...size });
  const quarter = { x: 0, y: Math.SQRT1_2, z: 0, w: Math.SQRT1_2 };
  const link = door.createLink({ far: { scope: hall, position: at(100), rotation: quarter } });
  const hatch = world.createPortal({
    id: 'hatch',
    near: { scope: hall, position: at(110), rotation: quarter },
    ...size,
  });
  const stairs = hatch.createLink({ far: { scope: cellar } });
  link.open();
  stairs.open();
  const player = addBody(street, { name: 'player', party: 'red' });
  const server = serve(world, { admit: () => ({ entity: player }), ...options });
  return { world, street, hall, cellar, door, link, stairs, player, server };
}

/** A copy of a message that is cut short, or has bytes changed or added. */
export function damage(random, bytes) {
  const copy = [...bytes];
  const place = () => random.below(copy.length);
  const byte = () => random.pick([0, 0xff, 0xdd, 0x7f, random.below(256), random.below(256)]);
  random.pick([
    () => copy.splice(place()),
    () => copy.splice(place(), 0, byte(), byte()),
    () => copy.splice(place(), 1, byte()),
    () => copy.splice(place(), 1, byte()),
  ])();
  return Uint8Array.from(copy);
}
