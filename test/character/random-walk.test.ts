import { World } from 'portalcast';
import { expect, it } from 'vitest';
import { convexPieces } from '../support/convex-pieces.js';
import { distance, pose, range, rotate, toInner, toOuter, turn, vec, Y } from '../support/math.js';
import { touches } from '../support/oracle.js';
import { at, capsuleProbe } from '../support/probes.js';
import { Random } from '../support/random.js';
import { openPortal } from '../support/scenes.js';
import { anyTarget, box, boxMesh, gridMesh } from '../support/shapes.js';
import { BODY, RADIUS, Site } from './course.js';

const CHARACTERS = 100;
const TICKS = 10_000;
/** Each room reaches this far along x and z, and is this high. */
const REACH = 8;
const HEIGHT = 5;
const DOOR = { halfWidth: 1, halfHeight: 1.2 };
/** The oracle is slow, so each character's turn comes once in this many ticks, and at the end. */
const TICKS_PER_DEPTH_CHECK = 100;
const SHRUNK = capsuleProbe(RADIUS - 0.001, BODY.halfHeight);

/** A closed room with thin walls, a mound, stairs and clutter. `pieces` is what the oracle knows of the last three. */
function makeRoom(world, index, random) {
  const frame = pose(random.point(50), turn(Y, random.between(0, 6)));
  const site = new Site([box, boxMesh][index % 2], world.createScope(`room ${index}`), frame);
  const span = [-REACH - 1, REACH + 1];
  for (const side of [REACH, -REACH - 0.02]) {
    site.block([side, side + 0.02], [-1, HEIGHT + 1], span);
    site.block(span, [-1, HEIGHT + 1], [side, side + 0.02]);
  }
  for (const y of [-0.02, HEIGHT]) site.block(span, [y, y + 0.02], span);

  const pieces = [];
  const add = ({ shape, scale }, local) => {
    site.origin.addCollider({ shape, scale, ...local });
    pieces.push(...convexPieces(shape, local, scale));
  };
  add({ shape: gridMesh(4, 2.5, () => random.between(-0.3, 0.9)) }, pose(vec(-4, 0, 0)));
  for (const step of range(6)) add({ shape: site.make(0.15, 0.1, 1) }, pose(vec(3 + 0.3 * step, 0.1 + 0.2 * step, 0)));
  for (const _ of range(12)) {
    const position = vec(random.between(-REACH, REACH), random.between(-0.5, 1.5), random.between(-6, 6));
    add(anyTarget(random), pose(position, random.rotation()));
  }
  const face = (x, z) => ({ scope: site.scope, position: toOuter(frame, vec(x, 1.2, z)), rotation: frame.rotation });
  return { site, frame, pieces, face };
}

const isInClutter = ({ pieces }, center) => pieces.some((piece) => touches(at(SHRUNK, center), piece));

/** Whether a capsule is within the room's shell. In a doorway only its centre need be. */
function isIndoors({ x, y, z }) {
  const inDoorway = Math.abs(Math.abs(x) - 3) < DOOR.halfWidth && y < 2 * DOOR.halfHeight;
  const halfHeight = SHRUNK.radius + BODY.halfHeight;
  const depth = inDoorway ? REACH + 1e-6 : REACH - SHRUNK.radius;
  return Math.abs(x) < REACH - SHRUNK.radius && Math.abs(z) < depth && y > halfHeight && y < HEIGHT - halfHeight;
}

it('100 characters that run and jump at random for 10,000 ticks never get inside or beyond a surface', () => {
  const random = new Random('walk', process.env.SEEDS);
  const world = new World();
  const rooms = range(4).map((index) => makeRoom(world, index, random));
  rooms.forEach(({ face }, index) => {
    openPortal(world, face(3, REACH), rooms[(index + 1) % 4].face(-3, -REACH), DOOR);
    openPortal(world, face(-3, REACH), rooms[(index + 2) % 4].face(3, -REACH), { ...DOOR, party: 'red' });
  });
  const roomOf = new Map(rooms.map((room) => [room.site.scope, room]));
  const walkers = range(CHARACTERS).map((index) => {
    const { site, frame } = rooms[index % 4];
    const feet = toOuter(frame, vec(random.between(-7, 7), 3.1, random.pick([-7.5, 7.5])));
    return site.spawn(feet, { layers: 1 }, { layer: 1, party: random.pick(['red', 'blue']) });
  });
  const strides = [];
  let travelled = 0;

  for (let tick = 0; tick <= TICKS; tick++) {
    walkers.forEach((walker, index) => {
      const { entity, mover } = walker;
      if (tick === 0 || random.chance(0.02))
        strides[index] = rotate(turn(Y, random.between(0, 7)), vec(random.pick([0, 0.01, 0.07, 0.07, 0.15, 0.6])));
      if (mover.grounded && random.chance(0.005)) walker.rise = 0.1;
      const [scope, before] = [entity.scope, walker.feet];
      walker.walk(strides[index], 1);
      strides[index] = rotate(mover.turn, strides[index]);
      if (entity.scope === scope) travelled += distance(before, walker.feet);

      const room = roomOf.get(entity.scope);
      const center = toInner(room.frame, entity.position);
      const isDue = tick === TICKS || (tick + index) % TICKS_PER_DEPTH_CHECK === 0;
      if (!isIndoors(center) || (isDue && isInClutter(room, center)))
        expect.fail(`character ${index} strayed on tick ${tick}, to ${JSON.stringify(center)} in ${entity.scope.id}`);
    });
    world.step();
  }
  expect(travelled / CHARACTERS, 'metres walked by each').toBeGreaterThan(500);
  // Any change in rounding sends them other ways, and by chance one may then miss every door.
  expect(walkers.filter(({ links }) => links.length > 0).length, 'those who passed a portal').toBeGreaterThan(95);
}, 600_000);
