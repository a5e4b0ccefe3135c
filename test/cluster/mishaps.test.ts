// Crashes, slow answers and stops at the moments when they hurt most.
import { describe, expect, it } from 'vitest';
import { vec } from '../support/math.js';
import { BUSES } from '../support/nats-server.js';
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
  startForTest,
  startTown,
  ticksPass,
  townLevel,
} from './town.js';

async function journalOf(bus) {
  const topics = [];
  (await bus.handovers.follow(({ topic }) => topics.push(topic)))();
  return topics.sort();
}

describe.each(BUSES)('on $name', ({ use }) => {
  const newGame = use();

  describe('a clean stop', () => {
    it('saves every scope, though a standby is quick to take the first', async () => {
      const [connect, level] = [newGame(), await townLevel(CELLAR)];
      let isStopping = false;
      const slow = holding(await connect(), 'files', 'save', (folder) => isStopping && folder.endsWith('cellar'));
      const a = await startForTest('a', ['street', 'cellar'], level, slow.bus);
      const b = await startForTest('b', ['street', 'cellar'], level, await connect());
      addBall(a.world.scope('cellar'), 'rat', vec(0, 0, 0));
      isStopping = true;
      const stopped = a.stop();
      await slow.reached();
      await ticksPass(20, b);
      slow.release();
      await stopped;
      await owns(b, 'street', 'cellar');
      expect(names(b, 'cellar')).toEqual(['rat']);
    });

    it('takes no scope in the middle of it', async () => {
      const [connect, level] = [newGame(), await townLevel()];
      const b = await startForTest('b', ['hall'], level, await connect());
      let isArmed = false;
      const claim = holding(await connect(), 'leases', 'read', (key) => isArmed && key === 'hall');
      const save = holding(claim.bus, 'files', 'save', () => isArmed);
      const a = await startForTest('a', ['street', 'hall'], level, save.bus);
      isArmed = true;
      await b.stop();
      await claim.reached();
      addBall(a.world.scope('street'), 'runner', vec(0, 0, 0));
      const stopped = a.stop();
      claim.release();
      const gateway = await startForTest('g', [], level, await connect());
      await ticksPass(5, gateway);
      save.release();
      await stopped;
      expect((await startForTest('c', ['hall'], level, await connect())).stats.scopes).toEqual(['hall']);
    });

    it('is not spoilt by a claim that another worker wins', async () => {
      const [connect, level] = [newGame(), await townLevel()];
      const b = await startForTest('b', ['hall'], level, await connect());
      const claim = holding(await connect(), 'leases', 'write', (key) => key === 'hall');
      const a = await startForTest('a', ['street', 'hall'], level, claim.bus);
      await b.stop();
      await claim.reached();
      const c = await startForTest('c', ['street', 'hall'], level, await connect());
      addBall(a.world.scope('street'), 'runner', vec(0, 0, 0));
      const stopped = a.stop();
      claim.release();
      await stopped;
      await owns(c, 'street', 'hall');
      expect(names(c, 'street')).toEqual(['runner']);
    });

    it('leaves those who come during it to the next owner', async () => {
      const [connect, level] = [newGame(), await townLevel()];
      const a = await startForTest('a', ['street'], level, await connect());
      let isStopping = false;
      const slow = holding(await connect(), 'files', 'save', () => isStopping);
      const arrivals = [];
      const game = (worker) => worker.on('arrived', () => arrivals.push(worker.id));
      const b = await startForTest('b', ['hall'], level, slow.bus, { game });
      addBall(b.world.scope('hall'), 'cat', vec(0, 0, 0));
      isStopping = true;
      const stopped = b.stop();
      await ticksPass(12, a);
      addBall(a.world.scope('street'), 'runner', vec(0, 0, 4)).moveTo(vec(0, 0, 9));
      await ticksPass(12, a);
      slow.release();
      await stopped;
      const c = await startForTest('c', ['hall'], level, await connect());
      expect([arrivals, names(c, 'hall')]).toEqual([[], ['gong', 'cat', 'runner']]);
    });

    it.each(['tick', 'acquired', 'departing'])('may come from a handler of %s', async (event) => {
      const [connect, level] = [newGame(), await townLevel()];
      let stopped = null;
      await startForTest('a', ['street'], level, await connect(), {
        game(worker) {
          worker.on('acquired', ({ scope }) => addBall(scope, 'runner', vec(0, 0, 4)).moveTo(vec(0, 0, 9)));
          worker.on(event, () => {
            if (worker.stats.scopes.length > 0) stopped ??= worker.stop();
          });
        },
      });
      await eventually(() => expect(stopped).not.toBeNull());
      await stopped;
      const b = await startForTest('b', ['street', 'hall'], level, await connect());
      expect([names(b, 'street'), names(b, 'hall')]).toEqual([[], ['gong', 'runner']]);
    });
  });

  describe('an entity', () => {
    it('survives going to a scope just as its own worker resumes that from when it was there before', async () => {
      const [connect, level] = [newGame(), await townLevel()];
      const bus = await connect();
      const line = breakable(await connect());
      const b = await startForTest('b', ['hall'], level, line.bus, { ...QUICK, checkpointMs: 2 ** 30 });
      const fence = holding(bus, 'handovers', 'append', (topic) => topic === 'hall');
      const a = await startForTest('a', ['street', 'hall'], level, fence.bus);
      b.world
        .scope('hall')
        .find('gong')
        .teleport(vec(0, 0, 0), undefined, b.world.scope('street'));
      await eventually(() => expect(names(a, 'street')).toEqual(['gong']));
      line.cut();
      await fence.reached();
      // Its trip is left open until the scope has been resumed, or a step has ended.
      await new Promise((resolve) => {
        const off = a.on('tick', () => {
          off();
          queueMicrotask(() => {
            a.world
              .scope('street')
              .find('gong')
              .teleport(vec(1, 2, 3), undefined, a.world.scope('hall'));
            resolve(fence.release());
          });
        });
      });
      await owns(a, 'street', 'hall');
      await eventually(() => expect([names(a, 'street'), names(a, 'hall')]).toEqual([[], ['gong']]));
      expect(a.world.scope('hall').find('gong').position).toMatchObject(vec(1, 2, 3));
      line.mend();
    });

    it('keeps what it picked up on its way, within one step', async () => {
      const level = await townLevel(CELLAR);
      const connect = newGame();
      const a = await startForTest('a', ['street', 'cellar'], level, await connect());
      const b = await startForTest('b', ['hall'], level, await connect());
      const [street, cellar, hall] = ['street', 'cellar', 'hall'].map((id) => a.world.scope(id));
      const [runner, key] = [addBall(street, 'runner', vec(0, 0, 0)), addBall(cellar, 'key', vec(0, 1, 0))];
      runner.teleport(vec(0, 0, 0), undefined, cellar);
      key.setParent(runner);
      runner.teleport(vec(5, 0, 0), undefined, hall);
      await eventually(() => expect(b.entity(key.id)).toBeDefined());
      expect([b.entity(key.id).parent?.name, b.entity(key.id).position.y]).toEqual(['runner', 1]);
      expect(b.stats.handoversIn).toBe(1);
    });

    it("arrives and is resumed though its own data, or a companion's, cannot be read", async () => {
      const { b, street, start } = await startTown(newGame(), {}, { onError() {} });
      const odd = { data: new (class Vector extends Float32Array {})(3) };
      for (const ball of [addBall(street, 'odd', vec(0, 0, 4), odd), addBall(street, 'next', vec(0, 0, 4))])
        ball.moveTo(vec(0, 0, 9));
      await eventually(() => expect(names(b, 'hall')).toEqual(['gong', 'odd', 'next']));
      Object.assign(b.world.scope('hall').find('odd'), odd);
      await b.stop();
      expect(names(await start('c', ['hall']), 'hall')).toEqual(['gong', 'odd', 'next']);
    });

    it('survives a crash just after it went to a new scope', async () => {
      const [connect, level] = [newGame(), await townLevel()];
      const line = breakable(holding(await connect(), 'shared', 'write', (key) => key.includes('den')).bus);
      const a = await startForTest('a', ['street'], level, line.bus, QUICK);
      const runner = addBall(a.world.scope('street'), 'runner', vec(0, 0, 0));
      await checkpointed(a);
      runner.teleport(vec(0, 0, 0), undefined, a.world.createScope('den'));
      await ticksPass(10, a);
      line.cut();
      const b = await startForTest('a', ['street'], level, await connect());
      await eventually(() => expect(names(b, 'street')).toEqual(['runner']));
    });

    it('survives a crash just after it left a scope that was then destroyed', async () => {
      const [connect, level] = [newGame(), await townLevel(CELLAR)];
      let isArmed = false;
      const slow = holding(await connect(), 'handovers', 'append', () => isArmed);
      const line = breakable(slow.bus);
      const a = await startForTest('a', ['street', 'cellar'], level, line.bus, QUICK);
      const runner = addBall(a.world.scope('cellar'), 'runner', vec(0, 0, 0));
      await checkpointed(a);
      isArmed = true;
      runner.teleport(vec(0, 0, 0), undefined, a.world.scope('street'));
      a.world.scope('cellar').destroy();
      await slow.reached();
      await ticksPass(3, a);
      line.cut();
      const b = await startForTest('a', ['street', 'cellar'], level, await connect());
      await eventually(() => expect(b.entity(runner.id)?.scope.id).toBe('cellar'));
    });

    it('is handed over once when answers from the bus are lost', async () => {
      const [connect, level] = [newGame(), await townLevel()];
      const bus = await connect();
      const forgetful = (part, method) => {
        let calls = 0;
        const call = async (...values) => {
          const result = await bus[part][method](...values);
          if (calls++ % 3 === 0) throw new Error('no answer');
          return result;
        };
        return { ...bus[part], [method]: call };
      };
      const lossy = { ...bus, handovers: forgetful('handovers', 'append'), leases: forgetful('leases', 'write') };
      const a = await startForTest('a', ['street'], level, lossy, { onError() {} });
      const b = await startForTest('b', ['hall'], level, await connect());
      for (let count = 1; count <= 4; count++) {
        addBall(a.world.scope('street'), 'runner', vec(0, 0, 4)).moveTo(vec(0, 0, 9));
        await eventually(() => expect(b.stats.handoversIn).toBe(count));
      }
      await a.stop();
      await ticksPass(3, b);
      expect(b.stats.handoversIn).toBe(4);
    });
  });

  describe('the store', () => {
    it('lets an entry be removed twice, as a retry does', async () => {
      const bus = await newGame()();
      for (const topic of 'abaa') await bus.handovers.append(topic, new Uint8Array(1));
      for (const sequence of [3, 3, 1, 1]) await bus.handovers.remove('a', sequence);
      expect(await journalOf(bus)).toEqual(['a', 'b']);
      expect(await bus.handovers.append('a', new Uint8Array(1), 4)).toBe(5);
    });

    it('does not grow behind an entity that waits for a scope with no owner', async () => {
      const connect = newGame();
      const { a, b, street, start } = await startTown(connect, CELLAR, { checkpointMs: 50 });
      addBall(street, 'waiter', vec(0, 0, 0)).teleport(vec(0, 0, 0), undefined, a.world.scope('cellar'));
      for (let i = 0; i < 10; i++) {
        await ticksPass(1, a);
        addBall(street, 'runner', vec(0, 0, 4)).moveTo(vec(0, 0, 9));
      }
      await eventually(() => expect(b.stats.handoversIn).toBe(10));
      const bus = await connect();
      await eventually(async () => expect(await journalOf(bus)).toEqual(['hall', 'street', 'street']));
      expect(names(await start('c', ['cellar']), 'cellar')).toEqual(['waiter']);
    });

    it.each(['as its owner stops', 'while it has no owner'])('keeps nothing of a scope destroyed %s', async (when) => {
      const connect = newGame();
      const { a, b, street } = await startTown(connect, {}, { checkpointMs: 50 });
      const den = b.world.createScope('den');
      await checkpointed(b);
      await eventually(() => expect(a.world.scope('den')).toBeDefined());
      const bus = await connect();
      const keys = new Set<string>();
      (await bus.leases.watch(({ key }) => keys.add(key)))();
      const key = [...keys].find((name) => name.startsWith('den'));
      if (when === 'as its owner stops') den.destroy();
      await b.stop();
      const left = a.world.scope('den');
      if (left) addBall(street, 'late', vec(0, 0, 0)).teleport(vec(0, 0, 0), undefined, left);
      await ticksPass(2, a);
      left?.destroy();
      await eventually(async () => {
        const stored = [(await bus.leases.read(key)).value, await bus.files.list(`checkpoints of ${key}`)];
        expect([...stored, await journalOf(bus)]).toEqual([null, [], ['hall', 'street']]);
      });
      expect(await bus.files.list('checkpoints of hall')).toHaveLength(1);
    });

    it('keeps no file of a handover that a crash cut short', async () => {
      const [connect, level] = [newGame(), await townLevel()];
      const bus = await connect();
      const slow = holding(bus, 'handovers', 'append', (_topic, _value, expected) => expected !== undefined);
      const line = breakable(slow.bus);
      const a = await startForTest('a', ['street'], level, line.bus, QUICK);
      addBall(a.world.scope('street'), 'barge', vec(0, 0, 4), { data: new Uint8Array(300_000) }).moveTo(vec(0, 0, 9));
      await slow.reached();
      line.cut();
      expect(await bus.files.list('passages from street')).toHaveLength(1);
      await startForTest('a', ['street'], level, await connect());
      await eventually(async () => expect(await bus.files.list('passages from street')).toEqual([]));
    });
  });
});
