// Installs the package outside the checkout, from a tarball and from the committed HEAD, and uses all of it.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runInNewContext } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { htmlPage, serve } from '../../src/viewer/serve.js';
import { useBrowser } from '../support/browser.js';
import { ROOT } from '../support/build.js';
import { startServerForTest } from '../support/nats-server.js';
import { findProgram } from '../support/programs.js';
import { Installation, run } from './installation.js';

/** What each program of consumer/ gives. */
const ANSWER = 'gong 13';
/** Today's sizes with a little room, in bytes, minified and gzipped. */
const MOST_BYTES = { '*': 84_300, '{ World, createHit }': 62_700 };

const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const asDeveloped = (name) => `${name}@${manifest.devDependencies[name]}`;
const PEERS = Object.keys(manifest.peerDependencies).map(asDeveloped);
const NEEDS_PEER = { three: 'three', nats: '@nats-io/' };

const folder = mkdtempSync(join(tmpdir(), 'portalcast-package-'));
const fromTarball = new Installation(join(folder, 'tarball'));
const fromGit = new Installation(join(folder, 'git'));
const browser = findProgram('chromium') && useBrowser();

let tarball: { filename: string; files: { path: string }[] };
let cloning: Promise<unknown>;
beforeAll(async () => {
  // npm takes long to build a clone, so that goes on beside the tests of the tarball.
  const head = (await run(ROOT, 'git', ['rev-parse', 'HEAD'])).trim();
  cloning = fromGit.add(`git+${pathToFileURL(ROOT.slice(0, -1))}#${head}`);
  cloning.catch(() => {});
  [tarball] = JSON.parse(await run(ROOT, 'npm', ['pack', '--json', '--silent', '--pack-destination', folder]));
});
afterAll(async () => {
  await Promise.allSettled([cloning]);
  rmSync(folder, { recursive: true });
});

function isBuiltFromSource(path: string): boolean {
  const [, module] = /^dist\/(?!viewer\/page\/)(.*?)\.(js|d\.ts)$/.exec(path) ?? [];
  return module !== undefined && existsSync(join(ROOT, 'src', `${module}.ts`));
}

describe('the tarball', () => {
  it.concurrent.each([
    ['publint', '--strict'],
    ['attw', '--profile=esm-only'],
  ])('passes %s', (tool, flag) =>
    run(ROOT, join(ROOT, 'node_modules/.bin', tool), [join(folder, tarball.filename), flag]),
  );

  it('holds what is built from the source of today, and little else', () => {
    const others = tarball.files.map(({ path }) => path).filter((path) => !isBuiltFromSource(path));
    expect(others.sort()).toEqual([
      'CHANGELOG.md',
      'LICENSE',
      'README.md',
      ...['LICENSES.txt', 'page.css', 'page.js'].map((name) => `dist/viewer/bundle/${name}`),
      'package.json',
      'schema/level.schema.json',
    ]);
  });
});

function worksWithNoPeer(game: Installation) {
  it.concurrent.each(['core', 'level', 'cluster', 'server'])('%s works', async (name) => {
    expect(await game.result(name)).toBe(ANSWER);
  });

  it('names the peer that a subpath lacks', async () => {
    for (const [subpath, peer] of Object.entries(NEEDS_PEER)) {
      await expect(game.node(`import('portalcast/${subpath}')`)).rejects.toThrow(`Cannot find package '${peer}`);
    }
    const unused = await serve({});
    onTestFinished(() => unused.close());
    await expect(game.cli(`worker town.level.json --scopes hall --nats ${new URL(unused.url).host}`)).rejects.toThrow(
      /npm install .*@nats-io/,
    );
  });

  it('casts, checks and runs a worker on the command line', async () => {
    const cast = await game.cli('cast town.level.json --from 0,0,-5 --direction 0,0,1');
    expect(cast).toContain('Hit "gong" at distance 13');
    expect(await game.cli('check town.level.json')).toContain('1 sphere');
    await game.whileRunning('worker town.level.json --scopes hall', /owns "hall"/, () => {});
  });

  it.skipIf(!browser)('shows a level in the viewer', () =>
    game.whileRunning('view town.level.json', /http:\S+/, async ([url]) => {
      const page = await browser.open(url);
      await page.locator('canvas').waitFor();
      await expect.poll(() => page.locator('body').textContent(), { timeout: 30_000 }).toMatch(/street.*hall/);
    }),
  );
}

describe('installed from a tarball', () => {
  const game = fromTarball;
  beforeAll(() => game.add(join(folder, tarball.filename)));

  describe('with no peer', () => {
    worksWithNoPeer(game);

    it("has types that need neither Node's nor a peer's", () =>
      game.compile(['core', 'level', 'cluster', 'client'], { module: 'Preserve', lib: ['ES2022', 'DOM'], types: [] }));
  });

  describe('with its peers', () => {
    beforeAll(() => game.add(...PEERS, ...['@types/node', '@types/three'].map(asDeveloped)));

    it.concurrent.each(['three', 'rapier'])('%s works', async (name) => {
      expect(await game.result(name)).toBe(ANSWER);
    });

    it.concurrent('can be required whole, since no part starts asynchronously', async () => {
      const paths = Object.keys(manifest.exports).map((path) => path.replace('.', 'portalcast'));
      const script = `console.log(${JSON.stringify(paths)}.filter((path) => Object.keys(require(path)).length === 0))`;
      expect(await game.node(script)).toBe('[]\n');
    });

    it.skipIf(!findProgram('nats'))('runs workers on NATS, in a program and on the command line', async () => {
      const { url } = await startServerForTest();
      expect(await game.result('nats', { NATS_URL: url })).toBe(ANSWER);
      await game.whileRunning(`worker town.level.json --scopes hall --nats ${url}`, /owns "hall"/, () => {});
    });

    it('has types for Node, with no DOM', () =>
      game.compile(['cluster', 'server', 'nats'], { module: 'NodeNext', lib: ['ES2022'], types: ['node'] }));

    it('has types for the adapters', () =>
      game.compile(['three', 'rapier'], { module: 'Preserve', lib: ['ESNext', 'DOM'], types: [] }));

    describe('bundled for a browser', () => {
      it.each(Object.entries(MOST_BYTES))('%s of the core is at most %i bytes', async (names, most) => {
        const { length } = gzipSync(await game.bundle(`export ${names} from 'portalcast';`), { level: 9 });
        console.log(`${names} of the core: ${length} bytes`);
        expect(length).toBeLessThanOrEqual(most);
      });

      it('the core answers at once, with no global of Node or the DOM', async () => {
        const script = await game.bundle("export { default } from './core.js';", { format: 'iife', globalName: 'it' });
        expect(runInNewContext(`${script}; it.default`)).toBe(ANSWER);
      });

      it.skipIf(!browser).each(['level', 'cluster', 'server', 'three', 'rapier'])('%s works', async (name) => {
        const program = await game.bundle(`export { default } from './${name}.js';`);
        const site = await serve({ '/': htmlPage(name), '/page.js': program, '/page.css': '' });
        onTestFinished(() => site.close());
        const page = await browser.open(site.url);
        expect(await page.evaluate("import('/page.js').then((it) => it.default)")).toBe(ANSWER);
      });
    });
  });
});

describe('installed from a git URL', () => {
  beforeAll(() => cloning);
  describe('with no peer', () => worksWithNoPeer(fromGit));

  it('has the same files as from a tarball', () => {
    const installed = (game) => readdirSync(join(game.folder, 'node_modules/portalcast'), { recursive: true }).sort();
    expect(installed(fromGit)).toEqual(installed(fromTarball));
  });
});
