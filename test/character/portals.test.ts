import { CharacterMover, World } from 'portalcast';
import { describe, expect, it } from 'vitest';
import { expectNear, expectSame, expectSameTurn } from '../support/expectations.js';
import {
  NO_TURN,
  ORIGIN,
  pose,
  poseToOuter,
  range,
  reverseTurn,
  rotate,
  toInner,
  toOuter,
  turn,
  vec,
  X,
  Y,
} from '../support/math.js';
import { openPortal } from '../support/scenes.js';
import { box, capsule, sphere } from '../support/shapes.js';
import { BODY, CLOSE, degrees, MATERIALS, RADIUS, Site, WAIST } from './course.js';

const FAR_FRAME = pose(vec(300, 20, -70), turn(Y, 2));

/** Two rooms that a door on z = 0 joins. The far one stands elsewhere, and `whereIs` undoes that. */
function rooms(make, { party, walls = true, farFloor = 0 } = {}) {
  const near = new Site(make);
  const far = new Site(make, near.world.createScope('far'), FAR_FRAME);
  near.block([-20, 20], [-1, 0], [-20, 0]);
  far.block([-20, 20], [-1, farFloor], [0, 20]);
  if (walls) {
    near.block([-20, 20], [0, 5], [0, 0.3]);
    far.block([-20, 20], [0, 5], [-0.3, 0]);
  }
  const face = pose(vec(0, 1.2, 0));
  const faces = [
    { scope: near.scope, ...face },
    { scope: far.scope, ...poseToOuter(FAR_FRAME, face) },
  ];
  openPortal(near.world, ...faces, { party, halfWidth: 1, halfHeight: 1.2 });
  const [link] = [...near.world.portals][0].links;
  const whereIs = ({ entity, feet }) => (entity.scope === far.scope ? toInner(FAR_FRAME, feet) : feet);
  return { near, far, link, whereIs };
}

describe.each(MATERIALS)('a door flush on %s', (_, make) => {
  it.each([0.004, 0.07, 0.5, 1, 4])('is walked through at %f a tick as if it were a hole', (speed) => {
    const { near, far, link, whereIs } = rooms(make);
    const walker = near.stand(vec(0.3, 0, -2));
    let z = -2;
    walker.walk(vec(0, 0, speed), Math.round(4 / speed), () => {
      z += speed;
      expectNear(whereIs(walker), vec(0.3, 0, z), CLOSE);
    });
    expectSame(walker.entity.scope, far.scope);
    expect([walker.links.length, walker.links[0] === link, walker.airTicks]).toEqual([1, true, 0]);
    expectSameTurn(walker.entity.rotation, FAR_FRAME.rotation);
  });

  it('hands back its turn for that move only, each way, and reports the crossings', () => {
    const { near, link } = rooms(make);
    const { mover } = near.stand(vec(0, 0, -1));
    const arrivals = [];
    near.world.on('crossed', ({ to }) => arrivals.push(to.id));
    expectSame(mover.move(vec(0, 0, 2)), link);
    expectSameTurn(mover.turn, FAR_FRAME.rotation);
    expectSame(mover.move(ORIGIN), null);
    expectSameTurn(mover.turn, NO_TURN);
    expectSame(mover.move(link.directionToFar(vec(0, 0, -2), vec())), link);
    expectSameTurn(mover.turn, reverseTurn(FAR_FRAME.rotation));
    near.world.step();
    expect(arrivals).toEqual(['far', 'site']);
  });

  it.each([-0.2, -1e-7, 0, 1e-7, 0.2])('lets it stop %f past the plane, jump, sidestep and turn round', (depth) => {
    const { near, far, link, whereIs } = rooms(make);
    const walker = near.stand(vec(0, 0, -1)).walk(vec(0, 0, 1 + depth), 1);
    const steer = (stride) => (walker.entity.scope === far.scope ? link.directionToFar(stride, vec()) : stride);
    expectNear(whereIs(walker.walk(ORIGIN, 30)), vec(0, 0, depth), CLOSE);
    walker.rise = 0.05;
    expectNear(whereIs(walker.walk(ORIGIN, 60)), vec(0, 0, depth), CLOSE);
    expectNear(whereIs(walker.walk(steer(vec(0.05, 0, 0)), 10)), vec(0.5, 0, depth), CLOSE);
    expectNear(whereIs(walker.walk(steer(vec(0, 0, -0.05)), 20)), vec(0.5, 0, depth - 1), CLOSE);
    expectSame(walker.entity.scope, near.scope);
  });

  it.each([10, 25, 45, 80].flatMap((angle) => [0.07, 0.6].map((speed) => [angle, speed])))(
    'met at %i degrees and %f a tick acts like the same doorway cut in a wall',
    (angle, speed) => {
      const stride = vec(speed * Math.cos(degrees(angle)), 0, speed * Math.sin(degrees(angle)));
      const start = vec(-1 / Math.tan(degrees(angle)), 0, -1);
      const { near, whereIs } = rooms(make);
      const plain = new Site(make).floor();
      for (const x of [-21, 1]) plain.block([x, x + 20], [0, 5], [-1e-6, 1e-6]);
      const [walker, twin] = [near, plain].map((site) => site.stand(start).walk(stride, Math.round(12 / speed)));
      expectNear(whereIs(walker), twin.feet, 0.05);
      expect(walker.airTicks).toBe(0);
    },
  );

  it.each([0.7, 0.9])('guides it in round the jamb from x = %f', (x) => {
    const { near, whereIs } = rooms(make);
    const walker = near.stand(vec(x, 0, -1)).walk(vec(0, 0, 0.05), 100);
    expectNear(whereIs(walker).x, 1 - RADIUS, 0.05);
    expect(whereIs(walker).z).toBeGreaterThan(2);
  });

  it('keeps its head under the lintel', () => {
    const { near, whereIs } = rooms(make);
    const walker = near.stand(vec(0, 0, -1)).walk(vec(0, 0, 1), 1);
    walker.mover.move(vec(0, 2, 0));
    expectNear(whereIs(walker), vec(0, 0.6, 0), CLOSE);
  });

  it('stops a character that is too tall for it', () => {
    const { near } = rooms(make);
    const walker = near.spawn(vec(0, 1, -2));
    [...walker.entity.colliders][0].setShape(capsule(RADIUS, 1));
    expectNear(walker.walk(vec(0, 0, 0.07), 100).feet.z, -RADIUS, CLOSE);
  });

  it.each([0.004, 0.08, 1])('has a step up just behind it climbed at %f a tick', (speed) => {
    const { near, whereIs } = rooms(make, { farFloor: 0.2 });
    const walker = near.stand(vec(0, 0, -1)).walk(vec(0, 0, speed), Math.round(2 / speed));
    expectNear(whereIs(walker), vec(0, 0.2, 1), 0.01);
  });

  it.each([0.004, 0.05])('has its sill climbed at %f a tick', (speed) => {
    const near = new Site(make).floor();
    const far = new Site(make, near.world.createScope('far')).floor();
    near.block([-9, 9], [0, 5], [0, 0.3]);
    far.block([-9, 9], [0, 5], [-0.3, 0]);
    const faces = [near, far].map(({ scope }) => ({ scope, position: vec(0, 1.45, 0) }));
    openPortal(near.world, ...faces, { halfWidth: 1, halfHeight: 1.2 });
    const walker = near.stand(vec(0, 0, -1)).walk(vec(0, 0, speed), Math.round(2 / speed));
    expectSame(walker.entity.scope, far.scope);
    expectNear(walker.feet, vec(0, 0, 1), 0.01);
  });

  it.each([
    [0.6, 0.45],
    [0.4, 0.75],
    [0.1, 0.5],
  ])(
    'has a sill climbed by a slim capsule that only just fits, with a halfHeight of %f and a stepHeight of %f',
    (halfHeight, stepHeight) => {
      const near = new Site(make).floor();
      const far = new Site(make, near.world.createScope('far')).floor();
      near.block([-9, 9], [0, 5], [0, 0.3]);
      far.block([-9, 9], [0, 5], [-0.3, 0]);
      const half = 0.15 + halfHeight;
      const faces = [near, far].map(({ scope }) => ({ scope, position: vec(0, 0.21 + half, 0) }));
      openPortal(near.world, ...faces, { halfWidth: 1, halfHeight: half + 0.01 });
      const walker = near.standShaped(capsule(0.15, halfHeight), vec(0, 0, -1), { stepHeight });
      expectNear(walker.walk(vec(0, 0, 0.02), 100).entity.position, vec(0, half, 1), 0.01);
      expectSame(walker.entity.scope, far.scope);
    },
  );

  it('has a wall just behind it met before the centre crosses', () => {
    const { near, far } = rooms(make);
    far.block([-5, 5], [0, 5], [0.1, 1]);
    const walker = near.stand(vec(0, 0, -1)).walk(vec(0.01, 0, 0.07), 40);
    expectNear(walker.feet, vec(0.4, 0, -0.3), CLOSE);
  });

  it.each([0.03, 0.083, 0.107])(
    'beside another that leads to a corner is passed at %f sideways, with no sticking',
    (aside) => {
      for (const x of range(20)) {
        const { near, far } = rooms(make);
        const closet = new Site(make, near.world.createScope('closet')).floor();
        closet.block([-9, -1], [0, 5]);
        const face = (scope, x) => ({ scope, position: vec(x, 1.2, 0) });
        openPortal(near.world, face(near.scope, 2), face(closet.scope, 0), { halfWidth: 1, halfHeight: 1.2 });
        const walker = near.stand(vec(x / 20 - 0.5, 0, -0.6));
        for (let tick = 0; tick < 60 && walker.links.length === 0; tick++) walker.walk(vec(aside, 0, 0.06), 1);
        expect([far.scope, closet.scope].includes(walker.entity.scope), `from ${x}`).toBe(true);
      }
    },
  );

  describe.each([true, false])('with walls: %s', (walls) => {
    it.each([
      ['closed', 'red', false],
      ["another party's", 'blue', true],
    ])('is a wall when it is %s', (_, party, isOpen) => {
      const { near, link } = rooms(make, { party: 'red', walls });
      if (!isOpen) link.close();
      const blocked = new Set();
      near.world.on('blocked', ({ portal }) => blocked.add(portal));
      const walker = near.stand(vec(-0.5, 0, -1), {}, { party }).walk(vec(0.02, 0, 0.1), 50);
      near.world.step();
      expectNear(walker.feet, vec(0.5, 0, -RADIUS), CLOSE);
      expect([blocked.size, blocked.has(link.portal)]).toEqual([1, true]);
    });

    it('opens to its own party', () => {
      const { near, whereIs } = rooms(make, { party: 'red', walls });
      const walker = near.stand(vec(0, 0, -1), {}, { party: 'red' }).walk(vec(0, 0, 0.1), 20);
      expectNear(whereIs(walker), vec(0, 0, 1), CLOSE);
    });

    it.each([0.05, 0.06, 0.5, 3])("lets anyone come back through another party's link, at %f a tick", (speed) => {
      const { near, far } = rooms(make, { party: 'red', walls });
      const blocked = [];
      near.world.on('blocked', (event) => blocked.push(event));
      const walker = far.stand(toOuter(FAR_FRAME, vec(0, 0, 2)), {}, { party: 'blue' });
      walker.walk(rotate(FAR_FRAME.rotation, vec(0, 0, -speed)), Math.round(3 / speed));
      near.world.step();
      expectNear(walker.feet, vec(0, 0, -1), CLOSE);
      expect([walker.entity.scope === near.scope, blocked.length]).toEqual([true, 0]);
      expectNear(walker.walk(vec(0, 0, speed), 30).feet, vec(0, 0, -RADIUS), CLOSE);
    });

    it.each([
      ['red', 0.01, true],
      ['blue', 0.01, false],
      ['red', -0.01, true],
    ])("meets %s's own face where that of a closed link is %f aside", (party, aside, passes) => {
      const { near, far, link } = rooms(make, { party: 'red', walls });
      const face = poseToOuter(FAR_FRAME, pose(vec(aside, 1.2, 0)));
      link.portal.createLink({ party: 'blue', far: { scope: far.scope, ...face } });
      const walker = far.stand(toOuter(FAR_FRAME, vec(0, 0, 1)), {}, { party });
      walker.walk(rotate(FAR_FRAME.rotation, vec(0, 0, -0.07)), 30);
      expect(walker.entity.scope === near.scope).toBe(passes);
    });

    it("pushes a character that turns back into another party's doorway clear, so that it slides", () => {
      const { far } = rooms(make, { party: 'red', walls });
      const walker = far.stand(toOuter(FAR_FRAME, vec(0, 0, 0.6)), {}, { party: 'blue' });
      walker.walk(rotate(FAR_FRAME.rotation, vec(0, 0, -0.1)), 7).walk(vec(0.02, 0, 0.01), 20);
      expectNear(walker.feet, vec(0.4, 0, walls ? -RADIUS : -0.1), CLOSE);
    });

    it.each([
      [0.2, 1],
      [-1e-4, -RADIUS],
    ])('with a closed one %f behind it, lets a character get to %f', (behind, reached) => {
      const { near, whereIs } = rooms(make, { walls });
      near.world.createPortal({
        near: { scope: near.scope, position: vec(0, 1.2, behind) },
        halfWidth: 1,
        halfHeight: 1.2,
      });
      expectNear(whereIs(near.stand(vec(0, 0, -1)).walk(vec(0, 0, 0.1), 20)), vec(0, 0, reached), CLOSE);
    });

    it('lets a character that it closed on go sideways and out, but not in', () => {
      const { near, link } = rooms(make, { walls });
      const walker = near.stand(vec(0, 0, -1)).walk(vec(0, 0, 0.9), 1);
      link.close();
      expectNear(walker.walk(vec(0.02, 0, 0.1), 10).feet, vec(0.2, 0, walls ? -RADIUS : -0.1), CLOSE);
      expect(walker.walk(vec(0, 0, -0.1), 10).feet.z).toBeLessThan(-1);
    });
  });

  it('in a floor is fallen through, out of a ceiling', () => {
    const near = new Site(make).floor();
    const far = new Site(make, near.world.createScope('far')).floor();
    far.block([-9, 9], [6, 7]);
    const rotation = turn(X, Math.PI / 2);
    openPortal(near.world, { scope: near.scope, rotation }, { scope: far.scope, position: vec(0, 6, 0), rotation });
    const walker = near
      .stand(vec(-3, 0, 0))
      .cover(3, 0.05)
      .walk(ORIGIN, 200);
    expectSame(walker.entity.scope, far.scope);
    expectNear(walker.feet.y, 0, CLOSE);
    expect([walker.links.length, walker.mover.grounded]).toEqual([1, true]);
  });
});

it('crosses with the centre of an offset capsule, whatever else the entity carries', () => {
  const { near, far } = rooms(box);
  const entity = near.scope.createEntity({ body: 'character', position: vec(0, 0.1, -2), rotation: turn(Y, Math.PI) });
  entity.addCollider({ shape: sphere(0.2), position: vec(0, 1, 3) });
  entity.addCollider({ shape: BODY, position: vec(0, WAIST, -0.5) });
  const mover = new CharacterMover(entity);
  expectSame(mover.move(vec(0, -1, 0)) ?? mover.move(vec(0, 0, 1.49)), null);
  expectNear(entity.position, vec(0, 0, -0.51), CLOSE);
  mover.move(vec(0, 0, 0.02));
  expectSame(entity.scope, far.scope);
  expectNear(toInner(FAR_FRAME, entity.position), vec(0, 0, -0.49), CLOSE);
});

it('walks a 2D level in pixels with y down: a step, a door, a slope and a wall', () => {
  const world = new World();
  const [left, right] = ['left', 'right'].map((id) => world.createScope(id, { dimensions: 2 }));
  const outline = (scope, ...points) =>
    scope.createEntity().addCollider({ shape: { type: 'polygon', points: points.map(([x, y]) => ({ x, y })) } });
  outline(left, [0, 400], [100, 400], [100, 392], [200, 392], [200, 0], [220, 0], [220, 500], [0, 500]);
  outline(right, [0, 100], [50, 100], [150, 50], [300, 50], [300, -200], [320, -200], [320, 200], [0, 200]);
  const door = world.createPortal({ near: { scope: left, position: { x: 200, y: 352 } }, halfWidth: 40 });
  door.createLink({ far: { scope: right, position: { x: 0, y: 60 } } }).open();
  const entity = left.createEntity({ body: 'character', position: { x: 30, y: 300 } });
  entity.addCollider({ shape: capsule(12, 12) });
  const mover = new CharacterMover(entity, { up: { x: 0, y: -1 }, stepHeight: 10, snapDistance: 8 });

  mover.move({ x: 0, y: 200 });
  expectNear(entity.position, vec(30, 376, 0), CLOSE);
  expectNear(mover.groundNormal, vec(0, -1, 0));
  for (const [x, scope, end] of [
    [3, right, vec(288, 26, 0)],
    [-3, left, vec(30, 376, 0)],
  ]) {
    for (let tick = 0; tick < (x > 0 ? 200 : 458 / 3); tick++) {
      mover.move({ x, y: 0.5 });
      expect([mover.grounded, mover.turn + 0], `at x = ${entity.position.x}`).toEqual([true, 0]);
    }
    expectSame(entity.scope, scope);
    expectNear(entity.position, end, x > 0 ? CLOSE : 3);
  }
});

it('passes a door once, though the game turns it and it has a second collider', () => {
  const near = new Site().floor();
  const { world, scope } = near;
  const hall = new Site(undefined, world.createScope('hall')).floor().scope;
  const face = (room) => ({ scope: room, position: vec(0, 1, 0) });
  world
    .createPortal({ near: face(scope), halfWidth: 1, halfHeight: 1 })
    .createLink({ far: face(hall) })
    .open();
  const walker = near.stand(vec(0, 0, -1));
  walker.entity.addCollider({ shape: BODY, position: vec(0, 0, -0.6) });
  let crossings = 0;
  world.on('crossed', () => crossings++);
  walker.walk(vec(0, 0, 0.05), 50, ({ entity }) => {
    entity.moveTo(entity.position, entity.rotation);
    world.step();
  });
  expect([walker.entity.scope.id, crossings]).toEqual(['hall', 1]);
});
