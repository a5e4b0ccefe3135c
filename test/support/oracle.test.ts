import { expect, it } from 'vitest';
import { convexPieces } from './convex-pieces.js';
import { along, ORIGIN, pose, turn, vec, X, Y, Z } from './math.js';
import { firstTouch } from './oracle.js';
import { at, BALL, boxProbe, capsuleProbe, RAY } from './probes.js';
import { box, boxHull, boxMesh, capsule, cylinder, sphere } from './shapes.js';

const EIGHTH = Math.PI / 4;

// Each probe starts at the origin and goes along z, toward a shape whose centre is 10 away and `offset` along x.
it.each([
  ['a ray and a ball, off centre', RAY, sphere(1), 0.6, 9.2],
  ['a ray and a cylinder, off centre', RAY, cylinder(1, 1), 0.8, 9.4],
  ['a ball and the edge of a hull', BALL, boxHull(1), 1.3, 8.6],
  ['a capsule across a capsule', at(capsuleProbe(0.5, 3), ORIGIN, turn(Z, 1)), capsule(1, 1), 0, 8.5],
  ['the side of a box and a small cylinder', boxProbe(2), cylinder(0.5, 0.5), 1, 7.5],
  ['the edge of a box and a mesh', at(boxProbe(1), ORIGIN, turn(Y, EIGHTH)), boxMesh(3), 1, 7 - Math.SQRT2],
  ['the edge of a box across a thin box', at(boxProbe(1), ORIGIN, turn(X, EIGHTH)), box(0.1, 5, 1), 0, 9 - Math.SQRT2],
  ['a box round a ball', at(boxProbe(2), vec(0, 0, 10)), sphere(0.5), 1, 0],
  ['a ball that passes by', BALL, box(1), 1.51, Infinity],
])('the oracle gives the textbook distance for %s', (_, probe, shape, offset, expected) => {
  const pieces = convexPieces(shape, pose(along(vec(0, 0, 10), X, offset)));
  expect(Math.min(...pieces.map((piece) => firstTouch(probe, Z, 100, piece)))).toBeCloseTo(expected, 8);
});
