import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { serveLevel } from '../../src/viewer/serve-level.js';
import { useBrowser } from '../support/browser.js';
import { findProgram } from '../support/programs.js';
import { checked, FAULTY, MARKUP } from '../viewer/fixture.js';

/** The picture's centre, which lies to the right of the window's. */
const CENTRE = [650, 280];

describe.skipIf(!findProgram('chromium'))('the viewer', () => {
  const browser = useBrowser();
  let built = '';
  beforeAll(() => {
    built = mkdtempSync(join(tmpdir(), 'portalcast-'));
    execFileSync(process.execPath, ['src/viewer/bundle.mjs', built]);
    return () => rmSync(built, { recursive: true });
  }, 60_000);

  async function view(level) {
    const check = await checked(level);
    const site = await serveLevel(check, {}, pathToFileURL(`${built}/`));
    onTestFinished(() => site.close());
    const page = await browser.open(site.url, { width: 1000, height: 560 });
    const drawn = () =>
      page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
    const castAt = async (x, y) => {
      await drawn();
      await page.mouse.click(x, y);
      return page.getByRole('status').locator('h2, dd').allTextContents();
    };
    return { check, page, drawn, castAt };
  }

  it('casts through doors, switches links and parties, pins findings, and shows names as text', async () => {
    const { check, page, drawn, castAt } = await view(FAULTY);
    await page.getByTitle('near face of door').click();
    const through = await castAt(...CENTRE);
    expect(through).toEqual(expect.arrayContaining([MARKUP, `street → ${MARKUP}`, '0, 0, -1', 'ThroughPortal']));
    await page.mouse.dblclick(...CENTRE);
    await drawn();
    expect(await page.getByLabel('Scope').inputValue()).toBe(MARKUP);
    await page.getByTitle('near face of door').click();
    await page.getByRole('checkbox', { name: `open to ${MARKUP}` }).uncheck();
    expect(await castAt(...CENTRE)).toEqual(expect.arrayContaining(['Closed portal door', '0, 0, 0', 'Aperture']));
    await page.getByLabel('Party').selectOption('blue');
    await page.getByRole('checkbox', { name: 'open to street' }).check();
    expect(await castAt(...CENTRE)).toEqual(['Miss', 'street → street']);

    expect(await page.locator('.finding').count()).toBe(check.findings.length);
    await page.locator('.finding', { hasText: `${MARKUP.slice(0, 10)}`, hasNotText: 'nowhere' }).click();
    await drawn();
    expect(await page.getByLabel('Scope').inputValue()).toBe('vault (template)');
    const { x, y, width, height } = await page.locator('.pin:visible').boundingBox();
    expect([x + width / 2, y + height / 2].map(Math.round)).toEqual(CENTRE);

    await page.getByLabel('Scope').selectOption('yard');
    await castAt(CENTRE[0] - 200, CENTRE[1]);
    expect(await castAt(...CENTRE)).toEqual(expect.arrayContaining(['pond', 'circle', '-40, 0']));
    expect(await page.locator('img').count()).toBe(0);
  });

  it('casts at nothing that is cut away', async () => {
    const { page, castAt } = await view(FAULTY);
    await page.getByTitle('near face of door').click();
    const cutAt = (height) => page.getByLabel('Cut above').fill(`${(height + 3) / 6}`);
    const high = [CENTRE[0] - 200, 30];
    expect(await castAt(...high)).toContain('wall');
    // The eye is about 0.7 m up: first under the cut, and then over it.
    await cutAt(1.5);
    expect(await castAt(...high)).toEqual(['Miss', 'street']);
    expect(await castAt(CENTRE[0], CENTRE[1] - 90)).toContain('ThroughPortal');
    await cutAt(-0.75);
    expect(await castAt(...high)).toEqual(['Miss', 'street']);
    expect(await castAt(CENTRE[0] - 200, 500)).toContain('wall');
  });

  it('flies while a list has the focus, and leaves the list its arrows', async () => {
    const { page, drawn } = await view(FAULTY);
    const list = page.getByLabel('Scope');
    await list.press('ArrowDown');
    await list.press('ArrowDown');
    await drawn();
    expect(await list.inputValue()).toBe('vault (template)');
    const pinPlace = () => page.locator('.pin:visible').boundingBox();
    const before = await pinPlace();
    await page.keyboard.down('s');
    await drawn();
    expect(await list.inputValue()).toBe('vault (template)');
    await expect.poll(pinPlace, { timeout: 20_000 }).not.toEqual(before);
  });
});
