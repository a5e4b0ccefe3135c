// Two plates hold one lamp in the cellar on or off, wherever the three of them are.
import { memoryBus } from 'portalcast/cluster';
import { describe, expect, it } from 'vitest';
import { vec } from '../support/math.js';
import { addBall, eventually, startForTest, ticksPass, townLevel, volume } from './town.js';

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
