import { World } from 'portalcast';
import { describe, expect, it } from 'vitest';
import { expectColliders, expectHit, expectSame } from '../support/expectations.js';
import { ORIGIN, range, vec, Z } from '../support/math.js';
import { RAY } from '../support/probes.js';
import { queriesIn } from '../support/queries.js';
import { doorScene, emptyScene, FINDERS, openPortal, place, step } from '../support/scenes.js';
import { sphere } from '../support/shapes.js';

describe('a world', () => {
  it('starts at tick 0, with 60 ticks a second and 64 of history', () => {
    const { tick, oldestTick, tickRate, historyTicks } = new World();
    expect({ tick, oldestTick, tickRate, historyTicks }).toEqual({
      tick: 0,
      oldestTick: 0,
      tickRate: 60,
      historyTicks: 64,
    });
  });

  it('advances only when stepped', () => {
    const { world, scope, cast } = emptyScene();
    place(scope, sphere(1)).entity.moveTo(vec(0, 0, 5));
    cast(RAY, Z);
    expect(world.tick).toBe(0);
    world.step();
    expect(world.tick).toBe(1);
  });
});

describe('a scope', () => {
  it('is found by its id until it is destroyed, which frees the id', () => {
    const { world, scope } = emptyScene();
    expectSame(world.scope('main'), scope);
    expect(world.scope('other')).toBeUndefined();
    scope.destroy();
    scope.destroy();
    expect(scope.destroyed).toBe(true);
    expect(world.scope('main')).toBeUndefined();
    expectSame(world.createScope('main'), world.scope('main'));
  });

  it.each(FINDERS)('keeps its colliders from %s in another scope', (_, find) => {
    const scene = emptyScene();
    const other = scene.world.createScope('other');
    const collider = place(other, sphere(1));
    expectColliders(find(scene, ORIGIN), []);
    expectHit(find(queriesIn(scene.world, other), ORIGIN)[0], { collider, scope: other });
  });

  it('finds by name the entities that are in it now, at any depth', () => {
    const { world, scope } = emptyScene();
    const other = world.createScope('other');
    const guard = scope.createEntity({ name: 'guard' });
    const hand = scope.createEntity({ name: 'hand', parent: guard });
    expectSame(scope.find('guard'), guard);
    expectSame(scope.find('hand'), hand);
    guard.teleport(ORIGIN, undefined, other);
    expectSame(scope.find('hand'), undefined);
    expectSame(other.find('hand'), hand);
    guard.destroy();
    expectSame(other.find('hand'), undefined);
  });

  it('still finds a namesake of a destroyed entity', () => {
    const { scope } = emptyScene();
    const twins = [scope.createEntity({ name: 'twin' }), scope.createEntity({ name: 'twin' })];
    scope.find('twin').destroy();
    expectSame(
      scope.find('twin'),
      twins.find((twin) => !twin.destroyed),
    );
  });

  it('finds its oldest of a name that many other scopes use too', () => {
    const { world, scope } = emptyScene();
    for (let room = 0; room < 9; room++) world.createScope(`room ${room}`).createEntity({ name: 'spawn' });
    const [older, younger] = [scope.createEntity({ name: 'spawn' }), scope.createEntity({ name: 'spawn' })];
    older.setParent(younger);
    expectSame(scope.find('spawn'), older);
    older.destroy();
    expectSame(scope.find('spawn'), younger);
  });

  it.each(['nothing', 'a prop', 'a walker', 'a trigger', 'a door'])(
    'that was large and is emptied but for %s keeps that and its past, and can be filled again',
    (left) => {
      const { world, scope, cast } = emptyScene({ historyTicks: 16 });
      const fill = () => range(5000).map((i) => place(scope, sphere(1), vec(0, 0, 9 + 3 * i)));
      const crowd = fill();
      const isTrigger = left === 'a trigger';
      const kept = ['nothing', 'a door'].includes(left) ? null : place(scope, sphere(1), vec(0, 0, -6), { isTrigger });
      if (left === 'a door') openPortal(world, { scope, position: vec(0, 0, 5) }, { scope }).link.close();
      step(world);
      const { tick } = world;
      for (const { entity } of crowd) entity.destroy();
      for (const now of range(40)) {
        if (left === 'a walker') kept.entity.moveTo(vec(0, 0, -6 - (now % 2) / 10));
        step(world);
        if (tick >= world.oldestTick) expect(cast(RAY, Z, 100, { tick }).distance).toBe(left === 'a door' ? 5 : 8);
      }
      expectSame(cast(RAY, vec(0, 0, -1), 100, { triggers: true })?.collider ?? null, kept);
      expect(cast(RAY, Z)?.distance).toBe(left === 'a door' ? 5 : undefined);
      const [, second] = fill();
      expectHit(cast({ ...RAY, position: vec(0, 0, 10.5) }, Z), { collider: second, distance: 0.5 });
    },
  );

  it('takes its entities and the links into it along when destroyed', () => {
    const { far, portal, cast } = doorScene();
    const { entity } = place(far, sphere(1), vec(0, 0, 109));
    far.destroy();
    expect(entity.destroyed).toBe(true);
    expect([...portal.links]).toHaveLength(0);
    expectHit(cast(RAY, Z), { distance: 5, flags: ['Aperture'], portal, link: null });
  });

  it('takes the far faces of its own portals along when destroyed', () => {
    const { scope, far, back } = doorScene();
    const collider = place(far, sphere(1), vec(0, 0, 101));
    scope.destroy();
    expectHit(back.cast({ ...RAY, position: vec(0, 0, 110) }, vec(0, 0, -1)), { collider, distance: 8, flags: [] });
  });
});
