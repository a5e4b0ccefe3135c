// A ray or a ball against a sphere, capsule or box, or a capsule or box against a sphere: most of what a game asks. The
// two shapes add up to a line against a rounded box. What the line meets is a side, an edge or a corner, according to
// the axes on which it is outside the box there. It is one long function so that all its numbers stay in registers.
import { Index, Pace } from '../../math/constants.js';
import type { Contact } from '../contact.js';
import { type Probe, ProbeKind } from '../probe.js';
import { NEAR_MISS } from '../ray/near-miss.js';
import { Solid, type SolidRef } from '../solid.js';
import { GRAZE, SKIN } from '../tolerances.js';
import { Margin, Verdict } from './verdict.js';

/** A side or edge that is met at a smaller squared slope than this is left to the full test. */
const LEAST_SQUARED_SLOPE = 1e-8;
/** A start this deep (metres) is inside by any rule. */
const WELL_INSIDE = 3e-4;
/** A ball this large (metres) has a sure normal. */
const SURE_RADIUS = 3e-4;
/** A contact that is this far (metres) from the side, edge or corner that was guessed is with another. */
const WRONG_GUESS = 1e-11;
const MAX_GUESSES = 8;

export function castPrimitive(probe: Probe, { data, at: start }: SolidRef, contact: Contact): Verdict {
  const at = start & Index.Any;
  const qx = data[at + Solid.TurnX];
  const qy = data[at + Solid.TurnY];
  const qz = data[at + Solid.TurnZ];
  const qw = data[at + Solid.TurnW];
  // The box and its axes are the solid's, unless that is the ball.
  const isOwn = probe.kind > ProbeKind.Sphere;
  const { axisX, axisY, half } = probe;
  if (probe.kind === ProbeKind.Capsule) axisX.across(axisY);
  const xx = isOwn ? axisX.x : 1 - 2 * (qy * qy + qz * qz);
  const xy = isOwn ? axisX.y : 2 * (qx * qy + qz * qw);
  const xz = isOwn ? axisX.z : 2 * (qx * qz - qy * qw);
  const yx = isOwn ? axisY.x : 2 * (qx * qy - qz * qw);
  const yy = isOwn ? axisY.y : 1 - 2 * (qx * qx + qz * qz);
  const yz = isOwn ? axisY.z : 2 * (qy * qz + qx * qw);
  const zx = xy * yz - xz * yy;
  const zy = xz * yx - xx * yz;
  const zz = xx * yy - xy * yx;

  const { center, direction } = probe;
  const ahead = probe.start - probe.travelled;
  const offX = center.x - data[at + Solid.X] + direction.x * ahead;
  const offY = center.y - data[at + Solid.Y] + direction.y * ahead;
  const offZ = center.z - data[at + Solid.Z] + direction.z * ahead;
  const x = xx * offX + xy * offY + xz * offZ;
  const y = yx * offX + yy * offY + yz * offZ;
  const z = zx * offX + zy * offY + zz * offZ;
  const dirX = xx * direction.x + xy * direction.y + xz * direction.z;
  const dirY = yx * direction.x + yy * direction.y + yz * direction.z;
  const dirZ = zx * direction.x + zy * direction.y + zz * direction.z;
  const halfX = data[at + Solid.SizeX] + half.x;
  const halfY = data[at + Solid.SizeY] + half.y;
  const halfZ = data[at + Solid.SizeZ] + half.z;
  const radius = data[at + Solid.Radius] + probe.radius;
  const limit = probe.limit - probe.start;

  // The first guess is where the line enters the box around the rounded one.
  const paceX = Math.max(-Pace.Still, Math.min(Pace.Still, 1 / dirX));
  const paceY = Math.max(-Pace.Still, Math.min(Pace.Still, 1 / dirY));
  const paceZ = Math.max(-Pace.Still, Math.min(Pace.Still, 1 / dirZ));
  const outer = radius + Margin.Clear;
  const withinX = (halfX + outer) * Math.abs(paceX);
  const withinY = (halfY + outer) * Math.abs(paceY);
  const withinZ = (halfZ + outer) * Math.abs(paceZ);
  let distance = Math.max(Math.max(0, -x * paceX - withinX), Math.max(-y * paceY - withinY, -z * paceZ - withinZ));
  if (distance > Math.min(Math.min(limit, withinX - x * paceX), Math.min(withinY - y * paceY, withinZ - z * paceZ)))
    return Verdict.Miss;

  if (distance === 0) {
    const pastX = Math.abs(x) - halfX;
    const pastY = Math.abs(y) - halfY;
    const pastZ = Math.abs(z) - halfZ;
    const outside = Math.sqrt(Math.max(0, pastX) ** 2 + Math.max(0, pastY) ** 2 + Math.max(0, pastZ) ** 2);
    const clearance = outside + Math.min(0, Math.max(pastX, pastY, pastZ)) - radius;
    if (clearance < -(probe.kind === ProbeKind.Point ? Margin.Clear : WELL_INSIDE)) {
      // Written out, as a call that is made this rarely would stay unoptimised and box its numbers.
      contact.point.x = center.x + direction.x * ahead;
      contact.point.y = center.y + direction.y * ahead;
      contact.point.z = center.z + direction.z * ahead;
      contact.normal.x = -direction.x;
      contact.normal.y = -direction.y;
      contact.normal.z = -direction.z;
      contact.distance = probe.start;
      contact.triangle = -1;
      contact.inside = true;
      return Verdict.Hit;
    }
    if (clearance < Margin.Clear) return Verdict.Unsure;
  }

  // Once a sweep touches at a glancing angle, it goes on with a thinner ball, to see whether it digs in.
  let reach = radius;
  for (let guess = 0; guess < MAX_GUESSES; guess++) {
    // The side, edge or corner that is nearest there, and the line as seen along it.
    const outX = +(Math.abs(x + dirX * distance) >= halfX);
    const outY = +(Math.abs(y + dirY * distance) >= halfY);
    const outZ = +(Math.abs(z + dirZ * distance) >= halfZ);
    const fromX = (x - Math.max(-halfX, Math.min(halfX, x + dirX * distance))) * outX;
    const fromY = (y - Math.max(-halfY, Math.min(halfY, y + dirY * distance))) * outY;
    const fromZ = (z - Math.max(-halfZ, Math.min(halfZ, z + dirZ * distance))) * outZ;
    const slope = dirX * dirX * outX + dirY * dirY * outY + dirZ * dirZ * outZ;
    if (slope < LEAST_SQUARED_SLOPE) return Verdict.Unsure;
    const nearest = -(fromX * dirX + fromY * dirY + fromZ * dirZ) / slope;
    const miss =
      (fromX + dirX * nearest * outX) ** 2 +
      (fromY + dirY * nearest * outY) ** 2 +
      (fromZ + dirZ * nearest * outZ) ** 2;
    distance = nearest - Math.sqrt(Math.max(0, reach * reach - miss) / slope);

    // The guess was right if the way from that feature is also the shortest from the box.
    let spanX = fromX + dirX * distance * outX;
    let spanY = fromY + dirY * distance * outY;
    let spanZ = fromZ + dirZ * distance * outZ;
    const thereX = x + dirX * distance;
    const thereY = y + dirY * distance;
    const thereZ = z + dirZ * distance;
    const error =
      Math.abs(thereX - Math.max(-halfX, Math.min(halfX, thereX)) - spanX) +
      Math.abs(thereY - Math.max(-halfY, Math.min(halfY, thereY)) - spanY) +
      Math.abs(thereZ - Math.max(-halfZ, Math.min(halfZ, thereZ)) - spanZ);
    if (error > WRONG_GUESS) continue;
    if (miss > (reach + Margin.Clear) ** 2 || distance < 0) return Verdict.Miss;
    if (reach < radius) return distance < probe.horizon - probe.start ? Verdict.Hit : Verdict.Miss;
    // The full test stops a glancing ball a little early. Asking it here would make the answer depend on the limit.
    if (distance > limit + GRAZE)
      return radius < SURE_RADIUS && distance <= limit + NEAR_MISS ? Verdict.Unsure : Verdict.Miss;

    if (radius === 0 && !isOwn && outX + outY + outZ === 1) {
      const sides =
        +(Math.abs(thereX) > halfX - Margin.Clear) +
        +(Math.abs(thereY) > halfY - Margin.Clear) +
        +(Math.abs(thereZ) > halfZ - Margin.Clear);
      // At an edge it may tie with a neighbour, and only one way of rounding tells that for sure.
      if (sides > 1) return Verdict.Unsure;
      spanX = -dirX * outX;
      spanY = -dirY * outY;
      spanZ = -dirZ * outZ;
    } else if (radius < SURE_RADIUS || miss > radius * radius) return Verdict.Unsure;
    const { point, normal } = contact;
    const length = Math.sqrt(spanX * spanX + spanY * spanY + spanZ * spanZ);
    const normalX = (xx * spanX + yx * spanY + zx * spanZ) / length;
    const normalY = (xy * spanX + yy * spanY + zy * spanZ) / length;
    const normalZ = (xz * spanX + yz * spanY + zz * spanZ) / length;
    // The touch is on the ball.
    const inward = isOwn ? data[at + Solid.Radius] : -probe.radius;
    point.x = (isOwn ? data[at + Solid.X] : center.x + direction.x * (ahead + distance)) + normalX * inward;
    point.y = (isOwn ? data[at + Solid.Y] : center.y + direction.y * (ahead + distance)) + normalY * inward;
    point.z = (isOwn ? data[at + Solid.Z] : center.z + direction.z * (ahead + distance)) + normalZ * inward;
    normal.x = normalX;
    normal.y = normalY;
    normal.z = normalZ;
    contact.distance = probe.start + distance;
    contact.triangle = -1;
    contact.inside = false;
    // As in `advance`: a ball of this radius, met at this angle, is entered more than the skin deep.
    const approach = spanX * dirX + spanY * dirY + spanZ * dirZ;
    if (probe.kind === ProbeKind.Point || approach * approach > 2 * SKIN * radius) return Verdict.Hit;
    reach = radius - SKIN;
  }
  return Verdict.Unsure;
}
