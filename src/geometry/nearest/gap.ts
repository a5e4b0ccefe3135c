import { Vec3 } from '../../math/vec3.js';

/** The shortest way between the cores of a target and a probe. A core is a shape without its radius. */
export class Gap {
  /** Where it starts, on the target. */
  readonly point = new Vec3();
  /** From there to the probe. Zero if the cores meet. */
  readonly span = new Vec3();
  /**
   * What the caller need not know exactly, which spares a search most of its rounds. A gap longer than `roughBeyond` may
   * be given too short, as the way across a plane between the two, and one within `roughWithin` too long.
   */
  roughBeyond = Infinity;
  roughWithin = -Infinity;
  /** A gap that is given too short reaches at least this share of the way from `roughBeyond` to the true one. */
  roughShare = 0;
  /** Whether each search goes on from the last. Then clear `isWarm` unless the probe has only shifted since. */
  keepsWarm = false;
  isWarm = false;
}
