import { HitFlags } from 'portalcast';
import { describe, expect, it } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { findProgram } from '../support/programs.js';
import { QUERY_NAMES } from '../support/queries.js';
import { seeds } from '../support/random.js';
import { answers } from './answers.js';

describe.skipIf(!findProgram('chromium'))('in Chromium', () => {
  const browser = useBrowser();

  it('the eight queries answer as on Node, through portals and in the past', async () => {
    const { call } = await browser.load('test/browser/answers.ts');
    const onNode = seeds(3).flatMap(answers);
    const inBrowser = (await Promise.all(seeds(3).map((seed) => call('answers', seed)))).flat();
    for (const name of QUERY_NAMES) {
      const flags = onNode.flatMap((answer) => (answer.name === name ? answer.found.map(({ what }) => what[2]) : []));
      const both = HitFlags.ThroughPortal | HitFlags.Rewound;
      expect(flags.filter((set) => (set & both) === both).length, name).toBeGreaterThan(0);
    }
    // Between ticks rotations are blended with sines, whose last digit is up to the engine. A sweep may then
    // stop an iteration sooner or later.
    const near = ({ what, where }) => ({ what, where: where.map((value) => expect.closeTo(value, 3)) });
    expect(inBrowser).toEqual(
      onNode.map((answer) => (answer.isBlended ? { ...answer, found: answer.found.map(near) } : answer)),
    );
  });

  it('loadLevel follows a URL to a level file, its glTF and its buffer', async () => {
    const corners = new Float32Array([-5, 2, -5, 5, 2, -5, 0, 2, 5]);
    const gltf = {
      asset: { version: '2.0' },
      scenes: [{ nodes: [0] }],
      nodes: [{ name: 'ground', mesh: 0 }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
      accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3' }],
      bufferViews: [{ buffer: 0, byteLength: corners.byteLength }],
      buffers: [{ uri: 'ground.bin', byteLength: corners.byteLength }],
    };
    const { call, url } = await browser.load('test/browser/answers.ts', {
      '/levels/town.json': JSON.stringify({ version: 1, scopes: [{ id: 'street', source: 'art/ground.gltf' }] }),
      '/levels/art/ground.gltf': JSON.stringify(gltf),
      '/levels/art/ground.bin': new Uint8Array(corners.buffer),
    });
    expect(await call('groundOf', `${url}levels/town.json`)).toEqual(['ground', 8]);
  });
});
