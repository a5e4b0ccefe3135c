import { describe, expect, it } from 'vitest';
import { expectNear } from '../support/expectations.js';
import { along, ORIGIN, range, turn, vec, Y, Z } from '../support/math.js';
import { capsule, cylinder, gridMesh, hull } from '../support/shapes.js';
import { CLOSE, degrees, expectAt, MATERIALS, onSlope, RADIUS, Site, WAIST } from './course.js';

const SPEEDS = [0.004, 0.07, 0.3, 2];

function expectToSettle(walker, stride) {
  const { feet } = walker.walk(stride, 100);
  walker.walk(stride, 10, () => expectAt(walker, feet));
}

describe.each(MATERIALS)('on %s', (_, make) => {
  const field = () => new Site(make).floor();

  describe('walls', () => {
    it.each([...SPEEDS, 20])('take only the part of a stride of %f that goes into them', (speed) => {
      const site = field();
      site.block([1, 1.01], [0, 3]);
      const ticks = Math.ceil(4 / speed);
      const walker = site.stand(ORIGIN).walk(vec(speed, 0, speed / 2), ticks);
      expectAt(walker, vec(0.6, 0, (speed * ticks) / 2));
      expect(walker.airTicks).toBe(0);
    });

    it.each([30, 90, 135])('hold it still in a corner of %i degrees', (angle) => {
      const site = field();
      for (const side of [1, -1]) site.place(make(20, 3, 1e-6), { rotation: turn(Y, degrees((side * angle) / 2)) });
      const corner = vec(-RADIUS / Math.sin(degrees(angle / 2)), 0, 0);
      const walker = site.stand(vec(-4, 0, 0.2)).walk(vec(0.1, 0, 0), 200);
      walker.walk(vec(0.1, 0, 0.01), 20, () => expectAt(walker, corner, 0.006));
    });

    it('hold it still in a corner where one leans over it', () => {
      const site = field();
      site.side(vec(-0.94, -0.25, -0.25));
      site.side(vec(-0.45, 0, -0.89));
      expectToSettle(site.stand(vec(-2, 0, -1)), vec(0.36, 0, 0.17));
    });

    it.each([20, 40])('hold it still in a wide corner at the top of a slope of %i degrees', (angle) => {
      const site = new Site(make).ramp(angle, 40, vec(-10, -10 * Math.tan(degrees(angle)), 0));
      for (const side of [1, -1]) site.side(vec(-1, 0, 0.3 * side));
      expectToSettle(site.stand(vec(-2, 0, 0.2)), vec(0.1, 0, 0.01));
    });

    it('and floors do not catch it on their seams', () => {
      const site = new Site(make);
      for (const z of range(12)) {
        site.block([-2, 2], [-1, 0], [z - 1, z]);
        site.block([RADIUS, 2], [0, 3], [z - 1, z]);
      }
      expectAt(site.stand(ORIGIN).walk(vec(0.05, 0, 0.05), 200), vec(0, 0, 10));
    });

    it('that lean over it do not press it into the floor', () => {
      const walker = field()
        .ramp(160, 40, vec(10, 0, 0))
        .stand(ORIGIN)
        .walk(vec(0.1, 0, 0.02), 100);
      expectNear(vec(0, walker.feet.y, walker.feet.z), vec(0, 0, 2), CLOSE);
      expect(walker.feet.x).toBeLessThan(5.1);
    });
  });

  describe.each(SPEEDS)('at %f a tick', (speed) => {
    const HEIGHTS = [0.05, 0.3, 0.6];

    it.each(HEIGHTS.flatMap((limit) => [0.5, 1].map((share) => [limit * share, limit])))(
      'climbs a step of %f with a stepHeight of %f, at full speed',
      (height, stepHeight) => {
        const walker = field()
          .stairs(1, height, 1)
          .stand(vec(-1, 0, 0), { stepHeight })
          .cover(2, speed);
        expectAt(walker, vec(1, height, 0), 0.005);
        expect(walker.airTicks).toBe(0);
      },
    );

    it.each([0, ...HEIGHTS])('is stopped by a step 2 cm over a stepHeight of %f', (stepHeight) => {
      const height = stepHeight + 0.02;
      const walker = field()
        .stairs(1, height, 1)
        .stand(vec(-1, 0, 0), { stepHeight })
        .cover(4, speed);
      expectAt(walker, vec(-Math.sqrt(RADIUS ** 2 - Math.max(0, RADIUS - height) ** 2), 0, 0), 0.01);
    });

    it.each([0.15, 0.29])('crosses a threshold of %f in a doorway that leaves 2 cm of headroom', (height) => {
      const site = field();
      site.block([0, 0.2], [0, height]);
      site.block([0, 0.2], [height + 2 * WAIST + 0.02, 9]);
      expect(site.stand(vec(-1, 0, 0)).cover(3, speed).feet.x).toBeGreaterThan(1);
    });

    it.each([
      [0.25, 0.5, 0.3, 0.27, 0.1],
      [0.15, 0.6, 0.45, 0.17, 0],
      [0.25, 0.5, 0.75, 0.35, 0],
      [0.15, 0.1, 0.5, 0.25, 0],
    ])(
      'with a radius of %f, a halfHeight of %f and a stepHeight of %f, passes a threshold of %f only if it fits',
      (radius, halfHeight, stepHeight, height, setBack) => {
        const half = radius + halfHeight;
        const [fitting, tooTall] = [0.01, -0.01].map((headroom) => {
          const site = field().stairs(1, height, 1);
          site.block([setBack, 9], [height + 2 * half + headroom, 9]);
          return site.standShaped(capsule(radius, halfHeight), vec(-1, 0, 0), { stepHeight }).cover(2, speed).entity
            .position;
        });
        expectNear(fitting.y, height + half, CLOSE);
        // Brushing the lintel can cost a part of one stride.
        expectNear(fitting.x, 1, Math.min(speed, 0.15));
        expect(tooTall.x).toBeLessThan(setBack);
      },
    );

    it.each([
      [0.18, 0.28],
      [0.3, 0.25],
      [0.2, 0.1],
    ])('climbs stairs with risers of %f and treads of %f', (riser, tread) => {
      const walker = field()
        .stairs(8, riser, tread)
        .stand(vec(-1, 0, 0))
        .cover(4, speed);
      expectAt(walker, vec(3, 8 * riser, 0), 0.02);
      expect(walker.airTicks).toBe(0);
    });

    it('climbs stairs while pressed against the wall beside them', () => {
      const site = field().stairs(5, 0.2, 0.3);
      site.block([-5, 50], [0, 5], [RADIUS + 0.001, 1]);
      const walker = site.stand(vec(-1, 0, 0)).walk(vec(speed, 0, speed / 3), Math.round(6 / speed));
      expectAt(walker, vec(5, 1, 0), 0.05);
    });

    it.each([0.03, 0.002])('steps over a rail %f thick', (thickness) => {
      const site = field();
      site.block([0, thickness], [0, 0.25]);
      expectAt(site.stand(vec(-1, 0, 0)).cover(2, speed), vec(1, 0, 0));
    });

    it('steps onto a sharp corner that points at it askew', () => {
      const site = field();
      const positions = [0, 0.25, 0, 9, 0.25, 3, 9, 0.25, 0.5, 0, 0, 0, 9, 0, 3, 9, 0, 0.5];
      site.place({ type: 'mesh', positions, indices: [0, 1, 2, 0, 1, 4, 0, 4, 3, 0, 2, 5, 0, 5, 3] });
      expectAt(site.stand(vec(-1, 0, 0)).cover(2, speed), vec(1, 0.25, 0), 0.1);
    });

    it.each([
      [0.28, true],
      [0.3, true],
      [0.31, false],
      [0.4, false],
    ])('on a steep bevel %f high, gets up: %s', (height, getsUp) => {
      const site = field().ramp(65, height / Math.sin(degrees(65)));
      site.block([height / Math.tan(degrees(65)), 9], [0, height]);
      expectNear(site.stand(vec(-1, 0, 0)).cover(2, speed).feet.y, getsUp ? height : 0, CLOSE);
    });

    it.each([
      [2.02, true],
      [1.95, false],
    ])('with a ceiling at %f over a step of 0.2, gets up: %s', (ceiling, getsUp) => {
      const site = field().stairs(1, 0.2, 1);
      site.block([-5, 5], [ceiling, 3]);
      const { feet } = site.stand(vec(-1, 0, 0)).cover(2, speed);
      if (getsUp) expectNear(feet, vec(1, 0.2, 0), CLOSE);
      else expect([feet.x < 0, feet.y + 1.8 < ceiling]).toEqual([true, true]);
    });

    it.each([10, 30, 45])('walks up and down a slope of %i degrees without leaving it', (angle) => {
      const walker = field()
        .ramp(angle)
        .stand(vec(-2, 0, 0));
      expectAt(walker.cover(8, speed), onSlope(angle, 6));
      expectNear(walker.mover.groundNormal, vec(-Math.sin(degrees(angle)), Math.cos(degrees(angle)), 0), 1e-6);
      expectAt(walker.cover(-8, speed), vec(-2, 0, 0));
      expect(walker.airTicks).toBe(0);
    });

    it('is not launched by the top of a ramp', () => {
      const site = field().ramp(30, 2);
      site.block([Math.sqrt(3), 20], [0, 1]);
      const walker = site.stand(vec(-0.5, 0, 0)).cover(6, speed);
      expectAt(walker, vec(5.5, 1, 0));
      expect(walker.airTicks).toBe(0);
    });

    it.each([47, 60, 85])('goes along the foot of a slope of %i degrees, not up it', (angle) => {
      const walker = field()
        .ramp(angle)
        .stand(vec(-1, 0, 0));
      walker.walk(vec(speed, 0, speed), Math.round(6 / speed), ({ feet }) => expect(feet.y).toBeLessThan(CLOSE));
      expectNear(walker.feet.z, 6, 0.03);
      expect(walker.airTicks).toBe(0);
    });
  });

  it.each([0.004, 0.07, 0.15])('keeps to stairs on the way down at %f a tick', (speed) => {
    const walker = field()
      .stairs(8, 0.18, 0.28)
      .stand(vec(3, 1.44, 0))
      .cover(-4, speed);
    expectAt(walker, vec(-1, 0, 0));
    expect(walker.airTicks).toBe(0);
  });

  it.each([0.01, 0.05, 0.2])('stays on the floor when it brushes what it cannot climb, %f off parallel', (slant) => {
    const courses = [
      field()
        .ramp(25)
        .stand(vec(-0.2, 0, -20), { slopeLimit: degrees(20) }),
      field()
        .stairs(1, 0.08, 1)
        .stand(vec(-0.3, 0, -20), { stepHeight: 0.05 }),
    ];
    for (const walker of courses) {
      walker.walk(vec(0.07 * slant, 0, 0.07), 500, ({ feet }) => expect(feet.y).toBeLessThan(CLOSE));
      expect(walker.airTicks).toBe(0);
    }
  });

  it.each([
    [0.3, 0.29, true],
    [0.3, 0.35, false],
    [0.6, 0.55, true],
    [0, 0.1, false],
  ])('with a snapDistance of %f and a drop of %f, stays grounded: %s', (snapDistance, drop, stays) => {
    const walker = field()
      .stairs(1, drop, 1)
      .stand(vec(1, drop, 0), { snapDistance })
      .cover(-4, 0.25);
    expectAt(walker, vec(-3, 0, 0), 0.1);
    expect(walker.airTicks === 0).toBe(stays);
  });

  it('stands on the very edge of a ledge, and falls once past it', () => {
    const walker = field()
      .stairs(1, 3, 1)
      .stand(vec(1, 3, 0))
      .cover(-1.3, 0.05)
      .walk(ORIGIN, 60);
    expectAt(walker, vec(-0.3, 3 - RADIUS + Math.sqrt(RADIUS ** 2 - 0.3 ** 2), 0));
    expectNear(walker.mover.groundNormal, Y, 1e-9);
    expect(walker.airTicks).toBe(0);
    expect(walker.cover(-0.2, 0.05).mover.grounded).toBe(false);
    expectNear(walker.walk(ORIGIN, 100).feet.y, 0, CLOSE);
  });

  it('is grounded only once it has landed, and is not snapped down from a jump', () => {
    const { mover, entity } = field().spawn(vec(0, 0.2, 0));
    const groundedAfter = (y) => [mover.move(vec(0, y, 0)), mover.grounded][1];
    expect(mover.grounded).toBe(false);
    expect([0, -0.1, -50, 0, 0.05, 0, -0.02, -0.1].map(groundedAfter)).toEqual([
      ...[false, false, true, true],
      ...[false, false, false, true],
    ]);
    expectNear(entity.position.y, 0.9, CLOSE);
  });

  it('jumps as high beside a wall as in the open, and slides along a ceiling', () => {
    const site = field();
    site.block([RADIUS, 1], [0, 9]);
    site.block([-9, 9], [3, 4]);
    const walker = site.stand(vec(-0.01, 0, 0));
    walker.mover.move(vec(0.5, 1, 0));
    expectAt(walker, vec(0, 1, 0));
    walker.mover.move(vec(-1, 1, 0));
    expectAt(walker, vec(-1, 1.2, 0));
    expect(walker.mover.grounded).toBe(false);
  });

  it.each([
    [0.8, true],
    [1.25, false],
  ])('with a jump of 0.87, gets onto a ledge of %f: %s', (height, getsUp) => {
    const walker = field()
      .stairs(1, height, 1)
      .stand(vec(-0.5, 0, 0));
    walker.rise = 0.07;
    expectNear(walker.cover(4, 0.04).feet.y, getsUp ? height : 0, CLOSE);
  });
});

it('crosses the triangles of a flat mesh in a straight line', () => {
  const site = new Site();
  site.place(gridMesh(40, 10));
  expectAt(site.stand(vec(-5, 0, -5)).walk(vec(0.05, 0, 0.05), 200), vec(5, 0, 5));
});

describe.each(SPEEDS)('at %f a tick', (speed) => {
  it.each([
    [0.25, 35, 0.18, 0.32, 0.025],
    [0.3, 40, 0.19, 0.3, 0.04],
    [0.6, 30, 0.18, 0.28, 0.03],
  ])(
    'a capsule of radius %f with a slope limit of %i degrees climbs risers of %f and treads of %f, bevelled by %f',
    (radius, limit, riser, tread, bevel) => {
      const site = new Site().floor();
      for (const step of range(6)) {
        const [x, y] = [step * tread, (step + 1) * riser];
        const outline = [vec(x, 0), vec(x, y - bevel), vec(x + bevel, y), vec(9, y), vec(9, 0)];
        site.place(hull([-9, 9].flatMap((z) => outline.map((corner) => along(corner, Z, z)))));
      }
      const walker = site.standShaped(capsule(radius, 0.5), vec(-1, 0, 0), { slopeLimit: degrees(limit) });
      expectNear(walker.cover(4, speed).entity.position, vec(3, 6 * riser + radius + 0.5, 0), 0.02);
    },
  );

  it.each([
    [47, 0.15, true],
    [50, 0.2, true],
    [50, 0.29, true],
    [50, 0.32, false],
  ])('at a ridge with sides of %i degrees, %f high, gets over: %s', (angle, height, getsOver) => {
    const site = new Site().floor();
    const half = height / Math.tan(degrees(angle));
    site.place(hull([-9, 9].flatMap((z) => [vec(-half, 0, z), vec(0, height, z), vec(half, 0, z)])));
    expect(site.stand(vec(-1, 0, 0)).cover(2, speed).feet.x > 0.9).toBe(getsOver);
  });
});

it.each([
  [1.2, 0.25, 5],
  [2, 0.41, 15],
])('a capsule of radius %f climbs treads of %f with a slope limit of %i degrees', (radius, tread, limit) => {
  const site = new Site().floor().stairs(6, 0.2, tread);
  const walker = site.standShaped(capsule(radius, 0.5), vec(-3, 0, 0), { slopeLimit: degrees(limit) });
  expectNear(walker.cover(8, 0.07).entity.position.y, 1.2 + radius + 0.5, CLOSE);
});

it('slides round a pillar', () => {
  const site = new Site().floor();
  site.place(cylinder(1, 3));
  const walker = site.stand(vec(-3, 0, 0.3));
  walker.cover(8, 0.07, ({ feet }) => expect(Math.hypot(feet.x, feet.z)).toBeGreaterThan(1.3999));
  expect(walker.feet.x).toBeGreaterThan(2);
});
