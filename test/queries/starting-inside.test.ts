import { describe, it } from 'vitest';
import { expectColliders, expectHit, expectMiss } from '../support/expectations.js';
import { negate, ORIGIN, unit, vec, X, Y, Z } from '../support/math.js';
import { at, PROBES, RAY, rayFrom, reach, VOLUMES } from '../support/probes.js';
import { emptyScene, place } from '../support/scenes.js';
import { boxMesh, capsule, sphere, UNIT_SHAPES, UNIT_SOLIDS } from '../support/shapes.js';

describe.each(PROBES)('a $kind', (probe) => {
  describe.each(UNIT_SOLIDS)('that starts in a $type', (shape) => {
    it.each([0, 100])('hits it at 0, against its direction, in a cast of %i', (maxDistance) => {
      const { scope, cast } = emptyScene();
      const collider = place(scope, shape);
      for (const start of [ORIGIN, vec(0.5)]) {
        for (const direction of [X, negate(X), vec(1, 2, -3)]) {
          const expected = { collider, distance: 0, flags: ['StartedInside'], normal: negate(unit(direction)) };
          expectHit(cast(at(probe, start), direction, maxDistance), expected, 1e-12);
        }
      }
    });

    it('can ignore it and hit what lies ahead', () => {
      const { scope, cast } = emptyScene();
      place(scope, shape);
      const collider = place(scope, shape, vec(0, 0, 2));
      const expected = { collider, distance: 1 - reach(probe, Z), flags: [] };
      expectHit(cast(probe, Z, 100, { startedInside: 'ignore' }), expected);
    });
  });

  it.each(['hit', 'ignore'])("in a closed mesh meets its wall from within, with '%s'", (startedInside) => {
    const { scope, cast } = emptyScene();
    place(scope, boxMesh(3));
    expectHit(cast(probe, Z, 100, { startedInside }), { distance: 3 - reach(probe, Z), normal: negate(Z), flags: [] });
  });
});

describe.each(VOLUMES)('a $kind', (probe) => {
  it.each(UNIT_SHAPES)('that is 0.6 mm into a $type has started inside, even as it leaves', (shape) => {
    const { scope, cast } = emptyScene();
    place(scope, shape);
    const start = at(probe, vec(0, 1 + reach(probe, Y) - 0.0006));
    expectHit(cast(start, Y), { distance: 0, flags: ['StartedInside'], normal: negate(Y) });
    expectMiss(cast(start, Y, 100, { startedInside: 'ignore' }));
  });

  it('that swallows a small collider has started inside it', () => {
    const { scope, cast } = emptyScene();
    place(scope, boxMesh(0.01));
    expectHit(cast(probe, X), { distance: 0, flags: ['StartedInside'] });
  });

  it('overlaps a solid that holds it, but not a closed mesh around it', () => {
    const { scope, overlap } = emptyScene();
    place(scope, boxMesh(3));
    const solids = UNIT_SOLIDS.map((shape) => place(scope, shape));
    const hits = overlap(probe);
    expectColliders(hits, solids);
    for (const hit of hits) expectHit(hit, { distance: 0, point: ORIGIN });
  });
});

describe('a ray', () => {
  it('for all hits lists every solid that holds it, then the rest', () => {
    const { scope, castAll } = emptyScene();
    const solids = UNIT_SOLIDS.map((shape) => place(scope, shape));
    const ahead = place(scope, sphere(1), vec(0, 0, 5));
    const hits = castAll(RAY, Z);
    expectHit(hits.pop(), { collider: ahead, flags: [] });
    expectColliders(hits, solids);
    for (const hit of hits) expectHit(hit, { distance: 0, flags: ['StartedInside'] });
    expectColliders(castAll(RAY, Z, 100, { startedInside: 'ignore' }), [ahead]);
  });

  it.each(UNIT_SHAPES)('that starts on a $type and points into it hits at 0', (shape) => {
    const { scope, cast } = emptyScene();
    place(scope, shape);
    expectHit(cast(rayFrom(0, 0, -1), Z), { distance: 0, normal: negate(Z) }, 1e-9);
  });

  it.each([sphere(100), capsule(100, 50)])('that starts on a large $type and runs along it hits at 0', (shape) => {
    const { scope, cast } = emptyScene();
    place(scope, shape, vec(1000.1, 0, 0));
    for (let turn = 0; turn < 6; turn += 0.1)
      expectHit(cast(rayFrom(1000.1 + 100 * Math.cos(turn), 0, 100 * Math.sin(turn)), Y), { distance: 0 });
  });
});
