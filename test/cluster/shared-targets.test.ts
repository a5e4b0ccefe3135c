// Volumes switch a lamp in the cellar, whichever workers they and it are on.
import { memoryBus } from 'portalcast/cluster';
import { describe, expect, it } from 'vitest';
import { vec } from '../support/math.js';
import { addBall, eventually, lagging, startForTest, ticksPass, townLevel, volume } from './town.js';

describe.each(['on', 'off'])('a lamp held %s goes back when the last plate lets go', (action) => {
  const whenHeld = action === 'on';
  const plate = volume('plate', vec(10, 0, 0), {
    kind: 'pressurePlate',
    action,
    targets: [{ scope: 'cellar', name: 'lamp' }],
  });
  const cellar = { id: 'cellar', entities: [{ name: 'lamp', active: !whenHeld }] };

  it.each([
    ['one worker', [['street', 'hall', 'cellar']]],
    ['another worker than the lamp', [['street', 'hall'], ['cellar']]],
    ["the lamp's worker, and then another", [['street', 'cellar'], ['hall']]],
    ["another worker, and then the lamp's", [['street'], ['hall', 'cellar']]],
    ['two other workers', [['street'], ['hall'], ['cellar']]],
  ])('if they are on %s', async (_, shares) => {
    const [bus, level] = [memoryBus(), await townLevel({ street: [plate], hall: [plate], scopes: [cellar] })];
    const workers = await Promise.all(shares.map((scopes, i) => startForTest(`w${i}`, scopes, level, bus)));
    const owned = (id) => workers[shares.findIndex((scopes) => scopes.includes(id))].world.scope(id);
    const lamp = owned('cellar').find('lamp');
    const feet = ['street', 'hall'].map((id) => addBall(owned(id), 'foot', vec(10, 0, 0)));
    await ticksPass(5, ...workers);
    await eventually(() => expect(lamp.active).toBe(whenHeld));
    feet[0].destroy();
    await ticksPass(5, ...workers);
    await eventually(() => expect(lamp.active).toBe(whenHeld));
    feet[1].destroy();
    await eventually(() => expect(lamp.active).toBe(!whenHeld));
  });
});

const lampIn = (active) => ({ id: 'cellar', entities: [{ name: 'lamp', active }] });
const switchOf = (trigger) =>
  volume('switch', vec(10, 0, 0), { ...trigger, targets: [{ scope: 'cellar', name: 'lamp' }] });

it('ends a short press switched back, when the answers to the search for the lamp come late', async () => {
  const level = await townLevel({ street: [switchOf({ kind: 'pressurePlate' })], scopes: [lampIn(false)] });
  const bus = memoryBus();
  const line = lagging(bus, ['messages']);
  const [a, b] = [
    await startForTest('a', ['street'], level, line.bus),
    await startForTest('b', ['cellar'], level, bus),
  ];
  const lamp = b.world.scope('cellar').find('lamp');
  const madeAt = lamp.activeSince;
  line.hold();
  const foot = addBall(a.world.scope('street'), 'foot', vec(10, 0, 0));
  await ticksPass(20, a);
  line.release();
  foot.destroy();
  await eventually(() => expect([lamp.activeSince > madeAt, lamp.active]).toEqual([true, false]));
});

it.each([
  ['the same worker', ['street', 'cellar'], false],
  ['another worker', ['street'], false],
  ['the same worker, once only,', ['street', 'cellar'], true],
  ['another worker, once only,', ['street'], true],
])('flips a lamp on %s back when a visitor leaves who was there before a resumption', async (_, scopes, once) => {
  const toggle = switchOf({ kind: 'toggle', action: 'flip', revert: true, once });
  const [bus, level] = [memoryBus(), await townLevel({ street: [toggle], scopes: [lampIn(false)] })];
  const other = await startForTest('other', scopes.includes('cellar') ? [] : ['cellar'], level, bus);
  const isLit = (worker) => (scopes.includes('cellar') ? worker : other).world.scope('cellar').find('lamp').active;
  const a = await startForTest('a', scopes, level, bus);
  const { id } = addBall(a.world.scope('street'), 'foot', vec(10, 0, 0));
  await eventually(() => expect(isLit(a)).toBe(true));
  await a.stop();
  const b = await startForTest('b', scopes, level, bus);
  await ticksPass(10, b);
  await eventually(() => expect(isLit(b)).toBe(true));
  b.entity(id).destroy();
  await eventually(() => expect(isLit(b)).toBe(false));
});

it.each([
  ['it acts only once', { once: true }, 10],
  ['the game removes its visitor straight away', {}, 0],
])("lets go of a plate's lamp and door after a resumption, if %s", async (_, modifiers, ticks) => {
  const plate = switchOf({ kind: 'pressurePlate', portal: 'door', ...modifiers });
  const [bus, level] = [memoryBus(), await townLevel({ street: [plate], scopes: [lampIn(false)] })];
  const other = await startForTest('other', ['cellar'], level, bus);
  const [lamp, link] = [other.world.scope('cellar').find('lamp'), other.world.portal('door').linkFor()];
  const a = await startForTest('a', ['street'], level, bus);
  addBall(a.world.scope('street'), 'foot', vec(10, 0, 0));
  await eventually(() => expect(lamp.active).toBe(true));
  await a.stop();
  const game = (worker) => worker.on('acquired', ({ scope }) => ticks === 0 && scope.find('foot').destroy());
  const b = await startForTest('b', ['street'], level, bus, { game });
  if (ticks > 0) {
    await ticksPass(ticks, b);
    expect([lamp.active, link.isOpen]).toEqual([true, true]);
    b.world.scope('street').find('foot').destroy();
  }
  await eventually(() => expect([lamp.active, link.isOpen]).toEqual([false, false]));
});

it('lets a resumed plate for two go when one of them steps off', async () => {
  const plate = switchOf({ kind: 'pressurePlate', count: 2 });
  const [bus, level] = [memoryBus(), await townLevel({ street: [plate], scopes: [lampIn(false)] })];
  const a = await startForTest('a', ['street', 'cellar'], level, bus);
  for (const name of ['crate', 'foot']) addBall(a.world.scope('street'), name, vec(10, 0, 0));
  await eventually(() => expect(a.world.scope('cellar').find('lamp').active).toBe(true));
  await a.stop();
  const b = await startForTest('b', ['street', 'cellar'], level, bus);
  const lamp = b.world.scope('cellar').find('lamp');
  await ticksPass(10, b);
  expect(lamp.active).toBe(true);
  b.world.scope('street').find('foot').destroy();
  await eventually(() => expect(lamp.active).toBe(false));
});
