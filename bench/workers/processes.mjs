// The other processes of a row. They end with this one.
import { fork, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** @returns its URL */
export async function startNats() {
  const store = mkdtempSync(join(tmpdir(), 'portalcast-bench-'));
  const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };
  const server = spawn(process.env.NATS_SERVER ?? 'nats-server', ['-a', '127.0.0.1', '-p', '-1', '-js', '-sd', store], {
    env,
  });
  process.on('exit', () => {
    server.kill('SIGKILL');
    rmSync(store, { recursive: true, force: true, maxRetries: 3 });
  });
  await once(server, 'spawn');
  let log = '';
  while (!log.includes('Server is ready')) log += (await once(server.stderr, 'data'))[0];
  return `nats://${/client connections on (\S+)/.exec(log)[1]}`;
}

/** Starts a script of this folder, and waits until it says that it is ready. */
export async function startScript(name, ...args) {
  const child = fork(new URL(name, import.meta.url), args.map(String));
  process.on('exit', () => child.kill('SIGKILL'));
  await once(child, 'message');
}
