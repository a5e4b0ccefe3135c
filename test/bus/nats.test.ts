import { natsBus } from 'portalcast/nats';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { certificateForTest } from '../support/certificate.js';
import { CAN_REPLICATE, connectForTest, startNatsCluster, startServerForTest } from '../support/nats-server.js';
import { findProgram } from '../support/programs.js';
import { bytes, connectBare, findStream, followed, isSame, listen, pattern, text, until, watched } from './support.js';

const program = findProgram('nats');

describe.skipIf(!program)('natsBus', () => {
  it('keeps namespaces apart', async () => {
    const server = await startServerForTest();
    const namespaces = [undefined, '', 'a.b', 'a b', 'A.b', '>', '\ud800', '\ud801', 'x'.repeat(5000)];
    const buses = await Promise.all(namespaces.map((namespace) => connectForTest(server, { namespace })));
    const heard = await Promise.all(buses.map((bus) => listen(bus, 't')));
    for (const [i, bus] of buses.entries()) {
      bus.messages.publish('t', bytes(`${i}`));
      await bus.leases.write('k', bytes(`${i}`));
      await bus.handovers.append('t', bytes(`${i}`));
      await bus.files.save('f', `${i}`, bytes(''));
    }
    for (const [i, bus] of buses.entries()) {
      expect(await watched(bus.leases)).toEqual([['k', `${i}`, 1]]);
      expect(await followed(bus.handovers)).toEqual([['t', `${i}`, 1]]);
      expect(await bus.files.list('f')).toEqual([`${i}`]);
      expect(heard[i].map(text)).toEqual([`${i}`]);
    }
    const named = await connectForTest(server, { namespace: 'portalcast' });
    expect(text((await named.leases.read('k')).value)).toBe('0');
  });

  it('lets many start at once', async () => {
    const server = await startServerForTest();
    const buses = await Promise.all(Array.from({ length: 12 }, () => connectForTest(server)));
    for (const [i, bus] of buses.entries()) expect(await bus.leases.write('k', bytes(''), i)).toBe(i + 1);
  });

  it('fits a small max_payload, and gives nothing of which a part was lost', async () => {
    const server = await startServerForTest({ config: 'max_payload: 4096' });
    const [bus, { nats, manager }] = [await connectForTest(server), await connectBare(server)];
    const heard = await listen(bus, 't');
    const parts = [];
    nats.subscribe('*.messages.t', { callback: (_, message) => parts.push(message) });
    await nats.flush();
    bus.messages.publish('t', pattern(10_000));
    await until(() => expect(parts.length).toBe(3));
    for (const { subject, data, headers } of [parts[0], parts[2]]) nats.publish(subject, data, { headers });
    nats.publish(parts[0].subject, bytes('after'));
    await until(() => expect(heard.map((value) => value.length)).toEqual([10_000, 5]));

    await bus.files.save('f', 'n', pattern(10_000));
    expect(isSame(await bus.files.load('f', 'n'), pattern(10_000))).toBe(true);
    const stream = await findStream(manager, 'files');
    await manager.streams.deleteMessage(stream, (await manager.streams.info(stream)).state.last_seq);
    expect([await bus.files.load('f', 'n'), await bus.files.list('f')]).toEqual([null, ['n']]);
    await bus.files.remove('f', 'n');
    const { state } = await manager.streams.info(stream, { subjects_filter: '>' });
    expect(Object.keys(state.subjects)).toEqual([expect.stringMatching(/\.clock$/)]);
  });

  it('says when there is no JetStream, or no server', async () => {
    const server = await startServerForTest({ jetStream: false });
    await expect(connectForTest(server)).rejects.toThrow(/needs JetStream \(start nats-server with -js\)/);
    await server.kill();
    await expect(connectForTest(server)).rejects.toThrow(`Cannot connect to NATS at ${server.url}`);
  });

  it('refuses bad options', async () => {
    const server = await startServerForTest();
    for (const replicas of [0, 1.5, 6, NaN]) {
      await expect(connectForTest(server, { replicas })).rejects.toThrow(/replicas must be a whole number/);
    }
    await expect(connectForTest(server, { namespace: 7 })).rejects.toThrow(/namespace must be text/);
    await expect(natsBus({ servers: `tls://127.0.0.1:${server.port}` })).rejects.toThrow(/does not support 'tls'/);
  });

  it('passes credentials on, and never repeats them', async () => {
    const server = await startServerForTest({ config: 'authorization { user: game, password: "s@cret" }' });
    const at = (credentials) => ({ servers: `nats://${credentials}@127.0.0.1:${server.port}` });
    for (const options of [{ user: 'game', pass: 's@cret' }, at('game:s%40cret')]) {
      expect(await (await connectForTest(server, options)).leases.read('k')).toBeNull();
    }
    for (const options of [{}, { user: 'game', pass: 'wrong' }, at('game:wrong')]) {
      const { message } = await connectForTest(server, options).catch((error) => error);
      expect(message).toMatch(/refused the credentials/);
      expect(message).not.toContain('wrong');
    }
  });

  it.skipIf(!findProgram('openssl'))('runs over TLS, and checks the certificate', async () => {
    const { cert: certificate, key } = certificateForTest();
    const server = await startServerForTest({ config: `tls { cert_file: '${certificate}', key_file: '${key}' }` });
    await expect(connectForTest(server)).rejects.toThrow(/self.signed certificate/);
    const bus = await connectForTest(server, { tls: { caFile: certificate } });
    expect(await bus.leases.write('k', bytes(''))).toBe(1);
  });

  it('repeats an append that the server puts off because a rival is on its way', async () => {
    const server = await startServerForTest();
    const [bus, { nats, manager }] = [await connectForTest(server), await connectBare(server)];
    const name = await findStream(manager, 'handovers');
    const { subjects } = (await manager.streams.info(name)).config;
    // No server can be made to give this answer at will, so a client gives it once in the stream's place.
    await manager.streams.update(name, { subjects: ['elsewhere'] });
    const requests = nats.subscribe(subjects[0], { max: 1 });
    await nats.flush();
    const appended = bus.handovers.append('t', bytes('once'), 0);
    for await (const request of requests) {
      await manager.streams.update(name, { subjects });
      request.respond(JSON.stringify({ error: { code: 400, err_code: 10164, description: 'wrong last sequence' } }));
    }
    expect(await appended).toBe(1);
    expect(await followed(bus.handovers)).toEqual([['t', 'once', 1]]);
  });

  it.runIf(CAN_REPLICATE)('reads nothing older than a watcher has been given, though the leader lags', async () => {
    const servers = await startNatsCluster();
    onTestFinished(() => servers.stop());
    const { leases } = await connectForTest(servers, { replicas: 3 });
    const { nats, manager } = await connectBare(servers);
    const name = await findStream(manager, 'leases');
    const entries = await watched(leases);
    // The lag is too brief to meet at will, so the leader's answers from before the write are given once more.
    const early = new Map([
      [`$JS.API.STREAM.INFO.${name}`, await nats.request(`$JS.API.STREAM.INFO.${name}`)],
      [`$JS.API.STREAM.MSG.GET.${name}`, await nats.request(`$JS.API.STREAM.MSG.GET.${name}`, '{"seq":1}')],
    ]);
    await leases.write('k', bytes('held'));
    await until(() => expect(entries).toHaveLength(1));
    const requests = vi.spyOn(Object.getPrototypeOf(nats), 'request');
    onTestFinished(() => requests.mockRestore());
    requests.mockImplementationOnce(async (subject) => early.get(subject));
    expect(await leases.read('k')).toEqual({ key: 'k', value: bytes('held'), revision: 1 });
  });

  it('takes replicas from 2.10 on, and before that refuses them, asked for or found', async () => {
    const single = await startServerForTest();
    await connectForTest(single);
    const streams = await (await connectBare(single)).manager.streams.list().next();
    const { config } = streams.find((stream) => stream.config.name.endsWith('leases'));
    const server = await startNatsCluster();
    onTestFinished(() => server.stop());
    const { manager } = await connectBare(server, 500);
    await until(() => manager.streams.add({ ...config, num_replicas: 3 }));
    for (const replicas of [3, 1]) {
      const opening = connectForTest(server, { replicas });
      if (!CAN_REPLICATE)
        await expect(opening).rejects.toThrow(/3 replicas, which needs nats-server 2\.10.*two workers at once/);
      else expect(await (await opening).leases.write(`${replicas}`, bytes(''), 0)).toBeGreaterThan(0);
    }
  });
});
