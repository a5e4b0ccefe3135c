// The level's volumes on entities that change scope.
import { memoryBus } from 'portalcast/cluster';
import { describe, expect, it } from 'vitest';
import { vec } from '../support/math.js';
import { sphere } from '../support/shapes.js';
import {
  addBall,
  breakable,
  eventually,
  lagging,
  owns,
  QUICK,
  solid,
  startForTest,
  ticksPass,
  townLevel,
  volume,
} from './town.js';

const mine = (trigger) => ({ ...volume('mine', vec(0, 0, 2), trigger), body: 'rigid' });
const BANG = { kind: 'event', enter: 'bang' };
const lamp = solid('lamp', vec(30, 0, 0), sphere(1));
const arrival = (worker, id) => eventually(() => worker.entity(id) ?? expect.fail('not there yet'));

async function newGame(contents) {
  const [bus, level, events] = [memoryBus(), await townLevel(contents), []];
  const game = ({ world }) => world.on('trigger', (event) => events.push(event));
  const start = (id, scopes, options = {}) => startForTest(id, scopes, level, options.bus ?? bus, { game, ...options });
  return { bus, start, events };
}

async function treadOn(worker, entity) {
  const foot = addBall(entity.scope, 'foot', entity.worldPosition);
  await ticksPass(2, worker);
  foot.destroy();
}

/** Each starts a game, calls `before` with the mine in the street, and gives the worker that then has it in the hall. */
const JOURNEYS = {
  async 'a handover'({ start }, before) {
    const [a, b] = [await start('a', ['street']), await start('b', ['hall'])];
    const entity = a.world.scope('street').find('mine');
    await before(a, entity);
    entity.moveTo(vec(0, 0, 9));
    return [b, await arrival(b, entity.id), a];
  },
  async 'a handover to a scope with no owner yet'({ start }, before) {
    const a = await start('a', ['street']);
    const entity = a.world.scope('street').find('mine');
    await before(a, entity);
    entity.moveTo(vec(0, 0, 9));
    await eventually(() => expect(entity.handedOver).toBe(true));
    const b = await start('b', ['hall']);
    return [b, await arrival(b, entity.id)];
  },
  async 'two resumptions in another scope'({ start }, before) {
    const a = await start('a', ['street', 'hall']);
    const entity = a.world.scope('street').find('mine');
    await before(a, entity);
    entity.moveTo(vec(0, 0, 9));
    await a.stop();
    await (await start('b', ['street', 'hall'])).stop();
    const c = await start('c', ['street', 'hall']);
    return [c, await arrival(c, entity.id)];
  },
  async 'a resumption in its first scope'({ start }, before) {
    const a = await start('a', ['street', 'hall']);
    const entity = a.world.scope('street').find('mine');
    await before(a, entity);
    await a.stop();
    const b = await start('b', ['street', 'hall']);
    return [b, await arrival(b, entity.id)];
  },
};

describe.each(Object.entries(JOURNEYS))("after %s, a level's volume", (_, travel) => {
  it('acts once for each visitor', async () => {
    const game = await newGame({ street: [mine(BANG)] });
    const [worker, entity] = await travel(game, treadOn);
    await treadOn(worker, entity);
    expect(game.events.map(({ name }) => name)).toEqual(['bang', 'bang']);
  });

  it('acts on what is left of all that it names', async () => {
    const targets = [{ scope: 'cellar', name: 'lamp' }, 'bulb'];
    const hatch = { id: 'hatch', near: { scope: 'street', position: vec(50, 0, 0) }, halfWidth: 1, halfHeight: 1 };
    const game = await newGame({
      street: [
        {
          ...mine({ kind: 'pressurePlate', portal: 'hatch', targets, pressed: 'click' }),
          children: [{ name: 'bulb' }],
        },
      ],
      scopes: [{ id: 'cellar', entities: [lamp] }],
      portals: [{ ...hatch, links: [{ far: { scope: 'hall', position: vec(50, 0, 0) } }] }],
    });
    const [worker, entity] = await travel(game, async (first) => {
      first.world.portal('hatch').destroy();
      first.world.scope('cellar').destroy();
      await ticksPass(2, first);
    });
    await treadOn(worker, entity);
    expect([game.events.map(({ name }) => name), entity.children[0].active]).toEqual([['click'], false]);
  });
});

describe.each(['a handover', 'a resumption in its first scope'])("after %s, a level's volume", (journey) => {
  it.each([
    ['once', { once: true }, () => {}],
    ['a cooldown', { cooldown: 1000 }, () => {}],
    ['being switched off', {}, (spent) => Object.assign(spent, { enabled: false })],
    ['being destroyed', {}, (spent) => spent.destroy()],
    ['a new tag', {}, (spent) => Object.assign(spent, { requiredTag: 'Tank' })],
    ['new layers', {}, (spent) => Object.assign(spent, { triggeringLayers: 2 })],
  ])('is still held back by %s', async (_, modifiers, change) => {
    const game = await newGame({ street: [mine({ ...BANG, ...modifiers })] });
    const spend = (worker, entity) => treadOn(worker, entity).then(() => change(game.events[0].volume));
    const [worker, entity] = await JOURNEYS[journey](game, spend);
    await treadOn(worker, entity);
    expect(game.events).toHaveLength(1);
  });
});

describe("a level's volume", () => {
  it('teleports to its target in the scope that it came from', async () => {
    const game = await newGame({ street: [mine({ kind: 'teleport', target: 'lamp' }), lamp] });
    const [b, entity, a] = await JOURNEYS['a handover'](game, () => {});
    const { id } = addBall(entity.scope, 'foot', entity.worldPosition);
    expect((await arrival(a, id)).position).toMatchObject(vec(30, 0, 0));
    expect(b.entity(id)).toBeUndefined();
  });

  it('keeps its target in the scope that it came from, though the next has a namesake', async () => {
    const game = await newGame({
      street: [mine({ kind: 'toggle', action: 'off', targets: ['lamp'] }), lamp],
      hall: [lamp],
    });
    const [b, entity, a] = await JOURNEYS['a handover'](game, () => {});
    await treadOn(b, entity);
    await eventually(() => expect(a.world.scope('street').find('lamp').active).toBe(false));
    expect(entity.scope.find('lamp').active).toBe(true);
  });

  it('keeps a target that left its scope before that was resumed', async () => {
    const { start } = await newGame({ street: [mine({ kind: 'toggle', action: 'off', targets: ['lamp'] }), lamp] });
    const [a, b] = [await start('a', ['street']), await start('b', ['hall'])];
    const target = a.world.scope('street').find('lamp');
    target.teleport(vec(0, 0, 0), undefined, a.world.scope('hall'));
    await a.stop();
    const c = await start('c', ['street']);
    await treadOn(c, c.world.scope('street').find('mine'));
    await eventually(() => expect(b.entity(target.id).active).toBe(false));
  });

  it("comes out of a template's copy, and outlasts it", async () => {
    const front = { id: 'front', near: { scope: 'street', position: vec(9, 0, 0) }, halfWidth: 1, halfHeight: 1 };
    const { start, events } = await newGame({
      scopes: [{ id: 'vault', template: true, entities: [mine(BANG)] }],
      portals: [{ ...front, links: [{ far: { scope: 'vault', position: vec(20, 0, 0) } }] }],
    });
    const [a, b] = [await start('a', ['street']), await start('b', ['hall'])];
    const vault = a.world.portal('front').open('red').far.scope;
    const entity = vault.find('mine');
    await owns(a, 'street', 'vault@red');
    entity.teleport(vec(0, 0, 0), undefined, a.world.scope('street'));
    await ticksPass(2, a);
    vault.destroy();
    entity.moveTo(vec(0, 0, 9));
    await treadOn(b, await arrival(b, entity.id));
    expect(events.map(({ name }) => name)).toEqual(['bang']);
  });

  it.each(['was filtered out on the first worker', 'comes before word of the copy'])(
    "opens its copy's portal from another worker, if it %s",
    async (mishap) => {
      const portal = (id, near, far) => ({
        id,
        near: { scope: near, position: vec(40, 0, 0) },
        halfWidth: 1,
        halfHeight: 1,
        links: [{ far: { scope: far, position: vec(60, 0, 0) } }],
      });
      const { bus, start } = await newGame({
        scopes: [{ id: 'vault', template: true, entities: [mine({ kind: 'door', portal: 'exit' })] }],
        portals: [portal('front', 'street', 'vault'), portal('exit', 'vault', 'street')],
      });
      const isLate = mishap.startsWith('comes');
      const line = lagging(bus, ['shared']);
      const b = await start('b', ['hall'], { bus: line.bus });
      const a = await start('a', ['street'], { triggerFilter: () => isLate });
      line.hold();
      const entity = a.world.portal('front').open('red').far.scope.find('mine');
      entity.teleport(vec(0, 0, 0), undefined, a.world.scope('hall'));
      if (isLate) await arrival(b, entity.id);
      line.release();
      await eventually(() => expect(b.world.portal('exit@red')).toBeDefined());
      addBall((await arrival(b, entity.id)).scope, 'foot', vec(0, 0, 0), { party: 'red' });
      await eventually(() => expect(a.world.portal('exit@red').linkFor('red').isOpen).toBe(true));
    },
  );

  it('is there after a crash, if its entity left and came back since the checkpoint', async () => {
    const { bus, start, events } = await newGame({ street: [mine(BANG)] });
    const line = breakable(bus);
    const a = await start('a', ['street', 'hall'], { ...QUICK, checkpointMs: 1e6, bus: line.bus });
    const entity = a.world.scope('street').find('mine');
    for (const z of [9, 101]) {
      entity.moveTo(vec(0, 0, z));
      await ticksPass(3, a);
    }
    line.cut();
    const b = await start('b', ['street', 'hall'], QUICK);
    await owns(b, 'street', 'hall');
    await treadOn(b, b.entity(entity.id));
    expect([b.entity(entity.id).position.z, events.map(({ name }) => name)]).toEqual([1, ['bang']]);
  });
});
