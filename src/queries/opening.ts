// What an open face does to the colliders of its scope, for a swept shape that passes or straddles it. Only some
// pieces of a collider count, each cut by a plane and for a stretch of the sweep:
// - what stands in front of the face, always;
// - for a shape that fits, what lies beyond each edge of the opening, while the shape's centre is in this scope;
// - for a shape that does not fit, all of it, for that same while.
import { Clip } from '../geometry/clip.js';
import type { Contact } from '../geometry/contact.js';
import type { Probe } from '../geometry/probe.js';
import { PARALLEL, SKIN } from '../geometry/tolerances.js';
import { Vec3 } from '../math/vec3.js';
import { type Face, ON_PLANE, WALL_TOLERANCE } from '../portals/face.js';

/** The global `Infinity`, or an imported one, in a branch that has not yet run makes V8 box the other branch. */
const FOREVER = Infinity;

/** When the shape's centre is in the face's scope. */
export const enum Stay {
  UntilCrossing,
  AfterCrossing,
  Always,
  Never,
}

class Piece {
  clip: Clip | null = null;
  from = NaN;
  to = NaN;
  readonly plane = new Clip();
}

export class Opening {
  /** When the shape first touches the plane, when its centre is on it, and when it is clear of it again. */
  enter = NaN;
  crossing = NaN;
  leave = NaN;
  /** When it has slid off the opening sideways. */
  slidOff = NaN;
  readonly pieces = Array.from({ length: 5 }, () => new Piece());
  count = 0;

  private planned: Face | null = null;
  private fits = false;
  private stay = Stay.Never;
  /** In the face's axes: the shape's half sizes, where its centre is at distance 0, and its direction. */
  private readonly extent = new Vec3();
  private readonly start = new Vec3();
  private readonly heading = new Vec3();

  constructor(private readonly tracer: { readonly walking: boolean }) {}

  measure(face: Face, probe: Probe): this {
    const { extent, start, heading } = this;
    probe.measureAlong(extent, face.right, face.up, face.inward);
    face.toOwnAxes(heading, probe.direction);
    face.locate(start, probe.center);
    start.x -= heading.x * probe.travelled;
    start.y -= heading.y * probe.travelled;
    start.z -= heading.z * probe.travelled;
    if (face.scope.dimensions === 2) extent.y = 0;
    const moves = Math.abs(heading.z) > PARALLEL;
    const within = moves ? extent.z / Math.abs(heading.z) : FOREVER;
    this.crossing = moves ? -start.z / heading.z : 0;
    this.enter = this.crossing - within;
    this.leave = this.crossing + within;
    this.slidOff = Math.min(
      (face.half.x + extent.x - start.x * Math.sign(heading.x)) / (Math.abs(heading.x) + Number.MIN_VALUE),
      (face.half.y + extent.y - start.y * Math.sign(heading.y)) / (Math.abs(heading.y) + Number.MIN_VALUE),
    );
    return this;
  }

  /** Puts `enter` off until a character comes to the opening, or its centre if it cannot go in. Beside that the far side is nothing to it. */
  waitForOpening({ half }: Face): void {
    const { start, heading, extent, fits } = this;
    this.enter = Math.max(
      this.enter,
      (-half.x - extent.x * +fits - start.x * Math.sign(heading.x)) / (Math.abs(heading.x) + Number.MIN_VALUE),
      (-half.y - extent.y * +fits - start.y * Math.sign(heading.y)) / (Math.abs(heading.y) + Number.MIN_VALUE),
    );
  }

  /** Whether the shape comes near the plane before its sweep ends. */
  isReachedBy({ limit }: Probe): boolean {
    return (this.enter - limit) * this.heading.z <= 2 * WALL_TOLERANCE;
  }

  /** Whether the shape, on its way out of the face, is no more than skin deep past the plane when it makes a contact. */
  isAtPlane({ distance }: Contact): boolean {
    const { z } = this.extent;
    return z - this.start.z - this.heading.z * distance <= Math.min(SKIN, z / 2) + ON_PLANE;
  }

  /**
   * What lies beyond a face starts to count all at once, as a character comes to the rim or its centre to the plane.
   * If that puts it inside something, the rim or the plane is a wall that it can slide along.
   */
  barWay({ half, right, up, inward }: Face, { normal, distance }: Contact): void {
    const x = this.start.x + this.heading.x * distance;
    const y = this.start.y + this.heading.y * distance;
    normal.copy(Math.abs(x) > half.x ? right : Math.abs(y) > half.y ? up : inward);
    if (x < -half.x || (x <= half.x && y < -half.y)) normal.opposite(normal);
  }

  isSmallEnough({ half }: Face): boolean {
    return this.extent.x <= half.x + WALL_TOLERANCE && this.extent.y <= half.y + WALL_TOLERANCE;
  }

  /** Whether the shape starts in the doorway: across the plane, with its centre, or `anyPart`, in front of the opening. */
  startsInDoorway({ half }: Face, anyPart: boolean): boolean {
    const { start, extent } = this;
    const x = Math.abs(start.x) - (anyPart ? extent.x : 0);
    const y = Math.abs(start.y) - (anyPart ? extent.y : 0);
    // A walker keeps a gap to the wall, and the face may be sunk into that.
    return start.z <= ON_PLANE && start.z + extent.z > -2 * WALL_TOLERANCE && x <= half.x && y <= half.y;
  }

  fitsAtCrossing({ half }: Face): boolean {
    const { extent, start, heading, crossing } = this;
    return (
      Math.abs(start.x + heading.x * crossing) + extent.x <= half.x + WALL_TOLERANCE &&
      Math.abs(start.y + heading.y * crossing) + extent.y <= half.y + WALL_TOLERANCE
    );
  }

  /** Says what to cut. Most sweeps meet nothing near a face, so the work waits for `prepare`. */
  plan(face: Face, fits: boolean, stay: Stay): this {
    this.planned = face;
    this.fits = fits;
    this.stay = stay;
    return this;
  }

  /** Works out the pieces for the probe's stretch, if that has not been done since `plan`. */
  prepare(probe: Probe): void {
    const { planned: face, fits, stay } = this;
    if (face === null) return;
    this.measure(face, probe);
    this.planned = null;
    this.count = 1;
    const front = this.pieces[0];
    front.from = -FOREVER;
    front.to = FOREVER;
    const { point, normal } = front.plane;
    front.clip = front.plane;
    normal.opposite(face.inward);
    // A shape that does not fit must meet a wall that is flush with the face, so a sliver of that is kept.
    const behind = fits ? 0 : WALL_TOLERANCE;
    point.x = face.pose.position.x + face.inward.x * behind;
    point.y = face.pose.position.y + face.inward.y * behind;
    point.z = face.pose.position.z + face.inward.z * behind;
    front.plane.slack = WALL_TOLERANCE - behind;
    if (stay === Stay.Never) return;

    const from = Math.max(probe.start, stay === Stay.AfterCrossing ? this.crossing : -FOREVER);
    const to = Math.min(
      probe.limit,
      stay === Stay.UntilCrossing ? this.crossing : this.heading.z < 0 ? this.leave : FOREVER,
    );
    // A character would start its next move inside a jamb that slack let it into, so its jambs stand back instead.
    const setBack = this.tracer.walking ? WALL_TOLERANCE : 0;
    const first = Math.max(from, this.enter);
    for (let edge = 0; edge < (fits ? 4 : 1) && from <= to; edge++) {
      const piece = this.pieces[this.count];
      piece.from = from;
      piece.to = to;
      piece.clip = fits ? piece.plane : null;
      if (fits) {
        const sign = edge & 1 ? -1 : 1;
        const across = edge < 2;
        const half = (across ? face.half.x : face.half.y) + setBack;
        const speed = sign * (across ? this.heading.x : this.heading.y);
        const extent = across ? this.extent.x : this.extent.y;
        const farthest = sign * (across ? this.start.x : this.start.y) + speed * (speed > 0 ? to : first);
        piece.plane.slack = WALL_TOLERANCE - setBack;
        if (first > to || farthest + extent <= half + piece.plane.slack) continue;
        const outward = piece.plane.normal.copy(across ? face.right : face.up);
        if (sign < 0) outward.opposite(outward);
        piece.plane.point.x = face.pose.position.x + outward.x * half;
        piece.plane.point.y = face.pose.position.y + outward.y * half;
        piece.plane.point.z = face.pose.position.z + outward.z * half;
      }
      this.count++;
    }
  }
}
