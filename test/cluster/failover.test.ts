import { createHit } from 'portalcast';
import { memoryBus, startWorker } from 'portalcast/cluster';
import { describe, expect, it } from 'vitest';
import { vec } from '../support/math.js';
import { BUSES } from '../support/nats-server.js';
import { boxMesh, sphere } from '../support/shapes.js';
import {
  addBall,
  breakable,
  CELLAR,
  checkpointed,
  eventually,
  owns,
  shoot,
  shootExactly,
  solid,
  startForTest,
  startTown,
  ticksPass,
  townLevel,
  volume,
} from './town.js';

const QUICK = { leaseMs: 600, checkpointMs: 50, onError() {} };
const names = (scope) => scope.entities.map(({ name }) => name).sort();

describe.each(BUSES)('failover, on $name', ({ use }) => {
  const newGame = use();

  it('has a standby resume a scope whole after a clean stop', async () => {
    const hallHas = [
      solid('vase', vec(5, 0, 0), sphere(1)),
      solid('lift', vec(9, 0, 0), boxMesh(1)),
      volume('trap', vec(-9, 0, 0), { kind: 'despawn', once: true }),
    ];
    const { a, b, street, hall, start } = await startTown(newGame(), { hall: hallHas });
    const events = [];
    const standby = await start('c', ['hall'], {
      game: (worker) => worker.on('acquired', ({ scope, resumed }) => events.push([scope.id, resumed])),
    });
    expect([standby.stats.scopes, standby.world.scope('hall').remote]).toEqual([[], true]);
    const mouse = addBall(hall, 'mouse', vec(-9, 0, 0));
    await eventually(() => expect(mouse.destroyed).toBe(true));
    const guard = addBall(hall, 'guard', vec(0, 0, 106), { data: { health: 3 } });
    hall.find('vase').destroy();
    hall.find('lift').moveTo(vec(9, 4, 0));
    hall.find('gong').data.note = 'D';
    await b.stop();

    await owns(standby, 'hall');
    const resumed = standby.world.scope('hall');
    expect([events, names(resumed)]).toEqual([[['hall', true]], ['gong', 'guard', 'lift', 'trap']]);
    expect([standby.entity(guard.id).data, resumed.find('gong').data]).toEqual([{ health: 3 }, { note: 'D' }]);
    expect(shoot(standby, resumed, { from: vec(9, 4, -5), tick: 0 }).entity.name).toBe('lift');
    await eventually(() => expect(shoot(a, street).entity?.id).toBe(guard.id));
    const second = addBall(resumed, 'second mouse', vec(-9, 0, 0));
    await ticksPass(3, standby);
    expect(second.destroyed).toBe(false);
  });

  it('loses and doubles nobody who crossed after the last checkpoint', async () => {
    const [connect, level] = [newGame(), await townLevel({ scopes: [{ id: 'cellar' }] })];
    const line = breakable(await connect());
    const a = await startForTest('a', ['street', 'cellar'], level, line.bus, { ...QUICK, checkpointMs: 2000 });
    const b = await startForTest('b', ['hall'], level, await connect());
    const [street, cellar] = ['street', 'cellar'].map((id) => a.world.scope(id));
    const [leaver, mover, stayer] = ['leaver', 'mover', 'stayer'].map((name) => addBall(street, name, vec(0, 0, 4)));
    const pet = street.createEntity({ name: 'pet', parent: leaver });
    await eventually(() => expect(a.stats.checkpoints).toBeGreaterThanOrEqual(4));
    pet.setParent(null);
    leaver.moveTo(vec(0, 0, 9));
    mover.teleport(vec(1, 2, 3), undefined, cellar);
    const comer = addBall(b.world.scope('hall'), 'comer', vec(0, 0, 106));
    comer.moveTo(vec(0, 0, 100));
    await eventually(() => expect([a.entity(comer.id), b.entity(leaver.id)]).not.toContain(undefined));
    await shootExactly(a, street, { from: vec(0.6, 0, 0) });

    line.cut();
    stayer.moveTo(vec(0, 0, 9));
    const c = await startForTest('c', ['street'], level, await connect());
    const d = await startForTest('d', ['cellar'], level, await connect());
    await Promise.all([owns(c, 'street'), owns(d, 'cellar')]);
    // The old owner comes back, and still has that last crossing to hand in.
    const lost = [];
    a.on('lost', ({ scope }) => lost.push(scope.id));
    line.mend();
    await owns(a);
    await ticksPass(5, a, b, c, d);
    const living = (worker, id) => names(worker.world.scope(id));
    expect([living(c, 'street'), living(d, 'cellar'), living(b, 'hall')]).toEqual([
      ['comer', 'pet', 'stayer'],
      ['mover'],
      ['gong', 'leaver'],
    ]);
    expect([lost, pet.destroyed]).toEqual([['street', 'cellar'], true]);
  });

  it('stops acting while it cannot renew its lease, and goes on with nothing lost if nobody took it', async () => {
    const line = breakable(await newGame()());
    const a = await startForTest('a', ['street'], await townLevel(), line.bus, QUICK);
    line.cut();
    const runner = addBall(a.world.scope('street'), 'runner', vec(0, 0, 0));
    await new Promise((resolve) => setTimeout(resolve, QUICK.leaseMs));
    const { tick } = a.world;
    await new Promise((resolve) => setTimeout(resolve, 100));
    expect(a.world.tick).toBe(tick);
    line.mend();
    await ticksPass(2, a);
    expect(a.entity(runner.id)).toBe(runner);
  });

  it('lets a worker that is restarted after a crash take its scopes back', async () => {
    const [connect, level] = [newGame(), await townLevel()];
    const line = breakable(await connect());
    const first = await startForTest('a', ['street'], level, line.bus, QUICK);
    const { id } = addBall(first.world.scope('street'), 'runner', vec(0, 0, 0));
    await checkpointed(first);
    line.cut();
    const second = await startForTest('a', ['street'], level, await connect());
    expect(second.entity(id).name).toBe('runner');
    expect(second.world.scope('street').createEntity().id).not.toBe(id);
    await expect(first.stop()).rejects.toThrow('worker "a" stopped without a last checkpoint: the bus did not answer');
  });

  it("resumes a party's copy of a room, with its volumes", async () => {
    const vault = {
      id: 'vault',
      template: true,
      entities: [solid('gold', vec(0, 0, 9), sphere(1)), volume('pit', vec(9, 0, 0), { kind: 'despawn' })],
    };
    const gate = {
      id: 'gate',
      near: { scope: 'hall' },
      halfWidth: 1,
      halfHeight: 1,
      links: [{ far: { scope: 'vault' } }],
    };
    const { b, start } = await startTown(newGame(), { scopes: [vault], portals: [gate] });
    const standby = await start('c', ['hall']);
    const acquired = new Promise((resolve) =>
      b.on('acquired', ({ scope, resumed }) => resolve([names(scope), resumed])),
    );
    b.world.portal('gate').open('red');
    expect(await acquired).toEqual([['gold', 'pit'], false]);
    addBall(b.world.scope('vault@red'), 'thief', vec(5, 0, 0));
    const aim = { from: vec(0, 0, -1), asker: { party: 'red' } };
    await eventually(async () =>
      expect((await shootExactly(standby, standby.world.scope('hall'), aim)).entity?.name).toBe('gold'),
    );
    await b.stop();
    await owns(standby, 'hall', 'vault@red');
    const copy = standby.world.scope('vault@red');
    expect(names(copy)).toEqual(['gold', 'pit', 'thief']);
    copy.find('thief').moveTo(vec(9, 0, 0));
    await eventually(() => expect(names(copy)).toEqual(['gold', 'pit']));
  });

  it('keeps what the game did when the level is edited between runs', async () => {
    const connect = newGame();
    const chest = solid('chest', vec(1, 0, 0), boxMesh(1), { data: 'full' });
    const before = await townLevel({
      street: [solid('wall', vec(5, 0, 0), sphere(1)), chest, solid('sign', vec(0, 9, 0), sphere(1))],
    });
    const first = await startForTest('a', ['street'], before, await connect());
    first.world.scope('street').find('chest').data = 'empty';
    first.world.scope('street').find('sign').tag = 'read';
    addBall(first.world.scope('street'), 'runner', vec(0, 0, 0));
    first.world.portal('door').links[0].close();
    await first.stop();

    const after = await townLevel({
      street: [solid('bench', vec(0, 5, 0), sphere(1)), solid('wall', vec(7, 0, 0), sphere(1)), chest],
    });
    after.portals[0].links[0].far.position = vec(0, 0, 200);
    const { world } = await startForTest('a', ['street'], after, await connect());
    const street = world.scope('street');
    expect([names(street), street.find('wall').position.x, street.find('chest').data]).toEqual([
      ['bench', 'chest', 'runner', 'wall'],
      7,
      'empty',
    ]);
    expect(world.portal('door').links[0]).toMatchObject({ isOpen: false, far: { position: { z: 200 } } });
  });

  it('leaves out a child that an edit to the level gives to an entity that is gone', async () => {
    const connect = newGame();
    const first = await startForTest('a', ['street'], await townLevel({ street: [{ name: 'cart' }] }), await connect());
    first.world.scope('street').find('cart').destroy();
    await first.stop();
    const edited = await townLevel({ street: [{ name: 'cart', children: [{ name: 'wheel' }] }] });
    expect((await startForTest('a', ['street'], edited, await connect())).world.scope('street').entities).toHaveLength(
      0,
    );
  });

  it('keeps a link closed when an edit to the level leads it to another scope', async () => {
    const connect = newGame();
    const first = await startForTest('a', ['street'], await townLevel({ scopes: CELLAR.scopes }), await connect());
    first.world.portal('door').links[0].close();
    await first.stop();

    const edited = await townLevel({ scopes: CELLAR.scopes });
    edited.portals[0].links[0].far.scope = 'cellar';
    const [link] = (await startForTest('a', ['street'], edited, await connect())).world.portal('door').links;
    expect([link.far.scope.id, link.isOpen]).toEqual(['cellar', false]);
  });

  it('saves all that can travel of values that cannot travel whole', async () => {
    const errors = [];
    const { b, hall, start } = await startTown(newGame(), {}, { onError: ({ message }) => errors.push(message) });
    const gong = hall.find('gong');
    const bag = new Map().set('key', new Uint8Array([2])).set('owner', gong);
    const data: Record<string, unknown> = {
      gold: 7,
      bag,
      seen: new Set([1, hall]),
      steps: [1, () => {}, 3],
      think() {},
    };
    data.self = data;
    const guard = addBall(hall, 'guard', vec(0, 0, 0), { data, replicated: { mood: 'calm', target: gong } });
    guard.colliders[0].data = { armour: 2 };
    await b.stop();

    const resumed = (await start('c', ['hall'])).entity(guard.id);
    expect(resumed.data).toEqual({
      gold: 7,
      bag: new Map([['key', new Uint8Array([2])]]),
      seen: new Set([1]),
      steps: [1, undefined, 3],
      self: resumed.data,
    });
    expect([resumed.replicated, resumed.colliders[0].data]).toEqual([{ mood: 'calm' }, { armour: 2 }]);
    expect(errors).toEqual([expect.stringContaining('of entity "guard" cannot be sent to another process')]);
  });

  it('trims the journal and old checkpoints', async () => {
    const connect = newGame();
    const { a, b, street } = await startTown(connect, {}, { checkpointMs: 50 });
    for (let i = 0; i < 10; i++) {
      addBall(street, 'runner', vec(0, 0, 4)).moveTo(vec(0, 0, 9));
      await ticksPass(1, a);
    }
    await eventually(() => expect(b.stats.handoversIn).toBe(10));
    const bus = await connect();
    await eventually(async () => {
      const topics = [];
      (await bus.handovers.follow(({ topic }) => topics.push(topic)))();
      expect([topics.sort(), (await bus.files.list('checkpoints of hall')).length]).toEqual([['hall', 'street'], 1]);
    });
  });
});

describe('starting a worker', () => {
  it('needs no bus for one worker', async () => {
    const worker = await startWorker({ id: 'a', level: await townLevel(), scopes: ['street', 'hall'] });
    const hit = createHit();
    worker.queries.raycast(null, worker.world.scope('street'), vec(0, 0, 0), vec(0, 0, 1), 100, hit);
    expect(hit.entity.name).toBe('gong');
    await Promise.all([worker.stop(), worker.stop()]);
  });

  it.each([
    [{ scopes: ['attic'] }, 'scopes: the level has no scope "attic", only "street", "hall"'],
    [{ scopes: 'street' }, /^scopes must be an array/],
    [{ id: 4 }, /^id must be/],
    [{ level: Promise.resolve() }, /is an await missing/],
    [{ bus: Promise.resolve() }, /^bus must be/],
    [{ bandDepth: -1 }, /^bandDepth must be/],
    [{ leaseMs: NaN }, /^leaseMs must be/],
    [{ game: () => expect.fail('from the game') }, 'from the game'],
  ])('refuses %o', async (options, message) => {
    await expect(startWorker({ id: 'a', level: await townLevel(), scopes: ['street'], ...options })).rejects.toThrow(
      message,
    );
  });

  it('refuses to join workers that run another tick rate or level', async () => {
    const [bus, level] = [memoryBus(), await townLevel()];
    await startForTest('a', ['street'], level, bus);
    await expect(startWorker({ id: 'b', level, scopes: ['hall'], bus, tickRate: 30 })).rejects.toThrow(
      'worker "a" runs another tickRate',
    );
    const other = await townLevel({ hall: [solid('stair', vec(0, 0, 0), boxMesh(1))] });
    await expect(startWorker({ id: 'b', level: other, scopes: ['hall'], bus })).rejects.toThrow(
      'worker "a" runs another level',
    );
  });

  it('goes on ticking when a handler throws, and reports it', async () => {
    const errors = [];
    const worker = await startForTest('a', ['street'], await townLevel(), memoryBus(), {
      onError: ({ message }) => errors.push(message),
    });
    worker.on('tick', () => expect.fail('at once'));
    worker.on('tick', async () => expect.fail('later'));
    await ticksPass(3, worker);
    expect(errors).toEqual(['at once', 'later']);
  });
});
