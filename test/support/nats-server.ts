import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { memoryBus } from '../../src/cluster/bus/memory-bus.js';
import { findProgram } from './programs.js';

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
      child = spawn(findProgram('nats'), [...flags, '-p', `${port}`], { stdio: ['ignore', 'ignore', 'pipe'] });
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

function useMemory() {
  return () => {
    const bus = memoryBus();
    return async () => bus;
  };
}

function useNats() {
  let server: Awaited<ReturnType<typeof startNatsServer>>;
  beforeAll(async () => {
    server = await startNatsServer();
  });
  afterAll(() => server.stop());
  return () => {
    const namespace = randomUUID();
    return () => connectForTest(server, { namespace });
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
export const BUSES = [
  { name: 'memory', use: useMemory },
  ...(findProgram('nats') ? [{ name: 'NATS', use: useNats }] : []),
];
