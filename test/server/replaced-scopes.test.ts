// A game may use a room's id again for another party. The clients of the first room must see nothing of the second.
import { memoryBus } from 'portalcast/cluster';
import { describe, expect, it, onTestFinished } from 'vitest';
import { addBody, at, idsOf, join, serve } from '../client/support.js';
import { eventually, holding, lagging, startForTest, ticksPass, townLevel } from '../cluster/town.js';

const RED_LINK = '["link","gate","red"]';

function addDen({ world }, party, treasure) {
  const den = world.createScope('den');
  addBody(den, { name: treasure, position: at(9) });
  const near = { scope: world.scope('street'), position: at(50) };
  const gate = world.portal('gate') ?? world.createPortal({ id: 'gate', near, halfWidth: 1, halfHeight: 1 });
  gate.createLink({ party, far: { scope: den } }).open();
  return den;
}

/** Worker `a` owns everything. A red player, who starts in `home`, is connected to `a` itself or to a gateway. */
async function newGame(via, home) {
  const [bus, level] = [memoryBus(), await townLevel()];
  let isSlow = false;
  const slow = holding(bus, 'shared', 'write', () => isSlow);
  const a = await startForTest('a', ['street', 'hall'], level, slow.bus);
  const gateway = await startForTest('gateway', [], level, bus);
  const den = addDen(a, 'red', 'our-loot');
  const player = addBody(a.world.scope(home), { party: 'red' });
  await eventually(() => expect(gateway.world.portal('gate')?.links).toHaveLength(1));
  const [own, relayed] = [a, gateway].map((worker) => serve(worker, { admit: () => ({ entity: player.id }) }));
  const client = await join(via === 'its owner' ? own : relayed);
  const drawing = setInterval(() => client.update(), 4);
  onTestFinished(() => clearInterval(drawing));
  await eventually(() => expect(client.world.scope('den')?.find('our-loot')).toBeDefined());

  /** The gateway hears of it only some ticks later. */
  async function replaceDen(party, treasure, meanwhile = (_den) => {}) {
    isSlow = true;
    den.destroy();
    meanwhile(addDen(a, party, treasure));
    await ticksPass(10, a, gateway);
    slow.release();
    await eventually(() => expect(gateway.world.scope('den')).toBeDefined());
    await ticksPass(20, a, gateway);
  }
  return { client, player, replaceDen };
}

describe.each(['its owner', 'a gateway'])('when a scope is replaced, a client of %s', (via) => {
  it.each([
    ['looked into it', 'street', ['hall', 'street']],
    ['was destroyed with it', 'den', []],
  ])('learns nothing of the new one, if it %s', async (_, home, left) => {
    const { client, replaceDen } = await newGame(via, home);
    await replaceDen('blue', 'SECRET');
    expect(Buffer.concat(client.wire.received).includes('SECRET')).toBe(false);
    await eventually(() => expect(idsOf(client.world.scopes)).toEqual(left));
  });

  it('drops the old one with its own entities in it, though it may see the new one too', async () => {
    const { client, replaceDen } = await newGame(via, 'street');
    const marker = client.world.scope('den').createEntity();
    await replaceDen('red', 'new-loot');
    await eventually(() => expect(client.world.scope('den')?.find('new-loot')).toBeDefined());
    expect([marker.destroyed, marker.scope.destroyed]).toEqual([true, true]);
  });

  it('follows its entity into the new one', async () => {
    const { client, player, replaceDen } = await newGame(via, 'street');
    await replaceDen('red', 'new-loot', (den) => player.teleport(at(0), undefined, den));
    await eventually(() => expect(client.scope?.find('new-loot')).toBeDefined());
    expect([client.entity.scope.id, client.scope.find('our-loot')]).toEqual(['den', undefined]);
  });
});

it("shows nothing of the new one to a gateway's client, when word of it and its frames come between two ticks", async () => {
  const [bus, level] = [memoryBus(), await townLevel()];
  const line = lagging(bus, ['messages', 'shared']);
  const a = await startForTest('a', ['street', 'hall'], level, bus);
  const gateways = { red: await startForTest('g', [], level, line.bus), blue: await startForTest('h', [], level, bus) };
  const den = addDen(a, 'red', 'our-loot');
  serve(a, {});
  const [red, blue] = await Promise.all(
    Object.entries(gateways).map(([party, gateway]) =>
      join(serve(gateway, { admit: () => ({ scope: 'street', party }) })),
    ),
  );
  const wasSent = (client, text) => Buffer.concat(client.wire.received).includes(text);
  await eventually(() => expect(wasSent(red, 'our-loot')).toBe(true));
  line.hold();
  den.destroy();
  addDen(a, 'blue', 'SECRET');
  await eventually(() => expect(wasSent(blue, 'SECRET')).toBe(true));
  line.release();
  await ticksPass(10, a, gateways.red);
  expect(wasSent(red, 'SECRET')).toBe(false);
});

it('leads no old link into the new scope, on a worker that starts while the change is half written', async () => {
  const [bus, level] = [memoryBus(), await townLevel()];
  let isSlow = false;
  const slow = holding(bus, 'shared', 'write', (key) => isSlow && key === RED_LINK);
  const a = await startForTest('a', ['street', 'hall'], level, slow.bus);
  const den = addDen(a, 'red', 'our-loot');
  await eventually(async () => expect(await bus.shared.read(RED_LINK)).not.toBeNull());
  await ticksPass(2, a);
  isSlow = true;
  den.destroy();
  addDen(a, 'blue', 'SECRET');
  await slow.reached();
  const late = await startForTest('late', [], level, bus);
  serve(a, {});
  const client = await join(serve(late, { admit: () => ({ scope: 'street', party: 'red' }) }));
  await ticksPass(20, a, late);
  slow.release();
  await eventually(() => expect(late.world.portal('gate').links.map(({ party }) => party)).toEqual(['blue']));
  const received = Buffer.concat(client.wire.received);
  expect([received.includes('gong'), received.includes('SECRET')]).toEqual([true, false]);
});
