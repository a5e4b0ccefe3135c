import { describe, expect, it } from 'vitest';
import { expectHit, expectMiss } from '../support/expectations.js';
import { add, along, cross, dot, range, rotate, subtract, unit, vec, X, Y, Z } from '../support/math.js';
import { at, boxProbe } from '../support/probes.js';
import { Random, seeds } from '../support/random.js';
import { emptyScene, openPortal, place } from '../support/scenes.js';
import { box, boxCorners, boxHull, boxMesh, cylinder } from '../support/shapes.js';

const CUBE = boxProbe(0.25);

/** A randomly turned cube whose corner that leads against `normal` is at `point`. */
function cornerAt(random, point, normal) {
  const rotation = random.rotation();
  const corners = boxCorners(CUBE.halfExtents).map((corner) => rotate(rotation, corner));
  const [leading] = corners.sort((a, b) => dot(a, normal) - dot(b, normal));
  return at(CUBE, subtract(point, leading), rotation);
}

const moved = (probe, direction, amount) => at(probe, along(probe.position, direction, amount));

/** A cut shape lies across the far face of a portal that leaves coordinates as they are. */
function sceneWith(shape, isCut = false) {
  const scene = emptyScene();
  const { world, scope } = scene;
  const home = isCut ? world.createScope('far') : scope;
  place(home, shape);
  if (isCut) openPortal(world, { scope }, { scope: home }, { halfWidth: 20 });
  return scene;
}

describe.each([
  ['the top of a hull', boxHull(1), Y, false],
  ['the top of a cylinder', cylinder(1, 1), Y, false],
  ['the side of a cylinder', cylinder(1, 1), X, false],
  ['a box that a face cuts', box(1), Y, true],
  ['a hull that a face cuts', boxHull(1), Y, true],
  ['a mesh that a face cuts', boxMesh(1), Y, true],
])('the corner of a box that grazes %s', (name, shape, normal, isCut) => {
  const { cast } = sceneWith(shape, isCut);

  it.each(seeds(1))('passes up to 0.1 mm deep, and no deeper, seed %i', (seed) => {
    const random = new Random('grazing', name, seed);
    for (const _ of range(200)) {
      const touching = moved(cornerAt(random, normal, normal), Z, -3);
      const label = JSON.stringify(touching);
      for (const depth of [0, 6e-5, 1e-4]) expectMiss(cast(moved(touching, normal, -depth), Z, 6), label);
      for (const depth of [1.04e-4, 1.3e-4, 1.7e-4])
        expect(cast(moved(touching, normal, -depth), Z, 6), `${depth} ${label}`).not.toBeNull();
    }
  });
});

describe.each([1, 5000])('beside the edge of a hull that reaches %d', (half) => {
  const { cast } = sceneWith(boxHull(half, 1, 1));
  const { cast: castAtBox } = sceneWith(box(half, 1, 1));

  it.each(seeds(1))('a corner is stopped just where a box would stop it, seed %i', (seed) => {
    const random = new Random('beside', half, seed);
    const outward = unit(vec(0, 1, 1));
    let hits = 0;
    for (const _ of range(2000)) {
      const inward = vec(0, -random.between(0, 2e-4), -random.between(0, 2e-4));
      const probe = cornerAt(random, add(vec(-half - 2, 1, 1), inward), outward);
      const isStopped = (play) => castAtBox(moved(probe, outward, play), X, Infinity) !== null;
      if (isStopped(3e-6) !== isStopped(-3e-6)) continue;
      expect(cast(probe, X, Infinity) !== null, JSON.stringify(probe)).toBe(isStopped(0));
      hits += +isStopped(0);
    }
    expect(Math.min(hits, 2000 - hits)).toBeGreaterThan(200);
  });
});

it.each(seeds(1))(
  'a corner that starts touching an edge of a hull is not inside, and cannot dig in, seed %i',
  (seed) => {
    const random = new Random('starting', seed);
    const { cast } = sceneWith(boxHull(1));
    const { cast: castAtBox } = sceneWith(box(1));
    const outward = unit(vec(0, 1, 1));
    let hits = 0;
    for (const _ of range(5000)) {
      const inward = vec(0, -random.between(0, 2e-4), -random.between(0, 1e-4));
      const probe = cornerAt(random, add(vec(0, 1, 1), inward), outward);
      const direction = random.direction();
      if (castAtBox(moved(probe, outward, -3e-6), direction, 1)?.flags) continue;
      const hit = cast(probe, direction, 1);
      if (Math.min(direction.y, direction.z) >= 0) expectMiss(hit, JSON.stringify([probe, direction]));
      if (castAtBox(moved(probe, outward, 3e-6), direction, 1) === null) continue;
      expectHit(hit, { flags: [] });
      expect(dot(hit.normal, direction)).toBeLessThan(0);
      hits++;
    }
    expect(hits).toBeGreaterThan(1000);
  },
);

it.each([0.1, 1, 5000])('a corner passes the rim of a cylinder of radius %d at 0.1 mm deep', (radius) => {
  const random = new Random('rim', radius);
  const { cast } = sceneWith(cylinder(radius, 1));
  for (const _ of range(1000)) {
    const outward = unit({ ...random.direction(), y: 0 });
    const normal = unit(along(outward, Y, random.pick([0, random.between(0, 3)])));
    const direction = unit(cross(normal, random.direction()));
    const deepest = cornerAt(random, along(along(Y, outward, radius), normal, -1e-4), normal);
    const start = moved(deepest, direction, random.pick([0, -3]));
    expectMiss(cast(start, direction, Infinity), JSON.stringify([start, direction]));
  }
});
