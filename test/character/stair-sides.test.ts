// Stairs that are walked while pressing on what is beside them, at z = 0.
import { describe, expect, it } from 'vitest';
import { expectNear } from '../support/expectations.js';
import { turn, vec, Z } from '../support/math.js';
import { capsule } from '../support/shapes.js';
import { CLOSE, degrees, MATERIALS, Site } from './course.js';

const [STEPS, RISER, TREAD] = [6, 0.2, 0.3];
const PITCH = Math.atan(RISER / TREAD);

const wallThatLeansOver = (lean) => (site) => site.side(vec(0, -Math.sin(degrees(lean)), -Math.cos(degrees(lean))));

/** It is level with the round of the head. */
function highRail(site) {
  site.place(capsule(0.03, 8), { position: vec(0, 1.8, 0.03), rotation: turn(Z, PITCH - Math.PI / 2) });
  site.block([-50, 50], [0, 9], [0.06, 1]);
}

/** A board on the wall, whose top runs a little above the nosings. */
function stringer(site) {
  site.place(site.make(1.2, 0.5, 0.04), { position: vec(0.9, 0.3, 0.04), rotation: turn(Z, PITCH) });
  site.block([-50, 50], [0, 9], [0.08, 1]);
}

const SIDES = [
  ...[-15, -3, 0.5, 3, 20].map((lean) => [`a wall that leans ${lean} degrees over them`, wallThatLeansOver(lean)]),
  ['a high rail', highRail],
  ['a stringer', stringer],
];

describe.each(MATERIALS)('stairs of %s', (_, make) => {
  describe.each(SIDES)('beside %s', (_, addSide) => {
    it.each([0.004, 0.03, 0.07, 0.15].flatMap((speed) => [speed, -speed]))('are walked at %f a tick', (speed) => {
      const site = new Site(make).floor().stairs(STEPS, RISER, TREAD);
      addSide(site);
      const [foot, head] = [vec(-3, 0, -1.5), vec(5, STEPS * RISER, -1.5)];
      const [from, to] = speed > 0 ? [foot, head] : [head, foot];
      const ticks = Math.round(8 / Math.abs(speed));
      const { feet, airTicks } = site.stand(from).walk(vec(speed, 0, Math.abs(speed) / 2), ticks);
      expectNear(feet.y, to.y, CLOSE);
      expectNear(feet.x, to.x, 1);
      expect(airTicks).toBe(0);
    });
  });

  it('push a character aside only as fast as it rises, beside a wall that leans over them', () => {
    const site = new Site(make).floor().stairs(STEPS, RISER, TREAD);
    wallThatLeansOver(20)(site);
    const walker = site.stand(vec(-3, 0, -1.5)).walk(vec(0, 0, 0.1), 20);
    const { z } = walker.feet;
    walker.walk(vec(0.03, 0, 0.015), 250, ({ feet }) => expectNear(feet.z, z - feet.y * Math.tan(degrees(20)), 0.02));
    expectNear(walker.feet.y, STEPS * RISER, CLOSE);
  });
});
