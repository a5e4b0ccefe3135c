// A step skips visitors and volumes that are known to be far from any edge. This checks that it never skips one too many.
import { createHits, createTrigger } from 'portalcast';
import { expect, it } from 'vitest';
import { add, distance, range, rotate, vec } from '../support/math.js';
import { Random, seeds } from '../support/random.js';
import { emptyScene, place } from '../support/scenes.js';
import { box, boxHull, capsule, cylinder, sphere } from '../support/shapes.js';
import { Stroller } from '../support/strollers.js';

it.each(seeds(3))('strolling visitors are in exactly the volumes that they overlap, seed %i', (seed) => {
  const random = new Random('strolling visitors', seed);
  const { world, scope } = emptyScene();
  const { queries } = world;
  const hits = createHits(64);
  const options = { triggers: true, filter: (collider) => collider.isTrigger };
  const overlaps = [
    [sphere(0.4), ({ position }) => queries.overlapSphere(null, scope, position, 0.4, hits, options)],
    [
      box(0.1, 0.8, 0.3),
      (at) => queries.overlapBox(null, scope, at.position, vec(0.1, 0.8, 0.3), at.rotation, hits, options),
    ],
    [
      capsule(0.3, 0.7),
      ({ position, rotation }) => {
        const [one, other] = [-0.7, 0.7].map((y) => add(position, rotate(rotation, vec(0, y, 0))));
        return queries.overlapCapsule(null, scope, one, other, 0.3, hits, options);
      },
    ],
  ];
  const visitors = range(30).map((index) => {
    const [shape, overlap] = overlaps[index % overlaps.length];
    const stroller = new Stroller(random, 8);
    return { entity: place(scope, shape, stroller.pose.position, { body: 'character' }).entity, stroller, overlap };
  });
  let enters = 0;
  const volumes = [];
  const addVolume = () => {
    const shape = random.pick([sphere(2), box(3, 1, 2), capsule(1, 2), cylinder(2, 1), boxHull(1, 2, 3)]);
    const stroller = new Stroller(random, 8);
    const { entity } = place(scope, shape, stroller.pose.position, { isTrigger: true, rotation: random.rotation() });
    const volume = createTrigger(entity, { kind: 'event', onEnter: () => enters++ });
    volumes.push({ volume, entity, stroller, startsAt: random.pick([Infinity, Infinity, Infinity, 300]) });
  };
  range(8).forEach(addVolume);

  for (const tick of range(600)) {
    if (tick % 150 === 149) addVolume();
    for (const { entity, stroller } of [...visitors, ...volumes.filter(({ startsAt }) => tick >= startsAt)]) {
      const { position, rotation } = stroller.next();
      entity.moveTo(position, rotation);
    }
    world.step();
    for (const { entity, stroller, overlap } of visitors) {
      const overlapped = hits.slice(0, overlap(stroller.pose)).map((hit) => hit.entity.id);
      const visited = volumes.filter(({ volume }) => volume.visitors.includes(entity)).map((zone) => zone.entity.id);
      expect(visited.toSorted(), `at tick ${tick}`).toEqual(overlapped.toSorted());
    }
  }
  expect(enters).toBeGreaterThan(50);
});

it.each(seeds(3))('strolling volumes hold exactly the balls that they overlap, seed %i', (seed) => {
  const random = new Random('strolling volumes', seed);
  const { world, scope } = emptyScene();
  const addBall = () => {
    const stroller = new Stroller(random, 8);
    const { entity } = place(scope, sphere(0.2), stroller.pose.position, { body: 'rigid' });
    return { entity, stroller, strolls: random.chance(0.1) };
  };
  const balls = range(40).map(addBall);
  // A large volume holds more of this scenery than the world has bodies, and so looks at those instead.
  for (const _ of range(1000)) place(scope, sphere(0.1), random.pose(8).position);
  place(world.createScope('elsewhere'), sphere(5), vec(), { body: 'rigid' });
  let enters = 0;
  const auras = range(12).map((index) => {
    const stroller = new Stroller(random, 8);
    const carrier = scope.createEntity(stroller.pose);
    const entity = index % 2 ? carrier : scope.createEntity({ parent: carrier, position: vec(0, 1, 0) });
    const [radius, offset] = [random.pick([0.5, 2]), vec(random.pick([0, 2]))];
    entity.addCollider({ shape: sphere(radius), position: offset, isTrigger: true });
    const volume = createTrigger(entity, { kind: 'event', onEnter: () => enters++ });
    return { carrier, entity, stroller, radius, offset, volume };
  });

  for (const tick of range(1000)) {
    for (const { carrier, stroller } of auras) {
      const { position, rotation } = stroller.next();
      carrier.moveTo(position, rotation);
    }
    for (const { entity, stroller, strolls } of balls) if (strolls) entity.moveTo(stroller.next().position);
    if (random.chance(0.2)) {
      balls.shift().entity.destroy();
      balls.push(addBall());
    }
    world.step();
    for (const { entity, radius, offset, volume } of auras) {
      const centre = add(entity.worldPosition, rotate(entity.worldRotation, offset));
      const inside = balls.filter((ball) => distance(ball.entity.position, centre) < radius + 0.2);
      expect(new Set(volume.visitors.map(({ id }) => id)), `at tick ${tick}`).toEqual(
        new Set(inside.map((ball) => ball.entity.id)),
      );
    }
  }
  expect(enters).toBeGreaterThan(50);
});
