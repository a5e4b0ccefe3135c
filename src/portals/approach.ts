import { GRAZE, PARALLEL } from '../geometry/tolerances.js';
import { Vec3 } from '../math/vec3.js';
import type { Party } from '../scene/party.js';
import { type Face, ON_PLANE } from './face.js';

/** Faces that a line meets within this distance (metres) of each other are in one place. */
export const COINCIDENT = 1e-6;

const start = new Vec3();
const heading = new Vec3();

/** Finds the first face that a line goes into, among those it is offered. */
export class Approach {
  face: Face | null = null;
  /** How far along the line `face` is. Until there is one, how far to look. */
  distance = NaN;
  /** An open face that the line starts on and heads out of. Whoever reads it clears it first. */
  left: Face | null = null;
  party: Party | null = null;
  tick = 0;

  consider(face: Face, origin: Vec3, direction: Vec3): void {
    const { x, y, z } = face.locate(start, origin);
    const speed = face.toOwnAxes(heading, direction).z;
    if (z > ON_PLANE) return;
    if (speed <= PARALLEL) {
      const isOn = speed < -PARALLEL && z >= -ON_PLANE && Math.abs(x) <= face.half.x && Math.abs(y) <= face.half.y;
      if (isOn && face.openLink(this.party, this.tick) !== null) this.left = face;
      return;
    }
    const distance = Math.max(0, -z / speed);
    if (distance > this.distance + (this.face === null ? 0 : COINCIDENT)) return;
    if (Math.abs(x + heading.x * distance) > face.half.x + GRAZE) return;
    if (Math.abs(y + heading.y * distance) > face.half.y + GRAZE) return;
    const tied = this.face !== null && distance > this.distance - COINCIDENT;
    if (tied && !face.outranks(this.face as Face, this.party, this.tick)) return;
    this.face = face;
    this.distance = distance;
  }
}
