import { createWorld, loadLevel } from 'portalcast/level';
import { describe, expect, test, vi } from 'vitest';
import { at, box, build, glb, load, refusal, shoot, spawn, writeFiles } from './fixtures.js';

const omi = (body, rest = {}) => ({ extensions: { OMI_physics_body: body }, ...rest });
const withShapes = (nodes, ...shapes) => glb(nodes, { extensions: { OMI_physics_shape: { shapes } } });
const colliderOf = async (shape, scale = undefined) =>
  (await load(withShapes([omi({ collider: { shape: 0 } }, { scale })], shape))).scopes[0].entities[0].colliders[0];
const shapeTypes = (world, name) => Array.from(world.scope('main').find(name).colliders, ({ shape }) => shape.type);

describe('OMI physics', () => {
  test.each([
    [{ type: 'box' }, box(0.5)],
    [{ type: 'box', box: { size: [2, 4, 6] } }, box(1, 2, 3)],
    [{ type: 'sphere' }, { type: 'sphere', radius: 0.5 }],
    [{ type: 'capsule' }, { type: 'capsule', radius: 0.5, halfHeight: 0.5 }],
    [
      { type: 'capsule', capsule: { radius: 1, height: 5 } },
      { type: 'capsule', radius: 1, halfHeight: 1.5 },
    ],
    [{ type: 'cylinder' }, { type: 'cylinder', radius: 0.5, halfHeight: 1 }],
    [{ type: 'convex', convex: { mesh: 0 } }, { type: 'hull' }],
    [{ type: 'trimesh', trimesh: { mesh: 0 } }, { type: 'mesh' }],
  ])('reads %j', async (shape, expected) => {
    expect((await colliderOf(shape)).shape).toMatchObject(expected);
  });

  test('scale resizes a shape that keeps its type', async () => {
    expect((await colliderOf({ type: 'box' }, [-2, 4, 6])).shape).toEqual(box(1, 2, 3));
    expect((await colliderOf({ type: 'cylinder' }, [2, 3, 2])).shape).toEqual({
      type: 'cylinder',
      radius: 1,
      halfHeight: 3,
    });
  });

  test.each([
    ['a cone', { type: 'cylinder', cylinder: { radiusTop: 0, radiusBottom: 2 } }, [1, 1, 1], 4],
    ['a stretched sphere', { type: 'sphere' }, [1, 1, 6], 2],
  ])('%s becomes a hull', async (_, shape, scale, distance) => {
    const hit = shoot(
      await build(withShapes([omi({ collider: { shape: 0 } }, { scale, translation: [0, 0, 5] })], shape)),
    );
    expect(hit.collider.shape.type).toBe('hull');
    expect(hit.distance).toBeCloseTo(distance, 5);
  });

  test('only marked colliders collide, and moving bodies are rigid', async () => {
    const nodes = [
      omi(
        { motion: { type: 'dynamic' } },
        { name: 'crate', children: [1, 2], translation: [0, 0, 5], extras: { layer: 4 } },
      ),
      omi({ collider: { shape: 0 } }),
      { mesh: 0 },
      omi({ motion: { type: 'static' } }, { name: 'wall' }),
    ];
    const world = await build(withShapes(nodes, { type: 'box' }));
    const { distance, collider } = shoot(world);
    expect([distance, collider.visitor.name, collider.layer]).toEqual([4.5, 'crate', 4]);
    expect(world.scope('main').find('wall').body).toBe('none');
  });

  test('a compound trigger takes the nodes that it lists, where they are', async () => {
    const nodes = [
      omi(
        { trigger: { nodes: [2] } },
        { name: 'compound', children: [1, 3], translation: [0, 0, 5], rotation: [0, 1, 0, 0] },
      ),
      { children: [2], scale: [2, 2, 2] },
      omi({ trigger: { shape: 0 } }, { translation: [0, 0, -1] }),
      omi({ trigger: { shape: 0 } }, { name: 'apart', translation: [9, 0, 0] }),
    ];
    const world = await build(withShapes(nodes, { type: 'box' }));
    const hit = shoot(world, at(), at(0, 0, 1), { triggers: true });
    expect([hit.entity.name, hit.distance]).toEqual(['compound', 6]);
    expect(shapeTypes(world, 'apart')).toEqual(['box']);
    expect(shoot(world)).toBeNull();
  });

  test('a trigger with no shape groups its descendants, and a character owns its shapes', async () => {
    const nodes = [
      omi({ trigger: {} }, { name: 'area', children: [1], extras: { trigger: 'despawn' } }),
      { children: [2] },
      omi({ trigger: { shape: 0 } }),
      omi({ motion: { type: 'kinematic' } }, { name: 'guard', children: [4], extras: { body: 'character' } }),
      omi({ collider: { shape: 0 } }),
    ];
    const world = await build(withShapes(nodes, { type: 'capsule' }));
    expect([shapeTypes(world, 'area'), shapeTypes(world, 'guard')]).toEqual([['capsule'], ['capsule']]);
  });

  test('a mesh trigger becomes a hull, with a warning', async () => {
    const level = await load(withShapes([omi({ trigger: { shape: 0 } })], { type: 'trimesh', trimesh: { mesh: 0 } }));
    expect(level.scopes[0].entities[0].colliders[0].shape.type).toBe('hull');
    expect(level.warnings).toMatchObject([{ code: 'guessed-shape' }]);
  });
});

describe('an extension that is not read', () => {
  test('is named in a warning if it is about physics', async () => {
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    await loadLevel(glb(undefined, { extensionsUsed: ['KHR_physics_rigid_bodies', 'KHR_materials_ior'] }));
    expect(warn.mock.calls).toEqual([[expect.stringContaining('KHR_physics_rigid_bodies')]]);
    warn.mockRestore();
  });

  test.each(['KHR_implicit_shapes', 'ACME_packed_vertices'])('is an error if required: %s', async (name) => {
    const [finding] = await refusal(load(glb(undefined, { extensionsRequired: [name] })));
    expect(finding).toMatchObject({ code: 'unread-extension', message: expect.stringContaining(name) });
  });
});

describe('name suffixes', () => {
  test('choose the colliders, in any of their spellings', async () => {
    const expected = {
      'a-col': ['mesh'],
      'b_ConvCol.001': ['hull'],
      c$colonly: ['mesh'],
      'd-convcolonly': ['hull'],
      'e-rigid': ['hull'],
      'f-column': [],
      protocol: [],
    };
    const world = await build(glb(Object.keys(expected).map((name) => ({ name, mesh: 0 }))));
    for (const [name, types] of Object.entries(expected)) expect(shapeTypes(world, name), name).toEqual(types);
    expect(world.scope('main').find('e-rigid').body).toBe('rigid');
  });

  test('-noimp drops a subtree, and leaves the other meshes solid', async () => {
    const world = await build(
      glb([
        { name: 'a-noimp', children: [1] },
        { name: 'b', mesh: 0 },
        { name: 'c', mesh: 0 },
      ]),
    );
    expect(Array.from(world.scope('main').entities, ({ name }) => name)).toEqual(['c']);
    expect(shapeTypes(world, 'c')).toEqual(['mesh']);
  });

  test('-colonly on an empty is a box of its scale, with a warning that says where', async () => {
    const level = await load(glb([{ name: 'wall-colonly', translation: [0, 0, 5], scale: [1, 1, 2] }]));
    expect(shoot(createWorld(level)).distance).toBe(3);
    expect(level.warnings).toMatchObject([{ scope: 'main', position: at(0, 0, 5), place: { node: 'wall-colonly' } }]);
  });
});

describe('custom properties', () => {
  test('lay out two rooms, a door and its zone in one file', async () => {
    const nodes = [
      { translation: [0, 0, 5], scale: [2, 3, 1], extras: { portal: 'door' } },
      { scale: [2, 2, 2], extras: { trigger: 'door', portal: 'door', requiredTag: 'Player' } },
      { translation: [100, 0, 0], children: [3, 4], extras: { scope: 'hall' } },
      { extras: { portalExit: 'door', open: 0 } },
      { name: 'statue', mesh: 0, translation: [0, 0, 4] },
    ];
    const world = await build(glb(nodes));
    expect(world.portal('door')).toMatchObject({ halfWidth: 2, halfHeight: 3 });
    expect(shoot(world, at(0.5)).distance).toBe(5);
    spawn(world.scope('main'), { tag: 'Player', position: at(-1.9) });
    world.step();
    const hit = shoot(world, at(0.5));
    expect([hit.entity.name, hit.scope.id, hit.distance]).toEqual(['statue', 'hall', 8]);
  });

  test('join files by portal id, and use the layers of the level file', async () => {
    const scopes = ['main', 'hall'].map((id) => ({ id, source: `${id}.glb` }));
    const path = writeFiles({
      'level.json': { version: 1, layers: { glass: 7 }, scopes },
      'main.glb': glb([{ translation: [0, 0, 5], scale: [-1, 1, 1], extras: { portal: 'door' } }]),
      'hall.glb': glb([
        { extras: { portalExit: 'door', party: 'red', open: 'True' } },
        { mesh: 0, translation: [0, 0, 3], extras: { layer: 'glass', tag: 'Window' } },
      ]),
    });
    const hit = shoot(createWorld(await loadLevel(path)), at(), at(0, 0, 1), { party: 'red' });
    expect([hit.distance, hit.collider.layer, hit.entity.tag]).toEqual([7, 7, 'Window']);
  });

  test('take numbers, switches and lists as text', async () => {
    const extras = {
      trigger: 'toggle',
      targets: 'lamp, 7',
      revert: 1,
      delay: '0.5',
      triggeringLayers: '1, props',
      tag: 12,
    };
    const level = await load(glb([{ extras }, { name: 'lamp' }, { name: '7' }]));
    expect(level.layers).toEqual({ props: 31 });
    expect(level.scopes[0].entities[0]).toMatchObject({
      tag: '12',
      trigger: { targets: ['lamp', '7'], revert: true, delay: 0.5, triggeringLayers: (1 << 1) | (1 << 31) },
    });
  });

  test('a name gets no layer that the file uses by number, even further on', async () => {
    const extras = [
      { layer: 'props' },
      { layer: 31 },
      { layer: '30' },
      { trigger: 'event', triggeringLayers: '29, 1' },
    ];
    expect((await load(glb(extras.map((each) => ({ extras: each }))))).layers).toEqual({ props: 28 });
  });

  test('a misspelt key is a warning, and the keys of the game are not', async () => {
    const { warnings } = await load(glb([{ extras: { tirgger: 'door', Tag: 'x', health: 3, player: 1, score: 2 } }]));
    expect(warnings.map(({ fix }) => fix)).toEqual(['Did you mean "trigger"?', 'Did you mean "tag"?']);
  });

  test('values that another tool wrote under our keys are warnings, and stay with the game', async () => {
    const extras = { trigger: 'onClick', body: { mass: 2 }, layer: 40, active: 'always', tag: ['a'], portal: true };
    const nodes = [{ name: 'a', mesh: 0, extras: { ...extras, collider: 'box' } }];
    const level = await load(glb(nodes));
    const paths = ['', '', ...['active', 'body', 'portal', 'tag', 'trigger'].map((key) => `.extras.${key}`)];
    expect(level.warnings.map(({ place }) => place.path.replace('nodes[0]', '')).sort()).toEqual(paths);
    expect(level.portals).toEqual([]);
    const hit = shoot(await build(glb(nodes)), at(0, 0, -5));
    expect([hit.distance, hit.entity.layer, hit.entity.active]).toEqual([4, 0, true]);
    expect(hit.entity.data).toMatchObject(extras);
  });

  test('wrong values name the node, and a trigger or link that cannot work is an error', async () => {
    const nodes = [
      { name: 'a', extras: { trigger: 'dor' } },
      { name: 'b', extras: { trigger: 'pulse', event: 'burn' } },
      { name: 'c', mesh: 0, extras: { portal: 'door' } },
      { name: 'd', extras: { portalExit: 'doors' } },
    ];
    expect(await refusal(load(glb(nodes)))).toMatchObject([
      { severity: 'error', place: { node: 'b', path: 'nodes[1].extras.interval' } },
      { severity: 'error', place: { node: 'd' }, code: 'missing-portal' },
      { severity: 'warning', place: { node: 'a' }, fix: 'Did you mean "door"?' },
      { severity: 'warning', place: { node: 'c' }, code: 'invalid-value' },
    ]);
  });
});

describe('a body in a group', () => {
  const crateIn = async (group, crate = { extras: { body: 'rigid' } }) => {
    const nodes = [
      { translation: [10, 0, 0], children: [1], ...group },
      { name: 'crate', mesh: 0, translation: [1, 0, 0], ...crate },
      { name: 'Spares' },
      { extras: { trigger: 'toggle', targets: group.name ?? 'Spares' } },
    ];
    return (await build(glb(nodes))).scopes.flatMap((scope) => scope.find('crate') ?? [])[0];
  };

  test.each([
    ['that is a room', { extras: { scope: 'hall', party: 'red', layer: 3 } }, undefined],
    ['from Godot', { extras: { party: 'red', layer: 3 } }, omi({ motion: { type: 'dynamic' } })],
  ])('%s is a root, which can fall and pass portals', async (_, group, crate) => {
    const { parent, position, party, layer } = await crateIn(group, crate);
    expect([parent, position.x, party, layer]).toEqual([null, 11, 'red', 3]);
  });

  test.each([
    ['that is a body', { extras: { body: 'rigid' } }, undefined],
    ['that starts switched off', { extras: { active: false } }, undefined],
    ['that a trigger switches', { name: 'Crates' }, undefined],
    ['if it is kinematic', {}, omi({ motion: { type: 'kinematic' } })],
  ])('%s stays its child', async (_, group, crate) => {
    const { parent, position } = await crateIn(group, crate);
    expect([parent.position.x, position.x]).toEqual([10, 1]);
  });

  test('whose namesake in another room is switched is a root', async () => {
    const nodes = [
      { name: 'Props', children: [1] },
      { name: 'crate', mesh: 0, extras: { body: 'rigid' } },
      { extras: { scope: 'hall' }, children: [3, 4] },
      { name: 'Props' },
      { extras: { trigger: 'toggle', targets: 'Props' } },
    ];
    expect((await build(glb(nodes))).scope('main').find('crate').parent).toBe(null);
  });
});

describe('custom properties as they are typed', () => {
  const entityWith = async (extras, ...others) => (await load(glb([{ extras }, ...others]))).scopes[0].entities[0];

  test.each([1, '1'])('a party of %j keeps its type', async (party) => {
    expect((await entityWith({ party })).party).toBe(party);
  });

  test('a number may start with its point, and a list may end with a comma', async () => {
    expect((await entityWith({ trigger: 'pulse', event: 'beat', interval: '.5' })).trigger.interval).toBe(0.5);
    expect((await entityWith({ trigger: 'toggle', targets: 'Lamp,' }, { name: 'Lamp' })).trigger.targets).toEqual([
      'Lamp',
    ]);
  });

  test('a list of nothing is no empty mask', async () => {
    const trigger = { trigger: 'despawn' };
    expect((await entityWith({ ...trigger, triggeringLayers: ' ' })).trigger.triggeringLayers).toBeUndefined();
    expect(await refusal(entityWith({ ...trigger, triggeringLayers: ',' }))).toMatchObject([{ code: 'invalid-value' }]);
  });

  test('a template with no scope gets a warning', async () => {
    const { warnings } = await load(glb([{ mesh: 0, extras: { template: 1 } }]));
    expect(warnings).toMatchObject([{ message: expect.stringContaining('without "scope"') }]);
  });
});
