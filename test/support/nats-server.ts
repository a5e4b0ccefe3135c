import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { memoryBus } from '../../src/cluster/bus/memory-bus.js';
import { findProgram } from './programs.js';

const program = findProgram('nats');
/** Whether nats-server is 2.10 or later. */
export const CAN_REPLICATE = !!program && !/ v2\.\d\./.test(execFileSync(program, ['--version'], { encoding: 'utf8' }));

/** Starts a real nats-server on a free loopback port, with a store of its own. `config` is a config file's text. */
export async function startNatsServer({ jetStream = true, config = '' } = {}) {
  const store = mkdtempSync(join(tmpdir(), 'portalcast-nats-'));
  const configPath = join(store, 'server.conf');
  writeFileSync(configPath, config);
  const flags = ['-a', '127.0.0.1', '-c', configPath, ...(jetStream ? ['-js', '-sd', store] : [])];
  let child: ReturnType<typeof spawn>;

  const launch = (port) =>
    new Promise<number>((resolve, reject) => {
      let log = '';
      child = spawn(program, [...flags, '-p', `${port}`], { stdio: ['ignore', 'ignore', 'pipe'] });
      child.on('error', reject).on('close', () => reject(new Error(`nats-server stopped:\n${log}`)));
      child.stderr.on('data', (text) => {
        log += text;
        const listening = /client connections on 127\.0\.0\.1:(\d+).*Server is ready/s.exec(log);
        if (listening) resolve(Number(listening[1]));
      });
    });
  const kill = async () => {
    if (child.kill('SIGKILL')) await once(child, 'exit');
  };

  const port = await launch(-1);
  return {
    url: `nats://127.0.0.1:${port}`,
    port,
    /** Ends it as a crash would. */
    kill,
    /** Sends it a signal, such as SIGSTOP. */
    signal: (name) => child.kill(name),
    /** Kills it if it runs, and starts it on the same port and store. */
    async restart() {
      await kill();
      await launch(port);
    },
    /** Kills it and removes its store. */
    async stop() {
      await kill();
      rmSync(store, { recursive: true, force: true });
    },
  };
}

async function freePorts(count) {
  const holders = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(holders.map((holder) => once(holder, 'listening')));
  const ports = holders.map((holder) => holder.address().port);
  await Promise.all(holders.map((holder) => once(holder.close(), 'close')));
  return ports;
}

/** Starts a cluster of three servers on loopback. Each is named by its index in `nodes`. */
export async function startNatsCluster() {
  const addresses = (await freePorts(3)).map((port) => `127.0.0.1:${port}`);
  const routes = addresses.map((address) => `"nats://${address}"`);
  const nodes = await Promise.all(
    addresses.map((at, i) =>
      startNatsServer({ config: `server_name: "${i}"\ncluster { name: c, listen: "${at}", routes: [${routes}] }` }),
    ),
  );
  return { nodes, url: nodes.map(({ url }) => url), stop: () => Promise.all(nodes.map((node) => node.stop())) };
}

/** Starts a server that stops when the running test ends. */
export async function startServerForTest(options = {}) {
  const server = await startNatsServer(options);
  onTestFinished(() => server.stop());
  return server;
}

/** Connects to a server, and closes the bus when the running test ends. */
export async function connectForTest(server, options = {}) {
  const { natsBus } = await import('../../src/nats/index.js');
  const bus = await natsBus({ servers: server.url, ...options });
  onTestFinished(() => bus.close());
  return bus;
}

export function useMemory() {
  return () => {
    const bus = memoryBus();
    return async () => bus;
  };
}

function useNats(replicas = 1) {
  let server: Awaited<ReturnType<typeof startNatsServer | typeof startNatsCluster>>;
  beforeAll(async () => {
    server = await (replicas > 1 ? startNatsCluster() : startNatsServer());
  });
  afterAll(() => server.stop());
  return () => {
    const namespace = randomUUID();
    return () => connectForTest(server, { namespace, replicas });
  };
}

/**
 * Every bus that can run here. Call `use` in the suite's body, and what it returns in each test:
 *
 *     describe.each(BUSES)('on $name', ({ use }) => {
 *       const newGame = use();
 *       it('...', async () => {
 *         const connect = newGame();                        // an empty namespace
 *         const [a, b] = [await connect(), await connect()]; // closed when the test ends
 */
export const BUSES = [{ name: 'memory', use: useMemory }, ...(program ? [{ name: 'NATS', use: useNats }] : [])];

/** The same for NATS with three replicas, which is slow to start and so serves few suites. */
export const REPLICATED_BUSES = CAN_REPLICATE ? [{ name: 'replicated NATS', use: () => useNats(3) }] : [];
