import { scratch } from '../math/scratch.js';
import { Nodes } from '../spatial/nodes.js';
import { Seek, Walk } from '../spatial/walk.js';
import type { Mesh } from './mesh.js';
import { type Probe, ProbeKind } from './probe.js';
import type { Target } from './target.js';

/** A box is small beside a shape if its width and depth add up to less than this many times the shape's half sizes do. */
const SMALL = 2;
const SMALL_STANDING = 1;

// No user code runs while a mesh is walked, so one walk serves every level of nested queries.
const walk = new Walk(true);
scratch({ release: () => walk.start(new Nodes(), Seek.Touching) });

/** Starts a walk of a mesh's tree. The tree is unscaled, so the probe's box is scaled the other way. */
export function startMeshWalk(probe: Probe, { size: scale }: Target, mesh: Mesh, seek: Seek): Walk {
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
  walk.silhouette.clear();
  walk.limit = probe.limit;
  walk.start(mesh.nodes, seek);
  return walk;
}

/** Tells the walk of a mesh how a swept shape differs from the upright box around it. */
export function fitSweep(probe: Probe, { size: scale }: Target): void {
  const { silhouette, half } = walk;
  if (probe.kind === ProbeKind.Box) {
    silhouette.sweepBox(probe, probe.direction, scale);
    silhouette.small = SMALL * (half.x + half.z);
  } else {
    // A ball scaled unevenly holds the ball of its shortest radius, and rounding by that leaves the box large enough.
    silhouette.rounding = probe.radius / Math.max(Math.abs(scale.x), Math.abs(scale.y), Math.abs(scale.z));
    silhouette.small = 2 * SMALL * silhouette.rounding;
  }
}

/** The same for a capsule or box that stands still. */
export function fitStanding(probe: Probe): void {
  const { silhouette, half } = walk;
  if (silhouette.standing !== probe) silhouette.standing = probe;
  silhouette.small = SMALL_STANDING * (half.x + half.z);
}
