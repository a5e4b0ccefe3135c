import { describe, expect, it } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { findProgram } from '../support/programs.js';

describe.skipIf(!findProgram('chromium'))('an open portal looks like a real hole', () => {
  const browser = useBrowser();

  async function expectAlike(...names) {
    const { call } = await browser.load('test/browser/doorway.ts');
    // A few pixels on an edge may round differently.
    for (const name of names) expect.soft(await call('differing', name), name).toBeLessThan(10);
  }

  it('to a camera under a scaled parent', () => expectAlike('small rig', 'squashed rig', 'large rig'));

  it('to an orthographic camera whose near plane cuts it', () =>
    expectAlike(
      'orthographic, head on',
      'orthographic, aslant',
      'orthographic, from behind its position',
      'orthographic, past the face',
    ));

  it('within a viewport and a scissor', () =>
    expectAlike(
      'scissor',
      'scissor beside the face',
      'scissor in fine pixels',
      'viewport set after the target',
      "target's own viewport, two faces deep",
      'viewport with an output buffer',
    ));

  it('however pixels are stored', () => expectAlike('canvas without alpha', 'dark sRGB target, after a linear one'));

  it('in scenes with an override material', () => expectAlike('override', 'override, cut by the near plane'));

  it("under the renderer's clipping planes", () => expectAlike('clipped', 'clipped, and cut by the near plane'));
});
