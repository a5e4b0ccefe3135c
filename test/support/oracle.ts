// Brute-force geometry between a probe and one convex piece: every edge and side of the probe is tried in turn.
import { areaVector, edgesOf, hasArea, nearestOnPolygon, nearestOnSegment, roundedBox } from './convex-pieces.js';
import {
  along,
  clamp,
  distance,
  dot,
  least,
  length,
  lerp,
  negate,
  ORIGIN,
  range,
  subtract,
  times,
  toOuter,
  unit,
  vec,
  X,
} from './math.js';
import { at, shrunk } from './probes.js';
import { BOX_SIDES, boxCorners } from './shapes.js';

/** A gap this small is contact. */
const CONTACT = 1e-9;

const BOX_EDGES = BOX_SIDES.flatMap(edgesOf).filter(([from, to]) => from < to);

/** From the core of the piece to the point. */
const offsetFrom = (piece, point) => subtract(point, piece.nearest(point));

/** The distance to a convex set falls and then rises along a segment, so halving finds its lowest point. */
function offsetToEdge(piece, start, end) {
  const offsetAt = (fraction) => offsetFrom(piece, lerp(start, end, fraction));
  const isFalling = (fraction) => dot(offsetAt(fraction), subtract(end, start)) < 0;
  if (!isFalling(0)) return offsetAt(0);
  if (isFalling(1)) return offsetAt(1);
  let [low, high] = [0, 1];
  let shortest = offsetAt(high);
  // Along a sliver the slope is lost in rounding, so the best point on the way is kept.
  while (high - low > 1e-15 && length(shortest) > CONTACT / 10) {
    const middle = (low + high) / 2;
    const offset = offsetAt(middle);
    if (length(offset) <= length(shortest) + CONTACT / 1000) shortest = offset;
    if (dot(offset, subtract(end, start)) < 0) low = middle;
    else high = middle;
  }
  return shortest;
}

/** Covers a piece that is nearest to the middle of a side, or cuts it there. The side's edges cover the rest. */
function offsetToSide(piece, corners) {
  const normal = unit(areaVector(corners));
  const lowest = piece.farthest(negate(normal));
  const highest = piece.farthest(normal);
  const height = (point) => dot(subtract(point, corners[0]), normal);
  const rise = height(highest) - height(lowest);
  const nearestToPlane = lerp(lowest, highest, rise > 0 ? clamp(-height(lowest) / rise, 0, 1) : 0);
  return subtract(nearestOnPolygon(corners, nearestToPlane), nearestToPlane);
}

/** The shortest vector from the core of the piece to the core of the probe. */
function separation(probe, piece) {
  const corners = boxCorners(probe.halfExtents).map((corner) => toOuter(probe, corner));
  if (probe.kind !== 'box') return offsetToEdge(piece, corners[0], corners[7]);
  const sides = BOX_SIDES.map((side) => side.map((index) => corners[index]));
  const offsets = [
    negate(offsetFrom(roundedBox(probe, probe.halfExtents, 0), piece.center)),
    ...BOX_EDGES.map(([from, to]) => offsetToEdge(piece, corners[from], corners[to])),
    ...sides.filter(hasArea).map((side) => offsetToSide(piece, side)),
  ];
  return least(offsets, length);
}

export const gapToPoint = (piece, point) => Math.max(0, length(offsetFrom(piece, point)) - piece.radius);

/** Whether the probe's bounding ball comes near a ball on its way. It only saves time. */
export function mayReach(probe, direction, maxDistance, { center, bound }) {
  const nearest = clamp(dot(subtract(center, probe.position), direction), 0, maxDistance);
  const margin = bound + length(probe.halfExtents) + probe.radius + 0.01;
  return distance(along(probe.position, direction, nearest), center) <= margin;
}

/** Looks for a plane between the piece and the probe's whole way. Finding one is proof, and saves time. */
function isParted(probe, direction, maxDistance, piece) {
  const body = roundedBox(probe, probe.halfExtents, 0);
  const way = Math.min(
    maxDistance,
    distance(probe.position, piece.center) + piece.bound + body.bound + probe.radius + 1,
  );
  const abreast = clamp(dot(subtract(piece.center, probe.position), direction), 0, way);
  let offset = offsetFrom(piece, along(probe.position, direction, abreast));
  for (let round = 0; round < 12 && length(offset) > CONTACT; round++) {
    const axis = unit(offset);
    const lead = along(body.farthest(negate(axis)), direction, dot(axis, direction) < 0 ? way : 0);
    const corner = subtract(lead, piece.farthest(axis));
    if (dot(corner, axis) > probe.radius + piece.radius + CONTACT) return true;
    offset = nearestOnSegment(offset, corner, ORIGIN);
  }
  return false;
}

/** Looks for a point of both shapes, which is proof in the same way. */
function sharesPoint(probe, piece) {
  const body = roundedBox(probe, probe.halfExtents, probe.radius);
  const nearest = piece.nearest(body.nearest(piece.nearest(probe.position)));
  return gapToPoint(body, nearest) <= piece.radius + CONTACT;
}

/** How far the probe travels in a unit direction before it touches the piece, or Infinity. */
export function firstTouch(probe, direction, maxDistance, piece) {
  if (!mayReach(probe, direction, maxDistance, piece) || isParted(probe, direction, maxDistance, piece))
    return Infinity;
  if (sharesPoint(probe, piece)) return 0;
  // The gap is a convex function of the distance travelled, so following its slope down never passes its first zero.
  for (let travelled = 0; travelled <= maxDistance; ) {
    const offset = separation(at(probe, along(probe.position, direction, travelled)), piece);
    const gap = length(offset) - probe.radius - piece.radius;
    if (gap <= CONTACT) return travelled;
    const closingRate = -dot(unit(offset), direction);
    if (closingRate <= 1e-9) break;
    travelled += gap / closingRate;
  }
  return Infinity;
}

export function touches(probe, piece, margin = 0) {
  const grown = at(probe, probe.position);
  grown.radius += margin;
  return firstTouch(grown, X, 0, piece) === 0;
}

const NEIGHBOURS = range(27).map((index) =>
  vec((index % 3) - 1, (Math.floor(index / 3) % 3) - 1, Math.floor(index / 9) - 1),
);
/** Steps whose ends hold a ball of radius 1 between them. */
const SIDESTEPS = NEIGHBOURS.filter((step) => length(step) > 0).map((step) => times(unit(step), 1.13));

/**
 * Whether `test` holds for a probe with `depth` to spare: with that much taken off it, and, as a thin one has nothing to
 * take off, when it is shifted that far to any side. In 2D it stays in its plane.
 */
export function holdsBy(depth, probe, test, isFlat = false) {
  const holdsAside = (step) => (isFlat && step.z !== 0) || test(at(probe, along(probe.position, step, depth)));
  return (
    test(shrunk(probe, depth)) &&
    (probe.radius >= depth || isThick(probe, depth, isFlat) || SIDESTEPS.every(holdsAside))
  );
}

const isThick = ({ halfExtents: { x, y, z } }, depth, isFlat) => Math.min(x, y, isFlat ? depth : z) >= depth;
