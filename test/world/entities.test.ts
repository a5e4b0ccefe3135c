import { describe, expect, it } from 'vitest';
import { expectColliders, expectHit, expectNear, expectSame, expectSameTurn } from '../support/expectations.js';
import { combineTurns, copy, NO_TURN, ORIGIN, range, scaleTurn, turn, vec, X, Y, Z } from '../support/math.js';
import { RAY } from '../support/probes.js';
import { emptyScene, FINDERS, place, step } from '../support/scenes.js';
import { sphere } from '../support/shapes.js';

const QUARTER = turn(Y, Math.PI / 2);

/** A parent at x = 10, turned a quarter about y, and a child whose ball is at (10, 0, -2). */
function family(parentOptions) {
  const scene = emptyScene();
  const parent = scene.scope.createEntity({ position: vec(10), rotation: QUARTER, ...parentOptions });
  const collider = place(scene.scope, sphere(1), vec(2), { parent, rotation: turn(X, 1) });
  return { ...scene, parent, collider, child: collider.entity, ballAt: vec(10, 0, -2) };
}

describe('an entity', () => {
  it('needs no options', () => {
    const { scope } = emptyScene();
    const entity = scope.createEntity();
    expect([entity.body, entity.layer, entity.active, entity.destroyed]).toEqual(['none', 0, true, false]);
    expectSame(entity.parent, null);
    expectSame(entity.scope, scope);
    expectNear(entity.position, ORIGIN);
    expectSameTurn(entity.rotation, NO_TURN);
  });

  it('keeps the options that it was given', () => {
    const options = { name: 'guard', body: 'character', tag: 'Enemy', layer: 31, party: 'red', data: { health: 3 } };
    const entity = emptyScene().scope.createEntity(options);
    for (const [field, value] of Object.entries(options)) expect(entity[field], field).toBe(value);
  });

  it('has a pose local to its parent, and a world pose that follows the parent', () => {
    const { parent, child, ballAt } = family();
    expectSame(child.parent, parent);
    expectNear(child.worldPosition, ballAt);
    expectSameTurn(child.worldRotation, combineTurns(QUARTER, turn(X, 1)));
    parent.moveTo(vec(0, 5), NO_TURN);
    expectNear(child.worldPosition, vec(2, 5));
    expectNear(child.position, vec(2));
    expectSameTurn(child.rotation, turn(X, 1));
  });

  it('neither keeps nor changes the vectors that it is given', () => {
    const position = vec(1, 2, 3);
    const entity = emptyScene().scope.createEntity({ position, rotation: Object.freeze(scaleTurn(QUARTER, 5)) });
    position.x = 9;
    expect(copy(entity.position)).toEqual(vec(1, 2, 3));
    expectSameTurn(entity.rotation, QUARTER);
  });

  it('holds positions as doubles', () => {
    const position = vec(1e8 + 0.001, 0.1, -1 / 3);
    expect(copy(emptyScene().scope.createEntity({ position }).worldPosition)).toEqual(position);
  });

  it('takes its party from the nearest ancestor that has one', () => {
    const { scope, child } = family({ party: 'red' });
    const blue = scope.createEntity({ parent: child, party: 'blue' });
    const leaf = scope.createEntity({ parent: blue });
    expect([child.party, blue.party, leaf.party]).toEqual(['red', 'blue', 'blue']);
    leaf.setParent(child);
    expect(leaf.party).toBe('red');
  });

  it('may sit at the end of a long chain', () => {
    const { scope, cast } = emptyScene();
    const root = scope.createEntity();
    const parent = range(1000).reduce(
      (above) => scope.createEntity({ parent: above, position: vec(0, 0, 0.01) }),
      root,
    );
    const collider = place(scope, sphere(1), ORIGIN, { parent });
    root.moveTo(vec(0, 0, 2));
    expectHit(cast(RAY, Z), { collider, distance: 11 }, 1e-6);
  });

  it('keeps its world pose when given another parent, or none', () => {
    const { scope, child, parent, ballAt } = family();
    const foster = scope.createEntity({ position: vec(1, 2, 3), rotation: turn(Z, 2) });
    for (const next of [foster, null, parent]) {
      child.setParent(next);
      expectSame(child.parent, next);
      expectNear(child.worldPosition, ballAt);
      expectSameTurn(child.worldRotation, combineTurns(QUARTER, turn(X, 1)));
    }
    expectNear(child.position, vec(2));
  });
});

describe.each(['moveTo', 'teleport'])('%s', (move) => {
  it("works in the parent's space, and keeps the rotation if given none", () => {
    const { child } = family();
    child[move](vec(0, 0, 3));
    expectNear(child.worldPosition, vec(13));
    expectSameTurn(child.rotation, turn(X, 1));
    child[move](ORIGIN, scaleTurn(turn(Z, 1), 0.01));
    expectSameTurn(child.rotation, turn(Z, 1));
  });

  it("may be given another entity's pose, or its own", () => {
    const { parent, child, ballAt } = family();
    parent[move](child.worldPosition, parent.rotation);
    expectNear(parent.position, ballAt);
    expectSameTurn(parent.rotation, QUARTER);
  });

  describe.each(FINDERS)('is seen at once by %s', (_, find) => {
    it.each([0, 1, 200])('after %i steps at rest', (steps) => {
      const scene = family();
      for (const x of [50, -300]) {
        step(scene.world, steps);
        const before = copy(scene.child.worldPosition);
        scene.parent[move](vec(x));
        expectColliders(find(scene, before), []);
        expectColliders(find(scene, vec(x, 0, -2)), [scene.collider]);
      }
    });
  });
});

describe.each(FINDERS)('%s', (_, find) => {
  it('misses a subtree while it is switched off', () => {
    const scene = family();
    scene.parent.active = false;
    expectColliders(find(scene, scene.ballAt), []);
    scene.parent.active = true;
    expectColliders(find(scene, scene.ballAt), [scene.collider]);
  });

  it('still misses a child that is off itself when its parent comes back on', () => {
    const scene = family();
    scene.child.active = false;
    scene.parent.active = false;
    scene.parent.active = true;
    expectColliders(find(scene, scene.ballAt), []);
  });

  it('finds an entity where it was moved to while off', () => {
    const scene = family();
    scene.parent.active = false;
    scene.parent.moveTo(vec(40));
    scene.parent.active = true;
    expectColliders(find(scene, vec(40, 0, -2)), [scene.collider]);
  });

  it('follows a child to and from a parent that is off', () => {
    const scene = family();
    const sleeper = scene.scope.createEntity();
    sleeper.active = false;
    scene.child.setParent(sleeper);
    expectColliders(find(scene, scene.ballAt), []);
    scene.child.setParent(null);
    expectColliders(find(scene, scene.ballAt), [scene.collider]);
  });

  it('misses a destroyed subtree', () => {
    const scene = family();
    scene.parent.destroy();
    scene.parent.destroy();
    scene.child.destroy();
    expect([scene.parent.destroyed, scene.child.destroyed]).toEqual([true, true]);
    expectColliders(find(scene, scene.ballAt), []);
  });
});

describe('activeSince', () => {
  it('is the tick of the latest activation', () => {
    const { world, scope } = emptyScene();
    step(world, 2);
    const entity = scope.createEntity();
    step(world, 3);
    entity.active = true;
    expect(entity.activeSince).toBe(2);
    entity.active = false;
    step(world, 2);
    entity.active = true;
    expect(entity.activeSince).toBe(7);
  });
});
