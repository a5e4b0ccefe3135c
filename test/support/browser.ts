import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { htmlPage, serve } from '../../src/viewer/serve.js';
import { findProgram } from './programs.js';

const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** Points the package's own names at the source, so that a test needs no build. */
const ownSource = {
  name: 'own source',
  setup({ onResolve }) {
    onResolve({ filter: /^portalcast($|\/)/ }, ({ path }) => ({
      path: fromRoot(`${path.replace('portalcast', 'src')}/index.ts`),
    }));
    onResolve({ filter: /^#ws$/ }, () => ({ path: fromRoot('src/replication/browser/ws.ts') }));
    onResolve({ filter: /^#(files|draco)$/ }, ({ path }) => ({
      path: fromRoot(`src/level/browser/${path.slice(1)}.ts`),
    }));
  },
};

/** A module and all that it imports, as one module for a browser. `entry` is relative to the repository. */
export async function bundle(entry: string): Promise<string> {
  const options = { bundle: true, format: 'esm', write: false, plugins: [ownSource] } as const;
  return (await build({ ...options, entryPoints: [fromRoot(entry)] })).outputFiles[0].text;
}

/** Starts Chromium for the suite that calls this. A page that logs an error, or throws one, fails its test. */
export function useBrowser() {
  let browser: Browser;
  const bundles = new Map();
  beforeAll(async () => {
    // Playwright itself turns off background networking. WebGL is drawn in software, alike on every machine.
    const args = ['--disable-quic', '--use-angle=swiftshader', '--enable-unsafe-swiftshader'];
    browser = await chromium.launch({ executablePath: findProgram('chromium'), args });
  }, 60_000);
  afterAll(() => browser?.close(), 60_000);

  /** Opens a page until the end of the test. */
  async function open(url: string, viewport = { width: 800, height: 500 }) {
    const page = await browser.newPage({ viewport });
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.stack));
    page.on('console', (message) => {
      // WebGL tells of a refused call with a warning.
      if (message.type() === 'error' || /GL_INVALID|WebGL: INVALID/.test(message.text())) errors.push(message.text());
    });
    onTestFinished(async () => {
      await page.close();
      expect(errors, 'errors in the page').toEqual([]);
    }, 60_000);
    await page.goto(url);
    return page;
  }

  /** Loads a module in an empty page, served beside `files`. `call` runs one of its exports there. */
  async function load(entry: string, files = {}) {
    if (!bundles.has(entry)) bundles.set(entry, bundle(entry));
    const site = await serve({
      '/': htmlPage('test'),
      '/page.js': await bundles.get(entry),
      '/page.css': '',
      ...files,
    });
    onTestFinished(() => site.close());
    const page = await open(site.url);
    const call = (name, ...args) =>
      page.evaluate(`import('/page.js').then((it) => it.${name}(...${JSON.stringify(args)}))`);
    return { page, call, url: site.url };
  }

  return { open, load };
}
