// Follows a query's centre line through faces by brute force. A face is `{ frame, inward, half, portal, link, twin }`,
// where `twin` is the face that it leads to, if it is open to the asker.
import { along, dot, pose, poseThrough, reverseTurn, rotate, subtract, toInner, X, Y } from '../support/math.js';
import { at, reach } from '../support/probes.js';

/** A line that comes this close (metres) to a rim, or to meeting two faces at once, may go either way. */
const DOUBT = 1e-5;
/** A point this close to a plane is on it. */
const ON_PLANE = 1e-8;

/** How far a point is behind a face. */
export const depthBehind = ({ frame, inward }, point) => dot(subtract(point, frame.position), inward);

/** How far a point, or a probe around it, is within the rim of a face. */
export function withinRim({ frame, half }, point, probe = null) {
  const { x, y } = toInner(frame, point);
  const extent = (axis) => (probe ? reach(probe, rotate(frame.rotation, axis)) : 0);
  return Math.min(half.x - Math.abs(x) - extent(X), half.y - Math.abs(y) - extent(Y));
}

/** A leg's `probe` stands where it would be at distance 0, had it always been in the leg's scope. */
export function legBeyond(leg, face) {
  const { position, rotation } = poseThrough(face.frame, face.twin.frame, leg.probe);
  const direction = rotate(face.twin.frame.rotation, rotate(reverseTurn(face.frame.rotation), leg.direction));
  return {
    scope: face.twin.scope,
    probe: at(leg.probe, position, rotation),
    direction,
    depth: leg.depth + 1,
    entrance: face.twin,
    link: face.link,
    from: leg.to,
    carryBack: (point) => leg.carryBack(poseThrough(face.twin.frame, face.frame, pose(point)).position),
  };
}

export const firstLeg = (scope, probe, direction) => ({
  scope,
  probe,
  direction,
  depth: 0,
  entrance: null,
  link: null,
  from: 0,
  carryBack: (point) => point,
});

/** Sets the face that ends a leg, however far on, and the distance `to` it. Returns false if that is in doubt. */
function findExit(leg, faces) {
  const start = along(leg.probe.position, leg.direction, leg.from);
  const met = [];
  for (const face of faces) {
    const [depth, speed] = [depthBehind(face, start), dot(face.inward, leg.direction)];
    if (speed < 1e-13 || depth > DOUBT) continue;
    const ahead = Math.max(0, -depth / speed);
    const margin = withinRim(face, along(start, leg.direction, ahead));
    if (margin < -DOUBT) continue;
    met.push({ face, to: leg.from + ahead, isSure: margin > DOUBT && depth < ON_PLANE && speed > 1e-4 });
  }
  const [first, second] = met.sort((a, b) => a.to - b.to);
  leg.exit = first?.face ?? null;
  leg.to = first?.to ?? Infinity;
  return !first || (first.isSure && !(second?.to < first.to + DOUBT));
}

/** The legs of a line of any length, or null if they are in doubt. All but the last one `passes` its exit. */
export function routeOf(first, facesIn, maxPortals) {
  const legs = [];
  for (let leg = first; findExit(leg, facesIn(leg.scope)); leg = legBeyond(leg, leg.exit)) {
    legs.push(leg);
    leg.passes = Boolean(leg.exit?.twin) && leg.depth < maxPortals;
    if (!leg.passes) return legs;
  }
  return null;
}
