import { createHit } from 'portalcast';
import { describe, expect, it } from 'vitest';
import { expectColliders, expectHit, expectMiss, expectNear, flagNames } from '../support/expectations.js';
import { ORIGIN, range, vec, Z } from '../support/math.js';
import { at, PROBES, RAY, rayFrom, reach, VOLUMES } from '../support/probes.js';
import { queriesIn } from '../support/queries.js';
import { doorScene, emptyScene, FINDERS, place, placeWall, step } from '../support/scenes.js';
import { hull, sphere, UNIT_SHAPES } from '../support/shapes.js';

/** A ball that is at x = `stride` times the tick, for `ticks` ticks. */
function rollingBall(ticks, { radius = 1, stride = 5, ...worldOptions } = {}) {
  const scene = emptyScene(worldOptions);
  const collider = place(scene.scope, sphere(radius));
  for (const tick of range(ticks)) {
    collider.entity.moveTo(vec(stride * (tick + 1)));
    scene.world.step();
  }
  return { ...scene, collider };
}

it('a ray finds a ball at the very tick that it was there', () => {
  const { cast } = rollingBall(20, { radius: 0.4, stride: 1 });
  const shoot = (tick) => cast(rayFrom(10, 0, -5), Z, 100, { tick });
  expectHit(shoot(10), { distance: 4.6, tick: 10, flags: ['Rewound'] }, 1e-6);
  expectMiss(shoot(9));
  expectMiss(shoot(11));
});

describe.each(FINDERS)('%s', (_, find) => {
  /** Each takes a collider away from a query at the origin on layer 0. */
  const changes = {
    'a move': ({ collider }) => collider.entity.moveTo(vec(50)),
    "a parent's move": ({ parent }) => parent.moveTo(vec(50)),
    'a teleport': ({ parent }) => parent.teleport(vec(50)),
    'a teleport to another scope': ({ world, parent }) =>
      parent.teleport(ORIGIN, undefined, world.createScope('other')),
    'a swapped shape': ({ collider }) => collider.setShape(hull([vec(50)])),
    'a new layer': ({ collider }) => Object.assign(collider, { layer: 4 }),
    'a disabled collider': ({ collider }) => Object.assign(collider, { enabled: false }),
    'a destroyed collider': ({ collider }) => collider.destroy(),
    'a parent switched off': ({ parent }) => Object.assign(parent, { active: false }),
    'a destroyed parent': ({ parent }) => parent.destroy(),
    'a new parent that then moves': ({ scope, collider }) => {
      const foster = scope.createEntity({ position: vec(7) });
      collider.entity.setParent(foster);
      foster.moveTo(vec(50));
    },
  };

  describe.each([0, 3, 100])('after %i steps at rest', (steps) => {
    it.each(Object.keys(changes))('looks back past %s', (name) => {
      for (const shape of UNIT_SHAPES) {
        const scene = emptyScene();
        const parent = scene.scope.createEntity();
        const collider = place(scene.scope, shape, ORIGIN, { parent });
        step(scene.world, steps + 1);
        const before = scene.world.tick;
        const findAt = (tick) => find(scene, ORIGIN, { tick, layers: 1 });
        changes[name]({ ...scene, parent, collider });
        expectColliders(findAt(undefined), []);
        expectColliders(findAt(before), [collider]);
        step(scene.world, 10);
        expectHit(findAt(before)[0], {
          collider,
          entity: collider.entity,
          scope: scene.scope,
          tick: before,
          flags: ['Rewound'],
        });
        expectColliders(findAt(before + 1), []);
      }
    });
  });

  it('finds a collider only in the ticks of its life', () => {
    const scene = emptyScene();
    step(scene.world, 2);
    const collider = place(scene.scope, sphere(1));
    expectColliders(find(scene, ORIGIN, { tick: 2 }), []);
    step(scene.world, 2);
    collider.entity.destroy();
    scene.world.step();
    const successor = place(scene.scope, sphere(1));
    scene.world.step();
    const lives = { 2: [], 2.9: [], 3: [collider], 4.9: [collider], 5: [], 5.9: [], 6: [successor] };
    for (const [tick, colliders] of Object.entries(lives))
      expectColliders(find(scene, ORIGIN, { tick: Number(tick) }), colliders);
  });

  it('never finds what came and went within a step', () => {
    const scene = emptyScene();
    scene.world.step();
    place(scene.scope, sphere(1)).entity.destroy();
    scene.world.step();
    for (const tick of [1, 1.5, 2]) expectColliders(find(scene, ORIGIN, { tick }), []);
  });

  it('leaves out its asker and applies its filter in the past too', () => {
    const scene = emptyScene();
    const asker = scene.scope.createEntity();
    const hitbox = place(scene.scope, sphere(1), ORIGIN, { parent: asker });
    scene.world.step();
    asker.destroy();
    scene.world.step();
    expectColliders(find(scene, ORIGIN, { tick: 1, asker }), []);
    expectColliders(find(scene, ORIGIN, { tick: 1, filter: (collider) => collider !== hitbox }), []);
    expectColliders(find(scene, ORIGIN, { tick: 1, filter: (collider) => collider === hitbox }), [hitbox]);
  });

  it('leaves out what was below its asker at that tick', () => {
    const scene = emptyScene();
    const asker = scene.scope.createEntity();
    const crate = place(scene.scope, sphere(1));
    scene.world.step();
    crate.entity.setParent(asker);
    scene.world.step();
    crate.entity.setParent(null);
    scene.world.step();
    for (const tick of [1, 2, 3]) expectColliders(find(scene, ORIGIN, { tick, asker }), tick === 2 ? [] : [crate]);
  });

  it('clamps its tick to the history that is kept', () => {
    const scene = rollingBall(30, { historyTicks: 8 });
    const { oldestTick } = scene.world;
    scene.collider.entity.moveTo(vec(-99));
    for (const [asked, used] of [
      [-Infinity, oldestTick],
      [0, oldestTick],
      [oldestTick - 0.5, oldestTick],
      [30.5, 30],
      [Infinity, 30],
    ]) {
      expectHit(find(scene, vec(5 * used), { tick: asked })[0], { tick: used, flags: ['Rewound'] });
    }
  });

  it('changes nothing by looking back', () => {
    const scene = rollingBall(10);
    for (const tick of [3, 9.5, 0.25]) expect(find(scene, vec(5 * tick), { tick })).toHaveLength(1);
    expectNear(scene.collider.entity.worldPosition, vec(50), 0);
    expectHit(find(scene, vec(50))[0], { tick: 10, flags: [] });
    expectColliders(find(scene, vec(15)), []);
  });
});

describe('the range of history', () => {
  it.each([0, 1, 8, 64])('reaches %i ticks back, and all of it is right', (historyTicks) => {
    const { world, cast } = rollingBall(200, { historyTicks });
    expect(world.oldestTick).toBe(200 - historyTicks);
    for (let tick = world.oldestTick; tick <= 200; tick += 0.5) {
      expectHit(cast(rayFrom(5 * tick, 0, -5), Z, 100, { tick }), { distance: 4, tick }, 1e-6);
    }
  });

  it('starts at tick 0, where what was made before the first step exists', () => {
    const { world, scope, cast } = emptyScene();
    const collider = place(scope, sphere(1), vec(0, 0, 5));
    for (const _ of range(3)) {
      expectHit(cast(RAY, Z, 100, { tick: -3 }), { collider, tick: 0 });
      world.step();
    }
  });

  it.each(PROBES)('shows in the tick of a $kind cast that misses', (probe) => {
    const hit = createHit();
    expectMiss(rollingBall(5).cast(at(probe, vec(0, 50)), Z, 100, { tick: 77, hit }));
    expect(hit.tick).toBe(5);
  });
});

describe.each(PROBES)('a $kind cast through a door in the past', (probe) => {
  const changes = {
    closed: ({ link }) => link.close(),
    'led elsewhere': ({ link, far }) => link.setFar({ scope: far, position: vec(500) }),
    moved: ({ portal, scope }) => portal.setNear({ scope, position: vec(500) }),
    'moved to another scope': ({ portal, far }) => portal.setNear({ scope: far }),
    'lost its link': ({ link }) => link.destroy(),
    'been destroyed': ({ portal }) => portal.destroy(),
    'lost its far scope': ({ far }) => far.destroy(),
  };

  it.each(Object.keys(changes))('goes through though the door has since %s', (name) => {
    const scene = doorScene({ party: 'red' });
    const { world, far, link, portal, cast } = scene;
    const collider = placeWall(far, 108, 109);
    world.step();
    changes[name](scene);
    step(world, 5);
    const shoot = (tick) => cast(probe, Z, 100, { tick, asker: { party: 'red' } });
    const expected = {
      collider,
      link,
      portal,
      scope: far,
      distance: 8 - reach(probe, Z),
      flags: ['ThroughPortal', 'Rewound'],
    };
    for (const tick of [1, 1.9]) expectHit(shoot(tick), expected);
    expect(Boolean(shoot(2)?.collider)).toBe(false);
  });

  it('finds no door before it was made, and a closed one before it opened', () => {
    const { world, scope, cast } = emptyScene();
    const far = world.createScope('far');
    const collider = placeWall(far, 3, 4);
    world.step();
    const portal = world.createPortal({ near: { scope, position: vec(0, 0, 5) }, halfWidth: 1, halfHeight: 1 });
    world.step();
    const link = portal.createLink({ far: { scope: far } });
    world.step();
    link.open();
    world.step();
    const shoot = (tick) => cast(probe, Z, 100, { tick });
    expectMiss(shoot(1.9));
    expectHit(shoot(2), { portal, link: null, flags: ['Aperture', 'Rewound'] });
    expectHit(shoot(3.9), { portal, link, flags: ['Aperture', 'Rewound'] });
    expectHit(shoot(4), { collider });
  });

  it('goes by the link of its tick, though others have come and gone within a step since', () => {
    const { world, far, portal, link, cast } = doorScene();
    const collider = placeWall(far, 108, 109);
    world.step();
    link.destroy();
    for (let i = 0; i < 3; i++) portal.createLink({ far: { scope: far } }).destroy();
    const last = portal.createLink({ far: { scope: far } });
    world.step();
    expectHit(cast(probe, Z, 100, { tick: 1 }), { collider, link });
    expectHit(cast(probe, Z, 100, { tick: 2 }), { link: last, flags: ['Aperture', 'Rewound'] });
  });

  it('comes back through a far face that has since gone', () => {
    const { world, scope, far, portal } = doorScene();
    const collider = placeWall(scope, 0, 1);
    world.step();
    portal.destroy();
    world.step();
    expectHit(queriesIn(world, far).cast(at(probe, vec(0, 0, 108)), vec(0, 0, -1), 100, { tick: 1 }), { collider });
  });
});

describe('with rewindNear off', () => {
  /** A wall just before the door and one just beyond it, which were both there at tick 1 and are gone. */
  function vanishedWalls() {
    const scene = doorScene();
    const walls = [placeWall(scene.scope, 4.5, 4.7), placeWall(scene.far, 105.2, 106)];
    scene.world.step();
    for (const { entity } of walls) entity.moveTo(vec(500));
    scene.world.step();
    return { ...scene, walls };
  }
  const options = { tick: 1, rewindNear: false };

  it.each(PROBES)('a $kind cast is in the present up to the portal, and in the past beyond', (probe) => {
    const { scope, cast, walls } = vanishedWalls();
    expectHit(cast(probe, Z, 100, { tick: 1 }), { collider: walls[0] });
    expectHit(cast(probe, Z, 100, options), { collider: walls[1], flags: ['ThroughPortal', 'Rewound'], tick: 1 });
    const collider = placeWall(scope, 2, 3);
    expectHit(cast(probe, Z, 100, options), { collider, flags: [] });
  });

  it.each(PROBES)('a $kind cast meets the first face as it is now', (probe) => {
    const { link, cast } = vanishedWalls();
    link.close();
    expectHit(cast(probe, Z, 100, options), { flags: ['Aperture'] });
  });

  it('a ray for all hits flags only those beyond', () => {
    const { scope, castAll } = vanishedWalls();
    placeWall(scope, 2, 3);
    expect(castAll(RAY, Z, 100, options).map(flagNames)).toEqual([[], ['ThroughPortal', 'Rewound']]);
  });

  it.each(VOLUMES)('a $kind overlap is in the past only beyond the portal', (probe) => {
    const { overlap, walls } = vanishedWalls();
    expectColliders(overlap(at(probe, vec(0, 0, 4.9)), { tick: 1 }), walls);
    expectColliders(overlap(at(probe, vec(0, 0, 4.9)), options), [walls[1]]);
  });
});

it('keeps the past of the few that move on after a crowd has come to rest', () => {
  const { world, scope, cast } = emptyScene();
  const crowd = range(3000).map((index) => place(scope, sphere(0.4), vec(index, 10)));
  const runner = place(scope, sphere(0.4));
  for (const { entity } of crowd) entity.moveTo(vec(entity.position.x, 20));
  for (const tick of range(260)) {
    runner.entity.moveTo(vec(tick + 1));
    world.step();
    for (const past of [world.oldestTick, Math.max(0, tick - 20.5), tick + 1]) {
      expectHit(cast(rayFrom(past, 0, -5), Z, 10, { tick: past }), { collider: runner, distance: 4.6 });
    }
    expectHit(cast(rayFrom(tick, 20, -5), Z), { collider: crowd[tick] });
  }
});
