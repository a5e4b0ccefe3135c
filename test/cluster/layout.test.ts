// Changes to scopes, portals and links that race with each other, with a crash, or with a takeover.
import { describe, expect, it } from 'vitest';
import { vec } from '../support/math.js';
import { BUSES } from '../support/nats-server.js';
import { sphere } from '../support/shapes.js';
import {
  addBall,
  breakable,
  CELLAR,
  checkpointed,
  eventually,
  holding,
  names,
  owns,
  QUICK,
  solid,
  startForTest,
  startTown,
  ticksPass,
  townLevel,
} from './town.js';

const HERE = vec(0, 0, 0);
const gate = (id, scope, far) => ({
  id,
  near: { scope, position: vec(9, 0, 0) },
  halfWidth: 1,
  halfHeight: 1,
  links: [{ far: { scope: far } }],
});
const VAULT = {
  scopes: [{ id: 'vault', template: true, entities: [solid('gold', vec(0, 0, 9), sphere(1))] }],
  portals: [gate('front', 'street', 'vault'), gate('back', 'hall', 'vault')],
};
const everyoneIn = (id, ...workers) => workers.flatMap((worker) => names(worker, id)).sort();
const isOpen = ({ world }, id = 'door') => world.portal(id).links[0].isOpen;

describe.each(BUSES)('on $name', ({ use }) => {
  const newGame = use();

  describe('a scope that two workers make at once', () => {
    it('is one scope, with everyone who was in either', async () => {
      const { a, b, street, hall, start } = await startTown(newGame());
      const acquired = [];
      const dens = [street, hall].map((home, i) => {
        [a, b][i].on('acquired', ({ scope }) => acquired.push(scope.id));
        const den = home.world.createScope('den');
        addBall(home, `comer ${i}`, HERE).teleport(HERE, undefined, den);
        addBall(den, `goer ${i}`, HERE).teleport(HERE, undefined, home.world.scope('street'));
        den.createEntity({ name: `hat ${i}`, parent: addBall(den, `native ${i}`, HERE, { data: i }) });
        home.world.createPortal({ id: `burrow ${i}`, near: { scope: den }, halfWidth: 1, halfHeight: 1 });
        return den;
      });
      const all = ['comer 0', 'comer 1', 'hat 0', 'hat 1', 'native 0', 'native 1'];
      await eventually(() => expect([names(a, 'den').length, names(b, 'den').length].sort()).toEqual([0, 6]));
      await ticksPass(3, a, b);
      expect([everyoneIn('den', a, b), acquired]).toEqual([all, ['den']]);
      expect(dens.map(({ world, destroyed }) => [destroyed, world.portals.length])).toEqual([
        [false, 3],
        [false, 3],
      ]);

      await Promise.all([a.stop(), b.stop()]);
      const c = await start('c', ['street', 'hall']);
      await eventually(() => expect(everyoneIn('den', c)).toEqual(all));
      expect(everyoneIn('street', c)).toEqual(['goer 0', 'goer 1']);
      expect(c.world.scope('den').find('hat 1').parent.data).toBe(1);
    });

    it("has a template's contents once", async () => {
      const { a, b, start } = await startTown(newGame(), VAULT);
      a.world.portal('front').open('red');
      b.world.portal('back').open('red');
      for (const { id, world } of [a, b]) {
        const vault = world.scope('vault@red');
        vault.createEntity({ name: `mark ${id}`, parent: vault.find('gold') });
      }
      const all = ['gold', 'mark a', 'mark b'];
      await eventually(() => expect(everyoneIn('vault@red', a, b)).toEqual(all));
      await Promise.all([a.stop(), b.stop()]);
      const c = await start('c', ['street', 'hall']);
      await eventually(() => expect(everyoneIn('vault@red', c)).toEqual(all));
      expect([isOpen(c, 'front'), isOpen(c, 'back')]).toEqual([true, true]);
    });

    it('keeps everyone though the later maker stops at once', async () => {
      const [connect, level] = [newGame(), await townLevel()];
      const line = breakable(await connect());
      const a = await startForTest('a', ['street'], level, await connect());
      const b = await startForTest('b', ['hall'], level, line.bus);
      line.cut();
      for (const { id, world } of [a, b]) addBall(world.createScope('den'), id, HERE);
      await new Promise((resolve) => a.on('acquired', resolve));
      await ticksPass(3, a);
      const stopped = b.stop();
      line.mend();
      await stopped;
      await eventually(() => expect(everyoneIn('den', a)).toEqual(['a', 'b']));
    });

    /** Has `b` lose a race for the den while entities go through it. Its later appends to the journal are held up. */
    async function interruptMerge(appends) {
      const [connect, level] = [newGame(), await townLevel()];
      let left = Infinity;
      const journal = holding(await connect(), 'handovers', 'append', () => left-- <= 0);
      const line = breakable(journal.bus);
      const a = await startForTest('a', ['street'], level, await connect(), { checkpointMs: 50 });
      const b = await startForTest('b', ['hall'], level, line.bus, QUICK);
      const hall = b.world.scope('hall');
      const [comer, porter, late] = ['comer', 'porter', 'late'].map((name) => addBall(hall, name, HERE));
      const parcel = hall.createEntity({ name: 'parcel', parent: porter, position: vec(0, 1, 0) });
      await checkpointed(b);
      const stepped = () => new Promise((resolve) => b.on('tick', resolve));
      line.cut();
      a.world.createScope('den');
      const den = b.world.createScope('den');
      for (const entity of [comer, porter]) entity.teleport(vec(3, 0, 0), undefined, den);
      for (let i = 0; i < 2; i++) await stepped();
      parcel.setParent(null);
      porter.teleport(HERE, undefined, hall);
      for (let i = 0; i < 2; i++) await stepped();
      late.teleport(HERE, undefined, den);
      await owns(a, 'street', 'den');
      left = appends;
      line.mend();
      await journal.reached();
      line.cut();
      const expectEveryoneOnce = async (c) => {
        const everyone = () => [...everyoneIn('den', a), ...everyoneIn('hall', c)].sort();
        await eventually(() => expect(everyone()).toEqual(['comer', 'gong', 'late', 'parcel', 'porter']));
        const bus = await connect();
        await eventually(async () => {
          const keys = new Set();
          (await bus.leases.watch(({ key, value }) => (value ? keys.add(key) : keys.delete(key))))();
          expect(keys.size).toBe(3);
        });
        await ticksPass(3, a, c);
        expect(everyone()).toEqual(['comer', 'gong', 'late', 'parcel', 'porter']);
      };
      const restart = async () => startForTest('b', ['hall'], level, await connect(), { checkpointMs: 50 });
      return { a, b, line, journal, restart, expectEveryoneOnce };
    }

    it.each([1, 2, 3, 4])('loses and doubles nobody in a crash after %i entries of the merge', async (appends) => {
      const { a, restart, expectEveryoneOnce } = await interruptMerge(appends);
      await expectEveryoneOnce(await restart());
      if (appends > 1) expect(a.world.scope('den').find('parcel').worldPosition).toMatchObject(vec(3, 1, 0));
    });

    it.each([2, 3])(
      'keeps everyone if the later maker is cut off after %i entries, and comes back',
      async (appends) => {
        const { a, b, line, journal, expectEveryoneOnce } = await interruptMerge(appends);
        await eventually(() => expect(names(a, 'den')).toContain('comer'));
        journal.release();
        line.mend();
        await expectEveryoneOnce(b);
      },
    );
  });

  describe('a scope that is destroyed and made again in one step', () => {
    function remakeCellar({ world }) {
      const [street, old] = [world.scope('street'), world.scope('cellar')];
      const [leaver, stayer] = [old.find('leaver'), old.find('stayer')];
      for (const entity of [leaver, stayer]) entity.teleport(HERE, undefined, street);
      old.destroy();
      const cellar = world.createScope('cellar');
      for (const entity of [street.find('comer'), stayer]) entity.teleport(HERE, undefined, cellar);
      addBall(cellar, 'newborn', HERE).teleport(HERE, undefined, street);
    }

    it.each([0, 1, 2, 3, 4, 5, 6])('loses nobody in a crash after %i writes', async (writes) => {
      const [connect, level] = [newGame(), await townLevel(CELLAR)];
      let left = Infinity;
      const isTooLate = () => left-- <= 0;
      const journal = holding(await connect(), 'handovers', 'append', isTooLate);
      const line = breakable(holding(journal.bus, 'shared', 'write', isTooLate).bus);
      const a = await startForTest('a', ['street', 'cellar'], level, line.bus, QUICK);
      for (const name of ['leaver', 'stayer']) addBall(a.world.scope('cellar'), name, HERE);
      addBall(a.world.scope('street'), 'comer', HERE);
      await checkpointed(a);
      left = writes;
      remakeCellar(a);
      await eventually(() => expect(left).toBeLessThanOrEqual(writes < 6 ? -1 : 0));
      await ticksPass(3, a);
      line.cut();
      const b = await startForTest('a', ['street', 'cellar'], level, await connect(), { ...QUICK, leaseMs: 2000 });
      await owns(b, 'street', 'cellar');
      const everyone = [...names(b, 'street'), ...names(b, 'cellar')].filter((name) => name !== 'newborn');
      expect(everyone.sort()).toEqual(['comer', 'leaver', 'stayer']);
    });

    it('has its new portals on every worker', async () => {
      const { a, b } = await startTown(newGame(), { ...CELLAR, portals: [gate('hatch', 'cellar', 'street')] });
      a.world.scope('cellar').destroy();
      const near = { scope: a.world.createScope('cellar') };
      a.world.createPortal({ id: 'hatch', near, halfWidth: 2, halfHeight: 2 });
      await eventually(() => expect(b.world.portal('hatch')?.halfWidth).toBe(2));
      await ticksPass(5, a, b);
      expect(b.world.portal('hatch')?.near.scope).toBe(b.world.scope('cellar'));
    });
  });

  describe('a worker that was cut off', () => {
    it('changes no layout once its scopes have been taken, and is put right', async () => {
      const [connect, level] = [newGame(), await townLevel(VAULT)];
      const line = breakable(await connect());
      const a = await startForTest('a', ['street', 'hall'], level, line.bus, QUICK);
      addBall(a.world.scope('street'), 'runner', HERE);
      await checkpointed(a);
      line.cut();
      a.world.portal('door').links[0].close();
      a.world.createScope('den');
      a.world.scope('street').destroy();
      const b = await startForTest('b', ['street', 'hall'], level, await connect());
      await owns(b, 'street', 'hall');
      line.mend();
      await owns(a);
      await ticksPass(10, a, b);
      for (const worker of [a, b]) {
        expect(worker.world.scopes.map(({ id }) => id).sort()).toEqual(['hall', 'street']);
        expect(isOpen(worker)).toBe(true);
      }
      await b.stop();
      await eventually(() => expect(names(a, 'street')).toEqual(['runner']));
      a.world.portal('front').open('red');
      expect(names(a, 'vault@red')).toEqual(['gold']);
    });

    const CHANGES = {
      'closes a door': (world) => world.portal('door').links[0].close(),
      'destroys a scope': (world) => world.scope('cellar').destroy(),
      'makes a scope': (world) => world.createScope('den'),
    };

    it.each(Object.keys(CHANGES))('lands no write that was on its way, which %s', async (change) => {
      const [connect, level] = [newGame(), await townLevel(CELLAR)];
      const slow = holding(await connect(), 'shared', 'write', (key) => key.startsWith('['));
      const line = breakable(slow.bus);
      const a = await startForTest('a', ['street', 'cellar'], level, line.bus, QUICK);
      CHANGES[change](a.world);
      await slow.reached();
      line.cut();
      const b = await startForTest('b', ['cellar'], level, await connect());
      await owns(b, 'cellar');
      slow.release();
      await ticksPass(5, b);
      line.mend();
      await ticksPass(10, a, b);
      const c = await startForTest('c', [], level, await connect());
      for (const worker of [a, b, c]) {
        expect(worker.world.scopes.map(({ id }) => id).sort()).toEqual(['cellar', 'hall', 'street']);
        expect(isOpen(worker)).toBe(true);
      }
      b.world.createScope('den');
      await owns(b, 'cellar', 'den');
    });

    it.each(Object.keys(CHANGES))('does not, by its takeover, spoil the write of another that %s', async (change) => {
      const [connect, level] = [newGame(), await townLevel(CELLAR)];
      const slow = holding(await connect(), 'shared', 'write', (key) => key.startsWith('['));
      const a = await startForTest('a', ['street'], level, slow.bus);
      const viewOf = (worker) => [worker.world.scopes.map(({ id }) => id).sort(), isOpen(worker)];
      CHANGES[change](a.world);
      const changed = viewOf(a);
      await slow.reached();
      const b = await startForTest('b', ['hall'], level, await connect());
      slow.release();
      await eventually(() => expect([viewOf(a), viewOf(b)]).toEqual([changed, changed]));
    });

    it('keeps its changes if nobody took its scopes', async () => {
      const [connect, level] = [newGame(), await townLevel()];
      const line = breakable(await connect());
      const a = await startForTest('a', ['street'], level, line.bus, QUICK);
      const b = await startForTest('b', ['hall'], level, await connect());
      line.cut();
      a.world.portal('door').links[0].close();
      await ticksPass(70, b);
      line.mend();
      await eventually(() => expect(isOpen(b)).toBe(false));
    });

    it('overwrites nothing newer, though it has no lease to lose', async () => {
      const [connect, level] = [newGame(), await townLevel(CELLAR)];
      const line = breakable(await connect());
      const gateway = await startForTest('g', [], level, line.bus, QUICK);
      const a = await startForTest('a', ['street', 'cellar'], level, await connect());
      line.cut();
      gateway.world.portal('door').links[0].close();
      gateway.world.scope('cellar').destroy();
      a.world.portal('door').links[0].setFar({ scope: a.world.scope('hall'), position: vec(0, 0, 7) });
      a.world.scope('cellar').destroy();
      addBall(a.world.createScope('cellar'), 'rat', HERE);
      await ticksPass(70, a);
      line.mend();
      await eventually(() => expect([isOpen(gateway), gateway.world.scope('cellar')?.id]).toEqual([true, 'cellar']));
      expect([isOpen(a), names(a, 'cellar')]).toEqual([true, ['rat']]);
    });
  });
});
