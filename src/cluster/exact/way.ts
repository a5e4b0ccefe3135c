// Hits of several workers can be merged only if each took the query through the same faces. Their layouts may differ for
// a moment, so a question says which way it went, and an owner that finds another does not answer. They may never agree on
// just where a moving face is, so that counts only if the way is strict.
import type { Face } from '../../portals/face.js';
import { Flag } from '../../queries/hit.js';
import type { Search } from '../../queries/search.js';
import { Hash } from '../../replication/hash.js';

/** A portal that a query passed or a face that stopped it. All of an overlap's are at 0. */
type Waypoint = [distance: number, mark: number];

/** It has every waypoint up to `reach`, where what the worker hit made it look no farther. */
export type Way = [reach: number, waypoints: Waypoint[], isStrict: boolean];

/** A waypoint this close (metres) to where a worker stopped may or may not have been reached. */
const TIE = 1e-5;
/** Copies of a face differ in the last bits of their axes, so these are rounded to one part in this many. */
const AXIS_STEPS = 2 ** 30;

const marks = new WeakMap<Face, [loose: number, strict: number]>();

/** The same for the same face on every worker. */
function markOf(face: Face, isStrict: boolean): number {
  let mark = marks.get(face);
  if (mark === undefined) {
    const { portal, link, scope, pose, half, right, up } = face;
    const axes = [right, up].flatMap(({ x, y, z }) => [x, y, z].map((value) => Math.round(value * AXIS_STEPS)));
    const { x, y, z } = pose.position;
    const name = [portal.id, link?.party, scope.id];
    const hash = (parts: unknown[]) => new Hash().text(JSON.stringify(parts)).finish();
    mark = [hash(name), hash([name, x, y, z, half.x, half.y, axes])];
    marks.set(face, mark);
  }
  return mark[+isStrict];
}

const markOfPair = (first: number, second: number, depth: number): number =>
  new Hash().word(first).word(second).word(depth).finish();

/** The way of a query that has just run. */
export function wayOf({ legs, findings }: Search, isOverlap: boolean, isStrict: boolean): Way {
  const waypoints: Waypoint[] = [];
  for (let i = 1; i < legs.count; i++) {
    const { entrance, link, previous, probe, depth } = legs.at(i);
    if (entrance === null || link === null || previous === null) continue;
    const passed = entrance.twin(link, previous.layout.tick);
    waypoints.push([probe.start, markOfPair(markOf(passed, isStrict), markOf(entrance, isStrict), depth)]);
  }
  let reach = Infinity;
  for (let i = 0; i < findings.count; i++) {
    const { face, flags, leg, contact } = findings.at(i);
    const distance = isOverlap ? 0 : contact.distance;
    const isLastWanted = !isOverlap && i === findings.capacity - 1;
    if (face !== null) waypoints.push([distance, markOfPair(markOf(face, isStrict), flags, leg.depth)]);
    else if (flags === Flag.Truncated || isLastWanted) reach = Math.min(reach, distance);
  }
  return [reach, waypoints, isStrict];
}

const isWithin = ([, waypoints]: Way, [reach, others]: Way): boolean =>
  waypoints.every(([distance, mark]) => distance > reach - TIE || others.some(([, other]) => other === mark));

/** Whether each of two ways has the other's waypoints, as far as it reaches. */
export const isSameWay = (a: Way, b: Way): boolean => isWithin(a, b) && isWithin(b, a);
