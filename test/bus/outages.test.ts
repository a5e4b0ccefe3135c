import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import { connectForTest, startServerForTest } from '../support/nats-server.js';
import { findProgram } from '../support/programs.js';
import { bytes, connectBare, findStream, followed, isSame, listen, pattern, text, until, watched } from './support.js';

const upTo = (count) => Array.from({ length: count }, (_, i) => i + 1);

async function startFollower(server, pingInterval = 2000) {
  const program = fileURLToPath(new URL('follower.ts', import.meta.url));
  const child = spawn(process.execPath, ['--import', 'tsx', program, server.url, `${pingInterval}`], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  const lines = [];
  createInterface(child.stdout).on('line', (line) => lines.push(line));
  await until(() => expect(lines).toContain('ready'));
  const seen = (kind) => lines.filter((line) => line.startsWith(kind)).map((line) => Number(line.split(' ')[1]));
  return { child, seen };
}

describe.skipIf(!findProgram('nats'))('the NATS bus', () => {
  it('misses and repeats nothing while the server crashes under writes', async () => {
    const server = await startServerForTest();
    const writer = await connectForTest(server);
    // It comes back late, so it has to catch up.
    const reader = await connectForTest(server, { reconnectTimeWait: 300 });
    const [changes, entries] = [await watched(reader.shared), await followed(reader.handovers)];
    const heard = await listen(reader, 't');
    await writer.files.save('f', 'kept', pattern(600_000));
    for (const n of upTo(60)) {
      expect(await writer.shared.write('k', bytes(`${n}`), n - 1)).toBe(n);
      expect(await writer.handovers.append('t', bytes(`${n}`), n - 1)).toBe(n);
      if (n % 20 !== 15) continue;
      await server.restart();
      expect(await writer.shared.write('k', bytes('stale'), n - 1)).toBeNull();
      expect(await writer.handovers.append('t', bytes('stale'), n - 1)).toBeNull();
    }
    await until(() => expect(changes).toEqual(upTo(60).map((n) => ['k', `${n}`, n])));
    await until(() => expect(entries).toEqual(upTo(60).map((n) => ['t', `${n}`, n])));
    expect(isSame(await reader.files.load('f', 'kept'), pattern(600_000))).toBe(true);
    writer.messages.publish('t', bytes('again'));
    await until(() => expect(heard.map(text)).toEqual(['again']));
  });

  it.each([
    ['the only entry', 0, 1, 10],
    ['whole blocks of entries', 1, 20, 500_000],
  ])('keeps sequences rising over a crash after trimming %s', async (_, others, count, size) => {
    const server = await startServerForTest();
    const { handovers, files } = await connectForTest(server);
    if (others) await handovers.append('other', bytes(''));
    let latest = 0;
    for (const round of upTo(2)) {
      const name = `${round}`;
      const first = await handovers.append(name, bytes(''), 0);
      expect(first).toBeGreaterThan(latest);
      latest = first;
      for (let i = 1; i < count; i++) latest = await handovers.append(name, new Uint8Array(size), latest);
      await handovers.trim(name, latest + 1);
      await files.save(name, name, pattern(size));
      await files.remove(name, name);
      // A 2.10 server that crashes can bring these back, so they are looked for first.
      expect((await followed(handovers)).filter(([topic]) => topic === name)).toEqual([]);
      expect(await files.list(name)).toEqual([]);
      await server.restart();
    }
  });

  it('rejects calls while the server is dead or frozen, and can still be closed', async () => {
    const [dead, frozen] = await Promise.all([startServerForTest(), startServerForTest()]);
    const buses = [await connectForTest(dead), await connectForTest(frozen)];
    await dead.kill();
    frozen.signal('SIGSTOP');
    const calls = buses.flatMap((bus) => [
      bus.leases.write('k', bytes('')),
      bus.leases.read('k'),
      bus.shared.watch(() => {}),
      bus.handovers.follow(() => {}),
      bus.files.list('f'),
      bus.now(),
    ]);
    for (const bus of buses) bus.messages.publish('t', pattern(2_000_000));
    await Promise.all(calls.map((call) => expect(call).rejects.toThrow(/NATS (is out of reach|did not answer)/)));
    await frozen.kill();
    for (const bus of buses) {
      await bus.close();
      bus.messages.publish('t', bytes(''));
      await expect(bus.now()).rejects.toThrow('The bus is closed.');
    }
  });

  it('lets its process end when closed while dialling a frozen server', async () => {
    const server = await startServerForTest();
    const { child } = await startFollower(server, 300);
    server.signal('SIGSTOP');
    child.kill('SIGTERM');
    await until(() => expect(child.exitCode).toBe(0));
  });

  it('goes on when the server has lost its consumer', async () => {
    const server = await startServerForTest();
    const [bus, { manager }] = [await connectForTest(server), await connectBare(server)];
    const entries = await followed(bus.handovers);
    await bus.handovers.append('t', bytes('1'));
    const stream = await findStream(manager, 'handovers');
    const [consumer] = await manager.consumers.list(stream).next();
    await manager.consumers.delete(stream, consumer.name);
    await bus.handovers.append('t', bytes('2'));
    await until(() => expect(entries.map(String)).toEqual(['t,1,1', 't,2,2']));
  });

  it('catches up after a pause in which the server dropped it, and lets its process end', async () => {
    const server = await startServerForTest({ config: 'ping_interval: "100ms", ping_max: 2' });
    const { child, seen } = await startFollower(server);
    const bus = await connectForTest(server);
    const { manager } = await connectBare(server);
    const stream = await findStream(manager, 'handovers');
    const write = () => Promise.all([bus.shared.write('k', bytes('')), bus.handovers.append('t', pattern(100_000))]);
    await write();
    child.kill('SIGSTOP');
    for (const _ of upTo(20)) await write();
    await until(async () => expect((await manager.consumers.list(stream).next())[0]?.push_bound).toBeFalsy());
    for (const _ of upTo(19)) await write();
    child.kill('SIGCONT');
    await until(() => expect([seen('revision'), seen('sequence')]).toEqual([upTo(40), upTo(40)]));

    const farewells = await listen(bus, 'farewell');
    const closed = once(child, 'close');
    await bus.handovers.append('last', bytes(''));
    expect(await closed).toEqual([0, null]);
    await until(() => expect(farewells.map((value) => value.length)).toEqual([3_000_000]));
  });
});
