import { memoryBus } from 'portalcast/cluster';
import { describe, expect, it } from 'vitest';
import { BUSES } from '../support/nats-server.js';
import { breakable, CELLAR, eventually, holding, owns, QUICK, startForTest, ticksPass, townLevel } from './town.js';

/** Markers are kept for a number of leases. */
const BRIEF = { ...QUICK, leaseMs: 400 };

async function keysOf(table) {
  const keys = new Set<string>();
  (await table.watch(({ key }) => keys.add(key)))();
  return [...keys].filter((key) => !/^(id blocks|origin)/.test(key)).sort();
}

function makeDen({ world }) {
  const den = world.createScope('den');
  const burrow = world.createPortal({ id: 'burrow', near: { scope: den }, halfWidth: 1, halfHeight: 1 });
  burrow.createLink({ far: { scope: world.scope('street') } });
}

const layoutOf = ({ world }) => [...world.scopes, ...world.portals].map(({ id }) => id).sort();

describe.each(BUSES)('what has been destroyed, on $name,', ({ use }) => {
  const newGame = use();

  it('leaves nothing in the store in the end, unless the level has it, and is missed by no worker', async () => {
    const [connect, level] = [newGame(), await townLevel(CELLAR)];
    const bus = await connect();
    let isDeaf = false;
    const deaf = (table) => ({ ...table, watch: (handler) => table.watch((entry) => isDeaf || handler(entry)) });
    const a = await startForTest('a', ['street'], level, await connect(), BRIEF);
    const b = await startForTest('b', [], level, { ...bus, shared: deaf(bus.shared), leases: deaf(bus.leases) }, BRIEF);
    makeDen(a);
    await eventually(async () => expect(await keysOf(bus.leases)).toHaveLength(2));
    await eventually(() => expect(b.world.portal('burrow')?.links).toHaveLength(1));
    a.world.scope('cellar').destroy();
    await eventually(() => expect(b.world.scope('cellar')).toBeUndefined());

    isDeaf = true;
    a.world.scope('den').destroy();
    await eventually(async () => expect((await bus.leases.read((await keysOf(bus.leases))[0])).value).toBeNull());
    a.world.portal('door').links[0].close();
    const left = ['["link","door",null]', '["scope","cellar"]'];
    await eventually(async () =>
      expect([await keysOf(bus.shared), await keysOf(bus.leases)]).toEqual([left, ['street']]),
    );

    isDeaf = false;
    a.world.portal('door').links[0].open();
    const c = await startForTest('c', [], level, await connect());
    await eventually(() => expect([a, b, c].map(layoutOf)).toEqual(Array(3).fill(['door', 'hall', 'street'])));
    makeDen(b);
    await owns(b, 'den');
    await eventually(() => expect(a.world.portal('burrow')?.links).toHaveLength(1));
  });

  it('can be made again by a worker that still knows its marker', async () => {
    const [connect, level] = [newGame(), await townLevel()];
    const bus = await connect();
    const a = await startForTest('a', ['street'], level, await connect(), BRIEF);
    const b = await startForTest('b', ['hall'], level, await connect());
    makeDen(a);
    await eventually(() => expect(b.world.portal('burrow')?.links).toHaveLength(1));
    a.world.scope('den').destroy();
    await eventually(() => expect(layoutOf(b)).toEqual(['door', 'hall', 'street']));
    await ticksPass(3, a, b);
    a.world.portal('door').links[0].close();
    await eventually(async () => expect(await keysOf(bus.shared)).toHaveLength(1));
    makeDen(b);
    await owns(b, 'hall', 'den');
    await eventually(() => expect(a.world.portal('burrow')?.links).toHaveLength(1));
  });
});

describe.each(BUSES)('a part whose write was fenced on its way, on $name,', ({ use }) => {
  const newGame = use();
  const DEN = '["scope","den"]';

  /** Holds up the `nth` write of a den by `a`, and has `b` take a scope meanwhile: that of `a` if it `crashes`. */
  async function fenceDen({ nth, crashes }) {
    const [connect, level] = [newGame(), await townLevel()];
    const bus = await connect();
    let writes = 0;
    const slow = holding(await connect(), 'shared', 'write', (key) => key === DEN && ++writes === nth);
    const line = breakable(slow.bus);
    const a = await startForTest('a', ['street'], level, line.bus, crashes ? QUICK : {});
    a.world.createScope('den');
    await slow.reached();
    if (crashes) line.cut();
    const scope = crashes ? 'street' : 'hall';
    const b = await startForTest('b', [scope], level, await connect(), BRIEF);
    await owns(b, scope);
    const purged = async () => {
      // The table's latest entry is never purged.
      const [link] = b.world.portal('door').links;
      link[link.isOpen ? 'close' : 'open']();
      await eventually(async () => expect(await keysOf(bus.shared)).toEqual(['["link","door",null]']));
    };
    return { a, b, bus, slow, purged };
  }

  it.each([1, 2])('leaves nothing in the store, and still cannot land by its write number %i', async (nth) => {
    const { b, slow, purged } = await fenceDen({ nth, crashes: true });
    await purged();
    slow.release();
    await ticksPass(10, b);
    expect(layoutOf(b)).toEqual(['door', 'hall', 'street']);
    await purged();
  });

  it('can be made by another worker, over the fence', async () => {
    const { b, bus, slow } = await fenceDen({ nth: 2, crashes: true });
    expect(await keysOf(bus.shared)).toEqual([DEN]);
    makeDen(b);
    await new Promise((resolve) => b.on('acquired', resolve));
    const record = await bus.shared.read(DEN);
    slow.release();
    await ticksPass(10, b);
    expect([b.stats.scopes, await bus.shared.read(DEN)]).toEqual([['street', 'den'], record]);
  });

  it.each(['is there', 'has been purged'])('is written by a maker that lives on, when the fence %s', async (state) => {
    const { a, b, slow, purged } = await fenceDen({ nth: 2, crashes: false });
    if (state === 'has been purged') await purged();
    slow.release();
    await eventually(() => expect(layoutOf(b)).toContain('den'));
    expect(a.stats.scopes).toEqual(['street', 'den']);
  });
});

it('does not write a key again while its last write is on its way, when that of another fails', async () => {
  const writes = [];
  const slow = holding(memoryBus(), 'shared', 'write', (key) => key.includes('den') && writes.push(key));
  let hasFailed = false;
  const write = async (key, ...rest) => {
    if (hasFailed || !key.includes('lair')) return slow.bus.shared.write(key, ...rest);
    hasFailed = true;
    throw new Error('no answer');
  };
  const bus = { ...slow.bus, shared: { ...slow.bus.shared, write } };
  const a = await startForTest('a', ['street'], await townLevel(), bus, { onError() {} });
  for (const id of ['den', 'lair']) a.world.createScope(id);
  await eventually(() => expect(hasFailed).toBe(true));
  await ticksPass(20, a);
  const whileHeld = writes.length;
  slow.release();
  const b = await startForTest('b', [], await townLevel(), bus);
  await eventually(() => expect(layoutOf(b)).toEqual(['den', 'door', 'hall', 'lair', 'street']));
  expect(whileHeld).toBe(1);
});
