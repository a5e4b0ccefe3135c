import { scratch } from '../math/scratch.js';
import { Nodes } from '../spatial/nodes.js';
import { Walk } from '../spatial/walk.js';
import type { Mesh } from './mesh.js';
import type { Probe } from './probe.js';
import type { Target } from './target.js';

// No user code runs while a mesh is walked, so one walk serves every level of nested queries.
const walk = new Walk(true);
scratch({ release: () => walk.start(new Nodes()) });

/** Starts a walk of a mesh's tree. The tree is unscaled, so the probe's box is scaled the other way. */
export function startMeshWalk(probe: Probe, { size: scale }: Target, mesh: Mesh): Walk {
  const { center, half, direction } = walk;
  const shrinkX = 1 / scale.x;
  const shrinkY = 1 / scale.y;
  const shrinkZ = 1 / scale.z;
  probe.measure(half);
  half.x *= Math.abs(shrinkX);
  half.y *= Math.abs(shrinkY);
  half.z *= Math.abs(shrinkZ);
  center.x = probe.center.x * shrinkX;
  center.y = probe.center.y * shrinkY;
  center.z = probe.center.z * shrinkZ;
  direction.x = probe.direction.x * shrinkX;
  direction.y = probe.direction.y * shrinkY;
  direction.z = probe.direction.z * shrinkZ;
  // A ball scaled unevenly holds the ball of its shortest radius, and rounding by that leaves the box large enough.
  walk.rounding = probe.radius * Math.min(Math.abs(shrinkX), Math.abs(shrinkY), Math.abs(shrinkZ));
  walk.limit = probe.limit;
  walk.start(mesh.nodes);
  return walk;
}
