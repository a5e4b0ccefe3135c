// The eight queries, and their input.
//
// A scene has `colliders`, each `{ shape, position, rotation }` with a shape in portalcast's terms, and ways to draw
// a `freePoint` (where every swept shape fits), an `anyPoint` and an `aim`. It says if it `hasMeshes`, more than one.
// A probe is `{ origin, direction, range, rotation }`; a capsule's also has its two `ends`.
import { Vector3 } from 'three';
import { list, plain, Random, UPRIGHT, vector } from './random.mjs';

export const PLAYER = { type: 'capsule', radius: 0.35, halfHeight: 0.55 };

export const QUERIES = {
  raycast: { action: 'ray', range: 50 },
  raycastAll: { action: 'rayAll', range: 50 },
  sweepSphere: { action: 'sweep', range: 10, shape: { type: 'sphere', radius: 0.35 } },
  sweepCapsule: { action: 'sweep', range: 10, shape: PLAYER },
  sweepBox: { action: 'sweep', range: 10, shape: { type: 'box', halfExtents: vector(0.3, 0.2, 0.25) }, turned: true },
  overlapSphere: { action: 'overlap', shape: { type: 'sphere', radius: 2.5 } },
  overlapCapsule: { action: 'overlap', shape: { type: 'capsule', radius: 0.8, halfHeight: 1.4 }, turned: true },
  overlapBox: { action: 'overlap', shape: { type: 'box', halfExtents: vector(1.8, 0.9, 1.4) }, turned: true },
};

export const FLAT_QUERIES = {
  raycast: QUERIES.raycast,
  sweepCircle: { action: 'sweep', range: 10, shape: { type: 'circle', radius: 0.35 } },
};

/** The radius of a sphere about the shape's centre that holds it. */
export function reachOf({ type, radius, halfWidth, halfHeight = 0, halfExtents }) {
  if (type === 'box') return Math.hypot(halfExtents.x, halfExtents.y, halfExtents.z);
  return type === 'rectangle' ? Math.hypot(halfWidth, halfHeight) : radius + halfHeight;
}

export function makeProbes(scene, { action, shape, range = 0, turned }, count) {
  const random = new Random(`${action} ${shape?.type}`);
  return list(count, () => {
    const origin = action === 'overlap' ? scene.anyPoint(random) : scene.freePoint(random);
    const rotation = turned ? random.rotation() : UPRIGHT;
    const end = (side) => plain(new Vector3(0, side * shape.halfHeight, 0).applyQuaternion(rotation).add(origin));
    const ends = shape?.type === 'capsule' ? [end(-1), end(1)] : null;
    return { origin, direction: scene.aim(random), range, rotation, ends };
  });
}
