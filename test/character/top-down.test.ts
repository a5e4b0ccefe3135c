import { CharacterMover, World } from 'portalcast';
import { expect, it } from 'vitest';

/** Pushes a ball straight at a round rock, a little off its centre. Returns where it ends, in the axes of the push. */
function pushPastRock(angle) {
  const yard = new World().createScope('yard', { dimensions: 2 });
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const turned = (x, y) => ({ x: x * cos - y * sin, y: x * sin + y * cos });
  yard.createEntity().addCollider({ shape: { type: 'circle', radius: 30 } });
  const player = yard.createEntity({ body: 'character', position: turned(-60, 8) });
  player.addCollider({ shape: { type: 'capsule', radius: 10, halfHeight: 0 } });
  const mover = new CharacterMover(player, { up: null });
  for (let move = 0; move < 80; move++) {
    mover.move(turned(3, 0));
    expect(mover.grounded).toBe(false);
    expect(Math.hypot(player.position.x, player.position.y)).toBeGreaterThan(40);
  }
  const { x, y } = player.position;
  return { along: x * cos + y * sin, aside: y * cos - x * sin };
}

it('with no up, slides round a rock alike from every side', () => {
  const first = pushPastRock(0);
  expect(first.along).toBeGreaterThan(100);
  expect(first.aside).toBeCloseTo(40, 0);
  for (let sixteenth = 1; sixteenth < 16; sixteenth++) {
    const { along, aside } = pushPastRock((sixteenth * Math.PI) / 8);
    expect(along).toBeCloseTo(first.along, 1);
    expect(aside).toBeCloseTo(first.aside, 1);
  }
});
