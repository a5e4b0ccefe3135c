// A plane that cuts a polygon opens it up, as its walls are all there is to meet. So each stretch of the cut is closed by
// two more walls: the far one, past the plane's slack, decides whether there is a hit, and the near one says where.
import { ownLayout } from '../../math/scratch.js';
import type { Vec3 } from '../../math/vec3.js';
import type { Clip } from '../clip.js';
import { Contact } from '../contact.js';
import type { Outline } from '../outline.js';
import type { Probe } from '../probe.js';
import { Kind } from '../shapes.js';
import { Target } from '../target.js';
import { TIE } from '../tolerances.js';
import { sweepConvex } from './sweep-convex.js';

/** How far (metres) a cap stands off from its plane, so that rounding never cuts it away. */
const SPARE = 1e-8;

const cap = new Target();
cap.kind = Kind.Triangle;
cap.radius = 0;
const far = new Contact();
const near = new Contact();
/** How far the caps are from the plane, and how far along it the last wall that was found crosses. */
const cut = ownLayout({ near: NaN, far: NaN, along: NaN });

/** Puts the near caps past any corner within the slack, so that the same walls end them as end the far ones. */
function placeCaps(outline: Outline, plane: Clip): void {
  const { points } = outline;
  const { point, normal, slack } = plane;
  cut.near = SPARE;
  cut.far = slack + SPARE;
  cut.along = -1 / 0;
  for (let i = outline.skipClear(plane, 0); i < points.length; i = outline.skipClear(plane, i + 1)) {
    const height = (points[i].x - point.x) * normal.x + (points[i].y - point.y) * normal.y;
    if (height <= cut.far) cut.near = Math.max(cut.near, height);
  }
}

/** Writes where a wall crosses the line of the far or near caps, and returns whether it does. */
function meetWall(out: Vec3, { points }: Outline, wall: number, { point, normal }: Clip, isFar: boolean): boolean {
  const from = points[wall];
  const to = points[(wall + 1) % points.length];
  const level = isFar ? cut.far : cut.near;
  const fromHeight = (from.x - point.x) * normal.x + (from.y - point.y) * normal.y - level;
  const toHeight = (to.x - point.x) * normal.x + (to.y - point.y) * normal.y - level;
  const share = fromHeight / (fromHeight - toHeight);
  out.x = from.x + (to.x - from.x) * share;
  out.y = from.y + (to.y - from.y) * share;
  return fromHeight > 0 !== toHeight > 0;
}

/** The wall that crosses a cut next after the `last`, or -1. */
function nextWall(outline: Outline, plane: Clip, last: number): number {
  const after = cut.along;
  let found = -1;
  cut.along = 1 / 0;
  const { length } = outline.points;
  for (let wall = outline.skipClear(plane, 0); wall < length; wall = outline.skipClear(plane, wall + 1)) {
    if (!meetWall(cap.a, outline, wall, plane, true)) continue;
    const along = cap.a.x * plane.normal.y - cap.a.y * plane.normal.x;
    if (along >= cut.along || along < after || (along === after && wall <= last)) continue;
    cut.along = along;
    found = wall;
  }
  return found;
}

function loadCap(outline: Outline, plane: Clip, from: number, to: number, isFar: boolean): Target {
  meetWall(cap.a, outline, from, plane, isFar);
  meetWall(cap.b, outline, to, plane, isFar);
  cap.c.copy(cap.b);
  return cap;
}

/** Whether a sweep meets a cut polygon. If it `hasWall`, a cap replaces that `contact` only by being met sooner. */
export function sweepCaps(probe: Probe, outline: Outline, clip: Clip, hasWall: boolean, contact: Contact): boolean {
  const { limit } = probe;
  let hit = hasWall;
  probe.start = 0;
  probe.limit = probe.horizon;
  for (let plane: Clip | null = clip; plane !== null; plane = plane.next) {
    placeCaps(outline, plane);
    for (let from = nextWall(outline, plane, -1), to = 0; from >= 0; from = nextWall(outline, plane, to)) {
      to = nextWall(outline, plane, from);
      if (!sweepConvex(probe, loadCap(outline, plane, from, to, true), clip, far)) continue;
      clip.place(false);
      const isNear = !far.inside && sweepConvex(probe, loadCap(outline, plane, from, to, false), clip, near);
      clip.place(true);
      const met = isNear && near.distance <= far.distance ? near : far;
      if (met.distance > (hit && !met.inside ? contact.distance - TIE : limit)) continue;
      contact.copy(met);
      hit = true;
    }
  }
  probe.limit = limit;
  return hit;
}
