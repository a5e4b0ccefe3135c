import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { eventually } from '../cluster/town.js';
import { at, doorway, solid } from '../level/files.js';
import { buildCli } from '../support/built-cli.js';
import { certificateForTest } from '../support/certificate.js';
import { startServerForTest } from '../support/nats-server.js';
import { findProgram } from '../support/programs.js';

let cli: ReturnType<typeof buildCli>;
let town = '';

function write(name, text) {
  const path = join(cli.folder, `${randomUUID()}-${name}`);
  writeFileSync(path, text);
  return path;
}

beforeAll(() => {
  cli = buildCli();
  const scopes = [{ id: 'street' }, { id: 'hall', entities: [solid('crate', at(0, 0, 5))] }];
  const portals = [doorway('door', 'street', [{ far: { scope: 'hall' }, open: true }])];
  town = write('town.json', JSON.stringify({ version: 1, scopes, portals }));
}, 120_000);
afterAll(() => cli.remove());

/** `options` are split at spaces, and `more` are not. */
function worker(options, { game = '', env = {}, level = town, more = [] } = {}) {
  const lines = [];
  const args = ['worker', level, ...options.split(' '), ...more, ...(game ? ['--game', write('game.mjs', game)] : [])];
  const run = cli.spawn(args, { env, onLine: (line) => lines.push(line) });
  onTestFinished(() => void run.child.kill('SIGKILL'));
  const ended = async () => ({ code: await run.exited, lines, err: run.err });
  return {
    ended,
    says: (pattern) => eventually(() => expect(lines.join('\n') + run.err).toMatch(pattern)),
    stop: (signal = 'SIGTERM') => run.child.kill(signal as NodeJS.Signals) && ended(),
  };
}

function withoutNats() {
  cli.uninstall('@nats-io');
  onTestFinished(() => cli.install('@nats-io'));
}

describe('portalcast worker', () => {
  it.each(['await worker.stop()', 'worker.on("tick", () => worker.stop())'])('ends after %s', async (call) => {
    const game = `export default async (worker) => { ${call}; return () => console.log('cleaned up'); }`;
    const { code, lines, err } = await worker('--scopes street --id a', { game }).ended();
    expect([code, err, ...lines.slice(-2)]).toEqual([0, '', 'cleaned up', expect.stringMatching(/^a stopped/)]);
  });

  it('goes on after an async handler of the world has thrown', async () => {
    const game = `export default (worker) => {
      worker.world.on('crossed', async () => { throw new Error('lost my way'); });
      worker.on('acquired', ({ scope }) => {
        if (scope.id === 'street') scope.createEntity({ body: 'rigid', position: { x: 0, y: 0, z: -9 } }).moveTo({ x: 0, y: 0, z: 9 });
      });
    }`;
    const street = worker('--scopes street,hall', { game });
    await street.says(/Error: lost my way/);
    expect((await street.stop()).code).toBe(0);
  });

  it("makes the last checkpoint after the game's clean-up, when the game stops the worker", async () => {
    const game = `export default (worker) => {
      worker.on('tick', () => worker.stats.scopes.length > 0 && worker.stop().then(() => console.log('saved')));
      return () => new Promise((resolve) => setTimeout(resolve, 200)).then(() => console.log('cleaned up'));
    }`;
    const { code, lines } = await worker('--scopes street --id a', { game }).ended();
    expect([code, lines.find((line) => line === 'saved' || line === 'cleaned up')]).toEqual([0, 'cleaned up']);
  });

  it.each(['SIGTERM', 'SIGINT'])('runs a game without the NATS packages, and stops on %s', async (signal) => {
    withoutNats();
    const game = `export default ({ world, stats }) => {
      console.log('owns', stats.scopes.length, 'at', world.tickRate);
      setInterval(() => {}, 1000);
      return async () => console.log('cleaned up');
    }`;
    const run = worker('--scopes street,hall --id a --tick-rate 30 --stats 0.05', { game });
    await run.says(/a stats: tick \d+; tick time [\d.]+ ms .* ghosts 0; handovers 0 in, 0 out; truncations 0/);
    const { code, lines, err } = await run.stop(signal);
    expect([code, err]).toEqual([0, '']);
    expect(lines.filter((line) => !line.startsWith('a stats'))).toEqual([
      'owns 0 at 30',
      'a acquired: "street" from the level',
      'a acquired: "hall" from the level',
      'a started: owns "street", "hall"',
      'cleaned up',
      expect.stringMatching(/^a stopped: tick \d+;.* checkpoints [1-9]/),
    ]);
  });

  it.each([
    ['loads', "console.log('stuck'); await new Promise(() => {}); export default () => {}"],
    ['starts', "export default () => new Promise(() => console.log('stuck'))"],
  ])('stops cleanly on a signal while the game %s', async (_, game) => {
    const run = worker('--scopes street', { game });
    await run.says('stuck');
    expect(await run.stop()).toMatchObject({ code: 0, err: '' });
  });

  it.each([
    ['--scopes attic', '', 2, 'error: --scopes: the level has no scope "attic", only "street", "hall"\n'],
    ['--scopes street --lease soon', '', 2, 'Give a number from 1 to'],
    ['--scopes street --namespace mine', '', 2, '--namespace needs --nats'],
    ['--scopes street --game nowhere.mjs', '', 4, /^error: Cannot load the game module nowhere.mjs: .*\n$/],
    ['--scopes street', 'export const game = 1', 4, 'needs a default export'],
    ['--scopes street', "export default () => { throw new Error('no map') }", 4, /start\nError: no map\n.*game.mjs:1/],
  ])('refuses %s %s', async (options, game, code, message) => {
    const result = await worker(options, { game }).ended();
    expect(result.err).toMatch(message);
    expect([result.code, result.lines]).toEqual([code, []]);
  });

  it('refuses a bad level', async () => {
    const { code, err } = await worker('--scopes street', { level: write('cut.json', '{ "version": 1, ') }).ended();
    expect([code, err]).toEqual([1, expect.stringMatching(/cut.json:1:\d+: error/)]);
  });

  it('says how to get the NATS packages', async () => {
    withoutNats();
    const { code, err } = await worker('--scopes street --nats 127.0.0.1:1').ended();
    expect([code, err]).toEqual([3, expect.stringMatching(/^error: .*npm install @nats-io\/transport-node.*\n$/)]);
  });
});

describe.skipIf(!findProgram('nats'))('portalcast worker --nats', () => {
  it('hands over between processes, counts it, and saves on a stop even if the clean-up fails', async () => {
    const { url } = await startServerForTest();
    const common = `--json --stats 0.05 --checkpoint 86400000 --lease 20000 --nats ${url}`;
    const hall = worker(`--scopes hall ${common}`, {
      game: `export default ({ world }) => () => {
        world.scope('hall').find('runner').data = 'rested';
        throw new Error('untidy');
      }`,
    });
    await hall.says('"started"');
    const street = worker(`--scopes street ${common}`, {
      game: `import { createHit } from 'portalcast';
      export default (worker) => void worker.on('acquired', ({ scope }) => {
        const [position, ahead] = [{ x: 0, y: 0, z: -1 }, { x: 0, y: 0, z: 9 }];
        worker.on('tick', () => worker.queries.raycast(null, scope, position, ahead, 99, createHit()));
        scope.createEntity({ name: 'runner', body: 'rigid', position }).moveTo(ahead);
      })`,
    });
    await hall.says('"handoversIn":1');
    await street.says(/"truncations":[1-9]/);
    const { code, lines } = await street.stop();
    expect([code, JSON.parse(lines.at(-1))]).toMatchObject([0, { event: 'stopped', handoversOut: 1 }]);
    expect(await hall.stop()).toMatchObject({ code: 4, err: expect.stringContaining('clean up\nError: untidy') });

    const game = "export default (w) => void w.on('acquired', (e) => console.log('is', e.scope.find('runner')?.data))";
    await worker(`--scopes hall ${common}`, { game }).says('is rested');
    await worker(`--scopes hall ${common} --namespace other`, { game }).says('is undefined');
  });

  it('takes a password from the environment or the URL, and never prints one', async () => {
    const server = await startServerForTest({ config: 'authorization { user: game, password: sesame }' });
    const env = { PORTALCAST_NATS_URL: server.url, PORTALCAST_NATS_USER: 'game', PORTALCAST_NATS_PASSWORD: 'sesame' };
    await worker('--scopes street', { env }).says('started: owns "street"');
    const refusal = async (password) => {
      const { code, err, lines } = await worker(
        `--scopes hall --nats game:${password}@127.0.0.1:${server.port}`,
      ).ended();
      expect(err + lines).not.toContain('sesame');
      return `${code} ${err}`;
    };
    expect(await refusal('sesame2')).toMatch(/^3 .*refused the credentials/);
    expect(await refusal('sesame/2')).toMatch(/^2 .*percent-encoded/);
    await server.kill();
    expect(await refusal('sesame')).toMatch(/^3 error: Cannot connect to NATS at 127.0.0.1:\d+ .*\n$/);
  });

  it('signs in with a credentials file', async () => {
    const { nkeys } = await import('@nats-io/transport-node');
    const [operator, system, account] = [nkeys.createOperator(), nkeys.createAccount(), nkeys.createAccount()];
    const user = nkeys.createUser();
    const encode = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');
    const jwt = (issuer, subject, type, more = {}) => {
      const claims = { iss: issuer.getPublicKey(), sub: subject.getPublicKey(), nats: { type, version: 2, ...more } };
      const text = `${encode({ typ: 'JWT', alg: 'ed25519-nkey' })}.${encode(claims)}`;
      return `${text}.${Buffer.from(issuer.sign(Buffer.from(text))).toString('base64url')}`;
    };
    const unlimited = (names) => Object.fromEntries(names.split(' ').map((name) => [name, -1]));
    const limits = unlimited('subs data payload conn mem_storage disk_storage streams consumer');
    const server = await startServerForTest({
      config: `operator: "${jwt(operator, operator, 'operator')}"
        system_account: ${system.getPublicKey()}
        resolver: MEMORY
        resolver_preload {
          ${system.getPublicKey()}: "${jwt(operator, system, 'account', { limits: unlimited('subs data payload conn imports exports') })}"
          ${account.getPublicKey()}: "${jwt(operator, account, 'account', { limits })}"
        }`,
    });
    const block = (name, text) => `-----BEGIN ${name}-----\n${text}\n------END ${name}------\n`;
    const creds =
      block('NATS USER JWT', jwt(account, user, 'user', unlimited('subs data payload'))) +
      block('USER NKEY SEED', Buffer.from(user.getSeed()));
    const options = `--scopes street --nats ${server.url}`;
    expect((await worker(options).ended()).err).toContain('refused the credentials');
    await worker(options, { more: ['--creds', write('user.creds', creds)] }).says('started: owns "street"');
  });

  it.skipIf(!findProgram('openssl'))('speaks TLS, with a certificate of its own', async () => {
    const { cert, key } = certificateForTest();
    const config = `tls { cert_file: "${cert}", key_file: "${key}", ca_file: "${cert}", verify: true }`;
    const options = `--scopes street --nats tls://127.0.0.1:${(await startServerForTest({ config })).port}`;
    expect(await worker(options).ended()).toMatchObject({ code: 3, err: expect.stringContaining('self-signed') });
    const env = { PORTALCAST_NATS_TLS_KEY: readFileSync(key, 'utf8') };
    await worker(options, { more: ['--tls-ca', cert, '--tls-cert', cert], env }).says('started: owns "street"');
  });
});
