import { CharacterMover } from 'portalcast';
import { expect, it } from 'vitest';
import { expectNear, expectRefused } from '../support/expectations.js';
import { copy, ORIGIN, turn, vec, X, Z } from '../support/math.js';
import { box, sphere } from '../support/shapes.js';
import { BODY, CLOSE, Site } from './course.js';

it('passes triggers, its own parts, other layers and what the filter refuses', () => {
  const site = new Site().floor();
  site.scope.createEntity({ position: vec(1, 1, 0) }).addCollider({ shape: box(0.5), isTrigger: true });
  site.block([2, 3], [0, 3], undefined, { layer: 5 });
  site.block([4, 5], [0, 3], undefined, { name: 'ghost' });
  site.block([6, 7], [0, 3]);
  const walker = site.stand(ORIGIN, { layers: ~(1 << 5), filter: ({ entity }) => entity.name !== 'ghost' });
  site.scope.createEntity({ parent: walker.entity }).addCollider({ shape: sphere(0.6) });
  expectNear(walker.cover(9, 0.1).feet, vec(5.6, 0, 0), CLOSE);
});

it('stands on whatever `up` points away from', () => {
  const site = new Site();
  site.block([-1, 0], [-9, 9]);
  const { entity, mover } = site.spawn(vec(3, 0, 0), { up: vec(2, 0, 0) }, { rotation: turn(Z, Math.PI / 2) });
  mover.move(vec(-5, 0, 1));
  expectNear(entity.position, vec(0.9, 0.9, 1), CLOSE);
  expect(mover.grounded).toBe(true);
  expectNear(mover.groundNormal, X);
});

it.each([
  ['stepHeight', -1],
  ['stepHeight', Number.NaN],
  ['snapDistance', Infinity],
  ['slopeLimit', 45],
  ['up', ORIGIN],
  ['layers', 'all'],
  ['filter', 3],
])('refuses a %s of %j', (name, value) => {
  expectRefused(() => new Site().spawn(ORIGIN, { [name]: value }), name);
});

it('refuses an entity that cannot walk', () => {
  const { scope, origin } = new Site();
  const entityWith = (options, collider) => scope.createEntity(options).addCollider(collider).entity;
  for (const entity of [
    null,
    entityWith({}, { shape: BODY }),
    entityWith({ body: 'character', parent: origin }, { shape: BODY }),
    entityWith({ body: 'character' }, { shape: sphere(1) }),
    entityWith({ body: 'character' }, { shape: BODY, isTrigger: true }),
  ]) {
    expectRefused(() => new CharacterMover(entity), 'entity');
  }
});

it('changes nothing in a move that it refuses, or whose filter throws', () => {
  const site = new Site().floor();
  site.block([2, 3], [0, 3], undefined, { name: 'trap' });
  const filter = ({ entity }) => {
    if (entity.name === 'trap') throw new RangeError('trap');
    return true;
  };
  const { entity, mover } = site.stand(ORIGIN, { filter });
  const before = copy(entity.position);
  for (const bad of [vec(Number.NaN), vec(0, -Infinity), { x: 1, y: 0 }, null])
    expectRefused(() => mover.move(bad), 'displacement');
  expectRefused(() => mover.move(vec(5, 0, 0)), 'trap');
  expect([copy(entity.position), mover.grounded]).toEqual([before, true]);
  mover.move(vec(-1, 0, 0));
  expectNear(entity.position.x, -1);
  entity.destroy();
  expectRefused(() => mover.move(X), 'entity');
});
