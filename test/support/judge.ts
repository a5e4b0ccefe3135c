// Judges a query's answer by the oracle. Where several answers are right (ties, flat contacts, grazes within the
// promised accuracy) it accepts any of them, so it checks what makes a hit right and not one expected value.
import assert from 'node:assert/strict';
import { HitFlags } from 'portalcast';
import { expect } from 'vitest';
import { convexPieces, outerRadius, roundedBox } from './convex-pieces.js';
import { accuracyOf, flagNames, RAY_ACCURACY, SWEEP_ACCURACY } from './expectations.js';
import { along, distance, dot, length, negate, subtract, unit, X } from './math.js';
import { firstTouch, gapToPoint, mayReach, touches } from './oracle.js';
import { at, reach, shrunk } from './probes.js';
import { isOverlap } from './queries.js';

/** Deeper than this, a sweep has certainly started inside. */
const CERTAINLY_INSIDE = 5e-4;

/** A collider as the oracle knows it: its options, and its pose in the space of the queries. */
export function target(collider, options, frame) {
  let pieces = null;
  return {
    ...options,
    collider,
    frame,
    center: frame.position,
    bound: outerRadius(options.shape, options.scale),
    pieces: () => (pieces ??= convexPieces(options.shape, frame, options.scale)),
  };
}

const near = (actual, expected, tolerance, what) =>
  assert.ok(Math.abs(actual - expected) <= tolerance, `${what} is ${actual}, not ${expected}`);
const overlaps = (probe, { pieces }, margin) => pieces().some((piece) => touches(probe, piece, margin));
const holds = (probe, candidate) => overlaps(shrunk(probe, CERTAINLY_INSIDE), candidate);

function pieceOf(hit, targets) {
  const found = targets.find(({ collider }) => collider === hit.collider);
  assert.ok(found, 'the hit is on a collider that the query cannot meet');
  assert.ok(hit.entity === found.collider.entity, "the hit names another entity than its collider's");
  const piece = found.pieces().find(({ triangle }) => triangle === hit.triangle);
  assert.ok(piece, `there is no triangle ${hit.triangle}`);
  near(length(hit.normal), 1, 1e-9, 'the length of the normal');
  return piece;
}

/** A hit is a true contact if its point is on both shapes and its plane parts them. */
function judgeContact({ probe, direction, maxDistance }, hit, targets) {
  const piece = pieceOf(hit, targets);
  const accuracy = accuracyOf(probe);
  assert.ok(hit.distance >= 0 && hit.distance <= maxDistance, 'the distance is out of range');
  if (hit.flags & HitFlags.StartedInside) {
    near(hit.distance, 0, 0, 'the distance of a start inside');
    near(distance(hit.normal, negate(direction)), 0, 1e-9, 'the error in the normal of a start inside');
    assert.ok(touches(shrunk(probe, SWEEP_ACCURACY / 2), piece), 'the cast did not start inside');
    return;
  }
  assert.ok(!touches(shrunk(probe, CERTAINLY_INSIDE), piece), 'a start inside is not flagged');
  const arrived = at(probe, along(probe.position, direction, hit.distance));
  assert.ok(touches(arrived, piece, accuracy), 'the cast stopped short of the collider');
  near(gapToPoint(piece, hit.point), 0, accuracy, "the point's distance from the collider");
  const body = roundedBox(arrived, probe.halfExtents, probe.radius);
  // Accuracy is promised along the normal. At a glancing angle, that is a longer way along the surface.
  const slip = accuracy / Math.abs(dot(hit.normal, direction));
  near(gapToPoint(body, hit.point), 0, accuracy + slip, "the point's distance from the cast shape");
  assert.ok(dot(hit.normal, direction) <= 1e-9, 'the normal does not face the cast');
  const top = dot(subtract(piece.farthest(hit.normal), arrived.position), hit.normal) + piece.radius;
  // The slightest tilt of the normal adds up over a long piece.
  near(
    top + reach(arrived, hit.normal),
    0,
    accuracy * (10 + piece.bound),
    'the overlap of the shapes along the normal',
  );
}

/** Nothing may be passed by more than the promised accuracy. */
function judgeClearPath({ probe, direction }, travelled, targets) {
  const accuracy = accuracyOf(probe);
  if (travelled < accuracy) return;
  for (const piece of targets.flatMap(({ pieces }) => pieces())) {
    const touch = firstTouch(shrunk(probe, accuracy), direction, travelled - accuracy, piece);
    assert.ok(touch === Infinity, `the cast passed a collider at ${touch} (triangle ${piece.triangle})`);
  }
}

function judgeCast(query, [hit], targets) {
  if (targets.some((candidate) => holds(query.probe, candidate))) near(hit?.distance, 0, 0, 'the distance from inside');
  if (hit) judgeContact(query, hit, targets);
  judgeClearPath(query, hit ? hit.distance : query.maxDistance, targets);
}

function judgeAllHits(query, hits, targets) {
  for (const [index, hit] of hits.entries()) {
    pieceOf(hit, targets);
    assert.ok(index === 0 || hits[index - 1].distance <= hit.distance, 'the hits are not nearest first');
  }
  for (const candidate of targets) {
    const own = hits.filter((hit) => hit.collider === candidate.collider);
    judgeCast(query, own, [candidate]);
  }
}

function judgeOverlap({ probe }, hits, targets) {
  const center = probe.position;
  for (const hit of hits) {
    const piece = pieceOf(hit, targets);
    assert.ok(touches(probe, piece, SWEEP_ACCURACY), 'the shape does not touch what it reports');
    near(hit.distance, gapToPoint(piece, center), SWEEP_ACCURACY, 'the distance');
    near(distance(hit.point, center), hit.distance, RAY_ACCURACY, "the point's distance from the centre");
    near(gapToPoint(piece, hit.point), 0, SWEEP_ACCURACY, "the point's distance from the collider");
    if (hit.distance < SWEEP_ACCURACY) continue;
    near(distance(hit.normal, unit(subtract(center, hit.point))), 0, 1e-5, 'the error in the normal');
  }
  for (const { collider, pieces } of targets) {
    const hit = hits.find((each) => each.collider === collider);
    for (const piece of pieces().filter((each) => touches(shrunk(probe, SWEEP_ACCURACY), each))) {
      assert.ok(hit, `a collider is missing (triangle ${piece.triangle})`);
      assert.ok(hit.distance <= gapToPoint(piece, center) + SWEEP_ACCURACY, `triangle ${piece.triangle} is nearer`);
    }
  }
}

function visibleTo({ layers = -1, triggers = false, filter = () => true }, { layer = 0, isTrigger, collider }) {
  return (layers >>> layer) & 1 && (triggers || !isTrigger) && filter(collider);
}

/** Judges many answers, and counts what it saw so that a test can show that it was not idle. */
export class Judge {
  hits = 0;
  misses = 0;

  check(asked, hits, allTargets) {
    const { name, probe, options, maxDistance = 0 } = asked;
    const query = { ...asked, direction: unit(asked.direction ?? X) };
    let targets = allTargets.filter(
      (each) => mayReach(probe, query.direction, maxDistance, each) && visibleTo(options, each),
    );
    if (!isOverlap(name)) {
      const entered = targets.filter((each) => overlaps(shrunk(probe, SWEEP_ACCURACY / 10), each));
      // Between touching and inside either answer will do.
      if (!entered.every((each) => holds(probe, each))) return;
      if (options.startedInside === 'ignore') {
        // A mesh has no inside to skip: only the triangles that the shape cuts are certain to be left out.
        if (entered.some(({ shape }) => shape.type === 'mesh')) return;
        targets = targets.filter((each) => !entered.includes(each));
      }
    }
    try {
      assert.equal(new Set(hits.map((hit) => hit.collider)).size, hits.length, 'a collider comes twice');
      const judge = isOverlap(name) ? judgeOverlap : name === 'raycastAll' ? judgeAllHits : judgeCast;
      judge(query, hits, targets);
    } catch (error) {
      throw new Error(`${error.message}\n${describe(asked, hits, targets)}`, { cause: error });
    }
    if (hits.length > 0) this.hits++;
    else this.misses++;
  }

  expectHitsAndMisses(atLeast) {
    expect(this.hits, 'queries that hit').toBeGreaterThanOrEqual(atLeast);
    expect(this.misses, 'queries that missed').toBeGreaterThanOrEqual(atLeast);
  }
}

/** Everything needed to repeat a failure by hand. */
function describe(query, hits, targets) {
  const answers = hits.map((hit) => ({
    target: targets.findIndex(({ collider }) => collider === hit.collider),
    distance: hit.distance,
    point: hit.point,
    normal: hit.normal,
    triangle: hit.triangle,
    flags: flagNames(hit),
  }));
  const shapes = targets.map(({ shape, scale, frame }) => ({ shape, scale, frame }));
  return [query, answers, shapes].map((part) => JSON.stringify(part)).join('\n');
}
