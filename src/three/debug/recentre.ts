// A GPU has 32-bit floats, and three.js works out an object's place before the camera in doubles. So points are
// handed over relative to an origin among them, which becomes their object's position.
import type { Vector3 } from 'three';
import type { Vector } from '../../index.js';

const SAMPLES = 16;
/** In metres. This far from an origin, a float is still good to a tenth of a millimetre. */
const NEAR = 1024;

const xs = new Float64Array(SAMPLES);
const ys = new Float64Array(SAMPLES);
const zs = new Float64Array(SAMPLES);
const AXES = [xs, ys, zs];

/** Moves `origin` among most of the points if it is far from them, and says whether it did. Strays do not count. */
export function recentre(origin: Vector3, points: readonly Vector[]): boolean {
  if (points.length === 0) return false;
  for (let i = 0; i < SAMPLES; i++) {
    const point = points[Math.floor((i * points.length) / SAMPLES)];
    xs[i] = point.x - origin.x;
    ys[i] = point.y - origin.y;
    zs[i] = point.z - origin.z;
  }
  let isFar = false;
  for (let i = 0; i < AXES.length; i++) {
    const sorted = AXES[i].sort();
    // An origin anywhere in the middle half of them is as good as another, and staying spares an upload.
    isFar ||= sorted[SAMPLES / 4] > NEAR || sorted[(3 * SAMPLES) / 4 - 1] < -NEAR;
  }
  if (!isFar) return false;
  origin.x += xs[SAMPLES / 2];
  origin.y += ys[SAMPLES / 2];
  origin.z += zs[SAMPLES / 2];
  return true;
}
