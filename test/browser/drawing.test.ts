import { describe, expect, it } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { findProgram } from '../support/programs.js';

describe.skipIf(!findProgram('chromium'))('drawing with three.js', () => {
  const browser = useBrowser();
  const rooms = async () => (await browser.load('test/browser/rooms.ts')).call;

  it('shows in the opening the room that a party would walk into', async () => {
    expect(await (await rooms())('sights')).toEqual({
      red: ['hall', 'street'],
      blue: ['vault', 'street'],
      late: ['closed', 'street'],
      stranger: ['closed', 'street'],
      back: ['street', 'hall'],
      fromBehind: ['street', 'street'],
      inFog: ['sky', 'sky'],
      finePixels: ['hall', 'street'],
      noScene: ['closed', 'street'],
      shut: ['closed', 'street'],
      opened: ['vault', 'street'],
      destroyed: ['closed', 'street'],
      leftInScene: 2,
    });
  });

  it('shows no wall, sky or back room in any frame as the camera passes the plane', async () => {
    const call = await rooms();
    const ways = [
      [0, 0],
      [1.3, 0],
      [Math.PI, 0],
      [0.4, -1.2],
      [1.3, 0, { logarithmicDepthBuffer: true }],
    ];
    for (const way of ways) {
      const frames = await call('walk', ...way);
      expect(frames).toHaveLength(21);
      expect
        .soft(
          frames.filter(({ wrong }) => wrong > 0),
          JSON.stringify(way),
        )
        .toEqual([]);
    }
  });

  it('draws a face before a wide wall that it is flush on, and behind what hangs just before it', async () => {
    const { call } = await browser.load('test/browser/walls.ts');
    expect.soft(await call('wrongViews', {}, true), 'open').toEqual([]);
    expect.soft(await call('wrongViews', {}, false), 'closed').toEqual([]);
    expect.soft(await call('wrongViews', { logarithmicDepthBuffer: true }, true), 'logarithmic').toEqual([]);
  });

  it('draws the same whatever the renderer is set to clear, and leaves that setting', async () => {
    const call = await rooms();
    for (const flag of ['autoClear', 'autoClearColor', 'autoClearDepth', 'autoClearStencil'])
      expect.soft(await call('withoutClearing', flag), flag).toEqual({ changed: 0, setting: false });
  });

  it('sees as deep as it is told through faces of one scope', async () => {
    const views = await (await rooms())('corridor');
    expect(views.map((view) => view.views)).toEqual([0, 1, 3, 1]);
    // The last face is 2 m wide and 2, 6, 14 and 6 m away, in a view of 70° and 96 pixels.
    [2, 6, 14, 6].forEach((distance, index) => {
      const width = 96 / (distance * Math.tan((35 * Math.PI) / 180));
      expect(Math.abs(views[index].closedWidth - width)).toBeLessThan(2);
    });
  });

  it("draws the far scope's lights, shadows, fog, sky, tones and edges as a direct view does", async () => {
    const call = await rooms();
    for (const setting of ['canvas', 'viewport', 'render target', 'orthographic', 'output buffer']) {
      const { difference, shades } = await call('likeness', setting);
      expect.soft(shades, setting).toBeGreaterThan(10);
      expect.soft(difference, setting).toBeLessThanOrEqual(2);
    }
  });

  it('keeps a debug view in step as colliders come, go and move between frames', async () => {
    const call = await rooms();
    for (const solid of [false, true]) expect(await call('debugFrames', solid)).toEqual([1, 2, 3, 4, 5, 4, 3, 0]);
  });

  it('names the argument that is wrong', async () => {
    expect(await (await rooms())('refusals')).toEqual([
      'TypeError: scope must be a Scope, but is null',
      'TypeError: scope must be a Scope, but is an object',
      'TypeError: camera must be a PerspectiveCamera or an OrthographicCamera, but is undefined',
      'TypeError: camera must be a PerspectiveCamera or an OrthographicCamera, but is an object',
      'TypeError: options must be an object, but is null',
      'TypeError: scope must be a Scope, but is an object',
    ]);
  });

  it('draws a debug view far from the origin as it does near it', async () => {
    const { drawn, changed } = await (await rooms())('farOut', 1e7 + 0.3);
    expect(drawn).toBeGreaterThan(400);
    expect(changed).toBeLessThan(10);
  });
});
