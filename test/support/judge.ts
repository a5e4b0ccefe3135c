// Judges a query's answer by the oracle. Where several answers are right (ties, flat contacts, grazes within the
// promised accuracy) it accepts any of them, so it checks what makes a hit right and not one expected value.
import assert from 'node:assert/strict';
import { HitFlags } from 'portalcast';
import { accuracyOf, flagNames, RAY_ACCURACY, SWEEP_ACCURACY } from './accuracy.js';
import { convexPieces, outerRadius, roundedBox } from './convex-pieces.js';
import { along, distance, dot, length, negate, subtract, unit, X } from './math.js';
import { firstTouch, gapToPoint, holdsBy, mayReach, touches } from './oracle.js';
import { at, reach, shrunk } from './probes.js';
import { isOverlap } from './queries.js';

/** Deeper than this, a sweep has certainly started inside. */
const CERTAINLY_INSIDE = 5e-4;
/** A shape exactly 0.1 mm deep must slide on, and a deeper one must stop, so that limit needs a hair of play. */
const PLAY = 1.03;
/** How far (radians) a normal may be out. */
const TILT = 1e-5;

/** A collider as the oracle knows it: its options, and its pose in the space of the queries. */
export function target(collider, { shape, scale, layer, isTrigger }, frame) {
  let pieces = null;
  return {
    shape,
    scale,
    layer,
    isTrigger,
    collider,
    frame,
    center: frame.position,
    bound: outerRadius(shape, scale),
    pieces: () => (pieces ??= convexPieces(shape, frame, scale)),
  };
}

export function near(actual, expected, tolerance, what) {
  if (!(Math.abs(actual - expected) <= tolerance)) assert.fail(`${what} is ${actual}, not ${expected}`);
}

export function refute(isSo, complaint, { triangle, frame }) {
  if (isSo) assert.fail(`${complaint} (triangle ${triangle} at ${JSON.stringify(frame.position)})`);
}

export const overlaps = (probe, { pieces }, margin = 0) => pieces().some((piece) => touches(probe, piece, margin));
export const sinksInto = ({ probe, isFlat }, piece, depth) =>
  holdsBy(depth, probe, (moved) => touches(moved, piece), isFlat);
const sinks = (query, { pieces }, depth) => pieces().some((piece) => sinksInto(query, piece, depth));

/** Judges a hit against the piece that it names. A polygon's pieces have no names, so any of them may bear it out. */
export function judgePiece(hit, targets, judge) {
  const found = targets.find(({ collider }) => collider === hit.collider);
  assert.ok(found, 'the hit is on a collider that the query cannot meet');
  assert.ok(hit.entity === found.collider.entity, "the hit names another entity than its collider's");
  near(length(hit.normal), 1, 1e-9, 'the length of the normal');
  let failure = `there is no triangle ${hit.triangle}`;
  const pieces = found.pieces().filter(({ triangle }) => triangle === hit.triangle);
  for (const piece of pieces.sort((a, b) => gapToPoint(b, hit.point) - gapToPoint(a, hit.point)).reverse()) {
    try {
      return judge(piece, found);
    } catch (error) {
      if (typeof failure === 'string') failure = error;
    }
  }
  assert.fail(failure);
}

/** Checks that a cast ends on the piece, at a point of both shapes. Gives the probe there. */
export function judgeArrival({ probe, direction, maxDistance }, hit, piece, accuracy = accuracyOf(probe)) {
  assert.ok(hit.distance >= 0 && hit.distance <= maxDistance, 'the distance is out of range');
  const arrived = at(probe, along(probe.position, direction, hit.distance));
  const body = roundedBox(arrived, probe.halfExtents, probe.radius);
  const [offPiece, offBody] = [gapToPoint(piece, hit.point), gapToPoint(body, hit.point)];
  assert.ok(
    offPiece + offBody <= accuracy || touches(arrived, piece, accuracy),
    'the cast stopped short of the collider',
  );
  if (hit.flags & HitFlags.StartedInside) return arrived;
  near(offPiece, 0, accuracy, "the point's distance from the collider");
  // Accuracy is promised along the normal. At a glancing angle, that is a longer way along the surface.
  const slip = accuracy / Math.abs(dot(hit.normal, direction));
  near(offBody, 0, accuracy + slip, "the point's distance from the cast shape");
  assert.ok(dot(hit.normal, direction) <= 1e-9, 'the normal does not face the cast');
  return arrived;
}

/** A hit is a true contact if its point is on both shapes and its plane parts them. */
export function judgeContact(query, hit, piece) {
  const { probe, direction } = query;
  const arrived = judgeArrival(query, hit, piece);
  if (hit.flags & HitFlags.StartedInside) {
    near(hit.distance, 0, 0, 'the distance of a start inside');
    near(distance(hit.normal, negate(direction)), 0, 1e-9, 'the error in the normal of a start inside');
    assert.ok(touches(shrunk(probe, SWEEP_ACCURACY / 2), piece, RAY_ACCURACY), 'the cast did not start inside');
    return;
  }
  assert.ok(!sinksInto(query, piece, CERTAINLY_INSIDE), 'a start inside is not flagged');
  const top = dot(subtract(piece.farthest(hit.normal), arrived.position), hit.normal) + piece.radius;
  // The slightest tilt of the normal adds up over a long piece.
  const tolerance = 10 * accuracyOf(probe) + TILT * (piece.bound + length(probe.halfExtents));
  near(top + reach(arrived, hit.normal), 0, tolerance, 'the overlap of the shapes along the normal');
}

/** Nothing may be passed by more than the promised accuracy, and a ray may not even graze a solid. */
export function judgeClearPath({ probe, direction, isFlat, isRounded }, travelled, pieces) {
  const accuracy = accuracyOf(probe);
  if (travelled < accuracy) return;
  const ends = [0, travelled].filter(Number.isFinite).map((end) => at(probe, along(probe.position, direction, end)));
  const isClearOfEnds = (piece) => !ends.some((end) => touches(end, piece, accuracy));
  for (const piece of pieces) {
    const meets = (moved, others = [piece]) =>
      others.some((each) => firstTouch(moved, direction, travelled - accuracy, each) < Infinity);
    if (probe.kind !== 'ray')
      refute(holdsBy(accuracy * PLAY, probe, meets, isFlat), 'the sweep passed a collider', piece);
    else if (meets(probe)) {
      const isGraze = piece.triangle < 0 && !isFlat && !isRounded && isClearOfEnds(piece);
      // Shifted aside, a ray through an edge of a mesh meets the next triangle.
      const isPassed = isGraze || holdsBy(accuracy, probe, (moved) => meets(moved, pieces), isFlat);
      refute(isPassed, 'the ray passed a collider', piece);
    }
  }
}

function judgeCast(query, [hit], targets) {
  const isInside = targets.some((candidate) => sinks(query, candidate, CERTAINLY_INSIDE));
  if (isInside) near(hit?.distance, 0, 0, 'the distance from inside');
  if (hit) judgePiece(hit, targets, (piece) => judgeContact(query, hit, piece));
  for (const { pieces } of targets) judgeClearPath(query, hit ? hit.distance : query.maxDistance, pieces());
}

function judgeAllHits(query, hits, targets) {
  for (const [index, hit] of hits.entries()) {
    judgePiece(hit, targets, () => {});
    assert.ok(index === 0 || hits[index - 1].distance <= hit.distance, 'the hits are not nearest first');
  }
  for (const candidate of targets) {
    const own = hits.filter((hit) => hit.collider === candidate.collider);
    judgeCast(query, own, [candidate]);
  }
}

/** Checks that an overlap touches a piece, and gives that piece's point nearest to its centre. */
export function judgeTouch({ probe }, hit, piece, { shape, pieces }) {
  const center = probe.position;
  const isTouched = shape.points ? overlaps(probe, { pieces }, SWEEP_ACCURACY) : touches(probe, piece, SWEEP_ACCURACY);
  assert.ok(isTouched, 'the shape does not touch what it reports');
  near(hit.distance, gapToPoint(piece, center), SWEEP_ACCURACY, 'the distance');
  near(distance(hit.point, center), hit.distance, RAY_ACCURACY, "the point's distance from the centre");
  near(gapToPoint(piece, hit.point), 0, SWEEP_ACCURACY, "the point's distance from the collider");
  if (hit.distance < SWEEP_ACCURACY) return;
  near(distance(hit.normal, unit(subtract(center, hit.point))), 0, 1e-5, 'the error in the normal');
}

function judgeOverlap(query, hits, targets) {
  for (const hit of hits) judgePiece(hit, targets, (piece, found) => judgeTouch(query, hit, piece, found));
  for (const { collider, pieces } of targets) {
    const hit = hits.find((each) => each.collider === collider);
    for (const piece of pieces()) {
      if (hit && hit.distance <= gapToPoint(piece, query.probe.position) + SWEEP_ACCURACY) continue;
      const complaint = hit ? 'a nearer triangle is left out' : 'a collider is missing';
      refute(sinksInto(query, piece, SWEEP_ACCURACY), complaint, piece);
    }
  }
}

export function visibleTo({ layers = -1, triggers = false, filter = () => true }, { layer = 0, isTrigger, collider }) {
  return (layers >>> layer) & 1 && (triggers || !isTrigger) && filter(collider);
}

/** The targets that a cast has to answer for, given how it starts, or null where more than one answer is right. */
export function afterStart(query, targets) {
  const { probe, options } = query;
  const touched = targets.filter((each) => overlaps(shrunk(probe, SWEEP_ACCURACY / 10), each));
  const entered = touched.filter((each) => sinks(query, each, accuracyOf(probe) / 10));
  // Between touching and inside either answer will do.
  if (!entered.every((each) => sinks(query, each, CERTAINLY_INSIDE))) return null;
  if (options.startedInside !== 'ignore') return targets;
  // A mesh has no inside to skip: only the triangles that the shape cuts are certain to be left out.
  if (touched.length > entered.length || entered.some(({ shape }) => shape.type === 'mesh')) return null;
  return targets.filter((each) => !entered.includes(each));
}

/** Judges many answers, and counts what it saw so that a test can show that it was not idle. */
export class Judge {
  hits = 0;
  misses = 0;

  /**
   * Returns whether it could decide. A query may say that it `isFlat`, in a 2D scope, or that it `isRounded`: that its
   * world's coordinates are too coarse for exact grazes.
   */
  check(asked, hits, allTargets) {
    const { name, probe, options, maxDistance = 0 } = asked;
    const query = { ...asked, direction: unit(asked.direction ?? X) };
    let targets = allTargets.filter(
      (each) => mayReach(probe, query.direction, maxDistance, each) && visibleTo(options, each),
    );
    if (!isOverlap(name)) targets = afterStart(query, targets);
    if (targets === null) return false;
    try {
      assert.equal(new Set(hits.map((hit) => hit.collider)).size, hits.length, 'a collider comes twice');
      const judge = isOverlap(name) ? judgeOverlap : name === 'raycastAll' ? judgeAllHits : judgeCast;
      judge(query, hits, targets);
    } catch (error) {
      throw new Error(`${error.message}\n${describe(asked, hits, targets)}`, { cause: error });
    }
    if (hits.length > 0) this.hits++;
    else this.misses++;
    return true;
  }

  expectHitsAndMisses(atLeast) {
    assert.ok(Math.min(this.hits, this.misses) >= atLeast, `only ${this.hits} queries hit and ${this.misses} missed`);
  }
}

/** Everything needed to repeat a failure by hand. */
export function describe(query, hits, targets) {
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
