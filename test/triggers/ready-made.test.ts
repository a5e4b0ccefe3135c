import { createTrigger, lastCheckpoint, ReadyMadeVolume, registerTriggerKind, triggerKinds } from 'portalcast';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { expectNear, expectRefused, expectSame, expectSameTurn } from '../support/expectations.js';
import { range, turn, vec, Y } from '../support/math.js';
import { Random } from '../support/random.js';
import { yard } from './yard.js';

// A kind cannot be unregistered, so the next file in this process needs the source loaded anew.
afterAll(() => void vi.resetModules());

/** Ten ticks to the second, a lamp that is off, a door with a link for each of two parties, and a body of each. */
function level() {
  const scene = yard({ tickRate: 10 });
  const { world, scope, log } = scene;
  world.on('trigger', ({ name, visitor }) => log.push(`${name}:${visitor?.name}`));
  const lamp = Object.assign(scope.createEntity({ name: 'lamp' }), { active: false });
  const hall = world.createScope('hall');
  const door = world.createPortal({ id: 'door', near: { scope, position: vec(0, 50) }, halfWidth: 1, halfHeight: 1 });
  const links = ['red', 'blue'].map((party) => door.createLink({ party, far: { scope: hall, position: vec(0, 50) } }));
  const [a, b] = [scene.body('a', 5, { party: 'red' }), scene.body('b', 5, { party: 'blue' })];
  const make = (config, ...where) => createTrigger(scene.zone(...where), config);
  /** Makes each `[body, x]` move in a step of its own, and gives the calls, or what `read` sees, after each. */
  const play = (moves, read = (calls) => calls) => moves.map(([body, x]) => read(scene.walk(body, x)));
  const bothInThenOut = [0, 5].flatMap((x) => [a, b].map((body) => [body, x]));
  const inAndOut = (times) => range(2 * times).map((index) => [a, index % 2 ? 5 : 0]);
  const opened = () => links.flatMap(({ isOpen, party }) => (isOpen ? [party] : [])).join();
  return { ...scene, lamp, hall, a, b, make, play, bothInThenOut, inAndOut, opened };
}

const EVENTS = { kind: 'event', enter: 'in', exit: 'out' };

it('an event volume emits names and calls callbacks', () => {
  const { make, play, bothInThenOut, log } = level();
  const note = (name) => (visitor) => log.push(`${name}(${visitor.name})`);
  make({ ...EVENTS, firstIn: 'first', lastOut: 'last' });
  expect(play(bothInThenOut)).toEqual(['in:a first:a', 'in:b', 'out:a', 'out:b last:b']);
  const callbacks = { onEnter: note('in'), onExit: note('out'), onFirstIn: note('first'), onLastOut: note('last') };
  make({ kind: 'event', ...callbacks }, 10);
  const moves = bothInThenOut.map(([body, x]) => [body, 10 - x]);
  expect(play(moves)).toEqual(['in(a) first(a)', 'in(b)', 'out(a)', 'out(b) last(b)']);
});

it.each([
  [{}, [true, true, true, true]],
  [{ action: 'flip' }, [true, false, false, false]],
  [{ revert: true }, [true, true, true, false]],
  [{ action: 'flip', revert: true }, [true, true, true, false]],
  [{ action: 'off', revert: true }, [false, false, false, true]],
])('a toggle with %j switches its targets', (config, expected) => {
  const { make, play, bothInThenOut, lamp } = level();
  make({ kind: 'toggle', targets: ['lamp'], ...config });
  expect(play(bothInThenOut, () => lamp.active)).toEqual(expected);
});

describe('a door volume', () => {
  it("holds each party's link until its last visitor is gone", () => {
    const { make, play, bothInThenOut, opened, body, a, step } = level();
    const mat = make({ kind: 'door', portal: 'door' });
    expect(play(bothInThenOut, opened)).toEqual(['red', 'red,blue', 'blue', '']);
    const mate = body('c', 0, { party: 'red' });
    body('stranger', 0);
    expect(play([[a, 0]], opened)).toEqual(['red']);
    a.party = 'blue';
    expect(play([[a, 5]], opened)).toEqual(['red']);
    mate.destroy();
    expect(opened()).toBe('');
    a.teleport(vec(0));
    step();
    expect(opened()).toBe('blue');
    mat.enabled = false;
    expect(opened()).toBe('');
  });

  it('shares the link with a volume on the other side', () => {
    const { make, play, opened, a } = level();
    for (const x of [0, -2]) make({ kind: 'door', portal: 'door' }, x);
    const moves = [0, -1, -2.5, -9].map((x) => [a, x]);
    expect(play(moves, opened)).toEqual(['red', 'red', 'red', '']);
  });
});

it('a pressure plate acts while enough visitors are on it', () => {
  const { make, play, bothInThenOut, opened, lamp, calls } = level();
  const effects = { portal: 'door', party: 'red', targets: ['lamp'], pressed: 'down', released: 'up' };
  const plate = make({ kind: 'pressurePlate', count: 2, ...effects });
  const read = (events) => [events, opened(), lamp.active, plate.isPressed].join();
  const idle = ',,false,false';
  expect(play(bothInThenOut, read)).toEqual([idle, 'down:b,red,true,true', `up:b${idle}`, idle]);
  play(bothInThenOut.slice(0, 2));
  plate.destroy();
  expect(read(calls())).toBe(`up:undefined${idle}`);
});

describe('a teleporter', () => {
  it('gives the pose of a target in any scope', () => {
    const { make, hall, a, walk } = level();
    hall.createEntity({ name: 'pad', position: vec(1, 2, 3), rotation: turn(Y, 1) });
    make({ kind: 'teleport', target: { name: 'pad', scope: 'hall' } });
    walk(a, 0);
    expectSame(a.scope, hall);
    expectNear(a.position, vec(1, 2, 3));
    expectSameTurn(a.rotation, turn(Y, 1));
  });

  it.each([0, 0.2])('with a delay of %d does not bounce a visitor back until it has left', (delay) => {
    const { zone, make, a, walk, step } = level();
    const pads = [zone(0, { name: 'west' }), zone(20, { name: 'east' })];
    for (const [index, target] of ['east', 'west'].entries())
      createTrigger(pads[index], { kind: 'teleport', target, delay });
    make(EVENTS, 20);
    const settleAfter = (x) => [(walk(a, x) + range(5).map(step).join('')).trim(), a.position.x];
    expect([0, 20.5, 25].map(settleAfter)).toEqual([
      ['in:a', 20],
      ['', 20.5],
      ['out:a', 25],
    ]);
    expect(settleAfter(20)).toEqual(['in:aout:a', 0]);
  });

  it('does not bounce a visitor back for a collider that comes in after it has landed', () => {
    const { zone, a, limb, walk } = level();
    const pads = [zone(0, { name: 'west' }), zone(20, { name: 'east' })];
    for (const [index, target] of ['east', 'west'].entries()) createTrigger(pads[index], { kind: 'teleport', target });
    limb(a, vec(2));
    const stops = [0, 19, 18, 15, 20];
    expect(stops.map((x) => [walk(a, x), a.position.x][1])).toEqual([20, 19, 18, 15, 0]);
  });

  it.each(['main', 'hall'])('sends what is held out in front along with its carrier, to %s', (id) => {
    const { world, scope, make, a, body, walk } = level();
    const far = id === 'hall' ? world.scope(id) : scope;
    far.createEntity({ name: 'pad', position: vec(100) });
    make({ kind: 'teleport', target: { name: 'pad', scope: far.id }, once: true });
    const crate = body('crate', -1, { parent: a });
    for (const x of [2, 1]) walk(a, x);
    expect([crate.scope === far, crate.parent === a, crate.position.x, a.position.x]).toEqual([true, true, -1, 100]);
  });

  it('takes a body off a carrier that it does not admit', () => {
    const { scope, make, a, body, walk } = level();
    scope.createEntity({ name: 'pad', position: vec(100) });
    make({ kind: 'teleport', target: 'pad', requiredTag: 'Cargo' });
    const crate = body('crate', -1, { parent: a, tag: 'Cargo' });
    walk(a, 1);
    expect([crate.parent, crate.position.x, a.position.x]).toEqual([null, 100, 1]);
  });

  it('sends a body that is put down in it, and at once one whose carrier cannot enter', () => {
    const { scope, make, a, body, walk, step } = level();
    scope.createEntity({ name: 'pad', position: vec(100) });
    make({ kind: 'teleport', target: 'pad' });
    const held = body('held', -2, { parent: a });
    const parent = scope.createEntity({ body: 'character' });
    const floating = body('floating', 0, { parent });
    body('sibling', 9, { parent });
    walk(a, 2);
    step();
    expect([held.worldPosition.x, floating.worldPosition.x]).toEqual([0, 100]);
    held.setParent(null);
    step();
    expect(held.position.x).toBe(100);
  });

  it('searches no list of a crowd that waits for its carrier, and sends each that is put down', () => {
    const { scope, make, a, body, walk, step } = level();
    scope.createEntity({ name: 'pad', position: vec(100) });
    make({ kind: 'teleport', target: 'pad' });
    const crowd = range(300).map((index) => body(`held ${index}`, -2, { parent: a }));
    const searches = [vi.spyOn(Array.prototype, 'indexOf'), vi.spyOn(Array.prototype, 'includes')];
    walk(a, 2);
    step();
    const lists = searches.flatMap(({ mock }) => mock.contexts);
    for (const search of searches) search.mockRestore();
    expect(lists.filter((list) => list.length > 100).length).toBe(0);
    for (const [index, held] of crowd.entries()) if (index % 3 === 0) held.setParent(null);
    step();
    expect(crowd.map((held) => held.worldPosition.x)).toEqual(range(300).map((index) => (index % 3 ? 0 : 100)));
  });

  it('on a ship sends a passenger to another part of it', () => {
    const { scope, zone, body, walk } = level();
    const ship = scope.createEntity({ body: 'rigid', position: vec(50) });
    scope.createEntity({ name: 'bow', parent: ship, position: vec(9) });
    createTrigger(zone(0, { parent: ship }), { kind: 'teleport', target: 'bow' });
    const passenger = body('passenger', -3, { parent: ship });
    walk(passenger, 0);
    expect([passenger.parent === ship, passenger.position.x]).toEqual([true, 9]);
  });

  it('sends again one who walks straight back in', () => {
    const { scope, make, a, play } = level();
    scope.createEntity({ name: 'start', position: vec(2) });
    make({ kind: 'teleport', target: 'start' });
    const moves = range(3).map(() => [a, 0]);
    expect(play(moves, () => a.position.x)).toEqual([2, 2, 2]);
  });
});

it('a despawn volume destroys or deactivates, but never the next life of a pooled visitor', () => {
  const { make, a, b, walk, step } = level();
  make({ kind: 'despawn' });
  make({ kind: 'despawn', action: 'deactivate', delay: 0.2 }, 10);
  walk(a, -5);
  walk(b, 10);
  Object.assign(b, { active: false }).teleport(vec(15));
  b.active = true;
  range(3).map(step);
  expect([a.destroyed, b.active]).toEqual([true, true]);
  walk(b, 10);
  range(2).map(step);
  expect([b.destroyed, b.active]).toEqual([false, false]);
});

it("a pulse keeps each visitor's own beat", () => {
  const { make, play, a, b } = level();
  make({ kind: 'pulse', event: 'hurt', interval: 0.3 });
  const moves = [[a, 0], ...range(4).map(() => [b, 0]), [a, 5], [b, 5], [a, 0], [a, 0], [a, 0], [a, 0]];
  expect(play(moves).join()).toBe('hurt:a,hurt:b,,hurt:a,hurt:b,,,hurt:a,,,hurt:a');
});

it('a checkpoint is remembered for each visitor', () => {
  const { make, play, a, b } = level();
  const [, second] = [0, 10].map((x) => make({ kind: 'checkpoint', event: 'saved' }, x));
  expect(play([0, 5, 0, 10].map((x) => [a, x]))).toEqual(['saved:a', '', '', 'saved:a']);
  a.destroy();
  expectSame(lastCheckpoint(a), second.entity);
  expect(lastCheckpoint(b)).toBeNull();
});

it.each([
  [{ once: true }, 'in:a,out:a,,,,'],
  [{ cooldown: 0.4 }, 'in:a,out:a,,,in:a,out:a'],
  [{ delay: 0.3 }, ',,,in:a,out:a,in:a'],
  [{ delay: 0.001, once: true }, ',in:a,out:a,,,'],
])('the modifiers %j count ticks', (modifiers, expected) => {
  const { make, play, inAndOut } = level();
  make({ ...EVENTS, ...modifiers });
  expect(play(inAndOut(3)).join()).toBe(expected);
});

it.each([
  { kind: 'pulse', event: 'burn', interval: 0.1 },
  { kind: 'door', portal: 'door' },
  { kind: 'pressurePlate', portal: 'door' },
])("a delayed $kind does nothing to a pooled visitor's next life", (config) => {
  const { a, make, walk, step, opened } = level();
  make({ ...config, delay: 0.5 });
  walk(a, 0);
  for (const _ of range(2)) step();
  Object.assign(a, { active: false, party: 'blue' }).teleport(vec(9));
  a.active = true;
  expect(range(8).map(() => step() + opened())).toEqual(range(8).map(() => ''));
});

it('a long delay is kept to the tick, and dropped if the volume is switched off', () => {
  const { make, walk, a, step } = level();
  const [, dropped] = range(2).map(() => make({ ...EVENTS, delay: 60 }));
  walk(a, 0);
  dropped.enabled = false;
  dropped.enabled = true;
  expect(range(700).flatMap((index) => (step() === 'in:a' ? [index + 1] : []))).toEqual([600]);
});

it("a game's own kind gets the modifiers", () => {
  class Bell extends ReadyMadeVolume {
    begin(visitor) {
      this.emit('ring', visitor);
    }
  }
  registerTriggerKind('bell', Bell);
  expect(triggerKinds()).toContain('bell');
  expectRefused(() => registerTriggerKind('door', Bell), 'door');
  expectRefused(() => registerTriggerKind('map', Map), 'volumeClass');
  const { make, play, inAndOut } = level();
  make({ kind: 'bell', once: true });
  expect(play(inAndOut(2)).join()).toBe('ring:a,,,');
});

it.each([
  [{ kind: 'trapdoor' }, 'trapdoor'],
  [{ kind: 'toggle', targets: ['lamp', 'ghost'] }, 'ghost'],
  [{ kind: 'toggle', targets: ['lamp'], action: 'dim' }, 'action'],
  [{ kind: 'toggle' }, 'targets'],
  [{ kind: 'door', portal: 'hatch' }, 'hatch'],
  [{ kind: 'pressurePlate', portal: 'hatch' }, 'hatch'],
  [{ kind: 'pressurePlate', count: 0 }, 'count'],
  [{ kind: 'teleport', target: { name: 'lamp', scope: 'attic' } }, 'attic'],
  [{ kind: 'teleport', target: { name: 'lamp', scope: 'hall' } }, 'lamp'],
  [{ kind: 'teleport' }, 'target'],
  [{ kind: 'despawn', cooldown: -1 }, 'cooldown'],
  [{ kind: 'despawn', requiredTag: 1 }, 'requiredTag'],
  [{ kind: 'pulse', event: 'hurt', interval: 0 }, 'interval'],
  [{ ...EVENTS, delay: NaN }, 'delay'],
  [{ ...EVENTS, onExit: 'no' }, 'onExit'],
])('%j is refused, naming %s, and leaves no volume', (config, name) => {
  const { make, walk, a, lamp, opened } = level();
  expectRefused(() => make(config), name);
  expect([walk(a, 0), a.destroyed, lamp.active, opened()]).toEqual(['', false, false, '']);
});

it.each([{ kind: 'pressurePlate' }, { kind: 'toggle', revert: true }])(
  'a target stays switched while a plate or a %o still holds it',
  (config) => {
    const { make, play, a, b, lamp } = level();
    make({ kind: 'pressurePlate', targets: ['lamp'] });
    make({ ...config, targets: ['lamp'] }, 10);
    const moves = [0, 10, 5, 0, 5, 5].map((x, i) => [[a, b, a, a, b, a][i], x]);
    expect(play(moves, () => lamp.active)).toEqual([true, true, true, true, true, false]);
  },
);

describe('a crowd', () => {
  const KINDS = [EVENTS, { kind: 'door', portal: 'door' }, { kind: 'pulse', event: 'hurt', interval: 0.1 }];

  /** How many items the searches of arrays look at during `act`. */
  function itemsSearched(act) {
    const { indexOf } = Array.prototype;
    let count = 0;
    Array.prototype.indexOf = function (...args) {
      const place = indexOf.apply(this, args);
      count += place < 0 ? this.length : place + 1;
      return place;
    };
    try {
      act();
    } finally {
      Array.prototype.indexOf = indexOf;
    }
    return count;
  }

  it.each(KINDS)('leaves a $kind volume without being searched at each exit', (config) => {
    const { make, body, step } = level();
    const volume = make(config);
    const crowd = range(1000).map((index) => body(`c${index}`, 0, { party: 'red' }));
    step();
    expect(volume.visitorCount).toBe(crowd.length);
    for (const visitor of crowd.toReversed()) visitor.teleport(vec(5));
    expect(itemsSearched(step)).toBeLessThan(20 * crowd.length);
    expect(volume.visitorCount).toBe(0);
  });

  it('is told apart as it comes and goes in any order, and after the volume was off', () => {
    const { make, body, step, opened } = level();
    const volumes = KINDS.map((config) => make({ ...config, rescanOnEnable: true }));
    const crowd = range(60).map((index) => body(`c${index}`, 5, { party: index === 41 ? 'blue' : 'red' }));
    const random = new Random(1);
    for (let round = 0; round < 100; round++) {
      if (round % 30 === 29)
        for (const enabled of [false, true]) for (const volume of volumes) volume.enabled = enabled;
      const before = volumes[0].visitors;
      const share = random.next();
      const inside = crowd.filter(() => random.next() < share);
      for (const visitor of crowd) visitor.teleport(vec(inside.includes(visitor) ? 0 : 5));
      const left = before.filter((visitor) => !inside.includes(visitor));
      const exits = step().match(/out:\w+/g) ?? [];
      expect(exits.sort()).toEqual(left.map(({ name }) => `out:${name}`).sort());
      const pulses = step().match(/hurt:\w+/g) ?? [];
      expect(pulses.sort()).toEqual(inside.map(({ name }) => `hurt:${name}`).sort());
      expect(opened()).toBe(['red', 'blue'].filter((side) => inside.some(({ party }) => party === side)).join());
    }
  });
});

it("a game's subclass has only the documented names to keep clear of", () => {
  class Bell extends ReadyMadeVolume {
    begin() {}
  }
  const names = new Set();
  const bell = new Bell(yard().zone());
  for (let part = bell; part !== Object.prototype; part = Object.getPrototypeOf(part))
    for (const name of Object.getOwnPropertyNames(part)) names.add(name);
  expect([...names].sort().join(' ')).toBe(
    'admits begin constructor destroy destroyed emit enabled end entity isStillAround onAdmittedObjectEntered ' +
      'onAdmittedObjectExited onVolumeDeactivated requiredTag reset triggeringLayers visitorCount visitors',
  );
});
