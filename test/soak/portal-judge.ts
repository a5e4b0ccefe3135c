// Judges a query in a world with portals, leg by leg. What stands clear in front of a leg's faces is judged in full.
// What reaches through a face is judged in full only while the shape is clear of that face; in between, a hit must be a
// true touch that is not in the opening.
import assert from 'node:assert/strict';
import { HitFlags } from 'portalcast';
import { accuracyOf, RAY_ACCURACY, SWEEP_ACCURACY } from '../support/accuracy.js';
import { roundedBox } from '../support/convex-pieces.js';
import {
  afterStart,
  describe,
  Judge,
  judgeArrival,
  judgeClearPath,
  judgeContact,
  judgePiece,
  judgeTouch,
  near,
  refute,
  sinksInto,
  visibleTo,
} from '../support/judge.js';
import { along, distance, dot, length, negate, pose, unit, vec, X } from '../support/math.js';
import { mayReach, touches } from '../support/oracle.js';
import { at, boxProbe, reach } from '../support/probes.js';
import { isOverlap } from '../support/queries.js';
import { depthBehind, firstLeg, legBeyond, routeOf, withinRim } from './route.js';

/** The 1 mm around a face that belongs to its wall, and a little more. */
const WALL = 1.2e-3;

const isInFront = (face, piece, gap = WALL) => depthBehind(face, piece.farthest(face.inward)) + piece.radius < -gap;
const inScope = (hit, skipped = 0) => ({
  ...hit,
  point: hit.pointInScope,
  normal: hit.normalInScope,
  distance: hit.distance - skipped,
});

/** How far a leg's shape goes from touching the plane of a face, give or take `margin`, to having its centre on it. */
function straddle({ probe, direction }, face, margin = 0) {
  return face ? (reach(probe, face.inward) + margin) / Math.abs(dot(face.inward, direction)) : 0;
}

/** The query as if it began `skipped` along a leg. */
function onLeg(query, { probe, direction }, skipped = 0) {
  const moved = at(probe, along(probe.position, direction, skipped));
  return { ...query, probe: moved, direction, maxDistance: query.maxDistance - skipped };
}

function judgeAperture(hit, face) {
  assert.ok(hit.portal === face.portal, 'the aperture is of another portal');
  assert.equal(Boolean(hit.flags & HitFlags.DepthLimit), Boolean(face.twin), 'DepthLimit is wrong');
}

/** The leg that a hit says it is on. */
function legOf(hit, legs) {
  const fits = (leg) =>
    leg.depth === hit.portalCount && leg.scope === hit.scope && (!hit.collider || leg.link === hit.link);
  const leg = legs.find((each) => fits(each) && distance(each.carryBack(hit.pointInScope), hit.point) <= RAY_ACCURACY);
  assert.ok(leg, 'the hit is on no leg of the query');
  assert.equal(Boolean(hit.flags & HitFlags.ThroughPortal), leg.depth > 0, 'ThroughPortal is wrong');
  return leg;
}

function judgeCastHit(query, hit, leg) {
  const accuracy = accuracyOf(query.probe);
  if (!hit.collider) {
    assert.ok(leg.exit && !leg.passes, 'the aperture is at no face that stops the cast');
    near(
      (hit.distance - leg.to) * dot(leg.exit.inward, leg.direction),
      0,
      accuracy,
      "the aperture's distance from its plane",
    );
    return judgeAperture(hit, leg.exit);
  }
  assert.ok(hit.distance >= leg.start - accuracy && hit.distance <= leg.end + accuracy, 'the hit is outside its leg');
  judgePiece(inScope(hit), leg.targets, (piece) => {
    if (leg.faces.every((face) => isInFront(face, piece))) {
      const skipped =
        hit.flags & HitFlags.StartedInside && leg.depth > 0 ? hit.distance : Math.min(leg.start, hit.distance);
      return judgeContact(onLeg(query, leg, skipped), inScope(hit, skipped), piece);
    }
    // A shape that does not fit meets what is within 1 mm of the far face as it gets to the plane.
    const isAtPlane = leg.entrance && hit.distance < leg.start + accuracy && accuracy > RAY_ACCURACY;
    const arrived = judgeArrival(onLeg(query, leg), inScope(hit), piece, isAtPlane ? WALL : accuracy);
    if (hit.flags & HitFlags.StartedInside) return;
    for (const face of leg.faces.filter(({ twin }) => twin)) {
      const crossing = face === leg.exit ? leg.to : face === leg.entrance && leg.passed ? leg.from : 0;
      const fits = withinRim(face, along(leg.probe.position, leg.direction, crossing), leg.probe) > WALL;
      const isHidden =
        depthBehind(face, hit.pointInScope) > -accuracy && withinRim(face, hit.pointInScope, arrived) > WALL;
      // A floor that ends at the plane is no wall: a cast must not slip between it and the floor beyond.
      const isWall =
        Math.abs(dot(hit.normalInScope, face.inward)) > 0.1 &&
        depthBehind(face, piece.farthest(negate(face.inward))) - piece.radius > -accuracy;
      assert.ok(!(fits && isHidden && isWall), 'the hit is on the wall in an opening');
    }
  });
}

function judgeLegIsClear(query, leg, targets, travelled) {
  const clearFrom = leg.from + straddle(leg, leg.entrance, WALL);
  const clearTo = leg.to - straddle(leg, leg.exit, WALL);
  for (const { pieces } of targets) {
    const whole = pieces().filter((piece) => leg.faces.every((face) => isInFront(face, piece)));
    judgeClearPath(onLeg(query, leg, leg.start), Math.min(leg.end, travelled) - leg.start, whole);
    if (whole.length < pieces().length && leg.doorways.length === 0) {
      judgeClearPath(onLeg(query, leg, clearFrom), Math.min(clearTo, travelled) - clearFrom, pieces());
    }
  }
}

function startsAcross({ probe, direction }, face) {
  if (probe.radius + length(probe.halfExtents) === 0 && Math.abs(dot(face.inward, direction)) < 1e-9) return false;
  const depth = depthBehind(face, probe.position);
  return (
    face.twin &&
    depth < RAY_ACCURACY &&
    depth + reach(probe, face.inward) > -2 * WALL &&
    withinRim(face, probe.position) > -WALL
  );
}

/** Sets the `doorways` that a leg's shape starts across, and gives the legs beyond them and beyond those. */
function sidesOf(leg, view, maxPortals) {
  const isInRoom = ({ frame, half }) => !leg.entrance || isInFront(leg.entrance, roundedBox(frame, half, 0), 0);
  leg.doorways = view.faces(leg.scope).filter((face) => face !== leg.exit && startsAcross(leg, face) && isInRoom(face));
  const sides = leg.doorways.map((face) => ({ ...legBeyond(leg, face), exit: null, from: 0, to: Infinity }));
  return sides.flatMap((side) => [side, ...(side.depth < maxPortals ? sidesOf(side, view, maxPortals) : [])]);
}

function judgeCast(query, hits, first, view) {
  const { maxDistance, options, probe } = query;
  const legs = routeOf(first, view.faces, options.maxPortals);
  if (!legs) return false;
  const sides = sidesOf(first, view, options.maxPortals);
  for (const leg of [...legs, ...sides]) {
    leg.passed = legs.includes(leg);
    leg.doorways ??= [];
    leg.faces = [leg.entrance, leg.exit, ...leg.doorways].filter(Boolean);
    leg.start =
      leg.passed && leg !== first ? Math.max(legs[leg.depth - 1].start, leg.from - straddle(leg, leg.entrance)) : 0;
    leg.end = leg.to + (leg.passes ? straddle(leg, leg.exit) : 0);
    const isInReach = (each) => mayReach(leg.probe, leg.direction, maxDistance, each) && visibleTo(options, each);
    leg.targets = leg.start <= maxDistance + WALL ? view.targets(leg.scope).filter(isInReach) : [];
  }
  const due = afterStart(query, first.targets);
  if (!due) return false;
  for (const hit of hits) judgeCastHit(query, hit, legOf(hit, [...legs, ...sides]));

  const last = legs.at(-1);
  const stop = query.name === 'raycastAll' ? hits.find(({ collider }) => !collider) : hits[0];
  const travelled = stop?.distance ?? maxDistance;
  assert.ok(
    !(
      travelled - last.to >
      straddle({ ...last, probe: at(boxProbe(0), probe.position) }, last.exit, accuracyOf(probe))
    ),
    'the cast passed a face that stops it',
  );
  for (const leg of legs) {
    for (const target of leg === first ? due : leg.targets) {
      const own = hits.find((hit) => hit.collider === target.collider && hit.portalCount === leg.depth);
      judgeLegIsClear(query, leg, [target], own?.distance ?? travelled);
    }
  }
  return true;
}

/** The box over an opening, between two distances in front of it. */
function prismOver({ frame, inward, half }, from, to) {
  const halfDepth = (to - from) / 2;
  return at(
    boxProbe(half.x, half.y, halfDepth),
    along(frame.position, negate(inward), from + halfDepth),
    frame.rotation,
  );
}

function judgeOverlap(query, hits, first, view) {
  const { probe, options } = query;
  const beyond = [];
  const apertures = hits.filter(({ collider, portalCount }) => !collider && portalCount === 0);
  for (const face of view.faces(first.scope)) {
    const plate = roundedBox(pose(face.frame.position, face.frame.rotation), vec(face.half.x, face.half.y), 0);
    const depth = depthBehind(face, probe.position);
    if (depth > RAY_ACCURACY || !touches(probe, plate, SWEEP_ACCURACY)) continue;
    const isSure = depth < 1e-8 && sinksInto(query, plate, WALL);
    if (face.twin && options.maxPortals > 0) beyond.push({ ...legBeyond(first, face), isSure });
    else {
      const index = apertures.findIndex(
        ({ portal, pointInScope }) => portal === face.portal && Math.abs(depthBehind(face, pointInScope)) < WALL,
      );
      assert.ok(index >= 0 || !isSure, 'an aperture is missing');
      if (index >= 0) judgeAperture(apertures.splice(index, 1)[0], face);
    }
  }
  assert.equal(apertures.length, 0, 'an aperture is at no face that the shape touches');

  const found = hits.filter(({ collider }) => collider);
  assert.equal(new Set(found.map(({ collider }) => collider)).size, found.length, 'a collider comes twice');
  const targetsOn = (leg) =>
    view.targets(leg.scope).filter((each) => mayReach(leg.probe, X, 0, each) && visibleTo(options, each));
  for (const hit of found.filter(({ portalCount }) => portalCount > 0)) {
    const leg = legOf(hit, beyond);
    judgePiece(inScope(hit), targetsOn(leg), (piece, target) => {
      judgeTouch(leg, inScope(hit), piece, target);
      const prism = prismOver(leg.entrance, 0, 2 * (length(probe.halfExtents) + probe.radius + WALL));
      const parts = target.shape.points ? target.pieces() : [piece];
      assert.ok(
        parts.some((part) => touches(prism, part, WALL)),
        'the hit is not over the opening',
      );
    });
  }
  for (const leg of beyond.filter(({ isSure }) => isSure)) {
    // Only a piece that reaches the prism no deeper than the shape does is certain.
    const depth = depthBehind(leg.entrance, leg.probe.position) - reach(leg.probe, leg.entrance.inward);
    if (depth > -2 * WALL) continue;
    const prism = prismOver(leg.entrance, WALL, -depth);
    for (const { pieces } of targetsOn(leg).filter((each) => !found.some((hit) => hit.collider === each.collider))) {
      const isDue = (piece) =>
        [leg.probe, prism].every((shape) => sinksInto({ ...query, probe: shape }, piece, SWEEP_ACCURACY));
      for (const piece of pieces()) refute(isDue(piece), 'a collider beyond a face is missing', piece);
    }
  }
  return new Judge().check(
    query,
    found.filter(({ portalCount }) => portalCount === 0),
    view.targets(first.scope),
  );
}

/** Judges hits by a view of the world: its `scopes`, `targets(scope)` and `faces(scope)`. Returns whether it could decide. */
export function judgeAnswer(asked, hits, scope, view) {
  for (const [index, hit] of hits.entries())
    assert.ok(!(hit.distance < hits[index - 1]?.distance), 'the hits are not nearest first');
  if (view.faces(scope).length === 0) return new Judge().check(asked, hits, view.targets(scope));
  const query = { ...asked, direction: unit(asked.direction ?? X) };
  try {
    return (isOverlap(query.name) ? judgeOverlap : judgeCast)(
      query,
      hits,
      firstLeg(scope, query.probe, query.direction),
      view,
    );
  } catch (error) {
    const faces = view.faces(scope).map(({ frame, inward, half, twin }) => ({ frame, inward, half, to: twin?.frame }));
    const isInvolved = ({ collider, center }) =>
      error.message.includes(JSON.stringify(center)) || hits.some((hit) => hit.collider === collider);
    const targets = view.scopes.flatMap(view.targets).filter(isInvolved);
    throw new Error(`${error.message.split('\n')[0]}\n${describe(asked, hits, targets)}\n${JSON.stringify(faces)}`, {
      cause: error,
    });
  }
}
