// To a character a closed face is a wall, which open faces cut as they do any other.

import { castSolid } from '../geometry/cast-solid.js';
import type { Probe } from '../geometry/probe.js';
import { GRAZE } from '../geometry/tolerances.js';
import type { List } from '../math/list.js';
import { Vec3 } from '../math/vec3.js';
import { COINCIDENT } from '../portals/approach.js';
import { type Face, ON_PLANE, WALL_TOLERANCE } from '../portals/face.js';
import type { Leg } from './leg.js';
import type { Opening } from './opening.js';
import type { Search } from './search.js';
import { sweepPieces } from './sweep-pieces.js';

const offset = new Vec3();

export const headsInto = (face: Face, { direction }: Probe): boolean => face.toOwnAxes(offset, direction).z > GRAZE;

/** @param ahead the open face that the leg heads into */
export function sweepIfClosed(
  search: Search,
  leg: Leg,
  record: number,
  openings: List<Opening>,
  ahead: Face | null,
): void {
  const { probe, scope, layout } = leg;
  const { party } = search.criteria;
  const face = scope.index.owners[record] as Face;
  if (face.openLink(party, layout.tick) !== null || search.isHidden(leg, record)) return;
  const depth = face.locate(offset, probe.center).z;
  const headsIn = headsInto(face, probe);
  const isAtExit = leg.entrance !== null && depth > -WALL_TOLERANCE;
  // One that it comes out of is met from behind, though it may be closed the other way.
  if (depth > ON_PLANE || (isAtExit && !headsIn)) return;

  // A face that would stop the centre is not cut.
  const behind = ahead === null ? 1 : ahead.locate(offset, face.pose.position).z;
  const comesFirst = behind < -COINCIDENT || (behind <= COINCIDENT && face.outranks(ahead as Face, party, layout.tick));
  const isCut = openings.length > 0 && !isAtExit && !comesFirst;
  const solid = scope.index.point(search.candidates.solid, record);
  const { contact } = search.findings.next;
  const isMet = isCut ? sweepPieces(probe, solid, openings, contact) : castSolid(probe, solid, null, contact);
  // A door that closed on the shape lets it walk out, but no farther in.
  if (!isMet || (contact.inside && !headsIn)) return;
  if (contact.inside) contact.normal.opposite(face.inward);
  // It must win a tie with its wall, whichever way the two round.
  contact.distance = Math.max(0, contact.distance - GRAZE);
  search.keepAperture(leg, face, false);
}
