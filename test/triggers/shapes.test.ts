import { describe, expect, it } from 'vitest';
import { target } from '../support/judge.js';
import { along, range, vec } from '../support/math.js';
import { firstTouch, touches } from '../support/oracle.js';
import { at, boxProbe } from '../support/probes.js';
import { Random } from '../support/random.js';
import { box, boxHull, boxMesh, cylinder, sphere, TARGETS, UNIT_SHAPES, UNIT_SOLIDS } from '../support/shapes.js';
import { yard } from './yard.js';

describe.each(UNIT_SOLIDS)('a $type volume', (zoneShape) => {
  it.each(UNIT_SHAPES)('is entered, left and passed by a $type, to the millimetre', (shape) => {
    const { volume, zone, body, walk } = yard();
    volume({}, zone(0, { shape: zoneShape }));
    const visitor = body('a', -5, { shape });
    expect([-2.001, -1.999, 1.999, 2.001, -5].map((x) => walk(visitor, x))).toEqual(['', '+a', '', '-a', '+a -a']);
    const skim = (y) => {
      visitor.teleport(vec(-5, y));
      visitor.moveTo(vec(5, y));
      return walk(visitor);
    };
    expect([2.001, 1.999].map(skim)).toEqual(['', '+a -a']);
  });

  it('holds a small visitor and is held by a big one, unless that is a mesh', () => {
    const { volume, zone, body, step } = yard();
    volume({}, zone(0, { shape: zoneShape }));
    const held = (size) => [sphere, box, (x) => cylinder(x, x), boxHull, boxMesh].map((make) => make(size));
    for (const [index, shape] of [...held(0.1), ...held(9)].entries()) body(`${index}`, 0, { shape });
    expect(step().split(' ').sort().join('')).toBe('+0+1+2+3+4+5+6+7+8');
  });
});

// The oracle knows a box against anything, and a hull of a box's corners is that box by another road.
const PAIRS = Object.keys(TARGETS).flatMap((kind) =>
  Object.entries({ box, hull: boxHull }).flatMap(([name, block]) =>
    (kind.includes('mesh') ? ['volume'] : ['volume', 'visitor']).map((role) => [kind, name, role, block]),
  ),
);

it.each(PAIRS)('a turned %s meets a %s %s as brute force says', (kind, name, role, block) => {
  const random = new Random(kind, name, role);
  const seen = range(25).map(() => {
    const { scope, volume, step } = yard();
    const sizes = range(3).map(() => random.between(0.1, 1));
    const [options, frame, blockPose, direction] = [
      TARGETS[kind](random),
      random.pose(1),
      random.pose(1.5),
      random.direction(),
    ];
    const make = (pose, collider, isTrigger) =>
      scope.createEntity({ ...pose, body: 'rigid' }).addCollider({ ...collider, isTrigger }).entity;
    const entities = [
      make(blockPose, { shape: block(...sizes) }, role === 'volume'),
      make(frame, options, role === 'visitor'),
    ];
    const [owner, visitor] = role === 'volume' ? entities : entities.toReversed();
    volume({}, owner);
    const pieces = target(null, options, frame).pieces();
    const probeAt = (amount) =>
      at(boxProbe(...sizes), along(blockPose.position, direction, amount), blockPose.rotation);
    const isIn = (amount) => pieces.some((piece) => touches(probeAt(amount), piece));
    const met = pieces.some((piece) => firstTouch(probeAt(0), direction, 3, piece) < Infinity);
    const first = step();
    expect(first).toBe(isIn(0) ? '+' : '');
    visitor.moveTo(along(visitor.position, direction, role === 'visitor' ? 3 : -3));
    expect(`${first} ${step()}`.trim()).toBe(isIn(3) ? '+' : met ? '+ -' : '');
    return met;
  });
  expect(new Set(seen).size).toBe(2);
});
