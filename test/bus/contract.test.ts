import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { BUSES, REPLICATED_BUSES } from '../support/nats-server.js';
import { bytes, followed, isSame, listen, pattern, text, until, watched } from './support.js';

const LONG = 'x'.repeat(70_000);
const ODD_NAMES = [
  '',
  '_',
  'a',
  'A',
  'a.b',
  'a_002eb',
  '.',
  '*',
  '>',
  'a b',
  'a\r\nPUB b 0',
  '\0',
  '__proto__',
  'clock',
]
  .concat(['дверь🚪', '\ud800', '\ud801', '\ufffd', '=', 'x'.repeat(200), 'x'.repeat(201)])
  .concat([`${LONG}\ud800`, `${LONG}\ud801`]);

describe.each([...BUSES, ...REPLICATED_BUSES])('the $name bus', ({ use }) => {
  const newGame = use();
  const pair = () => {
    const connect = newGame();
    return Promise.all([connect(), connect()]);
  };

  it('delivers messages later, in order, to every subscriber of the topic', async () => {
    const [a, b] = await pair();
    const [own, far, other] = [await listen(a, 't'), await listen(b, 't'), await listen(b, 'u')];
    const sent = Array.from({ length: 2000 }, (_, i) => pattern(i % 300, i));
    for (const value of sent) a.messages.publish('t', value);
    expect(own).toEqual([]);
    await until(() => expect([own.length, far.length]).toEqual([2000, 2000]));
    expect(far.every((value, i) => isSame(value, sent[i]) && isSame(own[i], sent[i]))).toBe(true);
    expect(far[1]).toStrictEqual(sent[1]);
    expect(other).toEqual([]);
  });

  it('carries big messages of two senders whole, in order with small ones', async () => {
    const [a, b] = await pair();
    const heard = await listen(b, 't');
    const sizes = [1, 2 ** 20 - 256, 2 ** 20, 3_500_000, 2];
    for (const size of sizes)
      for (const [seed, bus] of [a, b].entries()) bus.messages.publish('t', pattern(size, seed));
    await until(() => expect(heard.length).toBe(10));
    for (const seed of [0, 1]) {
      const values = heard.filter((value) => value[0] === seed);
      expect(values.map((value) => value.length)).toEqual(sizes);
      expect(values.every((value) => isSame(value, pattern(value.length, seed)))).toBe(true);
    }
  });

  it('calls no handler after its subscription has ended', async () => {
    const [bus] = await pair();
    const late = vi.fn();
    const ends = [bus.messages.subscribe('t', late), await bus.shared.watch(late), await bus.handovers.follow(late)];
    const seen = [await listen(bus, 't'), await watched(bus.shared), await followed(bus.handovers)];
    bus.messages.publish('t', bytes('1'));
    const writes = [bus.shared.write('k', bytes('1')), bus.handovers.append('t', bytes('1'))];
    for (const end of ends) end();
    await Promise.all(writes);
    await until(() => expect(seen.map((items) => items.length)).toEqual([1, 1, 1]));
    expect(late).not.toHaveBeenCalled();
  });

  it('reports a handler that throws, and goes on', async () => {
    const [bus] = await pair();
    const report = vi.spyOn(console, 'error').mockImplementation(() => {});
    onTestFinished(() => report.mockRestore());
    const faulty = () => {
      throw new Error('faulty');
    };
    bus.messages.subscribe('t', faulty);
    await bus.shared.watch(faulty);
    await bus.handovers.follow(faulty);
    const heard = await listen(bus, 't');
    for (const value of [bytes('1'), bytes('2')]) {
      bus.messages.publish('t', value);
      await bus.shared.write('k', value);
      await bus.handovers.append('t', value);
    }
    await until(() => expect(report).toHaveBeenCalledTimes(6));
    expect(heard.map(text)).toEqual(['1', '2']);
  });

  it('writes a key only at the expected revision', async () => {
    const [{ leases, shared }] = await pair();
    expect(await leases.read('k')).toBeNull();
    expect(await leases.write('k', bytes('no'), 7)).toBeNull();
    const first = await leases.write('k', bytes('1'), 0);
    expect(await leases.write('k', bytes('no'), 0)).toBeNull();
    const other = await leases.write('other', bytes(''));
    const second = await leases.write('k', bytes('2'), first);
    expect([first, other, second]).toEqual([1, 2, 3]);
    expect(await leases.write('k', bytes('no'), first)).toBeNull();
    expect(await leases.read('k')).toEqual({ key: 'k', value: bytes('2'), revision: 3 });
    expect((await leases.read('other')).value).toEqual(bytes(''));
    expect(await shared.read('k')).toBeNull();

    await leases.erase('k');
    expect(await leases.read('k')).toEqual({ key: 'k', value: null, revision: 4 });
    expect(await leases.write('k', bytes('no'), 0)).toBeNull();
    expect(await leases.write('k', bytes('3'), 4)).toBe(5);
  });

  it('purges a key unless it has been written since', async () => {
    const [{ shared }] = await pair();
    for (const key of 'akkb') await shared.write(key, bytes(key));
    await shared.purge('k', 2);
    expect((await shared.read('k')).revision).toBe(3);
    await shared.purge('k', 3);
    expect([await shared.read('k'), (await watched(shared)).map(String)]).toEqual([null, ['a,a,1', 'b,b,4']]);
    expect([await shared.write('k', bytes(''), 3), await shared.write('k', bytes(''), 0)]).toEqual([null, 5]);
  });

  it('lets one of several racing writers win', async () => {
    const buses = await pair();
    for (let latest = 0; latest < 50; latest++) {
      const race = (write) => Promise.all([...buses, ...buses].map(write));
      const revisions = await race((bus) => bus.leases.write('k', bytes(''), latest));
      const sequences = await race((bus) => bus.handovers.append('t', bytes(''), latest));
      expect([revisions.filter(Boolean), sequences.filter(Boolean)]).toEqual([[latest + 1], [latest + 1]]);
    }
  });

  it('gives a watcher every key before resolving, and then each change', async () => {
    const [a, b] = await pair();
    for (const [key, value] of ['a1', 'b2', 'a3', 'c4']) await a.shared.write(key, bytes(value));
    await a.shared.erase('c');
    const entries = await watched(b.shared);
    expect(entries.splice(0).map(String)).toEqual(['b,2,2', 'a,3,3', 'c,,5']);
    const changes = Array.from({ length: 40 }, (_, i) => ['a', `${i}`, 6 + i]);
    await Promise.all(changes.map(([key, value]) => a.shared.write(key, bytes(value))));
    await until(() => expect(entries).toEqual(changes));
  });

  it('saves, lists, loads and removes files of any size', async () => {
    const [a, b] = await pair();
    const sizes = [0, 1, 2 ** 18, 2_500_000];
    for (const size of sizes) await a.files.save('f', `${size}`, pattern(size));
    await a.files.save('g', '1', bytes('g'));
    expect((await b.files.list('f')).sort()).toEqual(sizes.map(String).sort());
    for (const size of sizes) expect(isSame(await b.files.load('f', `${size}`), pattern(size))).toBe(true);
    for (const size of [...sizes, 'absent']) await b.files.remove('f', `${size}`);
    expect(await a.files.list('f')).toEqual([]);
    expect(await a.files.load('f', '2500000')).toBeNull();
    expect(await a.files.load('g', '1')).toStrictEqual(bytes('g'));
  });

  it('keeps one log, and trims a topic of it', async () => {
    const [{ handovers }, b] = await pair();
    const live = await followed(b.handovers);
    for (const [topic, value] of ['a1', 'b2', 'a3', 'a4']) await handovers.append(topic, bytes(value));
    await until(() => expect(live.map(String)).toEqual(['a,1,1', 'b,2,2', 'a,3,3', 'a,4,4']));
    for (const before of [0, 1]) await handovers.trim('a', before);
    expect(await followed(b.handovers)).toEqual(live);
    await handovers.trim('a', 4);
    expect((await followed(b.handovers)).map(String)).toEqual(['b,2,2', 'a,4,4']);
    expect(await handovers.append('a', bytes('no'), 3)).toBeNull();
    expect(await handovers.append('a', bytes('5'), 4)).toBe(5);
    await handovers.trim('a', Infinity);
    expect((await followed(b.handovers)).map(String)).toEqual(['b,2,2']);
    expect(await handovers.append('a', bytes('6'), 0)).toBeGreaterThan(5);
  });

  it('takes values up to 512 kB in tables and the log, and refuses more', async () => {
    const [bus] = await pair();
    const most = pattern(512 * 1024);
    await bus.shared.write('k', most);
    expect(isSame((await bus.shared.read('k')).value, most)).toBe(true);
    for (let i = 0; i < 12; i++) await bus.handovers.append('t', most);
    const tooBig = new Uint8Array(most.length + 1);
    await expect(bus.shared.write('k', tooBig)).rejects.toThrow(/"k" has 524289 bytes, over the limit/);
    await expect(bus.handovers.append('t', tooBig)).rejects.toThrow(/over the limit/);
    expect((await followed(bus.handovers)).length).toBe(12);
  });

  it('keeps odd names as text, and apart', async () => {
    const [bus] = await pair();
    const heard = await Promise.all(ODD_NAMES.map((name) => listen(bus, name)));
    const expected = ODD_NAMES.map((name, i) => [name, `${i}`, i + 1]);
    for (const [name, value] of expected) {
      bus.messages.publish(name, bytes(value));
      await bus.shared.write(name, bytes(value), 0);
      await bus.handovers.append(name, bytes(value), 0);
      await bus.files.save(name, name, bytes(value));
    }
    expect(heard.map((values) => values.map(text))).toEqual(expected.map(([, value]) => [value]));
    expect(await watched(bus.shared)).toEqual(expected);
    expect(await followed(bus.handovers)).toEqual(expected);
    for (const [name, value] of expected) {
      expect(await bus.files.list(name)).toEqual([name]);
      expect(text(await bus.files.load(name, name))).toBe(value);
      await bus.files.remove(name, name);
      await bus.shared.erase(name);
      expect(await bus.shared.read(name)).toMatchObject({ key: name, value: null });
    }
  });

  it('tells the time', async () => {
    const [a, b] = await pair();
    const first = await a.now();
    expect(Math.abs(first - Date.now())).toBeLessThan(60_000);
    await until(async () => expect(await b.now()).toBeGreaterThan(first));
  });
});
