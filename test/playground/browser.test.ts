import { describe, expect, it } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { findProgram } from '../support/programs.js';
import { PATIENT, usePlayground } from './running.js';

/** Drawing in software is slow, so the game runs in every frame but is drawn only in the next `framesToDraw`. */
const DRAW_ON_DEMAND = `
  window.framesToDraw = 0;
  Object.defineProperty(window, 'playground', {
    configurable: true,
    set(value) {
      Object.defineProperty(window, 'playground', { value });
      const draw = value.view.draw.bind(value.view);
      value.view.draw = (...args) => framesToDraw > 0 && (framesToDraw--, draw(...args));
    },
  });`;

describe.skipIf(!findProgram('chromium'))('the playground in Chromium', () => {
  const running = usePlayground();
  const browser = useBrowser();

  const until = (page, condition) => page.waitForFunction(condition, null, { timeout: PATIENT.timeout });

  async function join() {
    const page = await browser.open('about:blank', { width: 480, height: 300 });
    await page.addInitScript(DRAW_ON_DEMAND);
    await page.goto(`${running.game.url}?plain`);
    await until(page, 'window.playground?.prediction.body && playground.client.entity');
    return { page, id: await page.evaluate('playground.client.entity.id') };
  }

  /** The colour of the next frame at a share of its width and height. */
  const pixel = (page, x, y) =>
    page.evaluate(`framesToDraw = 1; new Promise((resolve) => requestAnimationFrame(() => {
      const { canvas } = playground.view;
      const pen = new OffscreenCanvas(1, 1).getContext('2d');
      pen.drawImage(canvas, -Math.round(${x} * canvas.width), -Math.round(${y} * canvas.height));
      const [red, green, blue] = pen.getImageData(0, 0, 1, 1).data;
      resolve({ red, green, blue });
    }))`);

  const seesAt = (page, x, y, isRight) => expect.poll(() => pixel(page, x, y), PATIENT).toSatisfy(isRight);
  const isNight = ({ red, green, blue }) => blue > red + 30 && blue > green + 20;
  const isSand = ({ red, blue }) => red > blue + 20;
  const isLawn = ({ red, green, blue }) => green > red + 40 && green > blue + 60;

  /** Fires at where a target is drawn, through the door, and returns what the panel then says. */
  async function shootAt(page, name) {
    // After a slow frame the page can be further behind than the server rewinds.
    const lag = async () => -(await page.evaluate('playground.client.renderTick')) + running.game.outdoors.world.tick;
    await expect.poll(lag, PATIENT).toBeLessThan(45);
    await page.evaluate(`{
      const { client, prediction, controls } = playground;
      const [link] = client.world.portal('hall door').links;
      // It aims as the command is made. A frame may make none, and render time can leap in that frame.
      controls.take = () => {
        delete controls.take;
        const seen = link.pointToNear(client.world.scope('hall').find('${name}').position, {});
        const { position, rotation } = prediction.body;
        const [x, y, z] = [seen.x - position.x, seen.y - position.y - 1.6, seen.z - position.z];
        controls.turn = Math.atan2(-x, -z) - 2 * Math.atan2(rotation.y, rotation.w);
        controls.pitch = Math.atan2(y, Math.hypot(x, z));
        return controls.take();
      };
      document.querySelector('#shot').replaceChildren();
      dispatchEvent(new KeyboardEvent('keydown', { code: 'KeyF' }));
    }`);
    await until(page, `document.querySelector('#shot h2')`);
    return page.textContent('#shot');
  }

  it('shows the hall in the door, shoots through it at 150 ms, and walks in', async () => {
    const { page, id } = await join();
    await seesAt(page, 0.51, 0.65, isNight);
    await seesAt(page, 0.51, 0.8, isSand);

    expect(await page.textContent('output')).toBe('150 ms');
    const compensated = await shootAt(page, 'target 1');
    expect(compensated).toMatch(/^Hit target 1Legscourtyard [\d.]+ mhall [\d.]+ mFlagsThroughPortalRewound/);
    expect(Number(compensated.match(/(\d+) ms/)[1])).toBeGreaterThanOrEqual(150);

    await page.getByLabel('Lag compensation').dispatchEvent('click');
    // While the hall's worker stalls, the target stays where it was seen.
    await expect.poll(() => shootAt(page, 'target 1'), PATIENT).not.toContain('target 1');
    expect(await page.textContent('#shot')).toMatch(/hall [\d.]+ mFlagsThroughPortalRewound0 ms/);

    await page.getByLabel('Exact queries').dispatchEvent('click');
    expect(await shootAt(page, 'target 1')).toMatch(/^Unknown.*Truncated/);

    await page.evaluate('playground.controls.pitch = 0');
    running.place(id, [0, 0.01, 2]);
    await until(page, 'playground.prediction.body.position.z < 2.1');
    await page.keyboard.down('KeyW');
    await until(page, `playground.client.scope.id === 'hall'`);
    await page.keyboard.up('KeyW');
    // It walked along −z, and the door turned that into +x.
    await expect.poll(() => running.game.indoors.entity(id)?.position.x, PATIENT).toBeGreaterThan(0);
    expect(running.game.indoors.entity(id).position.z).toBeCloseTo(0, 3);
    await seesAt(page, 0.51, 0.8, isNight);
  });

  it('sees a second tab step on the plate, and the gate open on the garden', async () => {
    const first = await join();
    const second = await join();
    expect(await second.page.textContent('.status')).toMatch(/^blue \d+ · courtyard/);
    running.place(first.id, [8, 0.01, -3]);
    running.place(second.id, [8, 0.01, -4.5]);
    await seesAt(first.page, 0.5, 0.8, ({ red, blue }) => blue > red + 80);

    running.place(second.id, [5, 0.2, 4]);
    await until(first.page, `playground.client.find(${second.id}).position.z > 3`);
    expect(await pixel(first.page, 0.42, 0.75)).not.toSatisfy(isLawn);
    running.place(second.id, [5, 0.2, -1.2]);
    await seesAt(first.page, 0.42, 0.75, isLawn);
    expect(await first.page.textContent('#triggers')).toMatch(/plate pressedblue \d+/);

    await second.page.close();
    await until(first.page, `!playground.client.find(${second.id}) && !playground.client.world.scope('garden')`);
  });

  it('keeps the hints and a notice clear of the panel', async () => {
    const { page } = await join();
    await page.evaluate('playground.client.close()');
    await page.waitForSelector('.notice');
    for (const width of [900, 600]) {
      await page.setViewportSize({ width, height: 560 });
      const panel = await page.locator('.panel').boundingBox();
      for (const part of await page.locator('.notice, .hints > span').all()) {
        const box = await part.boundingBox();
        expect.soft(box.x).toBeGreaterThanOrEqual(0);
        expect.soft(box.x + box.width).toBeLessThanOrEqual(panel.x);
      }
    }
  });

  it('walks through the door of the 2D scene', async () => {
    const page = await browser.open(`${running.game.url}?2d`, { width: 480, height: 300 });
    await page.keyboard.down('KeyD');
    await until(page, `window.playground?.player.scope.id === 'cave'`);
    expect(await page.evaluate('playground.player.rotation')).toBeCloseTo(Math.PI / 2);
  });
});
