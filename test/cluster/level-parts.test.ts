// What the level would make again on another worker, after the game has destroyed a part of it.
import { memoryBus } from 'portalcast/cluster';
import { describe, expect, it } from 'vitest';
import { vec } from '../support/math.js';
import { breakable, eventually, holding, names, owns, QUICK, startForTest, townLevel, volume } from './town.js';

const gate = (id, scope, far) => ({
  id,
  near: { scope, position: vec(9, 0, 0) },
  halfWidth: 1,
  halfHeight: 1,
  links: [{ far: { scope: far, position: vec(20, 0, 0) } }],
});
const mat = (trigger) => volume('mat', vec(0, 0, 0), trigger);
const VAULT = {
  scopes: [{ id: 'vault', template: true, entities: [mat({ kind: 'door', portal: 'exit' })] }],
  portals: [gate('front', 'street', 'vault'), gate('exit', 'vault', 'street')],
};

describe('a scope is resumed though a volume of the level names', () => {
  it.each([
    ['a destroyed portal', { kind: 'door', portal: 'door' }, (world) => world.portal('door').destroy()],
    [
      'a destroyed scope',
      { kind: 'teleport', target: { scope: 'hall', name: 'gong' } },
      (world) => world.scope('hall').destroy(),
    ],
    [
      'a scope that was replaced',
      { kind: 'toggle', targets: [{ scope: 'hall', name: 'gong' }] },
      (world) => [world.scope('hall').destroy(), world.createScope('hall')],
    ],
  ])('%s', async (_, trigger, change) => {
    const [bus, level] = [memoryBus(), await townLevel({ street: [mat(trigger)] })];
    const a = await startForTest('a', ['street', 'hall'], level, bus);
    change(a.world);
    await a.stop();
    expect(names(await startForTest('b', ['street'], level, bus), 'street')).toEqual(['mat']);
  });
});

describe("a portal of a template's copy", () => {
  it('stays destroyed for a worker that starts long after', async () => {
    const [bus, level] = [memoryBus(), await townLevel(VAULT)];
    const a = await startForTest('a', ['street'], level, bus, { ...QUICK, leaseMs: 400 });
    const recordOf = (id) => eventually(async () => expect(await bus.shared.read(`["portal","${id}"]`)).not.toBeNull());
    a.world.portal('front').open('red');
    await recordOf('exit@red');
    a.world.portal('exit@red').destroy();
    // Once this one's marker has been purged, the other's is old enough too.
    a.world
      .createPortal({ id: 'brief', near: { scope: a.world.scope('street') }, halfWidth: 1, halfHeight: 1 })
      .destroy();
    await recordOf('brief');
    a.world.portal('door').links[0].close();
    await eventually(async () => expect(await bus.shared.read('["portal","brief"]')).toBeNull());
    await a.stop();
    const b = await startForTest('b', ['street'], level, bus);
    await owns(b, 'street', 'vault@red');
    expect([b.world.portal('exit@red')?.id, names(b, 'vault@red')]).toEqual([undefined, ['mat']]);
  });

  it('is there though its maker crashed before it was written', async () => {
    const [bus, level] = [memoryBus(), await townLevel(VAULT)];
    const slow = holding(bus, 'shared', 'write', (key) => key.includes('exit@red'));
    const line = breakable(slow.bus);
    const a = await startForTest('a', ['street'], level, line.bus, QUICK);
    a.world.portal('front').open('red');
    await slow.reached();
    line.cut();
    const b = await startForTest('b', ['street'], level, bus, QUICK);
    await owns(b, 'street', 'vault@red');
    expect(b.world.portal('exit@red')?.links).toHaveLength(1);
  });
});
