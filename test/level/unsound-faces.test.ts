import { checkLevel, createWorld } from 'portalcast/level';
import { expect, test } from 'vitest';
import { showableLevel } from '../../src/viewer/showable-level.js';
import { at, solid, toBytes } from './files.js';

const SCOPES = [
  { id: 'solid', entities: [solid('pillar', at(1.1, 0, 0))] },
  { id: 'flat', dimensions: 2 },
];

const check = (near, far, sizes, scopes = SCOPES) =>
  checkLevel(toBytes({ version: 1, scopes, portals: [{ near, halfWidth: 1, ...sizes, links: [{ far }] }] }));

test.each([
  ['a 3D portal that leads to a 2D scope', 'solid', 'flat', { halfHeight: 1 }, 'invalid-link'],
  ['a 2D portal that leads to a 3D scope', 'flat', 'solid', {}, 'invalid-link'],
  ['a 2D portal with a height', 'flat', 'flat', { halfHeight: 1 }, 'invalid-value'],
  ['a 3D portal with no height', 'solid', 'solid', {}, 'invalid-value'],
])('%s is one error, and can be shown', async (_, near, far, sizes, code) => {
  const { findings, level } = await check({ scope: near }, { scope: far }, sizes);
  expect(findings.filter(({ severity }) => severity === 'error')).toMatchObject([{ code }]);
  expect(createWorld(showableLevel(level)).scope('solid').find('pillar')).toBeDefined();
});

test('no mix of scopes, sizes and poses makes the check or the viewer throw', async () => {
  const turns = [0, 1e-200, 1e200].map((size) => ({ rotation: { x: size, y: size, z: 0, w: 0 } }));
  const poses = [{}, { rotation: 1e300 }, { position: at(1e18) }, { position: { x: 1e200, y: 0 } }, ...turns];
  const twice = [...SCOPES, { id: 'solid', dimensions: 2 }];
  for (const scopes of [SCOPES, twice]) {
    for (const sizes of [{}, { halfHeight: 1 }, { halfWidth: 1e300, halfHeight: 1e300 }, { halfWidth: -1 }]) {
      for (const face of SCOPES.flatMap(({ id }) => poses.map((pose) => ({ scope: id, ...pose })))) {
        const { findings, level } = await check(
          face,
          { scope: face.scope === 'flat' ? 'solid' : 'flat' },
          sizes,
          scopes,
        );
        expect(findings[0].severity).toBe('error');
        createWorld(showableLevel(level));
      }
    }
  }
});
