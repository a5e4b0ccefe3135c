import { Vec3 } from '../../math/vec3.js';

/** The shortest way between the cores of a target and a probe. A core is a shape without its radius. */
export class Gap {
  /** Where it starts, on the target. */
  readonly point = new Vec3();
  /** From there to the probe. Zero if the cores meet. */
  readonly span = new Vec3();
}
