import { describe, it } from 'vitest';
import { expectColliders, expectHit, expectMiss } from '../support/expectations.js';
import { along, ORIGIN, pose, scaleTurn, turn, vec, X, Y, Z } from '../support/math.js';
import { at, BALL, RAY, rayFrom } from '../support/probes.js';
import { queriesIn } from '../support/queries.js';
import { doorScene, emptyScene, FINDERS, openPortal, place, step } from '../support/scenes.js';
import { sphere } from '../support/shapes.js';

/** Checks that a ball of radius 1 was centred on `center`, by finding it and then measuring it along each axis. */
function expectBallAt(find, queries, collider, center, tick) {
  expectColliders(find(queries, center, { tick }), [collider]);
  for (const axis of [X, Y, Z]) {
    const beside = at(BALL, along(center, axis, 1.2));
    const hit = queries.overlap(beside, { tick }).find((each) => each.collider === collider);
    expectHit(hit, { distance: 0.2, tick }, 1e-6);
  }
}

describe.each(FINDERS)('between two ticks, %s', (_, find) => {
  /** A ball on an arm under a root. `act` is what happens between ticks 1 and 2. */
  function afterStep(act, arm = ORIGIN) {
    const scene = emptyScene();
    const root = scene.scope.createEntity();
    const collider = place(scene.scope, sphere(1), arm, { parent: root });
    scene.world.step();
    act(root, collider, scene);
    step(scene.world, 3);
    return { ...scene, collider, expectAt: (center, tick) => expectBallAt(find, scene, collider, center, tick) };
  }

  it('finds a moving ball part of the way', () => {
    const { expectAt } = afterStep((root) => root.moveTo(vec(100)));
    expectAt(vec(25), 1.25);
    expectAt(ORIGIN, 0.5);
    expectAt(vec(100), 2.5);
  });

  it('follows several moves by their length', () => {
    const { expectAt } = afterStep((root) => {
      for (const corner of [vec(10), vec(10), vec(10, 40)]) root.moveTo(corner);
    });
    expectAt(vec(5), 1.1);
    expectAt(vec(10, 15), 1.5);
  });

  it('follows a path that ends where it began', () => {
    const { expectAt } = afterStep((root) => {
      root.moveTo(vec(60));
      root.moveTo(ORIGIN);
    });
    expectAt(vec(60), 1.5);
  });

  it.each([1, -1])("swings a child on its parent's shorter arc, with the quaternion times %i", (sign) => {
    const { expectAt } = afterStep((root) => root.moveTo(ORIGIN, scaleTurn(turn(Z, 3), sign)), vec(20));
    for (const fraction of [0.25, 0.5])
      expectAt(vec(20 * Math.cos(3 * fraction), 20 * Math.sin(3 * fraction)), 1 + fraction);
  });

  it('blends each local pose on its own', () => {
    const { expectAt } = afterStep((root, { entity }) => {
      root.moveTo(vec(0, 0, 8), turn(Z, Math.PI / 2));
      entity.moveTo(vec(20));
    });
    expectAt(vec(10 * Math.SQRT1_2, 10 * Math.SQRT1_2, 4), 1.5);
  });

  const jumps = {
    'a teleport': (root) => root.teleport(vec(100)),
    'a move while inactive': (root) => {
      root.active = false;
      root.moveTo(vec(100));
      root.active = true;
    },
  };

  it.each(Object.keys(jumps))('does not blend %s', (name) => {
    const scene = afterStep(jumps[name]);
    expectColliders(find(scene, vec(50), { tick: 1.5 }), []);
    scene.expectAt(ORIGIN, 1.999);
    scene.expectAt(vec(100), 2);
  });

  it('does not blend across a teleport that lies between two moves', () => {
    const scene = afterStep((root) => {
      root.moveTo(vec(4));
      root.teleport(vec(96));
      root.moveTo(vec(100));
    });
    for (const x of [25, 50, 75]) expectColliders(find(scene, vec(x), { tick: 1 + x / 100 }), []);
  });

  it('keeps a ball in place when it only changes parent', () => {
    const { expectAt } = afterStep((_, { entity }, { scope }) =>
      entity.setParent(scope.createEntity(pose(vec(30), turn(Z, 2)))),
    );
    expectAt(ORIGIN, 1.5);
  });

  const switches = {
    'its shape is swapped': (collider) => collider.setShape(sphere(0.1)),
    'it is disabled': (collider) => Object.assign(collider, { enabled: false }),
    'it is destroyed': (collider) => collider.destroy(),
    'it gets a sibling': (collider) => collider.entity.addCollider({ shape: sphere(1.1) }),
  };

  it.each(Object.keys(switches))('blends the move of a ball, as it was, in the step when %s', (name) => {
    const { expectAt } = afterStep((root, collider) => {
      root.moveTo(vec(100));
      switches[name](collider);
    });
    expectAt(vec(75), 1.75);
  });

  it.each(Object.keys(switches))('swings a ball on its arm, as it was, in the step when %s', (name) => {
    const { expectAt } = afterStep((root, collider) => {
      root.moveTo(ORIGIN, turn(Z, 3));
      switches[name](collider);
    }, vec(20));
    expectAt(vec(20 * Math.cos(2.25), 20 * Math.sin(2.25)), 1.75);
  });

  it('carries a ball through a door that turns it, in the step when it is destroyed', () => {
    const { world, scope, back } = doorScene({ farPose: pose(vec(100), turn(Y, Math.PI / 2)) });
    const runner = scope.createEntity({ body: 'rigid', position: vec(0, 0, 4) });
    place(scope, sphere(1), vec(-30), { parent: runner });
    const ball = place(scope, sphere(1), vec(30), { parent: runner });
    world.step();
    runner.moveTo(vec(0, 0, 6));
    ball.destroy();
    step(world, 2);
    expectBallAt(find, back, ball, vec(100.5, 0, -30), 1.75);
  });

  it('finds a body that crossed portals on the side that it was on', () => {
    const scene = doorScene({ farPose: pose(vec(100), turn(Y, Math.PI / 2)) });
    const { world, scope, far, back } = scene;
    const third = world.createScope('third');
    openPortal(world, { scope: far, position: vec(135), rotation: turn(Y, Math.PI / 2) }, { scope: third });
    const runner = scope.createEntity({ body: 'character', position: vec(0, 0, -20) });
    const head = place(scope, sphere(1), vec(9), { parent: runner });
    world.step();
    runner.moveTo(vec(0, 0, 80));
    step(world, 2);
    expectBallAt(find, scene, head, vec(9, 0, 4), 1.24);
    expectColliders(find(back, vec(99, 0, -9), { tick: 1.24 }), []);
    expectBallAt(find, back, head, vec(101, 0, -9), 1.26);
    expectColliders(find(scene, vec(9, 0, 6), { tick: 1.26 }), []);
    expectBallAt(find, queriesIn(world, third), head, vec(9, 0, 30), 1.9);
  });
});

describe('a shot through a door at a runner who was just crossing it', () => {
  it('meets the runner before the door or beyond it, never twice', () => {
    const { world, scope, far, cast, castAll } = doorScene();
    const collider = place(scope, sphere(0.25), vec(0, 0, 3), { body: 'character' });
    world.step();
    collider.entity.moveTo(vec(0, 0, 7));
    world.step();
    expectHit(cast(RAY, Z, 100, { tick: 1.25 }), { scope, distance: 3.75, flags: ['Rewound'] });
    expectHit(cast(RAY, Z, 100, { tick: 1.75 }), { scope: far, distance: 5.75, flags: ['Rewound', 'ThroughPortal'] });
    for (const tick of [1.49, 1.5, 1.51]) expectColliders(castAll(RAY, Z, 100, { tick }), [collider]);
  });

  it('does not blend across the gap between two faces in one scope', () => {
    const { world, scope, link, cast } = doorScene();
    link.setFar({ scope, position: vec(0, 0, 105) });
    const collider = place(scope, sphere(1), ORIGIN, { body: 'rigid' });
    world.step();
    collider.entity.moveTo(vec(0, 0, 10));
    world.step();
    expectMiss(cast(rayFrom(-5, 0, 82.5), X, 100, { tick: 1.75 }));
    expectHit(cast(rayFrom(-5, 0, 107.5), X, 100, { tick: 1.75 }), { collider, distance: 4 });
  });
});
