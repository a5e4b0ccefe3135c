// A box against a box or a triangle. Two flat-sided shapes are apart exactly when their shadows are apart on the
// normal of a side or on the cross product of two edges, so each such axis bounds the time in which they overlap.
// The work is done in the probe's own axes.
import { Vec3 } from '../../math/vec3.js';
import type { Contact } from '../contact.js';
import type { Probe } from '../probe.js';
import { Kind } from '../shapes.js';
import type { Target } from '../target.js';
import { GLANCING, GRAZE, PARALLEL, SKIN } from '../tolerances.js';

/** Edges whose cross product is this much shorter than they are (squared) are parallel, and give no axis. */
const PARALLEL_EDGES = 1e-18;

/** The layout of an axis, which need not be unit length. */
const enum Axis {
  X,
  Y,
  Z,
  /** It counts only if its squared length is more than this. */
  Shortest,
  Size,
}

/** Where each group starts in `axes`: the target's normals, the probe's, and each target edge across the probe's edges. */
const enum Group {
  BoxNormals = 0,
  /** The last of those three, as a triangle has only one. */
  TriangleNormal = 8,
  OwnNormals = 12,
  Crossings = 24,
  End = 60,
}

const axes = new Float64Array(Group.End);
for (let i = 0; i < 3; i++) axes[Group.OwnNormals + i * Axis.Size + i] = 1;

/** A box's centre and its three half axes, or a triangle's three corners. */
const middle = new Vec3();
const first = new Vec3();
const second = new Vec3();
const third = new Vec3();
const edges = [new Vec3(), new Vec3(), new Vec3()];
const normal = new Vec3();
const heading = new Vec3();

function describe(probe: Probe, target: Target): void {
  const { center, axisX, axisY, axisZ } = probe;
  if (target.kind === Kind.Triangle) {
    probe.toOwnAxes(first, first.difference(target.a, center));
    probe.toOwnAxes(second, second.difference(target.b, center));
    probe.toOwnAxes(third, third.difference(target.c, center));
    edges[0].difference(second, first);
    edges[1].difference(third, second);
    edges[2].difference(first, third);
    normal.cross(edges[0], edges[1]);
    return;
  }
  probe.toOwnAxes(middle, middle.opposite(center));
  for (let i = 0; i < 3; i++) {
    const edge = edges[i];
    const halfAxis = i === 0 ? first : i === 1 ? second : third;
    const size = i === 0 ? target.size.x : i === 1 ? target.size.y : target.size.z;
    edge.x = i === 0 ? axisX.x : i === 1 ? axisX.y : axisX.z;
    edge.y = i === 0 ? axisY.x : i === 1 ? axisY.y : axisY.z;
    edge.z = i === 0 ? axisZ.x : i === 1 ? axisZ.y : axisZ.z;
    halfAxis.x = edge.x * size;
    halfAxis.y = edge.y * size;
    halfAxis.z = edge.z * size;
  }
}

/** Fills in the axes that depend on the target. In the probe's own axes, crossing with its edges only shuffles. */
function listAxes(isTriangle: boolean): void {
  for (let i = 0; i < 3; i++) {
    const { x, y, z } = edges[i];
    const side = isTriangle ? normal : edges[i];
    const acrossX = Group.Crossings + 3 * i * Axis.Size;
    const acrossY = acrossX + Axis.Size;
    const acrossZ = acrossY + Axis.Size;
    const shortest = PARALLEL_EDGES * (x * x + y * y + z * z);
    axes[i * Axis.Size + Axis.X] = side.x;
    axes[i * Axis.Size + Axis.Y] = side.y;
    axes[i * Axis.Size + Axis.Z] = side.z;
    axes[acrossX + Axis.Y] = -z;
    axes[acrossX + Axis.Z] = y;
    axes[acrossY + Axis.X] = z;
    axes[acrossY + Axis.Z] = -x;
    axes[acrossZ + Axis.X] = -y;
    axes[acrossZ + Axis.Y] = x;
    axes[acrossX + Axis.Shortest] = axes[acrossY + Axis.Shortest] = axes[acrossZ + Axis.Shortest] = shortest;
  }
}

/** With no `contact` this is an overlap test. With one it is a sweep, and writes all of the contact but its point. */
export function separatingAxes(probe: Probe, target: Target, contact: Contact | null): boolean {
  const isTriangle = target.kind === Kind.Triangle;
  describe(probe, target);
  listAxes(isTriangle);
  // A polygon is solid behind its walls, so a probe that is nearly through one is not leaving it.
  const isWall = isTriangle && target.outerSide !== 0;
  const { x: halfX, y: halfY, z: halfZ } = probe.half;
  const { x: dirX, y: dirY, z: dirZ } = probe.toOwnAxes(heading, probe.direction);
  const { x: firstX, y: firstY, z: firstZ } = first;
  const { x: secondX, y: secondY, z: secondZ } = second;
  const { x: thirdX, y: thirdY, z: thirdZ } = third;
  const { limit } = probe;
  const thinnest = Math.min(halfX, halfY, halfZ);
  const isThin = thinnest < 3 * SKIN;
  // When the shapes first touch, and from when to when they overlap by more than the skin.
  let touch = 0;
  let dig = 0;
  let exit = probe.horizon;
  // When it is last skin deep on some axis, and that axis, which gives the normal.
  let enter = -Infinity;
  let entry = 0;

  for (let at = isTriangle ? Group.TriangleNormal : Group.BoxNormals; at < Group.End; at += Axis.Size) {
    const x = axes[at + Axis.X];
    const y = axes[at + Axis.Y];
    const z = axes[at + Axis.Z];
    const lengthSquared = x * x + y * y + z * z;
    if (lengthSquared <= axes[at + Axis.Shortest]) continue;

    const onFirst = firstX * x + firstY * y + firstZ * z;
    const onSecond = secondX * x + secondY * y + secondZ * z;
    const onThird = thirdX * x + thirdY * y + thirdZ * z;
    const onMiddle = isTriangle ? 0 : middle.x * x + middle.y * y + middle.z * z;
    const spread = isTriangle ? 0 : Math.abs(onFirst) + Math.abs(onSecond) + Math.abs(onThird);
    const reach = halfX * Math.abs(x) + halfY * Math.abs(y) + halfZ * Math.abs(z);
    // The shadows overlap while the probe's centre is between these.
    const low = (isTriangle ? Math.min(onFirst, onSecond, onThird) : onMiddle - spread) - reach;
    const high = (isTriangle ? Math.max(onFirst, onSecond, onThird) : onMiddle + spread) + reach;
    const apart = Math.max(low, -high);
    if (contact === null) {
      if (apart * Math.abs(apart) > GRAZE * GRAZE * lengthSquared) return false;
      continue;
    }

    const length = Math.sqrt(lengthSquared);
    let skin = SKIN * length;
    if (isThin) {
      // A probe thinner than the skin gets a thinner one, or it could slip between two triangles. Unless it starts
      // near, it goes by its thinnest way, or it could pass through a triangle that it is nearly parallel to.
      const thickness = Math.abs(apart) > skin ? thinnest * length : reach + spread;
      skin = Math.min(skin, thickness / 2 - GRAZE * length);
    }
    const speed = dirX * x + dirY * y + dirZ * z;
    if (Math.abs(speed) <= PARALLEL * length) {
      if (apart + skin > 0) return false;
      continue;
    }
    const pace = 1 / speed;
    const margin = skin * Math.abs(pace);
    const meets = Math.min(low * pace, high * pace);
    let digMargin = margin;
    if (
      isThin &&
      thinnest < SKIN &&
      Math.abs(speed) > GLANCING * length &&
      (speed * (low + high) > 0 || (isWall && at >= Group.Crossings))
    ) {
      // For the same reason, one that heads in is spared only the skin's length at its ends.
      const ends =
        Math.min(SKIN, halfX) * Math.abs(x) + Math.min(SKIN, halfY) * Math.abs(y) + Math.min(SKIN, halfZ) * Math.abs(z);
      digMargin = Math.min(skin, ends) * Math.abs(pace);
    }
    touch = Math.max(touch, meets);
    dig = Math.max(dig, meets + digMargin);
    exit = Math.min(exit, Math.max(low * pace, high * pace) - digMargin);
    // By arithmetic, as a branch would be a coin toss.
    entry ^= (entry ^ at) & (0 - +(meets + margin > enter));
    enter = Math.max(enter, meets + margin);
    if (touch > limit || exit < dig) return false;
  }
  if (contact === null) return true;
  if (enter < -2 * GRAZE) return contact.startInside(probe);
  const x = axes[entry + Axis.X];
  const y = axes[entry + Axis.Y];
  const z = axes[entry + Axis.Z];
  const facing = (dirX * x + dirY * y + dirZ * z > 0 ? -1 : 1) / Math.sqrt(x * x + y * y + z * z);
  normal.x = x * facing;
  normal.y = y * facing;
  normal.z = z * facing;
  probe.fromOwnAxes(contact.normal, normal);
  contact.distance = touch;
  contact.inside = false;
  return true;
}
