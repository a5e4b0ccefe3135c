import { createHit } from 'portalcast';
import { describe, expect, it } from 'vitest';
import { expectColliders, expectHit } from '../support/expectations.js';
import { ORIGIN, range, vec, X, Z } from '../support/math.js';
import { at, BALL, PROBES, RAY, rayFrom } from '../support/probes.js';
import { QUERY_NAMES, randomQuery } from '../support/queries.js';
import { Random, seeds } from '../support/random.js';
import { doorScene, emptyScene, FINDERS, place } from '../support/scenes.js';
import { anyTarget, boxMesh, sphere } from '../support/shapes.js';

describe.each(FINDERS)('%s', (_, find) => {
  it.each([0, 5, 31])('picks layer %i by its bit, signed or not', (layer) => {
    const scene = emptyScene();
    const collider = place(scene.scope, sphere(1), ORIGIN, { layer });
    for (const layers of [undefined, 1 << layer, 2 ** layer, -1, 0xffffffff]) {
      expectColliders(find(scene, ORIGIN, { layers }), [collider]);
    }
    for (const layers of [0, ~(1 << layer)]) expectColliders(find(scene, ORIGIN, { layers }), []);
  });

  it('meets triggers only when asked to', () => {
    const scene = emptyScene();
    const trigger = place(scene.scope, sphere(1), ORIGIN, { isTrigger: true });
    expectColliders(find(scene, ORIGIN), []);
    expectColliders(find(scene, ORIGIN, { triggers: true }), [trigger]);
  });

  it('looks past what its filter refuses', () => {
    const scene = emptyScene();
    place(scene.scope, sphere(1.2));
    const wanted = place(scene.scope, boxMesh(1));
    expectColliders(find(scene, ORIGIN, { filter: (collider) => collider === wanted }), [wanted]);
  });

  it('never hits the asker or its descendants, but does hit its parent', () => {
    const scene = emptyScene();
    const parent = place(scene.scope, sphere(1));
    const { entity } = place(scene.scope, sphere(1.1), ORIGIN, { parent: parent.entity });
    place(scene.scope, sphere(1.2), ORIGIN, { parent: scene.scope.createEntity({ parent: entity }) });
    for (const asker of [entity, { party: 'red', entity }]) expectColliders(find(scene, ORIGIN, { asker }), [parent]);
  });

  it('may be asked by a destroyed entity, which hides no newcomer', () => {
    const scene = emptyScene({ historyTicks: 1 });
    const asker = place(scene.scope, sphere(1)).entity;
    asker.destroy();
    for (const _ of range(5)) scene.world.step();
    const newcomer = place(scene.scope, sphere(1));
    expectColliders(find(scene, ORIGIN, { asker }), [newcomer]);
  });

  it("lets a filter's error through, and works afterwards", () => {
    const scene = emptyScene();
    const collider = place(scene.scope, sphere(1));
    const filter = () => {
      throw new Error('from the filter');
    };
    for (const _ of range(100)) expect(() => find(scene, ORIGIN, { filter })).toThrow('from the filter');
    collider.entity.moveTo(vec(9));
    expectColliders(find(scene, vec(9)), [collider]);
  });

  it('refuses a filter that changes the world', () => {
    const scene = emptyScene();
    const collider = place(scene.scope, sphere(1));
    const changes = [() => collider.entity.moveTo(vec(9)), () => collider.destroy(), () => scene.world.step()];
    for (const filter of changes) expect(() => find(scene, ORIGIN, { filter })).toThrow(/filter/);
    expectColliders(find(scene, ORIGIN), [collider]);
  });
});

describe('a filter that runs queries', () => {
  const summary = (hits) =>
    hits.map(({ collider, distance, point, normal, flags }) => [collider?.entity.id, distance, point, normal, flags]);

  describe.each(QUERY_NAMES)('within %s', (name) => {
    it.each(seeds(1))('disturbs neither their answers nor its own, seed %i', (seed) => {
      const random = new Random('nested', name, seed);
      const { world, scope, far, ask } = doorScene({ farPose: { position: vec(0, 0, -2) } });
      for (const home of range(60).map(() => random.pick([scope, far]))) {
        const { shape, scale } = anyTarget(random);
        const { entity } = place(home, shape, random.point(7), { scale });
        if (random.chance(0.5)) entity.moveTo(random.point(7));
      }
      place(scope, sphere(1), vec(1, 0, 3.5));
      world.step();
      const queryAtDoor = (which) => randomQuery(random, which, vec(0, 0, 4));
      const inner = QUERY_NAMES.map((which) => ({
        ...queryAtDoor(which),
        options: { tick: random.pick([0.5, undefined]) },
      }));
      const innerAnswers = inner.map((query) => summary(ask(query)));
      let deepCalls = 0;
      const filterOfDepth = (depth) => () => {
        const index = random.below(inner.length);
        const options = depth > 1 ? { filter: filterOfDepth(depth - 1) } : {};
        expect(summary(ask(inner[index], options))).toEqual(innerAnswers[index]);
        if (depth === 1) deepCalls++;
        return true;
      };
      for (const outer of range(20).map(() => queryAtDoor(name))) {
        expect(summary(ask(outer, { filter: filterOfDepth(2) }))).toEqual(summary(ask(outer)));
      }
      expect(deepCalls).toBeGreaterThan(0);
    });
  });

  it('may nest them fifty deep', () => {
    const { scope, cast } = emptyScene();
    for (const depth of range(50)) place(scope, sphere(1), vec(3 * depth, 0, 5 + depth));
    const distances = [];
    const descend = (depth) => {
      const filter = () => depth === 49 || descend(depth + 1);
      distances[depth] = cast(rayFrom(3 * depth, 0, 0), Z, 100, { filter }).distance;
      return true;
    };
    descend(0);
    expect(distances).toEqual(range(50).map((depth) => expect.closeTo(4 + depth, 6)));
  });
});

describe('a hit that is used again', () => {
  it.each(PROBES)('keeps nothing of the $kind cast before', (probe) => {
    const { world, scope, far, cast } = doorScene();
    place(far, boxMesh(1), vec(0, 0, 109));
    const collider = place(scope, sphere(1), vec(5));
    world.step();
    const hit = cast(probe, Z, 100, { tick: 0 });
    cast(probe, X, 100, { hit });
    expectHit(hit, { collider, scope, flags: [], link: null, portal: null, triangle: -1, portalCount: 0, tick: 1 });
  });

  it("may lend its point and normal to the next cast's arguments", () => {
    const { scope, cast } = emptyScene();
    place(scope, sphere(1), vec(0, 0, 5));
    const collider = place(scope, sphere(1), vec(0, 0, -5));
    const hit = createHit();
    cast(RAY, Z, 100, { hit });
    cast(at(BALL, hit.point), hit.normal, 100, { hit, startedInside: 'ignore' });
    expectHit(hit, { collider, distance: 7.5, point: vec(0, 0, -4) });
  });
});
