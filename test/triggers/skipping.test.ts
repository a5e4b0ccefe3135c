// A step skips what cannot have reached a volume, but never a collider that was just given a shape. So a twin world, whose
// colliders get their shapes again on every tick, shows what the calls should be.
import { expect, it } from 'vitest';
import { add, range, turn, vec, Y } from '../support/math.js';
import { Random, seeds } from '../support/random.js';
import { place } from '../support/scenes.js';
import { box, capsule, sphere } from '../support/shapes.js';
import { Stroller } from '../support/strollers.js';
import { yard } from './yard.js';

const FIELD = 14;

function play(seed, reshapes) {
  const random = new Random('skipping', seed);
  const { scope, step, volume } = yard();
  const nearby = (reach) =>
    vec(random.between(-reach, reach), random.between(-0.5, 0.5), random.between(-reach, reach));
  const colliders = [];
  const walkers = [];
  const walk = (entity, reach) => walkers.push({ entity, stroller: new Stroller(random, reach), restsUntil: 0 });
  const addPart = (name, position, options) => {
    const shape = random.pick([sphere(0.3), box(0.1, 0.2, 0.8), capsule(0.2, 0.5)]);
    colliders.push(place(scope, shape, position, { name, ...options }));
    return colliders.at(-1).entity;
  };
  const roots = range(12).map((index) => {
    const root = addPart(`body${index}`, nearby(FIELD), { body: random.pick(['rigid', 'rigid', 'character', 'none']) });
    const arm = addPart(`arm${index}`, nearby(3), { parent: root });
    addPart(`hand${index}`, nearby(2), { parent: arm, body: random.pick(['none', 'rigid']) });
    walk(root, FIELD);
    if (index % 3 === 0) walk(arm, 3);
    return root;
  });

  const volumes = [];
  const addVolume = (name, parent) => {
    const shape = random.pick([sphere(1), box(1.5, 2, 0.02), capsule(0.5, 1)]);
    const options = { name, parent, isTrigger: true, rotation: random.rotation() };
    const { entity } = place(scope, shape, nearby(parent ? 1 : FIELD), options);
    volumes.push(volume({ rescanOnEnable: true }, entity));
    if (!parent && random.chance(0.2)) walk(entity, FIELD);
  };
  for (const index of range(12)) addVolume(`zone${index}`);

  return range(1200).map((tick) => {
    for (const walker of walkers) {
      const { entity, stroller } = walker;
      if (random.chance(0.01)) walker.restsUntil = tick + 40;
      if (entity.destroyed || tick < walker.restsUntil) continue;
      const {
        position: { x, y, z },
        rotation,
      } = stroller.next();
      const position = vec(x, y / 10, z);
      if (random.chance(0.003)) entity.moveTo(add(position, nearby(20)));
      entity.moveTo(position, rotation);
    }
    const chosen = random.pick(volumes);
    const isLate = tick > 600;
    if (random.chance(0.1)) {
      volumes.splice(volumes.indexOf(chosen), 1);
      chosen.entity.destroy();
      addVolume(`late${tick}`, isLate && random.chance(0.2) ? random.pick(roots) : null);
    } else if (random.chance(0.05)) chosen.entity.teleport(nearby(chosen.entity.parent ? 1 : FIELD));
    else if (random.chance(0.03)) chosen.enabled = !chosen.enabled;
    else if (isLate && random.chance(0.02)) chosen.entity.setParent(random.pick([null, ...roots]));
    if (reshapes) for (const collider of colliders) collider.setShape(collider.shape);
    return step().split(' ').toSorted().join(' ');
  });
}

it.each(seeds(3))(
  'carried visitors and changing volumes get the same calls as if none were skipped, seed %i',
  (seed) => {
    const expected = play(seed, true);
    expect(expected.filter((calls) => calls.includes('+')).length).toBeGreaterThan(50);
    expect(play(seed, false)).toEqual(expected);
  },
);

it.each([0, 1000])('a volume that appears ahead of a walker is entered on time, among %i props', (props) => {
  const { scope, body, zone, volume, walk } = yard();
  for (const _ of range(props)) place(scope, sphere(0.1), vec(4, 3));
  volume({}, zone(-100));
  const walker = body('walker', 0, { shape: sphere(1) });
  walk(walker, 0.1);
  volume({}, zone(5.05, { shape: box(0.05) }));
  const calls = range(41).map((tick) => walk(walker, 0.25 + tick / 10));
  expect(calls.indexOf('+walker')).toBe(38);
});

it('a blade on a turning hub enters a volume on time, though its middle stands still', () => {
  const { scope, zone, volume, step } = yard();
  const hub = scope.createEntity({ name: 'hub', body: 'rigid' });
  place(scope, box(0.01, 0.01, 3), vec(0), { parent: hub });
  volume({}, zone(2, { shape: sphere(1) }));
  const calls = range(90).map((degrees) => {
    hub.moveTo(vec(0), turn(Y, (degrees * Math.PI) / 180));
    return step();
  });
  expect(calls.indexOf('+hub')).toBe(60);
});

it.each([
  ['rested there', -1],
  ['has just appeared', 30],
])('a slow volume notices a speck that %s, though it grazes it for less than a step', (_, appearsAt) => {
  const { scope, zone, volume, walk } = yard();
  const aura = zone(0, { shape: sphere(2) });
  volume({}, aura);
  const addSpeck = () => place(scope, sphere(0.01), vec(3.05, 2.0095), { name: 'speck', body: 'rigid' });
  if (appearsAt < 0) addSpeck();
  const calls = range(40).map((tick) => {
    const seen = walk(aura, tick / 10);
    if (tick === appearsAt - 1) addSpeck();
    return seen;
  });
  expect(calls.filter(Boolean)).toEqual(['+speck -speck']);
  expect(calls[31]).toBe('+speck -speck');
});
