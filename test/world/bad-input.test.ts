import { createCrossings, createHit, createHits, World } from 'portalcast';
import { describe, expect, it } from 'vitest';
import { expectHit, expectRefused } from '../support/expectations.js';
import { copy, NO_TURN, ORIGIN, vec, X, Y, Z } from '../support/math.js';
import { PROBES, RAY } from '../support/probes.js';
import { doorScene, emptyScene, place } from '../support/scenes.js';
import { box, capsule, cylinder, hull, mesh, quadMesh, sphere } from '../support/shapes.js';

const BAD_VECTORS = [vec(NaN), vec(0, Infinity), vec(0, 0, -Infinity), { x: 1, y: 2 }];
const BAD_ROTATIONS = [
  { ...ORIGIN, w: 0 },
  { ...NO_TURN, y: NaN },
  { ...NO_TURN, w: Infinity },
];
const BAD_SIZES = [-1, NaN, Infinity];
const BAD_LAYERS = [-1, 32, 1.5, NaN];

/** A door with a ball behind it, whose entity has a parent, beside objects that are destroyed or of another world. */
function fixture() {
  const scene = doorScene();
  const root = scene.far.createEntity({ position: vec(0, 0, 100), body: 'rigid' });
  const collider = place(scene.far, sphere(1), vec(0, 0, 9), { parent: root });
  const deadScope = scene.world.createScope('dead');
  const deadCollider = place(scene.far, sphere(1));
  deadScope.destroy();
  deadCollider.entity.destroy();
  const foreignScope = emptyScene().scope;
  return {
    ...scene,
    root,
    collider,
    entity: collider.entity,
    deadCollider,
    badScopes: [deadScope, foreignScope, {}],
    badEntities: [deadCollider.entity, foreignScope.createEntity(), {}],
  };
}

function stateOf({ world, far, root, entity, collider, portal, link, castAll }) {
  const poseOf = ({ position, rotation }) => [copy(position), copy(rotation), rotation.w];
  return {
    counts: [world.scopes, world.portals, far.entities, entity.colliders, root.children, portal.links].map(
      (all) => [...all].length,
    ),
    poses: [root, entity, portal.near, link.far].map(poseOf),
    rest: [root.scope.id, entity.parent.id, entity.layer, collider.layer, collider.shape, link.isOpen],
    distances: castAll(RAY, Z).map((hit) => hit.distance),
  };
}

/** Registers a test that each bad value is refused by name and leaves no trace, even after a step. */
function refuses(what, argumentName, values, call) {
  it(`${what} refuses a bad ${argumentName}`, () => {
    const scene = fixture();
    const before = stateOf(scene);
    expect(before.distances).toEqual([expect.closeTo(8)]);
    for (const value of typeof values === 'function' ? values(scene) : values) {
      expectRefused(() => call(scene, value), argumentName);
      expect(stateOf(scene)).toEqual(before);
    }
    scene.world.step();
    expect(stateOf(scene)).toEqual(before);
  });
}

const badScopes = (scene) => scene.badScopes;

describe('building', () => {
  refuses('a world', 'tickRate', [0, ...BAD_SIZES], (_, tickRate) => new World({ tickRate }));
  refuses('a world', 'historyTicks', [1.5, ...BAD_SIZES], (_, historyTicks) => new World({ historyTicks }));
  refuses('createScope', 'id', ['main', 7], ({ world }, id) => world.createScope(id));

  const badEntityOptions = {
    position: BAD_VECTORS,
    rotation: BAD_ROTATIONS,
    layer: BAD_LAYERS,
    body: ['soft'],
    parent: (scene) => [...scene.badEntities, scene.scope.createEntity()],
  };
  for (const [field, values] of Object.entries(badEntityOptions)) {
    refuses('createEntity', field, values, ({ far, root }, value) =>
      far.createEntity({ parent: root, [field]: value }),
    );
  }

  const badColliderOptions = { position: BAD_VECTORS, rotation: BAD_ROTATIONS, layer: BAD_LAYERS, scale: BAD_VECTORS };
  for (const [field, values] of Object.entries(badColliderOptions)) {
    refuses('addCollider', field, values, ({ entity }, value) =>
      entity.addCollider({ shape: quadMesh(1), [field]: value }),
    );
  }

  const badShapes = {
    shape: [undefined, null, { type: 'cone' }],
    radius: BAD_SIZES.flatMap((size) => [sphere(size), capsule(size, 1), cylinder(size, 1)]),
    halfHeight: BAD_SIZES.flatMap((size) => [capsule(1, size), cylinder(1, size)]),
    halfExtents: BAD_SIZES.map((size) => box(1, size, 1)),
    positions: [
      hull([]),
      hull([X, Y, Z, vec(NaN)]),
      mesh([X, Y, vec(Infinity)]),
      { type: 'hull', positions: [1, 2, 3, 4] },
    ],
    indices: [
      [0, 1, 3],
      [0, 1, -1],
      [0, 1, 1.5],
      [0, 1],
    ].map((indices) => mesh([X, Y, Z], indices)),
  };
  for (const [field, shapes] of Object.entries(badShapes)) {
    refuses('addCollider', field, shapes, ({ entity }, shape) => entity.addCollider({ shape }));
    refuses('setShape', field, shapes, ({ collider }, shape) => collider.setShape(shape));
  }
  refuses('a collider', 'layer', BAD_LAYERS, ({ collider }, layer) => Object.assign(collider, { layer }));
});

describe('moving', () => {
  for (const move of ['moveTo', 'teleport']) {
    refuses(move, 'position', BAD_VECTORS, ({ root }, position) => root[move](position, { ...X, w: 1 }));
    refuses(move, 'rotation', BAD_ROTATIONS, ({ root }, rotation) => root[move](X, rotation));
  }
  refuses('teleport', 'scope', badScopes, ({ root }, scope) => root.teleport(X, NO_TURN, scope));
  refuses(
    'setParent',
    'parent',
    ({ root, entity, badEntities }) => [root, entity, ...badEntities],
    ({ root }, parent) => root.setParent(parent),
  );
});

describe('portals', () => {
  const badFaceFields = { scope: badScopes, position: BAD_VECTORS, rotation: BAD_ROTATIONS };
  for (const [field, values] of Object.entries(badFaceFields)) {
    const face = ({ scope }, value) => ({ scope, position: X, [field]: value });
    refuses('createPortal', field, values, (scene, value) =>
      scene.world.createPortal({ near: face(scene, value), halfWidth: 1, halfHeight: 1 }),
    );
    refuses('setNear', field, values, (scene, value) => scene.portal.setNear(face(scene, value)));
    refuses('setFar', field, values, (scene, value) => scene.link.setFar(face(scene, value)));
  }
  for (const size of ['halfWidth', 'halfHeight']) {
    refuses('createPortal', size, [undefined, ...BAD_SIZES], ({ world, scope }, value) =>
      world.createPortal({ near: { scope }, halfWidth: 1, halfHeight: 1, [size]: value }),
    );
  }
  refuses(
    'createPortal',
    'id',
    ({ portal }) => [portal.id],
    ({ world, scope }, id) => world.createPortal({ id, near: { scope }, halfWidth: 1, halfHeight: 1 }),
  );
  refuses('pointToFar', 'point', BAD_VECTORS, ({ link }, point) => link.pointToFar(point, vec()));
});

describe('a destroyed object', () => {
  const uses = {
    entity: [
      ({ entity }) => entity.moveTo(X),
      ({ entity }) => entity.teleport(X),
      ({ entity }) => entity.setParent(null),
      ({ entity }) => entity.addCollider({ shape: sphere(1) }),
    ],
    collider: [({ collider }) => collider.setShape(sphere(2))],
    scope: [({ scope }) => scope.createEntity()],
    portal: [
      ({ portal, scope }) => portal.setNear({ scope }),
      ({ portal, scope }) => portal.createLink({ far: { scope } }),
    ],
    link: [({ link }) => link.open(), ({ link, scope }) => link.setFar({ scope })],
  };

  it.each(Object.keys(uses))('refuses to be used, but not to be destroyed again: %s', (kind) => {
    const scene = fixture();
    scene[kind].destroy();
    scene[kind].destroy();
    for (const use of uses[kind]) expectRefused(() => use(scene), kind);
  });
});

describe('queries', () => {
  const path = { direction: Z, maxDistance: 10 };
  const shapes = {
    Sphere: { center: ORIGIN, radius: 0.5 },
    Capsule: { point1: ORIGIN, point2: vec(0, 0.1), radius: 0.5 },
    Box: { center: ORIGIN, halfExtents: vec(0.5, 0.5, 0.5), orientation: NO_TURN },
  };
  const signatures = [
    ['raycast', { origin: ORIGIN, ...path, hit: createHit() }],
    ['raycastAll', { origin: ORIGIN, ...path, hits: createHits(2) }],
    ...Object.entries(shapes).flatMap(([shape, values]) => [
      [`sweep${shape}`, { ...values, ...path, hit: createHit() }],
      [`overlap${shape}`, { ...values, hits: createHits(2) }],
    ]),
  ];
  const badArguments = {
    asker: (scene) => [scene.badEntities[1], { entity: scene.badEntities[1] }, 'red'],
    scope: badScopes,
    direction: [ORIGIN, ...BAD_VECTORS],
    maxDistance: [-1, NaN, undefined],
    radius: BAD_SIZES,
    halfExtents: [vec(1, -1, 1), ...BAD_VECTORS],
    orientation: BAD_ROTATIONS,
    hit: [undefined],
    hits: [undefined],
  };
  const badOptions = { maxPortals: [-1, 33, 1.5, NaN], tick: [NaN], filter: ['all'], layers: [NaN] };

  for (const [name, good] of signatures) {
    const call = ({ world, scope }, changes) =>
      world.queries[name](...Object.values({ asker: null, scope, ...good, ...changes }));
    for (const argument of ['asker', 'scope', ...Object.keys(good)]) {
      refuses(name, argument, badArguments[argument] ?? BAD_VECTORS, (scene, value) =>
        call(scene, { [argument]: value }),
      );
    }
    const castOptions = good.direction ? { startedInside: ['skip'] } : {};
    for (const [option, values] of Object.entries({ ...badOptions, ...castOptions })) {
      refuses(name, option, values, (scene, value) => call(scene, { options: { [option]: value } }));
    }
  }

  it.each([createHits, createCrossings])('%o refuses a bad size', (create) => {
    for (const size of [1.5, ...BAD_SIZES]) expect(() => create(size)).toThrow(RangeError);
  });

  it.each(PROBES)('leave the hit of a $kind cast as it was when they refuse', (probe) => {
    const { cast, collider } = fixture();
    const hit = cast(probe, Z);
    const { distance } = hit;
    expectRefused(() => cast(probe, ORIGIN, 10, { hit }), 'direction');
    expectHit(hit, { collider, distance, portalCount: 1 }, 0);
  });
});
