import { createHit } from 'portalcast';
import { describe, expect, it } from 'vitest';
import {
  expectColliders,
  expectHit,
  expectMiss,
  expectNear,
  expectSame,
  expectSameTurn,
} from '../support/expectations.js';
import { combineTurns, negate, ORIGIN, pose, reverseTurn, turn, vec, X, Y, Z } from '../support/math.js';
import { RAY, rayFrom } from '../support/probes.js';
import { doorScene, FINDERS, openPortal, place } from '../support/scenes.js';
import { sphere } from '../support/shapes.js';

const QUARTER = turn(Y, Math.PI / 2);

/** A ball with a body before the door, and the events that the world delivers. */
function runnerScene(doorOptions, entityOptions) {
  const scene = doorScene(doorOptions);
  const collider = place(scene.scope, sphere(0.25), ORIGIN, { body: 'rigid', ...entityOptions });
  const events = { crossed: [], blocked: [] };
  for (const [name, list] of Object.entries(events)) {
    scene.world.on(name, (event) => list.push({ ...event, rotation: { ...event.rotation } }));
  }
  return { ...scene, collider, runner: collider.entity, events };
}

function expectAt(entity, scope, position, tolerance) {
  expectSame(entity.scope, scope, 'scope');
  expectNear(entity.worldPosition, position, tolerance);
}

function expectJustShort(gap) {
  expect(gap).toBeGreaterThan(0);
  expect(gap).toBeLessThan(0.01);
}

describe('a body that moves through an open face', () => {
  it.each(['rigid', 'character'])('is beyond it at once, mapped, with its subtree: %s', (body) => {
    const { scope, far, link, runner } = runnerScene({ farPose: pose(vec(100), QUARTER) }, { body });
    const hat = scope.createEntity({ parent: runner, position: Y });
    expectSame(runner.moveTo(vec(0.5, 0, 8), turn(Y, 0.3)), link);
    expectAt(runner, far, vec(103, 0, -0.5));
    expectAt(hat, far, vec(103, 1, -0.5));
    expectSameTurn(runner.rotation, combineTurns(QUARTER, turn(Y, 0.3)));
  });

  it('is announced by the next step, once, with the turn applied', () => {
    const { world, scope, far, link, runner, events } = runnerScene({ farPose: pose(vec(100), QUARTER) });
    runner.moveTo(vec(0, 0, 8));
    runner.moveTo(vec(97));
    expect(events.crossed).toHaveLength(0);
    world.step();
    world.step();
    expect([events.crossed.length, events.blocked.length]).toEqual([2, 0]);
    const expected = [
      [{ entity: runner, link, from: scope, to: far }, QUARTER],
      [{ entity: runner, link, from: far, to: scope }, reverseTurn(QUARTER)],
    ];
    for (const [index, [fields, rotation]] of expected.entries()) {
      for (const [field, value] of Object.entries(fields)) expectSame(events.crossed[index][field], value, field);
      expectSameTurn(events.crossed[index].rotation, rotation);
    }
    expectAt(runner, scope, vec(0, 0, 2));
  });

  it('is not announced to a handler that unsubscribed', () => {
    const { world, runner, events } = runnerScene();
    let calls = 0;
    world.on('crossed', () => calls++)();
    runner.moveTo(vec(0, 0, 8));
    world.step();
    expect([calls, events.crossed.length]).toEqual([0, 1]);
  });

  it('passes several faces in one move, however fast, and returns the last link', () => {
    const { world, far, runner, events } = runnerScene();
    const third = world.createScope('third');
    const { link } = openPortal(world, { scope: far, position: vec(0, 0, 110) }, { scope: third });
    expectSame(runner.moveTo(vec(0, 0, 1e6)), link);
    expectAt(runner, third, vec(0, 0, 1e6 - 10), 1e-6);
    world.step();
    expect(events.crossed.map(({ to }) => to.id)).toEqual(['far', 'third']);
  });

  it('goes round a loop of portals as often as its path is long', () => {
    const { scope, link, runner } = runnerScene();
    link.setFar({ scope, position: vec(0, 0, -5) });
    runner.moveTo(vec(0, 0, 32));
    expectAt(runner, scope, vec(0, 0, 2));
  });

  it('crosses once when it stops on the plane on its way, in either direction', () => {
    const { world, scope, far, runner, events } = runnerScene();
    for (const [direction, home, end] of [
      [Z, far, 106],
      [negate(Z), scope, 4],
    ]) {
      runner.moveTo(vec(0, 0, direction === Z ? 5 : 105));
      runner.moveTo(vec(0, 0, runner.position.z + direction.z));
      expectAt(runner, home, vec(0, 0, end));
    }
    world.step();
    expect(events.crossed).toHaveLength(2);
  });

  it('can turn round on the plane', () => {
    const { scope, runner } = runnerScene();
    runner.moveTo(vec(0, 0, 5));
    runner.moveTo(vec(0, 0, runner.position.z - 1));
    expectAt(runner, scope, vec(0, 0, 4));
  });

  it('follows each move of a step, not the straight line from first to last', () => {
    const { scope, runner } = runnerScene();
    for (const corner of [vec(3), vec(3, 0, 8), vec(0, 0, 8)]) expectSame(runner.moveTo(corner), null);
    expectAt(runner, scope, vec(0, 0, 8));
  });

  it('is right to a millimetre 100,000 km out', () => {
    const { far, runner } = runnerScene({ farPose: pose(vec(1e8, 0, -1e8), QUARTER) });
    runner.moveTo(vec(0.25, 0, 5.004));
    expectAt(runner, far, vec(1e8 + 0.004, 0, -1e8 - 0.25), 1e-3);
  });

  it.each(FINDERS)('is found only in its new scope by %s', (_, find) => {
    const scene = runnerScene();
    scene.collider.setShape(sphere(1));
    scene.runner.moveTo(vec(0, 0, 20));
    expectColliders(find(scene.back, vec(0, 0, 120)), [scene.collider]);
    for (const z of [0, 20, 120]) expectColliders(find(scene, vec(0, 0, z)), []);
  });

  it('has no stand-in for the part that pokes through', () => {
    const { runner, collider, cast, back } = runnerScene();
    runner.moveTo(vec(0, 0, 4.9));
    expectMiss(back.cast(rayFrom(-3, 0, 105.05), X));
    runner.moveTo(vec(0, 0, 5.1));
    expectMiss(cast(rayFrom(-3, 0, 4.95), X));
    expectHit(cast(RAY, Z), { collider, distance: 5 });
  });
});

describe('the point that crosses', () => {
  it("is the centre of the entity's own solid colliders", () => {
    const { scope, far, runner, link } = runnerScene();
    runner.addCollider({ shape: sphere(0.25), position: vec(0, 4, 2) });
    runner.addCollider({ shape: sphere(1), position: vec(50), isTrigger: true });
    place(scope, sphere(1), vec(-70), { parent: runner });
    runner.teleport(vec(0, -2, 0));
    expectSame(runner.moveTo(vec(0, -2, 3.9)), null);
    expectSame(runner.moveTo(vec(0, -2, 4.1)), link);
    expectAt(runner, far, vec(0, -2, 104.1));
  });

  it('turns with the entity', () => {
    const { runner, collider, link } = runnerScene({}, { rotation: QUARTER });
    collider.destroy();
    runner.addCollider({ shape: sphere(0.25), position: vec(-2) });
    expectSame(runner.moveTo(vec(0, 0, 2.9)), null);
    expectSame(runner.moveTo(vec(0, 0, 3.1)), link);
  });

  it('is the origin of an entity with no colliders', () => {
    const { runner, collider, link } = runnerScene();
    collider.destroy();
    expectSame(runner.moveTo(vec(0, 0, 4.99)), null);
    expectSame(runner.moveTo(vec(0, 0, 5.01)), link);
  });
});

describe('a closed face', () => {
  it.each([
    ['its link is closed', 'red', (link) => link.close()],
    ['it has no link', 'red', (link) => link.destroy()],
    ["it is another party's", 'blue', () => {}],
  ])('stops a body just short of the plane when %s', (_, party, change) => {
    const { world, scope, link, runner, events } = runnerScene({ party: 'red' }, { party });
    change(link);
    expectSame(runner.moveTo(vec(1, 0, 10)), null);
    expectAt(runner, scope, vec(0.5, 0, 5), 0.01);
    expectJustShort(5 - runner.position.z);
    expect(events.blocked).toHaveLength(0);
    world.step();
    expect([events.crossed.length, events.blocked.length]).toEqual([0, 1]);
    expectSame(events.blocked[0].entity, runner);
  });

  it('holds however often it is pushed, and lets the body through once open', () => {
    const { far, link, runner } = runnerScene();
    link.close();
    for (let push = 0; push < 100; push++) runner.moveTo(vec(0, 0, 5 + (push % 2)));
    expectJustShort(5 - runner.position.z);
    link.open();
    runner.moveTo(vec(0, 0, 6));
    expectAt(runner, far, vec(0, 0, 106));
  });

  it('stops a body on its way back', () => {
    const { link, runner } = runnerScene();
    runner.moveTo(vec(0, 0, 8));
    link.close();
    runner.moveTo(vec(0, 0, 90));
    expectJustShort(runner.position.z - 105);
  });

  it('beyond an open one stops the body there', () => {
    const { world, far, link, runner } = runnerScene();
    world.createPortal({ near: { scope: far, position: vec(0, 0, 110) }, halfWidth: 1, halfHeight: 1 });
    expectSame(runner.moveTo(vec(0, 0, 50)), link);
    expectJustShort(110 - runner.position.z);
  });
});

describe.each(['open', 'close'])('a face, after %s(), does nothing to', (change) => {
  const BEYOND = vec(0, 0, 8);
  const moves = {
    'an entity with no body': [{ body: 'none' }, (runner) => runner.moveTo(BEYOND)],
    'a teleport': [{}, (runner) => runner.teleport(BEYOND)],
    'a move while inactive': [{}, (runner) => Object.assign(runner, { active: false }).moveTo(BEYOND)],
    'a move from behind': [{ position: vec(0, 0, 9) }, (runner) => runner.moveTo(Z), Z],
    'a move past its rim': [{ position: vec(1.7) }, (runner) => runner.moveTo(vec(0.6, 0, 8)), vec(0.6, 0, 8)],
    'a body that has a parent': [
      {},
      (runner) => {
        runner.setParent(runner.scope.createEntity());
        runner.moveTo(BEYOND);
      },
    ],
  };

  it.each(Object.keys(moves))('%s', (name) => {
    const [options, move, end = BEYOND] = moves[name];
    const { world, scope, link, runner, events } = runnerScene({}, options);
    link[change]();
    move(runner);
    world.step();
    expectAt(runner, scope, end);
    expect([events.crossed.length, events.blocked.length]).toEqual([0, 0]);
  });
});

describe('a body whose centre a change of colliders takes past a face', () => {
  function inDoorway() {
    const scene = runnerScene();
    const pack = scene.runner.addCollider({ shape: sphere(0.25), position: vec(0, 0, -0.4) });
    scene.runner.moveTo(vec(0, 0, 5.1));
    pack.enabled = false;
    return scene;
  }

  it('goes through it at its next move', () => {
    const { runner, far } = inDoorway();
    runner.moveTo(vec(0, 0, 5.2));
    expectAt(runner, far, vec(0, 0, 105.2));
  });

  it('is still stopped if it is closed', () => {
    const { runner, scope, link } = inDoorway();
    link.close();
    runner.moveTo(vec(0, 0, 9));
    expectAt(runner, scope, vec(0, 0, 5), 0.001);
  });

  it('keeps to its line, whichever way the centre has shifted', () => {
    const { world, runner, far } = runnerScene();
    const wing = runner.addCollider({ shape: sphere(0.25), position: vec(1, 0, 0) });
    runner.moveTo(vec(0, 0, 4.9));
    world.step();
    wing.destroy();
    runner.moveTo(vec(0, 0, 5.1));
    world.step();
    const hit = createHit();
    world.queries.raycast(null, far, vec(-3, 0, 105.05), X, 9, hit, { tick: 1.75 });
    expect(hit.distance).toBeCloseTo(2.75, 9);
  });

  it('starts afresh after a teleport', () => {
    const { runner, scope } = inDoorway();
    runner.teleport(vec(0, 0, 5.1));
    runner.moveTo(vec(0, 0, 6));
    expectAt(runner, scope, vec(0, 0, 6));
  });
});

describe('a body that has walked for long with no face near it', () => {
  function afterAWalk() {
    const scene = runnerScene();
    for (const z of [-30, -29.5, -29]) scene.runner.moveTo(vec(0, 0, z));
    return { ...scene, ahead: { scope: scene.scope, position: vec(0, 0, -28.8) } };
  }

  it('goes through a portal that opens just ahead', () => {
    const { world, runner, far, ahead } = afterAWalk();
    const { link } = openPortal(world, ahead, { scope: far });
    expectSame(runner.moveTo(vec(0, 0, -28.5)), link, 'link');
  });

  it('goes through one that is moved there', () => {
    const { runner, portal, link, ahead } = afterAWalk();
    portal.setNear(ahead);
    expectSame(runner.moveTo(vec(0, 0, -28.5)), link, 'link');
  });

  it('goes through one in the same place in the scope that it jumps to', () => {
    const { world, runner, far, ahead } = afterAWalk();
    const other = world.createScope('other');
    const { link } = openPortal(world, { ...ahead, scope: other }, { scope: far });
    runner.moveTo(vec(0, 0, -29.1));
    runner.teleport(vec(0, 0, -29), undefined, other);
    expectSame(runner.moveTo(vec(0, 0, -28.5)), link, 'link');
  });

  it('goes through the door when it gets there', () => {
    const { runner, far } = afterAWalk();
    for (let z = -28.75; runner.scope !== far && z < 9; z += 0.5) runner.moveTo(vec(0, 0, z));
    expectAt(runner, far, vec(0, 0, 105.25));
  });
});
