// Straight walks through tumbled blocks and low slabs, where steps have sides that lean every way.
import { expect, it } from 'vitest';
import { range, turn, vec, Y } from '../support/math.js';
import { Random } from '../support/random.js';
import { MATERIALS, RADIUS, Site } from './course.js';

const WALKS = 150;

function makeRubble(make, random) {
  const site = new Site(make).floor();
  const addBlock = (halfHeight, y, rotation) => {
    const position = vec(random.between(-2, 4), y, random.between(-3, 3));
    site.place(make(random.between(0.2, 1.2), halfHeight, random.between(0.2, 1.2)), { position, rotation });
  };
  for (const _ of range(7)) {
    addBlock(random.between(0.05, 0.25), 0, turn(Y, random.between(0, 7)));
    addBlock(random.between(0.3, 1.6), random.between(0, 1.2), random.rotation());
  }
  return site;
}

it.each(MATERIALS)('rubble of %s does not throw a character aside as it steps up', (name, make) => {
  const random = new Random('rubble', name);
  let climbs = 0;
  for (const index of range(WALKS)) {
    const speed = random.between(0.02, 0.14);
    const walker = makeRubble(make, random).stand(vec(-5.5, 0, random.between(-1.5, 1.5)));
    let before = walker.feet;
    walker.cover(12, speed, ({ feet }) => {
      if (feet.y > before.y + 0.01) {
        climbs++;
        const excess = Math.hypot(feet.x - before.x, feet.z - before.z) - speed;
        if (excess > RADIUS / 4) expect.fail(`walk ${index} was thrown ${excess} m, to ${JSON.stringify(feet)}`);
      }
      before = feet;
    });
  }
  expect(climbs).toBeGreaterThan(WALKS);
});
