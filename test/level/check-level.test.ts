import { checkLevel } from 'portalcast/level';
import { describe, expect, test } from 'vitest';
import { at, box, CUBE, doorway, glb, levelOf, solid, toBytes, zone } from './fixtures.js';

const findingsOf = async (content) => (await checkLevel(toBytes(content))).findings;
const verdicts = async (content) => (await findingsOf(content)).map(({ severity, code }) => `${severity} ${code}`);

describe('a doorway', () => {
  // The near face is at z = 5 and the far one at z = 50.
  const portals = [doorway('door', 'main', [{ far: { scope: 'main', position: at(0, 0, 50) } }])];
  const opener = zone('opener', { kind: 'toggle', targets: ['leaf'], action: 'off' });

  test.each([
    ['on walls', [solid('wall', at(0, 0, 6)), solid('far wall', at(0, 0, 49))], []],
    ['on a floor', [solid('floor', at(0, -2), box(99, 1, 99))], []],
    ['sunk in its wall', [solid('wall', at(0, 0, 5))], ['error blocked-doorway']],
    ['behind a mesh', [solid('wall', at(0, 0, 5.8), { type: 'mesh', ...CUBE })], ['error blocked-doorway']],
    ['half covered', [solid('pillar', at(1, 0, 4))], ['warning blocked-doorway']],
    [
      'behind a crate that can move',
      [solid('crate', at(0, 0, 4), box(), { body: 'rigid' })],
      ['warning blocked-doorway'],
    ],
    ['behind a leaf that a trigger removes', [solid('leaf', at(0, 0, 4)), opener], []],
  ])('%s', async (_, entities, expected) => {
    expect(await verdicts(levelOf(entities, { portals }))).toEqual(expected);
  });

  test('is found with its face, position and blocker', async () => {
    expect(await findingsOf(levelOf([solid('shelf', at(0, 0, 51))], { portals }))).toMatchObject([
      {
        message: 'The far face of the portal "door" is 100% blocked by "shelf".',
        place: { path: 'portals[0].links[0].far', line: expect.any(Number) },
        scope: 'main',
        position: at(0, 0, 50),
      },
    ]);
  });

  test('is checked in 2D and in templates', async () => {
    const rock = {
      position: { x: 0, y: 20 },
      colliders: [{ shape: { type: 'rectangle', halfWidth: 40, halfHeight: 16 } }],
    };
    const level = {
      version: 1,
      scopes: [
        { id: 'main', dimensions: 2 },
        { id: 'cave', dimensions: 2, template: true, entities: [rock] },
      ],
      portals: [{ near: { scope: 'main' }, halfWidth: 16, links: [{ far: { scope: 'cave', rotation: Math.PI / 2 } }] }],
    };
    expect(await findingsOf(level)).toMatchObject([{ code: 'blocked-doorway', severity: 'error', scope: 'cave' }]);
  });
});

describe('a volume', () => {
  const alarm = (filter = {}, rest = {}) => zone('alarm', { kind: 'event', enter: 'ring', ...filter }, rest);
  const player = solid('hero', at(9), box(), { body: 'character', tag: 'Player', layer: 3 });
  const forPlayers = alarm({ requiredTag: 'Player', triggeringLayers: [3] });
  const switchedOff = alarm({}, { active: false });

  test.each([
    ['with no filter', levelOf([alarm()]), []],
    ['that admits a body in the level', levelOf([forPlayers, player]), []],
    ['that admits what the game spawns', levelOf([forPlayers], { visitors: [{ tag: 'Player', layer: 3 }] }), []],
    ['that admits only scenery', levelOf([forPlayers, { ...player, body: 'none' }]), ['warning dead-volume']],
    ['on the wrong layer', levelOf([alarm({ triggeringLayers: [4] }), player]), ['warning dead-volume']],
    ['with no layer', levelOf([alarm({ triggeringLayers: [] })]), ['error dead-volume']],
    ['with only a solid collider', levelOf([alarm({}, { colliders: [{ shape: box() }] })]), ['error dead-volume']],
    ['that stays off', levelOf([switchedOff]), ['warning dead-volume']],
    ['that is switched on', levelOf([switchedOff, zone('switch', { kind: 'toggle', targets: ['alarm'] })]), []],
    [
      'whose collider has a typo',
      levelOf([alarm({}, { colliders: [{ shape: box(), isTriger: true }] })]),
      ['error unknown-key'],
    ],
  ])('%s', async (_, level, expected) => {
    expect(await verdicts(level)).toEqual(expected);
  });

  test('with a misspelt tag gets the nearest one', async () => {
    const [finding] = await findingsOf(levelOf([alarm({ requiredTag: 'player' }), player]));
    expect(finding.fix).toBe('Did you mean "Player"?');
  });
});

test('a character needs a collider of its own, and this is found beside load errors', async () => {
  const guard = { name: 'guard', body: 'character', position: at(1), children: [solid('head')] };
  const entities = [
    { position: at(0, 2), children: [guard] },
    { ...guard, colliders: [{ shape: box() }] },
    { nmae: 'x' },
  ];
  expect(await findingsOf(levelOf(entities))).toMatchObject([
    { code: 'unknown-key' },
    { code: 'unsensed-character', scope: 'main', position: at(1, 2) },
  ]);
});

test('a body with no collider on or below it is doubtful', async () => {
  const entities = [
    { name: 'crate', body: 'rigid', position: at(3) },
    { name: 'cart', body: 'rigid', children: [solid('wheel')] },
  ];
  expect(await findingsOf(levelOf(entities))).toMatchObject([
    { code: 'bare-body', severity: 'warning', position: at(3) },
  ]);
});

test('a portal without links and a level without colliders are doubtful', async () => {
  const level = levelOf([], { portals: [doorway('door', 'main', [])] });
  expect(await verdicts(level)).toEqual(['warning unlinked-portal', 'warning empty-level']);
});

test('the summary counts a shared mesh once, and tells what does not collide', async () => {
  const { summary } = await checkLevel(glb(['a-col', 'b-col', 'c'].map((name) => ({ name, mesh: 0 }))));
  expect(summary).toMatchObject({
    storedTriangles: 12,
    scopes: [{ id: 'main', entities: 3, colliders: { mesh: 2 }, triangles: 24, visualMeshes: 1 }],
  });
});

test("a doorway beyond the world's range is a finding", async () => {
  const portal = { near: { scope: 'main', position: { x: 0, y: 0, z: 1e200 } }, halfWidth: 1, halfHeight: 1 };
  const { findings } = await checkLevel(toBytes(levelOf([], { portals: [portal] })));
  expect(findings[0]).toMatchObject({ severity: 'error', message: expect.stringContaining('position.z') });
});
