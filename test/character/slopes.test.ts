// Slopes, creases and pits: where a character stands, and where it slides down.
import { describe, expect, it } from 'vitest';
import { expectNear } from '../support/expectations.js';
import { along, dot, ORIGIN, range, rotate, turn, unit, vec, Y, Z } from '../support/math.js';
import { BODY, CLOSE, degrees, expectAt, hover, MATERIALS, onSlope, RADIUS, Site, WAIST } from './course.js';

describe.each(MATERIALS)('on %s', (_, make) => {
  const field = () => new Site(make).floor();

  it('climbs a steep slope if slopeLimit allows', () => {
    const walker = field()
      .ramp(70)
      .stand(vec(-1, 0, 0), { slopeLimit: degrees(75) });
    expectAt(walker.cover(3, 0.05), onSlope(70, 2), 0.005);
  });

  it('does not creep down a gentle slope, whether it lands or stands', () => {
    const walker = field()
      .ramp(40)
      .spawn(vec(3, 6, 0))
      .walk(ORIGIN, 600);
    expectAt(walker, onSlope(40, 3));
    expectNear(walker.feet.x, 3, 1e-9);
  });

  it.each([0, 0.07])('slides down a steep slope, pushing %f a tick into it', (push) => {
    const walker = field()
      .ramp(55)
      .spawn(vec(3, 5, 0));
    walker.walk(vec(push, 0, 0), 300, ({ mover, feet }) => expect(mover.grounded).toBe(feet.y < CLOSE));
    expectNear(walker.feet.y, 0, CLOSE);
  });

  it.each([0.02, 0.5])('does not cling to a steep slope by pushing %f a tick into it', (stride) => {
    const site = field().ramp(55);
    const [idle, pushing] = [0, stride].map((push) => {
      const walker = site.spawn(vec(3, 5, push > 0 ? 10 : 0));
      walker.mover.move(vec(5, 0, 0));
      return walker.walk(vec(push, 0, 0), 30);
    });
    expectNear(pushing.feet.y, idle.feet.y, 0.01);
  });

  it.each([0.07, 0.15, 0.4])('does not hang in a steep crease by pushing %f a tick into it', (push) => {
    const site = new Site(make);
    for (const side of [1, -1]) site.side(vec(-0.5, 0.35, 0.8 * side));
    const [idle, pushing] = [0, push].map((stride) => {
      const walker = site.spawn(vec(-1, 0, 0));
      walker.mover.move(vec(1, 0, 0));
      const { feet } = walker.walk(vec(stride, 0, 0), 40);
      walker.entity.destroy();
      return feet.y;
    });
    expect(idle).toBeLessThan(-1);
    expectNear(pushing, idle, 0.1);
  });

  it.each([
    ['a steep crease', vec(-0.8, 0.35, 0.45), vec(-0.8, 0.35, -0.45)],
    ['a corner under an overhang', vec(-0.85, -0.3, 0.4), vec(-0.85, 0.2, -0.5)],
  ])('does not shake as it falls pushing into %s', (_, ...sides) => {
    const site = new Site(make);
    for (const side of sides) site.side(side);
    const walker = site.spawn(vec(-1, 0, 0));
    walker.mover.move(vec(2, 0, 0));
    walker.walk(vec(0.15, 0, 0.02), 40, ({ feet }) => {
      for (const side of sides.map(unit)) {
        const gap = dot(along(feet, Y, WAIST), side) - RADIUS - BODY.halfHeight * Math.abs(side.y);
        expectNear(gap, 0, CLOSE);
      }
    });
    expect(walker.feet.y).toBeLessThan(-1);
  });

  it('can stand in a pit with three steep sides', () => {
    const site = new Site(make);
    for (const side of [vec(-0.9, 0.4, 0), vec(0.5, 0, -0.87), vec(0.5, 0, 0.87)]) site.side(side);
    const walker = site.spawn(vec(1.5, 6, 0)).walk(vec(0.15, 0, 0.03), 200);
    expect(walker.mover.grounded).toBe(true);
  });

  it('is not thrown across the floor by a fast fall down a steep slope', () => {
    const walker = field()
      .ramp(55)
      .spawn(vec(1, 3, 0));
    walker.mover.move(vec(0, -9, 0));
    expectAt(walker, vec(-RADIUS * Math.tan(degrees(55 / 2)), 0, 0));
    expect(walker.mover.grounded).toBe(true);
  });

  it.each([
    [55, 0],
    [55, 0.002],
    [65, 0.01],
    [80, 0.03],
  ])('gets no higher up a slope of %i degrees with ribs of %f by jumping again and again', (angle, rib) => {
    const site = field().ramp(angle);
    const rotation = turn(Z, degrees(angle));
    for (const i of range(rib > 0 ? 20 : 0))
      site.place(make(0.005, rib, 9), { position: rotate(rotation, vec(0.13 * i, 0, 0)), rotation });
    const walker = site.stand(vec(-1, 0, 0));
    walker.walk(vec(0.1, 0, 0), 600, ({ mover, feet }) => {
      if (mover.grounded) walker.rise = 0.07;
      expect(feet.y).toBeLessThan(0.9);
    });
  });

  it('can stand in, walk along and jump out of a groove between steep slopes', () => {
    const walker = new Site(make)
      .ramp(60)
      .ramp(120)
      .spawn(vec(0.3, 2, 0))
      .walk(ORIGIN, 100);
    walker.airTicks = 0;
    expectAt(walker.walk(vec(0, 0, 0.05), 20), vec(0, hover(60), 1), 0.005);
    expect(walker.airTicks).toBe(0);
    walker.mover.move(vec(0, 1, 0));
    expect(walker.mover.grounded).toBe(false);
  });
});
