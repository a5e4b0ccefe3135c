// Finds where a swept box touches a box or a triangle, once the distance and the normal are known. The touch is on the
// side of the box that faces the target: either the target's nearest corner is on that side, or one of its edges is
// on the target.
import { Vec3 } from '../../math/vec3.js';
import type { Contact } from '../contact.js';
import { Gap } from '../nearest/gap.js';
import { measureGap } from '../nearest/measure-gap.js';
import { Probe, ProbeKind } from '../probe.js';
import type { Target } from '../target.js';

/** Features this close (metres) are the ones that touch. */
const TOUCHING = 1e-7;

/** A point that is this far (metres) from the box is not where it touches. */
const ASTRAY = 1e-5;

const center = new Vec3();
const own = new Vec3();
const edge = new Probe();
edge.kind = ProbeKind.Capsule;
const gap = new Gap();

export function findTouchPoint(box: Probe, target: Target, { distance, normal, point }: Contact): void {
  const { half, direction } = box;
  center.x = box.center.x + direction.x * distance;
  center.y = box.center.y + direction.y * distance;
  center.z = box.center.z + direction.z * distance;
  box.toOwnAxes(own, own.difference(target.support(point, normal), center));
  const outside = Math.max(Math.abs(own.x) - half.x, Math.abs(own.y) - half.y, Math.abs(own.z) - half.z);
  if (outside <= TOUCHING) return;

  const { x, y, z } = box.toOwnAxes(own, normal);
  const side = Math.abs(x) >= Math.max(Math.abs(y), Math.abs(z)) ? 0 : Math.abs(y) >= Math.abs(z) ? 1 : 2;
  // The corner may poke right through a box that is thinner than the skin.
  let shortest = outside * outside;
  // The first two edges meet at the corner that leads toward the target, and the other two are opposite them.
  for (let i = 0; i < 4 && shortest > TOUCHING * TOUCHING; i++) {
    const along = (side + 1 + (i & 1)) % 3;
    const flipped = i < 2 ? -1 : 3 - side - along;
    own.x = along === 0 ? 0 : x > 0 === (flipped === 0) ? half.x : -half.x;
    own.y = along === 1 ? 0 : y > 0 === (flipped === 1) ? half.y : -half.y;
    own.z = along === 2 ? 0 : z > 0 === (flipped === 2) ? half.z : -half.z;
    edge.center.sum(center, box.fromOwnAxes(own, own));
    edge.axisY.copy(along === 0 ? box.axisX : along === 1 ? box.axisY : box.axisZ);
    edge.half.y = along === 0 ? half.x : along === 1 ? half.y : half.z;
    measureGap(gap, edge, target);
    const { span } = gap;
    if (span.x * span.x + span.y * span.y + span.z * span.z >= shortest) continue;
    shortest = span.x * span.x + span.y * span.y + span.z * span.z;
    point.copy(gap.point);
  }
  if (shortest > ASTRAY * ASTRAY && distance > 0) findAnywhere(box, target, point);
}

/** Within the skin, the first touch may be on another side than the normal points to. It is sought from a hair before. */
function findAnywhere(box: Probe, target: Target, point: Vec3): void {
  const { direction } = box;
  own.copy(box.center);
  box.center.x = center.x - direction.x * ASTRAY;
  box.center.y = center.y - direction.y * ASTRAY;
  box.center.z = center.z - direction.z * ASTRAY;
  measureGap(gap, box, target);
  box.center.copy(own);
  const { x, y, z } = gap.span;
  if (x !== 0 || y !== 0 || z !== 0) point.copy(gap.point);
}
