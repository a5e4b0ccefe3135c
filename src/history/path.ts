import type { Pose } from '../math/pose.js';
import { Quat } from '../math/quat.js';
import { Vec3 } from '../math/vec3.js';
import type { Moment } from './clock.js';

/** How a path goes on from a waypoint. */
export const enum Way {
  /** In a straight line. */
  Travel,
  /** By a teleport. */
  Jump,
  /** Out of the other face of a portal. */
  Portal,
  /** Into another parent's space. To history, that is a jump. */
  Reparent,
}

class Waypoint {
  readonly position = new Vec3();
  way = Way.Travel;
  /** The turn of the portal, if `way` is one. */
  readonly turn = new Quat();
  /** When it is reached, at constant speed over the step. */
  time = NaN;
  /** The log's `mark` when it was left. */
  mark = 0;
}

const goal = new Quat();
const inverse = new Quat();

/** Where something went in one step. Its last waypoint is where it ended. */
export class Path {
  readonly waypoints = [new Waypoint()];
  length = 0;
  hasJump = false;

  add(): Waypoint {
    if (this.length === this.waypoints.length) this.waypoints.push(new Waypoint());
    return this.waypoints[this.length++];
  }

  /** Shares the step that follows `tick` out among the waypoints, by distance. Moves before a mark take no time. */
  schedule(tick: number, firstMark = 0): void {
    const { waypoints, length } = this;
    let total = 0;
    this.hasJump = false;
    for (let i = 0; i < length; i++) {
      const { position: from, way, mark } = waypoints[i];
      waypoints[i].time = total;
      this.hasJump ||= way === Way.Jump || way === Way.Reparent;
      if (way !== Way.Travel || i + 1 === length || mark < firstMark) continue;
      const to = waypoints[i + 1].position;
      total += Math.sqrt((to.x - from.x) ** 2 + (to.y - from.y) ** 2 + (to.z - from.z) ** 2);
    }
    for (let i = 0; i < length; i++) waypoints[i].time = tick + (total > 0 ? waypoints[i].time / total : 1);
  }

  /** Moves `pose`, which is the pose at the start, to where the path is at a moment within its step. */
  follow(pose: Pose, endRotation: Quat, moment: Moment): void {
    const { waypoints, length } = this;
    const { position, rotation } = pose;
    // Blend in the first scope's axes, then turn with each portal that has been passed by now.
    goal.copy(endRotation);
    for (let i = length - 2; i >= 0; i--) {
      if (waypoints[i].way === Way.Portal) goal.product(inverse.invert(waypoints[i].turn), goal);
    }
    rotation.blend(goal, moment);
    let i = 0;
    for (; i + 2 < length && waypoints[i + 1].time <= moment.time; i++) {
      if (waypoints[i].way === Way.Portal) rotation.product(waypoints[i].turn, rotation);
    }
    const { position: from, time: left } = waypoints[i];
    const { position: to, time: arrives } = waypoints[i + 1];
    const share = arrives > left ? (moment.time - left) / (arrives - left) : 0;
    position.x = from.x + (to.x - from.x) * share;
    position.y = from.y + (to.y - from.y) * share;
    position.z = from.z + (to.z - from.z) * share;
  }
}
