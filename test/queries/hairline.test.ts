import { expect, it } from 'vitest';
import { expectHit, expectMiss } from '../support/expectations.js';
import { ORIGIN, rotate, turn, vec, X, Z } from '../support/math.js';
import { at, boxProbe, capsuleProbe, rayFrom } from '../support/probes.js';
import { emptyScene, place } from '../support/scenes.js';
import { box, boxCorners, boxHull, boxMesh, capsule, cylinder, hull, sphere } from '../support/shapes.js';

it.each([box(1), boxHull(1)])('a plate thinner than the skin cannot slide through the edge of a $type', (shape) => {
  const { scope, cast } = emptyScene();
  place(scope, shape);
  const plate = at(boxProbe(0.5, 0.5, 8e-5), vec(-1.5 + 1.5e-4, -0.5, -1));
  expectHit(cast(plate, vec(0, 1, 1), 4), { distance: 0, flags: [] });
  expectMiss(cast(plate, vec(0, 1, -1), 4));
});

it.each([box(1), boxHull(1)])('a speck that slides along a $type is stopped if its corner is too deep', (shape) => {
  const { scope, cast } = emptyScene();
  place(scope, shape);
  const start = vec(0, 1, 1);
  expectMiss(cast(at(boxProbe(8e-5), start), vec(1, 0, -1), 4));
  expectHit(cast(at(boxProbe(8e-5), start, turn(Z, Math.PI / 4)), vec(1, 0, -1), 4), { distance: 0, flags: [] });
});

it('a plate that a corner just pokes through touches that corner', () => {
  const { scope, cast } = emptyScene();
  place(scope, box(1));
  const plate = at(boxProbe(1, 0.5, 1e-6), vec(1, -1, 0.99995), turn(vec(1, 1), Math.PI / 4));
  expectHit(cast(plate, vec(1, -1, -2), 4), { distance: 0, flags: [], point: vec(1, -1, 1) });
});

it('a needle that lies in the side of a cylinder can leave it', () => {
  const { scope, cast } = emptyScene();
  place(scope, cylinder(1, 1));
  expectMiss(cast(at(boxProbe(8e-5, 1, 8e-5), vec(1, -1), turn(Z, 1e-8)), vec(2, -1), 4));
});

it.each([sphere(1), capsule(1, 1)])('a ray that starts on a $type and all but follows it away misses', (shape) => {
  const { scope, cast } = emptyScene();
  place(scope, shape);
  expectMiss(cast(rayFrom(5e-7, 0, -1), X));
  expectHit(cast(rayFrom(0, 0, -1), X), { distance: 0 });
  expectHit(cast(rayFrom(5e-7, 0, -1), Z), { distance: 0 });
});

it('a ray that skims the plane of a vastly scaled mesh is not stopped short of it', () => {
  const { scope, cast } = emptyScene();
  place(scope, boxMesh(1), ORIGIN, { scale: vec(-5000, 5000, 2500) });
  for (const dip of [5e-8, 1e-7, 1e-6]) {
    const hit = cast(rayFrom(5001, 5000, 2499.5), vec(-1, -dip, -1), 4);
    expect(hit.distance).toBeCloseTo(Math.SQRT2, 6);
  }
});

it('a ray that runs just over a vastly scaled hull misses it', () => {
  const { scope, cast } = emptyScene();
  place(scope, boxHull(1), ORIGIN, { scale: vec(-5000, 5000, 2500) });
  expectMiss(cast(rayFrom(0, 5000 + 2e-6, 0), X));
  expectHit(cast(rayFrom(-5001, 5000, 0), X), { distance: 1 });
});

// Rounding stalls the search for the gap in each: the slab's half thickness and turn, the shape, and if they overlap.
const BESIDE_VAST_SLABS = [
  [
    0.001,
    { x: 0.5347762394188804, y: -0.5575023802373347, z: 0.05905759148357051, w: -0.6322322917020821 },
    at(
      boxProbe(0.3998311222414486, 0.4988804813707247, 0.432226354687009),
      vec(-5697.968915607353, 303.4897256318428, 4177.261268627464),
    ),
    1,
  ],
  [
    0.01,
    { x: -0.409060791731397, y: -0.4447181893181182, z: 0.7523121472150358, w: 0.26252892014099943 },
    at(capsuleProbe(0.5, 0.20039706329116597), vec(1607.042621988411, 6066.482571796212, -3259.087858032228), {
      x: -0.3486706427708614,
      y: 0.5791746030115875,
      z: 0.22073607316107252,
      w: 0.7030370887098019,
    }),
    0,
  ],
];

it.each(BESIDE_VAST_SLABS)(
  'tells a graze from a near miss of a hull 10 km wide and %d thin',
  (half, tilt, probe, count) => {
    const { scope, overlap } = emptyScene();
    place(scope, hull(boxCorners(vec(5000, half, 5000)).map((corner) => rotate(tilt, corner))));
    expect(overlap(probe)).toHaveLength(count);
  },
);

it('a plate thinner than the skin that glances off a sliver of a hull, and goes on into it, is stopped', () => {
  const { scope, cast } = emptyScene();
  const corners = [
    vec(-2602.257576190216, 442.78596998464036, 182.03139412643606),
    vec(554.3807662312861, 442.78782095169976, 181.87309570012832),
    vec(2603.478130999672, 442.7871458900459, 182.06313719142446),
    vec(1784.6696671319182, 442.7860355642783, 180.3439045330345),
  ];
  place(scope, hull(corners));
  const start = vec(577.4498291488411, 444.36820103596364, 203.52140954426395);
  const plate = at(boxProbe(1e-5, 0.5, 30), start, { x: 0, y: 0.3826834323650898, z: 0, w: 0.9238795325112867 });
  const hit = cast(plate, vec(-0.8470120671506433, -0.49308561181838073, -0.1985878584377387), 5);
  expectHit(hit, { distance: 2.191 }, 1e-3);
});
