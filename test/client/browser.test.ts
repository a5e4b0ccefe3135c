import { describe, expect, it, onTestFinished } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { findProgram } from '../support/programs.js';
import { at, TICK_MS, town } from './support.js';

describe.skipIf(!findProgram('chromium'))('a client in a browser', () => {
  const browser = useBrowser();

  it('connects over a WebSocket and follows its entity through a door', async () => {
    const { world, server, player, hall } = town();
    const shape = { type: 'mesh', positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], indices: [0, 1, 2] };
    hall.createEntity({ name: 'floor' }).addCollider({ shape });
    player.replicated = { health: 7 };
    server.on('message', ({ entity }, z) => entity.moveTo(at(0, 0, z)));
    const { url } = await server.listen();
    const ticking = setInterval(() => world.step(), TICK_MS);
    onTestFinished(() => clearInterval(ticking));
    const { call } = await browser.load('test/client/page.ts');
    expect(await call('walkTo', url, 6)).toEqual([{ health: 7 }, 3]);
  });
});
