// Runs workers as processes on a real NATS server, does them harm, and then counts their entities.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { startNatsCluster, startNatsServer } from '../support/nats-server.js';
import { Random } from '../support/random.js';
import { LEVEL, SCOPES, SPAWNED, WALKERS } from './town.js';
import { judge } from './verdict.js';

const GAME = fileURLToPath(new URL('game.mjs', import.meta.url));
const LEASE_MS = 800;
const PATIENCE_MS = 60_000;

/** `a` and `b` start with two scopes each. The standbys cut across them, so that a takeover splits a worker's scopes. */
const ROSTER = { a: ['north', 'east'], b: ['south', 'west'], c: ['east', 'south'], d: ['west', 'north'] };

async function until(what, isMet) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await isMet())) {
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
    await sleep(20);
  }
}

class Cluster {
  workers = new Map();
  faults = [];
  order = 'rest';
  level: string;
  log: string;

  constructor(
    readonly cli,
    readonly server,
    readonly random,
  ) {
    this.level = join(cli.folder, 'ring.level.json');
    this.log = join(cli.folder, 'walkers.log');
    writeFileSync(this.level, JSON.stringify(LEVEL));
    writeFileSync(this.log, '');
  }

  get all() {
    return [...this.workers.values()];
  }

  get notes() {
    const lines = readFileSync(this.log, 'utf8').split('\n').slice(0, -1);
    return lines.map((line) => JSON.parse(line));
  }

  async start(id) {
    const worker = { id, scopes: new Set(), isUp: false, checkpoints: 0, census: null, run: null };
    const onLine = (line) => {
      const { event, ...fields } = JSON.parse(line);
      if (event === 'acquired') worker.scopes.add(fields.scope);
      else if (event === 'lost') worker.scopes.delete(fields.scope);
      else if (event === 'census') worker.census = fields;
      else if (event === 'started') worker.isUp = true;
      else worker.checkpoints = fields.checkpoints;
    };
    const options = `--lease ${LEASE_MS} --checkpoint 400 --stats 0.1 --json --id ${id} --scopes ${ROSTER[id]}`;
    const CHAOS = JSON.stringify({ seed: 1 + this.random.below(2 ** 30), spawned: SPAWNED, log: this.log });
    const urls = [this.server.url].flat();
    const nats = [...urls.flatMap((url) => ['--nats', url]), '--replicas', `${urls.length}`];
    const args = ['worker', this.level, '--game', GAME, ...nats, ...options.split(' ')];
    worker.run = this.cli.spawn(args, { env: { CHAOS }, onLine });
    worker.run.child.stdin.on('error', () => {}).write(`${this.order}\n`);
    this.workers.set(id, worker);
    await until(`worker ${id} to start`, () => {
      if (worker.run.child.exitCode !== null) throw new Error(`worker ${id} did not start: ${worker.run.err}`);
      return worker.isUp;
    });
  }

  async end({ id, run }, signal) {
    this.workers.delete(id);
    run.child.kill(signal);
    const code = await run.exited;
    // Outages are reported, and a worker that was starved of time may have lost a lease as it stopped.
    const errors = run.err.split('\n').filter((line) => /^\S/.test(line) && !/NATS|503|had lost a lease/.test(line));
    this.faults.push(...errors.map((line) => `worker ${id} said: ${line}`));
    if (![signal, 0, 3].includes(code)) this.faults.push(`worker ${id} ended with ${code}`);
  }

  tell(order) {
    this.order = order;
    for (const { run } of this.all) run.child.stdin.write(`${order}\n`);
  }

  /** Waits until each scope has one owner. */
  settle(workers = this.all) {
    const owned = () => workers.flatMap(({ scopes }) => [...scopes]).sort();
    return until('one owner for each scope', () => `${owned()}` === `${SCOPES.toSorted()}`);
  }

  async count() {
    for (const worker of this.all) worker.census = null;
    this.tell('count');
    await until('the census', () => this.all.every(({ census }) => census));
    const doors = new Set(this.all.map(({ census }) => `${census.doors}`));
    return { roots: this.all.flatMap(({ census }) => census.roots), doorsAgree: doors.size === 1 };
  }

  /** Counts once nobody is on their way any more, or once they have had ample time. */
  async countAtRest() {
    await this.settle();
    await sleep(300);
    for (let tries = 0; ; tries++) {
      const census = await this.count();
      if ((census.roots.length === WALKERS.length && census.doorsAgree) || tries === 50) return census;
      await sleep(200);
    }
  }

  pickServer() {
    return this.server.nodes ? this.random.pick(this.server.nodes) : this.server;
  }

  pickOwner() {
    return this.random.pick(this.all.filter(({ scopes }) => scopes.size > 0));
  }
}

const HARMS = {
  async kill(cluster) {
    const victim = cluster.pickOwner();
    await cluster.end(victim, 'SIGKILL');
    await cluster.start(victim.id);
  },
  async pause(cluster) {
    const victim = cluster.pickOwner();
    victim.run.child.kill('SIGSTOP');
    await cluster.settle(cluster.all.filter((worker) => worker !== victim));
    await sleep(cluster.random.below(LEASE_MS));
    victim.run.child.kill('SIGCONT');
  },
  async natsRestart(cluster) {
    const server = cluster.pickServer();
    await server.kill();
    await sleep(cluster.random.below(2 * LEASE_MS));
    await server.restart();
  },
  /** The owner still has crossings to hand in when it wakes, as the bus was down before it was paused. */
  async pauseInOutage(cluster) {
    const server = cluster.pickServer();
    await server.kill();
    await sleep(LEASE_MS / 4);
    await Promise.all([HARMS.pause(cluster), server.restart()]);
  },
  async cleanStop(cluster) {
    const victim = cluster.pickOwner();
    await cluster.end(victim, 'SIGTERM');
    await cluster.start(victim.id);
  },
};

/** Goes on until the walkers have made that many lasting crossings, and each harm has been done. */
export async function runChaos(cli, { seed, crossings, replicated = false, onProgress = (_line) => {} }) {
  const random = new Random('chaos', seed);
  const server = await (replicated ? startNatsCluster() : startNatsServer());
  const cluster = new Cluster(cli, server, random);
  const harms = Object.fromEntries(Object.keys(HARMS).map((name) => [name, 0]));
  const arrivals = () => cluster.notes.filter(({ event }) => event === 'arrived').length;
  const lasting = () => {
    const seen = cluster.notes.filter(({ event }) => event !== 'left');
    return [...new Map(seen.map(({ name, trips }) => [name, trips])).values()].reduce((a, b) => a + b, 0);
  };
  try {
    await Promise.all(['a', 'b'].map((id) => cluster.start(id)));
    await Promise.all(['c', 'd'].map((id) => cluster.start(id)));
    // Walkers that are in no checkpoint yet may rightly be lost.
    await until('the first checkpoints', () => cluster.all.every((w) => w.checkpoints >= 2 * w.scopes.size));
    cluster.tell('walk');
    for (let deck = []; lasting() < crossings || Object.values(harms).includes(0); ) {
      if (deck.length === 0) deck = Object.keys(HARMS);
      const [harm] = deck.splice(random.below(deck.length), 1);
      const goal = arrivals() + 20 + random.below(100);
      await until('more handovers', () => arrivals() >= goal);
      await cluster.settle();
      await HARMS[harm](cluster);
      await cluster.settle();
      harms[harm]++;
      onProgress(`${harm}: ${lasting()} crossings`);
    }

    cluster.tell('rest');
    const live = await cluster.countAtRest();
    const { faults, ...counts } = judge(cluster.notes, live.roots);
    if (!live.doorsAgree) faults.push('the workers disagree on which doors are open');
    const handovers = arrivals();

    // The store alone must give the same world.
    await Promise.all(cluster.all.map((worker) => cluster.end(worker, 'SIGKILL')));
    await Promise.all(['c', 'd'].map((id) => cluster.start(id)));
    const stored = judge(cluster.notes, (await cluster.countAtRest()).roots);
    faults.push(...stored.faults.map((fault) => `after a restart of all, ${fault}`));
    for (const worker of cluster.all) await cluster.end(worker, 'SIGTERM');
    return { ...counts, handovers, harms, faults: [...faults, ...cluster.faults] };
  } catch (error) {
    const states = cluster.all.map(({ id, scopes, run }) => `worker ${id} owns [${[...scopes]}]\n${run.err}`);
    throw new Error([error.message, ...cluster.faults, ...states].join('\n'), { cause: error });
  } finally {
    await Promise.all(cluster.all.map((worker) => cluster.end(worker, 'SIGKILL')));
    await server.stop();
  }
}
