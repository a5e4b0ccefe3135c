import { createHit } from 'portalcast';
import { describe, expect, it } from 'vitest';
import { expectHit, expectMiss } from '../support/expectations.js';
import { rotate, turn, unit, vec, Z } from '../support/math.js';
import { openPortal, place } from '../support/scenes.js';
import { capsule } from '../support/shapes.js';
import { cast, overlap, POINT } from './ask.js';
import { circle, flatScene, polygon, rectangle, xy } from './plane.js';

const from = (x, y) => ({ position: xy(x, y) });

function scopeWith(points) {
  const { scope } = flatScene();
  place(scope, polygon(points));
  return scope;
}

const DIAMOND = [xy(1, 0), xy(0, 1), xy(-1, 0), xy(0, -1)];

describe.each([
  ['counter-clockwise', DIAMOND],
  ['clockwise', DIAMOND.toReversed()],
])('a polygon wound %s', (_, points) => {
  it('is not hit by a ray that leaves its edge, and is by one that heads in', () => {
    const scope = scopeWith(points);
    expectMiss(cast(scope, POINT, from(0.5, 0.5), xy(0, 1), 9));
    expectHit(cast(scope, POINT, from(0.5, 0.5), xy(0, -1), 9), { distance: 0 });
    expectHit(cast(scope, POINT, from(0.5, 0.5 - 1e-7), xy(0, -1), 9), { distance: 0 });
  });

  it.each([1, -1])('gives the normal of the wall that faces a ray which grazes its corner, heading %i', (way) => {
    const hit = cast(scopeWith(points), POINT, from(1, -3 * way), xy(0, way), 9);
    expectHit(hit, { distance: 3, normal: unit(vec(1, -way)) });
  });

  it('stops a bare segment that starts on its edge', () => {
    expectHit(cast(scopeWith(points), capsule(0, 1), from(0.5, 1.5), xy(0, -1), 9), { distance: 0 });
    expectHit(cast(scopeWith(points), capsule(0, 1), from(0, 1.5), xy(0, 1), 9), { flags: ['StartedInside'] });
    expectHit(cast(scopeWith(points), capsule(0, 1), from(0.5, 1.2), xy(0, 1), 9), { flags: ['StartedInside'] });
  });
});

it("a rectangle that meets a polygon's corner with its own gets a normal of unit length", () => {
  const scope = scopeWith([
    xy(0.5, 0.5),
    xy(1, 0),
    xy(0.5, -0.5),
    xy(0, -0.0001),
    xy(-1, -1),
    xy(-0.5, 0),
    xy(-1.5, 1.5),
    xy(0, 1),
  ]);
  const { normal } = cast(scope, rectangle(0.5), from(3, 4.5), xy(-1, -1), 9);
  expect(Math.hypot(normal.x, normal.y)).toBeCloseTo(1, 9);
});

it('an overlap finds a polygon beyond a face though it and the opening touch different walls', () => {
  const { world, scope } = flatScene();
  const far = world.createScope('far', { dimensions: 2 });
  openPortal(world, { scope }, { scope: far }, { halfWidth: 4 });
  const collider = place(far, polygon([xy(-0.1, -1.5), xy(9, -1.5), xy(9, 1.5), xy(-0.1, 1.5)]));
  expectHit(overlap(scope, circle(1), from(-0.5, 0))[0], { collider, distance: 0.4 });
  collider.setShape(polygon([xy(-9, -3), xy(9, -3), xy(9, 0.2), xy(-9, 9)]));
  expectHit(overlap(scope, circle(1), from(-0.5, 0))[0], { collider, distance: 0 });
});

it.each([0, 0.0005])('a polygon that begins %d beyond a far face stops a circle', (gap) => {
  const { world, scope } = flatScene();
  const far = world.createScope('far', { dimensions: 2 });
  openPortal(world, { scope }, { scope: far }, { halfWidth: 4 });
  const collider = place(far, polygon([xy(gap, -9), xy(9, -9), xy(9, 9), xy(gap, 9)]));
  expectHit(cast(scope, circle(0.5), from(-3, 0), xy(1, 0), 20), { collider, distance: 2.5 + gap }, 1e-3);
});

it("an overlap's normal stays in the plane beside a polygon's corner", () => {
  const scope = scopeWith([
    xy(0.125, 0.125),
    xy(0.1875, 0),
    xy(0.125, -0.125),
    xy(0, -0.001),
    xy(-0.125, 0),
    xy(0, 0.125),
  ]);
  const [{ normal }] = overlap(scope, rectangle(0.1875, 0.0625), from(-0.0625, -0.125));
  expect(Math.hypot(normal.x, normal.y)).toBeCloseTo(1, 12);
});

it('a circle that comes out of a face on the slanting edge of a polygon meets it', () => {
  const { world, scope } = flatScene();
  const far = world.createScope('far', { dimensions: 2 });
  openPortal(world, { scope }, { scope: far }, { halfWidth: 4 });
  const collider = place(far, polygon([xy(-3, -3), xy(3, 3), xy(-3, 3)]));
  expectHit(cast(scope, circle(0.5), from(-3, 0), xy(1, 0), 20), { collider, distance: 2.5 }, 2e-3);
});

it("a rectangle of no width does not slip past a polygon's corner", () => {
  const scope = scopeWith([xy(-1, 1), xy(0, 1.5), xy(0.0064, 0), xy(-1, 0)].map(({ x, y }) => xy(x / 64, y / 64)));
  expectHit(cast(scope, rectangle(0, 1.5 / 64), from(0.5 / 64, 2.5 / 64), xy(-1, 0), 1), { distance: 0.5 / 64 });
});

it('a circle that starts on a face, touching a polygon in front of it, is not inside that', () => {
  const { world, scope } = flatScene();
  const face = { position: xy(-3, 0), rotation: Math.PI };
  openPortal(world, { scope, ...face }, { scope: world.createScope('far', { dimensions: 2 }) }, { halfWidth: 2 });
  place(scope, polygon([xy(-2.00005, -1), xy(0, -1), xy(0, 1), xy(-2.00005, 1)]));
  const hit = createHit();
  expect(world.queries.sweepSphere(null, scope, xy(-3, 0), 1, xy(1, 1), 5, hit)).toBe(true);
  expectHit(hit, { distance: 0, normal: vec(-1, 0, 0), flags: [] });
});

it.each([1e-6, 5e-5])('a circle of radius %d that is centred on a wall hits it only by heading in', (radius) => {
  const scope = scopeWith(DIAMOND);
  expectHit(cast(scope, circle(radius), from(-0.5, 0.5), xy(1, 0), 0.5), { distance: 0 });
  expectMiss(cast(scope, circle(radius), from(-0.5, 0.5), xy(-1, 0), 0.5));
});

it('a rod that slides along the top of a polygon is not stopped by its far corner', () => {
  const scope = scopeWith([xy(0, 0), xy(-1.5, 0), xy(-1.5, -1.5), xy(0.5, -1.5)]);
  expectMiss(cast(scope, capsule(0, 0.5), from(-1, 0.5), xy(-1, 0), 1));
});

it.each([
  [[xy(0, 0), xy(32, 16), xy(32, 48), xy(-64, 48), xy(-16, 0)], vec(0, -1, 0)],
  [[xy(0, 0), xy(16, 16), xy(-16, 16)], vec(0, -1, 0)],
])('a rectangle whose corner meets a corner of a polygon gets a normal that parts them, case %#', (points, normal) => {
  for (const wound of [points, points.toReversed()]) {
    const hit = cast(scopeWith(wound), rectangle(32, 32), from(-128, -128), xy(1, 1), 200);
    expectHit(hit, { distance: 96 * Math.SQRT2, normal });
  }
});

it('a circle that passes two faces in one plane ignores a polygon that lies across that plane', () => {
  const { world, scope } = flatScene();
  const [between, beyond] = ['between', 'beyond'].map((id) => world.createScope(id, { dimensions: 2 }));
  openPortal(world, { scope }, { scope: between }, { halfWidth: 9 });
  openPortal(world, { scope: between }, { scope: beyond }, { halfWidth: 9 });
  place(between, polygon(DIAMOND));
  expect(world.queries.sweepSphere(null, scope, xy(-3, 0), 0.25, xy(1, 0), 6, createHit(), { maxPortals: 2 })).toBe(
    false,
  );
});

it("a polygon's tip that a rectangle meets a hair from its own corner gives a normal that clears the polygon", () => {
  const { scope } = flatScene();
  const far = 0.017718561511719598;
  const points = [
    xy(0.0188, 0),
    xy(0.0171, 0.0171),
    xy(-0.0062, 0),
    xy(-far, -far),
    xy(0, -0.015625),
    xy(0.008479588069894817, -0.008479588069894817),
  ];
  const rotation = 2 * Math.atan2(-0.8641514700110946, 0.5032317923955759);
  place(scope, polygon(points), xy(-0.0018055543388443042, 0.022553642213522608), { rotation });
  const start = {
    position: xy(-0.023844025991820672, -0.002418926395876042),
    rotation: 2 * Math.atan2(0.2946934146122568, -0.9555918539754138),
  };
  const shape = rectangle(0.004571231950831134, 0.009415186903061111);
  const { normal, point } = cast(scope, shape, start, xy(0.27045501628890634, 0.24434664193540812), 1);
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  for (const { x, y } of points) {
    const corner = xy(x * cos - y * sin - 0.0018055543388443042, x * sin + y * cos + 0.022553642213522608);
    expect((corner.x - point.x) * normal.x + (corner.y - point.y) * normal.y).toBeLessThan(1e-4);
  }
});

it("a rectangle in a doorway that touches a polygon's tip at the jamb, and heads in, is not inside it", () => {
  const { world, scope } = flatScene();
  const face = { position: xy(0, 0), rotation: Math.PI };
  openPortal(world, { scope, ...face }, { scope: world.createScope('far', { dimensions: 2 }) }, { halfWidth: 2 });
  place(scope, polygon(DIAMOND), xy(1.5, -3));
  const hit = cast(scope, rectangle(1.5, 0.5), from(1.5, -1.5), xy(0, -1), 5);
  expectHit(hit, { distance: 0, normal: vec(0, 1, 0), flags: [] });
});

it('a speck that comes out of a face at a slant is stopped by a polygon that begins within the wall', () => {
  const { world, scope } = flatScene();
  const far = world.createScope('far', { dimensions: 2 });
  openPortal(world, { scope }, { scope: far }, { halfWidth: 2 });
  const collider = place(far, polygon([xy(-1, 0.002), xy(1, 0.002), xy(1, 1), xy(-1, 1)]));
  const hit = cast(scope, circle(1e-5), from(-0.1, -0.5), xy(0.2, 1), 1);
  expect(hit?.collider).toBe(collider);
  expect(Math.abs(hit.pointInScope.x)).toBeLessThan(1.1e-3);
});

/** Two scopes with an open face at the origin of each. */
function doorway(halfWidth) {
  const { world, scope } = flatScene();
  const far = world.createScope('far', { dimensions: 2 });
  openPortal(world, { scope }, { scope: far }, { halfWidth });
  return { scope, far };
}

describe('a polygon that lies across a far face', () => {
  it('stops a circle that comes to the end of the cut', () => {
    const { world, scope } = flatScene();
    const far = world.createScope('far', { dimensions: 2 });
    openPortal(world, { scope }, { scope: far, position: xy(0, -1), rotation: 1.5 * Math.PI }, { halfWidth: 3 });
    const points = [xy(0.5, -0.5), xy(0, -1.5), xy(-0.5, -0.5), xy(-0.5, 0), xy(-0.5, 0.5), xy(0, 0.5), xy(0.5, 0)];
    const collider = place(far, polygon(points), xy(2, -0.5));
    const across = Math.sqrt(0.75);
    const expected = { collider, distance: 3 - across, point: vec(0, 1.5, 0), normal: vec(-across, -0.5, 0) };
    expectHit(cast(scope, circle(1), from(-3, 1), xy(1, 0), 5), expected);
  });

  it('is met on each stretch of the cut, and not between them', () => {
    const { scope, far } = doorway(9);
    const prongs = [xy(-2, -3), xy(2, -3), xy(2, -1), xy(-1, -1), xy(-1, 1), xy(2, 1), xy(2, 3), xy(-2, 3)];
    const collider = place(far, polygon(prongs));
    for (const shape of [circle(0.5), rectangle(0.5, 0.5), capsule(0.5, 0.25)]) {
      for (const y of [-2, 2])
        expectHit(cast(scope, shape, from(-3, y), xy(1, 0), 9), { collider, distance: 2.5, normal: vec(-1, 0, 0) });
      expectMiss(cast(scope, shape, from(-3, 0), xy(1, 0), 9));
    }
  });

  it('is met by a circle that comes at a slant, where that gets to the plane', () => {
    const { scope, far } = doorway(9);
    place(far, polygon([xy(-1, -5), xy(1, -5), xy(1, 5), xy(-1, 5)]));
    expectHit(cast(scope, circle(1), from(-3, -2), xy(1, 1), 9), { distance: 2 * Math.SQRT2, point: vec(0, 0, 0) });
  });

  it('lets a rod that lies on the plane move away', () => {
    const { scope, far } = doorway(1);
    place(far, polygon(DIAMOND));
    expectMiss(cast(scope, capsule(0, 0.5), from(0, 0), xy(-1, 1), 9));
  });
});

it('a rectangle too wide for a face is stopped at a point of what is beyond it, though another face lies ahead', () => {
  const { world, scope } = flatScene();
  const far = world.createScope('far', { dimensions: 2 });
  const ahead = { scope: far, position: xy(0.5, 2) };
  openPortal(world, { scope, position: xy(0, -1.5), rotation: 0 }, { ...ahead, rotation: Math.PI }, { halfWidth: 3 });
  const near = { scope, position: xy(-0.5, -2), rotation: Math.PI / 2 };
  openPortal(world, near, { scope: far, position: xy(0.5, 1.5) }, { halfWidth: 2 });
  const collider = place(far, rectangle(1.5, 1), xy(-0.5, 1));
  const hit = cast(scope, rectangle(1.5, 1.5), from(2.5, -4), xy(-1, 1), 7, { maxPortals: 3 });
  expectHit(hit, { collider, distance: Math.SQRT1_2, normal: vec(0, -1, 0) });
  expect(Math.abs(hit.pointInScope.x - 0.5)).toBeLessThan(1.1e-3);
  expect(Math.abs(hit.pointInScope.y - 0.25)).toBeLessThan(0.2501);
});

it.each([rectangle(0, 1), capsule(0, 1)])('a thin $type that is half in a polygon by a corner is inside', (shape) => {
  const scope = scopeWith([xy(3, 0), xy(0, -1), xy(-3, -3), xy(-1, 0), xy(-1, 1), xy(0, 1)]);
  expectHit(cast(scope, shape, from(-1, 0), xy(-1, -1), 9), { distance: 0, flags: ['StartedInside'] });
});

it("a rod that lies on a polygon's edge slides along it, on every side", () => {
  const scope = scopeWith([xy(-4, -4), xy(4, -4), xy(4, 4), xy(-4, 4)]);
  for (const x of [-4, 4]) expectMiss(cast(scope, capsule(0, 1), from(x, 0), xy(0, 1), 1));
});

it('a speck that comes out of a face into a shallow notch is stopped on the polygon, not across the notch', () => {
  const { scope, far } = doorway(9);
  place(far, polygon([xy(-0.0009, -1), xy(0.0009, 0), xy(-0.0009, 1), xy(1, 1), xy(1, -1)]));
  expectHit(cast(scope, circle(0.01), from(-1, 0), xy(1, 0), 2), { distance: 0.9909, point: vec(0.0009, 0, 0) });
});

it('a rectangle of no width that slides out of a doorway along a polygon is not stopped level with the jamb', () => {
  const { scope } = doorway(2);
  place(scope, polygon([xy(-1, 1), xy(-1, 4), xy(-3, 4), xy(-3, 0)]));
  expectMiss(cast(scope, rectangle(1, 0), from(0, 0), xy(0, 1), 9));
});

it('a rod slides off the far corner of an edge that it is a hair deep in', () => {
  const scope = scopeWith([xy(0, -1), xy(1, 0), xy(0, 1e-6), xy(-1, 0)]);
  expectMiss(cast(scope, capsule(0, 1.5), from(0, 1.5), xy(1, 0), 9));
});

it('a rectangle of no width that slides into a valley gets the normal of the wall ahead', () => {
  const scope = scopeWith([xy(0, -0.5), xy(-0.5, 0.5), xy(-1, 0), xy(-2, -0.5), xy(-1.5, -1.5)]);
  const hit = cast(scope, rectangle(0, 0.5), from(-0.5, 1), xy(-1, -1), 9);
  expectHit(hit, { distance: Math.SQRT1_2, normal: unit(vec(-1, 2)) });
});

const outline = (...coordinates) => coordinates.map(([x, y]) => xy(x, y));

describe.each([1, -1])('a thin shape beside a wall that it is nearly parallel to, wound %i', (winding) => {
  const wound = (points) => scopeWith(winding > 0 ? points : points.toReversed());

  it.each([0, 1e-6])('is stopped if it is a rectangle %d wide that overlaps only its end', (halfWidth) => {
    for (const lean of [5e-5, 1e-6, -1e-6, -2e-5]) {
      const scope = wound(outline([lean, 0], [0, 1], [1, 1.5], [2, 0]));
      const hit = cast(scope, rectangle(halfWidth, 1.5), from(-3e-5, 2), xy(1, 1), 9);
      expectHit(hit, { distance: 0, normal: vec(-1, 0, 0), flags: [] });
    }
  });

  it('is stopped if it is a rod that comes from afar', () => {
    const scope = wound(outline([0, -64], [-64, 0], [0, 96], [96, -1e-6]));
    const hit = cast(scope, capsule(5e-5, 32), { position: xy(192, 160), rotation: Math.PI / 4 }, xy(-2, -1), 576);
    expectHit(hit, { distance: (256 / 3) * Math.sqrt(5) });
  });
});

it.each([rectangle(0, 45), capsule(0, 45)])(
  'a thin $type along an edge, with its tip past a corner, is inside',
  (shape) => {
    const scope = scopeWith(outline([128, 0], [-32, 96], [-64, 32], [-32.000001, -1e-6], [-32, -96], [32, -32]));
    const hit = cast(scope, shape, { position: xy(-32, -32), rotation: Math.PI }, xy(-1, 0), 576);
    expectHit(hit, { distance: 0, flags: ['StartedInside'] });
  },
);

it.each([rectangle(0, 0.5), capsule(0, 0.5)])(
  'a thin $type that is in by a spike, just behind a wall, is inside',
  (shape) => {
    const scope = scopeWith(outline([1.5, -1.5], [0, -1], [-1e-4, 0], [0, 0.5], [1e-6, 0]));
    expectHit(cast(scope, shape, from(0, 0), xy(1, 0), 8), { distance: 0, flags: ['StartedInside'] });
  },
);

describe.each([0, 0.3])('a ray that starts on the edge of a square polygon turned by %d', (rotation) => {
  const turned = (x, y) => rotate(turn(Z, rotation), vec(x, y));
  function shoot(x, y, alongX, alongY) {
    const { scope } = flatScene();
    place(scope, polygon([xy(-1, -1), xy(0, -1), xy(1, -1), xy(1, 1), xy(-1, 1)]), xy(0, 0), { rotation });
    return cast(scope, POINT, { position: turned(x, y) }, turned(alongX, alongY), 5);
  }

  it.each([1, -1])('is inside if it runs along any side, heading %i', (way) => {
    for (const side of [1, -1]) {
      expectHit(shoot(0, side, way, 0), { distance: 0, flags: ['StartedInside'] });
      expectHit(shoot(side, 0, 0, way), { distance: 0, flags: ['StartedInside'] });
    }
  });

  it('is not inside at a corner, and misses if it leaves', () => {
    expectHit(shoot(-1, 1, 1, 0), { distance: 0, flags: [] });
    expectMiss(shoot(1, 1, 1, 0));
    expectMiss(shoot(0, 1, 1, 1e-7));
  });
});

it('a ray that comes out of a face on the tip of a needle-thin spike meets the polygon', () => {
  const { world, scope } = flatScene();
  const points = [xy(0, -1e-6), xy(-512, -512), xy(-1e-4, 0), xy(0, 512), xy(1536, 1536), xy(1024, 0)];
  const collider = place(scope, polygon(points), xy(2048, -1024), { rotation: (3 * Math.PI) / 2 });
  openPortal(world, { scope, position: xy(-1536, 1536) }, { scope, position: xy(1536, 512) }, { halfWidth: 2048 });
  expectHit(cast(scope, POINT, from(-5632, 4608), xy(1, -1), 12288), { collider, distance: 4096 * Math.SQRT2 });
});

describe.each([0, 0.3, Math.PI / 2, 4])(
  'a ray along a part of a polygon that has no width, turned by %d',
  (rotation) => {
    const turned = (x, y) => rotate(turn(Z, rotation), vec(x, y));
    const line = [xy(0, 0), xy(1, 0), xy(2, 0)];
    const lollipop = [xy(0, 0), xy(2, 0), xy(2, 1), xy(3, 1), xy(3, -1), xy(2, -1), xy(2, 0)];
    function shoot(points, x, y, way, distance) {
      const { scope } = flatScene();
      place(scope, polygon(points), xy(0, 0), { rotation });
      return cast(scope, POINT, { position: turned(x, y) }, turned(way, 0), distance);
    }

    it('meets its tip', () => {
      for (const points of [line, lollipop]) {
        expectHit(shoot(points, -5, 0, 1, 20), { distance: 5, normal: turned(-1, 0), flags: [] });
        expectHit(shoot(points, -5, 0, 1, 5), { distance: 5 });
      }
      expectHit(shoot(line, 7, 0, -1, 20), { distance: 5, normal: turned(1, 0) });
    });

    it('misses if it stops short, passes beside it or heads away', () => {
      expectMiss(shoot(line, -5, 0, 1, 4.999));
      expectMiss(shoot(line, -5, 1e-6, 1, 20));
      expectMiss(shoot(line, -5, 0, -1, 20));
      expectMiss(shoot(line, 2, 0, 1, 20));
    });
  },
);

describe.each([1, -1])('a square with spikes of no width, mirrored by %i', (mirror) => {
  const corners = [xy(1, -1), xy(1, 1), xy(-1, 1), xy(-1, -1)];
  const spiky = (sides) =>
    corners.flatMap(({ x, y }, i) => {
      const foot = xy((x - y) / 2, (x + y) / 2);
      return sides & (1 << i) ? [xy(x, y), foot, xy(2 * foot.x, 2 * foot.y), foot] : [xy(x, y)];
    });

  it('is met on its near side, whichever spikes it has', () => {
    for (let sides = 0; sides < 16; sides++) {
      const scope = scopeWith(spiky(sides).map(({ x, y }) => xy(mirror * x, y)));
      expectHit(cast(scope, POINT, from(0.5, 3), xy(0, -1), 9), { distance: 2 });
      expectHit(cast(scope, rectangle(0.25), from(0.5, 3), xy(0, -1), 9), { distance: 1.75 });
      expectMiss(cast(scope, POINT, from(0.5, 1), xy(0, 1), 9));
    }
  });
});

it('two spikes of no width do not turn a polygon inside out', () => {
  const scope = scopeWith([xy(-1, 2), xy(-2, 2), xy(0, 2), xy(-1, 1), xy(-1, 0)]);
  expectHit(cast(scope, POINT, from(-5, 1.5), xy(1, 0), 9), { distance: 4 });
  expectHit(cast(scope, POINT, from(5, 1.5), xy(-1, 0), 9), { distance: 5.5 });
});
