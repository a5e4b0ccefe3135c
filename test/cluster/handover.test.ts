import { lastCheckpoint } from 'portalcast';
import { describe, expect, it } from 'vitest';
import { vec } from '../support/math.js';
import { BUSES } from '../support/nats-server.js';
import { gridMesh, sphere } from '../support/shapes.js';
import {
  addBall,
  eventually,
  holding,
  shoot,
  shootExactly,
  solid,
  startForTest,
  startTown,
  ticksPass,
  townLevel,
  volume,
} from './town.js';

const arrival = (worker, id) => eventually(() => worker.entity(id) ?? expect.fail('not there yet'));

describe.each(BUSES)('a handover, on $name', ({ use }) => {
  const newGame = use();

  it('brings an entity once, with its id, subtree and data', async () => {
    const { a, b, street, hall } = await startTown(newGame());
    const data = { items: new Map([['key', 2n]]), path: new Float32Array([1, 2]), seen: new Set(['inn']) };
    data.self = data;
    data.aim = new (class Vector extends Float32Array {})([0, 1]);
    const runner = addBall(street, 'runner', vec(0, 0, 4), {
      tag: 'Player',
      layer: 3,
      party: 'red',
      data,
      replicated: [1],
    });
    const hat = street.createEntity({ name: 'hat', parent: runner, position: vec(0, 0.5, 0) });
    hat.addCollider({ shape: gridMesh(2, 0.2), scale: vec(1, -1, 2), layer: 4, data: 'felt' }).enabled = false;
    hat.active = false;
    const events = [];
    a.world.on('crossed', ({ entity }) => Object.assign(entity.data, { turned: true }));
    a.on('departing', ({ entity }) => events.push(['departing', entity.id]));
    b.on('arrived', ({ entity, from }) => events.push(['arrived', entity.id, from]));

    expect(runner.moveTo(vec(0, 0, 9))).toBe(a.world.portal('door').links[0]);
    expect([runner.scope.id, runner.position.z]).toEqual(['hall', 109]);
    const copy = await arrival(b, runner.id);
    expect(copy).toMatchObject({
      name: 'runner',
      tag: 'Player',
      layer: 3,
      party: 'red',
      replicated: [1],
      ghost: false,
    });
    data.aim = new Float32Array([0, 1]);
    expect([copy.scope, copy.position.z, copy.data, copy.data.self]).toEqual([hall, 109, data, copy.data]);
    expect(copy.data.turned).toBe(true);
    expect(copy.children).toMatchObject([{ id: hat.id, name: 'hat', active: false }]);
    expect(copy.children[0].colliders).toMatchObject([{ enabled: false, layer: 4, data: 'felt' }]);
    expect(runner).toMatchObject({ destroyed: true, handedOver: true });
    expect(() => runner.moveTo(vec(0, 0, 0))).toThrow(/"runner" has been handed over/);

    await ticksPass(8, a, b);
    expect(events).toEqual([
      ['departing', runner.id],
      ['arrived', runner.id, 'street'],
    ]);
    expect([a.entity(runner.id), a.world.scope('hall').find('runner')]).toEqual([undefined, undefined]);
    expect([a.stats.handoversOut, b.stats.handoversIn]).toEqual([1, 1]);
  });

  it("copies instances of the game's classes as structuredClone does", async () => {
    const { b, street } = await startTown(newGame());
    class Purse {
      coins = 3;
      toJSON() {
        return 'a purse';
      }
    }
    const bag = new (class Bag extends Map {})([['purse', new Purse()]]);
    bag.set('itself', bag);
    const runner = addBall(street, 'runner', vec(0, 0, 4), { data: { bag } });
    runner.moveTo(vec(0, 0, 6));
    expect((await arrival(b, runner.id)).data).toStrictEqual(structuredClone({ bag }));
  });

  it('carries an entity that is too large for one message', async () => {
    const { b, street } = await startTown(newGame());
    const barge = addBall(street, 'barge', vec(0, 0, 4), { data: new Uint8Array(3_000_000).fill(7) });
    barge.moveTo(vec(0, 0, 6));
    expect((await arrival(b, barge.id)).data.every((byte) => byte === 7)).toBe(true);
  });

  it.each([
    ['a function', () => ({ onHit() {} })],
    ['a live Entity', (street) => ({ target: street.createEntity() })],
  ])('is refused before anything changes when the data holds %s', async (what, makeData) => {
    const { a, street } = await startTown(newGame(), {}, { onError() {} });
    const runner = addBall(street, 'runner', vec(0, 0, 4), { data: makeData(street) });
    const refusal = `data of entity "runner" cannot be sent to another process: it holds ${what}`;
    expect(() => runner.moveTo(vec(0, 0, 9))).toThrow(refusal);
    expect(() => runner.teleport(vec(0, 0, 9), undefined, a.world.scope('hall'))).toThrow(refusal);
    expect([runner.scope, runner.position.z]).toEqual([street, 4]);
  });

  it('keeps one live copy of each of a crowd that goes to and fro, and gives each all its letters', async () => {
    const { a, b, street } = await startTown(newGame());
    const ids = Array.from(
      { length: 30 },
      (_, i) => addBall(street, `${i}`, vec(0, 0, 4.5), { data: { trips: 0, letters: 0 } }).id,
    );
    let most = 0;
    for (const worker of [a, b]) {
      worker.on('message', ({ entity }) => entity.data.letters++);
      worker.on('tick', () => {
        for (const id of ids) {
          const entity = worker.entity(id);
          most = Math.max(most, [a, b].filter((owner) => owner.entity(id)).length);
          if (!entity || entity.data.trips === 10 || (id + worker.world.tick) % 2) continue;
          entity.moveTo(vec(0, 0, worker === a ? 5.5 : 104.5));
          entity.data.trips++;
          worker.send(entity, 'after you');
        }
      });
    }
    await eventually(() =>
      expect(ids.map((id) => a.entity(id)?.data)).toEqual(ids.map(() => ({ trips: 10, letters: 10 }))),
    );
    expect(most).toBe(1);
  });

  it('leaves a ghost in the doorway with no gap, and lets a rewound shot find it on the side it was on', async () => {
    const { a, b, street, hall } = await startTown(newGame(), {}, { tickRate: 20, historyTicks: 200 });
    const runner = addBall(street, 'runner', vec(0, 0, 4));
    await ticksPass(2, a, b);
    const crossedAt = a.world.tick + 1;
    runner.moveTo(vec(0, 0, 6));
    await eventually(() => expect(runner.destroyed).toBe(true));
    expect(a.world.scope('hall').find('runner')).toMatchObject({ id: runner.id, ghost: true });
    await ticksPass(3, a, b);

    const fromHall = { from: vec(0, 0, 110), along: vec(0, 0, -1) };
    const cases = [
      [-1, 'street', 4],
      [-0.75, 'street', 4.5],
      [-0.25, 'hall', 5.5],
      [0, 'hall', 6],
      [1, 'hall', 6],
    ];
    for (const [ticks, scopeId, z] of cases) {
      const tick = crossedAt + ticks;
      const hits = [await shootExactly(a, street, { tick }), await shootExactly(b, hall, { ...fromHall, tick })];
      expect(hits.map(({ scope, entity, distance }) => [scope.id, entity.id, distance])).toEqual([
        [scopeId, runner.id, expect.closeTo(z - 0.25, 9)],
        [scopeId, runner.id, expect.closeTo(9.75 - z, 9)],
      ]);
    }
    expect(shoot(b, hall, { ...fromHall, tick: crossedAt }).entity).toBe(b.entity(runner.id));
    expect(await shootExactly(b, hall, { ...fromHall, tick: crossedAt - 1, asker: b.entity(runner.id) })).toBeNull();
  });

  it('lets a handler give a traveller a child and call it back, or send that on alone', async () => {
    const { a, b, street } = await startTown(newGame());
    const runner = addBall(street, 'runner', vec(0, 0, 4));
    let [hat, letter] = [];
    a.world.on('crossed', ({ entity }) => {
      [hat, letter] = ['hat', 'letter'].map((name) => entity.scope.createEntity({ name, parent: entity }));
      letter.setParent(null);
      entity.teleport(vec(0, 0, 0), undefined, street);
    });
    runner.moveTo(vec(0, 0, 9));
    await eventually(() => expect(b.entity(letter.id).position.z).toBe(109));
    expect([runner.destroyed, runner.children.length, hat.scope.id]).toEqual([false, 1, 'street']);
  });

  it('leaves a ghost that exact queries find for as long as the journal takes', async () => {
    const connect = newGame();
    const level = await townLevel();
    let isSlow = false;
    const slow = holding(await connect(), 'handovers', 'append', () => isSlow);
    const a = await startForTest('a', ['street'], level, slow.bus);
    const b = await startForTest('b', ['hall'], level, await connect());
    const runner = addBall(a.world.scope('street'), 'runner', vec(0, 0, 4));
    isSlow = true;
    runner.moveTo(vec(0, 0, 6));
    await slow.reached();
    await ticksPass(10, a, b);
    const hit = await shootExactly(b, b.world.scope('hall'), { from: vec(0, 0, 110), along: vec(0, 0, -1) });
    slow.release();
    expect(hit?.entity.id).toBe(runner.id);
  });

  it('waits for a scope that has no owner yet', async () => {
    const { b, street, start } = await startTown(newGame());
    await b.stop();
    const runner = addBall(street, 'runner', vec(0, 0, 4));
    runner.moveTo(vec(0, 0, 9));
    await eventually(() => expect(runner.destroyed).toBe(true));
    expect((await arrival(await start('c', ['hall']), runner.id)).position.z).toBe(109);
  });

  it("lets the level's volumes reach into another worker's scope", async () => {
    const { a, b, street, hall } = await startTown(newGame(), {
      street: [
        volume('flag', vec(-10, 0, 0), { kind: 'checkpoint' }),
        volume('lever', vec(-20, 0, 0), { kind: 'toggle', action: 'off', targets: [{ name: 'gong', scope: 'hall' }] }),
        volume('out', vec(-30, 0, 0), { kind: 'teleport', target: { name: 'back', scope: 'hall' } }),
      ],
      hall: [volume('back', vec(40, 0, 0), { kind: 'teleport', target: { name: 'out', scope: 'street' } })],
    });
    const runner = addBall(street, 'runner', vec(-5, 0, 0));
    for (const x of [-10, -20, -30]) {
      runner.moveTo(vec(x, 0, 0));
      await ticksPass(2, a);
    }
    const copy = await arrival(b, runner.id);
    await ticksPass(5, a, b);
    expect([copy.destroyed, copy.position.x, hall.find('gong').active]).toEqual([false, 40, false]);
    expect(lastCheckpoint(copy)).toMatchObject({ name: 'flag', id: street.find('flag').id, position: { x: -10 } });
  });

  it('keeps a door open that volumes on both sides hold', async () => {
    const opener = (name, z) => volume(name, vec(0, 0, z), { kind: 'door', portal: 'door' });
    const { a, b, street, hall } = await startTown(newGame(), {
      street: [opener('out', 4)],
      hall: [opener('in', 106), solid('mat', vec(5, 0, 105), sphere(1))],
    });
    const [first, second] = [addBall(street, 'first', vec(0.7, 0, 4)), addBall(hall, 'second', vec(0.7, 0, 106))];
    const isOpen = () => [a, b].map(({ world }) => world.portal('door').links[0].isOpen);
    await ticksPass(3, a, b);
    first.destroy();
    await ticksPass(3, a, b);
    await eventually(() => expect(isOpen()).toEqual([true, true]));
    second.destroy();
    await eventually(() => expect(isOpen()).toEqual([false, false]));
  });
});
