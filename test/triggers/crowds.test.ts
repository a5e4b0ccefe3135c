// Volumes and visitors that all move are skipped for as long as they cannot have met. A twin world, whose colliders get their
// shapes again on every tick, skips none, and so shows what the calls should be.
import { describe, expect, it } from 'vitest';
import { add, range, vec } from '../support/math.js';
import { Random, seeds } from '../support/random.js';
import { box, boxHull, boxMesh, capsule, cylinder, sphere } from '../support/shapes.js';
import { Stroller } from '../support/strollers.js';
import { circle, heading, polygon, rectangle } from '../two-d/plane.js';
import { Recorder, yard } from './yard.js';

const notch = (size) => polygon([vec(-size, -size), vec(0, 0), vec(size, -size), vec(0, size)]);
const star = (size) => polygon(range(40).map((index) => heading(index / 6.4, index % 8 ? size : size / 3)));

const SHAPES = {
  2: {
    bodies: [circle(0.01), circle(0.3), rectangle(0.1, 0.6), capsule(0.2, 0.5), notch(0.5)],
    volumes: [circle(1.5), rectangle(2, 1.5), rectangle(2, 0.02), capsule(0.8, 1), notch(2), star(3)],
    scenery: [circle(0.02), rectangle(3, 0.5), notch(3)],
  },
  3: {
    bodies: [sphere(0.01), sphere(0.3), box(0.1, 0.2, 0.6), capsule(0.2, 0.5), boxHull(0.3, 0.2, 0.1), boxMesh(0.3)],
    volumes: [sphere(1.5), box(2, 1, 1.5), box(1.5, 2, 0.02), capsule(0.8, 1), cylinder(2, 1), boxHull(1, 1, 2)],
    scenery: [sphere(0.02), box(3, 0.5, 1), cylinder(1, 2), boxHull(2, 1, 0.2), boxMesh(3, 2, 1)],
  },
};

function play(dimensions, seed, reshapes) {
  const random = new Random('crowd', seed);
  const { world, log, step } = yard();
  const scopes = ['east', 'west'].map((id) => world.createScope(id, { dimensions }));
  const { bodies, volumes, scenery } = SHAPES[dimensions];
  const field = random.pick([6, 9, 14]);
  const hasDashes = random.chance(0.5);
  const flatten = ({ x, y, z }) => (dimensions === 2 ? vec(x, z) : vec(x, y / field, z));
  const angled = (rotation) => (dimensions === 2 ? 2 * Math.atan2(rotation.z, rotation.w) : rotation);
  const solids = [];
  const auras = [];
  const walkers = [];

  const spawn = (name, reach, options) => {
    const stroller = new Stroller(random, reach);
    const { position, rotation } = stroller.pose;
    const scope = options?.parent?.scope ?? scopes[+random.chance(0.1)];
    const entity = scope.createEntity({ name, position: flatten(position), rotation: angled(rotation), ...options });
    return { entity, stroller, restsUntil: 0, every: random.pick([1, 1, 1, 2]) };
  };
  const addAura = (entity) => {
    const position = random.chance(0.2) ? vec(1) : undefined;
    const shape = random.pick(volumes);
    const scale = shape.type === 'hull' ? vec(-2, 0.7, 1) : undefined;
    const collider = entity.addCollider({ shape, position, scale, isTrigger: true });
    auras.push({ collider, volume: new Recorder(entity, log, { rescanOnEnable: true }) });
  };
  const addWalker = (name) => {
    const walker = spawn(name, field, { body: random.pick(['rigid', 'character']) });
    const { entity } = walker;
    walkers.push(walker);
    if (random.chance(0.3)) addAura(entity);
    solids.push(entity.addCollider({ shape: random.pick(bodies) }));
    if (random.chance(0.1)) solids.push(entity.addCollider({ shape: random.pick(bodies), position: vec(0.5) }));
    if (!random.chance(0.3)) return;
    const arm = spawn(`${name}'s`, 1, { parent: entity });
    if (random.chance(0.3)) walkers.push(arm);
    if (random.chance(0.7)) addAura(arm.entity);
    else solids.push(arm.entity.addCollider({ shape: random.pick(bodies) }));
  };
  for (const index of range(16)) addWalker(`walker${index}`);
  for (const index of range(8))
    solids.push(spawn(`prop${index}`, field).entity.addCollider({ shape: random.pick(scenery) }));
  for (const index of range(2)) addAura(spawn(`zone${index}`, field).entity);

  const meddle = (tick) => {
    const { collider, volume } = random.pick(auras.filter((each) => !each.collider.destroyed)) ?? {};
    const walker = random.pick(walkers.filter(({ entity }) => !entity.destroyed));
    const { entity, stroller } = walker;
    random.pick([
      () => collider?.setShape(random.pick(volumes)),
      () => volume && Object.assign(volume, { enabled: random.chance(0.8) }),
      () => Object.assign(entity, { active: random.chance(0.8) }),
      () => {
        stroller.pose.position = add(stroller.pose.position, random.point(0.5));
        entity.teleport(
          flatten(stroller.pose.position),
          undefined,
          entity.parent ? undefined : scopes[+random.chance(0.1)],
        );
      },
      () => {
        if (!entity.parent) entity.destroy();
        if (!entity.parent) addWalker(`late${tick}`);
      },
      () => hasDashes && entity.moveTo(flatten(random.point(entity.parent ? 1 : field))),
    ])();
  };

  return range(500).map((tick) => {
    if (random.chance(0.1)) meddle(tick);
    for (const walker of walkers) {
      const { entity, stroller, every } = walker;
      if (random.chance(0.01)) walker.restsUntil = tick + random.pick([5, 50]);
      if (entity.destroyed || tick < walker.restsUntil || tick % every !== 0) continue;
      const { position, rotation } = stroller.next();
      entity.moveTo(flatten(position), angled(rotation));
    }
    for (const collider of solids) if (reshapes && !collider.destroyed) collider.setShape(collider.shape);
    return step().split(' ').toSorted().join(' ');
  });
}

describe.each([2, 3])('in %iD', (dimensions) => {
  it.each(seeds(3))('a crowd that carries volumes gets the same calls as if none were skipped, seed %i', (seed) => {
    const expected = play(dimensions, seed, true);
    expect(expected.filter((calls) => calls.includes('+')).length).toBeGreaterThan(10);
    expect(play(dimensions, seed, false)).toEqual(expected);
  });
});

it.each([6, 15, 20, 25])('a volume and a walker that come at each other meet on time, after %i ticks', (ticks) => {
  const { zone, body, volume, walk } = yard();
  const aura = zone(0, { shape: sphere(8) });
  const start = 9 + (ticks - 0.5) * 0.2;
  const walker = body('walker', start, { shape: sphere(1) });
  volume({}, aura);
  const calls = range(30).map((tick) => {
    aura.moveTo(vec(tick / 10));
    return walk(walker, start - tick / 10);
  });
  expect(calls.indexOf('+walker')).toBe(ticks);
});

it('a walker goes on through where a moving volume was destroyed', () => {
  const { zone, body, volume, walk } = yard();
  const aura = zone(0, { shape: boxHull(4) });
  const walker = body('walker', 5.5, { shape: sphere(1) });
  volume({}, aura);
  const calls = range(30).map((tick) => {
    if (tick < 3) aura.moveTo(vec(0, tick / 100));
    else aura.destroy();
    return walk(walker, 5.5 - tick / 20);
  });
  expect(calls.filter(Boolean)).toEqual(['off']);
});

it.each([1, 2])('a walker that has just stopped enters the older of two volumes first, at %i moves a step', (moves) => {
  const { zone, body, volume, walk } = yard();
  const auras = ['older', 'newer'].map((name) => volume({}, zone(0, { name, shape: sphere(8) })).entity);
  const walker = body('walker', 11, { shape: sphere(1) });
  const calls = range(20).map((tick) => {
    for (const aura of auras.toReversed()) for (const move of range(moves)) aura.moveTo(vec((tick + move / 2) / 10));
    return tick < 5 ? walk(walker, 10.43 - tick / 10) : walk(walker);
  });
  expect(calls.filter(Boolean)).toEqual(['older+walker newer+walker']);
});
