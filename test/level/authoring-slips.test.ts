import { checkLevel } from 'portalcast/level';
import { expect, test } from 'vitest';
import { at, build, glb, load, shoot } from './fixtures.js';

const wall = { mesh: 0, translation: [0, 0, 5] };

test.each([{ name: 'props_col' }, { name: 'door-rigid' }, { extras: { collider: 'hull' } }])(
  'the empty %j makes no collider, and leaves the meshes solid',
  async (empty) => {
    expect(shoot(await build(glb([empty, wall])), at(0.5)).distance).toBe(4);
  },
);

test.each([
  [{ collider: 'mesh' }, 'invalid-value'],
  [{ portal: 'door', open: 1 }, 'unknown-key'],
])('%j on an empty has no effect, and says so', async (extras, code) => {
  expect((await load(glb([{ extras }]))).warnings).toMatchObject([{ code }]);
});

test.each([{ layer: 40 }, { layer: '-1' }, { layer: 1.5 }, { trigger: 'event', triggeringLayers: '1, 40' }])(
  'a number that is no layer is not taken for a name: %j',
  async (extras) => {
    expect((await checkLevel(glb([{ extras }]))).findings).toContainEqual(
      expect.objectContaining({ code: 'missing-layer' }),
    );
  },
);

test('on and off, stray spaces and cleared text read as they were meant', async () => {
  const level = await load(
    glb([{ extras: { active: 'Off', trigger: '' } }, { extras: { trigger: 'event ', once: 'on' } }]),
  );
  expect(level.scopes[0].entities).toMatchObject([
    { active: false, trigger: undefined, colliders: [] },
    { trigger: { kind: 'event', once: true } },
  ]);
});

test('a list may hold its layer numbers as text', async () => {
  const level = await load(glb([{ extras: { trigger: 'event', triggeringLayers: ['1', '3'] } }]));
  expect(level.scopes[0].entities[0].trigger.triggeringLayers).toBe(0b1010);
});
