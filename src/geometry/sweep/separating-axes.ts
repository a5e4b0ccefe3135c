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

/** A box's centre and its three half axes, or zero and a triangle's three corners. */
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
    middle.clear();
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

/** With no `contact` this is an overlap test. With one it is a sweep, and writes all of the contact but its point. */
export function separatingAxes(probe: Probe, target: Target, contact: Contact | null): boolean {
  describe(probe, target);
  const isTriangle = target.kind === Kind.Triangle;
  // A polygon is solid behind its walls, so a probe that is nearly through one is not leaving it.
  const isWall = isTriangle && target.outerSide !== 0;
  const { x: halfX, y: halfY, z: halfZ } = probe.half;
  const { x: dirX, y: dirY, z: dirZ } = probe.toOwnAxes(heading, probe.direction);
  const { x: firstX, y: firstY, z: firstZ } = first;
  const { x: secondX, y: secondY, z: secondZ } = second;
  const { x: thirdX, y: thirdY, z: thirdZ } = third;
  const { limit } = probe;
  const thinnest = Math.min(halfX, halfY, halfZ);
  // When the shapes first touch, and from when to when they overlap by more than the skin.
  let touch = 0;
  let dig = 0;
  let exit = probe.horizon;
  // When it is last skin deep on some axis, which gives the normal.
  let enter = -Infinity;

  // Five groups of three: the target's normals, the probe's normals, and each target edge across the probe's edges.
  for (let group = 0; group < 5; group++) {
    for (let i = 0; i < (group === 0 && isTriangle ? 1 : 3); i++) {
      let x = +(i === 0);
      let y = +(i === 1);
      let z = +(i === 2);
      let shortest = 0;
      if (group === 0) ({ x, y, z } = isTriangle ? normal : edges[i]);
      else if (group > 1) {
        const edge = edges[group - 2];
        x = i === 0 ? 0 : i === 1 ? edge.z : -edge.y;
        y = i === 0 ? -edge.z : i === 1 ? 0 : edge.x;
        z = i === 0 ? edge.y : i === 1 ? -edge.x : 0;
        shortest = PARALLEL_EDGES * (edge.x * edge.x + edge.y * edge.y + edge.z * edge.z);
      }
      const lengthSquared = x * x + y * y + z * z;
      if (lengthSquared <= shortest) continue;

      const onFirst = firstX * x + firstY * y + firstZ * z;
      const onSecond = secondX * x + secondY * y + secondZ * z;
      const onThird = thirdX * x + thirdY * y + thirdZ * z;
      const onMiddle = middle.x * x + middle.y * y + middle.z * z;
      const spread = Math.abs(onFirst) + Math.abs(onSecond) + Math.abs(onThird);
      const reach = halfX * Math.abs(x) + halfY * Math.abs(y) + halfZ * Math.abs(z);
      // The shadows overlap while the probe's centre is between these.
      const low = (isTriangle ? Math.min(onFirst, onSecond, onThird) : onMiddle - spread) - reach;
      const high = (isTriangle ? Math.max(onFirst, onSecond, onThird) : onMiddle + spread) + reach;
      if (contact === null) {
        const apart = Math.max(low, -high);
        if (apart > 0 && apart * apart > GRAZE * GRAZE * lengthSquared) return false;
        continue;
      }

      const length = Math.sqrt(lengthSquared);
      // A probe thinner than the skin gets a thinner one, or it could slip between two triangles. Unless it starts
      // near, it goes by its thinnest way, or it could pass through a triangle that it is nearly parallel to.
      const thickness =
        Math.abs(Math.max(low, -high)) > SKIN * length ? thinnest * length : reach + (isTriangle ? 0 : spread);
      const skin = Math.min(SKIN * length, thickness / 2 - GRAZE * length);
      const speed = dirX * x + dirY * y + dirZ * z;
      if (Math.abs(speed) <= PARALLEL * length) {
        if (low + skin > 0 || high - skin < 0) return false;
        continue;
      }
      const pace = 1 / speed;
      const margin = skin * Math.abs(pace);
      const meets = Math.min(low * pace, high * pace);
      let digMargin = margin;
      if (
        thinnest < SKIN &&
        Math.abs(speed) > GLANCING * length &&
        (speed * (low + high) > 0 || (isWall && group > 1))
      ) {
        // For the same reason, one that heads in is spared only the skin's length at its ends.
        const ends =
          Math.min(SKIN, halfX) * Math.abs(x) +
          Math.min(SKIN, halfY) * Math.abs(y) +
          Math.min(SKIN, halfZ) * Math.abs(z);
        digMargin = Math.min(skin, ends) * Math.abs(pace);
      }
      touch = Math.max(touch, meets);
      dig = Math.max(dig, meets + digMargin);
      exit = Math.min(exit, Math.max(low * pace, high * pace) - digMargin);
      if (meets + margin > enter) {
        enter = meets + margin;
        const facing = (speed > 0 ? -1 : 1) / length;
        contact.normal.x = x * facing;
        contact.normal.y = y * facing;
        contact.normal.z = z * facing;
      }
      if (touch > limit || exit < dig) return false;
    }
  }
  if (contact === null) return true;
  if (enter < -2 * GRAZE) return contact.startInside(probe);
  contact.distance = touch;
  contact.inside = false;
  probe.fromOwnAxes(contact.normal, contact.normal);
  return true;
}
