import { readFileSync } from 'node:fs';
import { registerTriggerKind, TriggerVolume, triggerKinds } from 'portalcast';
import { copyId, createWorld, destroyCopy, LevelError, levelJsonSchema, loadLevel } from 'portalcast/level';
import { afterAll, describe, expect, test, vi } from 'vitest';
import {
  at,
  box,
  build,
  CUBE,
  doorway,
  glb,
  levelOf,
  load,
  shoot,
  solid,
  spawn,
  writeFiles,
  zone,
} from './fixtures.js';

// A kind cannot be unregistered, so the next file in this process needs the source loaded anew.
afterAll(() => void vi.resetModules());

describe('a level file', () => {
  test('joins a glTF scope and an inline one by a portal', async () => {
    const level = {
      version: 1,
      scopes: [
        { id: 'main', source: 'Mes pièces\\rue #1 100%.GLB', entities: [{ name: 'spawn' }] },
        { id: 'hall', entities: [solid('crate', at(0, 0, 5), box(), { body: 'rigid' })] },
      ],
      portals: [doorway('door', 'main', [{ far: { scope: 'hall' }, open: true }])],
    };
    const path = writeFiles({
      'ma ville/TOWN.JSON': `\ufeff${JSON.stringify(level, null, 2).replaceAll('\n', '\r\n')}`,
      'ma ville/Mes pièces/rue #1 100%.GLB': glb([{ name: 'house', mesh: 0, translation: [0, 0, -5] }]),
    });
    const world = createWorld(await loadLevel(path));
    expect(shoot(world)).toMatchObject({ distance: 9, portalCount: 1 });
    expect(shoot(world, at(), at(0, 0, -1)).entity.name).toBe('house');
    expect(world.scope('main').find('spawn')).toBeDefined();
  });

  test('has children, named layers, scaled meshes and entities that start off', async () => {
    const mesh = { shape: { type: 'mesh', ...CUBE }, scale: at(1, 1, 2), layer: 'glass' };
    const entities = [
      solid('ghost', at(0, 0, 2), box(), { active: false }),
      { position: at(0, 0, 5), party: 'red', children: [{ position: at(0, 0, 5), layer: 2, colliders: [mesh] }] },
    ];
    const { distance, entity, collider } = shoot(await build(levelOf(entities, { layers: { glass: 9 } })));
    expect([distance, entity.party, entity.layer, collider.layer]).toEqual([8, 'red', 2, 9]);
  });

  test('has 2D scopes and portals', async () => {
    const wall = { position: { x: 0, y: 30 }, colliders: [{ shape: { type: 'circle', radius: 10 } }] };
    const far = { scope: 'cave', rotation: Math.PI / 2 };
    const world = await build({
      version: 1,
      scopes: [
        { id: 'main', dimensions: 2 },
        { id: 'cave', dimensions: 2, entities: [wall] },
      ],
      portals: [{ near: { scope: 'main', position: { x: 50, y: 0 } }, halfWidth: 8, links: [{ far, open: true }] }],
    });
    expect(shoot(world, at(), at(1)).distance).toBeCloseTo(70, 9);
  });

  test('is plain data, and its worlds share only shapes', async () => {
    const level = structuredClone(await load(levelOf([solid('crate', at(0, 0, 5), box(), { data: { loot: [1] } })])));
    const [first, second] = [createWorld(level), createWorld(level, { tickRate: 20 })];
    shoot(first).entity.data.loot.push(2);
    shoot(first).entity.destroy();
    expect([shoot(second).entity.data, second.tickRate]).toEqual([{ loot: [1] }, 20]);
  });

  test('reads a source once for all scopes that use it', async () => {
    const read = [];
    const scopes = ['main', 'twin'].map((id) => ({ id, source: './room.glb' }));
    const readFile = (path) => read.push(path) && glb();
    const level = await load({ version: 1, scopes }, { name: 'maps/a.json', readFile });
    const [first, second] = level.scopes.map(({ entities }) => entities[0].colliders[0].shape);
    expect(read).toEqual(['maps/room.glb']);
    expect(first).toBe(second);
  });
});

describe('triggers', () => {
  const samples = [
    { kind: 'event', enter: 'in', exit: 'out', firstIn: 'first', lastOut: 'last', once: true, cooldown: 1, delay: 1 },
    { kind: 'toggle', targets: ['lamp', { name: 'lamp', scope: 'main' }], action: 'off', revert: true },
    { kind: 'door', portal: 'door', rescanOnEnable: true },
    { kind: 'pressurePlate', count: 2, portal: 'door', party: 'red', targets: ['lamp'], pressed: 'a', released: 'b' },
    { kind: 'teleport', target: 'lamp' },
    { kind: 'despawn', action: 'deactivate' },
    { kind: 'pulse', event: 'burn', interval: 0.5 },
    { kind: 'checkpoint', event: 'saved' },
  ];

  test('every ready-made kind can be written in a file', async () => {
    const portals = [doorway('door', 'main', [{ far: { scope: 'main' } }])];
    const world = await build(
      levelOf([...samples.map((trigger) => zone(trigger.kind, trigger)), { name: 'lamp' }], { portals }),
    );
    for (const kind of triggerKinds()) expect(world.scope('main').find(kind), kind).toBeDefined();
  });

  test('admit visitors by layer name', async () => {
    const trigger = { kind: 'event', enter: 'alarm', triggeringLayers: ['players'] };
    const world = await build(levelOf([zone('vault', trigger)], { layers: { players: 31 } }));
    const seen = [];
    world.on('trigger', ({ name, visitor }) => seen.push([name, visitor.name]));
    spawn(world.scope('main'), { name: 'rat' });
    spawn(world.scope('main'), { name: 'thief', layer: 31 });
    world.step();
    expect(seen).toEqual([['alarm', 'thief']]);
  });

  test('a custom kind builds once the game has registered it', async () => {
    const level = await load(levelOf([zone('spring', { kind: 'custom', name: 'healing', options: { amount: 5 } })]));
    expect(() => createWorld(level)).toThrow(LevelError);
    expect(() => createWorld(level)).toThrow(/entities\[0\].*healing/);
    class Healing extends TriggerVolume {
      constructor(entity, config) {
        super(entity, config);
        this.amount = config.amount;
      }
      onAdmittedObjectEntered(visitor) {
        visitor.data.health += this.amount;
      }
    }
    registerTriggerKind('healing', Healing);
    const world = createWorld(level);
    const patient = spawn(world.scope('main'), { data: { health: 1 } });
    world.step();
    expect(patient.data.health).toBe(6);
  });
});

describe('a scope template', () => {
  const gold = solid('gold', at(0, 0, 3), { type: 'mesh', ...CUBE });
  const lever = zone('lever', { kind: 'door', portal: 'exit' }, { position: at(20) });
  const vaults = {
    version: 1,
    scopes: [
      { id: 'main', entities: [zone('mat', { kind: 'door', portal: 'door' }, { position: at(20) })] },
      { id: 'vault', template: true, entities: [gold, lever] },
    ],
    portals: [
      doorway('door', 'main', [{ far: { scope: 'vault' } }]),
      {
        ...doorway('back door', 'main', [{ far: { scope: 'vault', position: at(9) } }]),
        near: { scope: 'main', position: at(9) },
      },
      doorway('exit', 'vault', [{ far: { scope: 'main', position: at(-50) } }]),
    ],
  };
  const scopeIds = (world) => Array.from(world.scopes, ({ id }) => id);
  const shotBy = (world, party) => shoot(world, at(), at(0, 0, 1), { party });

  test('is copied for each party when its link first opens, with shared meshes', async () => {
    const world = await build(vaults);
    expect(scopeIds(world)).toEqual(['main']);
    spawn(world.scope('main'), { party: 'red', position: at(20) });
    world.step();
    world.portal('door').open('blue');
    world.portal('back door').open('blue');
    expect(scopeIds(world)).toEqual(['main', 'vault@red', 'vault@blue']);

    const [red, blue] = [shotBy(world, 'red'), shotBy(world, 'blue')];
    expect([red.scope.id, red.distance, blue.scope.id]).toEqual([copyId('vault', 'red'), 7, 'vault@blue']);
    expect(red.collider.shape).toBe(blue.collider.shape);
    expect(shotBy(world, 'green').collider).toBeNull();
  });

  test("copies its portals, and a copy's triggers open the copy's", async () => {
    const world = await build(vaults);
    for (const party of ['red', 'blue']) world.portal('door').open(party);
    spawn(world.scope('vault@red'), { party: 'red', position: at(20) });
    world.step();
    expect(['red', 'blue'].map((party) => world.portal(`exit@${party}`).linkFor(party).isOpen)).toEqual([true, false]);
  });

  test('a copy is destroyed on request, and the next one is fresh', async () => {
    const world = await build(vaults);
    world.portal('door').open('red');
    shotBy(world, 'red').entity.destroy();
    expect([destroyCopy(world, 'vault', 'red'), destroyCopy(world, 'vault', 'red')]).toEqual([true, false]);
    expect([scopeIds(world), world.portal('exit@red')]).toEqual([['main'], undefined]);
    world.portal('door').open('red');
    expect(shotBy(world, 'red').entity.name).toBe('gold');
  });

  test('a copy that cannot be built leaves nothing behind', async () => {
    const broken = structuredClone(vaults);
    broken.scopes[1].entities.push(zone('odd', { kind: 'custom', name: 'unregistered' }));
    const world = await build(broken);
    expect(() => world.portal('door').open('red')).toThrow(LevelError);
    expect(() => world.portal('door').open('red')).toThrow(/"unregistered"\. Call registerTriggerKind/);
    expect([scopeIds(world), world.portal('door').linkFor('red')]).toEqual([['main'], null]);
  });
});

test('the published JSON Schema is current (`npx tsx schema/write.ts` writes it)', () => {
  const published = readFileSync(new URL('../../schema/level.schema.json', import.meta.url), 'utf8');
  expect(JSON.parse(published)).toEqual(levelJsonSchema());
});
